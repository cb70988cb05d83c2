"""Finds the matches that show in a cover patience, and lists them as moves."""

from trionfi.engine.machine.moves import MoveKind, choice_of, make_move
from trionfi.engine.machine.state import Fault, GameState
from trionfi.engine.native.bits import bit_count, first_bit, has
from trionfi.engine.native.deferred import routine_for
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_MATCHES
from trionfi.engine.rules.expressions.matches import Pattern
from trionfi.engine.rules.sections.cover import NO_GROUP, SIEVED, WILD_GROUP, Search


@inline
def list_groups(game: GameState, ready: int) -> None:
    listed = 0
    while ready:
        game.options[listed] = make_move(MoveKind.COVER, game.group_piles[first_bit(ready)])
        listed += 1
        ready &= ready - 1
    game.move_count = listed


@inline
def list_natural(game: GameState) -> None:
    """Start the list of moves with the matches that need no wild card."""
    rules, unready = game.rules.cover, ~game.ready_groups
    list_groups(game, game.ready_groups & rules.whole_groups)
    if not len(rules.patterns):
        return
    waiting = 0
    if len(rules.waiting):
        waiting = rules.waiting[unready & 255] | rules.waiting[256 + ((unready >> 8) & 255)]
        waiting |= rules.waiting[512 + ((unready >> 16) & 255)] | rules.waiting[768 + ((unready >> 24) & 255)]
    ready = ~waiting & ((1 << min(len(rules.patterns), SIEVED)) - 1)
    while ready:
        search = rules.searches[first_bit(ready)]
        if search.is_simple and game.move_count + game.piles * game.piles < MOST_MATCHES:
            _list_simple(game, search)
        elif search.first == NO_GROUP or game.group_piles[search.first]:
            _add_patterns(game, first_bit(ready), first_bit(ready) + 1, 0)
        ready &= ready - 1
    if len(rules.patterns) > SIEVED:
        _add_patterns(game, SIEVED, len(rules.patterns), 0)


@inline
def _list_simple(game: GameState, search: Search) -> None:
    """A single pile is listed as a pair with itself."""
    ones, others = game.group_piles[search.first], game.group_piles[search.last]
    listed, is_same = game.move_count, ones == others
    while ones:
        one, ones = ones & -ones, ones & (ones - 1)
        left = one if len(search.groups) == 1 else ones if is_same else others
        while left:
            game.options[listed], listed = make_move(MoveKind.COVER, one | (left & -left)), listed + 1
            left &= left - 1
    game.move_count = listed


@routine_for(lambda program: program.cover and program.cover.wild)
def add_wild(game: GameState) -> None:
    """Add the matches with a wild card in them."""
    rules, wild = game.rules.cover, game.group_piles[WILD_GROUP]
    for group in range(bit_count(rules.whole_groups)):
        if game.group_piles[group]:
            _add_all(game, game.group_piles[group], rules.group_least[group], wild)
    if len(rules.patterns):
        _add_patterns(game, 0, len(rules.patterns), wild)
    alone = 0
    while wild and bit_count(alone) < rules.smallest_match:
        alone |= wild & -wild
        wild &= wild - 1
    if bit_count(alone) == rules.smallest_match:
        _add(game, alone)


@routine
def _add(game: GameState, piles: int) -> None:
    for index in range(game.move_count):
        if choice_of(game.options[index]) == piles:
            return
    if game.move_count == MOST_MATCHES - 1:  # the last place is for opening a pile
        game.fault = Fault.TOO_MANY_MATCHES
        return
    game.options[game.move_count] = make_move(MoveKind.COVER, piles)
    game.move_count += 1


@inline
def _add_all(game: GameState, piles: int, least: int, wild: int) -> None:
    """A match of all these piles; or, given wild piles, with the first of those, the first two, and so on."""
    if not wild and bit_count(piles) >= least:
        _add(game, piles)
    while wild and piles:
        piles |= wild & -wild
        wild &= wild - 1
        if bit_count(piles) >= least:
            _add(game, piles)


@inline
def _piles_for(game: GameState, pattern: Pattern, search: Search, place: int) -> int:
    if search.groups[place] != NO_GROUP:
        return game.group_piles[search.groups[place]]
    piles = 0
    for pile in range(game.piles):
        piles |= has(pattern.places[place], game.tops[pile]) << pile
    return piles


@routine_for(lambda program: program.cover and program.cover.patterns)
def _add_patterns(game: GameState, start: int, end: int, wild: int) -> None:
    for index in range(start, end):
        pattern, search, missing = game.rules.cover.patterns[index], game.rules.cover.searches[index], 0
        for place in range(len(pattern.places)):
            missing += not _piles_for(game, pattern, search, place)
        if missing == len(pattern.places):
            continue
        if pattern.takes_all:
            _add_all(game, _piles_for(game, pattern, search, 0), len(pattern.places), wild)
        elif missing <= bit_count(wild):
            _add_combinations(game, pattern, search, wild)


@inline
def _add_combinations(game: GameState, pattern: Pattern, search: Search, wild: int) -> None:
    """Try every pile for each place in turn. Equal places take their piles from left to right."""
    places, depth = pattern.places, 0
    game.chosen[0] = 0
    game.candidates[0] = _piles_for(game, pattern, search, 0) | wild
    while depth >= 0 and game.fault == Fault.NONE:
        untried = game.candidates[depth]
        if not untried:
            depth -= 1
            continue
        game.candidates[depth] = untried & (untried - 1)
        piles = game.chosen[depth] | (untried & -untried)
        if depth + 1 < len(places):
            is_same = places[depth + 1] == places[depth]
            following = (
                game.candidates[depth] if is_same else _piles_for(game, pattern, search, depth + 1) | wild
            )
            depth += 1
            game.chosen[depth] = piles
            game.candidates[depth] = following & ~piles
        elif not wild or (piles & wild and piles & ~wild):
            _add(game, piles)
