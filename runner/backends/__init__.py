"""Places where shards are played: this process, a child process, or Ray."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # the janitor needs none of the engine
    from trionfi.runner.shards.messages import Lost, Report, Shard


class BackendLostError(Exception):
    """No worker is left, and none can be started."""


class Backend(Protocol):
    """Some workers."""

    @property
    def workers(self) -> int:
        """How many there are, or soon will be."""

    @property
    def idle(self) -> int:
        """How many could start a shard now."""

    @property
    def shares_disk(self) -> bool:
        """Whether they see the driver's files."""

    def start(self, shard: Shard) -> None:
        """Hand a shard to an idle worker."""

    def collect(self) -> list[tuple[Shard, Report | Lost]]:
        """Wait a while, and return the shards that have ended."""
