"""Reads a strategy's options, such as `sims=2000,aim=win`, against its parameters."""

import contextlib
import inspect
import math
from enum import Enum
from typing import Any

from trionfi.engine.strategy import Strategy
from trionfi.grammar.problems import TrionfiError, did_you_mean

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_LARGEST_WHOLE = 2**53


def read_options(strategy: Strategy, given: dict[str, str]) -> dict[str, Any]:
    """Every option's value, in the order of the parameters. Each takes the type of its default."""
    parameters = strategy.parameters
    named = {
        each.name: each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    }
    for name in given:
        if name not in named and not any(each.kind == each.VAR_KEYWORD for each in parameters):
            known = f"Its options are: {', '.join(named)}." if named else "It has none."
            raise TrionfiError(
                f"`{strategy.name}` has no option `{name}`. {did_you_mean(name, named, known)}"
            )
    options = {name: _guessed(text) for name, text in given.items() if name not in named}
    for name, parameter in named.items():
        if name in given:
            options[name] = _converted(strategy, parameter, given[name])
        elif parameter.default is parameter.empty:
            raise TrionfiError(f"`{strategy.name}` needs the option `{name}`: add `:{name}=…` to its name.")
        else:
            options[name] = parameter.default
    return options


def _converted(strategy: Strategy, parameter: inspect.Parameter, text: str) -> Any:
    kind: Any = parameter.annotation
    if not isinstance(kind, type) or kind is parameter.empty:
        kind = type(parameter.default)
        if kind is int and isinstance(_guessed(text), float) and not float(text).is_integer():
            kind = float  # a default of `1` need not mean that only whole numbers will do
    try:
        if issubclass(kind, Enum):
            wanted = " or ".join(member.name.lower() for member in kind)
            return {member.name.lower(): member for member in kind}[text.lower()]
        if kind is bool:
            wanted = "true or false"
            return _TRUTH[text.lower()]
        if kind in (int, float):
            wanted = "a whole number" if kind is int else "a number"
            number = float(text)
            if not math.isfinite(number) or (kind is int and (number % 1 or abs(number) > _LARGEST_WHOLE)):
                raise ValueError(text)
            return kind(number)
    except (KeyError, ValueError):
        raise TrionfiError(
            f"the option `{parameter.name}` of `{strategy.name}` is {wanted}, not `{text}`."
        ) from None
    return text if kind is str else _guessed(text)


def _guessed(text: str) -> Any:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text
