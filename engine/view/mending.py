"""The one way in which a trail changes: two cards swap their spots, from one meeting to the next.

They meet where nobody can tell them apart: in the deck, in a shuffle or in a hand. Swaps that are aimed at
what a trail gets wrong mend it, and random ones that keep it right mix it. Mending may make a detour by
way of worse trails, and takes it back if it leads nowhere.
"""

from trionfi.engine.machine.chance import random_below, random_bits, random_card
from trionfi.engine.machine.state import Stream
from trionfi.engine.native.bits import count, each, first_bit, has, no_cards, only
from trionfi.engine.native.routines import inline, routine
from trionfi.engine.rules.basics import Card, Cards
from trionfi.engine.rules.code.places import NO_PILE
from trionfi.engine.view.trail import (
    FACE_UP,
    LONGEST_DETOUR,
    MARKED,
    ORDERED,
    PIN_SHIFT,
    SPOT_BITS,
    Fact,
    Trail,
    cards_with,
    misses_of,
    pile_at,
    row_of,
    spot_of,
)

_COST_OF_A_MISS = 2  # against 1 for a broken pin
_PATIENCE, _ANY_LEEWAY = 32, 1 << 30  # the tries of the shortest detours
_WORK_OF_A_FACT = 100  # against 1 for a frame


@inline
def _rarely(stream: Stream, bits: int) -> int:
    """Mostly 0. Each next number is 2**bits times rarer."""
    return first_bit(random_bits(stream) | (1 << 62)) // bits


@inline
def _earlier(stream: Stream, frame: int) -> int:
    """That frame or one before it, and more often a near one."""
    return frame - random_below(stream, min(frame, 4 << random_below(stream, 12)))


@inline
def _is_broken(cell: int, spot: int) -> int:
    return int(((cell >> PIN_SHIFT) != 0) & ((cell >> PIN_SHIFT) != (spot & SPOT_BITS)))


@routine
def _reach(trail: Trail, one: Card, other: Card, frame: int, step: int, heeds_pins: bool) -> int:
    """The last frame that way before they meet; now and then, before a later meeting. -1 for a pin."""
    meetings, was_apart = _rarely(trail.chance, 2), True
    while 0 <= frame < trail.frame_count:
        cell, other_cell = trail.cells[row_of(trail, frame) + one], trail.cells[row_of(trail, frame) + other]
        is_apart = ((cell ^ other_cell) & SPOT_BITS) != 0
        meetings -= was_apart and not is_apart
        if meetings < 0:
            break
        if heeds_pins and is_apart and (cell | other_cell) >> PIN_SHIFT:
            return -1
        frame, was_apart, trail.work = frame + step, is_apart, trail.work + 1
    return frame - step


@routine
def _swap(trail: Trail, one: Card, other: Card, start: int, end: int) -> int:
    """Gives how much worse the pins are then. A card's first broken one counts twice."""
    worse = more = other_more = 0
    for row in range(row_of(trail, start), row_of(trail, end + 1), trail.size):
        cell, other_cell = trail.cells[row + one], trail.cells[row + other]
        difference = (cell ^ other_cell) & SPOT_BITS
        trail.cells[row + one], trail.cells[row + other] = cell ^ difference, other_cell ^ difference
        if (cell | other_cell) >> PIN_SHIFT:
            more += _is_broken(cell, other_cell) - _is_broken(cell, cell)
            other_more += _is_broken(other_cell, cell) - _is_broken(other_cell, other_cell)
    for card, change in ((one, more), (other, other_more)):
        worse += change + min(trail.broken_pins[card] + change, 1) - min(trail.broken_pins[card], 1)
        trail.broken_pins[card] += change
        trail.strays = trail.strays | only(card) if trail.broken_pins[card] else trail.strays & ~only(card)
    trail.work += end - start
    return worse


@inline
def _may_change(trail: Trail, fact: Fact, cards: Cards, start: int, end: int) -> bool:
    """If those cards have changed spots, between those frames."""
    for card in each(cards):
        spot = spot_of(trail, fact.frame, card)
        if start <= fact.frame <= end and (has(fact.piles_read, pile_at(spot)) or spot & FACE_UP):
            return True
        for frame in (fact.made.frame, fact.choice.frame):
            if fact.reads_marks and start <= frame <= end and spot_of(trail, frame, card) & MARKED:
                return True
    return False


@routine
def _passes(trail: Trail, cards: Cards, start: int, end: int, leeway: int) -> bool:
    """Whether the facts are at most so much worse since those cards were swapped. If so, that is noted."""
    first, last = trail.frames[start].first_fact, trail.fact_count
    if end + 1 < trail.frame_count:
        last = trail.frames[end + 1].first_fact
    while last < trail.fact_count and trail.facts[last].made.frame <= end:
        last += 1
    misses, hope = trail.misses, trail.misses  # by so much the facts still to be tried might get better
    for index in range(last - 1, first - 1, -1):
        if _COST_OF_A_MISS * (misses - hope - trail.misses) > leeway:
            return False
        fact, trail.work = trail.facts[index], trail.work + 2
        fact.new_misses = fact.misses
        if _may_change(trail, fact, cards, start, end):
            fact.new_misses, trail.work = misses_of(trail, index), trail.work + _WORK_OF_A_FACT
        misses, hope = misses + fact.new_misses - fact.misses, hope - fact.misses
    if _COST_OF_A_MISS * (misses - trail.misses) > leeway:
        return False
    for index in range(first, last):
        trail.facts[index].misses = trail.facts[index].new_misses
    trail.misses = misses
    return True


@routine
def _try_swap(trail: Trail, one: Card, other: Card, frame: int, leeway: int) -> None:
    """Round that frame. It is taken back if it makes the trail worse by more than the leeway."""
    trail.work, is_sound = trail.work + 20, not (leeway or trail.misses) and not trail.strays
    if spot_of(trail, frame, one) == spot_of(trail, frame, other):
        return
    start = _reach(trail, one, other, frame, -1, is_sound)
    end = _reach(trail, one, other, frame, 1, is_sound) if start >= 0 else -1
    if end >= 0:
        worse, misses = _swap(trail, one, other, start, end), trail.misses
        if not _passes(trail, only(one) | only(other), start, end, leeway - worse):
            _swap(trail, one, other, start, end)
            return
        swap = trail.detour[trail.detour_length]
        swap.one, swap.other, swap.start, swap.end = one, other, start, end
        trail.excess = max(trail.excess + worse + _COST_OF_A_MISS * (trail.misses - misses), 0)
        trail.detour_length = trail.detour_length + 1 if trail.excess else 0


@routine
def _turn_back(trail: Trail) -> None:
    for index in range(trail.detour_length - 1, -1, -1):
        swap = trail.detour[index]
        _swap(trail, swap.one, swap.other, swap.start, swap.end)
        _passes(trail, only(swap.one) | only(swap.other), swap.start, swap.end, _ANY_LEEWAY)
    trail.detour_length = trail.excess = 0


@routine
def _exchange_pasts(trail: Trail, frame: int, spot: int, leeway: int) -> None:
    """Of two cards that were in that hand. It often breaks nothing, and frees a card of the right age."""
    frame = _earlier(trail.chance, frame)
    cards = cards_with(trail, frame, NO_PILE | ORDERED, pile_at(spot))
    if count(cards) > 1:
        one = random_card(trail.chance, cards)
        other = random_card(trail.chance, cards ^ only(one))
        while frame and pile_at(spot_of(trail, frame, one)) == pile_at(spot_of(trail, frame, other)):
            frame -= 1
        _try_swap(trail, one, other, frame, leeway)


@inline
def _try_two_swaps(trail: Trail, frame: int, other_frame: int) -> None:
    """Some sound trails are joined only by way of one that is not."""
    hidden = trail.frames[frame].hidden | trail.frames[other_frame].hidden
    if not hidden:
        return
    card, one = random_card(trail.chance, hidden), random_card(trail.chance, hidden)
    other = random_card(trail.chance, hidden)
    if spot_of(trail, frame, card) == spot_of(trail, frame, one):
        return
    start, end = _reach(trail, card, one, frame, -1, False), _reach(trail, card, one, frame, 1, False)
    _swap(trail, card, one, start, end)
    if spot_of(trail, other_frame, card) != spot_of(trail, other_frame, other):
        since = _reach(trail, card, other, other_frame, -1, False)
        until = _reach(trail, card, other, other_frame, 1, False)
        _swap(trail, card, other, since, until)
        cards = only(card) | only(one) | only(other)
        if not trail.strays and _passes(trail, cards, min(start, since), max(end, until), 0):
            return
        _swap(trail, card, other, since, until)
    _swap(trail, card, one, start, end)


@inline
def _aim_at_pin(trail: Trail, stream: Stream, leeway: int) -> None:
    card, frame = random_card(stream, trail.strays), trail.frame_count
    ticket = random_below(stream, trail.broken_pins[card])
    while ticket >= 0:
        frame -= 1
        ticket -= _is_broken(trail.cells[row_of(trail, frame) + card], spot_of(trail, frame, card))
    pin = trail.cells[row_of(trail, frame) + card] >> PIN_SHIFT
    if not random_below(stream, 4):
        _exchange_pasts(trail, frame, pin, leeway)
        return
    others = cards_with(trail, frame, SPOT_BITS, pin)
    if others & trail.frames[frame].hidden:  # those that were seen there have a right to stay
        others &= trail.frames[frame].hidden
    if random_below(stream, 2):  # it may have to get there by way of other hands
        frame = _earlier(stream, frame)
        others = trail.frames[frame].hidden | others
    _try_swap(trail, card, random_card(stream, others), frame, leeway)


@inline
def _aim_at_fact(trail: Trail, stream: Stream, leeway: int) -> None:
    index, ticket = trail.fact_count, random_below(stream, trail.misses)
    while ticket >= 0:
        index -= 1
        ticket -= trail.facts[index].misses
    fact, cards = trail.facts[index], no_cards()
    frame = fact.frame
    if fact.reads_marks and random_below(stream, 2):
        frame = fact.made.frame if random_below(stream, 2) else fact.choice.frame
    hidden = trail.frames[frame].hidden
    for card in each(hidden):
        spot = spot_of(trail, frame, card)
        cards |= only(card) if spot & MARKED or has(fact.piles_read, pile_at(spot)) else no_cards()
    if cards and not random_below(stream, 4):
        _exchange_pasts(trail, frame, spot_of(trail, frame, random_card(stream, cards)), leeway)
    elif cards:
        _try_swap(trail, random_card(stream, cards), random_card(stream, hidden), frame, leeway)


@inline
def _swap_any(trail: Trail, frame: int, leeway: int) -> None:
    hidden = trail.frames[frame].hidden
    if hidden:
        _try_swap(trail, random_card(trail.chance, hidden), random_card(trail.chance, hidden), frame, leeway)


@routine
def mend(trail: Trail, tries: int) -> bool:
    """Whether the trail then fits all that the seat knows. It is no worse than before."""
    stream = trail.chance = trail.own_stream
    deadline = 0
    for done in range(tries):
        if not trail.strays and not trail.misses:
            return True
        if not trail.excess:
            deadline = done + (_PATIENCE << _rarely(stream, 1))
        elif done > deadline or trail.detour_length == LONGEST_DETOUR:
            _turn_back(trail)
        # Dead ends differ, so spells of more leeway and of less aim take turns with the others.
        is_restless = done // 4096 % 2
        leeway = _rarely(stream, 1) * (2 + is_restless + (done // 512 % 4 == 1)) // 4
        if done > 16 and random_below(stream, 4) <= is_restless:
            _swap_any(trail, _earlier(stream, trail.frame_count - 1), leeway)
        elif trail.strays and (not trail.misses or random_below(stream, 4)):
            _aim_at_pin(trail, stream, leeway)
        else:
            _aim_at_fact(trail, stream, leeway)
    _turn_back(trail)
    return not trail.strays and not trail.misses


@inline
def _now_or_earlier(trail: Trail) -> int:
    last = trail.frame_count - 1
    return last if random_below(trail.chance, 2) else _earlier(trail.chance, last)


@routine
def mix(trail: Trail, swaps: int) -> None:
    """Each swap is as likely as the one that undoes it, so in the long run no trail is favoured."""
    for _ in range(swaps):
        if random_below(trail.chance, 16):
            _swap_any(trail, _now_or_earlier(trail), 0)
        else:
            _try_two_swaps(trail, _now_or_earlier(trail), _now_or_earlier(trail))
