"""Keeps compiled code between runs.

Numba's own cache misses an edit to a callee in another file, and has no lock. This one's folder is
named by a hash of every source that compiled code can reach, of the libraries and of the processor.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.registry import cpu_target

from trionfi.base.cache import cache_folder
from trionfi.engine import IMPORTED_SOURCES, sources_digest

_SETTINGS = ("OPT", "DEBUGINFO_DEFAULT", "DEBUG_JIT", "DEBUG_NRT")  # those of Numba's that change the code
_UNUSED_FOR = 30 * 24 * 3600  # seconds after which another version's folder is removed


def _fingerprint() -> str:
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = [getattr(numba.config, name) for name in _SETTINGS]
    return hashlib.sha256(repr((versions, settings, processor, IMPORTED_SOURCES)).encode()).hexdigest()[:20]


@functools.cache
def folder() -> Path | None:
    """None where nothing can be written: then each process compiles for itself."""
    return kept_folder("compiled", _fingerprint())


def kept_folder(kind: str, name: str) -> Path | None:
    """A folder in the cache, if there can be one. Long unused ones of its kind are removed."""
    home = cache_folder() / kind
    path = home / name
    try:
        path.mkdir(parents=True, exist_ok=True)
        (path / "lock").touch()
        for lock in home.glob("*/lock"):
            if lock.stat().st_mtime < time.time() - _UNUSED_FOR:
                shutil.rmtree(lock.parent, ignore_errors=True)
    except OSError:
        return path if path.is_dir() else None
    return path


@contextlib.contextmanager
def compiling(name: str) -> Iterator[None]:
    """Lets one process compile that while others who need it wait. Calls never go round, so nor do waits."""
    with contextlib.ExitStack() as stack:
        if path := folder():
            with contextlib.suppress(OSError):
                stack.enter_context(filelock.FileLock(path / f".{name}.lock"))
        yield


def fetch(name: str) -> Any:
    """What was kept under that name; None if nothing was, or it is damaged."""
    try:
        data = (path / name).read_bytes() if (path := folder()) else b""
    except OSError:
        return None
    checksum, content = data[:32], data[32:]
    return pickle.loads(content) if hashlib.sha256(content).digest() == checksum else None


def keep(name: str, value: object) -> None:
    """Nothing is kept once the sources have changed, since modules of both versions may be loaded."""
    if (path := folder()) and sources_digest() == IMPORTED_SOURCES:
        content, draft = serialize.dumps(value), path / f".{name}.{os.getpid()}"
        with contextlib.suppress(OSError):  # a full disk only costs another compile
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(path / name)
