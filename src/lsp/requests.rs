//! The requests about one document.

use std::ops;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, Contents, Documentation, Hover, InlayHint, Label, Location, MarkupContent,
    MarkupKind, Range, ReferenceParams, RenameParams, TextDocumentPositionParams, TextEdit, Tooltip, WorkspaceEdit,
};
use lsp_server::{ErrorCode, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::document::Document;
use super::{Reply, diagnostics, refusal, tokens};
use crate::api::{Edit, Error, Symbol};

type Handler = fn(&Document, Value) -> Reply<Value>;

/// What answers a method at once, if anything does.
pub(super) fn handler(method: &str) -> Option<Handler> {
    Some(match method.strip_prefix("textDocument/")? {
        "codeAction" => |document, params| typed(diagnostics::quick_fixes, document, params),
        "completion" => |document, params| typed(completion, document, params),
        "definition" => |document, params| typed(definition, document, params),
        "formatting" => |document, _| Ok(json!(formatting(document))),
        "hover" => |document, params| typed(hover, document, params),
        "prepareRename" => |document, params| typed(prepare_rename, document, params),
        "references" => |document, params| typed(references, document, params),
        "rename" => |document, params| typed(rename, document, params),
        "semanticTokens/full" => |document, _| Ok(json!(tokens::semantic_tokens(document))),
        _ => return None,
    })
}

fn typed<P: DeserializeOwned, R: Serialize>(
    answer: fn(&Document, P) -> Reply<R>,
    document: &Document,
    params: Value,
) -> Reply<Value> {
    Ok(json!(answer(document, parse(params)?)?))
}

pub(super) fn parse<P: DeserializeOwned>(params: Value) -> Reply<P> {
    serde_json::from_value(params).map_err(|error| refusal(ErrorCode::InvalidParams, error.to_string()))
}

fn markdown(text: impl Into<String>) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: text.into() }
}

fn hover(document: &Document, at: TextDocumentPositionParams) -> Reply<Option<Hover>> {
    Ok(document.analysis().hover(document.offset(at.position)?).map(|(bytes, text)| Hover {
        contents: Contents::MarkupContent(markdown(text)),
        range: Some(document.text.range(bytes)),
    }))
}

fn completion(document: &Document, at: TextDocumentPositionParams) -> Reply<Vec<CompletionItem>> {
    let completions = document.analysis().completions(document.offset(at.position)?);
    let items = completions.iter().map(|completion| CompletionItem {
        label: completion.label().to_owned(),
        kind: Some(match completion.kind() {
            "keyword" => CompletionItemKind::Keyword,
            "function" => CompletionItemKind::Function,
            "constant" => CompletionItemKind::Constant,
            _ => CompletionItemKind::Variable,
        }),
        documentation: Some(completion.detail())
            .filter(|detail| !detail.is_empty())
            .map(|detail| Documentation::MarkupContent(markdown(detail))),
        ..CompletionItem::default()
    });
    Ok(items.collect())
}

fn symbol<'a>(document: &'a Document, at: &TextDocumentPositionParams) -> Reply<Option<&'a Symbol>> {
    Ok(document.analysis().symbol_at(document.offset(at.position)?).map(|(_, symbol)| symbol))
}

fn location(document: &Document, bytes: ops::Range<usize>) -> Location {
    Location { uri: document.uri.clone(), range: document.text.range(bytes) }
}

fn definition(document: &Document, at: TextDocumentPositionParams) -> Reply<Option<Location>> {
    Ok(symbol(document, &at)?.and_then(Symbol::definition).map(|bytes| location(document, bytes)))
}

fn references(document: &Document, params: ReferenceParams) -> Reply<Vec<Location>> {
    let Some(symbol) = symbol(document, &params.text_document_position_params)? else { return Ok(Vec::new()) };
    let definition = symbol.definition().filter(|_| params.context.include_declaration);
    Ok(definition.into_iter().chain(symbol.uses()).map(|bytes| location(document, bytes)).collect())
}

/// Renaming a name to itself meets every refusal that does not depend on the new name.
fn prepare_rename(document: &Document, at: TextDocumentPositionParams) -> Reply<Option<Range>> {
    let offset = document.offset(at.position)?;
    let Some((bytes, symbol)) = document.analysis().symbol_at(offset) else { return Ok(None) };
    document.analysis().rename(offset, symbol.name()).map_err(failure)?;
    Ok(Some(document.text.range(bytes)))
}

fn rename(document: &Document, params: RenameParams) -> Reply<WorkspaceEdit> {
    let offset = document.offset(params.text_document_position_params.position)?;
    Ok(workspace_edit(document, &document.analysis().rename(offset, &params.new_name).map_err(failure)?))
}

fn failure(error: Error) -> ResponseError {
    refusal(ErrorCode::RequestFailed, error.reports().first().map_or("", |report| report.message()))
}

pub(super) fn workspace_edit(document: &Document, edits: &[Edit]) -> WorkspaceEdit {
    let changes = [(document.uri.clone(), document.text_edits(edits))].into();
    WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
}

/// One edit, from the first line that changes to the last. A syntax mistake is no error: it is shown already.
fn formatting(document: &Document) -> Option<Vec<TextEdit>> {
    let (old, new) = (document.text.as_str(), document.analysis().format().ok()?);
    let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let from_the_end = old[head..].split_inclusive('\n').rev().zip(new[head..].split_inclusive('\n').rev());
    let tail: usize = from_the_end.map_while(same).sum();

    let edit =
        TextEdit { range: document.text.range(head..old.len() - tail), new_text: new[head..new.len() - tail].into() };
    Some(if old == new { Vec::new() } else { vec![edit] })
}

/// Beside each example that ends in these bytes, whether it passes.
pub(super) fn hints(document: &Document, bytes: &ops::Range<usize>) -> Vec<InlayHint> {
    let shown = document.trials.iter().filter(|(example, _)| (bytes.start..=bytes.end).contains(&example.bytes().end));
    let hints = shown.map(|(example, trial)| InlayHint {
        position: document.text.position(example.bytes().end),
        label: Label::String(trial.summary().to_owned()),
        kind: None,
        text_edits: None,
        tooltip: trial
            .failure()
            .and_then(|error| error.reports().first())
            .map(|report| Tooltip::String(report.to_string())),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    });
    hints.collect()
}
