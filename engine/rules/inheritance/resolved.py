"""A variant's lines once inheritance has been applied."""

from dataclasses import dataclass, field

from trionfi.base.problems import Problem
from trionfi.grammar import tree
from trionfi.grammar.sentences import VOCABULARY


@dataclass
class Resolved:
    """A variant's lines, section by section, with inheritance applied."""

    sections: dict[str, list[tree.Line]] = field(default_factory=lambda: {"": []})
    headings: dict[str, tree.Name] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    own_files: frozenset[str] = frozenset()  # those that were asked for, as spans name them
    has_past: bool = False  # an example may give values from a hand before the first
    follow_is_off: bool = False  # a file has said that nobody needs to follow suit
    # Each `off`, with the lines that were there before it.
    turned_off: dict[tree.Line, list[tree.Line]] = field(default_factory=dict)

    @property
    def has_places(self) -> bool:
        """`[tricks]` also stands in games without."""
        signs = {"places", *VOCABULARY.shorthands} - {"tricks"}
        return any(section in signs or tree.is_stage(section) for section in self.sections)

    def lines(self, section: str) -> list[tree.Line]:
        return self.sections.get(section, [])

    def all_lines(self) -> list[tree.Line]:
        return [line for lines in self.sections.values() for line in lines]

    def line(self, section: str, key: str) -> tree.Line | None:
        return next((line for line in self.lines(section) if line.name.key == key), None)

    def traced(self, problem: Problem) -> Problem:
        """Where a line misses what a later one turned off, the mistake is with the later one."""
        at = problem.span
        for off, lines in self.turned_off.items():
            for line in lines if off.name.key == problem.missing else ():
                span = line.value.span
                if at and at.source == span.source and span.start <= at.start < span.end:
                    cause = f"`{off.name.written}` is turned off, but the line at {span!r} still uses it"
                    written = f"`{line.name.written}: {span.brief}`"
                    mend = f"Write {written} anew without it, or turn that off too."
                    return Problem(off.name.span, cause, mend)
        return problem


def key_of(line: tree.Line) -> str:
    """What a later line has to be called to replace this one. A suit's aliases stand beside its order."""
    if isinstance(line.value, tree.Alias):
        return f"{line.name.key} ({'renamed' if line.value.renames else 'also'})"
    return line.name.key
