"""What can be told of a set of cards before play: which piles it may lie in, and who may know it."""

from dataclasses import dataclass, field

from trionfi.engine.rules.basics import EVERYTHING, Seat, members
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Pile, PileSet, Plan, Sight
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.expressions.piles import query_of

CHOSEN = (".card", ".cards")  # how the fields end that hold a move's cards
_BY_PILE = (Query.CARDS_IN, Query.TOP, Query.BOTTOM)
_PARTS = (Query.DEADWOOD, Query.MELDING)
_JOINS = (Op.BOTH, Op.EITHER, Op.EXCEPT, Op.CHOOSE_SET)  # of their last two operands


@dataclass
class Whereabouts:
    """For one seat, and one move with its possible sources and targets."""

    plan: Plan
    seat: Seat
    source: PileSet = EVERYTHING
    target: PileSet = EVERYTHING
    knows_card: bool = False
    knows_choice: bool = True
    is_of_a_kind: bool = False  # the cards that are chosen may be a suit or a rank, and so lie anywhere
    _within: dict[Node, PileSet] = field(default_factory=dict)
    _known: dict[Node, bool] = field(default_factory=dict)

    def within(self, cards: Node) -> PileSet:
        """Every pile that may hold one of these cards."""
        if cards not in self._within:
            self._within[cards] = self._find(cards) & self.plan.all_piles
        return self._within[cards]

    def _find(self, cards: Node) -> PileSet:
        if cards.slot and cards.field == "lying":
            return self.plan.piles_in(cards.slot.element)
        if query_of(cards) in _BY_PILE:
            return self.among(cards.operands[0])
        if cards.op == Op.BOTH:
            return self.within(cards.operands[0]) & self.within(cards.operands[1])
        if cards.op in (Op.EXCEPT, Op.ABOVE, Op.HIGHEST, Op.LOWEST) or query_of(cards) in _PARTS:
            return self.within(cards.operands[0])
        if cards.op in (Op.EITHER, Op.CHOOSE_SET):
            return self.within(cards.operands[-2]) | self.within(cards.operands[-1])
        if cards.field.endswith(CHOSEN):
            return EVERYTHING if self.is_of_a_kind else self.source | self.target
        return 0 if cards.constant == 0 else EVERYTHING

    def among(self, piles: Node) -> PileSet:
        """Every pile that may be one of these."""
        if piles.slot:
            return self.source if piles.field.endswith("source") else self.target
        if query_of(piles) == Query.PILES_OF:
            return self.within(piles.operands[0])
        if piles.op in (Op.EITHER, Op.CHOOSE_SET):
            return self.among(piles.operands[-2]) | self.among(piles.operands[-1])
        if piles.op in (Op.EXCEPT, Op.BOTH) or query_of(piles) == Query.NTH_PILE:
            return self.among(piles.operands[0])
        return EVERYTHING if piles.constant is None else int(piles.constant)

    def piles(self, piles: PileSet) -> list[Pile]:
        return [self.plan.piles[number] for number in members(piles & self.plan.all_piles)]

    def shows(self, piles: PileSet, only_tops: bool = False) -> bool:
        """Whether the seat always sees all the cards there, or all that are uncovered."""
        return all(
            pile.sight == Sight.FACE_UP
            or (pile.sight == Sight.TOP_FACE_UP and only_tops)
            or (pile.sight == Sight.PRIVATE and (pile.owners >> self.seat) & 1)
            for pile in self.piles(piles)
        )

    def is_known(self, node: Node) -> bool:
        if node not in self._known:
            self._known[node] = self._is_known(node)
        return self._known[node]

    def _is_known(self, node: Node) -> bool:
        name = node.field
        if name.endswith(CHOSEN):
            return self.knows_card if name.startswith("made") else self.knows_choice
        if name == "lying" or query_of(node) in _BY_PILE:
            return self.shows(self.within(node)) and all(map(self.is_known, node.operands))
        if query_of(node) == Query.ON_TOP and not self.shows(self.among(node.operands[0])):
            return False
        if node.op in (Op.COUNT, Op.ANY) and self.is_counted(node.operands[0]):
            return True
        if query_of(node) == Query.PILES_OF:
            return self.is_counted(node.operands[0]) or self._is_in_sight(node.operands[0])
        if node.op == Op.BOTH and self.is_sifted(node) and self._is_in_sight(node):
            return True
        return name != "exposed" and all(map(self.is_known, node.operands))

    def read_by(self, node: Node) -> PileSet:
        """The piles that a value goes by, leaving out those of its parts that are known."""
        piles, unknown = 0, [node]
        for part in unknown:
            if part.field.endswith(("lying", *CHOSEN)) or query_of(part) in _BY_PILE:
                piles |= self.within(part)
            elif query_of(part) == Query.ON_TOP:
                piles |= self.among(part.operands[0])
            else:
                unknown += [each for each in part.operands if not (self.is_known(each) or each in unknown)]
        return piles

    def _is_in_sight(self, cards: Node) -> bool:
        parts, piles = [cards], self.within(cards)
        for part in parts:
            parts += part.operands if part.op == Op.BOTH else ()
        names = {part.field for part in parts}
        is_run = any(query_of(part) == Query.RUN for part in parts)
        return is_run or "face_up" in names or self.shows(piles, only_tops="exposed" in names)

    def is_counted(self, cards: Node) -> bool:
        """Whether it goes only by where cards lie, so that its size is known even if they are not."""
        if cards.slot:
            return cards.field != "kept" and not (self.is_of_a_kind and cards.field.endswith(CHOSEN))
        if cards.op in _JOINS:
            *condition, one, other = cards.operands
            return self.is_counted(one) and self.is_counted(other) and all(map(self.is_known, condition))
        if query_of(cards) in _BY_PILE:
            return all(map(self.is_known, cards.operands))
        return cards.constant in (0, EVERYTHING) or query_of(cards) == Query.RUN

    def is_sifted(self, cards: Node) -> bool:
        """Whether the seat can tell, of any card that it sees, if it is one of these."""
        if cards.op in _JOINS:
            *condition, one, other = cards.operands
            return self.is_sifted(one) and self.is_sifted(other) and all(map(self.is_known, condition))
        return self.is_counted(cards) or self.is_known(cards)
