"""Starting a private Ray, or joining a cluster.

By default Ray listens on the machine's network address and asks cloud metadata services where it is,
even with usage statistics off. The private one does neither.
"""

import logging
import os
import re
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any
from unittest import mock

from trionfi.base.problems import refusal
from trionfi.runner.backends.choice import cores
from trionfi.runner.backends.ray_settings import ray_settings

_QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
_PRIVATE = _QUIET | {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback only
    "RAY_AUTH_MODE": "token",
    "RAY_prestart_worker_first_driver": "0",  # the pool asks for as many as it needs
    "RAY_enable_worker_prestart": "0",
}
# The first is the process that looks for a cloud. The others scale a cluster and pass on logs.
_UNWANTED = ("start_api_server", "start_monitor", "start_log_monitor")
_OBJECT_STORE_BYTES = 100 << 20  # only shards and reports go through it
_LONGEST_TEMP_PATH = 20  # Ray's sockets go below it, and their paths may have about 100 letters
_CLIENT_NEEDS = "ray:// needs `ray[client]` installed here and on the head, which serves it on port 10001."


def is_running() -> bool:
    """Whether this process already uses a Ray of the user's own."""
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


def has_died() -> bool:
    """Whether the private Ray has lost a process that it cannot do without. It would only wait for ever."""
    from ray._private import worker

    node: Any = worker._global_node
    return any(name in ("raylet", "gcs_server") for name, _ in node.dead_processes())


@contextmanager
def private_ray(cpus: int | None) -> Iterator[Any]:
    """A Ray on loopback that lasts as long as the block. Yields what `ray.init` returns."""
    settings = _PRIVATE | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    # The token is forgotten last: a thread of Ray's that still called with none would abort the process.
    with ray_settings(settings), _swept_folder() as folder, ExitStack() as stack:
        with mock.patch.multiple("ray._private.node.Node", **dict.fromkeys(_UNWANTED, mock.DEFAULT)):
            connection = _connected(
                "local",
                include_dashboard=False,
                num_cpus=cpus or _usable_cpus(),
                num_gpus=0,
                object_store_memory=_OBJECT_STORE_BYTES,
                _temp_dir=folder,
            )
            context = stack.enter_context(connection)
        yield context


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """A connection to a Ray cluster that somebody else has started."""
    is_client = address.startswith("ray://")
    if is_client and not find_spec("grpc"):
        raise refusal(f"cannot reach {address}: grpcio is not installed", _CLIENT_NEEDS)
    if found := re.fullmatch(r"(?:ray://)?\[?([^/\]]+)\]?:([0-9]+)", address):
        try:  # Ray would go on trying for minutes
            socket.create_connection((found[1], int(found[2])), timeout=10).close()
        except (OSError, OverflowError, UnicodeError) as error:
            mend = _CLIENT_NEEDS if is_client else ""
            raise refusal(f"no Ray cluster answers at {address}: {error}", mend) from None
    elif address != "auto":
        raise refusal(f"a Ray address is HOST:PORT, ray://HOST:PORT or auto, not `{address}`")
    quiet = {name: os.environ.get(name, value) for name, value in _QUIET.items()}
    with ray_settings(quiet), _connected(address):
        yield


def _usable_cpus() -> int:
    """Ray's own count heeds a container's quota, but rounds it down to 0, and overlooks affinity."""
    from ray._private import utils

    logging.getLogger("ray").setLevel(logging.ERROR)  # as `ray.init` is about to; it warns of any quota
    return max(1, min(cores(), int(utils.get_num_cpus())))


@contextmanager
def _connected(address: str, **options: Any) -> Iterator[Any]:
    import ray
    from ray.job_config import JobConfig

    if not address.startswith("ray://"):
        # For any but a client's job, Ray puts the working folder first on its workers' sys.path,
        # where a user's `statistics.py` would hide the library.
        options["job_config"] = JobConfig(_client_job=True)
    on_terminate = signal.getsignal(signal.SIGTERM)
    # Whatever `log_to_driver` says, Ray prints its own account of each dead worker, and on stdout.
    with mock.patch("ray._private.worker.print_to_stdstream", lambda *_, **__: None), ExitStack() as stack:
        stack.callback(ray.shutdown)
        try:
            context = ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except Exception as error:  # Ray raises many kinds, the plain one too
            advice = "With --workers 0 the games are played without it."
            raise refusal(f"cannot use Ray: {error}", advice) from error
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)  # Ray has put in its own
        yield context


@contextmanager
def _swept_folder() -> Iterator[str]:
    """A temporary folder for Ray, which the janitor removes along with Ray's processes."""
    is_short = len(tempfile.gettempdir()) <= _LONGEST_TEMP_PATH or os.name == "nt"
    folder = tempfile.mkdtemp(prefix="ray", dir=None if is_short else "/tmp")
    command = [sys.executable, "-P", "-m", "trionfi.runner.backends.janitor", folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        yield folder
