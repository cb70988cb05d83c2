"""Lays a variant's lines over those of the files that it extends."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from trionfi.base.problems import Problem, RulesError, Span, did_you_mean, mistake, nearest, warning
from trionfi.base.text import squeezed
from trionfi.engine.rules.inheritance.files import DECKS, VARIANTS, File
from trionfi.engine.rules.inheritance.inherited import any_order_will_do, uses_of_inherited, written_out
from trionfi.engine.rules.inheritance.resolved import Resolved, key_of
from trionfi.grammar import tree

DEEPEST_EXTENDS = 50
MOST_FILES = 100

_ADDING_UP = (("deck", "extra"), ("deck", "remove"))
_Key = tuple[str, str]


class Layers:
    """Applies each file once, parents first."""

    def __init__(self) -> None:
        self._resolved = Resolved()
        self._ancestors: dict[Path, set[Path]] = {}
        self._setters: dict[_Key, tuple[Path | None, tree.Line]] = {}
        self._removed: set[_Key] = set()  # two house rules may turn the same line off
        self._disputes: dict[_Key, tuple[set[Path], Problem]] = {}
        self._builders: dict[_Key, list[tuple[Path, tree.Line]]] = {}  # the lines that built on `inherited`

    def add(self, file: File, children: Sequence[File] = ()) -> None:
        """Apply a file, after those that it extends."""
        path = file.path.resolve()
        self._resolved.problems += file.problems
        if path in self._ancestors:
            return
        ancestors = {path}
        for parent in self._parents(file, [*children, file]):
            self.add(parent, [*children, file])
            ancestors |= self._ancestors[parent.path.resolve()]
        self._ancestors[path] = ancestors
        self._apply_file(file, path, children)
        self._resolved.headings[""] = file.sections[0].name

    def override(self, line: tree.Line, folder: Path) -> None:
        """Apply a line given on the command line, which settles any dispute."""
        self._resolved.sections.setdefault(line.section, [])
        self._resolved.headings.setdefault(line.section, line.name)
        self._apply(line, None, folder, ())

    def resolved(self) -> Resolved:
        problems = [*self._resolved.problems, *(problem for _, problem in self._disputes.values())]
        problems += [problem for lines in self._builders.values() for problem in self._order_matters(lines)]
        emptied = {section for section, _ in self._removed if section}
        sections = {
            name: lines for name, lines in self._resolved.sections.items() if lines or name not in emptied
        }
        if self._most_hands_gives_way():
            sections[""] = [line for line in sections[""] if line.name.key != "most hands"]
        return replace(self._resolved, sections=sections, problems=problems)

    def _most_hands_gives_way(self) -> bool:
        """To a number of `hands`, or to `until: off`, that its own file knew nothing of."""
        capping, _ = self._setters.get(("", "most hands"), (None, None))
        for key, is_off in (("hands", False), ("until", True)):
            origin, line = self._setters.get(("", key), (None, None))
            fixes_hands = line and isinstance(line.value, tree.Off) == is_off
            if capping and fixes_hands and origin not in self._ancestors[capping]:
                return True
        return False

    def _parents(self, file: File, chain: list[File]) -> Iterator[File]:
        line = file.top_line("extends")
        for name, span in _file_names(line.value.span) if line else ():
            parent = VARIANTS.read(name, file.path.parent, span, chain)
            if parent.path.resolve() in [other.path.resolve() for other in chain]:
                circle = " → ".join([*(other.name for other in chain), parent.name])
                raise mistake(
                    span, f"these files extend each other in a circle: {circle}", "Remove one `extends`."
                )
            if len(chain) > DEEPEST_EXTENDS or len(self._ancestors) > MOST_FILES:
                limits = f"{DEEPEST_EXTENDS} deep and {MOST_FILES} files"
                raise mistake(span, f"`extends` goes past the limits of {limits}")
            yield parent

    def _apply_file(self, file: File, origin: Path | None, children: Sequence[File]) -> None:
        seen: dict[_Key, tree.Line] = {}
        inherited = {section: list(lines) for section, lines in self._resolved.sections.items()}
        for section in file.sections:
            if section.is_example:
                continue
            self._resolved.sections.setdefault(section.name.key, [])
            self._resolved.headings.setdefault(section.name.key, section.name)
            for line in section.lines:
                key = (line.section, key_of(line))
                try:
                    if key in seen and key not in _ADDING_UP:
                        raise _set_twice(line, seen[key])
                    seen[key] = line
                    self._apply(line, origin, file.path.parent, [*children, file])
                except RulesError as error:
                    self._resolved.problems += error.problems
        self._warn_of_near_misses(seen, inherited)

    def _apply(self, line: tree.Line, origin: Path | None, folder: Path, chain: Sequence[File]) -> None:
        key = (line.section, key_of(line))
        if key == ("", "extends"):
            return
        is_adding = key in _ADDING_UP and not isinstance(line.value, tree.Off)
        if not is_adding and uses_of_inherited(line):  # it keeps what is there, so it disputes nothing
            old = self._resolved.lines(line.section)
            self._builders.setdefault(key, []).extend([(origin, line)] if origin else [])
            line = written_out(line, next((other for other in old if key_of(other) == key[1]), None))
            self._setters[key] = (origin, line)
        elif not is_adding and key != ("", "game"):
            self._note_dispute(key, line, origin)
            self._builders.pop(key, None)
        if isinstance(line.value, tree.Off):
            self._resolved.turned_off[line] = self._resolved.all_lines()
        if key == ("", "deck"):
            self._change_deck(line, origin, folder, chain)
        elif isinstance(line.value, tree.Off) and not line.section and key[1] in self._resolved.sections:
            del self._resolved.sections[line.name.key]
            self._builders = {key: lines for key, lines in self._builders.items() if key[0] != line.name.key}
            self._removed.add((line.name.key, ""))  # an empty heading further down does not bring it back
        elif isinstance(line.value, tree.Off):
            self._remove(line)
        elif is_adding:
            self._resolved.sections[line.section].append(line)
        else:
            self._place(line)

    def _note_dispute(self, key: _Key, line: tree.Line, origin: Path | None) -> None:
        earlier_origin, earlier = self._setters.get(key, (None, line))
        self._setters[key] = (origin, line)
        if origin is None or (key in self._disputes and self._disputes[key][0] <= self._ancestors[origin]):
            self._disputes.pop(key, None)
        elif earlier_origin and earlier_origin not in self._ancestors[origin] and not _agree(earlier, line):
            cause = f"`{line.name.written}` is set differently here and at {earlier.name.span!r}"
            mend = "Settle it with a line of that name in a file that extends both, or with `--set`."
            self._disputes[key] = ({origin, earlier_origin}, Problem(line.name.span, cause, mend))

    def _order_matters(self, builders: list[tuple[Path, tree.Line]]) -> Iterator[Problem]:
        for (first_file, first), (second_file, second) in itertools.combinations(builders, 2):
            is_related = first_file in self._ancestors[second_file]
            if not (is_related or _agree(first, second) or any_order_will_do(first, second)):
                cause = f"`{second.name.written}` builds on the line at {first.name.span!r}"
                cause += ", and the other order may give another result"
                mend = "Let one file extend the other, or write the whole line in a file that extends both."
                yield warning(second.name.span, cause, mend)
                return

    def _change_deck(self, line: tree.Line, origin: Path | None, folder: Path, chain: Sequence[File]) -> None:
        span = line.value.span
        deck = DECKS.read(span.text.strip('"'), folder, span, chain)
        if deck.path.resolve() in [file.path.resolve() for file in chain] or len(chain) > 2 * DEEPEST_EXTENDS:
            raise mistake(span, "these decks name each other in a circle")
        self._resolved.problems += deck.problems
        for other in (other for section in deck.sections for other in section.lines):
            if other.section not in ("deck", "values", "names") and other.name.key != "deck":
                cause = f"`{other.name.written}` does not belong in a deck file"
                raise mistake(other.name.span, cause, "To build on a whole game, use `extends`.")
        self._resolved.sections["deck"] = []
        self._setters = {key: setter for key, setter in self._setters.items() if key[0] != "deck"}
        self._apply_file(deck, origin, chain)
        self._setters["", "deck"] = (origin, line)

    def _remove(self, off: tree.Line) -> None:
        lines = self._resolved.sections[off.section]
        kept = [line for line in lines if line.name.key != off.name.key]
        if (off.section, off.name.key) == ("tricks", "follow"):  # this says something even with no such line
            self._resolved.follow_is_off = True
            if len(kept) == len(lines):
                return
        if len(kept) == len(lines) and (off.section, off.name.key) not in self._removed:
            names = [line.name.key for line in lines]
            mend = did_you_mean(off.name.key, names, f"The lines here are: {', '.join(names) or 'none'}.")
            raise mistake(off.name.span, f"there is no inherited line `{off.name.written}` to turn off", mend)
        self._removed.add((off.section, off.name.key))
        lines[:] = kept

    def _place(self, line: tree.Line) -> None:
        lines = self._resolved.sections[line.section]
        keys = [key_of(other) for other in lines]
        if line.before and (line.before.key not in keys or line.before.key == line.name.key):
            mend = did_you_mean(line.before.key, keys, f"The lines above are: {', '.join(keys) or 'none'}.")
            raise mistake(line.before.span, f"there is no line `{line.before.written}` to go before", mend)
        place = keys.index(key_of(line)) if key_of(line) in keys else len(lines)
        lines[place : place + 1] = [line]
        if line.before:
            lines.remove(line)
            lines.insert([key_of(other) for other in lines].index(line.before.key), line)

    def _warn_of_near_misses(self, own: dict[_Key, tree.Line], inherited: dict[str, list[tree.Line]]) -> None:
        for (section, key), line in own.items():
            if section in ("", "points", "values") or isinstance(line.value, tree.Off | tree.Alias):
                continue
            names = [other.name.key for other in inherited.get(section, [])]
            others = [name for name in names if (section, name) not in own]
            if key not in names and (near := nearest(key, others, cutoff=0.8)):
                cause = f"`{line.name.written}` is a new line, and the inherited `{near}` still applies"
                self._resolved.problems.append(warning(line.name.span, cause, f"Did you mean `{near}`?"))


def _set_twice(line: tree.Line, earlier: tree.Line) -> RulesError:
    cause = f"`{line.name.written}` is already set on line {earlier.name.span.line}"
    other = "list both on one line" if line.name.key == "extends" else "give them different names"
    return mistake(line.name.span, cause, f"Remove one, or {other}.")


def _agree(first: tree.Line, second: tree.Line) -> bool:
    return squeezed(first.value.span.text) == squeezed(second.value.span.text)


def _file_names(span: Span) -> Iterator[tuple[str, Span]]:
    for found in re.finditer(r'#.*|"([^"]+)"|([^\s,#"][^,#\n]*)', span.text):
        if name := found[1] or (found[2] or "").strip():
            yield name, span.part(found.start(), found.start() + len(found[0].rstrip()))
