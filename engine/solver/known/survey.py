"""What a patience's script does, as far as the shortcuts need to know."""

import functools
from dataclasses import dataclass

from trionfi.engine.rules.basics import EVERYTHING, Cards, members, set_of, union
from trionfi.engine.rules.code.bytecode import Slot
from trionfi.engine.rules.code.places import EMPTY, PileSet
from trionfi.engine.rules.code.script import Do, Offer, Pick, Step
from trionfi.engine.rules.program import Program
from trionfi.engine.solver.known.terms import Term, Terms

_COUNTING = {Do.SET: "counts", Do.ADD: "counts", Do.SET_CARDS: "kept"}
_TESTS = (Do.JUMP_UNLESS, Do.JUMP_BY)
_WITHOUT_EFFECT = (*_TESTS, Do.ASK, Do.JUMP, Do.JUMP_IF_MOVED, Do.END_HAND, Do.KEEP_CHOICE, Do.SHOW)


@dataclass(frozen=True, eq=False)
class Line:
    """An offer, and all that may happen before the next."""

    offer: Offer
    cards: Term
    masks: tuple[Term, ...]  # that sift the cards further
    conditions: tuple[Term, ...]  # `when`, and that on the whole move
    sources: PileSet
    targets: PileSet
    fitting: tuple[Cards, ...]  # by the target's top card
    effects: tuple[Step, ...]
    refills: tuple[Step, ...]  # those of them that at most move the top of one pile to a space
    is_direct: bool  # its other effects are certain, and then the game goes on as after any other move

    @property
    def pick(self) -> Pick:
        return self.offer.pick

    @property
    def is_unlimited(self) -> bool:
        """But for `fitting` and `when`."""
        masks = all(mask.means("constant", EVERYTHING) for mask in self.masks)
        return masks and self.conditions[1].means("constant", 1)

    @property
    def is_steady(self) -> bool:
        """Its other limits go only by counters and the target."""
        limits = (*self.masks, *self.conditions)
        fields = {slot.field for term in limits for slot in term.fields}
        return fields <= {"choice.target", "counts", "kept"} and not any(term.looks_around for term in limits)

    @property
    def is_free(self) -> bool:
        return self.is_unlimited and self.conditions[0].means("constant", 1)


class Survey:
    def __init__(self, program: Program) -> None:
        self.table, self.deck, self.terms = program.table, program.deck, Terms(program)
        script, of = self.table.script, self.terms.of
        self.win = self.terms.after(program.score.code, program.score.wins[0])
        self._asks = {at for at, step in enumerate(script) if step.do == Do.ASK}
        offers = [offer for at in sorted(self._asks) for offer in script[at].offers]
        reaches = [self._reach(offer.start) for offer in offers]
        self._common = set.intersection(*reaches) if reaches else set()
        self.tests = [of(script[at].number) for at in self._common if script[at].do in _TESTS]
        self.steps = [script[at] for at in sorted(set[int]().union(*reaches))]

        # What is worked out once play has begun, other than the offers.
        shapes = (shape for combination in self.table.combinations for shape in combination.shapes)
        matches = ((part.cards, part.wild, part.total) for shape in shapes for part in shape.parts)
        self._beside_steps = [self.win, *(of(formula) for match in matches for formula in match)]
        self.values = self.values_with(self.steps)
        parts = [(each.when, each.is_allowed, each.piles, each.cards) for each in offers]
        formulas = [formula for part in parts for formula in part]
        formulas += [mask for offer in offers for mask in (offer.allowed, offer.allowed_there)]
        self.fields = frozenset[Slot]().union(*(term.fields for term in (*self.values, *map(of, formulas))))

        self.lines = list(map(self._line, offers, reaches))
        self.effects = list({id(step): step for line in self.lines for step in line.effects}.values())
        self.refills = [step for line in self.lines for step in line.refills]
        self.is_one_step = len(self._asks) == 1

    def _reach(self, start: int) -> set[int]:
        """The instructions that may be run from there, up to the next question."""
        script, found, waiting = self.table.script, set[int](), [start]
        while waiting:
            if (at := waiting.pop()) in found or at == len(script):
                continue
            found.add(at)
            step = script[at]
            waiting += [step.jump] if step.jump else []
            waiting += [at + 1] if step.do not in (Do.ASK, Do.JUMP, Do.END_HAND) else []
            while step.do == Do.JUMP_BY and at + 1 < len(script) and script[at + 1].do == Do.JUMP:
                waiting.append(at := at + 1)
        return found

    def _matters(self, step: Step) -> bool:
        cell = self.terms.of(step.cell)
        if step.do in _COUNTING and cell.kind == "constant":
            return Slot(_COUNTING[step.do], int(cell.value)) in self.fields
        return step.do not in _WITHOUT_EFFECT

    def _is_refill(self, at: int) -> bool:
        """With a test before it, which passes over nothing else and asks only about spaces."""
        (test, step), terms = self.table.script[at - 1 : at + 1], self.terms
        cards, row = terms.of(step.cards), terms.of(step.piles)
        pile, is_row = self.sources_of(step), row.kind == "constant" and row.value.bit_count() > 1
        is_top = terms.sources(cards) == (pile & self.piles(is_ordered=True), 0) and pile.bit_count() == 1
        asks = terms.of(test.number).fields == {Slot("occupied")} and test.do == Do.JUMP_UNLESS
        goes_on = test.jump == at + 1 or (
            self.table.script[at + 1].do == Do.JUMP and test.jump == self.table.script[at + 1].jump
        )
        return step.do == Do.MOVE and is_row and is_top and asks and goes_on

    def _line(self, offer: Offer, reach: set[int]) -> Line:
        script, of = self.table.script, self.terms.of
        straight = offer.start
        while script[straight].do in _COUNTING or script[straight].do in (Do.KEEP_CHOICE, Do.MOVE, Do.DEAL):
            straight += 1
        effects = [at for at in sorted(reach) if self._matters(script[at])]
        refills = [at for at in effects if at > straight and at not in self._common and self._is_refill(at)]
        is_direct = (
            len(self._asks) == 1
            and self._asks <= reach
            and all(offer.start <= at < straight or at in refills for at in effects)
            and all(at + 1 in refills for at in reach - self._common if script[at].do in _TESTS)
            and not any(test.reads("made", "choice") for test in self.tests)
        )
        return Line(
            offer,
            of(offer.cards),
            (of(offer.allowed), of(offer.allowed_there)),
            (of(offer.when), of(offer.is_allowed)),
            self.sources_of(offer) & self.piles(),
            self.targets_of(offer) & self.piles(),
            self.table.tables[offer.fitting : offer.fitting + EMPTY + 1],
            tuple(script[at] for at in effects),
            tuple(script[at] for at in refills),
            is_direct,
        )

    def piles(self, **wanted: object) -> PileSet:
        """Those with these properties."""
        return set_of(
            number
            for number, pile in enumerate(self.table.piles)
            if all(getattr(pile, name) == value for name, value in wanted.items())
        )

    def are_alike(self, piles: PileSet) -> bool:
        """Twins that keep an order, and never fill up."""
        each = [self.table.piles[number] for number in members(piles)]
        return all(pile.twins == piles and pile.is_ordered and pile.room >= self.deck.size for pile in each)

    def is_chosen(self, step: Step) -> bool:
        return self.terms.of(step.cards).kind == "choice.cards"

    def values_with(self, steps: list[Step]) -> list[Term]:
        """What those instructions work out, and the win and the combinations."""
        formulas = (each for step in steps for each in (step.cards, step.piles, step.number, step.cell))
        return [*self._beside_steps, *map(self.terms.of, formulas)]

    def sources_of(self, part: Step | Offer) -> PileSet:
        return self.terms.within(self.terms.of(part.cards))

    def targets_of(self, part: Step | Offer) -> PileSet:
        return self.terms.among(self.terms.of(part.piles))

    def gathered(self, step: Step) -> PileSet:
        """Where it may take cards from, other than those that the move chose."""
        return 0 if self.is_chosen(step) else self.sources_of(step)

    def looked_at(self, ways: frozenset[str], lines: list[Line], values: list[Term]) -> PileSet:
        """By those values, or in offering a card of another pile."""
        terms = self.terms
        values = values + [term for line in lines for term in (*line.conditions, terms.of(line.offer.piles))]
        sifted = union(terms.sifts(mask, ways) for line in lines for mask in (line.cards, *line.masks))
        return sifted | union(terms.depends(value, ways) for value in values)

    @functools.cached_property
    def goal_row(self) -> int | None:
        """The place whose number of cards wins."""
        counted = self.win.parts[0].parts[0] if self.win.means("EQUAL", ("COUNT",)) else self.win
        return counted.value if counted.kind == "lying" else None
