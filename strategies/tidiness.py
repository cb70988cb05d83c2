"""How much work is left in a patience, judged by the cards that the player knows."""

from trionfi.engine.machine.state import NO_CARD, GameState
from trionfi.engine.machine.tableau.choices import offer_for
from trionfi.engine.machine.tableau.piles import lay, lift, settle
from trionfi.engine.machine.tableau.running import make, run_on
from trionfi.engine.machine.vm import cards_of, number_of
from trionfi.engine.native.bits import count, each, first, has, no_cards, only
from trionfi.engine.native.routines import allocating_routine, inline, routine
from trionfi.engine.rules.basics import Cards
from trionfi.engine.rules.code.places import EMPTY, Sight
from trionfi.engine.rules.code.script import Pick
from trionfi.engine.view.appraisal import Outlook
from trionfi.strategies.snapshots import offered, restore, snapshot_of

# In cards that are still to go home:
_UNSEEN, _FACE_DOWN = 10.0, 8.0
_MISFIT = 0.5
_BURIED = 0.3  # for each card on one that is wanted next
_STRANDED = 2.0  # for a card in a stock that runs out, or its waste
_CAUTION = 0.3

_ENDLESS = 300  # moves


@allocating_routine
def _home(game: GameState) -> Cards:
    """One card is tried on each pile, to see where it brings the win nearest."""
    home, nearest, position = no_cards(), 0.0, snapshot_of(game)
    for pile in range(len(game.rules.table.piles) if game.occupied else 0):
        card = first(game.lying[first(game.occupied)])
        lift(game, card)
        lay(game, card, pile, False)
        settle(game)
        distance = number_of(game, game.rules.table.distance)
        if not home or distance < nearest:
            home, nearest = no_cards(), distance
        home |= only(pile) if distance == nearest else no_cards()
        restore(game, position)
    return home


@inline
def _note_waits(game: GameState, outlook: Outlook, piles: Cards, fitting: int) -> None:
    tables, due, done, wait = game.rules.table.tables, no_cards(), no_cards(), 0
    for pile in each(piles):
        due |= tables[fitting + (EMPTY if game.top[pile] == NO_CARD else game.top[pile])]
        done |= game.lying[pile]
    due &= game.rules.deck.everything & ~done
    while due:
        done, following = done | due, no_cards()
        for card in each(due):
            outlook.wait[card] = wait
            following |= tables[fitting + card]
        due, wait = following & game.rules.deck.everything & ~done, wait + 1


@inline
def _note_fits(game: GameState, outlook: Outlook, fitting: int) -> None:
    """A stricter way to build that the rules have anywhere, as for moving runs, is the better one."""
    tables = game.rules.table.tables
    for card in range(game.rules.deck.size):
        outlook.fitting[card] = outlook.best_fitting[card] = tables[fitting + card]
        for entry in range(card, len(tables), EMPTY + 1):
            if tables[entry] and not tables[entry] & ~outlook.best_fitting[card]:
                outlook.best_fitting[card] = tables[entry]


@allocating_routine
def stock_runs_out(game: GameState) -> bool:
    """Whether the moves that choose neither cards nor a pile come to an end: not with free redeals."""
    position, made = snapshot_of(game), 0
    while made < _ENDLESS:
        turn = 0
        for move in offered(game):
            offer = offer_for(game, move)
            turn = move if offer.pick == Pick.FIXED and not offer.chooses_target else turn
        if not (turn and make(game, turn)):
            break
        made += 1
    restore(game, position)
    run_on(game)
    return made < _ENDLESS


@routine
def survey(game: GameState, outlook: Outlook) -> None:
    table = game.rules.table
    outlook.home, outlook.building, outlook.known = _home(game), no_cards(), game.seen[0]
    for card in range(game.rules.deck.size):
        outlook.wait[card] = EMPTY
    for offer in table.script[game.cursor].offers:
        if offer.chooses_target and game.rules.deck.everything & ~table.tables[offer.fitting]:
            piles = cards_of(game, offer.piles)
            if piles & outlook.home:
                _note_waits(game, outlook, piles, offer.fitting)
            else:
                outlook.building |= piles
                _note_fits(game, outlook, offer.fitting)


@inline
def _disorder(game: GameState, outlook: Outlook, pile: int) -> float:
    """Of a pile that is built on: cards that do not fit, and cards that lie on one that is wanted sooner."""
    length, card, work, soonest = 0, game.top[pile], 0.0, EMPTY
    while card != NO_CARD:
        if has(outlook.known, card):
            game.in_transit[length], length = card, length + 1
        card = game.under[card]
    for depth in range(length - 1, -1, -1):
        card = game.in_transit[depth]
        if depth < length - 1:
            under = game.in_transit[depth + 1]
            work += _MISFIT * (2 - has(outlook.fitting[under], card) - has(outlook.best_fitting[under], card))
        work += outlook.wait[card] > soonest
        work += _BURIED * depth / (1 + outlook.wait[card])
        soonest = min(soonest, outlook.wait[card])
    return work


@routine
def work_left(game: GameState, outlook: Outlook) -> float:
    """While cards are unseen, little counts but turning them up, so that other moves are kept in hand."""
    table, everything = game.rules.table, game.rules.deck.everything
    is_open = outlook.known == everything
    turning, tidying = _UNSEEN * count(everything & ~game.seen[0]), number_of(game, table.distance)
    for number in each(game.occupied & ~outlook.home):
        pile, cards = table.piles[number], game.lying[number]
        if pile.sight == Sight.TOP_FACE_UP:
            hidden = count(cards & ~game.face_up)
            turning += hidden * (_FACE_DOWN + hidden)
        elif pile.sight == Sight.FACE_DOWN and outlook.stock_runs_out:  # turning these is no gain
            turning -= _UNSEEN * count(cards & ~game.seen[0])
        if has(outlook.building, number):
            tidying += _disorder(game, outlook, number) + is_open
        elif is_open:
            tidying += count(cards) + (count(cards) == pile.room)
        elif outlook.stock_runs_out:
            tidying += _STRANDED * count(cards)
    return turning + tidying * (1.0 if is_open else _CAUTION)
