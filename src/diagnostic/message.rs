//! One error or warning, before it is tied to the text of its sources.

use std::sync::Arc;

use super::repair::Suggestion;
use super::{Code, Source, Span};

pub(crate) type Fallible<T> = Result<T, Diagnostic>;

/// A message states the problem, labels show the places, and the help gives the repair.
///
/// Boxed, so that a `Fallible<i64>` stays in registers.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub code: Code,
    pub message: String,
    pub help: Option<String>,
    pub labels: Vec<Label>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub span: Span,
    pub text: String,
    /// The piece of input that `span` counts in; without one, `span.source` names the text.
    pub window: Option<Arc<Source>>,
}

impl Diagnostic {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Parts { code, message: message.into(), help: None, labels: Vec::new(), suggestions: Vec::new() }))
    }

    /// Adds a label in the spec or in a `--set`.
    pub fn at(mut self, span: Span, text: impl Into<String>) -> Self {
        if !span.is_nowhere() {
            self.0.labels.push(Label { span, text: text.into(), window: None });
        }
        self
    }

    /// Adds a label on these bytes of a piece of input.
    pub fn at_input(mut self, window: Arc<Source>, bytes: std::ops::Range<usize>, text: impl Into<String>) -> Self {
        self.0.labels.push(Label { span: Span::new(0, bytes), text: text.into(), window: Some(window) });
        self
    }

    /// Adds a line of help.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        let help = help.into();
        self.0.help = Some(match self.0.help.take() {
            Some(earlier) => format!("{earlier}\n{help}"),
            None => help,
        });
        self
    }
}

/// Repairs that a program can make. The likeliest comes first.
impl Diagnostic {
    /// Offers new text for a span. An empty span inserts, and an empty text removes.
    pub fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.suggestions.push(Suggestion::Replace(span, text.into()));
        self
    }

    /// Offers new text, if there is any, for what the first label points at.
    pub fn write<'a>(self, text: impl Into<Option<&'a str>>) -> Self {
        match (self.labels.first().map(|label| label.span), text.into()) {
            (Some(span), Some(text)) => self.replace(span, text),
            _ => self,
        }
    }

    /// Offers other words for those that the first label begins with, if they are spelt so.
    pub fn reword(mut self, old: &'static str, new: &'static str) -> Self {
        let span = self.labels.first().map(|label| label.span);
        self.suggestions.extend(span.map(|span| Suggestion::Reword(span, old, new)));
        self
    }

    /// Offers to remove what the first label points at.
    pub fn remove(self) -> Self {
        self.write("")
    }

    /// Asks whether this was meant in place of what the first label points at, and offers it.
    pub fn did_you_mean(self, meant: &str) -> Self {
        self.help(format!("did you mean `{meant}`?")).write(meant)
    }

    /// Offers several replacements as one repair. They are in the order of the text.
    pub fn rewrite(
        mut self,
        title: impl Into<String>,
        parts: impl IntoIterator<Item = (Span, impl Into<String>)>,
    ) -> Self {
        let parts = parts.into_iter().map(|(span, text)| (span, text.into())).collect();
        self.suggestions.push(Suggestion::Rewrite(title.into(), parts));
        self
    }

    /// Offers a new statement, below the one that ends with `above`.
    pub fn add_statement(mut self, above: Span, statement: impl Into<String>) -> Self {
        self.suggestions.push(Suggestion::Statement(above, statement.into()));
        self
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Parts;
    fn deref(&self) -> &Parts {
        &self.0
    }
}

impl std::ops::DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Parts {
        &mut self.0
    }
}
