"""Collects a script's instructions while they still hold graph nodes and labels, and then assembles them."""

import contextlib
import functools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from trionfi.base.problems import mistake
from trionfi.engine.rules.basics import EVERYTHING, Cards
from trionfi.engine.rules.code.bytecode import Formula
from trionfi.engine.rules.code.graph import Node, nodes_in
from trionfi.engine.rules.code.places import EMPTY, Counter, DraftShape, Owner, PileSet, Plan
from trionfi.engine.rules.code.script import (
    MOST_INSTRUCTIONS,
    Combination,
    Do,
    Offer,
    Part,
    Pick,
    Shape,
    Step,
)
from trionfi.engine.rules.expressions.scope import Scope
from trionfi.engine.rules.reader import Build
from trionfi.engine.rules.stages.secrets import Secrets
from trionfi.grammar import tree


@dataclass(eq=False)
class Label:
    at: int = 0


@dataclass
class DraftOffer:
    """An `Offer`, whose conditions and masks are still to be joined."""

    number: int
    pick: Pick
    start: Label
    nodes: dict[str, Node] = field(default_factory=dict)  # by the `Offer`'s fields
    combination: int = 0
    fitting: list[Cards] | None = None
    needs_room: bool = False
    rungs: tuple[int, ...] = ()
    sources: PileSet = 0


@dataclass
class _Draft:
    do: Do
    at: Scope
    line: str
    nodes: dict[str, Node]
    jump: Label | None
    offers: Sequence[DraftOffer]
    sources: PileSet


def _sole(piles: PileSet) -> int:
    return piles.bit_length() - 1 if piles.bit_count() == 1 else -1


def _kin(shapes: Sequence[DraftShape]) -> int:
    part, *others = (each for shape in shapes for each in shape.parts)
    return -1 if others or part.wild.constant != 0 else part.kin


class Writer:
    def __init__(self, build: Build, plan: Plan) -> None:
        self.build, self.plan, self.graph = build, plan, build.expressions.graph
        self.line = ""  # the rule that is being written out
        self.offers: dict[object, tuple[str, Pick]] = {None: ("end the turn", Pick.NOTHING)}
        self.aimed: set[int] = set()  # the offers that have several targets
        self.node, self.condition = build.expressions.node, build.expressions.condition
        self.formula = functools.cache(build.assembler.formula)
        self._drafts: list[_Draft] = []
        self._secrets = Secrets(plan)

    def offer_number(self, action: tree.Action, pick: Pick) -> int:
        self.offers.setdefault(action, (self.line, pick))
        return list(self.offers).index(action)

    def write(
        self,
        do: Do,
        at: Scope,
        jump: Label | None = None,
        offers: Sequence[DraftOffer] = (),
        sources: PileSet = 0,
        **nodes: Node,
    ) -> None:
        if len(self._drafts) == MOST_INSTRUCTIONS:
            cause = f"these stages take more than {MOST_INSTRUCTIONS:,} instructions, which is the limit"
            raise mistake(None, cause)
        self._drafts.append(_Draft(do, at, self.line, nodes, jump, offers, sources))

    def mark(self, label: Label | None = None) -> Label:
        label = label or Label()
        label.at = len(self._drafts)
        return label

    def jump(self, at: Scope, label: Label, when: Node | None = None) -> None:
        if when is None or when is self.graph.one:
            self.write(Do.JUMP, at, label)
        elif when is not self.graph.zero:
            self.write(Do.JUMP_UNLESS, at, label, number=self.graph.negated(when))

    def jump_by(self, at: Scope, index: Node, labels: Sequence[Label]) -> None:
        """The index has to be one of theirs."""
        if index.is_constant:
            self.jump(at, labels[int(index.constant)])
            return
        self.write(Do.JUMP_BY, at, number=index)
        for label in labels:
            self.jump(at, label)

    @contextlib.contextmanager
    def provided(self, at: Scope, condition: Node) -> Iterator[None]:
        """What is written inside is done only if the condition holds."""
        after = Label()
        if condition is not self.graph.one:
            self.write(Do.JUMP_UNLESS, at, after, number=condition)
        yield
        self.mark(after)

    def set(
        self, at: Scope, counter: Counter, value: Node, do: Do = Do.SET, cell: Node | None = None
    ) -> None:
        cell = cell or self.graph.number(counter.cells[at.seat])
        if counter.holds_cards:
            self.write(Do.SET_CARDS, at, cell=cell, cards=value)
        else:
            self.write(do, at, cell=cell, number=value)

    def cells_read(self, bank: str, *others: Node) -> tuple[int, ...]:
        """Those of `counts` or `kept` that the script, or another node, depends on."""
        parts = [draft.nodes for draft in self._drafts]
        parts += [offer.nodes for draft in self._drafts for offer in draft.offers]
        nodes = {*others, *(node for part in parts for node in part.values())}
        for part in (part for shapes in self.plan.shapes for shape in shapes for part in shape.parts):
            nodes |= {part.cards, part.wild, part.total or self.graph.zero}
        slots = (each.slot for each in nodes_in(*nodes))
        cells = {slot.element for slot in slots if slot and slot.field == bank}
        by_pile = (
            each for each in self.plan.counters.values() if each.owner == Owner.PILE and bank == "counts"
        )
        return tuple(sorted(cells.union(*(counter.cells for counter in by_pile))))

    def combinations(self) -> tuple[Combination, ...]:
        return tuple(
            Combination(
                tuple(map(self._shape, shapes)), self._keys(shapes), _kin(shapes), self._of_a_rank(shapes)
            )
            for shapes in self.plan.shapes
        )

    def _of_a_rank(self, shapes: Sequence[DraftShape]) -> int:
        deck, (part, *others) = (
            self.build.expressions.game.deck,
            [each for shape in shapes for each in shape.parts],
        )
        is_plain = (part.cards.constant, part.wild.constant, part.total, part.run) == (
            deck.everything,
            0,
            None,
            0,
        )
        by_rank = all(
            self.plan.entry(part.kin, card) == deck.rank_of(card) for card in range(len(deck.faces))
        )
        return part.least if is_plain and by_rank and not others else 0

    def _keys(self, shapes: Sequence[DraftShape]) -> tuple[int, ...]:
        """Random numbers, whose sum for some cards stands for them in the memory of answers."""
        deck, parts = self.build.expressions.game.deck, [part for shape in shapes for part in shape.parts]
        nodes = [node for part in parts for node in (part.cards, part.wild, part.total) if node]
        if not all(node.is_constant for node in nodes):
            return ()
        sets = {node.constant for node in nodes if node.is_set}
        sets |= {self.plan.entry(part.kin, card) for part in parts for card in range(len(deck.faces))}
        traits = [
            (face.strength, deck.face_values[card], *(cards >> card & 1 for cards in sets))
            for card, face in enumerate(deck.faces)
        ]
        chance = random.Random(0)
        keys = {each: chance.getrandbits(63) for each in traits}
        return tuple(keys[each] for each in traits)

    def _shape(self, shape: DraftShape) -> Shape:
        parts = []
        for part in shape.parts:
            nodes = {"cards": part.cards, "wild": part.wild, "total": part.total or self.graph.zero}
            fields: dict[str, Any] = vars(part) | self._formulas(nodes)
            parts.append(Part(**fields, has_total=part.total is not None))
        return Shape(
            tuple(parts), shape.kind, sum(part.least for part in parts), sum(part.most for part in parts)
        )

    def script(self, stages: Sequence[str]) -> tuple[Step, ...]:
        graph = self.graph
        usual = {"cards": graph.nothing, "piles": graph.nothing, "number": graph.zero, "cell": graph.zero}
        return tuple(
            Step(
                do=draft.do,
                stage=stages.index(draft.at.stage),
                seat=draft.at.seat,
                jump=self._landing(draft.jump) if draft.jump else 0,
                offers=tuple(map(self._offer, draft.offers)),
                reads=self._secrets.of_step(draft.do, draft.nodes, [offer.nodes for offer in draft.offers]),
                line=draft.line,
                source=_sole(draft.sources),
                **self._formulas(usual | draft.nodes),
            )
            for draft in self._drafts
        )

    def _landing(self, label: Label) -> int:
        """Past any plain jumps, so that the same position is always at the same instruction."""
        for _ in self._drafts:
            draft = self._drafts[label.at]
            if draft.do != Do.JUMP or not draft.jump:
                break
            label = draft.jump
        return label.at

    def _formulas(self, nodes: dict[str, Node]) -> dict[str, Formula]:
        return {name: self.formula(node) for name, node in nodes.items()}

    def _offer(self, draft: DraftOffer) -> Offer:
        graph, everything = self.graph, self.graph.everything
        usual = dict.fromkeys(("when", "is_allowed"), graph.one) | dict.fromkeys(
            ("cards", "piles"), graph.nothing
        )
        usual |= dict.fromkeys(("allowed", "allowed_there"), everything)
        return Offer(
            number=draft.number,
            pick=draft.pick,
            combination=draft.combination,
            fitting=self.plan.add_table(draft.fitting or [EVERYTHING] * (EMPTY + 1)),
            goes_by_top=bool(draft.fitting),
            chooses_target="piles" in draft.nodes,
            source=_sole(draft.sources),
            sole_target=_sole(draft.nodes.get("piles", graph.nothing).constant or 0),
            needs_room=draft.needs_room,
            rungs=draft.rungs,
            is_plain="is_allowed" not in draft.nodes,
            start=self._landing(draft.start),
            reads=self._secrets.of_offer(draft.pick, draft.nodes, draft.combination, bool(draft.fitting)),
            **self._formulas(usual | draft.nodes),
        )
