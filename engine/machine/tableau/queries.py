"""Works out the functions of the piles, for the expression VM."""

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.operations import ranks_with
from trionfi.engine.machine.state import ANSWERS, NO_CARD, Fault, GameState
from trionfi.engine.machine.tableau.combinations import best_value, deadwood, list_combinations
from trionfi.engine.machine.tableau.piles import as_piles, top_cards
from trionfi.engine.native.access import cards_at, float_at, put_at
from trionfi.engine.native.bits import below, count, each, first, has, no_cards, only, wrapping_add
from trionfi.engine.native.nth import nth
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Card, Cards
from trionfi.engine.rules.code.places import Run
from trionfi.engine.rules.code.script import VALUE_DIGITS, Query

_HUGE = 1e9


@inline
def _as_int(amount: float) -> int:
    return int(min(amount, _HUGE)) if amount > 0 else 0


@inline
def _runs(game: GameState, table: int) -> Cards:
    """From the top of each pile, the face-up cards as far as each fits on the one under it."""
    cards, tables = no_cards(), game.rules.table.tables
    for card in each(game.exposed & game.face_up):
        under = game.under[card]
        cards |= only(card)
        while under != NO_CARD and has(game.face_up, under) and has(tables[table + under], card):
            cards, card, under = cards | only(under), under, game.under[under]
    return cards


@inline
def _of_each(game: GameState, query: int, member: int, number: int) -> Cards:
    if query == Query.CARDS_IN:
        return game.lying[member]
    if query == Query.PILES_OF:
        return as_piles(game.pile_of[member])
    if query == Query.LOOK_UP:
        return game.rules.table.tables[number + member]
    if query == Query.TOP:
        return top_cards(game, member, number)
    card = game.top[member]
    while card != NO_CARD and game.under[card] != NO_CARD:
        card = game.under[card]
    return no_cards() if card == NO_CARD else only(card)


@inline
def set_for(game: GameState, query: int, given: Cards, amount: float) -> Cards:
    found, number = no_cards(), _as_int(amount)
    if query == Query.NTH_PILE:
        return only(nth(given, number - 1)) if 1 <= number <= count(given) else found
    if query == Query.PILES_BEFORE:
        return below(first(given)) if given else found
    if query == Query.RUN:
        return _runs(game, number)
    if query == Query.DEADWOOD:
        if given != game.melded or number + 1 != game.melded_by:
            game.left_over, game.melded = deadwood(game, number, given), given
            game.melded_by = number + 1 if len(game.rules.table.combinations[number].keys) else 0
        return game.left_over
    if query == Query.MELDING and game.rules.table.combinations[number].of_a_rank:
        return given & ranks_with(game, given, game.rules.table.combinations[number].of_a_rank)
    if query == Query.MELDING:
        start = list_combinations(game, number, given, False)
        for index in range(start, game.found_count):
            found |= game.found[index].cards
        game.found_count = start
        return found
    for member in each(given):
        found |= _of_each(game, query, member, number)
    return found


@routine
def _searched(game: GameState, query: int, cards: Cards, combination: int) -> float:
    if query in (Query.FORMS, Query.KIND, Query.VALUE, Query.BEST):
        value = best_value(game, combination, cards, query != Query.BEST)
        if query == Query.FORMS:
            return value > 0
        return value >> (7 * VALUE_DIGITS) if query == Query.KIND else value
    start, longest, ways = list_combinations(game, combination, cards, False), 0, 0
    for index in range(start, game.found_count):
        size = count(game.found[index].cards) if query != Query.WAYS else 1
        longest, ways = max(longest, size), 1 if size > longest else ways + (size == longest)
    game.found_count = start
    return longest if query == Query.LONGEST else ways


@inline
def _key(game: GameState, combination: int, card: Card) -> int:
    keys = game.rules.table.combinations[combination].keys
    return keys[card] if len(keys) else 0


@inline
def _recalled(game: GameState, query: int, cards: Cards, combination: int, key: int) -> float:
    """The same few questions come up again and again, if suits are left aside where they do not matter."""
    if not key:
        return _searched(game, query, cards, combination)
    question = derive(key, (combination << 8) | query)
    # Each question has two places. The one that is empty is filled first.
    at = question & (ANSWERS - 1)
    answer = game.answers[at ^ (game.answers[at].question != question)]
    if answer.question != question:
        answer = game.answers[at ^ (game.answers[at].question != 0)]
        answer.number = _searched(game, query, cards, combination)
        answer.question = question if game.fault == Fault.NONE else 0
    return answer.number


@inline
def _on_top(game: GameState, combination: int, piles: Cards) -> int:
    most, table, kin = 0, game.rules.table, game.rules.table.combinations[combination].kin
    part = table.combinations[combination].shapes[0].parts[0]  # with `kin`, the only one
    for pile in each(piles):
        cards, followers, card, key = no_cards(), no_cards(), game.top[pile], 0
        while card != NO_CARD and (kin < 0 or not cards & ~table.tables[kin + card]):
            cards, key = cards | only(card), wrapping_add(key, _key(game, combination, card))
            followers |= table.following[card]
            has_gap = part.run != Run.NONE and part.width == 1 and count(cards & ~followers) > 1
            if kin < 0 or (count(cards) >= part.least and not has_gap):
                most = max(most, count(cards) if _recalled(game, Query.FORMS, cards, combination, key) else 0)
            card = game.under[card]
    return most


@inline
def number_for(game: GameState, query: int, given: Cards, amount: float) -> float:
    total, key, number = 0.0, 0, _as_int(amount)
    if query == Query.COUNTED:
        for pile in each(given):
            total += game.counts[number + pile] if pile < len(game.rules.table.piles) else 0.0
        return total
    if query == Query.ON_TOP:
        return _on_top(game, number, given)
    for card in each(given & game.rules.deck.everything):
        key = wrapping_add(key, _key(game, number, card))
    return _recalled(game, query, given & game.rules.deck.everything, number, key)


@routine
def answer(game: GameState) -> int:
    """For the instruction in `game.query`: a set, a number, and which `Query` it is."""
    step = game.query
    given, amount, query = cards_at(game, step.a), float_at(game, step.b), int(float_at(game, step.c))
    if query < Query.COUNTED:
        put_at(game, step.result, set_for(game, query, given, amount))
    else:
        put_at(game, step.result, number_for(game, query, given, amount))
    return 0
