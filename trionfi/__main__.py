"""`trionfi` and `python -m trionfi`. Nothing slow is imported before Ctrl-C is taken care of."""

import atexit
import gc
import signal
import sys

from trionfi.interrupts import INTERRUPTED, watch_for_interrupts


def main() -> None:
    try:
        watch_for_interrupts()
        # Sifting the libraries' many objects for garbage would take a quarter of a short command's time.
        gc.set_threshold(20_000)
        atexit.register(gc.freeze)
        from trionfi import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would print it while it shuts down


if __name__ == "__main__":
    main()
