"""What an instruction reads of cards that may be hidden. A sampled world has to come out the same there."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from trionfi.engine.rules.basics import MOST_CARDS, MOST_PLAYERS, union
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node, fields_in
from trionfi.engine.rules.code.places import PileSet, Plan
from trionfi.engine.rules.code.script import LOOKED_AT, Do, Pick, Query, Reads
from trionfi.engine.rules.expressions.piles import query_of
from trionfi.engine.rules.stages.whereabouts import CHOSEN, Whereabouts

_BY_PILE = (Query.CARDS_IN, Query.TOP, Query.BOTTOM, Query.ON_TOP)
_OF_COMBINATIONS = (Query.DEADWOOD, Query.MELDING, Query.FORMS, Query.BEST, Query.WAYS, Query.LONGEST)
_OF_A_KIND = (Pick.SUIT, Pick.RANK)


def asks_if_stuck(offer: dict[str, Node]) -> bool:
    return "move_count" in fields_in(*offer.values())


@dataclass
class _Onlooker(Whereabouts):
    """Sees only what is face up."""

    _secrets: dict[Node, PileSet] = field(default_factory=dict)

    def secrets(self, node: Node) -> PileSet:
        if node not in self._secrets:
            self._secrets[node] = self._find_secrets(node)
        return self._secrets[node]

    def _find_secrets(self, node: Node) -> PileSet:
        if self.is_known(node) or node.field.endswith(CHOSEN):
            return 0
        if node.is_set and self.is_counted(node):
            return self.within(node)
        piles = union(map(self.secrets, node.operands))
        if query_of(node) == Query.PILES_OF:
            return piles | self.within(node.operands[0])
        return piles | self.among(node.operands[0]) if query_of(node) in _BY_PILE else piles

    def _is_known(self, node: Node) -> bool:
        is_size = node.op in (Op.COUNT, Op.ANY) and node.operands[0].field.endswith(CHOSEN)
        return is_size or super()._is_known(node)


class Secrets:
    def __init__(self, plan: Plan) -> None:
        self._sight = _Onlooker(plan, MOST_PLAYERS, knows_choice=False, is_of_a_kind=True)

    def _reads(self, nodes: Iterable[Node]) -> Reads:
        secret = [node for node in nodes if not self._sight.is_known(node)]
        if not secret:
            return Reads()
        chosen = [name for name in fields_in(*secret) if name.endswith(CHOSEN)]
        return Reads(
            union(map(self._sight.secrets, secret)),
            choice=any(name.startswith("choice") for name in chosen),
            made=any(name.startswith("made") for name in chosen),
        )

    def _is_steady(self, node: Node) -> bool:
        sight = self._sight
        if (query := query_of(node)) is not None and not (
            query in _OF_COMBINATIONS and sight.plan.in_use[int(node.operands[1].constant)].is_fixed
        ):
            return False
        if node.slot:
            return node.field == "lying" and not sight.is_known(node)
        return (not sight.is_known(node) and all(map(self._is_steady, node.operands))) or node.is_constant

    def _alike(self, combination: int) -> int:
        plan = self._sight.plan
        tables = [plan.table_at(start) for start in {part.alike for part in plan.in_use[combination].parts}]
        alike = [union(table[card] for table in tables) for card in range(MOST_CARDS)]
        return plan.add_table(alike) if any(cards.bit_count() > 1 for cards in alike) else -1

    def of_step(self, do: Do, nodes: dict[str, Node], offers: list[dict[str, Node]]) -> Reads:
        """For offers: what decides whether they have any move."""
        if do == Do.JUMP_UNLESS:
            return replace(self._reads(nodes.values()), is_steady=self._is_steady(nodes["number"]))
        if do < Do.MOVE or "cards" not in nodes:
            return self._reads(node for part in (nodes, *offers) for node in part.values())
        cards, others = nodes["cards"], [node for name, node in nodes.items() if name != "cards"]
        if cards.field == "choice.cards":
            return replace(self._reads(others), sifts=True, is_of_choice=True)
        is_counted = self._sight.is_counted(cards)
        return replace(self._reads(others if is_counted else nodes.values()), sifts=not is_counted)

    def of_offer(self, pick: Pick, nodes: dict[str, Node], combination: int, has_table: bool) -> Reads:
        """What decides whether one of its moves is legal."""
        sight = self._sight
        sets = [nodes[name] for name in ("cards", "allowed", "allowed_there") if name in nodes]
        is_sifted = has_table or pick == Pick.COMBINATION or not all(map(sight.is_counted, sets))
        idle = list(filter(sight.is_sifted if pick in LOOKED_AT else sight.is_counted, sets))
        reads = self._reads(node for node in nodes.values() if node not in idle or pick in _OF_A_KIND)
        alike = self._alike(combination) if pick == Pick.COMBINATION else -1
        return replace(
            reads, choice=reads.choice or is_sifted, is_of_others=asks_if_stuck(nodes), alike=alike
        )
