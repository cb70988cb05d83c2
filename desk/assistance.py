"""Help for someone who is typing a rules file: its problems, what may come next, and what a word means.

The workbench and the language server both ask here. Offsets count the characters of the text as it was given.
"""

import bisect
import contextlib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from trionfi.base.problems import Problem, RulesError, Span
from trionfi.base.text import MOST_BYTES, fold, plain
from trionfi.desk import glossary
from trionfi.desk.glossary import Entry
from trionfi.engine.rules.compile import compile_rules
from trionfi.engine.rules.inheritance.files import File, find_deck, find_variant
from trionfi.engine.rules.inheritance.layers import Layers
from trionfi.engine.rules.inheritance.resolved import Resolved
from trionfi.grammar import tree
from trionfi.grammar.lines import parse, without_comments

_LONGEST_PHRASE = 6  # words


@dataclass(frozen=True)
class Note:
    start: int
    end: int
    cause: str
    mend: str = ""
    is_warning: bool = False
    replacement: str | None = None  # for what is marked, where the mend names one


@dataclass(frozen=True)
class Suggestion:
    text: str
    start: int  # it replaces what stands from here to the cursor
    kind: str
    about: str


class Assistant:
    def __init__(self, text: str, path: Path) -> None:
        self._given, self._path, self._text = text, path, plain(text)

    @functools.cached_property
    def _offsets(self) -> list[int]:
        """For each offset in the given text, the one in the plain."""
        pieces = re.findall(r"\r\n|.[\u0300-\u036f]*", self._given, re.S)
        sizes = (size for piece in pieces for size in (*[0] * (len(piece) - 1), len(plain(piece))))
        return [0, *itertools.accumulate(sizes)]

    def as_given(self, offset: int) -> int:
        return min(bisect.bisect_left(self._offsets, offset), len(self._given))

    def _layers(self, text: str) -> Resolved:
        layers, problems = Layers(), list[Problem]()
        try:
            layers.add(File(self._path, *parse(text, str(self._path))))
        except RulesError as error:
            problems += error.problems
        resolved = layers.resolved()
        resolved.problems, resolved.own_files = resolved.problems + problems, frozenset({str(self._path)})
        resolved.headings.setdefault("", tree.Name(Span(str(self._path), text, 0, 0), ""))
        return resolved

    @functools.cached_property
    def _sections(self) -> Sequence[tree.Section]:
        return parse(self._text, str(self._path))[0]

    @functools.cached_property
    def _resolved(self) -> Resolved:
        return self._layers(self._text)

    def problems(self) -> list[Note]:
        """All that `trionfi check` finds without playing."""
        if len(self._text.encode(errors="replace")) > MOST_BYTES:
            return [Note(0, 0, f"the file is larger than the limit of {MOST_BYTES // 1024} KB")]
        resolved = self._layers(self._text)
        parents = [problem for problem in resolved.problems if self._is_on_extends(problem)]
        if all(problem.is_warning for problem in parents):
            with contextlib.suppress(RulesError):  # it leaves them in `problems`
                compile_rules(resolved)
        return [self.note(problem) for problem in dict.fromkeys(resolved.problems)]

    def _is_on_extends(self, problem: Problem) -> bool:
        line = self._own_line("", "extends")
        return bool(
            line and problem.span and line.value.span.start <= problem.span.start < line.value.span.end
        )

    def _own_line(self, section: str, key: str) -> tree.Line | None:
        lines = (line for each in self._sections for line in each.lines)
        return next((line for line in lines if (line.section, line.name.key) == (section, key)), None)

    def note(self, problem: Problem) -> Note:
        """One that stands in another file is shown on the line that brings that in."""
        span, cause = problem.span, problem.cause
        if span and span.source == self._text:
            meant = re.fullmatch(r"Did you mean `([^`]+)`\?", problem.mend)
            ends = self.as_given(span.start), self.as_given(span.end)
            return Note(*ends, cause, problem.mend, problem.is_warning, meant[1] if meant else None)
        start, end = 0, 0
        if span and span.file == str(self._path):  # a line with `inherited`, written out
            start = sum(map(len, self._text.splitlines(keepends=True)[: span.line - 1]))
            end = start + len(self._text[start:].partition("\n")[0])
        elif span and (line := self._own_line("", "extends")):
            start, end, cause = line.value.span.start, line.value.span.end, f"{span!r}: {cause}"
        return Note(self.as_given(start), self.as_given(end), cause, problem.mend, problem.is_warning)

    def inherited(self) -> list[tuple[str, str, str]]:
        """The lines that come from other files: each one's section, name and value."""
        return [
            (section, line.name.span.text, line.value.span.text)
            for section, lines in self._resolved.sections.items()
            for line in lines
            if line.name.span.file != str(self._path) and (section, line.name.key) != ("", "game")
        ]

    def _row(self, offset: int) -> tuple[str, int, str, str]:
        """The section, and where the cursor's row starts; then that row before the cursor, and after it."""
        at, text = self._offsets[max(0, min(offset, len(self._given)))], without_comments(self._text)
        start = text.rfind("\n", 0, at) + 1
        sections = [each.name for each in self._sections if each.name.span.start < start]
        return sections[-1].key if sections else "", start, text[start:at], text[at:].partition("\n")[0]

    def _entries(self, offset: int) -> list[Entry]:
        section, start, before, after = self._row(offset)
        if before.lstrip().startswith("["):
            return glossary.sections()
        name, colon, _ = before.partition(":")
        if not colon:
            return glossary.line_names(section, self._resolved)
        end = start + len(before + after)
        return glossary.values(section, fold(name), self._layers(self._text[:start] + self._text[end:]))

    def completions(self, offset: int) -> list[Suggestion]:
        """Those that go on from the most words before the cursor."""
        _, start, before, _ = self._row(offset)
        entries, typed = self._entries(offset), re.split(r"[^\w' ]", before)[-1]
        starts = [word.start() for word in re.finditer(r"\S+", typed)][-_LONGEST_PHRASE:]
        for cut in [*starts, *([] if typed[-1:].strip() else [len(typed)])]:
            prefix = fold(typed[cut:]) + (" " if typed[cut:].endswith(" ") else "")
            at = self.as_given(start + len(before) - len(typed) + cut)
            if found := [entry for entry in entries if fold(entry.text).startswith(prefix)]:
                firsts = {entry.text: entry for entry in reversed(found)}
                return [Suggestion(it.text, at, it.kind, it.about) for it in reversed(firsts.values())]
        return []

    def _phrases(self, offset: int) -> Iterator[str]:
        """The runs of words that the cursor is in, longest first."""
        _, _, before, after = self._row(offset)
        left, right = re.split(r"[^\w' -]", before)[-1], re.split(r"[^\w' -]", after)[0]
        words = list(re.finditer(r"\S+", left + right))
        for size in range(_LONGEST_PHRASE, 0, -1):
            for first, last in zip(words, words[size - 1 :], strict=False):
                if first.start() <= len(left) <= last.end():
                    yield fold((left + right)[first.start() : last.end()])

    def _entry(self, offset: int) -> Entry | None:
        entries = {fold(entry.text): entry for entry in reversed(self._entries(offset))}
        forms = (form for phrase in self._phrases(offset) for form in (phrase, f"{phrase}s"))
        return next((entries[form] for form in forms if form in entries), None)

    def hover(self, offset: int) -> str:
        """The manual's text, or the line that defines a name; empty if there is none."""
        entry = self._entry(offset)
        return entry.about if entry else ""

    def definition(self, offset: int) -> Span | None:
        """In this file it counts plain characters, which `as_given` converts."""
        entry = self._entry(offset)
        if entry and entry.kind in ("variant", "deck"):
            path = (find_variant if entry.kind == "variant" else find_deck)(entry.text, self._path.parent)
            return Span(str(path), "", 0, 0)
        if not (entry and entry.line):
            return None
        own = self._own_line(entry.line.section, entry.line.name.key)
        return (own if own and entry.line.name.span.file == str(self._path) else entry.line).name.span
