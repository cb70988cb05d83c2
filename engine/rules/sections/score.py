"""`[score]`: lines worked out for every player at the end of a hand."""

import math
from dataclasses import dataclass, replace

from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.code.bytecode import Code, Formula, Op, Slot
from trionfi.engine.rules.code.graph import Node, nodes_in
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.expressions.words import WORDS
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.engine.rules.sections import top
from trionfi.grammar import tree

SCHEMA = Schema(
    "score",
    "Worked out for every player at the end of each hand. Lines may use one another in any order.",
    (
        Setting(
            "score",
            "points(won cards)",
            "The player's score. In a patience or battle, 1 for a win by default.",
        ).told("You score {number}."),
        Setting("team score", "10 * team(bid)", "Added once to the sum of a team's `score` lines.", "0").told(
            "Your team as a whole scores {number}."
        ),
        Setting("best", "highest | lowest", "Which score wins.", "highest").told(highest="", lowest=""),
        Setting(
            "win",
            "running score > 5",
            "Who wins, in place of the best score, or of what ends a patience.",
        ).told("You win if {condition}."),
    ),
    "A name and any value: `long: count(trumps of dealt hand)`. Each is recorded; a condition as 0 or 1, "
    "a set of cards by its size, a player by seat.",
    (tree.Expr,),
    heading="Scoring",
)

ASKED_FOR = "#"  # begins the key of a line that an example adds, to read a name
_CHANGED_BY_SCORING = ("total", "previous")


@dataclass(frozen=True)
class ScoreRules:
    code: Code
    scores: tuple[Slot, ...]  # each seat's; with fixed teams, its team's
    lines: tuple[Slot, ...]  # line by line, seat by seat
    line_names: tuple[str, ...]
    remembered: tuple[Slot, ...]  # for `previous`, in the same way
    remembered_names: tuple[str, ...]
    wins: tuple[Slot, ...]  # empty where the best score wins
    roles: tuple[Slot, ...]  # with places: the taker, the contract and each seat's side; or empty
    taker: Formula  # as the players know it
    known_sides: tuple[Formula, ...]  # each seat's partners and then its opponents, as bits; or empty
    is_void: Slot  # with places
    is_over: Slot
    goal: float  # the running score that ends the game; infinite for none
    lowest_is_best: bool
    by_survival: bool  # players are placed by who still has cards, which a capped battle's scores do not show


def read(reader: Reader) -> ScoreRules:
    assembler, players = reader.build.assembler, reader.scope.everyone()
    lines = [_line(reader, line, player) for line in reader.own_lines for player in players]
    scores = _scores(reader, players)
    afterwards = [replace(player, hand_scores=tuple(scores)) for player in players]
    wins = _wins(reader, afterwards)
    is_unscored = not (reader.has("score") or reader.has("team score"))
    if reader.has("win") and is_unscored and reader.game.hands == 1:
        scores = _by_team(reader, wins, [reader.game.graph.zero] * len(wins))
    is_over = _is_over(reader, afterwards)
    scores, lines, remembered = (
        [_in_own_register(reader, node) for node in nodes]
        for nodes in (scores, lines, _remembered(reader, players))
    )
    return ScoreRules(
        code=assembler.code([*scores, *lines, *remembered, *wins, *reader.game.roles, is_over]),
        scores=tuple(map(assembler.slot, scores)),
        lines=tuple(map(assembler.slot, lines)),
        line_names=tuple(line.name.written for line in reader.own_lines),
        remembered=tuple(map(assembler.slot, remembered)),
        remembered_names=tuple(reader.game.remembered),
        wins=tuple(map(assembler.slot, wins)),
        roles=tuple(map(assembler.slot, reader.game.roles)),
        taker=assembler.formula(reader.game.open_taker or reader.game.graph.nobody),
        known_sides=tuple(map(assembler.formula, reader.game.known_sides)),
        is_void=assembler.slot(reader.game.is_void or reader.game.graph.zero),
        is_over=assembler.slot(is_over),
        goal=_goal(is_over, afterwards[0]) if reader.game.hands > 1 else math.inf,
        lowest_is_best=reader.chose("best", "lowest"),
        by_survival=Phase.BATTLE in reader.game.phases and is_unscored and reader.game.hands == 1,
    )


def _wins(reader: Reader, players: list[Scope]) -> list[Node]:
    """Empty where the best score wins."""
    if reader.has("win"):
        return [reader.node("win", Kind.CONDITION, player) for player in players]
    goal = reader.game.plan.goal if reader.game.plan else None
    if reader.game.players > 1:
        return []
    if reader.game.plan and not goal:
        reader.fail("", "nothing wins this patience", "Add a line such as `until: no columns` to `[turns]`.")
    if reader.game.hands > 1:
        heading = Reader(reader.build, top.SCHEMA)
        cause = "a patience of several hands has to say when it is won"
        heading.fail(
            "until" if heading.has("until") else "hands", cause, "Add `win: running score >= 2` to `[score]`."
        )
    with reader.build.gathering():
        if goal:
            return [reader.build.expressions.node(goal, Kind.CONDITION, reader.scope)]
    return [WORDS["stock is empty"].build(reader.scope)]


def _is_over(reader: Reader, players: list[Scope]) -> Node:
    heading, until = Reader(reader.build, top.SCHEMA), reader.build.resolved.line("", "until")
    if not (until and heading.has("until")):
        return reader.game.graph.zero
    for node in tree.walk(until.value):
        if isinstance(node, tree.Name) and node.key == "score":
            reader.build.warn(node.span, "`score` is only this hand's", "Did you mean `running score`?")
    return reader.game.graph.reduce(
        Op.MAX, (heading.node("until", Kind.CONDITION, player) for player in players)
    )


def _goal(is_over: Node, player: Scope) -> float:
    """The highest positive number that `until` holds against the running score."""
    running = WORDS["running score"].build(player)
    tests = (node for node in nodes_in(is_over) if node.op == Op.LESS and running in node.operands)
    limits = (each.constant for test in tests for each in test.operands if each.is_constant)
    return max((limit for limit in limits if limit > 0), default=math.inf)


def _in_own_register(reader: Reader, node: Node) -> Node:
    """Scoring changes fields such as the running score, so a value cannot just point at one."""
    return reader.game.graph.apply(Op.MAX, node, node) if node.field in _CHANGED_BY_SCORING else node


def _line(reader: Reader, line: tree.Line, player: Scope) -> Node:
    with reader.build.gathering():
        kind, node = reader.build.expressions.names.line(line, None, player, line.name.span)
        is_counted = kind == Kind.CARDS and not line.name.key.startswith(ASKED_FOR)
        return player.graph.apply(Op.COUNT, node) if is_counted else node
    return player.graph.zero


def _scores(reader: Reader, players: list[Scope]) -> list[Node]:
    own = [_own_score(reader, player) for player in players]
    return _by_team(reader, own, [reader.node("team score", Kind.NUMBER, player) for player in players])


def _by_team(reader: Reader, own: list[Node], shared: list[Node]) -> list[Node]:
    graph, teams = reader.game.graph, reader.game.teams
    return [
        graph.reduce(Op.ADD, [shared[team], *(own[seat] for seat, side in enumerate(teams) if side == team)])
        for team in teams
    ]


def _own_score(reader: Reader, player: Scope) -> Node:
    if reader.has("score"):
        return reader.node("score", Kind.NUMBER, player)
    if reader.has("team score"):
        return player.graph.zero
    if plan := reader.game.plan:
        with reader.build.gathering():
            if reader.game.players == 1 and plan.goal:
                return reader.build.expressions.node(plan.goal, Kind.CONDITION, player)
        if reader.game.players > 1 and not reader.has("win"):
            reader.fail("", "the game has no score", "Add `[score]` with a line such as `win: no hand`.")
        return player.graph.zero
    if Phase.TRICKS in reader.game.phases:
        reader.fail("", "the game has no score", "Add `[score]` with a line such as `score: tricks won`.")
        return player.graph.zero
    if Phase.COVER in reader.game.phases:
        return WORDS["stock is empty"].build(player)
    graph, still_in = player.graph, WORDS["still in"].build
    return graph.both(still_in(player), graph.negated(graph.reduce(Op.MAX, map(still_in, player.others()))))


def _remembered(reader: Reader, players: list[Scope]) -> list[Node]:
    expressions, nodes = reader.build.expressions, list[Node]()
    game, resolved, done = reader.game, reader.build.resolved, 0
    # The stages are compiled after the score, so what they will ask for is looked up here.
    values = tuple(
        line.value for name in filter(tree.is_stage, resolved.sections) for line in resolved.lines(name)
    )
    for part in game.parts_of(values):
        if isinstance(part, tree.Unary) and part.operator == "previous":
            with reader.build.gathering():
                expressions.names.previous(part, players[0])
    while done < len(reader.game.remembered):  # working one out may ask for another
        expr = list(reader.game.remembered.values())[done]
        with reader.build.gathering():
            nodes += [expressions.node(expr, Kind.NUMBER, player) for player in players]
        done += 1
    return nodes
