//! DSL text or TOML to one spanned [`Spec`].
//!
//! `split` cuts the text into statements, `parser` gives each to pest, and `statement` and `expression` build the
//! tree. Where pest stops, `mistake` looks at the tokens there and words the report.

mod expression;
mod layer;
mod lexer;
mod literal;
mod mistake;
mod nesting;
mod origin;
mod parser;
mod read;
mod split;
mod statement;
#[cfg(test)]
mod tests;
mod toml;
pub(crate) mod tree;
mod words;

pub(crate) use self::toml::parse_toml;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible, Span, show_bytes};
use crate::host::Budget;
use origin::Origin;
use parser::{Parser, Session};
use tree::{Name, Spec, Term};

/// The longest spec, in bytes.
pub(crate) const MAX_SPEC_SIZE: usize = 32 << 20;

/// A text with more mistakes than this is no spec at all, and their reports would outgrow it.
const MOST_MISTAKES: usize = 10_000;

/// Parses source 0 as the DSL, with every mistake that it can tell apart.
pub(crate) fn parse_dsl(text: &str, budget: &Budget) -> Result<Spec, Vec<Diagnostic>> {
    check_size(text.len() as u64).map_err(|mistake| vec![mistake])?;
    let (session, origin) = (Session::new(budget), Origin::whole(0));
    let whole = Parser::new(text, &origin, &session);
    let mut found = Findings::default();
    let mut after_a_mistake = false;
    for piece in split::statements(text) {
        // Such as the rows of a map without its quotes: what is left of the mistake above.
        if after_a_mistake && !piece.begins_with_a_word {
            continue;
        }
        let parser = whole.part(piece.bytes).followed_by(piece.interrupted_by.map(|word| whole.span(word)));
        let statement = budget.check_time().and_then(|()| parser.statement());
        after_a_mistake = statement.is_err();
        found.add(statement);
        if found.has_reached_a_limit() || found.mistakes.len() == MOST_MISTAKES {
            break;
        }
    }
    found.finish()
}

/// Parses `NAME=EXPR`, the whole text of source `source`.
pub(crate) fn parse_setting(text: &str, source: u32) -> Result<(Name, Term), Vec<Diagnostic>> {
    let budget = Budget::new(None, u64::MAX, 1);
    let (session, origin) = (Session::new(&budget), Origin::whole(source));
    let parser = Parser::new(text, &origin, &session);
    if !text.contains('=') {
        let name = lexer::tokens(text).next().map_or("n", |token| token.text);
        let mistake = Diagnostic::new(Code::Syntax, format!("the setting `{text}` has no `=` and no value"))
            .at(parser.span(0..text.len()), "expected NAME=VALUE")
            .help(format!("write it as one argument, as in `--set {name}=5`"));
        return Err(vec![mistake]);
    }
    parser.definition("param").map_err(|mistake| vec![mistake])
}

/// Refuses a spec of this many bytes if it is too long.
pub(crate) fn check_size(bytes: u64) -> Fallible<()> {
    if bytes <= MAX_SPEC_SIZE as u64 {
        return Ok(());
    }
    let message = format!("the spec is longer than the limit of {}", show_bytes(MAX_SPEC_SIZE as f64));
    Err(Diagnostic::new(Code::SpecSize, message).help("move its data to an input file, and take it with `read`"))
}

/// The statements and the mistakes found so far.
#[derive(Default)]
struct Findings {
    spec: Spec,
    mistakes: Vec<Diagnostic>,
}

impl Findings {
    fn add(&mut self, statement: Fallible<tree::Statement>) {
        match statement {
            Ok(statement) => self.spec.statements.push(statement),
            Err(_) if self.has_reached_a_limit() => {}
            Err(mistake) if self.mistakes.len() < MOST_MISTAKES || mistake.code.class() == Class::Limit => {
                self.mistakes.push(mistake)
            }
            Err(_) => {}
        }
    }

    fn has_reached_a_limit(&self) -> bool {
        self.mistakes.last().is_some_and(|mistake| mistake.code.class() == Class::Limit)
    }

    fn finish(mut self) -> Result<Spec, Vec<Diagnostic>> {
        if self.has_reached_a_limit() {
            return Err(self.mistakes.split_off(self.mistakes.len() - 1));
        }
        read::settle_distinct(&mut self.spec);
        self.mistakes.sort_by_key(|mistake| mistake.labels.first().map(|label| label.span));
        if self.mistakes.is_empty() { Ok(self.spec) } else { Err(self.mistakes) }
    }
}

fn syntax_error(message: impl Into<String>, span: Span, label: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Syntax, message).at(span, label)
}
