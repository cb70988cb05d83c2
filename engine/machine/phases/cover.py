"""A patience: matching top cards are covered from the stock."""

from trionfi.engine.machine.moves import MoveKind, join, make_move
from trionfi.engine.machine.patience.leftovers import score_showing
from trionfi.engine.machine.patience.matches import add_wild, list_groups, list_natural
from trionfi.engine.machine.patience.piles import lay, lift, open_pile
from trionfi.engine.machine.patience.placing import place, start_placing
from trionfi.engine.machine.state import GameState, Piles
from trionfi.engine.machine.stock import draw
from trionfi.engine.native.access import clearing
from trionfi.engine.native.bits import bit_count, first_bit
from trionfi.engine.native.deferred import routine_for
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.sections.cover import WILD_GROUP

OPEN_PILE = 0  # the choice with no piles in it
OPENING = join(MoveKind.COVER, OPEN_PILE)
_clear_piles = clearing(Piles)
_beyond_groups = routine_for(lambda program: program.cover and not program.cover.only_groups)


@inline
def begin(game: GameState) -> bool:
    rules = game.rules.cover
    _clear_piles(game)
    game.kind = MoveKind.COVER
    game.stock_left = game.rules.deck.size
    game.only_groups = rules.only_groups
    for _ in range(min(rules.laid_out, game.stock_left)):
        open_pile(game)
    return _ask_groups(game) if game.only_groups or not game.piles else _ask(game)


@inline
def apply_to_groups(game: GameState, piles: int) -> bool:
    """`apply` where `only_groups` holds. It calls no routine, so a loop round it stays in registers."""
    if piles == OPEN_PILE:
        open_pile(game)
    else:
        group = first_bit(game.ready_groups)
        if game.move_count > 1:
            group = game.rules.cover.group_of[game.tops[first_bit(piles)]]
        game.group_piles[group] = 0
        game.ready_groups ^= 1 << group
        while piles and game.stock_left:
            lay(game, first_bit(piles), draw(game, game.stock_left))
            piles &= piles - 1
    return _ask_groups(game)


@inline
def _ask_groups(game: GameState) -> bool:
    ready = game.ready_groups
    game.move_count = 1
    if not ready:
        game.options[0] = OPENING
        return game.stock_left > 0 and game.piles < game.rules.cover.piles
    if ready & (ready - 1):
        list_groups(game, ready)
    else:
        game.options[0] = make_move(MoveKind.COVER, game.group_piles[first_bit(ready)])
    return game.stock_left > 0


@_beyond_groups
def apply(game: GameState, piles: int) -> bool:
    if game.only_groups:
        return apply_to_groups(game, piles)
    if piles == OPEN_PILE:
        open_pile(game)
    elif game.kind == MoveKind.PLACE:
        return place(game, first_bit(piles))
    else:
        if bit_count(piles) <= game.stock_left:
            game.match_points += game.rules.cover.match_points[bit_count(piles)]
        while piles and game.stock_left:
            lift(game, first_bit(piles))
            lay(game, first_bit(piles), draw(game, game.stock_left))
            piles &= piles - 1
    return _ask_any(game)


@_beyond_groups
def _ask(game: GameState) -> bool:
    return _ask_any(game)


@inline
def _ask_any(game: GameState) -> bool:
    rules = game.rules.cover
    if not game.stock_left:
        return False
    list_natural(game)
    if rules.last_by_choice and start_placing(game):
        return True
    must_match = game.move_count > 0
    if game.group_piles[WILD_GROUP]:
        add_wild(game)
        must_match |= rules.wild_is_forced and game.move_count > 0
    if not must_match and game.piles < rules.piles:
        game.options[game.move_count] = OPENING
        game.move_count += 1
    return game.move_count > 0


@inline
def end(game: GameState) -> None:
    game.length = game.drawn
    game.is_capped |= game.rules.cover.piles_as_needed and game.stock_left > 0
    if game.rules.cover.showing_score and not game.stock_left:
        score_showing(game)
