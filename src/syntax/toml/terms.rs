//! TOML values as expressions: a string is parsed, and numbers and arrays stand for themselves.

use toml::Spanned;

use super::Reader;
use super::value::{Node, Value, locate, place};
use crate::diagnostic::{Diagnostic, Fallible, Span};
use crate::syntax::lexer::tokens;
use crate::syntax::parser::Parser;
use crate::syntax::syntax_error;
use crate::syntax::tree::{Name, Term, TermKind};
use crate::syntax::words::is_reserved;

/// What an array without arrays in it stands for.
pub(super) type Flat = fn(Vec<Term>) -> TermKind;

impl Reader<'_> {
    /// Parses the inside of `node`, if it is a string.
    pub(super) fn string<T>(&self, node: &Node, parse: impl FnOnce(Parser) -> Fallible<T>) -> Option<Fallible<T>> {
        let Value::String(text) = node.get_ref() else { return None };
        Some(self.inside(text, place(node), parse))
    }

    /// Parses `text`, which the string or quoted key at `span` holds.
    pub(super) fn inside<T>(&self, text: &str, span: Span, parse: impl FnOnce(Parser) -> T) -> T {
        let string = locate(text, span, self.text);
        parse(Parser::new(&string.text, &string.origin, self.matcher))
    }

    pub(super) fn term(&self, node: &Node, flat: Flat) -> Fallible<Term> {
        let kind = match node.get_ref() {
            Value::Integer(value) => TermKind::Integer(*value),
            Value::OtherNumber { is_negative: false, size } => (**size).clone(),
            Value::OtherNumber { size, .. } => {
                TermKind::Negate(Box::new(Term { kind: (**size).clone(), span: place(node) }))
            }
            Value::Truth(value) => TermKind::Truth(*value),
            Value::Array(elements) => {
                let terms = elements.iter().map(|element| self.term(element, tuple)).collect::<Fallible<Vec<_>>>()?;
                if is_flat(elements) { flat(terms) } else { TermKind::List(terms) }
            }
            _ => {
                let expression = self.string(node, |parser| parser.lone_expression());
                return expression.unwrap_or_else(|| Err(unfit(node, "a number, a string or an array")));
            }
        };
        Ok(Term { kind, span: place(node) })
    }

    /// The cells or offsets of one statement.
    pub(super) fn several(&self, node: &Node, opening: &str) -> Fallible<Vec<Term>> {
        let some = |node: &Node, flat: Flat| {
            self.string(node, |parser| parser.lone_expressions(opening))
                .unwrap_or_else(|| Ok(vec![self.term(node, flat)?]))
        };
        match node.get_ref() {
            Value::Array(elements) if !elements.is_empty() && !is_flat(elements) => {
                let mut terms = Vec::with_capacity(elements.len());
                for element in elements {
                    terms.extend(some(element, tuple)?);
                }
                Ok(terms)
            }
            _ => some(node, TermKind::Numbers),
        }
    }
}

fn is_flat(elements: &[Node]) -> bool {
    elements.iter().any(|element| element.get_ref().is_number())
        && !elements.iter().any(|element| matches!(element.get_ref(), Value::Array(_)))
}

/// A cell of a 1-D grid is a bare number.
pub(super) fn tuple(terms: Vec<Term>) -> TermKind {
    <[Term; 1]>::try_from(terms).map_or_else(TermKind::Tuple, |[only]| only.kind)
}

pub(super) fn unfit(node: &Node, expected: &str) -> Diagnostic {
    let found = node.get_ref().noun();
    let report = syntax_error(format!("expected {expected}, but found {found}"), place(node), found);
    match node.get_ref() {
        Value::Float | Value::Date => {
            report.help("write a number in plain digits, or put an expression or a text in quotes")
        }
        _ => report,
    }
}

/// The name that a key, or the `name` of some waypoints, declares.
pub(super) fn name<T>(text: &str, at: &Spanned<T>) -> Fallible<Name> {
    if tokens(text).next().is_some_and(|token| token.is_name() && token.text == text) {
        return Ok(Name { text: text.to_owned(), span: place(at) });
    }
    let help = match is_reserved(text) {
        true => format!("`{text}` is a word of the language; choose another, such as `my_{text}`"),
        false => "a name is letters, digits and `_`, and does not begin with a digit".to_owned(),
    };
    Err(syntax_error(format!("`{text}` cannot be a name"), place(at), "expected a name").help(help))
}
