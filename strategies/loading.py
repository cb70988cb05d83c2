"""Finds a strategy by what the user calls it: a built-in, an entry point, a module or a file."""

import contextlib
import functools
import hashlib
import importlib
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

from trionfi.engine.players import Player
from trionfi.engine.strategy import Strategy
from trionfi.grammar.problems import TrionfiError, did_you_mean
from trionfi.strategies import BUILT_IN, MOST_SIMULATIONS
from trionfi.strategies.options import read_options

ENTRY_POINTS = "trionfi.strategies"
_OPTIONS = re.compile(r"(.*?):(\w+\s*=.*)", re.S)


def load_strategy(spec: str | Callable[..., Any], file: Path | None = None) -> Player:
    """`spec` is `name`, `file.py:function` or `module:function`, then any `:option=value,…`; or a function.

    `file` is a copy of the plugin's source, to read instead of looking for it.
    """
    if not isinstance(spec, str):
        found = spec if isinstance(spec, Strategy) else Strategy(spec)
        return Player(found.name, found, read_options(found, {}))
    name, given = _split(spec)
    found, source = _find(name, file)
    options = read_options(found, given)
    if source is None and not 1 <= options.get("sims", 1) <= MOST_SIMULATIONS:
        raise TrionfiError(f"`sims` goes from 1 to the limit of {MOST_SIMULATIONS:,}, in `{spec}`.")
    # A built-in is pinned by the play version, and its source may be tidied without changing a game.
    text = source.read_bytes() if source else f"built-in {found.name}".encode()
    return Player(spec, found, options, hashlib.sha256(text).hexdigest(), source)


def _split(spec: str) -> tuple[str, dict[str, str]]:
    found = _OPTIONS.fullmatch(spec)
    if not found:
        return spec.strip(), {}
    pairs = (option.partition("=") for option in re.split(r"[,:]\s*(?=\w+\s*=)", found[2]))
    return found[1].strip(), {name.strip(): value.strip() for name, _, value in pairs}


def _find(name: str, file: Path | None) -> tuple[Strategy, Path | None]:
    if name.lower() in BUILT_IN:
        return getattr(importlib.import_module(BUILT_IN[name.lower()]), name.lower()), None
    installed = {
        point.name: f"{point.module}:{point.attr}" for point in metadata.entry_points(group=ENTRY_POINTS)
    }
    where, colon, attribute = installed.get(name, name).rpartition(":")
    if name.endswith(".py"):
        where, attribute = name, ""
    elif not colon and file:  # an entry point that is not installed here
        where, attribute = str(file), name
    elif not colon or where.lower() in BUILT_IN:
        known = [*BUILT_IN, *installed]
        mend = f"There are: {', '.join(known)}, and your own as `file.py:function`."
        mend += " Options go like `ismcts:sims=200`."
        raise TrionfiError(
            f"there is no strategy called `{name}`. {mend if colon else did_you_mean(name, known, mend)}"
        )
    module = _module(where, file)
    return _pick(module, attribute, where), Path(module.__file__) if module.__file__ else None


def _module(where: str, file: Path | None) -> ModuleType:
    if where.endswith(".py") or "/" in where:
        path = (file or Path(where)).expanduser()
        if not path.is_file():
            raise TrionfiError(f"there is no file {path} to read a strategy from.")
        return _run_file(path.resolve(), path.read_bytes())
    try:
        with _reporting(where), _importing_from(Path.cwd()):
            module = importlib.import_module(where)
    except TrionfiError:
        if file is None:
            raise
        return _run_file(file.resolve(), file.read_bytes())
    is_same = file is None or (module.__file__ and Path(module.__file__).read_bytes() == file.read_bytes())
    return module if is_same or file is None else _run_file(file.resolve(), file.read_bytes())


@functools.lru_cache(maxsize=64)
def _run_file(path: Path, source: bytes) -> ModuleType:
    """From the source itself, since cached bytecode can miss a quick edit."""
    module = ModuleType(f"trionfi_plugin_{hashlib.sha256(source).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with _reporting(str(path)), _importing_from(path.parent):
        exec(compile(source, path, "exec"), module.__dict__)
    return module


@contextlib.contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


@contextlib.contextmanager
def _reporting(where: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == where
        ]
        cause = "".join(traceback.format_exception_only(error)).strip()
        raise TrionfiError(f"cannot load {where}{f', line {lines[-1]}' if lines else ''}:\n{cause}") from None


def _pick(module: ModuleType, attribute: str, where: str) -> Strategy:
    marked = {name: value for name, value in vars(module).items() if isinstance(value, Strategy)}
    own = [name for name, value in marked.items() if value.body.__module__ == module.__name__]
    found = marked[own[0]] if not attribute and len(own) == 1 else getattr(module, attribute, None)
    if not callable(found):
        mend = did_you_mean(
            attribute, own, f"Name one of: {', '.join(own)}." if own else "Mark one with `@strategy`."
        )
        what = f"has no strategy `{attribute}`" if attribute else "needs the strategy's name after a colon"
        raise TrionfiError(f"{where} {what}. {mend}")
    found = found if isinstance(found, Strategy) else Strategy(found)
    if inspect.isclass(found.body) and "__call__" not in dir(found.body):
        raise TrionfiError(
            f"the class `{found.name}` needs a method `__call__(self, view)` that returns a move."
        )
    return found
