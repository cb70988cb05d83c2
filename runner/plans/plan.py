"""What a tournament is to play."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from trionfi.base.problems import did_you_mean, mistake
from trionfi.base.text import fold, numeral
from trionfi.engine.play.given import GivenDeals
from trionfi.engine.rules.basics import LARGEST_SEED
from trionfi.runner.plans.shell import shell_line
from trionfi.runner.plans.values import read_count, read_precision

ROUND_ROBIN, FIELD = "round robin", "field"
DEFAULT_DEALS = 10_000
DEFAULT_DEALS_FOR_PRECISION = 1_000_000_000
DEFAULT_TIMEOUT = 60.0


@dataclass(frozen=True)
class Sweep:
    """Variants that are played with every combination of some values."""

    variants: Sequence[str] = ()
    vary: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """A tournament. `settings` and `vary` apply to every variant, those of the `sweeps` too."""

    variants: Sequence[str] = ()  # shipped names, paths and globs
    strategies: Sequence[str] = ("random",)
    deals: int | None = None
    seed: int = 0
    settings: Mapping[str, str] = field(default_factory=dict)
    vary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    sweeps: Sequence[Sweep] = ()
    pairing: str = ROUND_ROBIN  # or FIELD: the first strategy meets each of the others
    self_play: bool = False  # each of several strategies also plays itself
    precision: float | None = None
    record_moves: bool = False
    timeout: float = DEFAULT_TIMEOUT  # seconds that one decision may take; 0 for any
    folder: Path | None = None  # what relative paths start from, if not the working folder
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # strategies given as objects
    texts: Mapping[str, str] = field(default_factory=dict)  # the rules of variants given as objects
    deals_from: GivenDeals | None = None
    paired: bool = False  # `precision` is that of the differences, and not of each pairing's win rates

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= LARGEST_SEED:
            raise mistake(None, f"the seed is {self.seed}, and must lie between 0 and {LARGEST_SEED}")
        if not 0 <= self.timeout <= 10**6:
            raise mistake(None, f"the timeout is {numeral(self.timeout)}, and must be 0 to 1,000,000 seconds")
        if not self.strategies:
            raise mistake(None, "the plan names no strategy")

    def given(self, **options: Any) -> "Plan":
        """With a command's options, as they were typed. None and False are options that were left out.

        A name that they set is no longer varied, and one that they vary is no longer set.
        """
        read = {
            name: _READERS[name](value) if name in _READERS else value
            for name, value in options.items()
            if value is not None and value is not False
        }
        assigned, varied = read.get("settings", {}), read.get("vary", {})
        settings = {name: value for name, value in self.settings.items() if name not in varied} | assigned
        vary = {name: values for name, values in self.vary.items() if name not in assigned} | varied
        return replace(self, **(read | {"settings": settings, "vary": vary}))

    @property
    def own_precision(self) -> float | None:
        """At which each pairing stops by itself."""
        return None if self.paired else self.precision

    @property
    def most_deals(self) -> int:
        return self.deals or (DEFAULT_DEALS_FOR_PRECISION if self.precision else DEFAULT_DEALS)

    def as_data(self) -> dict[str, Any]:
        data = asdict(replace(self, deals=self.most_deals, functions={}, deals_from=None))
        del data["functions"], data["texts"]
        given = self.deals_from and self.deals_from.name
        return data | {"folder": self.folder and str(self.folder), "deals_from": given}

    def command(self, *more: str, verb: str = "run") -> str:
        """The shell command for this plan. Sweeps can only be said in a plan file."""
        words = ["trionfi", verb, *self.variants]
        if verb == "run":
            for strategy in self.strategies:
                words += ["-s", strategy]
        for name, value in self.settings.items():
            words += ["--set", f"{name}={value}"]
        for name, values in self.vary.items():
            words += ["--vary", f"{name}={','.join(values)}"]
        words += ["--seed", str(self.seed)]
        words += ["--deals", str(self.deals)] if self.deals else []
        words += ["--deals-from", self.deals_from.name] if self.deals_from else []
        words += ["--pairing", self.pairing] if self.pairing != ROUND_ROBIN else []
        words += ["--self-play"] if self.self_play else []
        words += ["--precision", str(self.precision)] if self.precision else []
        words += ["--paired"] if self.paired else []
        words += ["--record", "moves"] if self.record_moves else []
        words += ["--timeout", numeral(self.timeout)] if self.timeout != DEFAULT_TIMEOUT else []
        return shell_line([*words, *more])


@dataclass(frozen=True)
class Venue:
    """Where a plan is played, and where its results go."""

    out: str | os.PathLike[str] | None = None
    workers: int | None = None
    address: str | None = None
    command: str = ""  # the shell command that goes on after an interruption, if one was typed
    fresh: bool = False  # what `out` holds is removed first


def read_pairing(text: str) -> str:
    name = fold(text.replace("-", " ").replace("_", " "))
    if name in (FIELD, "one against the field"):
        return FIELD
    if name == ROUND_ROBIN:
        return ROUND_ROBIN
    mend = did_you_mean(name, ("round-robin", FIELD), f"It is `round-robin` or `{FIELD}`.")
    raise mistake(None, f"`{text}` is not a way of pairing strategies", mend)


def read_record(text: str) -> bool:
    """Whether moves are to be recorded."""
    if fold(text) not in ("games", "moves"):
        raise mistake(None, f"cannot record `{text}`", "Record `games`, the default, or `moves` as well.")
    return fold(text) == "moves"


_READERS: dict[str, Callable[[Any], Any]] = {
    "deals": read_count,
    "deals_from": GivenDeals.of,
    "pairing": read_pairing,
    "precision": read_precision,
    "record_moves": read_record,
}
