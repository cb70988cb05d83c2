"""`learned`."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from trionfi.base.problems import refusal
from trionfi.engine.native.access import struct_at
from trionfi.engine.players.player import Player
from trionfi.engine.players.strategy import strategy
from trionfi.engine.rules.basics import Move, Seat
from trionfi.engine.rules.load import Rules
from trionfi.engine.view.handles import behind
from trionfi.engine.view.interface import View, Window
from trionfi.strategies.learning.file import Trained, read_content, read_trained
from trionfi.strategies.learning.network import LAYERS, Network, draw, new_network, point, rate
from trionfi.strategies.options import note, read_options

_network_at = struct_at(Network)


@strategy(compiled=True)
def learned(view: View, file: int, temperature: float) -> Move:
    """Plays by the network that `trionfi train` has written: `learned:file=FILE`."""
    if len(view.moves) == 1:
        return view.moves[0]
    rate(_network_at(file), behind(view))
    return view.moves[draw(_network_at(file), behind(view), temperature)]


@dataclass(frozen=True, eq=False)
class LearnedPlayer(Player):
    trained: Trained = field(kw_only=True)

    def prepare(self, rules: Rules) -> None:
        learnt = self.trained.about
        if misfit := self.trained.misfit(rules):
            raise refusal(
                f"`{self.spec}` cannot play {rules.name}: it learnt {learnt.variant}, and {misfit}",
                "Train one for these rules. With --from, that starts from what this one knows.",
            )
        if learnt.rules != rules.text:
            note(f"note: `{self.spec}` learnt {learnt.variant}, and does not know how {rules.name} differs")
        super().prepare(rules)

    def sit(self, window: Window, seat: Seat, decider: object = None) -> object:
        super().sit(window, seat)
        network = decider if isinstance(decider, Network) else new_network(window.rules)
        point(network, {name: self.trained.weights[name] for name in LAYERS})
        window.viewpoint.chairs[seat].options[0] = int(network)  # compiled code gets this for `file`
        return network


def from_file(spec: str, given: dict[str, str], folder: Path | None, data: bytes) -> LearnedPlayer:
    """It is pinned by the file's content, of which `data` may be a copy."""
    if not (data or given.get("file")):
        raise refusal("`learned` needs a file: `learned:file=FILE`", "`trionfi train` writes one.")
    path = (folder or Path()) / Path(given.get("file", "")).expanduser()
    data = data or read_content(path)
    trained = read_trained(data, path)
    options = read_options(learned, {"temperature": str(trained.about.temperature)} | given | {"file": "0"})
    if options["temperature"] < 0:
        raise refusal("the option `temperature` of `learned` cannot be below 0")
    return LearnedPlayer(spec, learned, options, hashlib.sha256(data).hexdigest(), data=data, trained=trained)
