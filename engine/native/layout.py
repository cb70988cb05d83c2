"""Where the fields of a class lie in memory, worked out from its annotations.

The same layout serves compiled code (`structs.py`) and Python (`memory.py`). A base class's fields
come first and stay together, so a base names a part that can be cleared or copied as a whole.
"""

import functools
import inspect
import typing
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Annotated, Any, TypeAlias, TypeVar

from trionfi.engine.native.basics import MOST_CARDS, Cards, Slot

T = TypeVar("T")
Byte: TypeAlias = Annotated[int, "8 bits"]
Short: TypeAlias = Annotated[int, "16 bits"]
Long: TypeAlias = Annotated[int, "32 bits"]
Pointer: TypeAlias = Annotated[T, "pointer"]  # set from Python, and fixed while compiled code runs
FixedPointer: TypeAlias = Annotated[T, "fixed pointer"]  # to what a kernel is compiled with
MovingPointer: TypeAlias = Annotated[T, "moving pointer"]
Buffer: TypeAlias = Annotated[list[T], "pointer"]  # to items that lie elsewhere, such as in a NumPy array
# A list or tuple that is annotated with a length lies within the struct, and a plain tuple elsewhere.

WORD = 8


class Scalar(Enum):
    """A single value: its name, and its size in bytes."""

    BYTE = ("byte", 1)
    SHORT = ("short", 2)
    LONG = ("long", 4)
    INT = ("int", WORD)
    FLAG = ("flag", WORD)
    SLOT = ("slot", WORD)
    FLOAT = ("float", WORD)
    CARDS = ("cards", 2 * WORD)

    def __init__(self, _name: str, size: int) -> None:
        self.size = size

    __hash__ = object.__hash__  # an enum's own is Python code, and these are looked up at every access


@dataclass(frozen=True)
class Record:
    of: type

    @property
    def size(self) -> int:
        return layout_of(self.of).size


@dataclass(frozen=True)
class Array:
    item: "Shape"
    length: int

    @property
    def size(self) -> int:
        return self.item.size * self.length


@dataclass(frozen=True)
class Vector:
    item: "Shape"
    size = 2 * WORD  # an address and a length


@dataclass(frozen=True)
class Reference:
    target: Record | Array
    mark: str = "pointer"
    size = WORD

    @property
    def is_fixed(self) -> bool:
        return self.mark != "moving pointer"


Shape: TypeAlias = Scalar | Record | Array | Vector | Reference

_SCALARS: dict[object, Scalar] = {
    Byte: Scalar.BYTE,
    Short: Scalar.SHORT,
    Long: Scalar.LONG,
    int: Scalar.INT,
    bool: Scalar.FLAG,
    Slot: Scalar.SLOT,
    float: Scalar.FLOAT,
    Cards: Scalar.CARDS,
}


def shape_of(annotation: Any) -> Shape:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if isinstance(annotation, type) and issubclass(annotation, IntEnum):
        return Scalar.INT
    if annotation is bytes:
        return Array(Scalar.BYTE, MOST_CARDS)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is tuple:
        return Vector(shape_of(arguments[0]))
    if origin is not Annotated:
        return Record(annotation)
    inner, mark = arguments
    if typing.get_origin(inner) not in (list, tuple):
        return Reference(Record(inner), mark)
    item = shape_of(typing.get_args(inner)[0])
    return Reference(Array(item, 0)) if mark == "pointer" else Array(item, mark)


@dataclass(frozen=True)
class Layout:
    fields: dict[str, tuple[int, Shape]]  # each one's offset and shape
    parts: dict[type, range]  # the bytes of each base class's own fields
    size: int


def layout_of(cls: type) -> Layout:
    """Text is for Python alone, and takes no room."""
    return _lay_out(cls)


@functools.cache
def _lay_out(cls: type) -> Layout:
    fields, parts, offset = {}, {}, 0
    hints = typing.get_type_hints(cls, include_extras=True)
    for base in reversed(cls.__mro__):
        start = offset
        for name in inspect.get_annotations(base):
            if hints[name] not in (str, tuple[str, ...]) and not name.startswith("_"):
                shape = shape_of(hints[name])
                fields[name] = (offset, shape)
                offset += -(-shape.size // WORD) * WORD
        parts[base] = range(start, offset)
    return Layout(fields, parts, offset)
