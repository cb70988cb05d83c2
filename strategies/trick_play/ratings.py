"""Rates the choices of the seat on turn at a glance, by what that seat may know."""

from trionfi.engine.machine.phases.tricks import contenders_of, following_suit, suit_set_by
from trionfi.engine.machine.seats import after
from trionfi.engine.machine.short_decks import has_short_deck
from trionfi.engine.machine.state import GameState
from trionfi.engine.machine.winning import beats_table, claim_of, winning_card, winning_seat
from trionfi.engine.native.bits import count, each, first, has, last, no_cards, only
from trionfi.engine.native.primitives import pick
from trionfi.engine.native.routines import inline, routine, with_short_sets
from trionfi.engine.rules.basics import Cards, Phase, Seat
from trionfi.engine.view.knowledge import out_of_play
from trionfi.engine.view.mind import Mind
from trionfi.strategies.trick_play.net import CARD, POSITION, SUIT, Net, feed, output, weights_of

BY_STAKES = -1  # in place of a net


@inline
def _shuns(game: GameState, mind: Mind, seat: Seat) -> bool:
    """Whether one more trick would spoil that seat's hand."""
    if not mind.counts_bids:
        return not (mind.counts_cards | mind.wants_tricks)
    is_level = (game.has_bid[seat] != 0) & (game.bid[seat] == game.tricks_won[seat])
    return is_level & (mind.is_exact | (mind.has_nil & (game.bid[seat] == 0)))


@inline
def _few(cards: Cards) -> float:
    return 1 / (1 + count(cards))


@inline
def _rate_cards(game: GameState, mind: Mind, cards: Cards, net: int) -> int:
    me, players, stronger, trumps = game.turn, game.rules.players, game.rules.deck.stronger, game.trumps
    hand, nothing = game.hand[me], no_cards()
    unseen = game.rules.deck.everything & ~out_of_play(game) & ~hand
    before = min(game.history_length, players - 1) if game.phase == Phase.BID else game.trick_size
    # 1. The other seats, as masks; and what those still to play are known to lack.
    ours, later, shunning, hoarding, owed, their_owed, seat = 0, 0, 0, 0, 0, 0, me
    they_may, they_lack, they_ruff, we_lack, we_ruff = nothing, nothing, nothing, nothing, nothing
    for step in range(players):
        is_ours, is_later = game.side[seat] == game.side[me], 0 < step < players - before
        lacks = mind.lacks[seat]
        ours, later = ours | (is_ours << seat), later | (is_later << seat)
        shunning |= _shuns(game, mind, seat) << seat
        hoarding |= (mind.sweep_pays & bool(game.won[seat] & mind.valued)) << seat
        short = mind.counts_bids * (game.bid[seat] - game.tricks_won[seat])
        owed, their_owed = owed + is_ours * short, their_owed + (not is_ours) * short
        ruffs, is_rival = pick(bool(unseen & trumps & ~lacks), lacks, nothing), is_later & (not is_ours)
        they_may |= pick(is_rival, ~lacks, nothing)
        they_lack |= pick(is_rival, lacks, nothing)
        they_ruff |= pick(is_rival, ruffs, nothing)
        we_lack |= pick(is_later & is_ours, lacks, nothing)
        we_ruff |= pick(is_later & is_ours, ruffs, nothing)
        seat = after(game, seat)
    mine, partners = 1 << me, ours & ~(1 << me)
    if net == BY_STAKES and game.phase != Phase.TRICKS:
        net = Net.PART.value
    elif net == BY_STAKES and mind.counts_cards and not mind.counts_bids:
        net = Net.GRAB.value if mind.wants_tricks else Net.DUCK.value
    elif net == BY_STAKES:
        net = Net.SHUN.value if shunning & mine else Net.COVER.value if shunning & partners else Net.WIN.value
    # 2. The position.
    weights, pot, left = weights_of(mind, net), 0.0, count(hand)
    for card in each(game.trick & ~game.rules.tricks.kept):
        pot += mind.worth[card]
    is_won, top = winning_seat(game) >= 0, max(winning_card(game), 0)
    winner, threats = is_won << max(winning_seat(game), 0), unseen & following_suit(game, top) & stronger[top]
    has_taker = game.rules.sides_by_bidding & (game.phase != Phase.BID) & (game.taker >= 0)
    taker = has_taker << max(game.taker, 0)
    hoarder = pick((hoarding & (hoarding - 1)) == 0, hoarding, 0)  # who has taken every penalty so far
    hoard = count(game.played & mind.valued) / (1 + count(mind.valued))
    feed(mind, weights, POSITION, (
        1.0, before == 0, later == 0, before / players, (later & ~ours) == 0, (later & ours) != 0,
        (winner & ours) != 0, is_won * _few(threats), is_won & has(trumps, top), pot / 2,
        min(left, 24) / 13, 1 / left, count(hand & trumps) / left, min(count(unseen & trumps), 24) / 13,
        count(hand & mind.high) / left, _few(hand & mind.prized), _few(unseen & mind.prized),
        ((taker & ours) != 0) | (game.phase == Phase.DISCARD), (taker & later) != 0,
        owed > 0, min(max(owed / left, -1.0), 1.5), their_owed > 0, min(max(their_owed / left, -1.0), 1.5),
        mind.is_exact, mind.minds_overtricks, mind.wants_tricks,
        ((shunning | hoarder) & winner) != 0, (shunning & later & ours) != 0, (shunning & later & ~ours) != 0,
        (shunning & ~ours) != 0, (hoarder == mine) * hoard, ((hoarder & ~mine) != 0) * hoard,
    ))  # fmt: skip
    best, best_rating = first(cards), -1e300
    while cards:
        # 3. Each suit.
        suit = following_suit(game, first(cards)) | only(first(cards))
        own, out = hand & suit, unseen & suit
        led_suit = pick(bool(game.led_suit), game.led_suit, suit_set_by(game, first(cards)))
        to_follow, contenders = unseen & led_suit, contenders_of(game, led_suit)
        feed(mind, weights, SUIT, (
            min(count(own), 12) / 4, 1 / count(own), min(count(out), 16) / 8, _few(out), bool(suit & trumps),
            bool(suit & game.led_suit), _few(to_follow), not to_follow & ~they_lack,
            bool(they_ruff) & (not to_follow & ~they_ruff), bool(we_lack) & (not to_follow & ~we_lack),
            bool(we_ruff) & (not to_follow & ~we_ruff), bool(own & mind.prized), bool(out & mind.prized),
            _few(out & stronger[last(own)]), _few(out & ~stronger[first(own)]), count(own & mind.high) / 2,
        ))  # fmt: skip
        # 4. Each card.
        for card in each(cards & suit):
            above, below, worth = out & stronger[card], out & ~stronger[card], mind.worth[card]
            wins = beats_table(game, claim_of(game, card, contenders))
            height = count(below) / (0.5 + count(out))
            feed(mind, weights, CARD, (
                wins, wins & (not above & they_may), wins * height, wins * (pot + worth) / 2, not above,
                _few(above), _few(below), height, _few(own & stronger[card]), _few(own & ~stronger[card]),
                worth / 2, bool(above & mind.prized), bool(below & mind.prized),
                has(game.rules.tricks.kept, card), 1 - count(stronger[card]) / game.rules.deck.size,
            ))  # fmt: skip
            rating = mind.ratings[card] = output(mind, weights)
            best, best_rating = pick(rating > best_rating, card, best), max(rating, best_rating)
        cards &= ~suit
    mind.net = net
    return best


_rate_short = with_short_sets(_rate_cards)


@routine
def rate_cards(game: GameState, mind: Mind, cards: Cards, net: int) -> int:
    """Fills in `mind.ratings` for these cards of the hand, and gives the best."""
    return (
        _rate_short(game, mind, cards, net) if has_short_deck(game) else _rate_cards(game, mind, cards, net)
    )


@routine
def _rate_hand(game: GameState, mind: Mind, net: int) -> float:
    total = 0.0
    rate_cards(game, mind, game.hand[game.turn], net)
    for card in each(game.hand[game.turn]):
        total += mind.ratings[card]
    return total


@routine
def rate_bids(game: GameState, mind: Mind) -> int:
    """The same for the bids on offer."""
    is_ladder, best = game.rules.bid.is_ladder, first(game.legal)
    strength = _rate_hand(game, mind, Net.CONTRACT if is_ladder else Net.TRICKS)
    nil = _rate_hand(game, mind, Net.NIL) if mind.has_nil and strength < 3 else -9.0
    for bid in each(game.legal):
        if is_ladder:  # each rung asks for much more than the last
            mind.ratings[bid] = 2 * bid * (strength - 0.2 - 0.14 * (bid - 1) * (2 * bid - 1))
        elif bid == 0 and mind.has_nil:
            mind.ratings[bid] = 2 * (nil - 0.4)
        else:  # where an overtrick does little harm, falling short is the greater danger
            miss = bid - (strength if mind.is_exact else max(strength - 0.2, 1.0))
            mind.ratings[bid] = -miss * miss
        best = bid if mind.ratings[bid] > mind.ratings[best] else best
    return best
