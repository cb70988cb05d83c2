"""Finds and reads rules files: shipped ones by name, others by path."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path

from trionfi.base.problems import Problem, Span, did_you_mean, mistake, warning
from trionfi.base.text import fold, read_text
from trionfi.grammar import tree
from trionfi.grammar.lines import parse

SUFFIX = ".rules"
_VARIANTS = Path(str(resources.files("trionfi.variants")))
_COMMON_NAMES = "common-names"


@dataclass(frozen=True, eq=False)
class File:
    path: Path
    sections: tuple[tree.Section, ...]
    problems: tuple[Problem, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    @classmethod
    def read(cls, path: Path) -> "File":
        label = str(path.relative_to(_VARIANTS.parent)) if path.is_relative_to(_VARIANTS) else str(path)
        return cls(path, *parse(read_text(path), label))

    def top_line(self, key: str) -> tree.Line | None:
        return next((line for line in self.sections[0].lines if line.name.key == key), None)


@dataclass
class Shelf:
    """The shipped files of one kind."""

    what: str
    home: Path
    # These names always mean the shipped file. A name shipped since may be one that a user already has a
    # file of, which then wins. So this list never grows.
    first_shipped: str

    def names(self) -> list[str]:
        return sorted(path.stem for path in self.home.glob(f"*{SUFFIX}") if path.stem != _COMMON_NAMES)

    def find(
        self, name: str, folder: Path | None = None, span: Span | None = None, users: Sequence[File] = ()
    ) -> Path:
        """The file for a shipped name, or else for a path from `folder`. `users` build on that file."""
        key, shipped, folder = _key(name), self.names(), folder or self.home
        own = next(_own_files(name, folder), None)
        if key in shipped:
            is_circle = own and own.resolve() in [file.path.resolve() for file in users]
            if not own or is_circle or is_shipped(folder) or key in self.first_shipped.split():
                return self.home / f"{key}{SUFFIX}"
        if own:
            return own
        house_rules = shipped_house_rules() if self is VARIANTS else {}
        if key in house_rules:
            return house_rules[key]
        nearby = [path.name for path in folder.glob(f"*{SUFFIX}")]
        otherwise = f"The shipped decks are {', '.join(shipped)}." if self is DECKS else "See `trionfi list`."
        cause = f"there is no shipped {self.what} and no file called `{name[:200]}`"
        raise mistake(span, cause, did_you_mean(key, [*shipped, *nearby, *house_rules], otherwise))

    def read(self, name: str, folder: Path, span: Span | None = None, users: Sequence[File] = ()) -> File:
        file = File.read(path := self.find(name, folder, span, users))
        if is_shipped(path) or _key(name) not in self.names():
            return file
        cause = f"`{name}` means your own {path} here, and not the shipped {self.what} of that name"
        mend = f"Write `{path.name}` to say so, or rename your file to get the shipped one."
        return replace(file, problems=(warning(span, cause, mend), *file.problems))


_FIRST_VARIANTS = """
    beat-the-devil beat-the-devil-courts beat-the-devil-knights beat-the-devil-nine beat-the-devil-pairs
    beat-the-devil-tarot beat-the-devil-tarot-extend beat-the-devil-tarot-forced-fool
    beat-the-devil-tarot-no-wild beat-the-devil-tarot-scored block-ten elevens french-tarot french-tarot-3
    french-tarot-5 hearts hearts-jack-of-diamonds hearts-no-pass oh-hell simple-pairs spades tarocchi
    tarocchi-fool-discard tarocchi-free-lead tarocchi-judgement-high tarocchi-magician-high
    tarocchi-must-trump tarocchi-traditional thirteens war whist
"""
VARIANTS = Shelf("variant", _VARIANTS, _FIRST_VARIANTS)
DECKS = Shelf("deck", _VARIANTS / "decks", "family-tarot french-tarot piquet standard tarot")
find_variant, find_deck, shipped_decks = VARIANTS.find, DECKS.find, DECKS.names


def shipped_variants() -> list[str]:
    return VARIANTS.names()


def shipped_house_rules() -> dict[str, Path]:
    """They go by name too, but are not listed among the games."""
    return {path.stem: path for path in sorted((_VARIANTS / "house-rules").glob(f"*{SUFFIX}"))}


@functools.cache
def common_names() -> File:
    return File.read(DECKS.home / f"{_COMMON_NAMES}{SUFFIX}")


def variant_parts(names: str, folder: Path) -> list[str]:
    """The variants in `a+b`, unless that is one file's name."""
    return [names] if is_file(folder / names) else [part.strip() for part in names.split("+")]


def is_shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(_VARIANTS.resolve())


def is_file(path: Path) -> bool:
    try:
        return path.expanduser().is_file()
    except (OSError, RuntimeError):  # too long a name, or an unknown user's home
        return False


def _key(name: str) -> str:
    return fold(name).replace(" ", "-")


def _own_files(name: str, folder: Path) -> Iterator[Path]:
    for spelling in (name, name.replace("\\", "/")):
        for ending in ("", SUFFIX, ".txt", f"{SUFFIX}.txt"):
            path = Path(spelling + ending) if spelling.startswith("~") else folder / (spelling + ending)
            if is_file(path):
                yield path.expanduser()
