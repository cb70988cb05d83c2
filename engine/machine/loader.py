"""Puts a program into memory, and makes games for it."""

import contextlib
import ctypes
import functools
from collections.abc import Iterator
from typing import cast

from trionfi.engine.machine.state import Entries, GameState
from trionfi.engine.machine.tableau import choices, queries, running
from trionfi.engine.machine.translation.function import CARDS, FLOAT, INT
from trionfi.engine.machine.translation.variant import Translation, kernels_for, seconds_to_translate
from trionfi.engine.native.clock import working_time
from trionfi.engine.native.kernels import MachineCode
from trionfi.engine.native.layout import Array, Record, Scalar, Shape, layout_of
from trionfi.engine.native.memory import Packed, read, write
from trionfi.engine.native.routines import load, own_settings
from trionfi.engine.rules.code.bytecode import Duties, Slot
from trionfi.engine.rules.load import Rules


class Loaded:
    """A variant, ready for the interpreter."""

    def __init__(self, rules: Rules) -> None:
        program, layout = rules.program, layout_of(GameState)
        numbers, sets = Array(Scalar.FLOAT, len(program.numbers)), Array(Scalar.CARDS, len(program.sets))
        self.program = program
        self._room = numbers.size + sets.size
        self._fields = layout.fields | {
            "numbers": (layout.size, numbers),
            "sets": (layout.size + numbers.size, sets),
        }
        self._packed = Packed(program, lambda slot: self._place(slot)[0])
        self._codes: dict[bool, MachineCode] = {}  # by whether it is for unwatched play
        self._spent, self._cost = {False: 0.0, True: 0.0}, seconds_to_translate(program)
        self._blank = self._first_game()

    def _place(self, slot: Slot) -> tuple[int, Shape]:
        name, _, part = slot.field.partition(".")
        offset, shape = self._fields[name]
        if isinstance(shape, Record):
            inner, shape = layout_of(shape.of).fields[part]
            offset += inner
        if isinstance(shape, Array):
            return offset + slot.element * shape.item.size, shape.item
        return offset, shape

    def _first_game(self) -> GameState:
        game = GameState(self._room)
        game.rules = self._packed  # type: ignore[assignment]
        for bank, values in (("numbers", self.program.numbers), ("sets", self.program.sets)):
            offset, shape = self._fields[bank]
            write(shape, int(game) + offset, values, {})
        if self.program.table:
            game.begin_turns, game.apply_turn = load(running.begin).link(), load(running.apply).link()
            game.preview_turn, game.answer_query = load(choices.preview).link(), load(queries.answer).link()
        return game

    def new_game(self) -> GameState:
        """Most of a game is room that is never touched, so only its end is copied."""
        game, start = GameState(self._room), layout_of(GameState).parts[Entries].start
        ctypes.memmove(
            int(game) + start, int(self._blank) + start, layout_of(GameState).size + self._room - start
        )
        game.rules = self._packed  # type: ignore[assignment]
        return game

    @contextlib.contextmanager
    def playing(self, game: GameState, is_unwatched: bool = False) -> Iterator[None]:
        """Gives the game the quickest code that there is so far, and notes the time that its play takes."""
        code, began = self._codes.get(True) if is_unwatched else None, working_time()
        game.begin_turns = code.addresses["begin_turns"] if code else self._blank.begin_turns
        game.apply_turn = self._blank.apply_turn
        yield
        self.spend(max(0, working_time() - began), is_unwatched)

    def spend(self, seconds: float, is_unwatched: bool = False) -> None:
        """Once play has taken as long as translating would, that is done."""
        self._spent[is_unwatched] += seconds
        over = self._spent[is_unwatched] - self._cost
        if over > 0 and not self.is_translated(is_unwatched):
            kernels = kernels_for(self.program)
            if over > kernels.seconds or kernels.is_compiled():
                self.speed_up(is_unwatched)

    def is_translated(self, is_unwatched: bool = False) -> bool:
        return is_unwatched in self._codes

    def speed_up(self, is_unwatched: bool = False) -> None:
        """Translate the variant to machine code. The games that it plays stay the same."""
        with own_settings():  # under its lock, or one thread might free the code that another is running
            if self.is_translated(is_unwatched):
                return
            translation = Translation(self.program, self._packed, self._typed, is_unwatched)
            code = MachineCode(translation.text, kernels_for(self.program), translation.entries)
            self._codes[is_unwatched] = code
            for address, name in translation.natives.items():
                write(Scalar.INT, address, code.addresses[name], {})
            if self.program.table and not is_unwatched:
                self._blank.begin_turns = code.addresses["begin_turns"]
                self._blank.apply_turn = code.addresses["apply_turns"]

    def _typed(self, slot: Slot) -> tuple[int, str]:
        offset, shape = self._place(slot)
        return offset, CARDS if shape is Scalar.CARDS else FLOAT if shape is Scalar.FLOAT else INT

    def duties(self, game: GameState) -> Duties:
        """Those that narrowed the moves on offer."""
        return self._packed.source_of(cast("int", game.duties), Duties)

    def value(self, game: GameState, slot: Slot) -> float:
        """What stands in a register or field: a number, or a set of cards."""
        offset, shape = self._place(slot)
        value: float = read(shape, int(game) + offset, {})
        return value


@functools.lru_cache(maxsize=64)
def load_program(rules: Rules) -> Loaded:
    return Loaded(rules)
