"""Extends a seat's trail, by playing the hand again one instruction at a time.

This is all that reads the true cards, and it passes on only what the seat observed: between which spots
cards moved, the pins, and the facts.
"""

from trionfi.engine.machine.chance import random_card
from trionfi.engine.machine.moves import ITEM_BITS, MOVE_BITS
from trionfi.engine.machine.offers import is_legal
from trionfi.engine.machine.state import NO_CARD, STACKED, Choice, Tableau
from trionfi.engine.machine.tableau.choices import draw_blind, list_moves, offer_for, take_up
from trionfi.engine.machine.tableau.piles import in_sight, settle
from trionfi.engine.machine.tableau.running import clear_table, follow
from trionfi.engine.machine.vm import cards_of, number_of
from trionfi.engine.native.access import copy_bytes, copying
from trionfi.engine.native.bits import count, each, has, no_cards, only
from trionfi.engine.native.layout import layout_of
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Cards
from trionfi.engine.rules.code.script import ALL_SEATS, LOOKED_AT, Do, Pick, Reads, Step
from trionfi.engine.view.knowledge import copy_sheet
from trionfi.engine.view.mending import mend
from trionfi.engine.view.trail import (
    EXPOSED,
    FACE_UP,
    HEIGHT_SHIFT,
    KNOWN_SHIFT,
    LEADING,
    MARKED,
    ORDERED,
    PIN_SHIFT,
    POOL,
    SPOT,
    SPOT_BITS,
    TOP,
    Chosen,
    Trail,
    cards_with,
    misses_of,
    moment_of,
    pile_at,
    row_of,
    spot_of,
)

SPARE_FRAMES = 6  # more than one instruction adds, and a sample needs
_TRIES_AT_A_MOVE, _TRIES_AT_OWN_MOVE = 500, 20_000
_CHOICE_SIZE, _CHOSEN_SIZE = layout_of(Choice).size, layout_of(Chosen).size
_copy_tableau = copying(Tableau)


@inline
def _read_spots(trail: Trail) -> None:
    game, spots = trail.replay, trail.truth
    for card in range(trail.size):
        spots[card] = SPOT | game.pile_of[card] | (has(game.face_up, card) * FACE_UP)
        spots[card] |= has(game.exposed, card) * EXPOSED
    for pile in each(game.occupied):
        card, height = game.top[pile], count(game.lying[pile])
        while card != NO_CARD:
            height -= 1
            spots[card] |= ORDERED | (height << HEIGHT_SHIFT) | ((card == game.top[pile]) * TOP)
            for seat in range(game.rules.players):
                spots[card] |= has(game.seen[seat], card) << (KNOWN_SHIFT + seat)
            card = game.under[card]


@inline
def _follow_changes(trail: Trail, frame: int, changes: int, pinned: Cards) -> None:
    """Move a card for each change: one that is pinned there if it can be, or else any."""
    row, unmoved = row_of(trail, frame), trail.replay.rules.deck.everything
    for is_guessing in (False, True):
        for index in range(changes):
            source, target = trail.changes[index] >> PIN_SHIFT, trail.changes[index] & SPOT_BITS
            cards = cards_with(trail, frame - 1, SPOT_BITS, source) & unmoved if source else no_cards()
            fitting = cards & ~pinned if is_guessing else no_cards()
            for card in each(cards & pinned):
                fitting |= only(card) if trail.truth[card] == target else no_cards()
            if fitting or (cards and is_guessing):
                card = random_card(trail.own_stream, fitting if fitting else cards)
                trail.cells[row + card], trail.changes[index], unmoved = target, 0, unmoved ^ only(card)


@routine
def _add_frame(trail: Trail, pinned: Cards, marked: Cards, leading: Cards, pooled: Cards) -> None:
    frame, changes, unforced = trail.frame_count, 0, trail.frames[trail.frame_count - 1].hidden
    row = row_of(trail, frame)
    # 1. Which spots have changed? They are sorted, so that they say nothing of which cards those are.
    for card in range(trail.size):
        trail.cells[row + card] = trail.truth[card]
    _read_spots(trail)
    for card in range(trail.size):
        before, spot = trail.cells[row + card], trail.truth[card]
        spot |= (has(marked, card) * MARKED) | (has(leading, card) * LEADING)
        spot = POOL if has(pooled, card) else spot
        trail.truth[card], trail.cells[row + card] = spot, spot_of(trail, frame - 1, card)
        if spot != before:
            index, changes, change = changes, changes + 1, (before << PIN_SHIFT) | spot
            while index and trail.changes[index - 1] > change:
                trail.changes[index], index = trail.changes[index - 1], index - 1
            trail.changes[index] = change
            if pile_at(before) != pile_at(spot):
                trail.changed_at[pile_at(before)] = trail.changed_at[pile_at(spot)] = frame
            unforced |= no_cards() if before & ORDERED else only(card)
    _follow_changes(trail, frame, changes, pinned)
    # 2. Pin what the seat sees, where that does not follow from the frame before.
    for card in each(pinned & unforced):
        if trail.cells[row + card] != trail.truth[card]:
            trail.broken_pins[card] += 1
            trail.strays |= only(card)
        trail.cells[row + card] |= trail.truth[card] << PIN_SHIFT
    new = trail.frames[frame]
    new.hidden = trail.replay.rules.deck.everything & ~pinned
    new.first_fact, new.is_pool, trail.frame_count = trail.fact_count, bool(pooled), frame + 1


@routine
def _add_position(trail: Trail) -> None:
    _add_frame(trail, trail.replay.seen[trail.game.turn], no_cards(), no_cards(), no_cards())


@routine
def _followed(trail: Trail) -> Cards:
    """The cards that the seat would see being picked up. One that it remembers in another's hand is not."""
    game, me = trail.replay, trail.game.turn
    cards = in_sight(game, me)
    for pile in each(game.occupied):
        cards |= game.lying[pile] & game.seen[me] if game.top[pile] != NO_CARD else no_cards()
    return cards


@inline
def _has_marks(trail: Trail) -> bool:
    return trail.choice.is_marked and trail.choice.frame == trail.frame_count - 1


@routine
def _drop_marks(trail: Trail) -> None:
    """Or else the next change would tell whether it is of the cards that were chosen."""
    if _has_marks(trail):
        _add_position(trail)


@routine
def _are_hidden(trail: Trail, piles: Cards) -> bool:
    cards = no_cards()
    for pile in each(piles & trail.replay.occupied):
        cards |= trail.replay.lying[pile]
    return bool(cards) and bool(cards & ~_followed(trail))


@inline
def _is_telling(trail: Trail, reads: Reads) -> bool:
    is_of_hidden = (reads.choice and trail.choice.is_hidden) or (reads.made and trail.made.is_hidden)
    return is_of_hidden or _are_hidden(trail, reads.piles)


@routine
def _is_in_doubt(trail: Trail, step: Step, reads: Reads) -> bool:
    return _is_telling(trail, reads) or (reads.is_of_others and _is_telling(trail, step.reads))


@inline
def _is_known_already(trail: Trail, step: Step) -> bool:
    """Whether the same condition has been a fact, since its piles last changed."""
    since, index, script = 0, trail.fact_count - 1, trail.replay.rules.table.script
    for pile in each(step.reads.piles):
        since = max(since, trail.changed_at[pile])
    while step.reads.is_steady and index >= 0 and trail.facts[index].frame >= since:
        earlier, index = script[trail.facts[index].cursor], index - 1
        if earlier.do == Do.JUMP_UNLESS and earlier.number.value == step.number.value:
            return True
    return False


@routine
def _add_fact(trail: Trail, step: Step, reads: Reads, marked: Cards, move: int) -> None:
    game, index, table = trail.replay, trail.fact_count, trail.replay.rules.table
    fact, trail.fact_count = trail.facts[index], index + 1
    fact.frame, fact.cursor, fact.move = trail.frame_count - 1, game.cursor, move
    fact.piles_read, fact.is_in_doubt = reads.piles, _is_in_doubt(trail, step, reads)
    fact.reads_marks = reads.choice or reads.made or reads.is_of_choice or reads.is_of_others
    for card in each(marked):
        fact.piles_read |= only(game.pile_of[card])
    fact.piles_read |= step.reads.piles if reads.is_of_others else no_cards()
    fact.cards = cards_of(game, step.cards) & game.rules.deck.everything if step.do < Do.MOVE else no_cards()
    fact.piles = cards_of(game, step.piles)
    fact.number, fact.cell = number_of(game, step.number), number_of(game, step.cell)
    copy_bytes(fact.choice, trail.choice, _CHOSEN_SIZE)
    copy_bytes(fact.made, trail.made, _CHOSEN_SIZE)
    for cell in table.telling_counts:
        trail.counts[index * table.counts + cell] = game.counts[cell]
    for cell in table.telling_kept:
        trail.kept[index * table.kept + cell] = game.kept[cell]
    fact.misses = misses_of(trail, index)
    trail.misses += fact.misses


@inline
def _trace_move(trail: Trail, step: Step) -> None:
    game, index, chosen = trail.replay, trail.replay.history_length, trail.choice
    entry, witnesses = trail.game.history[index], trail.game.witnesses[index]
    if not is_legal(game, entry & MOVE_BITS):
        raise RuntimeError("a hand cannot be sampled unless its moves led to its position")
    moment = moment_of(trail, index)
    moment.frame, moment.cursor = trail.frame_count - 1, game.cursor
    copy_bytes(moment.made, trail.made, _CHOSEN_SIZE)
    copy_bytes(moment.counts, game.counts, 8 * game.rules.table.counts)
    copy_bytes(moment.kept, game.kept, 16 * game.rules.table.kept)
    offer = offer_for(game, entry & MOVE_BITS)
    take_up(game, entry & MOVE_BITS)
    if offer.pick == Pick.BLIND:
        draw_blind(game)
    is_looked_at, cards = offer.pick in LOOKED_AT, game.choice.cards
    is_witnessed = is_looked_at and ((witnesses >> trail.game.turn) & 1) == 1
    copy_bytes(chosen, game.choice, _CHOICE_SIZE)
    chosen.is_marked, chosen.is_hidden = Pick.NOTHING < offer.pick < Pick.SUIT, False
    if chosen.is_marked:
        pinned = _followed(trail) | (cards if is_witnessed else no_cards())
        _add_frame(trail, pinned, cards, game.choice.card, no_cards())
        chosen.is_hidden = bool(cards & ~pinned)
    if not Pick.SUIT <= offer.pick <= Pick.RANK:
        chosen.card = chosen.cards = no_cards()
    chosen.frame, chosen.number = trail.frame_count - 1, 0.0 if chosen.is_marked else chosen.number
    if _is_in_doubt(trail, step, offer.reads) or (
        offer.reads.alike >= 0 and _are_hidden(trail, game.choice.source)
    ):
        move = (entry & MOVE_BITS) | (ITEM_BITS if is_looked_at else 0)
        _add_fact(trail, step, offer.reads, cards if chosen.is_marked else no_cards(), move)
    # The worlds get this history.
    game.history[index] = entry | (ITEM_BITS if is_looked_at and not is_witnessed else 0)
    game.witnesses[index] = witnesses if is_witnessed else 0
    game.cursor, game.history_length = offer.start, index + 1


@inline
def _trace_action(trail: Trail, step: Step) -> None:
    """Before it is done."""
    game, reads = trail.replay, step.reads
    cards, pinned = cards_of(game, step.cards) & game.rules.deck.everything & ~game.in_deck, _followed(trail)
    is_chosen = reads.is_of_choice and _has_marks(trail)
    if not is_chosen:
        _drop_marks(trail)
    if _is_telling(trail, reads) or (reads.sifts and not is_chosen and cards & ~pinned):
        with_me = (float(trail.game.turn), float(ALL_SEATS))
        is_shown = step.do == Do.SHOW and number_of(game, step.number) in with_me
        _add_frame(trail, pinned | (cards if is_shown else no_cards()), cards, no_cards(), no_cards())
        _add_fact(trail, step, reads, cards, 0)
    if step.do == Do.SHUFFLE:
        _add_frame(trail, pinned, no_cards(), no_cards(), cards)


@routine
def start_trail(trail: Trail, luck: int) -> None:
    game, replay, table = trail.game, trail.replay, trail.game.rules.table
    for blank in (replay, trail.board):
        copy_sheet(blank, game)
        clear_table(blank)
    _copy_tableau(replay, game.opening)
    copy_bytes(replay.lying, game.opening.lying, 16 * table.rows)
    copy_bytes(replay.counts, game.opening.counts, 8 * table.counts)
    copy_bytes(replay.kept, game.opening.kept, 16 * table.kept)
    copy_bytes(replay.stock, game.stock, MOST_CARDS)
    replay.drawn, replay.shuffle_mask, replay.history_length, trail.board.in_deck = 0, STACKED, 0, no_cards()
    for card in range(MOST_CARDS):
        trail.cells[card] = trail.truth[card] = trail.laid[card] = POOL
        trail.broken_pins[card] = trail.changed_at[card] = 0
    trail.frames[0].hidden, trail.frames[0].is_pool = game.rules.deck.everything, True
    trail.frame_count, trail.fact_count, trail.misses, trail.strays = 1, 0, 0, no_cards()
    for chosen in (trail.choice, trail.made):
        copy_bytes(chosen, replay.made, _CHOICE_SIZE)
        chosen.frame, chosen.is_marked, chosen.is_hidden = 0, False, False
    trail.excess = trail.detour_length = 0
    trail.hand, trail.own_stream.state = game.hands_opened, luck
    _add_position(trail)


@routine
def catch_up(trail: Trail) -> bool:
    """False if the trail has no more room. It comes out the same however often this is called on the way."""
    game, trail.base = trail.replay, 0
    if trail.hand != trail.game.hands_opened:
        start_trail(trail, 0)
    while max(trail.frame_count, trail.fact_count) + SPARE_FRAMES < trail.room:
        step = game.rules.table.script[game.cursor]
        if step.do == Do.END_HAND:
            raise RuntimeError("a hand that is over cannot be sampled")
        if step.do != Do.ASK:
            if step.do >= Do.MOVE:
                _trace_action(trail, step)
            elif step.do == Do.KEEP_CHOICE:
                copy_bytes(trail.made, trail.choice, _CHOSEN_SIZE)
            elif _is_telling(trail, step.reads) and not _is_known_already(trail, step):
                _add_fact(trail, step, step.reads, no_cards(), 0)
            game.cursor += 1
            follow(game, step)
            if step.do >= Do.DEAL_OUT:
                _add_position(trail)
            continue
        if game.disturbed:
            settle(game)
            _add_position(trail)
        list_moves(game, step)
        if not game.move_count:
            if _is_telling(trail, step.reads):
                _add_fact(trail, step, step.reads, no_cards(), 0)
            game.cursor = step.jump
            continue
        _drop_marks(trail)
        if game.turn == trail.game.turn:
            mend(trail, _TRIES_AT_OWN_MOVE)
        if game.history_length == trail.game.history_length:
            return True
        mend(trail, _TRIES_AT_A_MOVE)  # only briefly, since the next moves may tell more
        _trace_move(trail, step)
    return False
