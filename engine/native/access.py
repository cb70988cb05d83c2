"""Reading, writing, clearing and copying a struct's memory, where a field's name will not do."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils

from trionfi.engine.native.basics import Cards
from trionfi.engine.native.layout import WORD, Scalar, layout_of
from trionfi.engine.native.lowering import ADDRESS, I64
from trionfi.engine.native.primitives import generic, primitive
from trionfi.engine.native.sets import SET
from trionfi.engine.native.structs import ANY_ARRAY, RecordType, load, offset_by, store

AT_ONCE = 8
T = TypeVar("T")


@primitive(int, gives=int)
def int_in(builder: Any, address: Any) -> Any:
    """An item of some struct's array."""
    return load(builder, Scalar.INT, builder.inttoptr(address, ADDRESS), ANY_ARRAY)


@primitive(int, int, gives=int)
def equal_among(builder: Any, address: Any, number: Any) -> Any:
    """A bit for each of the next `AT_ONCE` items of some struct's array that is this number."""
    vector = ir.VectorType(I64, AT_ONCE)
    items = builder.load(builder.inttoptr(address, vector.as_pointer()), align=WORD)
    first = builder.insert_element(vector(None), number, I64(0))
    numbers = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), AT_ONCE)(None))
    return builder.zext(builder.bitcast(builder.icmp_signed("==", items, numbers), ir.IntType(AT_ONCE)), I64)


def struct_at(kind: type[T]) -> Callable[[int], T]:
    """A function that gives the struct of that kind at an address."""
    return primitive(int, gives=kind)(lambda builder, address: builder.inttoptr(address, ADDRESS))


def _reading(shape: Scalar, kind: Any) -> Any:
    def define(_context: Any, record: Any, _offset: Any) -> Any:
        return kind(record, types.int64), lambda _c, builder, _s, at: load(
            builder, shape, offset_by(builder, *at)
        )

    return generic(define)


def _put(_context: Any, record: Any, _offset: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        store(builder, shape, offset_by(builder, *values[:2]), values[2], "registers")

    shape, kind = (Scalar.CARDS, SET) if value == SET else (Scalar.FLOAT, types.float64)
    return types.none(record, types.int64, kind), emit


def _copy_bytes(_context: Any, target: Any, source: Any, _size: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, 1)

    return types.none(target, source, types.int64), emit


def _address_of(_context: Any, items: Any) -> Any:
    return types.int64(items), lambda _context, builder, _signature, values: builder.ptrtoint(values[0], I64)


# A value that lies some bytes into a struct.
float_at: Callable[[object, object], float] = _reading(Scalar.FLOAT, types.float64)
int_at: Callable[[object, object], int] = _reading(Scalar.INT, types.int64)
cards_at: Callable[[object, object], Cards] = _reading(Scalar.CARDS, SET)
put_at: Callable[[object, object, float], None] = generic(_put)
copy_bytes: Callable[[object, object, int], None] = generic(_copy_bytes)
address_of: Callable[[object], int] = generic(_address_of)


def _bytes_of(record: RecordType, parts: tuple[type, ...]) -> list[range]:
    return [layout_of(record.of).parts[part] for part in parts]


def clearing(*parts: type) -> Callable[[object], None]:
    """A function that zeroes those parts of a struct."""

    def define(_context: Any, record: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
            for part in _bytes_of(record, parts):
                cgutils.memset(builder, offset_by(builder, values[0], part.start), I64(len(part)), 0)

        return types.none(record), emit

    clear: Callable[[object], None] = generic(define)
    return clear


def copying(*parts: type) -> Callable[[object, object], None]:
    """A function that copies those parts, to its first struct from its second."""

    def define(_context: Any, record: Any, other: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
            for part, its in zip(_bytes_of(record, parts), _bytes_of(other, parts), strict=True):
                target = offset_by(builder, values[0], part.start)
                source = offset_by(builder, values[1], its.start)
                cgutils.raw_memcpy(builder, target, source, I64(len(part)), 1)

        return types.none(record, other), emit

    copy: Callable[[object, object], None] = generic(define)
    return copy
