"""Ray's settings, which it reads from the environment once and then keeps in the process."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any


@contextmanager
def ray_settings(values: Mapping[str, str]) -> Iterator[None]:
    """Ray goes by `values` in the block and not after it, even if a notebook has imported it already."""
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        _read_again()
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        _read_again()


def _read_again() -> None:
    constants: Any = import_module("ray._private.ray_constants")
    constants.ENABLE_RAY_CLUSTER = constants.env_bool(
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", not constants.IS_WINDOWS_OR_OSX
    )
    constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = constants.env_bool("RAY_ENABLE_UV_RUN_RUNTIME_ENV", True)
    core = import_module("ray._raylet")
    core.Config.initialize("")  # RAY_AUTH_MODE is among these
    core.AuthenticationTokenLoader.instance().reset_cache()
