"""Translates a script into one function. It does as `running.make`, or for the move 0 starts the hand.

For unwatched play it draws each move where it is asked for, and so plays the whole hand in one call.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from trionfi.engine.machine.moves import CHOICE_BITS, OFFER_SHIFT
from trionfi.engine.machine.translation.function import CARDS, FLOAT, INT, Function, bits_of
from trionfi.engine.rules.code.bytecode import Slot
from trionfi.engine.rules.code.script import MOST_UNASKED, Do, Offer, Pick, Step

_CURSOR = Slot("cursor")
_SHORT_SCRIPT = 200  # in a longer one, only what folds to little is written out: compiling takes its time


def _is_bulky(part: Step | Offer) -> bool:
    if isinstance(part, Offer):
        return part.pick in (Pick.RUN, Pick.PILE, Pick.BLIND, Pick.COMBINATION) or (
            part.chooses_target and part.sole_target < 0
        )
    return part.do == Do.MOVE and part.source < 0


class Script:
    """`fixed` gives the argument that points to a part of the program."""

    def __init__(
        self, function: Function, steps: Sequence[Step], fixed: Callable[[object], str], is_unwatched: bool
    ) -> None:
        self._function, self._steps, self._fixed, self._is_unwatched = function, steps, fixed, is_unwatched

    def write(self) -> None:
        function = self._function
        function.rows += ["%jumps = alloca i64", "store i64 0, ptr %jumps"]
        function.rows += [
            f"%choice = and i64 %move, {CHOICE_BITS}",
            f"%offer = lshr i64 %choice, {OFFER_SHIFT}",
        ]
        asks = {at: f"asked{at}" for at, step in enumerate(self._steps) if step.offers}
        function.switch(function.load(_CURSOR), {} if self._is_unwatched else asks, "at0")
        function.mark("capped")
        function.store(Slot("is_capped"), 1)
        function.rows += ["ret i64 0", "over:", "ret i64 0", "waiting:", "ret i64 1"]
        for at, step in enumerate(self._steps):
            function.mark(f"at{at}")
            away = f"back{at}" if step.jump <= at else f"at{step.jump}"
            self._step(step, at, away)
            if 0 < step.jump <= at:
                function.mark(away)
                function.store(_CURSOR, step.jump)
                count = function.add(f"add i64 {function.add('load i64, ptr %jumps')}, 1")
                function.rows.append(f"store i64 {count}, ptr %jumps")
                function.switch(count, {MOST_UNASKED: "capped"}, f"at{step.jump}")
        function.rows += [f"at{len(self._steps)}:", "unreachable"]

    def _call(self, gives: str, kernel: str, part: Step | Offer, *arguments: str) -> str:
        is_shared = len(self._steps) > _SHORT_SCRIPT and _is_bulky(part)
        return self._function.call(gives, kernel, self._fixed(part), *arguments, is_shared=is_shared)

    def _step(self, step: Step, at: int, away: str) -> None:
        function, onward = self._function, f"at{at + 1}"
        if step.do == Do.JUMP:
            function.jump(away)
        elif step.do == Do.JUMP_UNLESS:
            function.branch(function.call("i1", "holds", self._fixed(step.number)), onward, away)
        elif step.do == Do.JUMP_BY:
            number = function.call(FLOAT, "number_of", self._fixed(step.number))
            jumps = takewhile(lambda other: other.do == Do.JUMP, self._steps[at + 1 :])
            # LLVM can follow a float's bits from a store to a jump, but not a float that is converted.
            ways = {bits_of(index): f"at{at + 1 + index}" for index, _ in enumerate(jumps)}
            function.switch(function.add(f"bitcast double {number} to i64"), ways, onward)
        elif step.do == Do.END_HAND:
            function.store(_CURSOR, at)
            function.jump("over")
        elif step.do == Do.ASK:
            self._ask(step, at, away)
        else:
            if step.jump:
                function.store(_CURSOR, at + 1)
            self._call("ptr", "follow", step)
            function.switch(function.load(_CURSOR), {step.jump: away} if step.jump else {}, onward)

    def _ask(self, step: Step, at: int, away: str) -> None:
        function = self._function
        function.store(_CURSOR, at)
        self._call("ptr", "start_list", step)
        starts, sets = [], []
        for offer in step.offers:
            starts.append(function.load(Slot("move_count")))
            self._call("ptr", "list_if_open", offer)
            sets.append(function.load(Slot("legal")))
        onward = f"asked{at}" if self._is_unwatched and step.offers else "waiting"
        function.branch(self._call("i1", "is_waiting", step), onward, f"none{at}")
        function.mark(f"none{at}")
        function.switch(function.load(Slot("fault")), {0: away} if step.jump else {}, "over")
        if not step.offers:
            return
        function.mark(f"asked{at}")
        ways = {offer.number: f"chosen{at}.{offer.number}" for offer in step.offers}
        if self._is_unwatched:
            index = self._draw(step, starts, [*ways.values()])
        else:
            function.switch("%offer", ways, next(iter(ways.values())))
        for offer, start, items in zip(step.offers, starts, sets, strict=True):
            function.mark(ways[offer.number])
            if self._is_unwatched:
                self._call("ptr", "start_drawn", offer, f"i64 {index}", f"i64 {start}", f"{CARDS} {items}")
            else:
                self._call("ptr", "start_move", offer, "i64 %move")
            function.jump(f"at{offer.start}")

    def _draw(self, step: Step, starts: list[str], ways: list[str]) -> str:
        """Draw a move, and go the way of the offer whose moves it is among. Gives its index."""
        function = self._function
        function.rows.append("store i64 0, ptr %jumps")
        index = self._call(INT, "draw_index", step)
        for start, way, earlier in zip(starts, ways, ["over", *ways], strict=False):
            function.branch(function.add(f"icmp slt i64 {index}, {start}"), earlier, f"from.{way}")
            function.mark(f"from.{way}")
        function.jump(ways[-1])
        return index
