"""The few operations that are written as LLVM instructions, since Python cannot say them."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeVar, cast, overload

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from trionfi.engine.native.layout import Scalar, layout_of
from trionfi.engine.native.routines import Native, call
from trionfi.engine.native.sets import I64, I128, SET
from trionfi.engine.native.structs import ADDRESS, ANY_ARRAY, RecordType, load, offset_by, store
from trionfi.engine.rules.basics import MOST_CARDS, Card, Cards

_Emit = Callable[..., Any]
_WHOLE = types.int64
T = TypeVar("T")


class _Pick(Protocol):
    def __call__(self, condition: bool, then: T, otherwise: T, /) -> T: ...


class _Primitive(Native):
    def __init__(self, emit: _Emit, gives: object, takes: tuple[object, ...]) -> None:
        super().__init__(emit.__name__, gives, takes)
        self._emit = emit

    def emit(self, context: Any, builder: Any, values: Any) -> Any:
        return self._emit(builder, *values)


@overload
def primitive(*takes: object, gives: type[T]) -> Callable[[_Emit], Callable[..., T]]: ...  # type: ignore[overload-overlap]
@overload
def primitive(*takes: object, gives: object) -> Callable[[_Emit], Callable[..., int]]: ...
def primitive(*takes: object, gives: object) -> Callable[[_Emit], Any]:
    """Makes a function for compiled code out of one that emits its instructions."""
    return lambda emit: _Primitive(emit, gives, takes)


# Sets of cards.


@primitive(gives=Cards)
def no_cards(_builder: Any) -> Any:
    return I128(0)


@primitive(Cards, gives=Cards)
def _itself(_builder: Any, cards: Any) -> Any:
    return cards


# For `for card in each(cards)`. Compiled sets can be looped over, but to mypy a set is an `int`.
each = cast("Callable[[Cards], Iterable[Card]]", _itself)


def _single(builder: Any, card: Any) -> Any:
    """Looked up: given a shift, LLVM would update just 32 bits of a set in memory, and the next load of
    the whole set would stall.
    """
    singles = ir.ArrayType(I128, 1 + MOST_CARDS)
    if "singles" not in builder.module.globals:
        cgutils.global_constant(
            builder, "singles", singles([I128(1 << each >> 1) for each in range(singles.count)])
        )
    table = builder.module.globals["singles"]
    return builder.load(builder.gep(table, [I64(0), builder.add(card, I64(1))]))


@primitive(int, gives=Cards)
def only(builder: Any, card: Any) -> Any:
    """The set of one card; for -1, the empty set."""
    return _single(builder, card)


@primitive(int, gives=Cards)
def below(builder: Any, card: Any) -> Any:
    """The set of all the numbers under this one, which is at most 127."""
    return builder.sub(builder.shl(I128(1), builder.zext(card, I128)), I128(1))


@primitive(Cards, int, gives=bool)
def has(builder: Any, cards: Any, card: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.and_(cards, _single(builder, card)), I128(0))


@primitive(Cards, gives=int)
def count(builder: Any, cards: Any) -> Any:
    return builder.trunc(builder.ctpop(cards), I64)


@primitive(Cards, gives=int)
def first(builder: Any, cards: Any) -> Any:
    """The lowest member; 128 for none."""
    return builder.trunc(builder.cttz(cards, cgutils.false_bit), I64)


@primitive(int, gives=Cards)
def low_set(builder: Any, bits: Any) -> Any:
    return builder.zext(bits, I128)


@primitive(Cards, bool, gives=Cards)
def trimmed(builder: Any, cards: Any, is_short: Any) -> Any:
    """The same set. If the deck is known to fit in 64 bits, LLVM then does no work on the other half."""
    return builder.select(is_short, builder.zext(builder.trunc(cards, I64), I128), cards)


@primitive(Cards, gives=int)
def low_half(builder: Any, cards: Any) -> Any:
    return builder.trunc(cards, I64)


@primitive(Cards, gives=int)
def high_half(builder: Any, cards: Any) -> Any:
    return builder.trunc(builder.lshr(cards, I128(64)), I64)


# Integers as 64 bits. Numba's signed arithmetic must not overflow, and its unsigned turns into floats.


@primitive(int, gives=int)
def bit_count(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@primitive(int, gives=int)
def first_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.false_bit)


@primitive(int, int, gives=int)
def shift_down(builder: Any, bits: Any, places: Any) -> Any:
    return builder.lshr(bits, places)


@primitive(int, int, gives=int)
def wrapping_add(builder: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b)


@primitive(int, int, gives=int)
def wrapping_subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.sub(a, b)


@primitive(int, int, gives=int)
def wrapping_multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(a, b)


@primitive(int, int, gives=int)
def multiply_high(builder: Any, a: Any, b: Any) -> Any:
    """The upper half of the unsigned product."""
    product = builder.mul(builder.zext(a, I128), builder.zext(b, I128))
    return builder.trunc(builder.lshr(product, I128(64)), I64)


@primitive(float, gives=float)
def floor(builder: Any, number: Any) -> Any:
    """`math.floor` gives an integer, which cannot be NaN, and `//` calls the C library."""
    return builder.call(builder.module.declare_intrinsic("llvm.floor", [number.type]), [number])


@primitive(int, gives=int)
def whole_in(builder: Any, address: Any) -> Any:
    """An item of some struct's array."""
    return load(builder, Scalar.WHOLE, builder.inttoptr(address, ADDRESS), ANY_ARRAY)


@primitive(bool, gives=None)
def assume(builder: Any, condition: Any) -> Any:
    """Tell LLVM what is true, so that it drops the tests that follow."""
    builder.assume(condition)
    return cgutils.get_null_value(ADDRESS)


# Those below take values of any fitting type.


def _generic(define: Callable[..., Any]) -> Any:
    return intrinsic(prefer_literal=True)(define)


def _pick(context: Any, _condition: Any, then: Any, otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = types.unliteral(context.unify_types(then, otherwise))
    return kind(types.boolean, kind, kind), emit


def _reading(shape: Scalar, kind: Any) -> Any:
    def define(_context: Any, record: Any, _offset: Any) -> Any:
        return kind(record, _WHOLE), lambda _c, builder, _s, at: load(builder, shape, offset_by(builder, *at))

    return _generic(define)


def _put(_context: Any, record: Any, _offset: Any, value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        store(builder, shape, offset_by(builder, *values[:2]), values[2], "registers")

    shape, kind = (Scalar.CARDS, SET) if value == SET else (Scalar.FRACTION, types.float64)
    return types.none(record, _WHOLE, kind), emit


def _copy_bytes(_context: Any, target: Any, source: Any, _size: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, 1)

    return types.none(target, source, _WHOLE), emit


def _address_of(_context: Any, items: Any) -> Any:
    return _WHOLE(items), lambda _context, builder, _signature, values: builder.ptrtoint(values[0], I64)


def _call_at(_context: Any, _address: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        callee = builder.inttoptr(
            values[0], context.call_conv.get_function_type(_WHOLE, [record]).as_pointer()
        )
        return call(context, builder, callee, _WHOLE(record), values[1:])

    return _WHOLE(_WHOLE, record), emit


def _call_python(_context: Any, _function: Any, _a: Any, _b: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        arguments = [python.long_from_longlong(value) for value in values[1:]]
        answer = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), arguments)
        for argument in arguments:
            python.decref(argument)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
            python.gil_release(gil)
            context.call_conv.return_exc(builder)
        number = python.long_as_longlong(answer)
        python.decref(answer)
        python.gil_release(gil)
        return number

    return _WHOLE(_WHOLE, _WHOLE, _WHOLE), emit


def _heed_signals(_context: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> None:
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        shape = ir.FunctionType(ir.IntType(32), [])
        raised = builder.call(cgutils.get_or_insert_function(builder.module, shape, "PyErr_CheckSignals"), [])
        python.gil_release(gil)
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, raised)):
            context.call_conv.return_exc(builder)

    return types.none(), emit


# `then if condition else otherwise` without a jump, for conditions that the processor cannot guess.
pick: _Pick = _generic(_pick)
# A value that lies some bytes into a struct.
fraction_at: Callable[[object, object], float] = _reading(Scalar.FRACTION, types.float64)
whole_at: Callable[[object, object], int] = _reading(Scalar.WHOLE, _WHOLE)
cards_at: Callable[[object, object], Cards] = _reading(Scalar.CARDS, SET)
put_at: Callable[[object, object, float], None] = _generic(_put)
copy_bytes: Callable[[object, object, int], None] = _generic(_copy_bytes)
address_of: Callable[[object], int] = _generic(_address_of)
# Calls the compiled function at an address, which takes a struct and gives an integer.
call_at: Callable[[int, object], int] = _generic(_call_at)
# Calls the Python function with that `id` on two integers. It has to give a 64-bit integer, or raise.
call_python: Callable[[int, int, int], int] = _generic(_call_python)
# Raises KeyboardInterrupt if Ctrl-C was pressed.
heed_signals: Callable[[], None] = _generic(_heed_signals)


def _bytes_of(record: RecordType, parts: tuple[type, ...]) -> list[range]:
    return [layout_of(record.of).parts[part] for part in parts]


def clearing(*parts: type) -> Callable[[object], None]:
    """A function that zeroes those parts of a struct."""

    def define(_context: Any, record: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
            for part in _bytes_of(record, parts):
                cgutils.memset(builder, offset_by(builder, values[0], part.start), I64(len(part)), 0)

        return types.none(record), emit

    clear: Callable[[object], None] = _generic(define)
    return clear


def copying(*parts: type) -> Callable[[object, object], None]:
    """A function that copies those parts, to its first struct from its second."""

    def define(_context: Any, record: Any, _source: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
            for part in _bytes_of(record, parts):
                target, source = (offset_by(builder, value, part.start) for value in values)
                cgutils.raw_memcpy(builder, target, source, I64(len(part)), 1)

        return types.none(record, record), emit

    copy: Callable[[object, object], None] = _generic(define)
    return copy
