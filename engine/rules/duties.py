"""Compiles the `must`, `must not` and `may` lines of a section."""

from dataclasses import replace

from trionfi.base.problems import mistake
from trionfi.engine.rules.basics import EVERYTHING, Cards
from trionfi.engine.rules.code.bytecode import Duties, Gate, Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Reader
from trionfi.grammar import tree

_OTHER_VERBS = {
    "follow": "Following suit is `must play led suit`.",
    "lead": "For the lead, write `play … when leading`.",
    "trump": "Trumping is `must play trumps when suit is set`.",
}
_Parts = tuple[Node, Node]  # when a duty holds, and the set that it names


def compile_duties(reader: Reader, verb: str, kind: Kind, at: Scope | None = None) -> tuple[Duties, ...]:
    """The duties of each seat in each of its situations."""
    players = (at or reader.scope).everyone()
    scopes = [replace(scope, viewer=scope.seat) for player in players for scope in player.moments()]
    parts: dict[str, tuple[tree.Duty, list[_Parts]]] = {}
    for line in reader.own_lines:
        assert isinstance(line.value, tree.Duty)
        with reader.build.gathering():
            parts[line.name.written] = line.value, [_parts(reader, line.value, verb, kind, s) for s in scopes]
    _check_that_they_matter(reader, list(parts.values()), kind)
    return tuple(
        _assemble(reader, [(name, duty, each[index]) for name, (duty, each) in parts.items()])
        for index in range(len(scopes))
    )


def _parts(reader: Reader, duty: tree.Duty, verb: str, kind: Kind, at: Scope) -> _Parts:
    if duty.verb.key != verb or duty.subject is None:
        mend = _OTHER_VERBS.get(duty.verb.key, "")
        cause = f"a duty in `[{reader.schema.name}]` is written `{duty.force} {verb} …`"
        raise mistake(duty.verb.span, cause, mend or f"After `{verb}` comes {kind.value}.")
    expressions = reader.build.expressions
    return expressions.condition(duty.when, at), expressions.node(duty.subject, kind, at)


def _check_that_they_matter(reader: Reader, duties: list[tuple[tree.Duty, list[_Parts]]], kind: Kind) -> None:
    graph = reader.game.graph
    everything = reader.game.deck.everything if kind == Kind.CARDS else EVERYTHING
    set_aside: Cards = 0
    for duty, parts in duties:
        if duty.force == "may" and len(set(parts)) == 1 and parts[0][0] is graph.one:
            set_aside |= parts[0][1].constant or 0
    for duty, parts in duties:
        named = [cards.constant for when, cards in parts if when is not graph.zero]
        with reader.build.gathering():
            if all(cards == 0 for cards in named):
                mend = "It names nothing whenever its `when` holds. To drop a line, write `off`."
                raise mistake(duty.span, "this duty can never apply", mend)
            if duty.force == "may" or None in named:
                continue
            if all((cards & ~set_aside) == 0 for cards in named):
                mend = "Turn that `may` line `off`, or give it a `when`."
                raise mistake(duty.span, "this duty names only what a `may` line always sets aside", mend)
            if all(cards == everything for cards in named):
                raise mistake(duty.span, "this duty names every card, so it can never narrow the choice")


def _assemble(reader: Reader, duties: list[tuple[str, tree.Duty, _Parts]]) -> Duties:
    graph, assembler = reader.game.graph, reader.build.assembler
    free = graph.nothing
    narrowing: dict[str, Node] = {}
    for name, duty, (when, named) in duties:
        if duty.force == "may":
            free = graph.apply(Op.EITHER, free, graph.choose(when, named, graph.nothing))
        elif when is not graph.zero and named is not graph.nothing:
            allowed = named if duty.force == "must" else graph.outside(named)
            narrowing[name] = graph.choose(when, allowed, graph.everything)
    nodes = list(narrowing.values())
    public = next((index for index, node in enumerate(nodes) if node.private_to), len(nodes))
    gates = {node: inputs for node in nodes if (inputs := _gate_inputs(node))}
    code = assembler.code([free, *(root for node in nodes for root in gates.get(node, [node]))])
    first = nodes[0] if nodes else graph.everything
    is_suit = first is reader.scope.cards("led_suit")
    return Duties(
        code=code,
        gates=tuple(Gate(*map(assembler.slot, (node, *inputs))) for node, inputs in gates.items()),
        free=assembler.slot(free),
        allowed=tuple(map(assembler.slot, nodes)),
        public=0 if free.private_to else public,
        names=tuple(narrowing),
        is_plain=free.is_constant and len(nodes) <= 1 and (first.is_constant or is_suit),
        plain_free=free.constant or 0,
        plain_fixed=first.constant or 0,
        plain_of_suit=EVERYTHING if is_suit else 0,
    )


def _gate_inputs(node: Node) -> list[Node]:
    """Empty unless the node has the form of a `Gate`."""
    if node.op != Op.CHOOSE_SET or node.operands[0].op != Op.ANY or node.doubt:
        return []
    (tested,) = node.operands[0].operands
    return [*(tested.operands if tested.op == Op.BOTH else (tested, tested)), *node.operands[1:]]
