"""Reads a section `[turns]`: its settings, its steps, and which of its lines go with which moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from trionfi.base.problems import Problem, RulesError, Span, did_you_mean, mistake, nearest
from trionfi.base.text import fold
from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.reader import Build, Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree
from trionfi.grammar.lines import without_comments

SCHEMA = Schema(
    "turns",
    "Players take turns, each of one move unless there are `steps`. `[turns: NAME]` is a stage with a name.",
    (
        Setting("when", "any stock", "The stage is skipped unless this holds.", "yes").told(
            "This is played only if {condition}."
        ),
        Setting(
            "first",
            "dealer",
            "Who has the first turn. In a stage that is started, the next player.",
            "nobody",
        ).told("The first turn goes to {player}."),
        Setting("sits out", "no hand", "The turn passes over a player for whom this holds.", "no").told(
            "You miss your turns while {condition}."
        ),
        Setting("rounds", "1", "The stage ends once the turn has gone round so often.").told(
            "The number of turns that each player has is {number}."
        ),
        Setting(
            "chosen by", "partner", "Who makes the player's moves, with the cards that they can see.", "me"
        ).told("Your moves are chosen by {player}."),
        Setting("until", "no hand", "The stage ends as soon as this holds for anyone.", "no").told(
            "Play goes on until {anyone}."
        ),
        Setting(
            "steps",
            "take or draw, then any meld, then discard, then maybe knock",
            "The moves of a turn. `maybe` can be left out, and `any` can also be repeated.",
        ),
    ),
    "Moves: `play: may move a card of hand to pile`. "
    "Limits: `follow: play only red`, `keep: never play kings`. "
    "Consequences: `skip: after play of queens, skip next player`.",
    (tree.Permission, tree.Limit, tree.Consequence, tree.Duty),
    order_matters=True,
)


@dataclass(frozen=True)
class TurnStep:
    moves: tuple[tree.Line, ...]
    is_optional: bool = False
    repeats: bool = False


def is_called(line: tree.Line, key: str) -> bool:
    """`play` also means the moves `play high` and `play blind`."""
    return f"{line.name.key} ".startswith(f"{key} ")


def steps_in(span: Span) -> Iterator[tuple[str, list[str]]]:
    """Of each step: `any`, `maybe` or nothing, and the names of its moves."""
    for part in re.split(r",?\s*\bthen\b|,", without_comments(span.text), flags=re.I):
        words = re.sub(r'[()"]', " ", fold(part)).split() or ["…"]
        kind = words.pop(0) if words[0] in ("any", "maybe") and len(words) > 1 else ""
        yield kind, " ".join(words).split(" or ")


def _warn_of_rank(action: tree.Action, build: Build) -> None:
    """`move 2 of stock` moves its deuces."""
    places = {"hand", *(line.name.key for line in build.resolved.lines("places"))}
    found = (
        re.fullmatch(r"(\d+) of (.+?)( of .+)?", fold(action.subject.span.text)) if action.subject else None
    )
    if found and found[2] in places:
        mend = f"For so many cards, write `top {found[0]}`. For the rank, write a word such as `twos`."
        build.warn(action.span, f"`{found[1]}` is a rank here, and not a number of cards", mend)


class Stage:
    def __init__(self, build: Build, section: str) -> None:
        self.section, self.name = section, tree.stage_name(section)
        self.reader = Reader(build, SCHEMA, Phase.TURNS, section)
        lines = self.reader.own_lines
        self.moves = [line for line in lines if isinstance(line.value, tree.Permission)]
        self.limits = [line.value for line in lines if isinstance(line.value, tree.Limit)]
        self.duties = [line.value for line in lines if isinstance(line.value, tree.Duty)]
        self.consequences = [(line, line.value) for line in lines if isinstance(line.value, tree.Consequence)]
        self.actions = [
            action
            for line in lines
            if isinstance(line.value, tree.Permission | tree.Consequence)
            for action in line.value.actions
        ]
        for names in (
            *(limit.lines for limit in self.limits),
            *((duty.verb,) for duty in self.duties),
            *(rule.lines for _, rule in self.consequences),
        ):
            for name in names:
                with build.gathering():
                    self.moves_called(name.key, name.span)
        for line, _ in self.on("after each trick"):
            build.resolved.problems.append(
                Problem(line.name.span, "`after each trick` belongs under `[tricks]`")
            )
        for action in self.actions:
            _warn_of_rank(action, build)
        self.steps = [TurnStep(tuple(self.moves))] if self.moves else []
        if self.reader.has("steps") and (span := self.reader.span("steps")):
            with build.gathering():
                self.steps = self._read_steps(span)

    def moves_called(self, key: str, span: Span) -> list[tree.Line]:
        if moves := [line for line in self.moves if is_called(line, key)]:
            return moves
        lines = self.reader.build.resolved.lines(self.section)
        if any(is_called(line, key) and not isinstance(line.value, tree.Sentence) for line in lines):
            raise RulesError([])  # that line's own mistake has been reported
        names = [line.name.key for line in self.moves]
        mend = did_you_mean(key, names, f"The moves here are: {', '.join(names) or 'none'}.")
        if " " in key and (near := nearest(key.split()[0], names)):
            mend = f"{mend} Cards follow a move's name with `of`: `after {near} of twos`."
        for section, others in self.reader.build.resolved.sections.items():
            if any(is_called(line, key) and isinstance(line.value, tree.Permission) for line in others):
                mend = f"Put this line under `[{section}]`, which has that move."
        raise mistake(span, f"there is no move called `{key}` in this stage", mend, missing=key)

    def on(self, event: str) -> list[tuple[tree.Line, tree.Consequence]]:
        return [(line, rule) for line, rule in self.consequences if rule.event == event]

    def _read_steps(self, span: Span) -> list[TurnStep]:
        steps = []
        for kind, keys in steps_in(span):
            moves = (line for key in keys for line in self.moves_called(key, span))
            steps.append(TurnStep(tuple(dict.fromkeys(moves)), bool(kind), kind == "any"))
        for line in self.moves:
            if not any(line in step.moves for step in steps):
                mend = "Add it there, or begin its name with that of a move which it can stand in for."
                raise mistake(
                    line.name.span, f"`steps` does not say when `{line.name.written}` is made", mend
                )
        return steps
