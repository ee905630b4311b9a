//! Reports as diagnostics, and their repairs as quick fixes.

use std::ops;

use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity,
    Location, Message, PublishDiagnosticsParams,
};

use super::Reply;
use super::document::Document;
use super::requests::workspace_edit;
use crate::api::{Place, Report};

/// A text with more is no spec, and placing each takes a pass over it.
const MOST_REPORTS: usize = 200;

pub(super) fn publication(document: &Document) -> PublishDiagnosticsParams {
    let diagnostics = placed(document).map(|(bytes, report)| diagnostic(document, bytes, report)).collect();
    PublishDiagnosticsParams { uri: document.uri.clone(), version: Some(document.version), diagnostics }
}

/// The repairs of the reports on the lines of the range.
pub(super) fn quick_fixes(document: &Document, params: CodeActionParams) -> Reply<Vec<CodeAction>> {
    let lines = |bytes: &ops::Range<usize>| (document.text.line_of(bytes.start), document.text.line_of(bytes.end));
    let (first, last) = lines(&document.bytes(params.range)?);
    let is_wanted = params.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QuickFix));

    let mut actions = Vec::new();
    for (bytes, report) in
        placed(document).filter(|(bytes, _)| is_wanted && lines(bytes).0 <= last && first <= lines(bytes).1)
    {
        actions.extend(report.repairs().iter().enumerate().map(|(rank, repair)| CodeAction {
            title: repair.title().to_owned(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic(document, bytes.clone(), report)]),
            is_preferred: Some(rank == 0 && !report.is_warning()),
            edit: Some(workspace_edit(document, repair.edits())),
            ..CodeAction::default()
        }));
    }
    Ok(actions)
}

/// Each report with the bytes to underline. That of an example goes on the example, and one without a place at the top.
fn placed(document: &Document) -> impl Iterator<Item = (ops::Range<usize>, &Report)> {
    let first_line = || document.text.line(0).unwrap_or_default();
    let main_place = move |report| own_places(document, report).next().map_or_else(first_line, |place| place.bytes());
    let of_the_spec = document.reports().iter().map(move |report| (main_place(report), report));

    let of_examples = document.trials.iter().flat_map(|(example, trial)| {
        let reports = trial.failure().filter(|error| !error.is_limit()).into_iter().flat_map(|error| error.reports());
        reports.map(|report| (example.bytes(), report))
    });
    of_the_spec.chain(of_examples).take(MOST_REPORTS)
}

fn own_places<'a>(document: &Document, report: &'a Report) -> impl Iterator<Item = Place<'a>> {
    report.places().filter(|place| place.file() == document.name())
}

fn diagnostic(document: &Document, bytes: ops::Range<usize>, report: &Report) -> Diagnostic {
    let others = own_places(document, report).filter(|place| place.bytes() != bytes);
    let related = others.map(|place| DiagnosticRelatedInformation {
        location: Location { uri: document.uri.clone(), range: document.text.range(place.bytes()) },
        message: place.label().to_owned(),
    });
    let lines: Vec<_> = [report.message()].into_iter().chain(report.help()).collect();

    Diagnostic {
        range: document.text.range(bytes.clone()),
        severity: Some(if report.is_warning() { DiagnosticSeverity::Warning } else { DiagnosticSeverity::Error }),
        code: Some(Code::String(report.code().to_owned())),
        code_description: None,
        source: Some("ways".to_owned()),
        message: Message::String(lines.join("\n")),
        tags: None,
        related_information: Some(related.collect()),
        data: None,
    }
}
