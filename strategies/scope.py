"""Keeps a plugin's modules apart from all others of the same names, and notes each file that it reads."""

import atexit
import functools
import gc
import hashlib
import importlib
import os
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import machinery, util
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, ClassVar, TypeVar

_Result = TypeVar("_Result")
_SYSTEM = ("/dev", "/etc", "/proc", "/sys")
_OURS = ("", ".desk", ".engine", ".grammar", ".runner", ".strategies", ".variants")

_thread = threading.local()


class Scope:
    """A plugin's own `sys.path` and local modules, which are in force only while its code runs."""

    current: ClassVar["Scope | None"] = None

    def __init__(self, path: Sequence[str], working_folder: Path | None = None) -> None:
        _listen()
        atexit.unregister(gc.freeze)  # the command's quick exit would not flush a plugin's open files
        importlib.invalidate_caches()
        self.path = list(path)
        self.modules: dict[str, ModuleType] = {}
        self.read: dict[Path, str] = {}  # each file's digest when it was first read. Not those that it wrote.
        self.changed: set[Path] = set()  # those that held something else when it read them again
        self.unpickled: set[str] = set()  # the modules that its pickles name
        self._written: set[Path] = set()
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._working_folder = working_folder
        self._names = set(local_modules())  # under which it must not find the modules of others
        self._outside: tuple[list[str], dict[str, ModuleType], str, int]

    def call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        if Scope.current is self:
            return function(*arguments)
        outer = switch(self)
        try:
            return function(*arguments)
        finally:
            if not getattr(_thread, "lingers", False):
                switch(outer)

    @property
    def is_outdated(self) -> bool:
        return any(digest_of(file) != digest for file, digest in self.read.items())

    def note(self, file: Path) -> None:
        """Count a file as read."""
        if file in self._written or not file.is_file():
            return
        status = file.stat()
        if self._stamps.get(file) != (stamp := (status.st_ctime_ns, status.st_size)):
            self._stamps[file] = stamp
            if self.read.setdefault(file, digest := digest_of(file)) != digest:
                self.changed.add(file)

    def _enter(self) -> None:
        hidden, folder = {}, ""
        if self._names:
            hidden = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(self.modules)
        if self._working_folder:
            folder = str(Path.cwd())
            os.chdir(self._working_folder)
        self._outside = sys.path, hidden, folder, len(sys.modules)
        sys.path = self.path

    def _leave(self) -> None:
        self.path = sys.path
        sys.path, hidden, folder, count = self._outside
        if len(sys.modules) > count:
            self._names |= local_modules().keys() & list(sys.modules)[count:]
        if self._names:
            self.modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
            sys.modules.update(hidden)
        if folder:
            os.chdir(folder)

    def _opening(self, file: Path, flags: int) -> None:
        if file.parent.name == "__pycache__":
            if file.suffix == ".pyc":  # it can miss a quick edit, so Python is sent to the source
                raise FileNotFoundError(file)
        elif flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL):
            self._written.add(file)
            self.read.pop(file, None)
        else:
            self.note(file)


def switch(scope: Scope | None) -> Scope | None:
    """Put a scope in force, or none. Returns the one that was."""
    outer, Scope.current = Scope.current, None
    if outer:
        outer._leave()
    if scope:
        scope._enter()
    Scope.current = scope
    return outer


@contextmanager
def lingering() -> Iterator[None]:
    """Lets a scope stay in force while only the engine runs between moves, since switching is slow."""
    outer, _thread.lingers = Scope.current, True
    try:
        yield
    finally:
        _thread.lingers = False
        switch(outer)


def absolute(path: Path | str) -> Path:
    """Without `..`, but with its links, since a plugin will ask for it by this name again."""
    return Path(os.path.normpath(Path(path).absolute()))


def digest_of(file: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


@functools.lru_cache(maxsize=1 << 14)
def is_local(file: str) -> bool:
    """Whether a path is the user's, and not of Python, an installed package, trionfi or the system."""
    is_installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not (is_installed or (file + os.sep).startswith(_foreign_folders()))


@functools.cache
def _foreign_folders() -> tuple[str, ...]:
    ours = (util.find_spec(f"trionfi{part}") for part in _OURS)
    folders = [folder for spec in ours if spec for folder in spec.submodule_search_locations or ()]
    folders += [sysconfig.get_path("stdlib"), str(Path(sys.base_prefix, "DLLs")), *_SYSTEM]
    return ("<frozen", *(folder + os.sep for folder in folders))


def local_modules() -> dict[str, ModuleType]:
    """The user's imported modules, but for packages with machine code, which cannot be imported twice."""
    found, fixed = {}, {"__main__", "__mp_main__", "trionfi"}
    for name, module in list(sys.modules.items()):
        if (place := place_of(module)) and is_local(place):
            found[name] = module
            if place.endswith(tuple(machinery.EXTENSION_SUFFIXES)):
                fixed.add(name.partition(".")[0])
    return {name: module for name, module in found.items() if name.partition(".")[0] not in fixed}


def place_of(module: object) -> str:
    """A module's file, or a namespace package's first folder; else nothing."""
    with suppress(AttributeError, KeyError, TypeError):
        known: Mapping[str, Any] = object.__getattribute__(module, "__dict__")  # a lazy module stays asleep
        return os.fspath(known.get("__file__") or next(iter(known["__path__"]), ""))
    return ""


@functools.cache
def _listen() -> None:
    _foreign_folders()
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "pickle.find_class") or not (scope := Scope.current):
        return
    if isinstance(arguments[0], int) or not _is_for_the_plugin(sys._getframe(1)):
        return
    if event != "open":
        scope.unpickled.add(arguments[0])
    elif is_local(str(file := absolute(os.fsdecode(arguments[0])))):
        scope._opening(file, arguments[2])


def _is_for_the_plugin(frame: FrameType | None) -> bool:
    """Not what trionfi does, a library does as it is imported, or a warning does to quote a line."""
    while frame:
        code, package = frame.f_code, str(frame.f_globals.get("__name__")).partition(".")[0]
        if code is Scope.call.__code__ or is_local(code.co_filename):
            return True
        if package in ("trionfi", "linecache") or code.co_name == "<module>":
            return False
        frame = frame.f_back
    return False
