"""What the commands that let strategies play share: stopping, and telling of results and failures."""

import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

import typer

from trionfi.base.text import counted, printable
from trionfi.interrupts import INTERRUPTED, interrupt
from trionfi.runner.plans.shell import shell_line

if TYPE_CHECKING:
    from trionfi.runner.analysis.summary import Summary

_SOME_FAILED = 3  # the exit status
_MOST_FAILURES_SHOWN = 5


def this_command() -> str:
    """As it would be typed to go on, which must not remove what has been played."""
    return shell_line(["trionfi", *(word for word in sys.argv[1:] if word != "--fresh")])


@contextmanager
def playing() -> Iterator[None]:
    """Being terminated stops play as Ctrl-C does, and what a plugin prints is kept out of the results."""
    signal.signal(signal.SIGTERM, interrupt)
    try:
        with redirect_stdout(sys.stderr):
            yield
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None


def tell(found: Any, as_json: bool) -> None:
    """Print something that has `as_dict`: as JSON, or as its own text."""
    print(json.dumps(found.as_dict(), indent=1) if as_json else printable(str(found)))


def show(
    summary: "Summary", text: Callable[["Summary"], str], data: dict[str, Any] | None, less_luck: bool
) -> None:
    """Print a summary: as `text`, or as JSON after any `data`."""
    corrected = None
    if data is None:
        print(text(summary), flush=True)
    if less_luck:
        from trionfi.runner import luck

        corrected = luck.less_luck(summary.variants)
    if data is not None:
        more = {"less_luck": corrected.as_list()} if corrected else {}
        print(json.dumps(data | summary.as_dict() | more, indent=1))
    elif corrected:
        print(f"\n{corrected}")


@contextmanager
def ending_with(failures: list[str]) -> Iterator[None]:
    """After the results, or an error in showing them, tell of the pairings that failed."""
    try:
        yield
    finally:
        if failures:
            print(printable(_account(failures)), file=sys.stderr)
    if failures:
        raise typer.Exit(_SOME_FAILED)


def _account(failures: list[str]) -> str:
    shown = failures[:_MOST_FAILURES_SHOWN]
    where = "" if shown == failures else "; run.json lists them all"
    ending = f"{counted(len(failures), 'pairing')} failed{where}. Only finished games are in the results."
    return "\n" + "\n\n".join([*shown, f"{ending} To try again:\n    {this_command()}"])
