"""Reads an example's lines: what each is about, whose it is, and the cards or numbers that it names."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold
from trionfi.desk.examples.subjects import ASKED, GIVEN
from trionfi.engine.play.positions import Fields
from trionfi.engine.rules.basics import NOBODY, Card, Cards, Phase, Seat, members
from trionfi.engine.rules.expressions.building import Expressions
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.expressions.words import FIELDS, WORDS
from trionfi.engine.rules.load import Rules
from trionfi.engine.rules.sections.score import ASKED_FOR
from trionfi.grammar import tree
from trionfi.grammar.values import parse_value

_BY_SEAT = ("won last trick", "partner", "passes to", "score", "win")


def seat_names(rules: Rules, me: Seat) -> dict[Seat, str]:
    """What that player calls the others. Of two names for a seat, the later here counts."""
    mine, names = Scope(rules.outline, None, me), ("across", "right", "left", "me", "nobody")
    return {int(WORDS[name].build(mine).constant): name for name in names}


@dataclass(frozen=True)
class Fact:
    """One line: `then tricks won of left: 2`."""

    line: tree.Line
    about: str
    owner: str  # the words after `of`; empty for the example's own player
    probe: tree.Line | None = None  # a line of `[score]` that works out the name that it asks about

    @property
    def value(self) -> tree.Expr:
        return tree.expression_of(self.line)

    @property
    def expected(self) -> str:
        """What follows `then`, as it is written."""
        return self.line.name.written.split(maxsplit=1)[1]


class Example:
    """It is told by one player, `me`, who sits after the dealer unless it says otherwise."""

    def __init__(self, rules: Rules, section: tree.Section) -> None:
        self.rules, self.heading = rules, section.name
        self.me = min(1, rules.players - 1)
        self.given: list[Fact] = []
        self.asked: list[Fact] = []
        self._expressions, self._scope = Expressions(rules.outline), Scope(rules.outline, None, self.me)
        self.roles = {"dealer": 0, "taker": NOBODY}
        for line in section.lines:
            self._add(line)
        if not self.asked:
            mend = "Add a line that starts with `then`, such as `then legal: …` or `then score: 10`."
            raise mistake(section.name.span, "this example expects nothing", mend)
        self.roles["taker"] = self.me if self.find("contract") else NOBODY
        for role in self.roles:
            if fact := self.find(role):
                self.roles[role] = self.player(fact.value, allow_nobody=role == "taker")

    def find(self, about: str) -> Fact | None:
        return next((fact for fact in self.given if fact.about == about), None)

    def is_score_line(self, fact: Fact) -> bool:
        return fact.about in self.rules.outline.score_lines and fact.about not in FIELDS

    def staged_rules(self) -> Rules:
        """With the score lines that the example gives, and those that it needs."""
        rules, lines = self.rules, self.rules.outline.score_lines
        given = {
            lines[fact.about]: replace(lines[fact.about], value=fact.value)
            for fact in filter(self.is_score_line, self.given)
        }
        probes = [fact.probe for fact in self.asked if fact.probe]
        has_past = any(fact.about.startswith("previous ") for fact in self.given)
        return rules.with_lines(given, has_past, probes) if given or has_past or probes else rules

    def _subjects(self, is_asked: bool) -> dict[str, bool]:
        """What a line can be about, and whether each player has their own."""
        game = self.rules.outline
        phases = {name: phase for name, (phase, _) in (ASKED if is_asked else GIVEN).items()}
        phases |= {name: WORDS[name].phase for name in FIELDS}
        known = {
            name: name in _BY_SEAT or (name in FIELDS and FIELDS[name].by_seat)
            for name, phase in phases.items()
            if phase in (None, *game.phases) or (game.plan and phase == Phase.DEAL)
        }
        for name in game.score_lines:
            if name not in ("score", "team score", "win"):
                known[name] = is_asked or known.get(name, False)
        past = (*game.declarations, *(f"previous {name}" for name in game.remembered))
        return known | dict.fromkeys(() if is_asked else past, True)

    def _add(self, line: tree.Line) -> None:
        key = line.name.key.removeprefix("then ")
        is_asked = key != line.name.key
        subjects = self._subjects(is_asked)
        known = dict.fromkeys(self.rules.outline.names if is_asked else (), True) | subjects
        about = max((name for name in known if f"{key} of ".startswith(f"{name} of ")), key=len, default="")
        if not about:
            mend = did_you_mean(key, known, f"It can be: {', '.join(known)}.")
            if key in (*self._subjects(True), *self.rules.outline.names):
                mend = f"To expect it, write `then {key}`."
            raise mistake(line.name.span, f"an example of this game has no line `{line.name.written}`", mend)
        fact = Fact(line, about, key.removeprefix(about).removeprefix(" of "))
        if fact.owner and not known[about]:
            cause = f"`{about}` is given for the whole table"
            raise mistake(line.name.span, cause, f"Leave out `of {fact.owner}`.")
        if about not in subjects:
            name = tree.Name(line.name.span, f"{ASKED_FOR}{len(self.asked)}")
            fact = Fact(line, name.key, fact.owner, tree.Line("score", name, tree.Name(name.span, about)))
        if not is_asked and any((other.about, other.owner) == (about, fact.owner) for other in self.given):
            raise mistake(line.name.span, f"`{line.name.written}` is given twice", "Remove one.")
        (self.asked if is_asked else self.given).append(fact)

    def score_sheet(self) -> Fields:
        """What it says of the game so far."""
        fields: Fields = {("dealer", None): self.roles["dealer"]}
        past = [f"previous {name}" for name in self.rules.outline.remembered]
        for fact in self.given:
            for seat in self.seats(fact):
                if fact.about == "hand number":
                    fields["hand_number", None] = self.integer(fact, 1, self.rules.program.hands)
                elif fact.about == "running score":
                    fields["total", seat] = self.constant(fact.value, Kind.NUMBER)
                elif fact.about in past:
                    cell = past.index(fact.about) * self.rules.players + seat
                    fields["previous", cell] = self.constant(fact.value, Kind.NUMBER)
        return fields

    def seats(self, fact: Fact) -> list[Seat]:
        return [self.seat(fact)]

    def seat(self, fact: Fact) -> Seat:
        """Whose line it is."""
        if not fact.owner:
            return self.me
        name = fact.line.name.span
        span = name.part(max(0, len(name.text) - len(fact.owner)), len(name.text))
        player, _ = parse_value(span, fact.owner[: len(span.text)])
        if not isinstance(player, tree.Expr):
            raise mistake(span, "this is not a player", "Write `left`, `across`, `right` or `dealer`.")
        return self.player(player)

    def player(self, expr: tree.Expr, allow_nobody: bool = False) -> Seat:
        is_role = isinstance(expr, tree.Name) and expr.key in self.roles
        seat = self.roles[fold(expr.span.text)] if is_role else int(self.constant(expr, Kind.PLAYER))
        if seat == NOBODY and not allow_nobody:
            raise mistake(expr.span, f"nobody is `{expr.span.text}` in this example")
        return seat

    def kind(self, expr: tree.Expr) -> Kind:
        if isinstance(expr, tree.Name) and expr.key in self.roles:
            return Kind.PLAYER
        return self._expressions.value(expr, None, self._scope).kind

    def constant(self, expr: tree.Expr, kind: Kind) -> float:
        value = self._expressions.constant(expr, kind, self._scope)
        if isinstance(value, float) and math.isnan(value):
            raise mistake(expr.span, "this is not a number that can be worked out")
        return value

    def integer(self, fact: Fact, least: int, most: int) -> int:
        number = self.constant(fact.value, Kind.NUMBER)
        if number not in range(least, most + 1):
            raise mistake(fact.value.span, f"`{fact.about}` is a whole number from {least} to {most} here")
        return int(number)

    def cards(self, expr: tree.Expr, taken: Cards = 0) -> list[Card]:
        """In the order written. A card's name stands for one copy; a plural or a wider set, for all."""
        cards = []
        for item in tree.items_of(expr):
            for card in self._each(item, taken):
                cards.append(card)
                taken |= 1 << card
        return cards

    def _each(self, item: tree.Expr, taken: Cards) -> Iterator[Card]:
        named, faces = int(self.constant(item, Kind.CARDS)), self.rules.deck.faces
        is_one = len({faces[card].name for card in members(named)}) == 1 and not self._is_plural(item)
        if (not named & ~taken) if is_one else named & taken:
            name = faces[next(members(named & taken))].name
            raise mistake(item.span, f"the {name} is already used here", "Use another card.")
        yield from [next(members(named & ~taken))] if is_one else reversed(list(members(named)))

    def _is_plural(self, item: tree.Expr) -> bool:
        keys = (part.key for part in self.rules.outline.parts_of(item) if isinstance(part, tree.Name))
        return any(self.rules.deck.is_plural(key) for key in keys if key not in self.rules.outline.names)
