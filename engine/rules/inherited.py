"""The word `inherited`: in a line that replaces another, it stands for that line's value."""

from dataclasses import replace

from trionfi.grammar import tree
from trionfi.grammar.lines import parse_line, without_comments
from trionfi.grammar.problems import mistake


def uses_of_inherited(line: tree.Line) -> list[tree.Name]:
    names = (node for node in tree.walk(line.value) if isinstance(node, tree.Name))
    return sorted((n for n in names if n.span.text.casefold() == "inherited"), key=lambda n: n.span.start)


def written_out(line: tree.Line, replaced: tree.Line | None) -> tree.Line:
    """The line with the old value in place of the word, so that the resolved rules stand alone."""
    uses, span = uses_of_inherited(line), line.value.span
    if replaced is None or not isinstance(replaced.value, tree.Expr):
        cause = f"there is no inherited value of `{line.name.written}` to build on"
        mend = "Write the whole value."
        if line.name.key == "score":
            mend += " If the game has a `team score`, build on that, so that a bonus counts once."
        raise mistake(uses[0].span, cause, mend)
    old, text = " ".join(without_comments(replaced.value.span.text).split()), span.text
    for use in reversed(uses):
        # `inherited < slam` makes an order longer.
        is_link = isinstance(line.value, tree.Chain) and use in line.value.items
        part = old if is_link and isinstance(replaced.value, tree.Chain) else f"({old})"
        text = text[: use.span.start - span.start] + part + text[use.span.end - span.start :]
    source = "\n" * (span.line - 1) + f"{line.name.span.text}: {text}"
    return replace(line, value=parse_line(line.section, source, span.file)[0].value)
