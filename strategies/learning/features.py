"""What a network is told of each move. It means the same for every card and suit, so it is soon learnt."""

from trionfi.engine.machine.moves import MoveKind, offer_of, source_of, target_of
from trionfi.engine.machine.offers import cards_moved, move_at
from trionfi.engine.machine.phases.tricks import following_suit
from trionfi.engine.machine.tableau.running import make
from trionfi.engine.native.bits import count, each, first, has, no_cards, only
from trionfi.engine.native.deferred import deferred
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.native.singles import SINGLE, single_at, write, zero
from trionfi.engine.rules.basics import Card, Cards, Move, Phase
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.rules.code.script import Pick
from trionfi.engine.rules.load import Rules
from trionfi.engine.view import readers
from trionfi.engine.view.encoding import Encoding, encoding_of
from trionfi.engine.view.observing import Notes, points_of, seat_at, soft, worth_of
from trionfi.engine.view.viewpoint import Viewpoint
from trionfi.engine.view.worlds import imagined
from trionfi.strategies.options import Aim
from trionfi.strategies.snapshots import restore, snapshot_of
from trionfi.strategies.turn_play.judging import judge

_OF_ANY_MOVE, _OF_A_CARD, _OF_A_BID, _OF_A_TURN = 9, 55, 9, 7


def feature_names(rules: Rules) -> list[str]:
    table, rows = rules.program.table, encoding_of(rules).row_names
    names = [f"move {index}" for index in range(_OF_ANY_MOVE)]
    if not table:
        names += [f"card {index}" for index in range(_OF_A_CARD)]
        return names + [f"bid {index}" for index in range(_OF_A_BID)]
    names += [f"turn {index}" for index in range(_OF_A_TURN)] + [f"line {name}" for name in table.offer_names]
    return names + [f"{way} {row}" for way in ("from", "to") for row in rows]


@inline
def _write_cards(view: Viewpoint, notes: Notes, at: int, move: Move, cards: Cards) -> int:
    game, deck = view.game, view.game.rules.deck
    hand = readers.held_by(game, game.turn) & ~notes.unseen
    ranks, suits, strength = no_cards(), no_cards(), 0.0
    for card in each(cards):
        ranks, suits = ranks | deck.rank[card], suits | deck.suit[card]
        strength += (2 * readers.strength(view, card) - 1) / count(cards)
    at = write(
        at, (soft(count(cards)), strength, soft(points_of(game, cards)), count(ranks & notes.unseen) / 4)
    )
    at = write(at, (count(ranks & hand & ~cards) / 2, count(suits & hand & ~cards) / 4))
    number = readers.number(view, move)
    return write(at, (min(number, 16) / 4, soft(number), bool(cards & game.rules.cover.wild)))


@inline
def _write_in_suit(view: Viewpoint, notes: Notes, at: int, card: Card) -> int:
    """How it stands among the cards of its suit that are held, and those that are out."""
    game, stronger = view.game, view.game.rules.deck.stronger
    suit = following_suit(game, card)
    held, out, above = game.hand[game.turn] & suit & ~only(card), notes.unseen & suit, stronger[card]
    over, under = count(out & above), count(out & ~above)
    least, most, equals = over, over, 0
    for other in each(held):
        threats = count(out & stronger[other])
        least, most, equals = min(least, threats), max(most, threats), equals + (threats == over)
    at = write(
        at, (has(game.trumps, card), readers.is_kept(view, card), soft(worth_of(view, notes, only(card))))
    )
    at = write(
        at, (over / 4, over == 0, over == 1, under / 4, under == 0, over / max(over + under, 1), not out)
    )
    at = write(at, (not held, count(held) == 1, count(held & above) / 3, not held & above, not held & ~above))
    at = write(at, (min(least, 4) / 2, least == 0, min(over + under - most, 4) / 2, min(equals, 2)))
    at = write(at, (soft(worth_of(view, notes, out & above)), soft(worth_of(view, notes, out & ~above))))
    gone = count(suit & game.played & ~game.trick)
    return write(
        at, (soft(worth_of(view, notes, held)), gone / 6, count(held) - count(out) / game.rules.players)
    )


@inline
def _write_for_nils(view: Viewpoint, notes: Notes, at: int, card: Card, best: Card) -> int:
    """For this seat, a partner and an opponent who bid no trick and has none: is this one theirs?"""
    game, out = view.game, notes.unseen & following_suit(view.game, best)
    exposure = count(out & game.rules.deck.stronger[best]) / max(count(out), 1)
    winner = game.turn if best == card else readers.winning_seat(view)
    for step in range(game.rules.players):
        seat = seat_at(game, step)
        if readers.bid(view, seat) == 0 == game.tricks_won[seat] and not game.rules.bid.is_ladder:
            is_to_play = 0 < step < game.rules.players - game.trick_size and not notes.lacking[seat] & out
            whose = 0 if step == 0 else 1 if readers.is_partner(view, seat) else 2
            shed = 4 * readers.strength(view, card) - 2
            danger = 2 * (seat == winner) * (1 - exposure) if step == 0 else 2 * is_to_play * exposure
            write(at + 4 * SINGLE * whose, (1, 2 * (seat == winner), danger, shed))
    return at + 12 * SINGLE


@inline
def _write_in_trick(view: Viewpoint, notes: Notes, at: int, card: Card) -> int:
    """What it does to the trick, and what those who are still to play may do."""
    game, stronger = view.game, view.game.rules.deck.stronger
    led, wins = game.led_suit if game.led_suit else following_suit(game, card), readers.would_win(view, card)
    best = card if wins or not game.trick_size else max(readers.winning_card(view), 0)
    is_ours = readers.winning_seat(view) >= 0 and readers.is_partner(view, readers.winning_seat(view))
    rivals = following = voids = ruffs = helpers = 0
    for step in range(1, game.rules.players - game.trick_size):
        seat = seat_at(game, step)
        is_void = bool(notes.lacking[seat] & led) or not notes.unseen & led
        may_trump = is_void and bool(notes.unseen & game.trumps & ~notes.lacking[seat])
        if readers.is_partner(view, seat):
            helpers += 1 + is_void + may_trump
        else:
            rivals, voids, ruffs = rivals + 1, voids + is_void, ruffs + may_trump
            following += 0 if is_void else count(game.hand[seat])
    threats = count(notes.unseen & following_suit(game, best) & stronger[best])
    elsewhere = 1 - following / max(count(notes.unseen), 1)
    holds = elsewhere**threats
    all_follow = 1 - rivals * (1 - 1 / game.rules.players) ** count(notes.unseen & led)
    stakes = soft(worth_of(view, notes, game.trick | only(card)))
    at = write(
        at, (1, has(led, card), not game.led_suit, wins, is_ours, wins and is_ours, rivals / 2, rivals == 0)
    )
    at = write(
        at, (voids, ruffs, helpers / 2, holds, wins * holds, (is_ours and not wins) * holds, all_follow)
    )
    at = write(at, (stakes, wins * stakes, wins * holds * stakes, (wins or is_ours) * holds * stakes))
    return _write_for_nils(view, notes, at, card, best)


@inline
def _write_bid(view: Viewpoint, at: int, bid: int) -> int:
    """Against the tricks that the hand would take if all cards met at random."""
    game, hand, share, bare, trump = view.game, view.game.hand[view.game.turn], 0.0, 0.0, 0.0
    for card in each(hand):
        share += readers.strength(view, card) ** (game.rules.players - 1)
        suit = following_suit(game, card)
        under = suit & ~game.rules.deck.stronger[card] & ~only(card)
        height = count(under & ~hand) / max(count(suit & ~hand), 1)
        bare += max(height - 0.25 * count(under & hand), 0) ** 2  # high, with few low ones to guard it
        trump += has(game.trumps, card) * height**2
    excess, extra = max(-4, min(bid - share, 4)), share - count(hand) / game.rules.players
    at = write(at, (excess, abs(excess), extra, bare, trump))
    return write(at, (1, extra, bare, trump)) if bid == 0 else at


@inline
def _write_turn(code: Encoding, view: Viewpoint, at: int, move: Move, cards: Cards) -> int:
    game, rows = view.game, code.outlooks[view.game.turn].rows
    write(at + SINGLE * (_OF_A_TURN + offer_of(move)), (1,))
    end = at + SINGLE * (_OF_A_TURN + code.lines)
    for pile in (source_of(move), target_of(move)):
        if pile != NO_PILE:
            rest = game.lying[pile] & ~cards
            write(at, (soft(count(rest)), soft(count(rest & ~game.face_up))))
            write(end + SINGLE * rows[pile], (1,))
        at, end = at + 2 * SINGLE, end + SINGLE * code.rows
    return end


@deferred
def _write_sequels(view: Viewpoint, start: int, stride: int) -> None:
    """How things stand after each move, in one imagined world."""
    seat, world, best = view.game.turn, imagined(view), -1e30
    position, end = snapshot_of(world), start + stride * view.game.move_count
    for index in range(view.game.move_count):
        is_ours = make(world, view.game.options[index]) and world.turn == seat
        write(start + stride * index, (max(-1e30, min(judge(world, seat, Aim.SCORE), 1e30)), 0, is_ours))
        best = max(best, single_at(start + stride * index))
        restore(world, position)
    for at in range(start, end, stride):
        write(at, (soft(single_at(at) - best), single_at(at) == best))


@routine
def describe_moves(code: Encoding, view: Viewpoint, notes: Notes, start: int, size: int) -> None:
    """After `observe`: a row of `size` numbers for each move on offer."""
    game = view.game
    zero(start, SINGLE * size * game.move_count)
    for index in range(game.move_count):
        move, at = move_at(game, index), start + SINGLE * size * index
        cards = cards_moved(game, move)
        if game.phase == Phase.TURNS:
            is_seen = game.rules.table.offer_picks[offer_of(move)] < Pick.SUIT
            cards &= ~notes.unseen if is_seen else cards
            _write_turn(code, view, _write_cards(view, notes, at, move, cards), move, cards)
            continue
        at = _write_cards(view, notes, at, move, cards)
        if game.kind == MoveKind.BID:
            _write_bid(view, at + SINGLE * _OF_A_CARD, readers.number(view, move))
        if MoveKind.SUIT <= game.kind <= MoveKind.PLAY and cards:
            at = _write_in_suit(view, notes, at, first(cards))
        if game.kind == MoveKind.PLAY:
            _write_in_trick(view, notes, at, first(cards))
    if game.phase == Phase.TURNS:
        _write_sequels(view, start + SINGLE * (_OF_ANY_MOVE + 4), SINGLE * size)
