"""Reads the position that an example gives in a game without places."""

from collections import defaultdict

from trionfi.base.problems import mistake
from trionfi.desk.examples.reading import Example, Fact
from trionfi.engine.play.positions import Fields, Setup
from trionfi.engine.rules.basics import (
    HIGHEST_BID,
    MOST_CARDS,
    MOST_PILES,
    NOBODY,
    Card,
    Phase,
    Seat,
    set_of,
)
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.expressions.words import FIELDS, WORDS
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

# Lines whose cards lie in one place each, so that none can stand in two of them.
_PLACES = ("hand", "trick", "table", "stock", "talon", "discards", "won cards")
_BEFORE_THE_DEAL = ("phase", "hand number", "running score", "moves")
_LIMITS = {
    "bid": (0, HIGHEST_BID),
    "contract": (0, HIGHEST_BID),
    "hand size": (1, MOST_CARDS // 2),
    "piles used": (0, MOST_PILES),
}


class PhaseExample(Example):
    def __init__(self, rules: Rules, section: tree.Section) -> None:
        super().__init__(rules, section)
        self._cards = self._read_cards()
        self.trick = self._listed("trick")
        self._check_fit()

    @property
    def phase(self) -> Phase:
        phases = self.rules.outline.phases
        if fact := self.find("phase"):
            named = {phase.section: phase for phase in (*phases, Phase.SCORE)}
            if isinstance(fact.value, tree.Name) and fact.value.key in named:
                return named[fact.value.key]
            raise mistake(fact.value.span, "this game has no such phase", f"It has: {', '.join(named)}.")
        return phases[-1] if any(map(self.find, ("hand", "trick", "table", "stock"))) else Phase.SCORE

    def _read_cards(self) -> dict[Fact, list[Card]]:
        found, taken = {}, defaultdict[object, int](int)
        for fact in self.given:
            is_stored = fact.about in FIELDS and WORDS[fact.about].kind == Kind.CARDS
            if not self.is_score_line(fact) and (is_stored or fact.about in (*_PLACES, "last trick")):
                place = "anywhere" if fact.about in _PLACES else fact
                found[fact] = self.cards(fact.value, taken[place])
                taken[place] |= set_of(found[fact])
        return found

    def _listed(self, about: str) -> list[Card]:
        return [card for fact, cards in self._cards.items() if fact.about == about for card in cards]

    def _check_fit(self) -> None:
        rules = self.rules
        for about, phase in (("trick", Phase.TRICKS), ("table", Phase.COVER), ("stock", Phase.COVER)):
            if (fact := self.find(about)) and self.phase != phase:
                raise mistake(fact.line.name.span, f"`{about}` needs `phase: {phase.section}`")
        for about in ("piles used", "cards in stock", "points from matches"):
            if (fact := self.find(about)) and self.phase == Phase.COVER:
                raise mistake(fact.line.name.span, f"in play, `{about}` follows from `table` and `stock`")
        for fact in self.given:
            is_dealt = fact.about in _BEFORE_THE_DEAL or (fact.about, fact.owner) == ("hand", "")
            if self.phase == Phase.DEAL and not is_dealt:
                mend = f"It can give your `hand`, and: {', '.join(_BEFORE_THE_DEAL)}."
                raise mistake(fact.line.name.span, "an example of the deal cannot give this", mend)
            if fact.about == "trick number" and self.phase != Phase.TRICKS:
                raise mistake(fact.line.name.span, "`trick number` needs `phase: tricks`")
        if (fact := self.find("trick")) and len(self.trick) > rules.players:
            raise mistake(fact.value.span, f"a trick has at most {rules.players} cards")
        if (fact := self.find("table")) and len(self._listed("table")) > rules.program.cover.piles:
            raise mistake(fact.value.span, f"there are at most {rules.program.cover.piles} piles")

    def setup(self) -> Setup:
        """The named cards are dealt first, a patience's from the left."""
        setup = Setup(
            self.score_sheet(),
            phase=self.phase,
            starter=(self.me - len(self.trick)) % self.rules.players,
            stock=self._listed("table") + self._listed("stock") + self._listed("hand"),
            is_whole_stock=bool(self.find("stock")),
            laid_out=len(self._listed("table")) if self.find("table") else None,
            trick=self.trick,
        )
        if self.phase != Phase.DEAL and not self.rules.has(Phase.COVER):
            self._after_the_deal(setup.fields)
        for fact in self.given:
            self._store(fact, setup.fields)
        if self.phase != Phase.DEAL and self.rules.has(Phase.TRICKS):
            self._count_tricks(setup)
        return setup

    def _after_the_deal(self, fields: Fields) -> None:
        fields["talon_taker", None], fields["taker", None] = NOBODY, self.roles["taker"]
        fields["hand_size", None] = self.rules.program.shares(int(fields.get(("hand_number", None), 1))).each
        fields |= {("side", seat): side for seat, side in enumerate(self._sides())}
        for fact, cards in self._cards.items():
            if fact.about == "hand":
                seat = self.seat(fact)
                fields["dealt_hand", seat] = fields["playing_hand", seat] = set_of(cards)

    def _sides(self) -> list[Seat]:
        rules, taker = self.rules, self.roles["taker"]
        if not rules.sides_by_bidding or taker == NOBODY:
            return list(rules.teams)
        attack = {taker}
        if fact := self.find("partner"):
            attack = {self.seat(fact), self.player(fact.value)}
            if taker not in attack:
                mend = "Write `partner of taker`."
                raise mistake(fact.line.name.span, "only the taker has a partner", mend)
        defence = set(range(rules.players)) - attack
        return [min(attack if seat in attack else defence) for seat in range(rules.players)]

    def _count_tricks(self, setup: Setup) -> None:
        fields, discard = setup.fields, self.rules.program.discard
        setup.tricks = max(1, int(fields["hand_size", None]) - (discard.by_everyone if discard else 0))
        setup.trick_number = setup.tricks + 1 if self.phase == Phase.SCORE else min(2, setup.tricks)
        if fact := self.find("trick number"):
            setup.trick_number = self.integer(fact, 1, setup.tricks)
        played = ("played cards", "won cards", "last trick")
        fields["played", None] = set_of(card for about in played for card in self._listed(about))
        for fact in self.given:
            if fact.about in ("last trick", "won last trick") and setup.trick_number == 1:
                raise mistake(fact.line.name.span, "no trick is finished before the first")
            if fact.about == "last trick":
                fields["trick_cards", setup.trick_number - 2] = set_of(self._cards[fact])
            elif fact.about == "won last trick":
                winner = self.seat(fact) + (0 if self.constant(fact.value, Kind.CONDITION) else 1)
                fields["trick_winners", setup.trick_number - 2] = winner % self.rules.players

    def _store(self, fact: Fact, fields: Fields) -> None:
        seat, declarations = self.seat(fact), self.rules.outline.declarations
        if fact.about not in FIELDS:
            if fact.about in declarations and self.constant(fact.value, Kind.CONDITION):
                earlier = int(fields.get(("declared", seat), 0))
                fields["declared", seat] = earlier | (1 << declarations.index(fact.about))
            return
        field, kind = FIELDS[fact.about], WORDS[fact.about].kind
        value: float
        if kind == Kind.PLAYER or fact.about in ("hand number", "trick number"):
            return
        if kind == Kind.CARDS:
            value = set_of(self._cards[fact])
        elif field.is_real:
            value = self.constant(fact.value, Kind.NUMBER)
        else:
            value = self.integer(fact, *_LIMITS.get(fact.about, (0, 1_000_000)))
        fields[field.name, seat if field.by_seat else None] = value
        if fact.about == "bid":
            fields["has_bid", seat], fields["has_passed", seat] = 1, not value
            if value > fields.get(("contract", None), 0) and not self.find("contract"):
                fields["contract", None], fields["taker", None] = value, seat
