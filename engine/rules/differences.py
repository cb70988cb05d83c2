"""What differs between two variants, line by line."""

from dataclasses import dataclass

from trionfi.base.text import squeezed
from trionfi.engine.rules.inheritance.resolved import key_of
from trionfi.engine.rules.load import Rules
from trionfi.engine.rules.section_table import SHORTHANDS, in_order

ORDER = "(order of lines)"


@dataclass(frozen=True)
class Difference:
    section: str
    name: str
    before: str | None  # None where that variant lacks the line
    after: str | None


def differences(first: Rules, second: Rules) -> list[Difference]:
    found = []
    for section, schema in in_order([*first.sections, *second.sections]).items():
        old, new = _values(first, section), _values(second, section)
        for key, (name, _) in (old | new).items():
            before, after = (values[key][1] if key in values else None for values in (old, new))
            if squeezed(before or "") != squeezed(after or ""):
                found.append(Difference(section, name, before, after))
        before_order, after_order = (
            ", ".join(key for key in values if key in old and key in new and not schema.setting(key))
            for values in (old, new)
        )
        if (schema.order_matters or section in SHORTHANDS) and before_order != after_order:
            found.append(Difference(section, ORDER, before_order, after_order))
    return found


def _values(rules: Rules, section: str) -> dict[str, tuple[str, str]]:
    values: dict[str, tuple[str, str]] = {}
    for line in rules.sections.get(section, ()):
        key, text = key_of(line), " ".join(line.value.span.text.split())
        values[key] = (line.name.written, f"{values[key][1]}, {text}" if key in values else text)
    return values
