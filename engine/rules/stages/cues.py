"""Points the built-in players to the counters of a game with places, and to how its tricks are won."""

from dataclasses import replace

from trionfi.engine.rules.basics import set_of
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.code.places import Owner, Sight
from trionfi.engine.rules.code.script import Cues
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.stages.tricks import built_in_line
from trionfi.engine.rules.stages.writer import Writer
from trionfi.grammar import tree

_MOST_OF_A_KIND = 12
_OF_A_TRICK = ("winning", "played card", "led suit", "last trick", "last winner", "exchanged", "trick number")


def is_pass(action: object, line: str) -> bool:
    return line.lower().split()[0] == "pass" or (
        isinstance(action, tree.Action) and action.verb.key == "pass"
    )


def cues_of(writer: Writer, at: Scope) -> Cues:
    plan, graph = writer.plan, at.graph
    counters = [each for key, each in plan.counters.items() if key[0] != "#" and each.owner != Owner.PILE]
    seats = at.seat, (at.seat + 1) % at.game.players

    def cells(*kinds: str) -> tuple[int, ...]:
        fitting = (each for each in counters if each.kind in kinds and not each.name.startswith(_OF_A_TRICK))
        return tuple(dict.fromkeys(each.cells[seat] for each in fitting for seat in seats))[:_MOST_OF_A_KIND]

    def of_tricks(text: str, kind: Kind) -> Node:
        if not plan.has_tricks:
            return graph.nothing if kind == Kind.CARDS else at.me
        expr = tree.expression_of(built_in_line("names", f"cue: {text}"))
        return writer.node(expr, kind, replace(at, stage="turns: tricks", move="choice"))

    return Cues(
        side=writer.formula(at.side()),
        trumps=writer.formula(of_tricks("trump cards", Kind.CARDS)),
        winners=writer.formula(of_tricks("beating", Kind.CARDS)),
        winner=writer.formula(of_tricks("winning player", Kind.PLAYER)),
        beaters=writer.formula(of_tricks("all cards above the card", Kind.CARDS)),
        numbers=cells("NUMBER", "CONDITION"),
        players=cells("PLAYER"),
        sets=cells("CARDS"),
        reserves=set_of(
            n for n, pile in enumerate(plan.piles) if pile.owners and pile.sight == Sight.TOP_FACE_UP
        ),
    )
