"""Files past each limit, with words that the refusal has to hold."""

PATIENCE, SPADES = "extends: beat-the-devil\n", "extends: spades\n"


def _many(row, count):
    return "".join(row.replace("#", str(n + 1)) + "\n" for n in range(count))


OVERSIZED = {
    "file size": ("# " + "x" * 5_000_000, "limit of 128 KB"),
    "lines": (SPADES + "[score]\n" + _many("a#: 1", 5000), "more than 1000 lines"),
    "errors": (SPADES + "[score]\n" + _many("a#: unknown word #", 990), "nothing is called"),
    "name": (SPADES + "[score]\n" + "a" * 100_000 + ": 1", "limit of 200"),
    "value": (SPADES + "[score]\na: " + "1 + " * 2000 + "1", "limit of 4000"),
    "parentheses": (SPADES + "[score]\na: " + "(" * 4000, "limit of 30"),
    "nesting": (SPADES + "[score]\na: " + "-" * 3000 + "1", "100 steps deep"),
    "steps": (
        SPADES
        + "players: 8\n[deal]\neach: 6\nrest: unused\n[score]\n"
        + _many("a#: (bid * # + bid of left) of who(bid = #)", 250),
        "15,000 steps",
    ),
    "words": (
        SPADES + "[score]\n" + _many("a#: " + " + ".join(f"bid * #.{n}" for n in range(9)), 990),
        "5,000 words",
    ),
    "number": (SPADES + "[score]\na: " + "9" * 400, "larger than the limit"),
    "range": (PATIENCE + "[deck]\nstars: 1..1000000000", "limit of 1000"),
    "cards": (PATIENCE + "[deck]\ncopies: 3", "limit is 128"),
    "suits": (PATIENCE + "[deck]\n" + _many("s#: 1..900", 800), "limit of 128"),
    "players": (SPADES + "players: 1000000", "limit is 8"),
    "piles": (PATIENCE + "[cover]\npiles: 1000000", "limit is 56"),
    "sums": (PATIENCE + "[cover]\npiles: 50\nx: match 2 or more adding to 150", "too many ways|limit"),
    "bid": (SPADES + "[bid]\nnumbers: 0..500", "limit of 127"),
    "hands": (SPADES + "hands: 1000000", "limit is 1,000"),
    "rounds": ("extends: war\n[battle]\nmost rounds: 1000000000", "limit is 1,000,000"),
    "declarations": (SPADES + "[declare]\n" + _many("d#: may announce", 200), "limit of 32"),
    "previous": (SPADES + "[score]\n" + _many("a#: previous a#", 40), "more than 16"),
    "extends": ("extends: chain0", "limits of 50 deep"),
}


def write_oversized(what, folder):
    for link in range(60 if what == "extends" else 0):
        (folder / f"chain{link}.rules").write_text(f"extends: chain{link + 1}")
    (folder / "big.rules").write_text(OVERSIZED[what][0])
    return folder / "big.rules"
