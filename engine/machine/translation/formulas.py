"""Translates bytecode. Small whole numbers stay integers, and a costly branch is worked out only if taken."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from trionfi.engine.machine.state import MEMOS
from trionfi.engine.machine.translation.function import CARDS, FLOAT, INT, Function, bits_of
from trionfi.engine.rules.code.bytecode import Code, Instruction, Op, Slot
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.program import Program

_EXACT = 2**53  # up to here a whole number is the same as a float
_LARGEST_FIELD = 2**20
_WORTH_REMEMBERING = 10  # operations
_MEMO_SIZE = 3  # the value, and the counters
_NO_VALUE = 0x7FF9_5A5A_C3C3_9696  # so that an empty memo fits no counter
_COSTLY = 8  # operations, or one query
_MOST_GROWTH = 40  # rows for each operation, as shared ones are written again in several branches
_TESTS, _CHOICES, _QUERIES = (Op.EQUAL, Op.LESS), (Op.CHOOSE, Op.CHOOSE_SET), (Op.QUERY, Op.NUMBER_QUERY)


class _Value(NamedTuple):
    kind: str
    text: str
    bound: float = math.inf  # of a whole number
    may_be_nan: bool = False


def _bound(op: Op, one: float, other: float) -> float:
    """Of the result, from those of the two operands that it is made of."""
    if op in _TESTS:
        return 1
    if op == Op.MULTIPLY:
        return one * other
    return one + other if op in (Op.ADD, Op.SUBTRACT) else max(one, other)


@dataclass
class Memory:
    """Remembers what follows from counters that a stage leaves alone, such as its trumps.

    The counters are compared each time, so nothing is wrong if one does change.
    """

    changing: Collection[Slot]
    places: dict[Slot, int]  # in the game's `memos`; shared by all the formulas


class Formulas:
    def __init__(
        self, function: Function, code: Code, program: Program, has_short_sets: bool, memory: Memory | None
    ) -> None:
        self._function, self._program, self._has_short_sets = function, program, has_short_sets
        self._steps = {step.result: step for step in code.steps if step.op != Op.REQUIRE}
        self._order = {slot: index for index, slot in enumerate(self._steps)}
        self._known: dict[Slot, _Value] = {}
        self._memory = memory
        self._keys = self._steady_parts(memory) if memory else {}

    def _steady_parts(self, memory: Memory) -> dict[Slot, list[Slot]]:
        """Those that are worth remembering, each with the counters that it follows from."""
        fields: dict[Slot, set[Slot]] = {}
        for slot, step in self._steps.items():
            operands = {step.a, step.b, step.c}
            fields[slot] = {each for operand in operands for each in fields.get(operand, {operand})}
            fields[slot] = {each for each in fields[slot] if each.field not in ("numbers", "sets")}
            fields[slot] |= {Slot("lying")} if self._is_search(step) else set()
        return {
            slot: sorted(its)
            for slot, its in fields.items()
            if 0 < len(its) < _MEMO_SIZE
            and (slot in memory.places or _MEMO_SIZE * (len(memory.places) + len(fields)) < MEMOS)
            and all(each.field in ("counts", "kept") and each not in memory.changing for each in its)
            and len([*islice(self._behind([slot]), _WORTH_REMEMBERING)]) == _WORTH_REMEMBERING
        }

    def _is_search(self, step: Instruction) -> bool:
        """A query that reads the piles."""
        return step.op in _QUERIES and self._program.numbers[step.c.element] != Query.LOOK_UP

    def value(self, slot: Slot) -> str:
        """As the type that the slot has."""
        return self._as(self._work_out(slot), self._function.place(slot)[1])

    def _work_out(self, slot: Slot) -> _Value:
        for step in sorted(self._behind([slot], is_lazy=True), key=lambda step: self._order[step.result]):
            if step.result not in self._known:
                write = self._branching if self._is_lazy(step) else self._operation
                self._known[step.result] = (self._recalled if step.result in self._keys else write)(step)
        return self._known.get(slot) or self._given(slot)

    def _behind(self, slots: Iterable[Slot], is_lazy: bool = False) -> Iterator[Instruction]:
        waiting, met = [*slots], set()
        while waiting:
            slot = waiting.pop()
            if slot in self._steps and slot not in self._known and slot not in met:
                met.add(slot)
                yield (step := self._steps[slot])
                if not (is_lazy and slot in self._keys):
                    waiting += [step.a] if is_lazy and self._is_lazy(step) else [step.a, step.b, step.c]

    def _is_lazy(self, step: Instruction) -> bool:
        if step.op not in _CHOICES or len(self._function.rows) > _MOST_GROWTH * len(self._steps):
            return False
        behind = [*islice(self._behind([step.b, step.c]), _COSTLY)]
        return len(behind) == _COSTLY or any(map(self._is_search, behind))

    def _branching(self, step: Instruction) -> _Value:
        test = self._work_out(step.a)
        if test.may_be_nan:
            return self._operation(step)
        holds = self._function.add(f"icmp ne i64 {self._truth(test).text}, 0")
        return self._either(holds, lambda: self._work_out(step.b), lambda: self._work_out(step.c))

    def _recalled(self, step: Instruction) -> _Value:
        assert self._memory
        function, all_keys, values = self._function, self._keys, list[_Value]()
        start = self._memory.places.setdefault(step.result, _MEMO_SIZE * len(self._memory.places))
        kept, *slots = (Slot("memos", start + index) for index in range(_MEMO_SIZE))
        keys, differs = [], "false"
        for slot, counter in zip(slots, all_keys[step.result], strict=False):
            kind = CARDS if counter.field == "kept" and not self._has_short_sets else INT
            keys.append((slot, function.add(f"xor {kind} {function.load(counter, kind)}, {_NO_VALUE}"), kind))
            other = function.add(f"icmp ne {kind} {function.load(slot, kind)}, {keys[-1][1]}")
            differs = function.add(f"or i1 {differs}, {other}")

        def anew() -> _Value:
            self._keys = {}
            values.append(self._work_out(step.result))
            self._keys = all_keys
            for slot, text, kind in (*keys, (kept, values[0].text, values[0].kind)):
                function.store(slot, text, kind)
            return values[0]

        def as_before() -> _Value:
            text = self._given(kept).text if values[0].kind == CARDS else function.load(kept, values[0].kind)
            return values[0]._replace(text=text)

        return self._either(differs, anew, as_before)

    def _either(self, test: str, then: Callable[[], _Value], otherwise: Callable[[], _Value]) -> _Value:
        function, known, values = self._function, self._known, []
        name = f"if{len(function.rows)}"
        function.branch(test, f"{name}.0", f"{name}.1")
        for way, write in enumerate((then, otherwise)):
            function.mark(f"{name}.{way}")
            self._known = dict(known)
            values.append(write())
            function.jump(f"{name}.{way}.end")
        self._known = known
        kind, ways = values[0].kind if values[0].kind == values[1].kind else FLOAT, []
        for way, value in enumerate(values):
            function.mark(f"{name}.{way}.end")
            ways.append(f"[{self._as(value, kind)}, %{name}.{way}.end]")
            function.jump(name)
        function.mark(name)
        bound, may_be_nan = max(each.bound for each in values), any(each.may_be_nan for each in values)
        return _Value(kind, function.add(f"phi {kind} {', '.join(ways)}"), bound, may_be_nan)

    def _given(self, slot: Slot) -> _Value:
        """A constant, or a field of the game."""
        function, kind = self._function, self._function.place(slot)[1]
        if slot.field == "sets":
            return _Value(CARDS, str(self._program.sets[slot.element]))
        if slot.field == "numbers":
            number = self._program.numbers[slot.element]
            if abs(number) < _EXACT and number % 1 == 0:
                return _Value(INT, str(int(number)), abs(number))
            return _Value(FLOAT, f"0x{bits_of(number):016x}", math.inf, not math.isfinite(number))
        if kind == CARDS and self._has_short_sets:
            return _Value(CARDS, function.add(f"zext i64 {function.load(slot, INT)} to i128"))
        return _Value(kind, function.load(slot), _LARGEST_FIELD if kind == INT else math.inf)

    def _as(self, value: _Value, kind: str) -> str:
        if value.kind == kind:
            return value.text
        if CARDS in (value.kind, kind):
            return "zeroinitializer"  # an operation ignores the operands of the other type
        return self._function.add(
            f"{'fptosi' if kind == INT else 'sitofp'} {value.kind} {value.text} to {kind}"
        )

    def _bits(self, number: _Value) -> _Value:
        """Equal for equal numbers, and 0 for 0. Comparing floats would take a second test, for NaN."""
        bits = self._function.add(f"bitcast double {self._as(number, FLOAT)} to i64")
        is_zero = self._function.add(f"icmp eq i64 {self._function.add(f'shl i64 {bits}, 1')}, 0")
        return _Value(INT, self._function.add(f"select i1 {is_zero}, i64 0, i64 {bits}"))

    def _truth(self, number: _Value) -> _Value:
        return number if number.kind == INT or number.may_be_nan else self._bits(number)

    def _operation(self, step: Instruction) -> _Value:
        op, (a, b, c) = Op(step.op), map(self._work_out, (step.a, step.b, step.c))

        def call(gives: str, kernel: str, takes: str, *values: _Value, more: Iterable[str] = ()) -> str:
            arguments = [f"{takes} {self._as(value, takes)}" for value in values]
            return self._function.call(gives, kernel, f"i64 {op:d}", *arguments, *more)

        if op == Op.INT:
            return a
        if op in _QUERIES:
            kind, kernel = (CARDS, "set_for") if op == Op.QUERY else (FLOAT, "number_for")
            arguments = f"i64 {c.text}", f"i128 {self._as(a, CARDS)}", f"double {self._as(b, FLOAT)}"
            return _Value(kind, self._function.call(kind, kernel, *arguments))
        if op >= Op.CHOOSE_SET:
            sets = [f"i128 {self._as(value, CARDS)}" for value in (b, c)]
            a = self._truth(a) if op == Op.CHOOSE_SET else a
            return _Value(CARDS, call(CARDS, "select", FLOAT, a, b, more=sets))
        if op >= Op.BOTH:
            return _Value(CARDS, call(CARDS, "of_sets", CARDS, a, b, c))
        if op >= Op.ANY:
            number = _Value(FLOAT, call(FLOAT, "measure", CARDS, a, b))
            return number if op >= Op.POINTS else _Value(INT, self._as(number, INT), _LARGEST_FIELD)
        if op == Op.CHOOSE and not a.may_be_nan:
            a = self._truth(a)
        if op == Op.EQUAL and a.kind != b.kind and not (a.may_be_nan or b.may_be_nan):
            return _Value(INT, call(INT, "of_ints", INT, *map(self._bits, (a, b, b))), 1)
        bound = _bound(op, b.bound, c.bound) if op == Op.CHOOSE else _bound(op, a.bound, b.bound)
        if op <= Op.CHOOSE and a.kind == b.kind == c.kind == INT and bound < _EXACT:
            return _Value(INT, call(INT, "of_ints", INT, a, b, c), bound)
        may_be_nan = a.may_be_nan or b.may_be_nan or c.may_be_nan
        number = _Value(FLOAT, call(FLOAT, "of_numbers", FLOAT, a, b, c, more=[f"i1 {may_be_nan:d}"]))
        if op == Op.MULTIPLY:  # an error looks there for an overflow
            self._function.store(step.result, number.text)
        if op in (Op.DIVIDE, Op.REMAINDER):
            may_be_nan |= b.text.startswith("%") or b.text == "0"
        if op in _TESTS and not may_be_nan:
            return _Value(INT, self._as(number, INT), 1)
        return number._replace(may_be_nan=may_be_nan)
