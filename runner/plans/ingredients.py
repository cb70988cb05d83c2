"""Finds what a plugin may use later, from its source and its declaration, without running it."""

import ast
import functools
import glob
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from trionfi.base.problems import refusal
from trionfi.engine.players.strategy import Strategy
from trionfi.strategies.scope import absolute, is_local

_distributions = functools.lru_cache(maxsize=1)(lambda _state: metadata.packages_distributions())


def imports_in(files: Iterable[Path]) -> set[str]:
    """The modules that these import anywhere, each also with the names that are taken from it."""
    names: set[str] = set()
    for node in _nodes(files):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names


def texts_in(files: Iterable[Path]) -> set[str]:
    constants = (node.value for node in _nodes(files) if isinstance(node, ast.Constant))
    return {value for value in constants if isinstance(value, str)}


def _nodes(files: Iterable[Path]) -> Iterable[ast.AST]:
    for file in files:
        if file.suffix == ".py":
            with suppress(SyntaxError, ValueError, OSError):
                yield from ast.walk(ast.parse(file.read_bytes()))


def helpers(imports: set[str], folders: Sequence[Path]) -> set[Path]:
    """The modules and whole packages of these names in the user's `folders`, and those that they import."""
    found: set[Path] = set()
    while imports:
        new: set[Path] = set()
        for name in _top_level(imports):
            places = (_module_files(folder / name) for folder in folders if is_local(str(folder)))
            new |= next(filter(None, places), set()) - found
        found |= new
        imports = imports_in(new)
    return found


def _module_files(module: Path) -> set[Path]:
    files = module.rglob("*.py") if (module / "__init__.py").is_file() else [Path(f"{module}.py")]
    return set(filter(Path.is_file, files))


def _top_level(imports: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in imports if name} - {"trionfi", *sys.stdlib_module_names}


def packages(imports: Iterable[str]) -> dict[str, str]:
    """The versions of the installed packages that hold these modules."""
    if not (names := _top_level(imports) - {"__main__"}):
        return {}
    known = _distributions(tuple(each.stat().st_mtime_ns for each in map(Path, sys.path) if each.is_dir()))
    return versions(package for name in names for package in known.get(name, ()))


def versions(names: Iterable[str]) -> dict[str, str]:
    """Of those that are installed."""
    found = {}
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def declared(strategy: Strategy, folder: Path) -> set[Path]:
    """The files of `@strategy(files=…)`."""
    found = set()
    for pattern in strategy.files:
        matches = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207  (it may be absolute)
        paths = [absolute(folder / match) for match in (pattern, *matches)]
        files = {each for path in paths for each in (path, *path.rglob("*")) if each.is_file()}
        if not files:
            raise refusal(
                f"the strategy `{strategy.name}` declares `{pattern}`, and {folder} has no such file"
            )
        found |= {file for file in files if file.parent.name != "__pycache__"}
    return found


def mentioned(texts: set[str], folders: Iterable[Path]) -> set[Path]:
    """The files inside `folders` that these texts name, as paths or modules, alone or after a subfolder."""
    texts = {text for text in texts if text.strip("./\\") and "\n" not in text}
    names = texts | {f"{text.replace('.', '/')}.py" for text in texts}
    found = set()
    for folder in folders:
        for place in {folder, *filter(os.path.isdir, (folder / text for text in texts))}:
            paths = map(absolute, filter(os.path.isfile, (place / name for name in names)))
            found |= {path for path in paths if path.is_relative_to(folder) and os.access(path, os.R_OK)}
    return found
