"""Between the library's dataclasses and the messages with the same names and fields."""

import array
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy
from curious_msgs import msg

T = TypeVar("T")
TYPE_CODES = {"sequence<double>": "d", "sequence<int32>": "i"}
SHAPED = {
    "curious_msgs/FloatArray": (msg.FloatArray, "f"),
    "curious_msgs/IntArray": (msg.IntArray, "i"),
}


def message_type(kind: type) -> Any:
    return getattr(msg, kind.__name__)


def to_message(value: Any) -> Any:
    kind = message_type(type(value))
    types = kind.get_fields_and_field_types()
    return kind(**{f.name: _pack(getattr(value, f.name), types[f.name]) for f in fields(value)})


def from_message(kind: type[T], message: Any) -> T:
    types = message.get_fields_and_field_types()
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: _unpack(getattr(message, name), types[name]) for name in names})


def _pack(value: Any, field_type: str) -> Any:
    if field_type in SHAPED:
        shaped, code = SHAPED[field_type]
        return shaped(shape=value.shape, data=_sequence(value, code))
    if field_type in TYPE_CODES:
        return _sequence(value, TYPE_CODES[field_type])
    if field_type == "sequence<boolean>":
        return value.tolist()
    if field_type == "sequence<uint8>":
        arrays = {name: np.asarray(each, order="C") for name, each in value.items()}
        return array.array("B", safetensors.numpy.save(arrays))
    return value


def _unpack(field: Any, field_type: str) -> Any:
    if field_type in SHAPED:
        return np.asarray(field.data).reshape(field.shape)
    if field_type in TYPE_CODES:
        return np.asarray(field)
    if field_type == "sequence<boolean>":
        return np.array(field, dtype=bool)
    if field_type == "sequence<uint8>":
        return safetensors.numpy.load(field.tobytes())
    return field


def _sequence(values: Any, code: str) -> "array.array[Any]":
    """rclpy takes an `array.array` whole, but checks a list or an ndarray item by item."""
    return array.array(code, values.astype(code, copy=False).tobytes())
