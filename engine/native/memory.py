"""Structs as Python sees them: allocated once, then read and written in place."""

import ctypes
import functools
import mmap
import struct
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeAlias, TypeVar, cast

import numpy as np

from trionfi.engine.native.basics import Slot
from trionfi.engine.native.layout import WORD, Array, Record, Reference, Scalar, Shape, Vector, layout_of

_C_TYPES: dict[Scalar, Any] = {
    Scalar.BYTE: ctypes.c_int8,
    Scalar.SHORT: ctypes.c_int16,
    Scalar.LONG: ctypes.c_int32,
    Scalar.INT: ctypes.c_int64,
    Scalar.FLAG: ctypes.c_int64,
    Scalar.SLOT: ctypes.c_int64,
    Scalar.FLOAT: ctypes.c_double,
}

T = TypeVar("T")


class Struct:
    """A base for classes whose annotated fields live in raw memory, where compiled code reaches them."""

    __slots__ = ("_address", "_kept")
    _address: int
    _kept: dict[object, object]  # what has to live as long as this does

    def __init__(self, room: int = 0) -> None:
        """All zeros, with `room` more bytes after the last field."""
        # Most of a game is never touched, and a mapped page costs nothing until it is.
        memory = mmap.mmap(-1, layout_of(type(self)).size + room, access=mmap.ACCESS_COPY)
        object.__setattr__(self, "_address", ctypes.addressof(ctypes.c_char.from_buffer(memory)))
        object.__setattr__(self, "_kept", {"memory": memory})

    @classmethod
    def at(cls, address: int, kept: dict[object, object]) -> Self:
        found = object.__new__(cls)
        object.__setattr__(found, "_address", address)
        object.__setattr__(found, "_kept", kept)
        return found

    def __index__(self) -> int:
        return self._address

    if not TYPE_CHECKING:  # so that mypy still knows which fields exist

        def __getattr__(self, name: str) -> Any:
            offset, shape = _field(type(self), name)
            return read(shape, self._address + offset, self._kept)

        def __setattr__(self, name: str, value: Any) -> None:
            offset, shape = _field(type(self), name)
            write(shape, self._address + offset, value, self._kept)


@functools.cache
def _field(cls: type, name: str) -> tuple[int, Shape]:
    if name not in layout_of(cls).fields:
        raise AttributeError(f"{cls.__name__} has no field {name}")
    return layout_of(cls).fields[name]


class _Items:
    def __init__(self, shape: Array, address: int, kept: dict[object, object]) -> None:
        self._shape, self._address, self._kept = shape, address, kept

    def _at(self, index: int) -> int:
        if not 0 <= index < self._shape.length:
            raise IndexError(index)
        return self._address + index * self._shape.item.size

    def __index__(self) -> int:
        return self._address

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(self._shape.length)[index]]
        return read(self._shape.item, self._at(index), self._kept)

    def __setitem__(self, index: int, value: Any) -> None:
        write(self._shape.item, self._at(index), value, self._kept)

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(self._shape.length))


def read(shape: Shape, address: int, kept: dict[object, object]) -> Any:
    match shape:
        case Scalar.INT:  # by far the most frequent
            return ctypes.c_int64.from_address(address).value
        case Scalar.CARDS:
            return int.from_bytes(ctypes.string_at(address, shape.size), "little")
        case Scalar():
            value = _C_TYPES[shape].from_address(address).value
            return bool(value) if shape is Scalar.FLAG else value
        case Record() if issubclass(shape.of, Struct):
            return shape.of.at(address, kept)
        case Array():
            return _Items(shape, address, kept)
        case Reference(is_fixed=False):  # compiled code has pointed it, so all that is known is where
            return ctypes.c_int64.from_address(address).value
    return kept.get(address)  # whatever Python pointed it at


def write(shape: Shape, address: int, value: Any, kept: dict[object, object]) -> None:
    match shape:
        case Scalar.CARDS:
            ctypes.memmove(address, value.to_bytes(shape.size, "little"), shape.size)
        case Scalar():
            _C_TYPES[shape].from_address(address).value = value
        case Array():
            for index, item in enumerate(value):
                _Items(shape, address, kept)[index] = item
        case Reference():
            kept[address] = value
            target = value.ctypes.data if isinstance(value, np.ndarray) else int(value)
            ctypes.c_int64.from_address(address).value = target
        case _:
            raise TypeError(f"cannot assign to a field of shape {shape}")


class Packed:
    """A frozen dataclass, copied into memory with all that it holds. None leaves zeros."""

    def __init__(self, value: object, offset_of: Callable[[Slot], int] = lambda _: 0) -> None:
        self._offset_of = functools.cache(offset_of)
        self._bytes = bytearray(layout_of(type(value)).size)
        self._links: list[int] = []  # where the addresses stand, as offsets for now
        self._vectors: dict[tuple[int, _Put], int] = {}  # one that is shared is copied once
        self._sources: dict[tuple[int, type], Any] = {}
        self._put_record(0, value, type(value))
        self._memory = np.frombuffer(self._bytes, np.int64).copy()
        self._memory[[link // WORD for link in self._links]] += int(self)

    def __index__(self) -> int:
        return self._memory.ctypes.data

    def source_of(self, address: int, kind: type[T]) -> T:
        """The dataclass that was copied to that address."""
        return cast("T", self._sources[address - int(self), kind])

    def copies(self, kind: type[T]) -> list[tuple[int, T]]:
        """Every dataclass of that kind, with its address."""
        return [(int(self) + at, value) for (at, its), value in self._sources.items() if its is kind]

    def words(self) -> tuple[list[int], set[int]]:
        """All its memory, and which of the words are addresses within it."""
        return self._memory.tolist(), {link // WORD for link in self._links}

    def _put_record(self, at: int, value: Any, kind: type) -> None:
        self._sources[at, kind] = value
        for name, offset, put in _fields_to_put(kind):
            if (inner := getattr(value, name)) is not None:
                put(self, at + offset, inner)

    def _put_items(self, at: int, items: Any, size: int, put: "_Put") -> None:
        for index, item in enumerate(items):
            if item is not None:
                put(self, at + index * size, item)

    def _put_vector(self, at: int, items: Any, size: int, put: "_Put") -> None:
        end = len(self._bytes)
        start = self._vectors.setdefault((id(items), put), end)
        struct.pack_into("qq", self._bytes, at, start, len(items))
        self._links.append(at)
        if start == end:
            self._bytes += bytes(size * len(items))
            self._put_items(start, items, size, put)

    def _put_whole(self, at: int, value: Any, size: int) -> None:
        self._bytes[at : at + size] = int(value).to_bytes(size, "little", signed=value < 0)


_Put: TypeAlias = Callable[[Packed, int, Any], None]


@functools.cache
def _putter(shape: Shape) -> _Put:
    """A program has values by the ten thousand, so each shape is looked into only once."""
    match shape:
        case Scalar.FLOAT:
            return lambda packed, at, value: struct.pack_into("d", packed._bytes, at, value)
        case Scalar.SLOT:
            return lambda packed, at, slot: struct.pack_into("q", packed._bytes, at, packed._offset_of(slot))
        case Scalar():
            return functools.partial(Packed._put_whole, size=shape.size)
        case Array() | Vector():
            put = Packed._put_items if isinstance(shape, Array) else Packed._put_vector
            return functools.partial(put, size=shape.item.size, put=_putter(shape.item))
        case Record(kind):
            return lambda packed, at, value: packed._put_record(at, value, kind)
    raise TypeError(f"cannot pack a field of shape {shape}")


@functools.cache
def _fields_to_put(cls: type) -> list[tuple[str, int, _Put]]:
    return [(name, offset, _putter(shape)) for name, (offset, shape) in layout_of(cls).fields.items()]
