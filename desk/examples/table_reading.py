"""Reads the position that an example gives in a game with places."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold
from trionfi.desk.examples.reading import Example, Fact
from trionfi.engine.play.positions import Setup, asking, opening
from trionfi.engine.rules.basics import MOST_CARDS, Card, Cards, Seat, members, set_of
from trionfi.engine.rules.code.places import Owner, Place, Sight
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.expressions.words import FIELDS
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

_SIDES = {"face up": True, "face down": False}
_WORDS = ("hand number", "board number", "running score", "dealer")


class Laid(NamedTuple):
    card: Card | None  # None for any
    is_up: bool | None  # None where that is not said


class TableExample(Example):
    def __init__(self, rules: Rules, section: tree.Section) -> None:
        assert rules.outline.plan
        self.plan, self.table = rules.outline.plan, rules.program.table
        self.places: dict[str, tuple[Place, int | None]] = {}  # a whole row, or one pile of it
        for key, place in self.plan.places.items():
            for index, pile in enumerate(members(place.rows[0].piles)):
                name = self.table.piles[pile].name
                name = name if place.owner == Owner.TABLE else name.rpartition(" of ")[0]
                self.places[fold(name)] = place, index
            self.places[key] = place, None
        super().__init__(rules, section)

    def _subjects(self, is_asked: bool) -> dict[str, bool]:
        known = {
            name: is_own
            for name, is_own in super()._subjects(is_asked).items()
            if name in (*_WORDS, *self.rules.outline.score_lines) or name not in (*FIELDS, "phase")
        }
        known |= {"void": False} if is_asked and self.rules.outline.is_void else {}
        known |= {key: place.owner != Owner.TABLE for key, (place, _) in self.places.items()}
        return known | {
            key: its.owner != Owner.TABLE for key, its in self.plan.counters.items() if "#" not in key
        }

    def is_score_line(self, fact: Fact) -> bool:
        is_on_table = fact.about in self.places or fact.about in self.plan.counters
        return fact.about in self.rules.outline.score_lines and not is_on_table

    def seats(self, fact: Fact) -> list[Seat]:
        """Or piles, for a counter that each pile has: `total of box 1`."""
        if (counter := self.plan.counters.get(fact.about)) and counter.owner == Owner.PILE:
            if fact.owner not in self.places:
                raise mistake(
                    fact.line.name.span, f"each pile has its own `{fact.about}`", "Add `of` and the pile."
                )
            return self.piles(Fact(fact.line, fact.owner, ""), self.me)
        if fact.owner == "others":
            return [seat for seat in range(self.rules.players) if seat != self.me]
        return [self.seat(fact)]

    def piles(self, fact: Fact, seat: Seat) -> list[int]:
        place, index = self.places[fact.about]
        piles = list(members(place.rows[seat].piles))
        return piles if index is None else [piles[index]]

    def counter_value(self, fact: Fact) -> float:
        for number, rung in self.plan.rungs.get(fact.about, {}).items():
            if fold(rung) == fold(fact.value.span.text.strip('"')):
                return number
        kind = Kind[self.plan.counters[fact.about].kind]
        return self.player(fact.value, True) if kind == Kind.PLAYER else self.constant(fact.value, kind)

    def laid(self, expr: tree.Expr, taken: Cards = 0) -> list[Laid]:
        """From the bottom."""
        laid: list[Laid] = []
        for item, is_up in _items(expr, None):
            if isinstance(item, tree.Number):
                if item.value not in range(MOST_CARDS + 1):
                    raise mistake(item.span, f"a number of cards is a whole number from 0 to {MOST_CARDS}")
                laid += [Laid(None, is_up)] * int(item.value)
            else:
                cards = self._in_order(item, taken)
                laid, taken = laid + [Laid(card, is_up) for card in cards], taken | set_of(cards)
        return laid

    def _in_order(self, item: tree.Expr, taken: Cards) -> list[Card]:
        """By face value. A range goes the way that it is written, and has one copy of each card."""
        faces, value = self.rules.deck.faces, self.rules.deck.face_values.__getitem__
        if not (isinstance(item, tree.Binary) and item.operator == "of" and tree.is_range(item.left)):
            return sorted(self.cards(item, taken), key=lambda card: (value(card), card))
        first, last = (value(self._any_of(end)) for end in tree.ends_of(item.left))
        among = members(int(self.constant(item.right, Kind.CARDS)))
        within = [card for card in among if min(first, last) <= value(card) <= max(first, last)]
        copies = {faces[card].name: card for card in sorted(within, key=lambda card: not (taken >> card) & 1)}
        if used := [name for name, card in copies.items() if (taken >> card) & 1]:
            raise mistake(item.span, f"the {used[0]} is already used here", "Use another card.")
        return sorted(copies.values(), key=value, reverse=first > last)

    def _any_of(self, expr: tree.Expr) -> Card:
        if cards := self.cards(expr):
            return cards[0]
        raise mistake(expr.span, "this is no card")

    def setup(self) -> Setup:
        setup, taken = Setup(self.score_sheet(), self._cursor()), 0
        given: list[tuple[Fact, list[int], list[Laid]]] = []
        for fact in sorted(self.given, key=lambda fact: fact.owner != "others"):
            for seat in self.seats(fact):
                if fact.about in self.plan.counters:
                    setup.counters[fact.about, seat] = self.counter_value(fact)
                elif fact.about in self.places:
                    piles, laid = self.piles(fact, seat), self.laid(fact.value, taken)
                    given = [other for other in given if other[1] != piles] + [(fact, piles, laid)]
                    taken |= set_of(card for card, _ in laid if card is not None)
        spare = members(self.rules.deck.everything & ~taken)
        for fact, piles, laid in given:
            for number, (named, is_up) in zip(itertools.cycle(piles), laid, strict=False):
                card, pile = next(spare, None) if named is None else named, self.table.piles[number]
                if card is None:
                    raise mistake(fact.value.span, "the deck has too few cards left for this")
                if is_up is False and pile.sight == Sight.FACE_UP:
                    raise mistake(fact.value.span, f"`{pile.place}` is a place whose cards lie face up")
                setup.piles.setdefault(number, []).append(card)
                setup.face_up |= {} if is_up is None else {card: is_up}
                if len(setup.piles[number]) > pile.room:
                    raise mistake(fact.value.span, f"{pile.name} has room for only {pile.room}")
        return setup

    def stage(self, fact: Fact, *others: str) -> int:
        names, key = [*self.table.stage_names, *others], fold(fact.value.span.text)
        if key not in names[1:]:
            mend = did_you_mean(key, names[1:], f"The stages are: {', '.join(names[1:])}.")
            raise mistake(fact.value.span, f"there is no stage called `{fact.value.span.brief}`", mend)
        return names.index(key, 1)

    def _cursor(self) -> int:
        rules, table, step = self.rules, self.table, self.find("step")
        stages = sorted(range(1, len(table.stage_names)), key=lambda stage: opening(rules, stage, self.me))
        stage = next((stage for stage in stages if asking(rules, stage, self.me)), stages[0])
        stage = self.stage(fact) if (fact := self.find("stage")) else stage
        asks, key = asking(rules, stage, self.me), fold(step.value.span.text) if step else ""
        if key == "start" or not (asks or step):
            return opening(rules, stage, self.me)
        if not step:
            return asks[0]
        # A step also offers the moves of those after it, as long as it may be left out.
        lines = {at: [fold(table.offer_names[its.number]) for its in table.script[at].offers] for at in asks}
        for has_move, group in itertools.groupby(
            asks, lambda at: any(f"{name} ".startswith(f"{key} ") for name in lines[at])
        ):
            if has_move:
                return max(group)
        known = ", ".join(dict.fromkeys(["start", *itertools.chain(*lines.values())]))
        raise mistake(step.value.span, f"no step of this stage has a move `{key}`", f"It can be: {known}.")


def _items(expr: tree.Expr, is_up: bool | None) -> Iterator[tuple[tree.Expr, bool | None]]:
    for item in tree.items_of(expr):
        if isinstance(item, tree.Call) and item.function.key in _SIDES:
            for part in item.arguments:
                yield from _items(part, _SIDES[item.function.key])
        else:
            yield item, is_up
