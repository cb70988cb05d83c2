"""Gives any editor the assistant's help, by the Language Server Protocol."""

from importlib import metadata, resources
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from trionfi.base.problems import RulesError
from trionfi.desk.assistance import Assistant, Note
from trionfi.desk.checking import check_rules
from trionfi.engine.rules.load import load_rules

server = LanguageServer("trionfi", metadata.version("trionfi"))
_KINDS = {
    "function": types.CompletionItemKind.Function,
    "name": types.CompletionItemKind.Variable,
    "setting": types.CompletionItemKind.Property,
    "cards": types.CompletionItemKind.Constant,
}


def _open(uri: str) -> tuple[TextDocument, Assistant]:
    document = server.workspace.get_text_document(uri)
    return document, Assistant(document.source, Path(document.path))


def _range(document: TextDocument, start: int, end: int) -> types.Range:
    return types.Range(document.client_position_at_offset(start), document.client_position_at_offset(end))


def _publish(document: TextDocument, notes: list[Note]) -> None:
    diagnostics = [
        types.Diagnostic(
            _range(document, note.start, note.end),
            f"{note.cause}\n{note.mend}".strip(),
            types.DiagnosticSeverity.Warning if note.is_warning else types.DiagnosticSeverity.Error,
            source="trionfi",
            data=note.replacement,
        )
        for note in notes
    ]
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, diagnostics))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    document, assistant = _open(params.text_document.uri)
    _publish(document, assistant.problems())


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    """The examples are run only now, since they need the interpreter."""
    document, assistant = _open(params.text_document.uri)
    try:
        check_rules(load_rules(Path(document.path)))
    except RulesError as error:
        _publish(document, [assistant.note(problem) for problem in error.problems])


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
def mends(params: types.CodeActionParams) -> list[types.CodeAction]:
    return [
        types.CodeAction(
            f"Write `{found.data}`",
            types.CodeActionKind.QuickFix,
            [found],
            edit=types.WorkspaceEdit({params.text_document.uri: [types.TextEdit(found.range, found.data)]}),
        )
        for found in params.context.diagnostics
        if found.source == "trionfi" and isinstance(found.data, str)
    ]


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["["]))
def completions(params: types.CompletionParams) -> list[types.CompletionItem]:
    document, assistant = _open(params.text_document.uri)
    at = document.offset_at_position(params.position)
    return [
        types.CompletionItem(
            each.text,
            kind=_KINDS.get(each.kind, types.CompletionItemKind.Keyword),
            documentation=types.MarkupContent(types.MarkupKind.PlainText, each.about),
            text_edit=types.TextEdit(_range(document, each.start, at), each.text),
        )
        for each in assistant.completions(at)
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    document, assistant = _open(params.text_document.uri)
    about = assistant.hover(document.offset_at_position(params.position))
    return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, about)) if about else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> types.Location | None:
    document, assistant = _open(params.text_document.uri)
    span = assistant.definition(document.offset_at_position(params.position))
    if not span:
        return None
    if span.file == document.path:
        start, end = assistant.as_given(span.start), assistant.as_given(span.end)
        return types.Location(document.uri, _range(document, start, end))
    # A span names a shipped file from the package.
    shipped = Path(str(resources.files("trionfi.variants"))).parent / span.file
    path = shipped if shipped.is_file() else Path(span.file)
    if not path.is_file():
        return None
    at = types.Position(span.line - 1, span.column - 1)
    return types.Location(path.resolve().as_uri(), types.Range(at, at))
