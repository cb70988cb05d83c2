"""Random numbers, and drawing from the stock. Streams are keyed by SplitMix64, and run as wyrand."""

import numpy as np

from trionfi.engine.machine.state import SHUFFLED, Game, Stream
from trionfi.engine.native.primitives import (
    bit_count,
    copy_bytes,
    count,
    high_half,
    low_half,
    multiply_high,
    pick,
    shift_down,
    wrapping_add,
    wrapping_multiply,
    wrapping_subtract,
)
from trionfi.engine.native.routines import inline
from trionfi.engine.rules.basics import MOST_CARDS, Card, Cards


def _signed(bits: int) -> int:
    return bits - (1 << 64) if bits >> 63 else bits


_STEP = _signed(0x9E3779B97F4A7C15)
_FIRST_MIXER = _signed(0xBF58476D1CE4E5B9)
_SECOND_MIXER = _signed(0x94D049BB133111EB)
_STREAM_STEP = _signed(0xA0761D6478BD642F)
_STREAM_MIXER = _signed(0xE7037ED1A0B428DB)

# A deal's streams are numbered. Each hand and attempt has one for its shuffle, and one for its battle.
SEAT_STREAMS = 0
SHUFFLE_STREAMS = 1 << 32
BATTLE_STREAMS = 2 << 32

_EACH_BYTE = 0x0101010101010101
_BYTE_SIGNS = _signed(0x8080808080808080)
_NTH_IN_BYTE = np.array(
    [[*(bit for bit in range(8) if byte >> bit & 1), *[0] * 8][:8] for byte in range(256)], np.int8
).ravel()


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
def hand_stream(game: Game, purpose: int) -> int:
    return derive(game.deal_key, purpose | game.attempt << 16 | game.hand_number)


@inline
def random_bits(stream: Stream) -> int:
    state = stream.state = wrapping_add(stream.state, _STREAM_STEP)
    return multiply_high(state, state ^ _STREAM_MIXER) ^ wrapping_multiply(state, state ^ _STREAM_MIXER)


@inline
def random_below(stream: Stream, limit: int) -> int:
    """Uniform to within limit / 2**64."""
    return multiply_high(random_bits(stream), limit)


@inline
def _nth_bit(bits: int, index: int) -> int:
    """No jump depends on the bits, since none could be guessed."""
    # 1. Count the members of each byte, and add them up from the lowest byte.
    sums = wrapping_subtract(bits, shift_down(bits, 1) & 0x5555555555555555)
    sums = (sums & 0x3333333333333333) + (shift_down(sums, 2) & 0x3333333333333333)
    sums = wrapping_multiply((sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0F, _EACH_BYTE)
    # 2. Skip the bytes whose sums do not pass the index, and look the rest up.
    skipped = 8 * bit_count(wrapping_subtract(index * _EACH_BYTE | _BYTE_SIGNS, sums) & _BYTE_SIGNS)
    index -= shift_down(sums << 8, skipped) & 7
    in_byte: int = _NTH_IN_BYTE[(shift_down(bits, skipped) & 255) << 3 | index & 7]
    return skipped + in_byte


@inline
def nth(cards: Cards, index: int) -> Card:
    """The member with `index` members below it."""
    if not high_half(cards):
        return _nth_bit(low_half(cards), index) & 63
    in_low_half = bit_count(low_half(cards))
    is_high = index >= in_low_half
    bits = pick(is_high, high_half(cards), low_half(cards))
    return pick(is_high, 64, 0) | _nth_bit(bits, index - pick(is_high, in_low_half, 0)) & 63


@inline
def random_card(stream: Stream, cards: Cards) -> Card:
    return nth(cards, random_below(stream, count(cards)))


@inline
def gather_stock(game: Game) -> None:
    """Make the stock ready for this hand's own shuffle."""
    copy_bytes(game.stock, game.rules.deck.stock_order, MOST_CARDS)
    game.shuffle.state = hand_stream(game, SHUFFLE_STREAMS)
    game.shuffle_mask = SHUFFLED


@inline
def draw(game: Game, cards_left: int) -> Card:
    """One step of a Fisher-Yates shuffle."""
    top = game.drawn
    chosen = top + random_below(game.shuffle, cards_left & game.shuffle_mask)
    card = game.stock[chosen]
    game.stock[chosen] = game.stock[top]
    game.stock[top] = card
    game.drawn = top + 1
    return card
