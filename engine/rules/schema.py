"""What may stand in a section."""

import functools
from dataclasses import dataclass, field, replace

from trionfi.grammar import tree
from trionfi.grammar.lines import parse_line


@dataclass(frozen=True)
class Wording:
    """How `explain` tells a setting."""

    template: str  # its holes are those of `desk/english/handout.py`, such as `{number}` for the value
    special: dict[str, str]  # whole sentences for certain values
    always: bool  # the default is worth saying too
    needs: str  # or only if this other setting is given
    subject: str  # whom the value speaks of


@dataclass(frozen=True)
class Setting:
    name: str
    example: str  # a value, for the docs and for messages; the choices, with `|` between, if it has such
    meaning: str
    default: str | None = None  # as it would be written
    required: bool = False
    needs_places: bool = False
    wording: Wording | None = field(default=None, compare=False)  # without it, `explain` gives the meaning

    def told(
        self, template: str = "", always: bool = False, needs: str = "", of_dealer: bool = False, **by: str
    ) -> "Setting":
        """With its English. `by` has sentences by value, with `_` for a space."""
        special = {value.replace("_", " "): sentence for value, sentence in by.items()}
        subject = "the dealer" if of_dealer else "you"
        return replace(self, wording=Wording(template, special, always, needs, subject))

    @property
    def about(self) -> str:
        return f"With places. {self.meaning}" if self.needs_places else self.meaning

    @property
    def choices(self) -> list[str]:
        return self.example.split(" | ")


@dataclass(frozen=True)
class Schema:
    """What may stand in a section: the one table from which the checker and the docs draw."""

    name: str
    meaning: str
    settings: tuple[Setting, ...] = ()
    own_lines: str = ""  # the lines that the author names, in words; empty if there are none
    own_types: tuple[type, ...] = ()
    heading: str = ""  # in `explain`. Without one, the section is told by its meaning
    opening: str = ""  # what `explain` says before the settings
    order_matters: bool = False  # among the lines that the author names

    def setting(self, name: str) -> Setting | None:
        return next((setting for setting in self.settings if setting.name == name), None)

    def is_setting(self, line: tree.Line) -> bool:
        """A duty or a match may bear any name, so that a setting added later breaks no file."""
        is_rule = isinstance(line.value, tree.Duty | tree.Show | tree.Match | tree.Sentence)
        return self.setting(line.name.key) is not None and not is_rule


@functools.cache
def default_line(section: str, setting: Setting) -> tree.Line:
    return parse_line(section, f"{setting.name}: {setting.default}", "the default")[0]
