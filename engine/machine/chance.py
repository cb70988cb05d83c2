"""Random numbers. Streams are keyed by SplitMix64, and run as wyrand."""

from trionfi.engine.machine.state import GameState, Stream
from trionfi.engine.native.bits import (
    count,
    multiply_high,
    shift_down,
    signed,
    wrapping_add,
    wrapping_multiply,
)
from trionfi.engine.native.nth import nth
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import Card, Cards

_STEP = signed(0x9E3779B97F4A7C15)
_FIRST_MIXER = signed(0xBF58476D1CE4E5B9)
_SECOND_MIXER = signed(0x94D049BB133111EB)
_STREAM_STEP = signed(0xA0761D6478BD642F)
_STREAM_MIXER = signed(0xE7037ED1A0B428DB)

# A deal's streams are numbered. Each hand and attempt has one for its shuffle, and one for its battle.
SEAT_STREAMS = 0
SHUFFLE_STREAMS = 1 << 32
BATTLE_STREAMS = 2 << 32


@inline
def _mix(bits: int) -> int:
    bits = wrapping_multiply(bits ^ shift_down(bits, 30), _FIRST_MIXER)
    bits = wrapping_multiply(bits ^ shift_down(bits, 27), _SECOND_MIXER)
    return bits ^ shift_down(bits, 31)


@inline
def derive(key: int, number: int) -> int:
    """A key of its own for each number."""
    return _mix(wrapping_add(key, wrapping_multiply(wrapping_add(number, 1), _STEP)))


@inline
def hand_stream(game: GameState, purpose: int) -> int:
    return derive(game.deal_key, purpose | (game.attempt << 16) | game.hand_number)


@inline
def random_bits(stream: Stream) -> int:
    state = stream.state = wrapping_add(stream.state, _STREAM_STEP)
    return multiply_high(state, state ^ _STREAM_MIXER) ^ wrapping_multiply(state, state ^ _STREAM_MIXER)


@inline
def random_below(stream: Stream, limit: int) -> int:
    """Uniform to within limit / 2**64."""
    return multiply_high(random_bits(stream), limit)


@inline
def random_card(stream: Stream, cards: Cards) -> Card:
    return nth(cards, random_below(stream, count(cards)))
