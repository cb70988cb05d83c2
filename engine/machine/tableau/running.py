"""Runs a game's script from one move to the next. Each entry gives whether someone is then on turn."""

from trionfi.engine.machine.chance import BATTLE_STREAMS, derive, hand_stream, random_below
from trionfi.engine.machine.moves import MOVE_BITS, MoveKind
from trionfi.engine.machine.state import BUCKETS, NO_CARD, Fault, GameState, Repetitions, Tableau
from trionfi.engine.machine.tableau.actions import act, deal_out
from trionfi.engine.machine.tableau.choices import choose, draw_blind, list_moves, move_among, offer_for
from trionfi.engine.machine.vm import cards_of, holds, number_of
from trionfi.engine.native.access import clearing, copy_bytes, copying
from trionfi.engine.native.bits import count, high_half, low_half, no_cards
from trionfi.engine.native.calls import calling
from trionfi.engine.native.primitives import assume
from trionfi.engine.native.routines import hot_routine, inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Cards, Move, Phase
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.rules.code.script import MOST_UNASKED, Do, Offer, Pick, Step

_clear_tableau = clearing(Tableau, Repetitions)
_copy_tableau = copying(Tableau)
_call_script = calling(int, GameState, int)


@inline
def _keep_choice(game: GameState) -> None:
    made, choice = game.made, game.choice
    made.card, made.cards, made.source, made.target = choice.card, choice.cards, choice.source, choice.target
    made.number = choice.number


@inline
def follow(game: GameState, step: Step) -> None:
    do = step.do
    if do == Do.JUMP or (do == Do.JUMP_UNLESS and not holds(game, step.number)):
        game.cursor = step.jump
    elif do == Do.JUMP_BY:
        game.cursor += int(number_of(game, step.number))
    elif do == Do.JUMP_IF_MOVED:
        game.cursor, game.has_moved = step.jump if game.has_moved else game.cursor, False
    elif do == Do.KEEP_CHOICE:
        _keep_choice(game)
    elif do in (Do.SET, Do.ADD, Do.SET_CARDS):
        cell = int(number_of(game, step.cell))  # below 0 for a counter of nobody's
        if cell >= 0 and do == Do.SET_CARDS:
            game.kept[cell] = cards_of(game, step.cards)
        elif cell >= 0:
            game.counts[cell] = number_of(game, step.number) + (game.counts[cell] if do == Do.ADD else 0.0)
    elif do in (Do.DEAL_OUT, Do.LAY_REST, Do.TAKE_OUT):
        deal_out(game, step)
    elif do != Do.JUMP_UNLESS:
        act(game, step)


@inline
def is_waiting(game: GameState, step: Step) -> bool:
    """Once an `ASK` has listed its moves. If not, and without a fault, play goes on where it jumps to."""
    if game.fault == Fault.NONE and not (game.move_count or step.jump):
        game.fault = Fault.STUCK
    return game.move_count > 0 and game.fault == Fault.NONE


@routine
def run_on(game: GameState) -> bool:
    """From `game.cursor`, until a player is asked or the hand ends. It keeps no record."""
    jumps_back = 0
    while jumps_back < MOST_UNASKED:
        at = game.cursor
        step = game.rules.table.script[at]
        if step.do == Do.END_HAND:
            return False
        if step.do == Do.ASK:
            list_moves(game, step)
            if is_waiting(game, step) or game.fault != Fault.NONE:
                return game.fault == Fault.NONE
            game.cursor = step.jump
        else:
            game.cursor += 1
            follow(game, step)
        jumps_back += game.cursor <= at
    game.is_capped = True
    return False


@inline
def start_move(game: GameState, offer: Offer, move: Move) -> None:
    choose(game, offer, move)
    if not game.rules.table.is_unwatched:
        game.hidden_choice = game.choice.cards & ~game.face_up
    if offer.pick == Pick.BLIND:
        draw_blind(game)


@routine
def _interpret(game: GameState, move: Move) -> bool:
    offer = offer_for(game, move)
    start_move(game, offer, move)
    game.cursor = offer.start
    return run_on(game)


@inline
def make(game: GameState, move: Move) -> bool:
    """A legal move and all that follows from it, unrecorded."""
    native = game.rules.table.native
    return _call_script(native, game, move) != 0 if native else _interpret(game, move)


@inline
def counters_key(game: GameState) -> int:
    """Stands for the place in the script, and for the counters that play depends on."""
    key = derive(game.cursor, game.shuffles)
    for cell in game.rules.table.telling_counts:
        key = derive(key, int(game.counts[cell] * 1024))
    for cell in game.rules.table.telling_kept:
        key = derive(derive(key, low_half(game.kept[cell])), high_half(game.kept[cell]))
    return key


@inline
def _count_repetitions(game: GameState) -> None:
    """Earlier positions are chained from buckets. Having seen another card makes a position new."""
    key, now = game.key ^ derive(counters_key(game), count(game.seen[0])), game.history_length + 1
    bucket = key & (BUCKETS - 1)
    game.positions[now], game.earlier[now], game.latest[bucket] = key, game.latest[bucket], now
    game.repetitions = 0
    while now:
        game.repetitions += game.positions[now] == key
        now = game.earlier[now]


@inline
def _is_within_limits(game: GameState) -> bool:
    table = game.rules.table
    if table.repeats:
        _count_repetitions(game)
        if game.repetitions >= table.repeats:
            return False
    if game.history_length >= table.most_moves:
        game.is_capped = True
        return False
    return True


@inline
def _may_go_on(game: GameState, is_asking: bool) -> bool:
    game.length = game.history_length
    return is_asking and _is_within_limits(game)


@inline
def draw_index(game: GameState, step: Step) -> int:
    """In unwatched play: which of the moves `random` would make, or -1 if the hand is cut short."""
    if not _is_within_limits(game):
        return -1
    game.history_length += 1
    game.seats.moves[step.seat] += 1
    game.seats.choices[step.seat] += game.move_count > 1
    index = random_below(game.seats.streams[step.seat], game.move_count)
    assume(index >= 0)
    return index


@inline
def start_drawn(game: GameState, offer: Offer, index: int, start: int, items: Cards) -> None:
    """The offer's moves begin at `start`. `items` is what it left in `legal`."""
    start_move(game, offer, move_among(offer, items, index - start) if items else game.options[index])


@inline
def clear_table(game: GameState) -> None:
    _clear_tableau(game)
    game.phase, game.kind, game.in_deck = Phase.TURNS, MoveKind.TURN, game.rules.deck.everything
    game.mixer.state = hand_stream(game, BATTLE_STREAMS)
    for index in range(MOST_CARDS):
        game.top[index], game.pile_of[index], game.dealt_to[index] = NO_CARD, NO_PILE, NO_PILE
    for row in range(game.rules.table.rows):
        game.lying[row] = no_cards()
    for seat in range(game.rules.players):
        game.side[seat] = game.rules.teams[seat]


@hot_routine
def resume(game: GameState) -> int:
    """From a position that has been set up. It is kept, for a seat that samples has the hand played again."""
    table, game.hands_opened = game.rules.table, game.hands_opened + 1
    if table.is_unwatched:
        return _may_go_on(game, _call_script(table.native, game, 0) != 0)
    _copy_tableau(game.opening, game)
    copy_bytes(game.opening.lying, game.lying, 16 * table.rows)
    copy_bytes(game.opening.counts, game.counts, 8 * table.counts)
    copy_bytes(game.opening.kept, game.kept, 16 * table.kept)
    is_native = table.native and not game.cursor
    return _may_go_on(game, _call_script(table.native, game, 0) != 0 if is_native else run_on(game))


@hot_routine
def begin(game: GameState) -> int:
    clear_table(game)
    return resume(game)


@hot_routine
def apply(game: GameState) -> int:
    """The move that was noted last."""
    last, witnesses = game.history_length - 1, 1 << game.turn
    game.noticed_by_all = no_cards()
    for seat in range(game.rules.players):
        game.noticed[seat] = no_cards()
    is_asking = make(game, game.history[last] & MOVE_BITS)
    unshown = game.hidden_choice & ~game.noticed_by_all
    if unshown:
        for seat in range(game.rules.players):
            witnesses |= (not unshown & ~game.noticed[seat]) << seat
    game.witnesses[last] = witnesses if unshown else (1 << game.rules.players) - 1
    return _may_go_on(game, is_asking)
