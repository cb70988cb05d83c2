"""A variant as data: everything that the interpreter reads."""

from collections.abc import Sequence
from dataclasses import dataclass

from trionfi.engine.rules.basics import Cards, PerCard, PerSeat, Seat, grouped, set_of
from trionfi.engine.rules.cards.deck import Deck
from trionfi.engine.rules.code.script import TableRules
from trionfi.engine.rules.sections.battle import BattleRules
from trionfi.engine.rules.sections.bid import BidRules
from trionfi.engine.rules.sections.call import CallRules
from trionfi.engine.rules.sections.cover import CoverRules
from trionfi.engine.rules.sections.deal import DealRules, Shares
from trionfi.engine.rules.sections.declare import DeclareRules
from trionfi.engine.rules.sections.discard import DiscardRules
from trionfi.engine.rules.sections.passing import PassRules
from trionfi.engine.rules.sections.score import ScoreRules
from trionfi.engine.rules.sections.tricks import TrickRules


@dataclass(frozen=True)
class Worth:
    """Cards that each add that number of points."""

    cards: Cards
    points: float


def _worths(points: Sequence[float]) -> tuple[Worth, ...]:
    """One for each number of points; or for each binary digit, if those are fewer."""
    worths = tuple(Worth(cards, each) for each, cards in grouped(points).items() if each)
    if not all(each >= 0 and each % 1 == 0 for each in points) or max(points, default=0) >= 2 ** len(worths):
        return worths
    return _digits([*map(int, points)])


def _digits(numbers: Sequence[int]) -> tuple[Worth, ...]:
    digits = (1 << place for place in range(max(numbers, default=0).bit_length()))
    return tuple(
        Worth(set_of(card for card, each in enumerate(numbers) if each & digit), digit) for digit in digits
    )


def _suit_length(deck: Deck) -> int:
    length, size = len(deck.ranks), len(deck.faces)
    suits = [set_of(range(start, start + length)) for start in range(0, size, length)]
    ranks = [set_of(range(start, size, length)) for start in range(length)]
    is_regular = suits == [*deck.suits.values()] and ranks == [*deck.ranks]
    return length if is_regular and len(suits) <= 4 and length <= 16 else 0


@dataclass(frozen=True)
class DeckTables:
    size: int
    everything: Cards
    stock_order: bytes
    worths: tuple[Worth, ...]
    face_worths: tuple[Worth, ...]
    suit_length: int  # if it is up to four suits of the same ranks, at most 16, in the same order; else 0
    strength: PerCard[int]
    strength_digits: tuple[Cards, ...]  # of the strengths, counted without gaps in binary, from the first
    stronger: PerCard[Cards]
    suit: PerCard[Cards]
    rank: PerCard[Cards]
    points: PerCard[float]
    face_value: PerCard[float]

    @classmethod
    def of(cls, deck: Deck) -> "DeckTables":
        return cls(
            size=len(deck.faces),
            everything=deck.everything,
            stock_order=bytes(deck.stock_order),
            worths=_worths(deck.points),
            face_worths=_worths(deck.face_values),
            suit_length=_suit_length(deck),
            strength=tuple(face.strength for face in deck.faces),
            strength_digits=tuple(worth.cards for worth in reversed(_digits(deck.heights))),
            stronger=deck.stronger,
            suit=deck.same_suit,
            rank=deck.same_rank,
            points=deck.points,
            face_value=deck.face_values,
        )


@dataclass(frozen=True)
class Program:
    """`phases` has a bit for each phase that the game has. The rules of the others are blank."""

    players: int
    teams: PerSeat[Seat]
    sides_by_bidding: bool
    hands: int
    hands_are_capped: bool  # reaching `hands` is not the game's natural end
    phases: int
    deck: DeckTables
    deal: DealRules
    bid: BidRules
    call: CallRules
    passing: PassRules
    discard: DiscardRules
    declare: DeclareRules
    tricks: TrickRules
    cover: CoverRules
    battle: BattleRules
    score: ScoreRules
    table: TableRules
    numbers: tuple[float, ...]  # what the registers start with
    sets: tuple[Cards, ...]

    def shares(self, hand_number: int) -> Shares:
        return self.deal.shares[(hand_number - 1) % len(self.deal.shares)]

    def receiver(self, hand_number: int, seat: Seat) -> Seat:
        """Who gets the cards that a seat passes, or nobody."""
        receivers = self.passing.receivers
        return receivers[((hand_number - 1) * self.players + seat) % len(receivers)]
