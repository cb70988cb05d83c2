"""Lists the ways in which some cards make a combination, on the stack `game.found`."""

from trionfi.engine.machine.state import MOST_FOUND, Fault, GameState, Level
from trionfi.engine.machine.vm import cards_of, number_of
from trionfi.engine.native.bits import below, bit_count, count, each, first, no_cards, only
from trionfi.engine.native.deferred import routine_for
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import MOST_CARDS, Card, Cards
from trionfi.engine.rules.code.places import Run
from trionfi.engine.rules.code.script import VALUE_DIGITS, Part, Shape

_MOST_WILD = 12  # that are tried in every way
_for_combinations = routine_for(lambda program: program.table and program.table.combinations)


@routine
def _add(game: GameState, base: int, cards: Cards, naturals: Cards, last: Card) -> None:
    """The way at `base`, made longer by these cards. A digit of its value is `last`, or else each natural."""
    if game.found_count == MOST_FOUND:
        game.fault = Fault.TOO_MANY_MOVES
        return
    old, new, table = game.found[base], game.found[game.found_count], game.rules.table
    new.cards, new.value, new.digits = old.cards | cards, old.value, old.digits
    game.found_count += 1
    naturals = only(last) if last >= 0 else naturals
    while naturals and new.digits > 0:
        best = first(naturals)
        for card in each(naturals):
            best = card if table.heights[card] > table.heights[best] else best
        new.digits -= 1
        new.value |= table.heights[best] << (7 * new.digits)
        naturals ^= only(best)


@inline
def alike_before(game: GameState, alike: int, card: Card) -> Cards:
    """The cards of its pile that would do as well by that table. A move takes those first."""
    return game.rules.table.tables[alike + card] & below(card) & game.lying[game.pile_of[card]]


@inline
def _add_with_wild(game: GameState, part: Part, base: int, level: Level, wild: Cards, least: int) -> None:
    size, last = count(level.chosen), level.card if part.run or part.is_one_rank else -1
    most = min(part.most, game.rules.table.ranks * part.width) if part.run else part.most
    for choice in range(1 << min(count(wild), _MOST_WILD)):
        if bit_count(choice) >= level.gaps and least <= size + bit_count(choice) <= most:
            cards, is_first = level.chosen, True
            for card in each(wild):
                if choice & 1:
                    if game.lists_moves:
                        is_first &= not alike_before(game, part.alike, card) & wild & ~cards
                    cards |= only(card)
                choice >>= 1
            if is_first:
                _add(game, base, cards, level.chosen, last)


@inline
def _offset(game: GameState, part: Part, start: Card, card: Card) -> int:
    """How many ranks the card lies above the start of a run; below 0 if it cannot be in it."""
    values, table = game.rules.deck.face_value, game.rules.table
    offset = int(values[card] - values[start])
    wraps = part.run == Run.ROUND or (part.run == Run.EITHER_END and values[card] == table.lowest_value)
    return -1 if values[card] == 0 else offset + table.ranks if offset < 0 and wraps else offset


@inline
def _joins_run(game: GameState, part: Part, depth: int, card: Card, wild: int) -> bool:
    level, deeper = game.levels[depth], game.levels[depth + 1]
    deeper.offset = _offset(game, part, game.levels[1].card if depth else card, card)
    step = deeper.offset - level.offset
    if depth % part.width:
        return step == 0 and card > level.card
    deeper.gaps += step - 1
    return step > 0 and deeper.gaps <= wild


@inline
def _with_a_next(game: GameState, part: Part, cards: Cards, others: Cards) -> Cards:
    """Those that one of the others can follow in a run."""
    table, found = game.rules.table, no_cards()
    for card in each(cards):
        is_followed = bool(others & table.following[card] & table.tables[part.kin + card])
        found |= pick(is_followed, only(card), no_cards())
    return found


@routine
def _list_part(game: GameState, part: Part, base: int, cards: Cards, least: int) -> None:
    """A search in depth, with a natural card at each level."""
    tables, deck, levels, depth = game.rules.table.tables, game.rules.deck, game.levels, 0
    total, wild = number_of(game, part.total), cards & cards_of(game, part.wild)
    cards &= cards_of(game, part.cards) & ~wild
    levels[0].chosen, levels[0].sum, levels[0].gaps, levels[0].offset = no_cards(), 0.0, 0, -1
    is_strict = part.run != Run.NONE and part.width == 1 and not wild  # each card is of the very next rank
    levels[0].pool = levels[0].untried = cards
    if is_strict and least > 1:
        levels[0].untried = _with_a_next(game, part, cards, cards)
        if least > 2:
            levels[0].untried = _with_a_next(game, part, levels[0].untried, levels[0].untried)
    while depth >= 0:
        level, deeper = levels[depth], levels[depth + 1]
        if not level.untried:
            depth -= 1
            continue
        card = deeper.card = first(level.untried)
        level.untried ^= only(card)
        deeper.pool = (level.pool if part.run else level.untried) & tables[part.kin + card] & ~only(card)
        if depth + 1 + count(deeper.pool | wild) < least:
            continue
        deeper.chosen, deeper.gaps = level.chosen | only(card), level.gaps
        deeper.sum = level.sum + (deck.points[card] if part.adds_points else deck.face_value[card])
        if (part.has_total and deeper.sum > total) or (
            part.run and not _joins_run(game, part, depth, card, count(wild))
        ):
            continue
        if game.lists_moves and alike_before(game, part.alike, card) & cards & ~level.chosen:
            continue
        is_whole = (deeper.sum == total or not part.has_total) and (
            part.width == 1 or (depth + 1) % part.width == 0
        )
        if is_whole and depth + 1 + count(wild) >= least:
            _add_with_wild(game, part, base, deeper, wild, least)
        if depth + 1 < part.most and game.fault != Fault.TOO_MANY_MOVES:
            deeper.untried, depth = deeper.pool, depth + 1
            if is_strict:
                deeper.untried &= game.rules.table.following[card]


@inline
def _keep_from(game: GameState, start: int, new: int, since: int) -> None:
    """Move the ways from `new` on down to `start`. One that is there, from `since` on, only improves."""
    found = game.found
    for index in range(new, game.found_count):
        same = since if since >= 0 else start
        while same < start and found[same].cards != found[index].cards:
            same += 1
        if same == start or found[index].value > found[same].value:
            found[same].cards, found[same].value = found[index].cards, found[index].value
            found[same].digits = found[index].digits
        start += same == start
    game.found_count = start


@routine
def list_shape(game: GameState, shape: Shape, cards: Cards, takes_all: bool, since: int, digits: int) -> None:
    """Add its ways, but none twice among those from `since` on."""
    start, size = game.found_count, count(cards)
    if size < shape.least or (takes_all and size > shape.most) or start >= MOST_FOUND:
        return
    root = game.found[start]
    root.cards, root.digits, root.value = no_cards(), digits, shape.kind << (7 * VALUE_DIGITS)
    game.found_count += 1
    for number in range(len(shape.parts)):
        part, new, is_last = shape.parts[number], game.found_count, number == len(shape.parts) - 1
        for base in range(start, new):
            left = cards & ~game.found[base].cards
            _list_part(game, part, base, left, max(part.least, count(left) if takes_all and is_last else 0))
        is_plain = len(shape.parts) == 1 and since == start and part.run < Run.EITHER_END
        _keep_from(game, start, new, -1 if is_plain else since if is_last else start)


@_for_combinations
def list_combinations(game: GameState, combination: int, cards: Cards, lists_moves: bool) -> int:
    """Gives where they start. Whoever asked sets `found_count` back to that when done."""
    start = game.found_count
    for shape in game.rules.table.combinations[combination].shapes:
        game.lists_moves = lists_moves
        list_shape(game, shape, cards, False, start, 0)
    game.lists_moves = False
    return start


@_for_combinations
def best_value(game: GameState, combination: int, cards: Cards, takes_all: bool) -> int:
    """0 if they make none. The shapes stand from the best kind down."""
    start, best = game.found_count, 0
    for shape in game.rules.table.combinations[combination].shapes:
        if shape.kind >= (best >> (7 * VALUE_DIGITS)):
            list_shape(game, shape, cards, takes_all, start, VALUE_DIGITS)
            for index in range(start, game.found_count):
                best = max(best, game.found[index].value)
            game.found_count = start
    return best


@_for_combinations
def deadwood(game: GameState, combination: int, cards: Cards) -> Cards:
    """What is left by the combinations that together take the most points, and then the most cards."""
    start, levels, depth = list_combinations(game, combination, cards, False), game.levels, 0
    best, best_sum = cards, 0.0
    levels[0].pool, levels[0].sum, levels[0].offset = cards, 0.0, start
    while depth >= 0:
        level = levels[depth]
        if level.offset == game.found_count:
            depth -= 1
            continue
        meld, deeper = game.found[level.offset].cards, levels[depth + 1]
        level.offset += 1
        if not meld & ~level.pool:
            deeper.pool, deeper.sum, deeper.offset = level.pool ^ meld, level.sum, level.offset
            depth += 1
            for card in each(meld):
                deeper.sum += game.rules.deck.points[card] + 1 / (MOST_CARDS * MOST_CARDS)
            if deeper.sum > best_sum:
                best, best_sum = deeper.pool, deeper.sum
    game.found_count = start
    return best
