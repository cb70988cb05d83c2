"""The traits of a move, such as the height of its card or how many of that suit are left in hand.

They come from only what its seat can see, so that no seat in a playout profits from hidden cards.
"""

import math

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.moves import item_of, offer_of, source_of, target_of
from trionfi.engine.machine.state import NO_CARD, Choice, GameState
from trionfi.engine.machine.tableau.choices import offer_for, take_up
from trionfi.engine.machine.tableau.running import follow
from trionfi.engine.machine.vm import cards_of, number_of
from trionfi.engine.native.access import copy_bytes
from trionfi.engine.native.bits import count, each, first, has, no_cards, only, shift_down, signed
from trionfi.engine.native.bits import wrapping_multiply as times
from trionfi.engine.native.layout import layout_of
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Cards, Move, Seat
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.rules.code.script import Do, Offer, Pick
from trionfi.engine.view.lessons import WEIGHT_BITS, Habits
from trionfi.strategies.turn_play.melding import highest_pips, melded, melds_with, outs_of, pips

_SCATTER = signed(0x9E3779B97F4A7C15)
_CHOICE_SIZE = layout_of(Choice).size
FURTHEST_JUMP = 10  # rungs of a ladder


@inline
def _note(habits: Habits, context: int, kind: int, value: int, amount: float) -> None:
    """The context, the kind and the value together name a trait. Each call has its own kind, below 64."""
    trait, habits.trait_count = habits.traits[habits.trait_count], habits.trait_count + 1
    trait.place = shift_down(times(context ^ ((value << 6) | kind), _SCATTER), 64 - WEIGHT_BITS)
    trait.amount = amount


@routine
def _relation(game: GameState, other: Seat) -> int:
    """To the seat on turn: 0 for nobody, 1 for itself, and odd for a partner. Two may also share a role."""
    cues = game.rules.table.cues
    if other == game.turn or not 0 <= other < game.rules.players:
        return other == game.turn
    differs = False
    for cell in cues[game.turn].players:
        differs |= game.counts[cell] in (other, game.turn)
    return 2 + 2 * differs + (number_of(game, cues[other].side) == number_of(game, cues[game.turn].side))


@routine
def size_up(game: GameState, habits: Habits) -> None:
    """Note what all the moves of this position have in common."""
    table, seat, others, fewest = game.rules.table, game.turn, no_cards(), 4
    cues, seen, source = table.cues[seat], game.seen[seat], source_of(game.options[game.move_count - 1])
    row = table.hands[seat]
    for other in range(game.rules.players if row >= 0 else 0):
        row = source if source == table.hands[other] else row  # another's open cards
        held = game.lying[table.hands[other]] if other != seat else no_cards()
        others, fewest = others | held, min(fewest, count(held)) if held else fewest
    habits.mine, habits.roles = game.lying[row] & seen if row >= 0 else no_cards(), 0
    for pile in each(game.occupied if row < 0 else no_cards()):
        habits.mine |= game.lying[pile] & seen if (table.piles[pile].owners >> seat) & 1 else no_cards()
    habits.theirs = others & seen & ~habits.mine
    habits.out = (game.rules.deck.everything & ~seen) | habits.theirs
    for cell in cues.players:
        habits.roles = 6 * habits.roles + _relation(game, int(game.counts[cell]))
    habits.trumps, habits.winners = cards_of(game, cues.trumps), cards_of(game, cues.winners)
    if not table.has_tricks:
        habits.situation = 1 + fewest + 8 * min(count(habits.mine), 4)
        habits.age = 12 * count(habits.out) // game.rules.deck.size
        habits.melded = melded(game, habits.lesson, habits.mine) if len(table.combinations) else no_cards()
        habits.loose = pips(game, habits.mine & ~habits.melded)
        return
    winner, waiting = _relation(game, int(number_of(game, cues.winner))), 0
    for other in range(game.rules.players if row >= 0 else 0):
        waiting += count(game.lying[table.hands[other]]) >= count(habits.mine)
    habits.is_ours, habits.situation = winner % 2 == 1, 1 + winner + 8 * min(waiting, 3)


@inline
def _kind(game: GameState, card: int, trumps: Cards) -> int:
    """Its height, and whether it is plain, a trump from another suit, or one of the suit of trumps."""
    is_of_suit = count(game.rules.deck.suit[card] & trumps) > 2
    return 3 * game.rules.table.heights[card] + has(trumps, card) * (1 + is_of_suit)


@inline
def _cards_moved(game: GameState, offer: Offer, move: Move) -> Cards:
    """If they are known."""
    if offer.pick == Pick.CARD:
        return only(item_of(move))
    if offer.pick in (Pick.NOTHING, Pick.BLIND) or offer.pick >= Pick.SUIT:
        return no_cards()
    take_up(game, move)
    return no_cards() if game.choice.cards & ~game.seen[game.turn] else game.choice.cards


@inline
def _in_a_trick(game: GameState, habits: Habits, line: int, card: int) -> float:
    deck, is_trump, game.choice.card = game.rules.deck, has(habits.trumps, card), only(card)
    suit = habits.trumps if is_trump else deck.suit[card] & ~habits.trumps
    above = cards_of(game, game.rules.table.cues[game.turn].beaters) & suit
    height, threats = 1 - count(above) / max(count(suit), 1), min(count(above & habits.out), 2)
    is_leading = habits.situation % 8 == 1
    wins = has(habits.winners, card) and not is_leading
    what, points = 2 * wins + is_trump, math.sqrt(abs(deck.points[card]))
    by_role = derive(line, -1 - 2 * habits.roles - is_leading)
    for context in (line, derive(line, habits.situation), by_role):
        _note(habits, context, 0, 4 * threats + what, 1)
        _note(habits, context, 1, what, 2 * height - 1)
        _note(habits, context, 2, what, points / 2)
        _note(habits, context, 3, 2 * min(count(suit & habits.mine), 5) + is_trump, 1)
    _note(habits, line, 4, 2 * _kind(game, card, habits.trumps) + is_leading, 1)
    _note(habits, line, 5, 8 * min(count(suit & habits.out), 6) + 4 * is_leading + what, 1)
    _note(habits, line, 6, 8 * min(count(above & habits.mine), 2) + 4 * is_leading + what, 1)
    is_sure = (wins or is_leading) and not threats
    return (0.6 * wins + 0.4 * is_sure) * (not habits.is_ours) - 0.3 * height - 0.25 * is_trump


@inline
def _among_melds(game: GameState, habits: Habits, line: int, cards: Cards) -> bool:
    """Notes what it does to the hand that the cards come or go. Gives whether they make or break a meld."""
    lesson, card, aged = habits.lesson, first(cards), derive(line, -1 - habits.age)
    hand, after, worth = habits.mine ^ cards, habits.melded, pips(game, only(card))
    if melds_with(game, lesson, card, habits.mine):
        after = melded(game, lesson, hand)
        _note(habits, line, 47, count(after) - count(habits.melded), 1)
        _note(habits, line, 48, 0, (pips(game, habits.melded) - pips(game, after)) / 20)
    left = pips(game, hand & ~after) - (0 if has(habits.mine, card) else highest_pips(game, hand & ~after))
    _note(habits, line, 49, int(min(left, 30) + 1) // 3, 1.5)
    if after != habits.melded:
        return True
    loose = habits.mine & ~cards & ~habits.melded
    outs = count(outs_of(game, lesson, card, loose) & habits.out & ~habits.theirs)
    _note(habits, line, 50, min(count(loose), 7), outs / 3)
    _note(habits, line, 51, min(count(loose), 7), worth / 4 - 1.5)
    _note(habits, line, 52, 0, outs * worth / 20)
    _note(habits, aged, 53, 0, outs / 3)
    _note(habits, aged, 54, 0, worth / 4 - 1.5)
    # What it might give to the others.
    _note(habits, line, 61, melds_with(game, lesson, card, habits.theirs), 1)
    _note(habits, line, 62, 0, count(outs_of(game, lesson, card, habits.theirs) & habits.out) / 2)
    _note(habits, line, 63, 0, count(outs_of(game, lesson, card, habits.out) & habits.out) / 4)
    return False


@inline
def _with_cards(game: GameState, habits: Habits, line: int, move: Move, cards: Cards) -> None:
    deck, table, card, lesson = game.rules.deck, game.rules.table, first(cards), habits.lesson
    rest, now, height = habits.mine & ~cards, derive(line, habits.situation), table.heights[card]
    rank, near, loose = deck.rank[card], lesson.near[card] & deck.suit[card], rest & ~habits.melded
    is_melded = len(table.combinations) > 0 and _among_melds(game, habits, line, cards)
    hopes = 1 + count(loose & rank) + 4 * count(loose & near) + 16 * bool(loose & lesson.far[card])
    _note(habits, line, 7, height, 1)
    _note(habits, line, 8, 0 if is_melded else hopes, 1)
    _note(habits, line, 9, is_melded, 1.5)
    _note(habits, line, 10, is_melded, min(deck.face_value[card], 10) / 4 - 1.5)
    _note(habits, line, 11, 8 * count(cards) + min(count(rest & rank), 3), 1)
    _note(habits, line, 12, 0, count(rest & deck.suit[card]) / 2)
    _note(habits, line, 13, min(count(rest & lesson.near[card]), 2), 0.5)
    _note(habits, line, 14, 4 * count(habits.theirs & rank) + count(habits.theirs & near), 1)
    _note(habits, line, 15, hopes > 1, count(habits.out & (rank if loose & rank else near)) / 2)
    _note(habits, now, 16, 0, 2 * height / table.ranks - 1)
    _note(habits, now, 17, height, 0.5)
    _note(habits, now, 18, 0, count(cards))
    for index in range(len(table.cues[game.turn].sets)):
        _note(habits, line, 19, index, has(game.kept[table.cues[game.turn].sets[index]], card))
    source, target = source_of(move), target_of(move)
    if source != NO_PILE and source != table.hands[game.turn]:
        _note(habits, line, 20, 8 * table.piles[source].row + min(count(game.lying[source]), 7), 1)
    if target != NO_PILE:
        top, is_spread = game.top[target], table.hands[game.turn] < 0 and bool(rest & rank)
        _note(habits, line, 21, count(game.lying[target]), 1)
        for pile in each(table.cues[game.turn].reserves & game.occupied):  # it may open the way for one
            if has(game.seen[game.turn], game.top[pile]):
                whose, waiting = (table.piles[pile].owners >> game.turn) & 1, table.heights[game.top[pile]]
                _note(habits, derive(line, -99 - whose), 21, waiting - count(game.lying[target]), 1)
                _note(habits, derive(line, -99 - whose), 23, waiting - height, 1)
        _note(habits, line, 22, target - game.pile_of[first(rest & rank)] if is_spread else NO_PILE, 1)
        if top != NO_CARD and has(game.seen[game.turn], top):
            _note(habits, line, 23, table.heights[top] - height, 1)
            _note(habits, line, 24, table.heights[top], 1)
            _note(habits, line, 25, count(habits.mine & deck.rank[top]), 1)


@inline
def _trumps_after(game: GameState, habits: Habits, offer: Offer, move: Move) -> Cards:
    """By the counters that the move sets at once."""
    table, cursor = game.rules.table, offer.start
    copy_bytes(habits.made, game.made, _CHOICE_SIZE)
    copy_bytes(habits.counts, game.counts, 8 * table.counts)
    copy_bytes(habits.kept, game.kept, 16 * table.kept)
    take_up(game, move)
    while Do.KEEP_CHOICE <= table.script[cursor].do <= Do.SET_CARDS:
        follow(game, table.script[cursor])
        cursor += 1
    trumps = cards_of(game, table.cues[game.turn].trumps)
    copy_bytes(game.made, habits.made, _CHOICE_SIZE)
    copy_bytes(game.counts, habits.counts, 8 * table.counts)
    copy_bytes(game.kept, habits.kept, 16 * table.kept)
    return trumps


@inline
def _without_cards(game: GameState, habits: Habits, offer: Offer, move: Move, jump: int) -> float:
    deck, table, line, item = game.rules.deck, game.rules.table, derive(0, offer.number), item_of(move)
    is_pass = table.offer_passes[offer.number] or not offer.number
    named = deck.suit[item] if offer.pick == Pick.SUIT else deck.rank[item if offer.pick == Pick.RANK else 0]
    trumps = _trumps_after(game, habits, offer, move) if table.has_tricks and not is_pass else habits.trumps
    length = count(habits.mine & (named if Pick.SUIT <= offer.pick <= Pick.RANK else trumps))
    heights = pairs = longest = 0
    for card in each(habits.mine):
        heights, longest = heights + table.heights[card], max(longest, count(deck.suit[card] & habits.mine))
        pairs += count(deck.rank[card] & (habits.mine | game.face_up)) - 1
        _note(habits, line, 26, _kind(game, card, trumps), 0.5 * table.has_tricks + 0.1)
    _note(habits, line, 27, length, 1)
    _note(habits, line, 28, 0, length / 2)
    _note(habits, line, 29, 0, longest / 2 * table.has_tricks)
    climb = item / offer.rungs[len(offer.rungs) - 1] if len(offer.rungs) > FURTHEST_JUMP else 0.0
    if offer.pick == Pick.NUMBER:
        _note(habits, line, 30, 0, 4 * climb)
        _note(habits, line, 31, item, 1)
        _note(habits, line, 32, item, 4 * heights / (count(habits.mine) + 1) / table.ranks - 2)
        _note(habits, line, 33, min(jump, FURTHEST_JUMP), 1)
        _note(habits, derive(line, habits.roles), 34, 2 * min(length, 6) + (trumps == habits.trumps), 1)
    elif offer.pick == Pick.PLAYER:
        held = game.lying[table.hands[item]] if table.hands[item] >= 0 else no_cards()
        _note(habits, line, 35, count(held) + 128 * _relation(game, item), 1)
        for card in each(held & habits.theirs):
            _note(habits, line, 36, bool(deck.rank[card] & habits.mine), 1)
    elif Pick.SUIT <= offer.pick <= Pick.RANK:
        _note(habits, line, 37, count(named & habits.theirs), 1)
        _note(habits, line, 38, 0, count(named & habits.out) / 4)
    elif habits.melded and offer.pick == Pick.NOTHING:
        outs = 0
        for card in each(habits.out & ~habits.theirs):
            outs += melds_with(game, habits.lesson, card, habits.mine)
        _note(habits, line, 60, min(count(habits.mine & ~habits.melded), 4), outs / 3)
    elif count(habits.mine) <= 2:  # few enough to tell the hands apart
        key = derive(line, 4 * heights + min(pairs, 3))
        for cell in table.cues[game.turn].numbers:
            key = derive(key, int(game.counts[cell]))
        _note(habits, key, 39, count(game.face_up), 2)
        _note(habits, line, 40, 128 * pairs + count(game.face_up), 1)
    return (is_pass + 0.15 * length - 0.1 * jump - 2 * climb) * table.has_tricks


@routine
def describe(game: GameState, habits: Habits, index: int) -> float:
    """Adds the traits of that move on offer, and gives its score by rule of thumb."""
    move, cues, jump = game.options[index], game.rules.table.cues[game.turn], 0
    offer, line = offer_for(game, move), derive(0, offer_of(move))
    if offer_of(game.options[0]) != offer_of(game.options[game.move_count - 1]):
        _note(habits, line, 41, 0, 2)
        _note(habits, line, 42, habits.situation, 1)
        _note(habits, line, 43, habits.roles, 1)
        _note(habits, line, 44, _relation(game, game.dealer), 1)
        if not game.rules.table.has_tricks:
            _note(habits, line, 55, habits.age, 1)
            _note(habits, line, 56, int(math.sqrt(2 * habits.loose)), 1)
            _note(habits, derive(line, -1 - habits.age), 57, 0, math.sqrt(min(habits.loose, 50)) / 2 - 1)
            _note(habits, line, 58, min(count(habits.mine & ~habits.melded), 6), 1)
            _note(habits, line, 59, min(count(habits.theirs), 4), 1)
        for place in range(len(cues.numbers)):
            number = min(abs(game.counts[cues.numbers[place]]), 999)
            _note(habits, line, 45, 16 * int(number) + place, 0.5)
            _note(habits, line, 46, place, math.sqrt(min(number, 50)) / 4)
    cards = _cards_moved(game, offer, move)
    if not cards:
        while jump < index and offer_of(game.options[index - jump - 1]) == offer.number:
            jump += 1
        return _without_cards(game, habits, offer, move, jump * (offer.pick == Pick.NUMBER))
    if game.rules.table.has_tricks and offer.pick == Pick.CARD:
        return _in_a_trick(game, habits, line, first(cards))
    _with_cards(game, habits, line, move, cards)
    return 0.0
