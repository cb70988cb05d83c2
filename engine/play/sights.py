"""What a seat may see of a game with places, as plain data; and what has changed between two sights."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trionfi.base import text
from trionfi.engine.machine.state import GameState
from trionfi.engine.play.positions import cards_in, counted
from trionfi.engine.rules.basics import NOBODY, Card, Cards, Seat, members
from trionfi.engine.rules.code.places import Counter, Owner
from trionfi.engine.rules.load import Rules

_MOST_NAMED = 13


@dataclass(frozen=True)
class PileSight:
    name: str
    place: str
    owners: tuple[Seat, ...]  # none for the table's
    x: int  # in its place, in halves of a card
    y: int
    is_ordered: bool
    cards: tuple[Card | None, ...]  # from the bottom. None is one that the seat does not know
    face_up: tuple[bool, ...]  # a card that is known and not face up is held, or remembered


@dataclass(frozen=True)
class TableSight:
    piles: tuple[PileSight, ...]  # by their numbers
    counters: dict[str, str]  # in words: `chips of seat 1` is `5`


def _known(rules: Rules, state: GameState, seat: Seat | None) -> Cards:
    """Without a seat, every card is open."""
    return rules.deck.everything if seat is None else state.seen[seat]


def sight(rules: Rules, state: GameState, seat: Seat | None) -> TableSight:
    known, piles = _known(rules, state, seat), []
    for number, pile in enumerate(rules.program.table.piles):
        cards: list[Card | None] = [card if (known >> card) & 1 else None for card in cards_in(state, number)]
        if not pile.is_ordered:  # the deck's order would tell of the others
            cards.sort(key=lambda card: card is None)
        sides = tuple(card is not None and bool((state.face_up >> card) & 1) for card in cards)
        owners = tuple(members(pile.owners))
        piles.append(
            PileSight(pile.name, pile.place, owners, pile.x, pile.y, pile.is_ordered, (*cards,), sides)
        )
    return TableSight(tuple(piles), dict(_counters(rules, state)))


def _counters(rules: Rules, state: GameState) -> Iterator[tuple[str, str]]:
    assert rules.outline.plan
    written = {line.name.key for line in rules.own_lines("counters")}  # the engine's own may be secret
    for key, counter in rules.outline.plan.counters.items():
        for owner in range(len(counter.cells)) if key in written else ():
            if counter.owner != Owner.PILE or state.lying[owner] & state.face_up:
                value, rungs = counted(state, counter, owner), rules.outline.plan.rungs.get(key, {})
                yield _name(rules, counter, owner), rungs.get(int(value)) or _value(rules, counter, value)


def _name(rules: Rules, counter: Counter, owner: int) -> str:
    if counter.owner == Owner.PILE:
        return f"{counter.name} of {rules.program.table.piles[owner].name}"
    if counter.owner == Owner.TEAM:
        return f"{counter.name} of team {rules.teams[owner]}"
    return f"{counter.name} of seat {owner}" if counter.owner == Owner.PLAYER else counter.name


def _value(rules: Rules, counter: Counter, value: float) -> str:
    deck = rules.deck
    if counter.holds_cards:
        ranks = (cards for cards in deck.ranks if cards.bit_count() > 1)
        names = {cards: f"any {deck.faces[next(members(cards))].rank}" for cards in ranks}
        names |= {cards: suit for suit, cards in deck.suits.items()} | {deck.everything: "any card"}
        return names.get(int(value) & deck.everything) or deck.describe(int(value) & deck.everything)
    if counter.kind == "PLAYER":
        return "nobody" if value == NOBODY else f"seat {int(value)}"
    return ("yes" if value else "no") if counter.kind == "CONDITION" else text.numeral(value)


def cards_in_words(rules: Rules, cards: Sequence[Card | None], most: int = _MOST_NAMED) -> str:
    names = [rules.deck.faces[card].name for card in cards if card is not None and len(cards) <= most]
    others = len(cards) - len(names)
    return ", ".join([*names, text.counted(others, "more card" if names else "card")] if others else names)


def in_words(rules: Rules, table: TableSight) -> Iterator[str]:
    """Each pile that has cards, and each counter."""
    for pile in table.piles:
        if pile.cards:
            yield f"{pile.name}: {cards_in_words(rules, pile.cards, len(pile.cards))}"
    yield from (f"{name}: {value}" for name, value in table.counters.items())


class Before:
    """A position, kept to tell what a move has done."""

    def __init__(self, rules: Rules, state: GameState, seat: Seat | None) -> None:
        self._rules, self._state, self._seat = rules, state, seat
        self._piles, self._face_up, self._shuffles = list(state.pile_of), state.face_up, state.shuffles
        self._known, self._counters = _known(rules, state, seat), dict(_counters(rules, state))

    def changes(self, told: Sequence[Card], to: int | None) -> Iterator[str]:
        """`told` are cards whose move, to that pile if it is given, needs no telling."""
        rules, state, piles = self._rules, self._state, self._rules.program.table.piles
        known = _known(rules, state, self._seat)
        moved, turned, shown = defaultdict[tuple[int, int], list[Card]](list), list[Card](), list[Card]()
        for number in range(len(piles)):
            for card in cards_in(state, number):
                if self._piles[card] != number:
                    moved[self._piles[card], number].append(card)
                elif ((state.face_up & ~self._face_up) >> card) & 1:
                    turned.append(card)
                elif ((known & ~self._known) >> card) & 1:
                    shown.append(card)
        if is_shuffled := state.shuffles != self._shuffles:
            yield "cards are shuffled"
        if is_shuffled and self._seat is not None:
            yield from self._new_sizes()
        else:
            told_first = sorted(moved.items(), key=lambda each: {*told}.isdisjoint(each[1]))
            for (source, target), cards in told_first:
                if {*cards} != {*told} or to not in (None, target):
                    # Who has lost sight of a card must not learn where it went.
                    seen = cards_in_words(rules, [card if (known >> card) & 1 else None for card in cards])
                    yield f"{seen} from {piles[source].name} to {piles[target].name}"
            for cards, verb in ((turned, "turned up"), (shown, "seen")):
                for number in dict.fromkeys(state.pile_of[card] for card in cards):
                    here = [card for card in cards if state.pile_of[card] == number]
                    yield f"{cards_in_words(rules, here)} {verb} in {piles[number].name}"
        for name, value in dict(_counters(rules, state)).items():
            if value != self._counters.get(name):
                yield f"{name} is now {value}"

    def _new_sizes(self) -> Iterator[str]:
        """Where the cards of a shuffle came from is not seen, so only the new sizes are told."""
        before = self._piles[: len(self._rules.deck.faces)]
        for number, pile in enumerate(self._rules.program.table.piles):
            if (size := self._state.lying[number].bit_count()) != before.count(number):
                yield f"{pile.name} now has {text.counted(size, 'card')}"
