import os

import pytest

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Compile once, so that no test with a deadline waits for it."""
    from trionfi.engine.batch import warm
    from trionfi.engine.rules.load import load_rules
    from trionfi.strategies.loading import load_strategy

    warm()
    for player in ("random", lambda view: view.moves[0]):
        load_strategy(player).prepare(load_rules("war"))
