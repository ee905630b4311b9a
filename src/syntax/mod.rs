//! DSL text or TOML to one spanned [`Spec`], whatever mistakes it has.
//!
//! `dsl` runs `grammar/ways.pest` over the text, and `statement` and `expression` turn what it matched into a `Spec`.
//! For a statement that does not parse, `mistake` words the report and `broken` notes what it may have declared.
//! For tools, `lossless` keeps the match itself.

mod broken;
mod dsl;
mod expression;
mod fragment;
mod layer;
pub(crate) mod lexer;
mod literal;
mod lossless;
mod matcher;
mod mistake;
mod nesting;
mod origin;
mod parser;
mod read;
mod statement;
#[cfg(test)]
pub(crate) mod tests;
mod toml;
pub(crate) mod tree;
mod window;
pub(crate) mod words;

use crate::diagnostic::{Class, Code, Diagnostic, Fallible, Span, is_toml, show_bytes};
use crate::host::Budget;
pub(crate) use literal::exact_value;
pub use lossless::Node;
pub(crate) use lossless::SyntaxTree;
use lossless::TreeBuilder;
use matcher::Matcher;
pub(crate) use matcher::Rule;
pub(crate) use mistake::READ_KINDS;
use origin::Origin;
use parser::Parser;
use tree::{Name, Spec, Term};

/// The longest spec, in bytes.
pub(crate) const MAX_SPEC_SIZE: usize = 32 << 20;

/// A text with more mistakes than this is no spec at all, and their reports would outgrow it.
const MOST_MISTAKES: usize = 10_000;

/// The two ways to write a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Dsl,
    Toml,
}

impl Form {
    pub fn of_file(name: &str) -> Self {
        if is_toml(name) { Self::Toml } else { Self::Dsl }
    }
}

/// The statements of a text, broken ones included, and its mistakes.
#[derive(Default)]
pub(crate) struct Parsed {
    pub spec: Spec,
    /// In the order of the text. A limit ends the parsing, and is then the only one.
    pub mistakes: Vec<Diagnostic>,
    /// The lines that only carry on a mistake above them, and so have no report of their own.
    left_over: usize,
}

impl Parsed {
    /// Whether the parser got to the end of the text.
    pub fn is_whole(&self) -> bool {
        self.mistakes.len() + self.left_over < MOST_MISTAKES && !self.mistakes.first().is_some_and(is_a_limit)
    }

    /// Notes a mistake that the parser can go past, and hands back a limit.
    fn add_mistake(&mut self, mistake: Diagnostic) -> Fallible<()> {
        if is_a_limit(&mistake) {
            return Err(mistake);
        }
        if self.is_whole() {
            self.mistakes.push(mistake);
        }
        Ok(())
    }
}

/// Parses source 0.
pub(crate) fn parse(text: &str, form: Form, budget: &Budget) -> Parsed {
    parse_into(text, form, budget, None)
}

/// Parses source 0, and also keeps it as it is written.
pub(crate) fn parse_losslessly(text: &str, form: Form, budget: &Budget) -> (Parsed, SyntaxTree) {
    let mut tree = TreeBuilder::new(text, budget);
    (parse_into(text, form, budget, Some(&mut tree)), tree.finish())
}

fn parse_into(text: &str, form: Form, budget: &Budget, tree: Option<&mut TreeBuilder>) -> Parsed {
    let (matcher, mut parsed) = (Matcher::new(budget), Parsed::default());
    let outcome = check_size(text.len() as u64).and_then(|()| match form {
        Form::Dsl => dsl::parse(text, &matcher, &mut parsed, tree),
        Form::Toml => toml::parse(text, &matcher, &mut parsed),
    });
    if let Err(limit) = outcome {
        parsed.mistakes = vec![limit];
    }

    read::settle_distinct(&mut parsed.spec);
    sort_by_place(&mut parsed.mistakes);
    parsed
}

/// The spec in a text that must have no syntax mistake.
#[cfg(test)]
pub(crate) fn parse_dsl(text: &str, budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    let Parsed { spec, mistakes, .. } = parse(text, Form::Dsl, budget);
    if mistakes.is_empty() { Ok(spec) } else { Err(mistakes) }
}

/// Parses `NAME=EXPR`, the whole text of source `source`.
pub(crate) fn parse_setting(text: &str, source: u32) -> Result<(Name, Term), Vec<Diagnostic>> {
    let budget = Budget::new(None, u64::MAX, 1);
    let (matcher, origin) = (Matcher::new(&budget), Origin::whole(source));
    let parser = Parser::new(text, &origin, &matcher);
    if !text.contains('=') {
        let name = lexer::tokens(text).next().map_or("n", |token| token.text);
        let mistake = Diagnostic::new(Code::Syntax, format!("the setting `{text}` has no `=` and no value"))
            .at(parser.span(0..text.len()), "expected NAME=VALUE")
            .help(format!("write it as one argument, as in `--set {name}=5`"));
        return Err(vec![mistake]);
    }
    parser.lone_definition().map_err(|mistake| vec![mistake])
}

/// Parses an expression, the whole text of source `source`.
pub(crate) fn parse_expression(text: &str, source: u32) -> Fallible<Term> {
    let budget = Budget::new(None, u64::MAX, 1);
    Parser::new(text, &Origin::whole(source), &Matcher::new(&budget)).lone_expression()
}

/// Refuses a spec of this many bytes if it is too long.
pub(crate) fn check_size(bytes: u64) -> Fallible<()> {
    if bytes <= MAX_SPEC_SIZE as u64 {
        return Ok(());
    }
    let message = format!("the spec is longer than the limit of {}", show_bytes(MAX_SPEC_SIZE as f64));
    Err(Diagnostic::new(Code::SpecSize, message).help("move its data to an input file, and take it with `read`"))
}

/// Puts reports in the order of the text. Those that point nowhere come first.
pub(crate) fn sort_by_place(reports: &mut [Diagnostic]) {
    reports.sort_by_key(|report| report.labels.first().map(|label| label.span));
}

fn is_a_limit(report: &Diagnostic) -> bool {
    report.code.class() == Class::Limit
}

fn syntax_error(message: impl Into<String>, span: Span, label: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message).at(span, label)
}
