"""A move as one integer: its kind, and a card, a bid, a choice or a mask of piles."""

from enum import IntEnum

from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import MOST_PILES, Move, Seat

KIND_SHIFT = MOST_PILES
SEAT_SHIFT = KIND_SHIFT + 4  # in the history, the seat stands above the move
CHOICE_BITS = (1 << KIND_SHIFT) - 1
MOVE_BITS = (1 << SEAT_SHIFT) - 1
UNSEEN = CHOICE_BITS  # stands for the card in another seat's pass or discard
TARGET_SHIFT, SOURCE_SHIFT, OFFER_SHIFT = 30, 37, 44
ITEM_BITS, PILE_BITS = (1 << TARGET_SHIFT) - 1, 127  # an item of all ones was not seen


class MoveKind(IntEnum):
    """What a move does. No move is a small number, so a card or an index is never taken for one."""

    BID = 1
    SUIT = 2  # chooses a suit
    DECLARE = 3  # 0 declares nothing more; n is declaration n - 1
    # These name a card.
    CALL = 4
    PASS = 5
    DISCARD = 6
    SHOW = 7
    PLAY = 8
    # These name piles.
    COVER = 9  # no piles: opens a new one
    PLACE = 10
    TURN = 11  # in a game with places: an offer, a source, a target and an item

    @property
    def verb(self) -> str:
        """What a player does in making it."""
        return "choose" if self is MoveKind.SUIT else self.name.lower()


def join(kind: int, choice: int) -> Move:
    return (kind << KIND_SHIFT) | choice


make_move = inline(join)  # for compiled code


@inline
def kind_of(move: Move) -> int:
    return (move & MOVE_BITS) >> KIND_SHIFT


@inline
def choice_of(move: Move) -> int:
    return move & CHOICE_BITS


@inline
def mover_of(entry: int) -> Seat:
    return entry >> SEAT_SHIFT


@inline
def make_turn(offer: int, source: int, target: int, item: int) -> Move:
    """The item is the card, pile, number or player chosen, or a digest of the cards."""
    return make_move(
        MoveKind.TURN, (offer << OFFER_SHIFT) | (source << SOURCE_SHIFT) | (target << TARGET_SHIFT) | item
    )


@inline
def offer_of(move: Move) -> int:
    return choice_of(move) >> OFFER_SHIFT


@inline
def source_of(move: Move) -> int:
    return (move >> SOURCE_SHIFT) & PILE_BITS


@inline
def target_of(move: Move) -> int:
    return (move >> TARGET_SHIFT) & PILE_BITS


@inline
def item_of(move: Move) -> int:
    return move & ITEM_BITS


def split_turn(move: Move) -> tuple[int, int, int, int]:
    """What `make_turn` was given, for Python."""
    offer = (move & CHOICE_BITS) >> OFFER_SHIFT
    return offer, (move >> SOURCE_SHIFT) & PILE_BITS, (move >> TARGET_SHIFT) & PILE_BITS, move & ITEM_BITS


def split(move: Move) -> tuple[MoveKind, int]:
    """`kind_of` and `choice_of`, for Python."""
    return MoveKind((move & MOVE_BITS) >> KIND_SHIFT), move & CHOICE_BITS
