"""Collects a script's instructions while they still hold graph nodes and labels, and then assembles them."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from trionfi.base.problems import mistake
from trionfi.engine.rules.basics import EVERYTHING, Cards
from trionfi.engine.rules.code.bytecode import Formula
from trionfi.engine.rules.code.graph import Node, nodes_in
from trionfi.engine.rules.code.places import EMPTY, Counter, Owner, PileSet, Plan
from trionfi.engine.rules.code.script import MOST_INSTRUCTIONS, Do, Offer, Pick, Step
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
        nodes.update(*(combination.nodes for combination in self.plan.in_use))
        slots = (each.slot for each in nodes_in(*nodes))
        cells = {slot.element for slot in slots if slot and slot.field == bank}
        by_pile = (
            each for each in self.plan.counters.values() if each.owner == Owner.PILE and bank == "counts"
        )
        return tuple(sorted(cells.union(*(counter.cells for counter in by_pile))))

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
        graph = self.graph
        usual = {
            **dict.fromkeys(("when", "is_allowed"), graph.one),
            **dict.fromkeys(("cards", "piles"), graph.nothing),
            **dict.fromkeys(("allowed", "allowed_there"), graph.everything),
        }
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
