"""The base of every group of settings. `runs.config` joins the groups into one schema."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from curious_agent.errors import unknown

Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """Typed, range-checked and frozen. A field's docstring is its description."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, validate_default=True, use_attribute_docstrings=True
    )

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
