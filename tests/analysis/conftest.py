import sys
from types import SimpleNamespace

import pytest

from trionfi import cli


@pytest.fixture
def trionfi(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit status and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["trionfi", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return run
