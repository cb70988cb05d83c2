"""What stands behind a view: one seat's place at a game, with its memory."""

from typing import Annotated

from trionfi.engine.machine.loader import Loaded
from trionfi.engine.machine.state import LONGEST_HISTORY, ByCard, Game, Stream
from trionfi.engine.native.layout import Pointer
from trionfi.engine.native.memory import Struct
from trionfi.engine.rules.basics import MOST_MATCHES
from trionfi.engine.solver.search import Solution
from trionfi.engine.view.appraisal import Appraisal
from trionfi.engine.view.knowledge import Knowledge

MOST_OPTIONS = 16


class Viewpoint(Struct):
    game: Pointer[Game]
    stream: Stream
    moves: int  # made in this game
    choices: int  # of those, how many had an alternative
    policy: int  # the address of the compiled function that chooses
    function: int  # the `id` of the Python function that it asks, if any
    options: Annotated[list[float], MOST_OPTIONS]

    knowledge: Pointer[Knowledge]
    appraisal: Pointer[Appraisal]
    solution: Pointer[Solution]
    is_solved: bool
    world: Pointer["Viewpoint"]  # where compiled code samples into
    # Only in a world:
    start: Pointer[Game]
    serial: int  # counts the samples, so that an outdated one is noticed

    table: ByCard[int]
    history: Annotated[list[int], LONGEST_HISTORY]
    listed: Annotated[list[int], MOST_MATCHES]  # for handing lists to Python


class Viewpoints:
    """Makes the viewpoints of one game. Only one seat chooses at a time, so they share their workspace."""

    def __init__(self, loaded: Loaded, game: Game) -> None:
        self._loaded, self._game = loaded, game
        self._knowledge, self._appraisal = Knowledge(), Appraisal()
        self._appraisal.game = loaded.new_game()
        self._world = self.world()

    def seat(self) -> Viewpoint:
        viewpoint = Viewpoint()
        viewpoint.game, viewpoint.world = self._game, self._world
        viewpoint.knowledge, viewpoint.appraisal = self._knowledge, self._appraisal
        return viewpoint

    def world(self) -> Viewpoint:
        world = Viewpoint()
        world.game, world.start = self._loaded.new_game(), self._loaded.new_game()
        world.appraisal = self._appraisal
        return world
