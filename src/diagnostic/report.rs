//! An error or a warning together with the texts that it points into.

use std::fmt;
use std::sync::{Arc, OnceLock};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::excerpt::Excerpt;
use super::printable::printable;
use super::repair::Suggestion;
use super::{Class, Code, Diagnostic, Place, Repair, Source, Span};

const MOST_LABELS: usize = 6;
/// These lengths are in characters.
const LONGEST_MESSAGE: usize = 600;
const LONGEST_HELP: usize = 1200;
const LONGEST_LABEL: usize = 200;

/// An error or a warning: what is wrong, where, and what to write instead.
///
/// It displays as its message. [`render`](Self::render) also quotes the places, as does any handler of
/// [`miette::Diagnostic`]s. It serialises as one of the `reports` under `--json`.
#[derive(Clone)]
pub struct Report(Arc<Contents>);

/// The same for two reports of one kind about the same places.
pub(crate) type Identity = (Code, Vec<(String, Span)>);

struct Contents {
    /// Its texts are printable, and each label has its source as its window.
    diagnostic: Diagnostic,
    code: String,
    /// Finding a line takes a pass over the source, and most of a long list of reports is never shown.
    excerpt: OnceLock<Excerpt>,
    spec: Option<Arc<Source>>,
    repairs: OnceLock<Vec<Repair>>,
}

impl Report {
    /// `sources` is indexed by `Span::source`.
    pub(crate) fn new(mut diagnostic: Diagnostic, sources: &[Arc<Source>]) -> Self {
        diagnostic.message = printable(&diagnostic.message, LONGEST_MESSAGE);
        diagnostic.help = diagnostic.help.as_deref().map(|help| printable(help, LONGEST_HELP));
        diagnostic.labels.truncate(MOST_LABELS);
        for label in &mut diagnostic.labels {
            label.text = printable(&label.text, LONGEST_LABEL);
            label.window = label.window.take().or_else(|| sources.get(label.span.source as usize).cloned());
        }
        let code = format!("ways::{}", diagnostic.code.name());
        let spec = sources.first().cloned();
        Self(Arc::new(Contents { diagnostic, code, excerpt: OnceLock::new(), spec, repairs: OnceLock::new() }))
    }

    /// The stable code of this kind of report, such as `ways::unknown_name`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.diagnostic.message
    }

    /// How to repair it.
    pub fn help(&self) -> Option<&str> {
        self.0.diagnostic.help.as_deref()
    }

    /// The places that it points at, the main one first.
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        let labels = self.0.diagnostic.labels.iter();
        labels.filter_map(|label| Some(Place::new(label.window.as_ref()?, label.span.bytes(), &label.text)))
    }

    /// The changes to the spec that a program can make to be rid of it, the likeliest first. For a warning, the last
    /// is to `allow` it.
    pub fn repairs(&self) -> &[Repair] {
        self.0.repairs.get_or_init(|| {
            let Contents { diagnostic, spec, .. } = &*self.0;
            let allow = self.is_warning().then(|| Suggestion::Allow(diagnostic.code.name()));
            let suggestions = diagnostic.suggestions.iter().chain(&allow);
            suggestions.filter_map(|suggestion| suggestion.resolve(spec.as_ref()?)).collect()
        })
    }

    /// Whether this is only a warning, which changes no answer.
    pub fn is_warning(&self) -> bool {
        self.class() == Class::Warning
    }

    /// The report as the `ways` command shows it, with or without a terminal's colours.
    pub fn render(&self, color: bool) -> String {
        let theme = if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
        let mut text = String::new();
        match handler.render_report(&mut text, self) {
            Ok(()) => text,
            Err(fmt::Error) => format!("{}: {self}\n", self.code()),
        }
    }

    pub(crate) fn class(&self) -> Class {
        self.0.diagnostic.code.class()
    }

    pub(crate) fn identity(&self) -> Identity {
        let labels = self.0.diagnostic.labels.iter();
        (
            self.0.diagnostic.code,
            labels.filter_map(|label| Some((label.window.as_ref()?.name.clone(), label.span))).collect(),
        )
    }

    pub(crate) fn with_help(&self, help: String) -> Self {
        Self::new(self.0.diagnostic.clone().help(help), self.0.spec.as_slice())
    }

    fn excerpt(&self) -> &Excerpt {
        self.0.excerpt.get_or_init(|| Excerpt::new(&self.places().collect::<Vec<_>>()))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

/// The whole report, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = json!({
            "severity": if self.is_warning() { "warning" } else { "error" },
            "code": self.code(),
            "message": self.message(),
            "help": self.help(),
            "labels": self.places().collect::<Vec<_>>(),
        });
        object.serialize(serializer)
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(&self.0.code))
    }

    fn severity(&self) -> Option<Severity> {
        Some(if self.is_warning() { Severity::Warning } else { Severity::Error })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.0.diagnostic.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt().labels()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report(text: &str, places: &[std::ops::Range<usize>]) -> Report {
        let label = |report: Diagnostic, bytes: &std::ops::Range<usize>| report.at(Span::new(0, bytes.clone()), "here");
        let diagnostic = places.iter().fold(Diagnostic::new(Code::Syntax, "wrong"), label);
        Report::new(diagnostic, &[Arc::new(Source::new("a.ways", text))])
    }

    #[test]
    fn a_long_line_is_cut_around_each_label() {
        let text = format!("first {} last\n", "길 ".repeat(100_000));
        let rendered = report(&text, &[text.len() - 5..text.len() - 1, 0..5]).render(false);
        assert!(rendered.len() < 900, "{rendered}");
        assert!(
            rendered.contains("[a.ways:1:200008]") && rendered.contains("first") && rendered.contains("last"),
            "{rendered}"
        );
    }

    #[test]
    fn labels_in_the_input_and_the_spec_keep_their_own_lines() {
        let window = Source { first_line: 70, first_column: 9, ..Source::new("in.txt", "1 \u{1b}x\n") };
        let diagnostic = Diagnostic::new(Code::Syntax, "bad \u{7}").at_input(Arc::new(window), 2..4, "found");
        let spec = Arc::new(Source::new("a.ways", "grid 3 by 3\nread N\n"));
        let report = Report::new(diagnostic.at(Span::new(0, 17..18), "expected"), &[spec]);
        let rendered = report.render(false);
        assert!(rendered.contains("[in.txt:70:11]") && rendered.contains("[a.ways:2:6]"), "{rendered}");
        assert!(rendered.contains("70 │ …1 \\u{1b}x") && rendered.contains("bad \\u{7}"), "{rendered}");
        assert_eq!(
            json!(report)["labels"][1],
            json!({"file": "a.ways", "line": 2, "column": 6, "length": 1, "text": "expected"})
        );
    }

    #[test]
    fn lines_end_in_any_of_three_ways() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["one", "", "길 two", "three", ""].join(end);
            let start = text.find("two").unwrap();
            let report = report(&text, std::slice::from_ref(&(start..start + 3)));
            let place = report.places().next().unwrap();
            assert_eq!((place.line(), place.column(), place.quoted()), (3, 3, "two"), "{end:?}");
            assert!(report.render(false).contains("3 │ 길 two\n"), "{report:?}");
        }
    }

    #[test]
    fn every_span_of_a_text_gets_its_label() {
        for text in ["", "\n", "a\n\nb", "\r\n", "a\r\rb\r", "é\t길\r\n\n\n\n\n\nx\u{200b}\n"] {
            for start in 0..text.len() + 2 {
                for end in start.max(1)..text.len() + 3 {
                    let rendered = report(text, &[start..end, 1..1]).render(false);
                    assert_eq!(rendered.matches("here").count(), 2, "{text:?} {start}..{end}\n{rendered}");
                }
            }
        }
    }
}
