"""`[ladders]`: the bids of an auction, or the games that its winner may name."""

import itertools
import re

from trionfi.base.problems import mistake
from trionfi.base.text import fold
from trionfi.engine.rules.cards.ranges import numbers_between
from trionfi.engine.rules.expressions.scope import Outline
from trionfi.engine.rules.reader import Build
from trionfi.engine.rules.schema import Schema
from trionfi.grammar import tree

SCHEMA = Schema(
    "ladders",
    "Things to bid or to name. A move chooses one with `a NAME`, as a number.",
    own_lines="Names from the lowest, which count from 1: `games: solo < wenz < tout`. "
    "Numbers: `values: 18, 20, 22..24`. Each of the first with each of the second, counted from 1: "
    '`bids: 1..7 * (clubs < notrump)`, of which one is written `"4 clubs"`.',
    own_types=(tree.Expr,),
)
MOST_RUNGS = 1000
_HIGHEST = 1_000_000


def read_ladders(build: Build) -> None:
    game = build.expressions.game
    assert game.plan
    for line in build.resolved.lines("ladders"):
        with build.gathering():
            rungs = _rungs(tree.expression_of(line))
            if all(rung.isdecimal() for rung in rungs):
                game.plan.ladders[line.name.key] = {int(rung): rung for rung in sorted(rungs, key=int)}
            else:
                game.plan.ladders[line.name.key] = dict(enumerate(rungs, 1))
                _name_rungs(game, line, rungs)
    for line in build.resolved.all_lines():
        actions = line.value.actions if isinstance(line.value, tree.Permission | tree.Consequence) else ()
        for action in (each for each in actions if each.verb.key == "set" and each.objects):
            counter = action.subject.left if isinstance(action.subject, tree.Binary) else action.subject
            its = game.plan.counters.get(counter.key) if isinstance(counter, tree.Name) else None
            if its and its.kind == "NUMBER" and (ladder := ladder_behind(action.objects[0], game)):
                game.plan.rungs.setdefault(fold(its.name), ladder)


def _name_rungs(game: Outline, line: tree.Line, rungs: list[str]) -> None:
    """Let expressions use them as numbers, unless cards have that name."""
    game.contracts |= {fold(rung): at for at, rung in enumerate(rungs, 1) if re.match(r"\d+ ", rung)}
    for name in tree.walk(line.value):
        if isinstance(name, tree.Name) and name.written in rungs and game.deck.find(name.key) is None:
            number = rungs.index(name.written) + 1
            if game.contracts.setdefault(name.key, number) != number:
                cause = f"`{name.written}` is on another ladder too"
                raise mistake(name.span, cause, "Give it another name.")


def ladder_behind(expr: tree.Expr, game: Outline, seen: tuple[str, ...] = ()) -> dict[int, str]:
    """The ladder whose rungs a value comes to; empty for any other."""
    expr, plan, branches = tree.ungrouped(expr), game.plan, []
    assert plan
    if isinstance(expr, tree.Choice):
        branches = [expr.then, expr.otherwise]
    elif isinstance(expr, tree.Table):
        branches = [value for _, value in expr.entries]
    elif isinstance(expr, tree.Binary) and expr.operator == "of":
        branches = [expr.left]
    elif isinstance(expr, tree.Name) and expr.key not in seen:
        if (line := game.names.get(expr.key)) and isinstance(line.value, tree.Expr):
            return ladder_behind(line.value, game, (*seen, expr.key))
        for name, rungs in plan.ladders.items():
            choices = (f"{a} {noun}" for a in ("a", "an") for noun in (name, name.removesuffix("s")))
            if expr.key in choices or expr.key in map(fold, rungs.values()):
                return rungs
        return plan.rungs.get(expr.key, {})
    return next(filter(None, (ladder_behind(branch, game, seen) for branch in branches)), {})


def _rungs(expr: tree.Expr) -> list[str]:
    expr = tree.ungrouped(expr)
    if isinstance(expr, tree.Name):
        return [expr.written]
    first, last = tree.ends_of(expr)
    if (
        isinstance(first, tree.Number)
        and isinstance(last, tree.Number)
        and max(first.value, last.value) <= _HIGHEST
    ):
        return list(map(str, numbers_between(first.value, last.value, expr.span)))
    if isinstance(expr, tree.Binary) and expr.operator == "*":
        rungs = list(map(" ".join, itertools.product(_rungs(expr.left), _rungs(expr.right))))
    elif isinstance(expr, tree.Listing) or (isinstance(expr, tree.Chain) and set(expr.operators) == {"<"}):
        rungs = [rung for item in expr.items for rung in _rungs(item)]
    else:
        raise mistake(
            expr.span, "a ladder has names with `<` between them, or whole numbers", SCHEMA.own_lines
        )
    if len(rungs) > MOST_RUNGS:
        raise mistake(expr.span, f"this ladder is longer than the limit of {MOST_RUNGS:,}")
    return rungs
