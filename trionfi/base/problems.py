"""Errors as a user meets them: a place, a cause and a mend."""

import difflib
import functools
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_WIDEST_EXCERPT = 160
_MOST_SHOWN = 20
MOST_PROBLEMS = 30  # after so many errors, no more are looked for


class TrionfiError(Exception):
    """Something that the user can mend. Its text is the whole message."""


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a source text, in characters."""

    file: str
    source: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def brief(self) -> str:
        """Its text, short enough to quote in a message."""
        text = " ".join(self.text.split())
        return text if len(text) <= 60 else text[:59] + "…"

    @property
    def line(self) -> int:
        return self.source.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.rfind("\n", 0, self.start)

    def __repr__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def part(self, start: int, end: int) -> "Span":
        """A stretch of this one, counted from its start."""
        return Span(self.file, self.source, self.start + start, self.start + end)

    def excerpt(self) -> str:
        """The source line, with carets under the span."""
        at = self.column - 1
        row = self.source[self.start - at :].partition("\n")[0].replace("\t", " ")
        skip = max(0, at - _WIDEST_EXCERPT // 2) if len(row) > _WIDEST_EXCERPT else 0
        row, at = row[skip : skip + _WIDEST_EXCERPT], at - skip
        carets = "^" * max(1, _width(row[at : at + self.end - self.start]))
        return f"    {row}\n    {' ' * _width(row[:at])}{carets}"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


@dataclass(frozen=True, slots=True)
class Problem:
    """One error or warning."""

    span: Span | None
    cause: str
    mend: str = ""
    is_warning: bool = False
    missing: str = ""  # the key of a name that was looked for and not found

    def __str__(self) -> str:
        head = f"{'warning' if self.is_warning else 'error'}: {self.cause}"
        rows = [f"{self.span!r}: {head}", self.span.excerpt()] if self.span else [head]
        return "\n".join([*rows, f"    {self.mend}"] if self.mend else rows)


class RulesError(TrionfiError):
    """All that is wrong with a rules file, a plan, or a setting of either."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(dict.fromkeys(problems))

    def __str__(self) -> str:
        shown = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            shown.append("… and more. Mend these first.")
        return "\n\n".join(shown)


def mistake(span: Span | None, cause: str, mend: str = "", *, missing: str = "") -> RulesError:
    """An error with a single problem, ready to raise."""
    return RulesError([Problem(span, cause, mend, missing=missing)])


def warning(span: Span | None, cause: str, mend: str = "") -> Problem:
    return Problem(span, cause, mend, is_warning=True)


def refusal(cause: str, mend: str = "") -> TrionfiError:
    """An error in the same form, about something other than a file or a setting that the user wrote."""
    return TrionfiError(str(Problem(None, cause, mend)))


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known word that `word` is most likely a slip for."""
    return _nearest(word[:80], tuple(known), cutoff)


@functools.lru_cache(maxsize=64)  # one mistake is met once for each seat and moment
def _nearest(word: str, known: tuple[str, ...], cutoff: float) -> str | None:
    matches = difflib.get_close_matches(word, known, n=1, cutoff=cutoff)
    return matches[0] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A mend that offers the nearest known word, if any is near."""
    match = nearest(word, known)
    return f"Did you mean `{match}`?" if match else otherwise
