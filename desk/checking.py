"""All that `trionfi check` does with rules that have loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from trionfi.base.problems import Problem, RulesError
from trionfi.desk.unscored import unscored_lines
from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.load import Rules
from trionfi.grammar import tree

QUICK_GAMES = 500


@dataclass(frozen=True)
class Verdict:
    examples: int
    games: int
    warnings: tuple[Problem, ...]
    unscored: tuple[str, ...]

    def __str__(self) -> str:
        counts = (
            (self.examples, "example holds", "examples hold"),
            (self.games, "game played", "games played"),
            (len(self.warnings), "warning", "warnings"),
        )
        text = ", ".join(["ok", *(f"{n:,} {one if n == 1 else many}" for n, one, many in counts if n)])
        names = ", ".join(f"`{name}`" for name in self.unscored)
        return f"{text}; recorded, but not part of the score: {names}" if names else text


def check_rules(rules: Rules, games: int = 0) -> Verdict:
    """Raises `RulesError` if an example fails. The interpreter is loaded only if there is play to do."""
    warnings = rules.warnings
    if failed := [problem for example in rules.examples for problem in _failures(rules, example)]:
        raise RulesError([*warnings, *failed])
    if games:
        from trionfi.desk.idle import idle_rules

        warnings += tuple(idle_rules(rules, games))
    unscored = tuple(line.name.written for line in unscored_lines(rules))
    return Verdict(len(rules.examples), games, warnings, unscored)


def _failures(rules: Rules, example: tree.Section) -> Sequence[Problem]:
    from trionfi.desk.examples.phase_run import PhaseRun
    from trionfi.desk.examples.table_run import TableRun

    try:
        run = TableRun(rules, example) if rules.has(Phase.TURNS) else PhaseRun(rules, example)
        return list(run.failures())
    except RulesError as error:
        return error.problems
