"""One function of assembly text, while it is being written."""

import struct
from collections.abc import Callable
from typing import TypeAlias

from trionfi.engine.rules.code.bytecode import Slot

INT, FLOAT, CARDS = "i64", "double", "i128"
Place: TypeAlias = Callable[[Slot], tuple[int, str]]  # a slot's offset in the game, and which of those it is


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack(">d", number))


class Function:
    """Its first argument is `%game`."""

    def __init__(self, place: Place) -> None:
        self.place, self.rows = place, list[str]()

    def add(self, instruction: str) -> str:
        """Gives the name of its value."""
        self.rows.append(f"%v{len(self.rows)} = {instruction}")
        return f"%v{len(self.rows) - 1}"

    def call(self, gives: str, kernel: str, *arguments: str, is_shared: bool = False) -> str:
        """A kernel is copied into its caller, unless one copy is to be shared."""
        call = f"call {gives} @{kernel}({', '.join(['ptr %game', *arguments])})"
        return self.add(f"{call} noinline" if is_shared else call)

    def _pointer(self, slot: Slot) -> str:
        return self.add(f"getelementptr inbounds i8, ptr %game, i64 {self.place(slot)[0]}")

    def load(self, slot: Slot, kind: str = "") -> str:
        return self.add(f"load {kind or self.place(slot)[1]}, ptr {self._pointer(slot)}, align 8")

    def store(self, slot: Slot, value: object, kind: str = "") -> None:
        self.rows.append(f"store {kind or self.place(slot)[1]} {value}, ptr {self._pointer(slot)}, align 8")

    def mark(self, label: str) -> None:
        self.rows.append(f"{label}:")

    def jump(self, label: str) -> None:
        self.rows.append(f"br label %{label}")

    def branch(self, test: str, then: str, otherwise: str) -> None:
        self.rows.append(f"br i1 {test}, label %{then}, label %{otherwise}")

    def switch(self, value: str, ways: dict[int, str], otherwise: str) -> None:
        cases = " ".join(f"i64 {case}, label %{way}" for case, way in ways.items())
        self.rows.append(f"switch i64 {value}, label %{otherwise} [{cases}]")

    def text(self, head: str) -> str:
        return "\n".join([f"define {head} {{", *self.rows, "}"])
