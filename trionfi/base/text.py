"""Text as people save it, made plain."""

import codecs
import json
import re
import unicodedata
from collections.abc import Iterable
from contextvars import ContextVar
from pathlib import Path

from trionfi.base.problems import mistake

MOST_BYTES = 128 * 1024
#: If there are any, `read_text` reads only inside these folders.
READABLE: ContextVar[tuple[Path, ...]] = ContextVar("READABLE", default=())

_DOCUMENTS = {b"{\\rtf": "rich text", b"PK\x03\x04": "a word processor's document", b"%PDF": "a PDF"}
_PLAIN = str.maketrans(
    dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛", "'")
    | dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000\x0b\x0c", " ")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\r\x85\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u2060\u00ad\x1a", "")
    | {"…": "..", "：": ":", "，": ",", "（": "(", "）": ")"}
)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    """A text file's content, whatever its encoding, with plain quotes, spaces and line ends."""
    if READABLE.get() and not any(map(path.resolve().is_relative_to, READABLE.get())):
        raise mistake(None, f"{path} is outside the working folder", "Copy it into the folder.")
    try:
        if path.exists() and not path.is_file():
            raise mistake(None, f"{path} is not a file")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise mistake(None, f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_bytes:
        raise mistake(None, f"{path} is larger than the limit of {most_bytes // 1024:,} KB")
    for mark, kind in _DOCUMENTS.items():
        if data.startswith(mark):
            raise mistake(None, f"{path} is {kind}, not plain text", "Save it as plain text.")
    text = _decode(data)
    if "\0" in text:
        raise mistake(None, f"{path} is not a text file", "Save it as plain text.")
    return plain(text)


def _decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)  # which of the forms of Unicode
    try:
        return data.decode(encoding, errors="strict" if encoding.startswith("utf-8") else "replace")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def plain(text: str) -> str:
    """Undo what editors and keyboards do to quotes, spaces, dashes, accents and line ends."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").translate(_PLAIN))


def fold(name: str) -> str:
    """The form in which names are compared: no case, quotes, Latin accents or extra spaces."""
    if not name.isascii():
        name = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name))
        name = unicodedata.normalize("NFC", name)
    return " ".join(name.replace('"', " ").casefold().split())


def squeezed(value: str) -> str:
    """The form in which values are compared: folded, and with no spaces at all."""
    return fold(value).replace(" ", "")


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters are spelled out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def numeral(number: float) -> str:
    """A number as a player writes it: `3` for 3.0, and no exponent for a million."""
    return f"{number:z.10g}"


def numerals(numbers: Iterable[float]) -> str:
    return ", ".join(map(numeral, numbers))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(name: str) -> str:
    return name + ("es" if name.endswith(("s", "x", "sh", "ch")) else "s")


def singular(name: str) -> str:
    """`column` for `columns`, and `box` for `boxes`."""
    return re.sub(r"(?:(?<=x)|(?<=ss|sh|ch))es$|(?<!s)s$", "", name)


def joined(items: Iterable[str], word: str = "and") -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} {word} {last}" if others else last
