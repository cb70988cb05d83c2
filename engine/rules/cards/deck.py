"""A deck: its cards, what they are called, and how they rank."""

import functools
import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from trionfi.engine.rules.basics import Card, Cards, grouped, members, set_of

TRUMPS = "trumps"


@dataclass(frozen=True)
class Face:
    """What is printed on a card."""

    suit: str  # as shown; empty for an extra card
    rank: str  # as shown; an extra card's whole name
    strength: int  # higher beats lower, within a suit and among trump cards
    identity: tuple[str, str]  # the suit and rank under their common names, the same in every deck

    @property
    def is_plain(self) -> bool:
        return self.identity[0] not in ("", TRUMPS)

    @property
    def name(self) -> str:
        if self.is_plain:
            return f"{self.rank} of {self.suit}"
        return f"trump {self.rank}" if self.suit and self.rank.isdecimal() else self.rank


@dataclass(frozen=True)
class Deck:
    """Cards are numbered suit by suit as the file lists them, each from low to high; extras come last."""

    faces: tuple[Face, ...]
    names: dict[str, Cards]  # the file's own names
    common_names: dict[str, Cards]  # names that every deck answers to
    face_values: tuple[float, ...]
    points: tuple[float, ...] = ()  # empty until `[points]` has been read

    @property
    def everything(self) -> Cards:
        return (1 << len(self.faces)) - 1

    @functools.cached_property
    def suits(self) -> dict[str, Cards]:
        return {suit: cards for suit, cards in grouped(face.suit for face in self.faces).items() if suit}

    @functools.cached_property
    def ranks(self) -> tuple[Cards, ...]:
        """Cards of equal rank. A trump or an extra shares its rank only with its copies."""
        return tuple(
            grouped(face.identity[1] if face.is_plain else face.name for face in self.faces).values()
        )

    @functools.cached_property
    def colours(self) -> tuple[Cards, ...]:
        return tuple(self.find(name) or 0 for name in ("red", "black"))

    @functools.cached_property
    def same_suit(self) -> tuple[Cards, ...]:
        """This and the next three have a set for each card."""
        return self._groups_by_card(self.suits.values())

    @functools.cached_property
    def same_rank(self) -> tuple[Cards, ...]:
        return self._groups_by_card(self.ranks)

    @functools.cached_property
    def same_colour(self) -> tuple[Cards, ...]:
        return self._groups_by_card(self.colours)

    @functools.cached_property
    def stronger(self) -> tuple[Cards, ...]:
        by_height = grouped(self.heights)
        return tuple(sum(cards for its, cards in by_height.items() if its > own) for own in self.heights)

    def _groups_by_card(self, groups: Collection[Cards]) -> tuple[Cards, ...]:
        cards = range(len(self.faces))
        return tuple(next((group for group in groups if (group >> card) & 1), 0) for card in cards)

    @functools.cached_property
    def heights(self) -> tuple[int, ...]:
        """The cards' strengths, counted from 0 without gaps."""
        strengths = sorted({face.strength for face in self.faces})
        return tuple(strengths.index(face.strength) for face in self.faces)

    @functools.cached_property
    def stock_order(self) -> tuple[Card, ...]:
        """The order that shuffles start from. It depends only on which cards the deck holds."""
        return tuple(sorted(range(len(self.faces)), key=lambda card: self.faces[card].identity))

    @property
    def key(self) -> str:
        """Equal for decks that get the same shuffles."""
        identities = [self.faces[card].identity for card in self.stock_order]
        return hashlib.sha256(repr(identities).encode()).hexdigest()[:16]

    def find(self, key: str) -> Cards | None:
        """The cards of that name, in the singular or plural. Empty if they were all removed."""
        for names in (self.names, self.common_names):
            for form in _forms(key):
                if form in names:
                    return names[form]
        return None

    def is_plural(self, key: str) -> bool:
        """As `nines` and `jokers` are. A suit's own name is not."""
        is_known = key in self.names or key in self.common_names
        return key.endswith("s") and not is_known and self.find(key) is not None

    def suit_of(self, card: Card) -> Cards:
        return self.same_suit[card]

    def above(self, cards: Cards, others: Cards, trumps: Cards) -> Cards:
        """Those of `cards` that beat `others`: a trump must top their trumps, a plain card its own suit."""
        if not others:
            return cards
        in_suit = 0
        for other in members(others & ~trumps):
            in_suit |= self.suit_of(other)
        cards &= trumps if others & trumps else trumps | in_suit
        for other in members(others):
            rivals = trumps if (trumps >> other) & 1 else self.suit_of(other) & ~trumps
            cards &= ~rivals | self.stronger[other]
        return cards

    def extreme(self, cards: Cards, pick: Callable[[Iterator[int]], int]) -> Cards:
        """The cards of the strength that `pick`, which is min or max, chooses."""
        if not cards:
            return 0
        strength = pick(self.faces[card].strength for card in members(cards))
        return set_of(card for card in members(cards) if self.faces[card].strength == strength)

    def rearranged(self, cards: Sequence[Card]) -> "Deck":
        """A deck of these cards; one that is listed twice gets a copy."""

        def moved(names: dict[str, Cards]) -> dict[str, Cards]:
            return {key: sum(places[card] for card in members(old)) for key, old in names.items()}

        places = [0] * len(self.faces)
        for new, old in enumerate(cards):
            places[old] |= 1 << new
        faces = tuple(self.faces[card] for card in cards)
        values = tuple(self.face_values[card] for card in cards)
        return Deck(faces, moved(self.names), moved(self.common_names), values)

    def describe(self, cards: Cards) -> str:
        return ", ".join(self.faces[card].name for card in members(cards)) or "nothing"


def _forms(key: str) -> Iterator[str]:
    yield key
    for plural, singular in (("s", ""), ("es", ""), ("ies", "y")):
        if key.endswith(plural):
            yield key.removesuffix(plural) + singular
    yield key + "s"
    if key.startswith("trumps "):
        yield key.replace("trumps", "trump", 1)
