"""Strategies packed up with their source, for workers that cannot see the user's files."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from trionfi.strategies.loading import Player


@dataclass(frozen=True)
class PackedStrategy:
    """What it takes to load a strategy in another process."""

    spec: str
    source_hash: str
    file: Path | None = None  # None for a built-in
    sources: tuple[tuple[str, bytes], ...] = ()  # `file` and its helpers, by path from its folder

    def unpack(self, scratch: Path) -> "Player":
        """Load it from the user's own files if they are here and unchanged, or else from copies."""
        from trionfi.strategies.loading import load_strategy

        if self.file is None:
            return load_strategy(self.spec)
        folder = self.file.parent
        if not all(_holds(folder / name, source) for name, source in self.sources):
            folder = scratch / self.source_hash
            for name, source in self.sources:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(source)
        return load_strategy(self.spec, file=folder / self.file.name)


def pack(spec: str, folder: Path | None) -> tuple["Player", PackedStrategy]:
    """Load a strategy whose path, if it has one, starts from `folder`."""
    from trionfi.strategies.loading import load_strategy

    path = plugin_path(spec)
    player = load_strategy(spec, file=folder / path) if folder and path else load_strategy(spec)
    if player.file is None:
        return player, PackedStrategy(spec, player.source_hash)
    file = player.file.absolute()
    helpers = [(each.relative_to(file.parent).as_posix(), each.read_bytes()) for each in _helpers(file)]
    digest = hashlib.sha256(repr((player.source_hash, helpers)).encode()).hexdigest()
    sources = ((file.name, file.read_bytes()), *helpers)
    return player, PackedStrategy(spec, digest if helpers else player.source_hash, file, sources)


def plugin_path(spec: str) -> str | None:
    """The `file.py` of `file.py:function`."""
    found = re.match(r"(.+?\.py)(:|$)", spec, re.IGNORECASE)
    return found[1] if found else None


def _helpers(file: Path) -> list[Path]:
    return []


def _holds(path: Path, source: bytes) -> bool:
    try:
        return path.read_bytes() == source
    except OSError:
        return False
