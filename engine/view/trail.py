"""A trail: one way in which the hand may have gone, for all that a seat knows.

It is a list of frames, each with a *spot* for every card. Which spots are filled is public, and the trail
makes up by which cards. What the seat saw pins a card to its spot, and what the rules revealed is a fact.
"""

from typing import Annotated

from trionfi.engine.machine.moves import ITEM_BITS, target_of
from trionfi.engine.machine.state import NO_CARD, ByCard, Choice, Contents, Fault, GameState, Stream
from trionfi.engine.machine.tableau.choices import digest, list_moves, list_offer, offer_for, take_up
from trionfi.engine.machine.tableau.combinations import alike_before
from trionfi.engine.machine.vm import cards_of, holds, number_of
from trionfi.engine.native.bits import count, each, first, no_cards, only
from trionfi.engine.native.layout import Buffer, Byte, MovingPointer, Pointer
from trionfi.engine.native.memory import Struct
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Card, Cards, Move
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.rules.code.script import LOOKED_AT, Do, Pick, Step

# A spot is a pile, a height in it, these flags, and the seats that know the card, if the pile has an order.
HEIGHT_SHIFT, KNOWN_SHIFT, PIN_SHIFT = 7, 22, 32
ORDERED, TOP, FACE_UP, EXPOSED, MARKED, LEADING, FREE, SPOT = (1 << bit for bit in range(14, KNOWN_SHIFT))
SPOT_BITS = (1 << PIN_SHIFT) - 1  # above them, a cell has the spot that its card is pinned to
_LIE_BITS = 2 * EXPOSED - 1
POOL = SPOT | NO_PILE  # the deck, or cards that are being shuffled
LONGEST_DETOUR = 512
FIRST_MOMENTS, LAST_MOMENTS = 16, 32  # of a hand's moves, those that can be looked back on


class Frame(Struct):
    hidden: Cards  # those whose spots the seat does not know
    first_fact: int
    is_pool: bool


class Chosen(Choice):
    """Its cards are `MARKED` in a frame, and its card is `LEADING`; unless it is of a suit, or the like."""

    frame: int
    is_marked: bool
    is_hidden: bool


class Fact(Struct):
    """How an instruction came out, and the counters at that time."""

    frame: int
    piles_read: Cards
    reads_marks: bool  # those of earlier frames
    misses: int  # how far the trail is from it
    new_misses: int
    cursor: int
    move: Move  # without its cards; 0 if there was none to make
    is_in_doubt: bool  # whether that move was legal, and not only whether its cards were the first
    cards: Cards
    piles: Cards
    number: float
    cell: float
    choice: Chosen
    made: Chosen


class Moment(Contents):
    """Just before a move. Its cards are in the frame."""

    frame: int
    cursor: int
    made: Chosen


class Swap(Struct):
    one: Card
    other: Card
    start: int  # frames
    end: int


class Trail(Struct):
    game: MovingPointer[GameState]
    world: MovingPointer[GameState]
    stream: MovingPointer[Stream]

    room: int  # for frames, and for facts
    size: int  # of the deck
    cells: Buffer[int]  # by frame and card; twice, for samples are drawn from a copy
    base: int  # where the cells in use start
    frames: Buffer[Frame]
    frame_count: int
    facts: Buffer[Fact]
    fact_count: int
    counts: Buffer[float]  # by fact and cell
    kept: Buffer[Cards]
    moments: Annotated[list[Moment], FIRST_MOMENTS + LAST_MOMENTS]

    # Tracing.
    hand: int  # which it is of
    replay: Pointer[GameState]  # the true game, as far as the trail has come
    truth: ByCard[int]  # its spots
    changes: ByCard[int]
    changed_at: ByCard[int]  # for each pile, the last frame in which a card came or went
    choice: Chosen
    made: Chosen
    own_stream: Stream

    # Mending and mixing.
    strays: Cards  # those that are not where a pin has them
    broken_pins: ByCard[int]
    misses: int  # of all the facts
    detour: Annotated[list[Swap], LONGEST_DETOUR]  # since the trail was at its best,
    detour_length: int
    excess: int  # and how much worse it is now
    work: int
    chance: MovingPointer[Stream]  # the trail's own, or the seat's
    swaps: int  # to try for each sample

    # A frame, laid out as a position.
    board: Pointer[GameState]
    laid: ByCard[int]
    stacks: ByCard[ByCard[Byte]]


@inline
def row_of(trail: Trail, frame: int) -> int:
    return trail.base + frame * trail.size


@inline
def spot_of(trail: Trail, frame: int, card: Card) -> int:
    return trail.cells[row_of(trail, frame) + card] & SPOT_BITS


@inline
def moment_of(trail: Trail, index: int) -> Moment:
    return trail.moments[index if index < FIRST_MOMENTS else FIRST_MOMENTS + index % LAST_MOMENTS]


@inline
def pile_at(spot: int) -> int:
    return spot & NO_PILE


@inline
def height_at(spot: int) -> int:
    return (spot >> HEIGHT_SHIFT) & NO_PILE


@routine
def cards_with(trail: Trail, frame: int, bits: int, wanted: int) -> Cards:
    """Those whose spots have that value in those bits."""
    cards, row = no_cards(), row_of(trail, frame)
    for card in range(trail.size):
        if (trail.cells[row + card] & bits) == wanted:
            cards |= only(card)
    return cards


@inline
def _toggle(trail: Trail, card: Card) -> None:
    """Take the card from its spot on the board, or put it there."""
    board, spot, cards = trail.board, trail.laid[card], only(card)
    pile = pile_at(spot)
    board.pile_of[card], board.under[card] = pile, NO_CARD
    if pile == NO_PILE:
        return
    row = board.rules.table.piles[pile].row
    board.lying[pile] ^= cards
    board.lying[row] ^= cards if row != pile else no_cards()
    board.occupied = pick(bool(board.lying[pile]), board.occupied | only(pile), board.occupied & ~only(pile))
    board.face_up ^= pick((spot & FACE_UP) != 0, cards, no_cards())
    board.exposed ^= pick((spot & EXPOSED) != 0, cards, no_cards())
    if spot & TOP:
        board.top[pile] = NO_CARD


@routine
def lay_out(trail: Trail, frame: int) -> None:
    """On the board. Only the cards that lie otherwise than before are touched."""
    board, changed, row = trail.board, no_cards(), row_of(trail, frame)
    for card in range(trail.size):
        if (trail.cells[row + card] ^ trail.laid[card]) & _LIE_BITS:
            changed |= only(card)
    for card in each(changed):
        _toggle(trail, card)
        spot = trail.laid[card] = spot_of(trail, frame, card)
        trail.stacks[pile_at(spot)][height_at(spot)] = card
        _toggle(trail, card)
    for card in each(changed):
        spot = trail.laid[card]
        stack, height = trail.stacks[pile_at(spot)], height_at(spot)
        if height:
            board.under[card] = stack[height - 1]
        if spot & TOP:
            board.top[pile_at(spot)] = card
        elif spot & ORDERED:
            board.under[stack[height + 1]] = card


@routine
def recall(trail: Trail, choice: Choice, chosen: Chosen, frame: int) -> None:
    choice.card, choice.cards, choice.number = chosen.card, chosen.cards, chosen.number
    choice.source, choice.target = chosen.source, chosen.target
    if chosen.is_marked:
        for card in each(cards_with(trail, frame, MARKED, MARKED)):
            choice.cards |= only(card)
            choice.card |= only(card) if spot_of(trail, frame, card) & LEADING else no_cards()


@inline
def _passed_over(board: GameState, alike: int, chosen: Cards) -> Cards:
    """Of cards that are alike a move takes the first. These might have been taken instead."""
    earlier = no_cards()
    for card in each(chosen):
        earlier |= alike_before(board, alike, card)
    return earlier & ~chosen


@inline
def _move_misses(trail: Trail, fact: Fact, step: Step) -> int:
    """Where a move is ruled out by having others, the fewer there are the nearer it is."""
    board, move = trail.board, fact.move
    if not move:
        list_moves(board, step)
        return board.move_count
    offer, chosen = offer_for(board, move), cards_with(trail, fact.frame, MARKED, MARKED)
    earlier = _passed_over(board, offer.reads.alike, chosen) if offer.reads.alike >= 0 else no_cards()
    if not earlier and not fact.is_in_doubt:
        return 0
    if offer.pick in LOOKED_AT:
        card = first(cards_with(trail, fact.frame, LEADING, LEADING) if offer.pick == Pick.RUN else chosen)
        move = (move ^ ITEM_BITS) | (digest(chosen) if offer.pick == Pick.COMBINATION else card)
    board.turn, board.move_count, is_plain = step.seat, 0, offer.pick == Pick.CARD and offer.is_plain
    if offer.reads.is_of_others:
        list_moves(board, step)
    elif holds(board, offer.when):
        among = chosen | earlier if offer.pick in LOOKED_AT and not is_plain else ~no_cards()
        list_offer(board, offer, among, only(target_of(move)))
    for index in range(board.move_count):
        if board.options[index] == move:
            if offer.pick == Pick.FIXED:
                take_up(board, move)
            return count(board.choice.cards ^ chosen) if offer.pick == Pick.FIXED else 0
    return 1 + (board.move_count if offer.reads.is_of_others or is_plain else count(earlier))


@routine
def misses_of(trail: Trail, index: int) -> int:
    """Run the fact's instruction on the trail's cards: 0 if it comes out as it did."""
    board, fact, table = trail.board, trail.facts[index], trail.board.rules.table
    step, board.cursor, board.fault = table.script[fact.cursor], fact.cursor, Fault.NONE
    lay_out(trail, fact.frame)
    for cell in table.telling_counts:
        board.counts[cell] = trail.counts[index * table.counts + cell]
    for cell in table.telling_kept:
        board.kept[cell] = trail.kept[index * table.kept + cell]
    recall(trail, board.made, fact.made, fact.made.frame)
    if step.do == Do.ASK:
        misses = _move_misses(trail, fact, step)
    else:
        recall(trail, board.choice, fact.choice, fact.choice.frame)
        cards = cards_with(trail, fact.frame, MARKED, MARKED) if step.do >= Do.MOVE else fact.cards
        misses = count((cards_of(board, step.cards) & board.rules.deck.everything) ^ cards)
        misses += number_of(board, step.number) != fact.number or number_of(board, step.cell) != fact.cell
        misses += cards_of(board, step.piles) != fact.piles
    return misses + (board.fault != Fault.NONE)
