"""Finds and reads rules files: shipped ones by name, others by path."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from trionfi.grammar import tree
from trionfi.grammar.lines import parse
from trionfi.grammar.problems import Problem, Span, did_you_mean, mistake
from trionfi.grammar.text import fold, read_text

SUFFIX = ".rules"
_VARIANTS = Path(str(resources.files("trionfi.variants")))
_DECKS = _VARIANTS / "decks"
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


def shipped_variants() -> list[str]:
    return sorted(path.stem for path in _VARIANTS.glob(f"*{SUFFIX}"))


def shipped_decks() -> list[str]:
    return sorted(path.stem for path in _DECKS.glob(f"*{SUFFIX}") if path.stem != _COMMON_NAMES)


def common_names() -> File:
    return File.read(_DECKS / f"{_COMMON_NAMES}{SUFFIX}")


def find_variant(name: str, folder: Path, span: Span | None = None) -> Path:
    """The file for a shipped name, or else for a path from `folder`."""
    return _find(name, folder, span, _VARIANTS, shipped_variants(), "variant")


def variant_parts(names: str, folder: Path) -> list[str]:
    """The variants in `a+b`, unless that is one file's name."""
    return [names] if is_file(folder / names) else [part.strip() for part in names.split("+")]


def find_deck(name: str, folder: Path, span: Span | None = None) -> Path:
    return _find(name, folder, span, _DECKS, shipped_decks(), "deck")


def is_file(path: Path) -> bool:
    try:
        return path.expanduser().is_file()
    except (OSError, RuntimeError):  # too long a name, or an unknown user's home
        return False


def _find(name: str, folder: Path, span: Span | None, home: Path, shipped: list[str], what: str) -> Path:
    key = fold(name).replace(" ", "-")
    if key in shipped:
        return home / f"{key}{SUFFIX}"
    for spelling in (name, name.replace("\\", "/")):
        for ending in ("", SUFFIX, ".txt", f"{SUFFIX}.txt"):
            path = Path(spelling + ending) if spelling.startswith("~") else folder / (spelling + ending)
            if is_file(path):
                return path.expanduser()
    nearby = [path.name for path in folder.glob(f"*{SUFFIX}")]
    otherwise = f"The shipped decks are {', '.join(shipped)}." if what == "deck" else "See `trionfi list`."
    cause = f"there is no shipped {what} and no file called `{name[:200]}`"
    raise mistake(span, cause, did_you_mean(key, shipped + nearby, otherwise))
