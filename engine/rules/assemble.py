"""Turns graph nodes into instructions and registers."""

from collections.abc import Iterable
from typing import Any

from trionfi.engine.rules.bytecode import Code, Formula, Instruction, Op, Slot
from trionfi.engine.rules.graph import Node


class Assembler:
    """Gives each node a register of its own. A constant's register starts with its value."""

    def __init__(self) -> None:
        self.numbers: list[float] = []
        self.sets: list[int] = []
        self._slots: dict[Node, Slot] = {}

    def slot(self, node: Node) -> Slot:
        if node.slot:
            return node.slot
        if node not in self._slots:
            bank: list[Any] = self.sets if node.is_set else self.numbers
            self._slots[node] = Slot("sets" if node.is_set else "numbers", len(bank))
            bank.append(node.constant or 0)
        return self._slots[node]

    def code(self, roots: Iterable[Node]) -> Code:
        """The instructions that work out all the roots, each shared step once."""
        roots = list(roots)
        doubts = [root.doubt for root in roots if root.doubt]
        code = []
        done: set[Node] = set()
        waiting = [(root, False) for root in (*roots, *doubts)]
        while waiting:
            node, is_ready = waiting.pop()
            if node.op is None or node in done:
                continue
            if is_ready:
                done.add(node)
                a, b, c, *_ = map(self.slot, node.operands * 3)  # unused operands repeat the first
                code.append(Instruction(node.op, self.slot(node), a, b, c))
            else:
                waiting += [(node, True), *((operand, False) for operand in node.operands)]
        code += [Instruction(Op.REQUIRE, *[self.slot(doubt)] * 4) for doubt in doubts]
        return Code(tuple(code))

    def formula(self, node: Node) -> Formula:
        return Formula(self.code([node]), self.slot(node))
