"""In a game with places, `[tricks]` is short for the places, counters and stages of `tricks.rules`."""

import functools
from dataclasses import replace
from importlib import resources

from trionfi.base.problems import Problem
from trionfi.base.text import fold
from trionfi.engine.rules.expressions.card_order import ORDERS
from trionfi.engine.rules.inheritance.resolved import Resolved
from trionfi.engine.rules.sections.tricks import SCHEMA
from trionfi.engine.rules.stages.shorthand import Parts, Shorthand
from trionfi.grammar import tree
from trionfi.grammar.lines import parse_line

_STAGE, _END = "turns: tricks", "turns: trick end"
_OF_HELD = ("playing hand", "cards laid", "note laid")  # kept only where they are needed
_SAID_OTHERWISE = {
    "in the last trick": "Write `kept by owner: if any hand then fool else nothing`.",
    "completes a sweep": "Let `never wins` and `trump order` depend on `tricks won`.",
}


@functools.cache
def built_in_line(section: str, text: str) -> tree.Line:
    return parse_line(section, text, "[tricks]")[0]


def _adjust(parts: Parts, resolved: Resolved) -> None:
    given = {line.name.key: line for line in resolved.lines("tricks") if SCHEMA.is_setting(line)}
    for name in given.keys() & _SAID_OTHERWISE.keys():
        cause = f"a game with places has no `{name}`"
        resolved.problems.append(Problem(given[name].name.span, cause, _SAID_OTHERWISE[name]))
    if not _asks_what_was_held(resolved):
        for lines in parts.values():
            lines[:] = [line for line in lines if line.name.key not in _OF_HELD]
    parts["names"] += _names(resolved, given)
    late = {
        line: replace(line, value=replace(line.value, event="at start"))
        for line in parts[_STAGE]
        if isinstance(line.value, tree.Consequence) and line.value.event == "after each trick"
    }
    parts[_END][-1:-1] = late.values()
    early = [line for line in parts[_STAGE] if line not in late and line is not given.get("until")]
    parts[_STAGE] = [*_settings(given, early), *early]


def _asks_what_was_held(resolved: Resolved) -> bool:
    return any(
        part.key in _OF_HELD or (part.key.startswith("holding") and section in ("score", "names"))
        for section, lines in resolved.sections.items()
        for part in tree.walk(tuple(line.value for line in lines))
        if isinstance(part, tree.Name)
    )


def _names(resolved: Resolved, given: dict[str, tree.Line]) -> list[tree.Line]:
    lines = [
        replace(built_in_line("names", f"{name}: 0"), value=given[name].value)
        for name in given.keys() & ORDERS
    ]
    choices = {name: fold(line.value.span.text) for name, line in given.items()}
    never = "never wins, trump cards" if choices.get("suit set by") == "first suit card" else "never wins"
    texts = [f"suit setters: all cards except ({never})"]
    texts += [f"last wins: {'yes' if choices.get('ties') == 'last wins' else 'no'}"]
    texts += [] if resolved.line("deck", "trumps") else ["trumps: trump cards"]
    return lines + [built_in_line("names", text) for text in texts]


def _settings(given: dict[str, tree.Line], lines: list[tree.Line]) -> list[tree.Line]:
    """Any other move is made before the card is played."""
    played_out = tree.expression_of(built_in_line(_STAGE, "until: leading and everyone(sits out or no hand)"))
    if "until" in given and isinstance(until := given["until"].value, tree.Expr):
        played_out = tree.Binary(until.span, until, "or", played_out)
    settings = [replace(built_in_line(_STAGE, "until: no"), value=played_out)]
    if "leader" in given:
        settings.append(replace(built_in_line(_STAGE, "first: 0"), value=given["leader"].value))
    moves = [line.name.key for line in lines if isinstance(line.value, tree.Permission)]
    if "steps" not in given and (others := [name for name in moves if name.split()[0] != "play"]):
        settings.append(built_in_line(_STAGE, f"steps: any {' or '.join(others)}, then play"))
    return settings


SHORTHAND = Shorthand(
    SCHEMA, resources.files(__package__).joinpath("tricks.rules").read_text("utf-8"), _adjust
)
