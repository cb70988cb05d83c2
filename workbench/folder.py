"""The games that the page can open: the shipped ones, and the rules files of one folder."""

import functools
import itertools
import re
import tempfile
from pathlib import Path
from typing import Any

from trionfi.base.problems import RulesError, refusal
from trionfi.base.text import MOST_BYTES, plain, read_text
from trionfi.desk import catalogue
from trionfi.desk.assistance import Assistant, Note, Suggestion
from trionfi.desk.checking import check_rules
from trionfi.desk.english.handout import chapters
from trionfi.engine.rules.inheritance.files import SUFFIX, find_variant, shipped_variants
from trionfi.engine.rules.load import Rules, load_rules
from trionfi.strategies import BUILT_IN

Data = dict[str, Any]


def built_in(strategy: str) -> str:
    """Any other name could be a plugin's, whose code a page must not get to run."""
    if strategy not in BUILT_IN:
        raise refusal(f"the workbench plays only the built-in players, and not `{strategy}`")
    return strategy


class Folder:
    """A game goes by its shipped name, or by its file's name with `.rules`."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._load = functools.lru_cache(maxsize=1)(lambda path, _version: load_rules(path, folder=self.root))

    def inside(self, name: str | Path) -> Path:
        if "\0" in str(name) or not (self.root / name).resolve().is_relative_to(self.root):
            raise refusal(f"`{name}` is outside the workbench's folder")
        return self.root / name

    def own(self, name: str) -> Path:
        if not re.fullmatch(rf'\w[^/\\:"\x00-\x1f]{{0,100}}\{SUFFIX}', name):
            raise refusal(f"`{name}` cannot be a rules file here", "Use letters, digits and dashes.")
        return self.inside(name)

    def path(self, name: str) -> Path:
        return find_variant(name) if name in shipped_variants() else self.own(name)

    def rules(self, name: str) -> Rules:
        """The same object while nothing that it may be made of has changed."""
        path = self.path(name)
        stamps = [(file, file.lstat().st_mtime_ns) for file in self.root.glob(f"*{SUFFIX}")]
        return self._load(path, (*stamps, read_text(path)))

    def games(self) -> Data:
        files = sorted(path.name for path in self.root.glob(f"*{SUFFIX}"))
        return {
            "folder": str(self.root),
            "files": files,
            "shipped": _shipped(),
            "players": [name for name in BUILT_IN if name != "learned"],
        }

    def read(self, name: str) -> str:
        return read_text(self.path(name))

    def explain(self, name: str) -> dict[str, list[str]]:
        return chapters(self.rules(name))

    def create(self, title: str, parent: str) -> str:
        self.path(parent)
        words = " ".join(re.findall(r"[\w',]+", title))
        name = self.own("-".join(re.findall(r"\w+", title.lower())) + SUFFIX).name
        reference = parent if parent in shipped_variants() else f'"{parent}"'
        return self._write_new(name, f'game: "{words}"\nextends: {reference}\n')

    def save(self, name: str, text: str, base: str) -> str:
        """Gives the file's name: a new one, if the file is no longer the `base` that the text began as."""
        path = self.own(name)
        if len(text.encode()) > MOST_BYTES:
            raise refusal(f"the text is larger than the limit of {MOST_BYTES // 1024} KB")
        if not path.exists() or read_text(path) not in (plain(base), plain(text)):
            return self._write_new(name, text)
        with tempfile.TemporaryDirectory(prefix=".", dir=self.root) as scratch:
            draft = Path(scratch, name)
            draft.write_text(text, encoding="utf-8")
            draft.chmod(path.stat().st_mode)
            draft.replace(path.resolve())
        return name

    def _write_new(self, name: str, text: str) -> str:
        others = (f"{Path(name).stem}-{number}{SUFFIX}" for number in itertools.count(2))
        taken = {*(each + SUFFIX for each in shipped_variants()), *(it.name for it in self.root.iterdir())}
        free = next(each for each in itertools.chain([name], others) if each not in taken)
        with self.own(free).open("x", encoding="utf-8") as file:
            file.write(text)
        return free

    def check(self, name: str, text: str) -> Data:
        assistant = Assistant(text, self.path(name))
        return {"notes": assistant.problems(), "inherited": assistant.inherited()}

    def complete(self, name: str, text: str, offset: int) -> list[Suggestion]:
        return Assistant(text, self.path(name)).completions(offset)

    def hover(self, name: str, text: str, offset: int) -> str:
        return Assistant(text, self.path(name)).hover(offset)

    def examples(self, name: str) -> list[Note]:
        """Those of the saved file that fail. They need the interpreter, which `check` does not wait for."""
        try:
            check_rules(self.rules(name))
        except RulesError as error:
            assistant = Assistant(self.read(name), self.path(name))
            return [assistant.note(problem) for problem in error.problems if not problem.is_warning]
        return []


@functools.cache
def _shipped() -> list[Data]:
    return [
        {"name": name, "title": title, "family": catalogue.family(name), "players": catalogue.players(name)}
        for name, title in catalogue.variants().items()
    ]
