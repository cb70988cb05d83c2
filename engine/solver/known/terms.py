"""Reads compiled formulas back into terms, and says which piles each may depend on.

Every answer errs towards more piles, and an operation that is not known here depends on them all.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from trionfi.engine.machine.state import Hands, Remembered, Sheet
from trionfi.engine.native.layout import layout_of
from trionfi.engine.rules.basics import EVERYTHING, Cards, set_of, union
from trionfi.engine.rules.code.bytecode import Code, Formula, Op, Slot
from trionfi.engine.rules.code.places import PileSet
from trionfi.engine.rules.code.script import Query
from trionfi.engine.rules.program import Program

# The ways of looking at a pile.
BURIED = frozenset({"TOP", "BOTTOM", "RUN"})
TOPS = frozenset({"exposed"})
ANY_WAY = BURIED | TOPS | {"lying", "CARDS_IN", "face_up", "occupied"}

_JOINS = ("BOTH", "EITHER", "EXCEPT", "CHOOSE_SET")
_APART_FROM_PILES = {"constant", "counts", "kept"}
_APART_FROM_PILES |= {name for part in (Sheet, Remembered, Hands) for name in layout_of(part).fields}
_APART_FROM_PILES |= {"choice", "made", "NTH_PILE", "PILES_BEFORE", "LOOK_UP", *Op.__members__}
OF_PILES = Slot("pile counts")  # stands among the fields of a term that reads a counter for each pile
# The fields that the key of a position allows for.
FOLLOWED = _APART_FROM_PILES | ANY_WAY | {"move_count", OF_PILES.field}


@dataclass(frozen=True, eq=False)
class Term:
    kind: str  # the name of an operation, a query or a field; or `constant`
    value: Cards = 0  # a constant, or a field's element
    parts: tuple["Term", ...] = ()
    fields: frozenset[Slot] = frozenset()  # all that it reads

    def means(self, *shape: object) -> bool:
        """A kind and its first parts, each a constant, a term or such a shape. A field has its element."""
        if not self.parts:
            return shape == (self.kind, self.value)
        return self.kind == shape[0] and all(
            part is each or part.means(*each if isinstance(each, tuple) else ("constant", each))
            for part, each in zip(self.parts, shape[1:], strict=False)
        )

    @functools.cached_property
    def looks_around(self) -> bool:
        """Whether it asks anything of the piles but which cards the target has."""
        is_query = self.kind in Query.__members__ and not self.means("CARDS_IN", ("choice.target", 0))
        return is_query or any(part.looks_around for part in self.parts)

    def reads(self, *names: str) -> bool:
        return any(slot.field.partition(".")[0] in names for slot in self.fields)


class Terms:
    """Equal expressions are one term."""

    def __init__(self, program: Program) -> None:
        self._program, self._terms = program, dict[Slot, Term]()
        self.within, self.among = functools.cache(self._within), functools.cache(self._among)
        self.depends, self._leaves = functools.cache(self._depends), functools.cache(self._find_leaves)
        offers = (offer for step in program.table.script for offer in step.offers)
        piles = [self.of(offer.piles) for offer in offers]
        self.targets = union(term.value if term.kind == "constant" else EVERYTHING for term in piles)

    def of(self, formula: Formula) -> Term:
        return self.after(formula.code, formula.value)

    def after(self, code: Code, slot: Slot) -> Term:
        for step in code.steps:
            if step.result not in self._terms:
                parts = tuple(map(self._at, (step.a, step.b, step.c)))
                is_query = step.op in (Op.QUERY, Op.NUMBER_QUERY)
                kind = Query(int(parts[2].value)).name if is_query else Op(step.op).name
                fields = frozenset[Slot]().union(*(part.fields for part in parts))
                if kind == "COUNTED":
                    cells = range(len(self._program.table.piles))
                    fields |= {Slot("counts", int(parts[1].value) + cell) for cell in cells} | {OF_PILES}
                self._terms[step.result] = Term(kind, 0, parts, fields)
        return self._at(slot)

    def _at(self, slot: Slot) -> Term:
        if slot.field in ("numbers", "sets"):
            term = Term("constant", getattr(self._program, slot.field)[slot.element])
        else:
            term = Term(slot.field, slot.element, (), frozenset([slot]))
        return self._terms.setdefault(slot, term)

    def row(self, row: int) -> PileSet:
        return set_of(at for at, pile in enumerate(self._program.table.piles) if row in (at, pile.row))

    def _within(self, cards: Term) -> PileSet:
        """Where one of these cards may lie."""
        if cards.kind in _JOINS:
            return _joined(cards, self.within)
        if cards.kind in ("CARDS_IN", "TOP", "BOTTOM"):
            return self.among(cards.parts[0])
        if cards.kind == "lying":
            return self.row(cards.value)
        return 0 if cards.means("constant", 0) else EVERYTHING

    def _among(self, piles: Term) -> PileSet:
        """What may be one of these piles."""
        if piles.kind in _JOINS:
            return _joined(piles, self.among)
        if piles.kind == "NTH_PILE":
            return self.among(piles.parts[0])
        return {"constant": piles.value, "choice.target": self.targets}.get(piles.kind, EVERYTHING)

    def _find_leaves(self, term: Term) -> tuple[frozenset[str], frozenset[Term]]:
        """Of sets that are joined: the ways in which they look at piles, and the terms that go into that."""
        if term.kind not in _JOINS:
            is_look = term.kind in ANY_WAY
            return frozenset([term.kind] if is_look else []), frozenset(term.parts if is_look else [term])
        (ways, inner), (more_ways, more) = map(self._leaves, _joined_parts(term))
        return ways | more_ways, inner | more | set(term.parts[:1] if term.kind == "CHOOSE_SET" else ())

    def sifts(self, cards: Term, ways: frozenset[str]) -> PileSet:
        """The piles, other than a card's own, on which it may depend whether it is one of these."""
        return union(self.depends(inner, ways) for inner in self._leaves(cards)[1])

    def _depends(self, term: Term, ways: frozenset[str] = ANY_WAY) -> PileSet:
        """The piles that it may look at in one of those ways."""
        if term.kind in _JOINS or term.kind in ANY_WAY:
            looks = self._leaves(term)[0] & ways
            own = self.among(term) if "occupied" in looks else self.within(term) if looks else 0
            return own | self.sifts(term, ways)
        is_about_places = term.kind in ("PILES_OF", "move_count") and ways != ANY_WAY
        if is_about_places or term.kind.partition(".")[0] in _APART_FROM_PILES:
            return union(self.depends(part, ways) for part in term.parts)
        return EVERYTHING

    def sources(self, cards: Term) -> tuple[PileSet, PileSet] | None:
        """The piles whose tops are among these cards, and those of which all are; None for other sets."""
        if cards.kind == "lying":
            return self.row(cards.value), self.row(cards.value)
        is_tops = cards.kind == "BOTH" and cards.parts[1].kind == "exposed"
        if not (is_tops or cards.kind == "EITHER"):
            return None
        one, other = self.sources(cards.parts[0]), (0, 0) if is_tops else self.sources(cards.parts[1])
        return one and other and (one[0] | other[0], 0 if is_tops else one[1] | other[1])


def _joined_parts(term: Term) -> tuple[Term, ...]:
    return term.parts[1:] if term.kind == "CHOOSE_SET" else term.parts[:2]


def _joined(term: Term, piles_of: Callable[[Term], PileSet]) -> PileSet:
    one, other = map(piles_of, _joined_parts(term))
    return one & other if term.kind == "BOTH" else one if term.kind == "EXCEPT" else one | other
