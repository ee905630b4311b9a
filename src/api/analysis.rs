//! What an editor can learn of a text, whatever mistakes it has.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Node, Options, Report, Spec, Symbol};
use crate::check::{self, SymbolIndex};
use crate::diagnostic::{Diagnostic, Source};
use crate::host::parallel::on_large_stack;
use crate::syntax::{Form, SyntaxTree};

/// A text, parsed and checked as far as its mistakes allow. Every offset is a byte of that text.
///
/// ```
/// let text = "param n = 3  # the side\ngrid n by n)\nmoves right * n, dwn";
/// let analysis = ways::Analysis::new("a.ways", text, &ways::Options::new());
/// assert_eq!(analysis.reports().len(), 2);
///
/// let (_, side) = analysis.symbol_at(text.rfind("n,").unwrap()).unwrap();
/// assert_eq!((side.definition(), side.type_in_words()), (Some(6..7), Some("an integer")));
/// assert_eq!(analysis.tree().leaves().map(|leaf| &text[leaf.bytes()]).collect::<String>(), text);
/// ```
pub struct Analysis {
    pub(super) source: Arc<Source>,
    pub(super) options: Options,
    pub(super) syntax_mistakes: Vec<Diagnostic>,
    tree: SyntaxTree,
    pub(super) index: SymbolIndex,
    reports: Vec<Report>,
    spec: Option<Spec>,
}

impl Analysis {
    /// Never fails: a limit of the options that is reached is one of the reports. `name` is as for [`Spec::parse`].
    pub fn new(name: &str, text: &str, options: &Options) -> Self {
        on_large_stack(|| {
            let found = check::analyze(text, Form::of_file(name), &options.budget());
            let source = Arc::new(Source::new(name, text));
            let report = |report| Report::new(report, std::slice::from_ref(&source));
            let reports = found.reports.into_iter().map(report).collect();
            let spec = found.model.map(|model| Spec {
                source: source.clone(),
                tree: Arc::new(found.spec),
                model: Arc::new(model),
            });
            let (tree, index, syntax_mistakes) = (found.tree, found.index, found.syntax_mistakes);
            Self { source, options: options.clone(), syntax_mistakes, tree, index, reports, spec }
        })
    }

    /// The mistakes in the order of the text or, if there are none, the warnings that need no values.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }

    /// The spec, if the text has no mistake.
    pub fn spec(&self) -> Option<&Spec> {
        self.spec.as_ref()
    }

    /// The whole text as it is written. A TOML spec is one leaf.
    pub fn tree(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Every declaration and `for` variable, and the built-ins that are used.
    pub fn symbols(&self) -> &[Symbol] {
        self.index.symbols()
    }

    /// The name that holds this offset or ends at it, and what it stands for.
    pub fn symbol_at(&self, offset: usize) -> Option<(Range<usize>, &Symbol)> {
        self.index.symbol_at(offset).map(|(span, symbol)| (span.bytes(), symbol))
    }

    /// The innermost term that holds this offset, and its type in words, unless a mistake hides that.
    pub fn type_at(&self, offset: usize) -> Option<(Range<usize>, String)> {
        self.index.type_at(offset).map(|(span, words)| (span.bytes(), words))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Analysis").field("reports", &self.reports).finish_non_exhaustive()
    }
}
