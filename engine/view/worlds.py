"""What can be done with a sampled world. A docstring here is that word's documentation."""

from trionfi.engine.machine.chance import random_below, random_bits
from trionfi.engine.machine.flow import apply_move, step
from trionfi.engine.machine.offers import move_at
from trionfi.engine.machine.standing import lead_of, outcome_of, prospect_of, swing_of
from trionfi.engine.machine.state import GameState, Stream
from trionfi.engine.native.access import address_of
from trionfi.engine.native.calls import heed_signals
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Move, Phase, Seat
from trionfi.engine.view import sampling
from trionfi.engine.view.handles import SERIALS, WorldHandle, handle_of
from trionfi.engine.view.listing import Listing
from trionfi.engine.view.readers import checked_move, checked_seat, held_by, listed
from trionfi.engine.view.table_sampling import copy_past_positions
from trionfi.engine.view.viewpoint import Viewpoint


@routine
def sample_into(view: Viewpoint, world: Viewpoint) -> None:
    stream = view.streams[view.game.turn]
    sampling.sample(view.knowledge, view.game, world.game, stream)
    sampling.copy_position(world.start, world.game)
    for seat in range(view.game.rules.players):
        world.streams[seat].state = random_bits(stream)
    world.serial = (world.serial + 1) % SERIALS
    if world.serial % 256 == 0:  # a search can be long
        heed_signals()


@inline
def sample(view: Viewpoint) -> WorldHandle:
    """A world: this position, with all that the seat cannot see made up to fit all that it knows."""
    if not address_of(view.world):
        raise RuntimeError("a world cannot be sampled from another world")
    sample_into(view, view.world)
    return handle_of(view.world)


@routine
def imagined(view: Viewpoint) -> GameState:
    """For the built-in players: a sample to work in, which leaves a strategy's own world as it is."""
    game = view.appraisal.game
    if address_of(view.world):
        sampling.sample(view.knowledge, view.game, game, view.streams[view.game.turn])
    else:  # a world is made up already
        sampling.copy_position(game, view.game)
        copy_past_positions(game, view.game)
    return game


@inline
def is_over(world: Viewpoint) -> bool:
    """Whether the hand has been played out and scored."""
    return world.game.phase == Phase.SCORE


@inline
def play(world: Viewpoint, move: Move) -> None:
    """Make a legal move for the seat on turn. The world then shows the next seat's view."""
    apply_move(world.game, checked_move(world, move))


@routine
def _play_at_random(game: GameState, stream: Stream) -> None:
    while game.phase != Phase.SCORE:
        step(game, move_at(game, random_below(stream, game.move_count)))


@inline
def play_out(world: Viewpoint) -> None:
    """Finish the hand with random moves."""
    _play_at_random(world.game, world.streams[0])


@inline
def rewind(world: Viewpoint) -> None:
    """Go back to the position as it was sampled."""
    sampling.copy_position(world.game, world.start)


@inline
def hand_of(world: Viewpoint, seat: Seat) -> Listing:
    """That seat's cards in this world."""
    return listed(held_by(world.game, checked_seat(world, seat)))


@inline
def outcome(world: Viewpoint, seat: Seat) -> float:
    """Once it is over: 1, 0.5 or 0, as that seat would win, draw or lose if the game ended here."""
    return outcome_of(world.game, checked_seat(world, seat))


@inline
def lead(world: Viewpoint, seat: Seat) -> float:
    """Once it is over: how far that seat's score betters the others' mean. In a patience, its score."""
    return lead_of(world.game, checked_seat(world, seat))


@inline
def prospect(world: Viewpoint, seat: Seat) -> float:
    """Once it is over: a rough chance that that seat wins the whole game. After the last hand, `outcome`."""
    return prospect_of(world.game, checked_seat(world, seat), swing_of(world.start))
