"""The base of every group of settings, in a config or in a scene."""

import pkgutil
import re
import reprlib
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from curious_agent.errors import CuriousError, unknown

Values = dict[str, Any]
"""Some settings, nested as in a YAML file, and not yet checked."""


def _check_name(name: object) -> object:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII)):
        raise ValueError(
            f"{reprlib.repr(name)} is no valid name;"
            " use a letter, then up to 63 letters, digits or _"
        )
    return name


Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, BeforeValidator(_check_name)]
"""Fit for a ROS topic, and for a part of a dotted setting."""
Part = TypeVar("Part")


def built_in_or_own(*names: str) -> AfterValidator:
    """For a setting that takes one of `names`, or a user's class as `module:Class`."""

    def check(name: str) -> str:
        if name not in names and not re.fullmatch(r"[\w.]+:[\w.]+", name):
            raise ValueError(f"{unknown('name', name, names)}, or an importable module:Class")
        return name

    return AfterValidator(check)


def own_class(name: str, base: type[Part]) -> type[Part]:
    """Import `module:Class`."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise CuriousError(f"cannot import {name}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise CuriousError(f"{name} must be a subclass of curious_agent.{base.__name__}")
    return found


class Settings(BaseModel):
    """Typed, range-checked and frozen. A field's docstring is its description."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, validate_default=True, use_attribute_docstrings=True
    )

    @classmethod
    def checked(cls, values: Values, place: tuple[object, ...] = ()) -> Self:
        """Or else an error that names the first bad key, and what would be valid there.

        `place` is the keys that lead to `values`.
        """
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
        got = reprlib.repr(first["input"])
        if first["type"] == "value_error":
            problem = str(first["ctx"]["error"])
        elif first["type"] == "missing":
            problem = "this is required, and missing"
        elif first["type"] in ("model_type", "dict_type"):
            problem = f"expected a group of settings, as 'key: value' lines, got {got}"
        else:
            problem = f"{first['msg'].lower()}, got {got}"
        raise CuriousError.at([*place, *(key for key in first["loc"] if key != "[key]")], problem)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key, value in values.items():
                if key not in cls.model_fields:
                    raise ValueError(unknown("key", str(key), cls.model_fields))
                # Pydantic would take true for 1.
                if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                    raise ValueError(f"{key} cannot be true or false")
        return values
