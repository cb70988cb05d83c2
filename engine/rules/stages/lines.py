"""Writes a stage's moves and consequences into the script."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.script import Do
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.deed import Deed, Exits, hidden
from trionfi.engine.rules.stages.limits import apply_duties, apply_limit, narrow
from trionfi.engine.rules.stages.reading import Stage, is_called
from trionfi.engine.rules.stages.verbs import VERBS
from trionfi.engine.rules.stages.whereabouts import Whereabouts
from trionfi.engine.rules.stages.writer import DraftOffer, Label, Writer
from trionfi.grammar import tree


@contextlib.contextmanager
def writing(writer: Writer, line: tree.Line) -> Iterator[None]:
    outer, writer.line = writer.line, line.name.written
    with writer.build.gathering():
        yield
    writer.line = outer


def _offer(deed: Deed, start: Label) -> DraftOffer:
    offer = deed.offer(start)
    if deed.picked and deed.picked.condition:
        narrow(deed, offer, deed.picked.condition, deed.action.span)
    return offer


def write_move(writer: Writer, stage: Stage, line: tree.Line, at: Scope, exits: Exits) -> DraftOffer | None:
    """Writes all that follows from the move, and gives its offer; None after a mistake."""
    assert isinstance(line.value, tree.Permission)
    (first, *others), when, sight = line.value.actions, line.value.when, Whereabouts(writer.plan, at.seat)
    trying, made, offer = replace(at, move="choice"), replace(at, move="made"), None
    with writing(writer, line):
        deed = Deed(writer, VERBS[first.verb.key], first, trying, exits, sight, is_move=True)
        offer = _offer(deed, writer.mark())
        if when:
            narrow(deed, offer, writer.node(when, Kind.CONDITION, trying), when.span)
        for limit in stage.limits:
            if any(is_called(line, name.key) for name in limit.lines):
                with writer.build.gathering():
                    apply_limit(deed, offer, limit)
        apply_duties(deed, offer, [duty for duty in stage.duties if is_called(line, duty.verb.key)])
        writer.write(Do.KEEP_CHOICE, at)
        for key, counter in writer.plan.counters.items():
            if key.startswith("#times ") and is_called(line, key.removeprefix("#times ")):
                writer.set(at, counter, at.graph.one, Do.ADD)
        deed.verb.write(deed)
        for action in others:
            _write_action(writer, action, made, exits, sight)
    for other, rule in stage.on("after"):
        if any(is_called(line, name.key) for name in rule.lines):
            write_consequence(writer, other, made, exits, sight)
    return offer


def write_consequence(
    writer: Writer, line: tree.Line, at: Scope, exits: Exits, sight: Whereabouts | None = None
) -> None:
    rule, graph = line.value, at.graph
    assert isinstance(rule, tree.Consequence)
    with writing(writer, line):
        for player in [at, *at.others()] if rule.for_each else [at]:
            its = sight if sight and player is at else Whereabouts(writer.plan, player.seat)
            condition = writer.condition(rule.when, player)
            if rule.cards:
                among = graph.apply(Op.BOTH, at.cards("made.cards"), writer.node(rule.cards, Kind.CARDS, at))
                condition = graph.both(graph.apply(Op.ANY, among), condition)
            with writer.provided(player, followed(condition, player, its, rule)):
                for action in rule.actions:
                    _write_action(writer, action, player, exits, its)


def followed(condition: Node, at: Scope, sight: Whereabouts, source: tree.Consequence | tree.Expr) -> Node:
    """Alone, a player has to be able to follow all that happens."""
    if at.game.players == 1 and not sight.is_known(condition):
        raise hidden(source.span, sight, sight.read_by(condition))
    return condition


def _write_action(writer: Writer, action: tree.Action, at: Scope, exits: Exits, sight: Whereabouts) -> None:
    own = Whereabouts(writer.plan, at.seat, sight.source, sight.target, sight.knows_card)
    own.is_of_a_kind = sight.is_of_a_kind
    deed, chosen, after = Deed(writer, VERBS[action.verb.key], action, at, exits, own), Label(), Label()
    if deed.is_choice:  # with nothing to choose from, the action is left out
        writer.write(Do.ASK, at, after, [_offer(deed, chosen)])
    writer.mark(chosen)
    deed.verb.write(deed)
    writer.mark(after)
