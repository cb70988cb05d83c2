"""The one table of the sections, from which the compiler, the checks, `explain` and the docs draw."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.expressions import combinations
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.schema import Schema
from trionfi.engine.rules.sections import (
    battle,
    bid,
    call,
    cover,
    deal,
    deck,
    declare,
    discard,
    passing,
    score,
    top,
    tricks,
)
from trionfi.engine.rules.stages import ladders, layout, reading
from trionfi.engine.rules.stages import tricks as trick_stage
from trionfi.engine.rules.stages.shorthand import Shorthand
from trionfi.grammar import tree
from trionfi.grammar.sentences import VOCABULARY


@dataclass(frozen=True)
class PhaseSection:
    schema: Schema
    read: Callable[[Reader], object]
    field: str  # of the `Program`, for what `read` gives


PHASES = {
    Phase.DEAL: PhaseSection(deal.SCHEMA, deal.read, "deal"),
    Phase.BID: PhaseSection(bid.SCHEMA, bid.read, "bid"),
    Phase.CALL: PhaseSection(call.SCHEMA, call.read, "call"),
    Phase.PASS: PhaseSection(passing.SCHEMA, passing.read, "passing"),
    Phase.DISCARD: PhaseSection(discard.SCHEMA, discard.read, "discard"),
    Phase.DECLARE: PhaseSection(declare.SCHEMA, declare.read, "declare"),
    Phase.TRICKS: PhaseSection(tricks.SCHEMA, tricks.read, "tricks"),
    Phase.COVER: PhaseSection(cover.SCHEMA, cover.read, "cover"),
    Phase.BATTLE: PhaseSection(battle.SCHEMA, battle.read, "battle"),
    Phase.SCORE: PhaseSection(score.SCHEMA, score.read, "score"),
}
# The setting that says who begins a phase.
STARTERS = {Phase.BID: "first", Phase.CALL: "who", Phase.DISCARD: "who", Phase.TRICKS: "leader"}
_BEFORE_PLAY = (top.SCHEMA, deck.SCHEMA, top.NAMES, deck.VALUES, deck.POINTS)
OF_PLACES = (layout.PLACES, layout.COUNTERS, combinations.SCHEMA, ladders.SCHEMA)
*_PLAY, _SCORE = (each.schema for each in PHASES.values())
# The kinds of stage that a game with places has besides `[turns]`.
SHORTHANDS: dict[str, Shorthand] = {"tricks": trick_stage.SHORTHAND}
VOCABULARY.shorthands = SHORTHANDS.keys()


def schemas() -> dict[str, Schema]:
    """In the order in which a file would have them."""
    stages = (*(each.schema for each in SHORTHANDS.values()), reading.SCHEMA)
    return {schema.name: schema for schema in (*_BEFORE_PLAY, *OF_PLACES, *_PLAY, *stages, _SCORE)}


def schema_of(section: str) -> Schema | None:
    return reading.SCHEMA if tree.is_stage(section) else schemas().get(section)


def in_order(sections: Iterable[str]) -> dict[str, Schema]:
    """The known ones."""
    known, order = [(section, schema) for section in sections if (schema := schema_of(section))], [*schemas()]
    return dict(sorted(known, key=lambda each: order.index(each[1].name)))


def reader_of(build: Build, phase: Phase) -> Reader:
    return Reader(build, PHASES[phase].schema, phase)
