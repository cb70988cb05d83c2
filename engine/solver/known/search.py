"""Goes through the positions of a deal, the most promising first, until one wins or none is left."""

from trionfi.engine.machine.chance import derive
from trionfi.engine.machine.moves import item_of, offer_of, source_of, target_of
from trionfi.engine.machine.state import NO_CARD, Fault, GameState
from trionfi.engine.machine.tableau.choices import list_moves
from trionfi.engine.machine.tableau.piles import with_those_on_it
from trionfi.engine.machine.tableau.running import make
from trionfi.engine.machine.vm import cards_of, number_of, run
from trionfi.engine.native.access import float_at
from trionfi.engine.native.bits import count, each, first, has, no_cards, only
from trionfi.engine.native.calls import heed_signals
from trionfi.engine.native.routines import inline, long_routine, routine
from trionfi.engine.rules.basics import Card, Cards, Move
from trionfi.engine.rules.code.places import EMPTY, NO_PILE
from trionfi.engine.rules.code.script import Pick
from trionfi.engine.solver.known.measures import (
    SPLIT,
    cost_change,
    cost_of,
    key_beside_cards,
    key_change,
    key_of,
)
from trionfi.engine.solver.known.memory import (
    COSTS,
    NO_NODE,
    Search,
    add_node,
    clear,
    enqueue,
    go_to,
    is_new,
    keep,
    next_node,
)
from trionfi.engine.solver.known.shortcuts import Building, Shortcuts
from trionfi.engine.solver.known.talon import (
    REDEALT,
    UNTURNED,
    may_redeal,
    moves_to,
    showing,
    turn_to,
    turns_from,
)

ROOT = 1


@routine
def _may_be_won(game: GameState) -> bool:
    """It would be, if it ended here. A fault counts too, so that the replay reports it."""
    if game.fault != Fault.NONE:
        return True
    run(game, game.rules.score.code)
    game.fault = Fault.NONE
    return float_at(game, game.rules.score.wins[0]) != 0


@inline
def _fitting(game: GameState, table: int, piles: Cards) -> Cards:
    cards = no_cards()
    for pile in each(piles):
        cards |= game.rules.table.tables[table + (EMPTY if game.top[pile] == NO_CARD else game.top[pile])]
    return cards


@inline
def _is_safe(game: GameState, building: Building, card: Card) -> bool:
    if not building.bases:
        return False
    home = only(card)
    for pile in each(building.foundations):
        home |= game.lying[pile]
    needed = building.needs[card] & ~home
    ready = _fitting(game, building.fitting, building.foundations) if building.may_follow else no_cards()
    while needed and not needed & ~ready:
        home |= only(first(needed))
        needed = (needed | building.needs[first(needed)]) & ~home
    return not needed


@inline
def _is_refilled(game: GameState, cuts: Shortcuts, emptied: Cards) -> bool:
    return bool(cuts.refilled & (emptied | ~game.occupied)) and bool(cuts.reserves & game.occupied)


@routine
def _stand_at(search: Search, copy: int, turned: int) -> None:
    go_to(search, copy)
    if turned != UNTURNED:
        turn_to(search.game, search.plan.shortcuts.talon, turned)
        search.standing = -1


@routine
def _try(search: Search, move: Move) -> None:
    """Add the position after the move, if it is new. The one before it is `nodes[0]`."""
    game, cuts, here = search.game, search.plan.shortcuts, search.nodes[0]
    source, target, card = source_of(move), target_of(move), item_of(move)
    is_plain = cuts.plain[offer_of(move)]
    if is_plain:
        pick, top = game.rules.table.offer_picks[offer_of(move)], game.top[source]
        card = top if pick == Pick.FIXED else card
        if top not in (card, NO_CARD):
            is_plain = pick == Pick.RUN and not with_those_on_it(game, card) & ~game.face_up
        is_emptied = game.under[card] == NO_CARD
        is_plain &= not _is_refilled(game, cuts, only(source) if is_emptied else no_cards())
    if is_plain:
        building, under = cuts.building, game.under[card]
        change = key_change(game, cuts, card, source, target)
        is_split = change == 0 and under != NO_CARD
        if is_split and has(_fitting(game, building.fitting, building.foundations), under):
            change = derive(SPLIT, under)
        key = here.key ^ change
        if not is_new(search, key):
            return
        cost = here.cost + cost_change(game, search.plan.costs, card, source, target)
    else:
        is_alive = make(game, move) or _may_be_won(game)
        key, search.standing = key_of(search), -1
        is_alive = is_alive and is_new(search, key)
        cost, game.fault = cost_of(game, search.plan.costs) if is_alive else 0, Fault.NONE
        _stand_at(search, here.copy, here.turned)
        if not is_alive:
            return
    if search.count == search.budget or game.is_capped:
        search.has_doubts, search.budget = True, search.count
        return
    index = add_node(search, key)
    node = search.nodes[index]
    node.parent, node.copy, node.turned, node.move = here.parent, here.copy, here.turned, move
    node.length, node.cost = here.length + 1, cost
    if search.is_forcing:
        search.forced = index
    else:
        enqueue(search, index, (cost + search.distance) // 4)


@inline
def _split_term(search: Search, index: int) -> int:
    """What the node's key has on top, if its move only took a run to a like card."""
    node = search.nodes[index]
    if index == ROOT or not has(search.plan.shortcuts.building.columns, source_of(node.move)):
        return 0
    term = derive(SPLIT, search.game.top[source_of(node.move)])
    return term if node.key == (search.nodes[node.parent].key ^ term) else 0


@inline
def _founding(game: GameState, cuts: Shortcuts, source: int) -> Move:
    """The move to a foundation from that pile; or, given none, one that is safe."""
    for at in range(game.move_count):
        move = game.options[at]
        if offer_of(move) != cuts.building.founding or source_of(move) == cuts.talon.waste:
            continue
        if source_of(move) == source or (source == NO_PILE and _is_safe(game, cuts.building, item_of(move))):
            return move
    return 0


@inline
def _runs_short(game: GameState, cuts: Shortcuts) -> bool:
    heap = first(cuts.heaps)
    if not len(cuts.shortages) or game.top[heap] == NO_CARD:
        return False
    left = ~game.lying[heap] | only(game.top[heap])
    for shortage in cuts.shortages:
        if count(game.lying[shortage.row] & shortage.cards) > count(left & shortage.bases):
            return True
    return False


@inline
def _may_be_stuck_on_like(game: GameState, cuts: Shortcuts) -> bool:
    """Whether it may, after all, matter here which of two like cards a run lies on."""
    for pile in each(cuts.building.columns):
        if count(game.lying[pile]) >= cuts.building.ring:
            return True
    return bool(cuts.building.columns) and _is_refilled(game, cuts, no_cards())


@routine
def _try_listed(search: Search, is_turned: bool) -> None:
    game, talon, listed = search.game, search.plan.shortcuts.talon, 0
    for at in range(game.move_count):
        move = game.options[at]
        is_turning = offer_of(move) in (talon.turning, talon.redealing)
        if not is_turning and (source_of(move) == talon.waste or not is_turned):
            search.moves[listed], listed = move, listed + 1
    for at in range(listed):
        _try(search, search.moves[at])


@inline
def _wanted(search: Search) -> Cards:
    """All the cards that could be taken from the waste, and perhaps others."""
    game, talon, cards = search.game, search.plan.shortcuts.talon, no_cards()
    for offer in game.rules.table.script[game.cursor].offers:
        if offer.number not in (talon.turning, talon.redealing):
            for pile in each(cards_of(game, offer.piles)):
                game.choice.target = only(pile)
                fitting = _fitting(game, offer.fitting, only(pile))
                cards |= fitting & cards_of(game, offer.allowed_there) if talon.is_steady else fitting
    return cards


@routine
def _try_talon(search: Search, index: int) -> None:
    """Turning is put off until the card that it shows is taken."""
    game, talon, here = search.game, search.plan.shortcuts.talon, search.nodes[0]
    size = count(game.lying[talon.waste])
    total, cards_key = size + count(game.lying[talon.stock]), here.key ^ key_beside_cards(search)
    ahead, wanted = turns_from(talon, size, total), showing(game, talon, _wanted(search))
    again = turns_from(talon, 0, total) if may_redeal(game, talon) else no_cards()
    for at in each(wanted & (ahead | again)):
        if at + 1 != size:
            here.turned = at + 1 + (0 if has(ahead, at) else REDEALT)
            _stand_at(search, here.copy, here.turned)
            list_moves(game, game.rules.table.script[game.cursor])
            here.key = cards_key ^ key_beside_cards(search)
            here.length = search.nodes[index].length + moves_to(talon, size, total, here.turned)
            _try_listed(search, True)


@routine
def _expand(search: Search, index: int) -> None:
    game, cuts, node, here = search.game, search.plan.shortcuts, search.nodes[index], search.nodes[0]
    if _runs_short(game, cuts):
        return
    search.has_doubts |= _may_be_stuck_on_like(game, cuts)
    split, costs, count_before = _split_term(search, index), search.plan.costs, search.count
    here.parent, here.copy, here.turned = index, keep(search), UNTURNED
    here.key, here.cost, here.length = node.key ^ split, node.cost, node.length
    move = _founding(game, cuts, source_of(node.move) if split else NO_PILE)
    search.is_forcing = move != 0
    if move:
        _try(search, move)
    elif not split:
        if costs.weights.distance:
            distance = min(number_of(game, game.rules.table.distance), COSTS)
            search.distance = costs.weights.distance * int(distance)
            game.fault = Fault.NONE
        _try_listed(search, False)
        if cuts.talon.stock != NO_PILE:
            _try_talon(search, index)
    search.copied += search.count > count_before


@routine
def begin(search: Search) -> None:
    """From the game as it stands, with its moves listed."""
    clear(search)
    root = search.nodes[add_node(search, key_of(search))]
    root.parent, root.length, root.cost = NO_NODE, 0, cost_of(search.game, search.plan.costs)
    search.forced = ROOT


@long_routine
def find_win(search: Search) -> int:
    """The next node that may be won; none once the positions or the budget have run out."""
    game, tried = search.game, 0
    while not (search.has_doubts and search.count == search.budget):
        index = next_node(search)
        if index == NO_NODE:
            break
        node, goes_on, tried = search.nodes[index], True, tried + 1
        if index != ROOT:
            _stand_at(search, node.copy, node.turned)
            goes_on, search.standing = make(game, node.move), -1
        may_be_won, game.fault = _may_be_won(game), Fault.NONE
        if goes_on and node.length < game.rules.table.most_moves:
            _expand(search, index)
        search.has_doubts |= may_be_won or (goes_on and node.length >= game.rules.table.most_moves)
        if may_be_won and node.length <= game.rules.table.most_moves:
            return index
        if tried % 65536 == 0:
            heed_signals()
    return NO_NODE
