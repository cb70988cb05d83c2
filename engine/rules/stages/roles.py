"""What a game with places means by its counters or names `taker`, `contract` and `side`."""

from collections.abc import Iterator, Sequence

from trionfi.engine.rules.basics import MOST_PLAYERS, NOBODY, Phase
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Build
from trionfi.engine.rules.stages.certainty import Certainty
from trionfi.engine.rules.stages.ladders import MOST_RUNGS, ladder_behind
from trionfi.engine.rules.stages.whereabouts import Whereabouts
from trionfi.grammar import tree

_HIGHEST_CONTRACT = 30_000  # it is stored in 16 bits


def read_roles(build: Build) -> tuple[str, ...]:
    """Fills in the outline, and returns the contracts' names, by value."""
    game, graph = build.expressions.game, build.expressions.graph
    at, plan = Scope(game, Phase.TURNS), game.plan
    assert plan
    game.sides = tuple(_values(build, "side", (Kind.NUMBER, Kind.CONDITION, Kind.PLAYER), at))
    takers = list(_values(build, "taker", (Kind.PLAYER,), at))
    if not (takers or game.sides):
        return ()
    taker = takers[0] if takers else graph.nobody
    if all(Whereabouts(plan, seat).is_known(taker) for seat in range(game.players)):
        game.open_taker = taker
    contracts = list(_values(build, "contract", (Kind.NUMBER,), at)) if takers else []
    contract = at.for_player(taker, lambda its: contracts[its.seat], graph.zero) if contracts else graph.zero
    rungs = ladder_behind(line.name, game) if (line := _line(build, "contract")) else {}
    highest = min(max(rungs, default=MOST_RUNGS), _HIGHEST_CONTRACT) if contracts else 0
    is_named = graph.both(
        graph.apply(Op.LESS, graph.zero, contract), graph.apply(Op.LESS, contract, graph.number(highest + 1))
    )
    sides = [_side(player, taker) for player in at.everyone()]
    game.sides_by_bidding = not all(side.is_constant for side in sides)
    game.roles = (taker, graph.choose(is_named, contract, graph.zero), *sides)
    game.has_taker = bool(takers)
    if len(set(game.teams)) == game.players:
        own = game.sides or [graph.equals(taker, seat) for seat in range(game.players)]
        game.known_sides = tuple(
            _known_sides(Certainty(player, Whereabouts(plan, player.seat)), own) for player in at.everyone()
        )
    return tuple(rungs.get(value, str(value)) for value in range(1, highest + 1))


def _line(build: Build, key: str) -> tree.Line | None:
    return build.resolved.line("names", key) or build.resolved.line("counters", key)


def _values(build: Build, key: str, kinds: tuple[Kind, ...], at: Scope) -> Iterator[Node]:
    """For each seat, if the rules have such a line."""
    if line := _line(build, key):
        with build.gathering():
            values = [build.expressions.value(line.name, None, player) for player in at.everyone()]
            if values[0].kind in kinds:
                yield from (value.node for value in values)
            else:
                cause = f"`{key}` is not {kinds[0].value}, so the results leave it out"
                build.warn(line.name.span, cause, "Give it another name if that is meant.")


def _side(at: Scope, taker: Node) -> Node:
    """The lowest seat of the player's side. Unless the rules say more, the taker plays against the rest."""
    game, graph = at.game, at.graph
    if len(set(game.teams)) < game.players:
        return graph.number(game.teams[at.seat])
    if game.sides:
        is_one_side = graph.reduce(Op.MIN, map(at.is_with, at.everyone()))  # as when all have passed
        return graph.choose(is_one_side, at.me, at.first_of(at.everyone(), at.is_with))
    defence = at.first_of(at.everyone(), lambda each: graph.negated(graph.equals(taker, each.seat)))
    is_alone = graph.either(graph.equals(taker, at.seat), graph.equals(taker, NOBODY))
    return graph.choose(is_alone, at.me, defence)


def _known_sides(certainty: Certainty, sides: Sequence[Node]) -> Node:
    """A bit for each known partner, and then for each known opponent. All on one side are each alone."""
    at, graph = certainty.at, certainty.at.graph
    partners = opponents = graph.zero
    for other in at.others():
        is_with = graph.apply(Op.EQUAL, sides[at.seat], sides[other.seat])
        bit = graph.choose(certainty.knows(is_with), graph.number(1 << other.seat), graph.zero)
        partners = graph.apply(Op.ADD, partners, graph.choose(is_with, bit, graph.zero))
        opponents = graph.apply(Op.ADD, opponents, graph.choose(is_with, graph.zero, bit))
    others = sum(1 << other.seat for other in at.others())
    both = graph.apply(Op.ADD, partners, graph.apply(Op.MULTIPLY, opponents, graph.number(1 << MOST_PLAYERS)))
    return graph.choose(graph.equals(partners, others), graph.number(others << MOST_PLAYERS), both)
