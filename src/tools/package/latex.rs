//! Text and expressions of a spec, written so that LaTeX shows them and never obeys them.

use super::visible;
use crate::check::model::Model;
use crate::expr::{Expr, Folder, Names, Op, Pending, Reads};
use crate::host::Budget;
use crate::syntax::tree::Shape;
use crate::tools::layout::all_reads;

/// Stands for `case_sum` while an expression is plain text. No name can hold it.
const SUM: &str = "∑";

pub(super) fn text(text: &str) -> String {
    let mut escaped = String::new();
    for character in visible(text).chars() {
        match character {
            '{' | '}' | '$' | '&' | '#' | '_' | '%' => escaped.extend(['\\', character]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            // Two of these would be joined into a dash or a quotation mark.
            '-' | '\'' if escaped.ends_with(character) => escaped.extend(['{', '}', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(super) fn code(code: &str) -> String {
    format!(r"\texttt{{{}}}", text(code))
}

/// A name, for use in a formula.
pub(super) fn name(name: &str) -> String {
    match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => name.into(),
        _ => format!(r"\textit{{{}}}", text(name)),
    }
}

/// Writes the expressions of one spec.
pub(super) struct Formulas<'a> {
    pub model: &'a Model,
    pub source: &'a str,
    pub budget: &'a Budget,
}

impl Formulas<'_> {
    /// The expression as mathematics or, if it is more than arithmetic, as the spec has it. It goes between `$`s.
    pub fn write(&self, expr: &Expr) -> String {
        let plain = self.plain(expr);
        mathematics(&plain).unwrap_or_else(|| {
            let written = self.source.get(expr.span.bytes()).filter(|text| expr.span.source == 0 && !text.is_empty());
            code(written.unwrap_or(&plain))
        })
    }

    /// The expression in the spec's notation, with the value of each `param` in place.
    fn plain(&self, expr: &Expr) -> String {
        let mut registers = Vec::new();
        let named = expr.replace(Reads::PENDING, &mut |leaf| {
            registers.push(match leaf.op {
                Op::Pending(Pending::Input(input)) => self.name_of(input)?.into(),
                Op::Pending(Pending::Rows) => "rows".into(),
                Op::Pending(Pending::Columns) => "columns".into(),
                Op::Pending(Pending::Case) => "case".into(),
                Op::Pending(Pending::CaseSum(sum)) => format!("{SUM}({})", self.plain(&self.model.case_sums[sum])),
                _ => return None,
            });
            Some(Expr::new(Op::Register(registers.len() - 1), Vec::new(), leaf.ty.clone(), leaf.span))
        });
        let axes = self.model.axes.iter().map(|axis| axis.name.clone()).collect();
        let is_whole = !named.reads.contains(Reads::PENDING);
        Names { axes, registers }.show(&if is_whole { Folder::new(self.budget).fold(&named) } else { named })
    }

    fn name_of(&self, input: usize) -> Option<&str> {
        let is_a_layer =
            |shape: &Shape<_>| matches!(shape, Shape::Map | Shape::Layer | Shape::Digits | Shape::Entries { .. });
        Some(&all_reads(self.model).find(|read| read.target == input && !is_a_layer(&read.shape))?.name)
    }
}

/// Translates plain notation word by word; none if it has anything but names, numbers and the usual operators.
fn mathematics(plain: &str) -> Option<String> {
    let spaced =
        ["(", ")", ",", "[", "]"].iter().fold(plain.to_owned(), |text, it| text.replace(it, &format!(" {it} ")));
    let (mut words, mut formula) = (spaced.split_whitespace(), String::new());
    let (mut previous, mut closers) = ("in", Vec::new());
    while let Some(word) = words.next() {
        formula += &match word {
            // A list is shown as a set, since `[-1, 1]` would be read as an interval.
            "[" => {
                let (opener, closer) = if previous == "in" { (r"\{", r"\}") } else { ("[", "]") };
                closers.push(closer);
                opener.into()
            }
            "(" => {
                closers.push(")");
                word.into()
            }
            "]" | ")" => closers.pop()?.into(),
            "," => ", ".into(),
            "+" | "-" | "<" | ">" | "/" => format!(" {word} "),
            "==" => " = ".into(),
            "!=" => r" \ne ".into(),
            "<=" => r" \le ".into(),
            ">=" => r" \ge ".into(),
            "*" => r" \cdot ".into(),
            "//" => r" \mathbin{\text{div}} ".into(),
            "%" => r" \bmod ".into(),
            "min" | "max" | "gcd" => format!(r"\{word}"),
            "and" | "or" | "not" | "in" | "if" | "then" | "else" => format!(r" \text{{ {word} }} "),
            SUM => r"\sum_{\text{cases}} ".into(),
            "^" => match words.next()? {
                "(" => {
                    closers.push("}");
                    "^{".into()
                }
                // An exponent that is a call or a power would need its end found.
                _ if matches!(words.clone().next(), Some("(" | "[" | "^")) => return None,
                exponent => format!("^{{{}}}", operand(exponent)?),
            },
            _ => operand(word)?,
        };
        previous = word;
    }
    Some(formula)
}

/// A name or a number.
fn operand(word: &str) -> Option<String> {
    let (sign, word) = word.strip_prefix('-').map_or(("", word), |rest| ("-", rest));
    let is_all = |test: fn(char) -> bool| !word.is_empty() && word.chars().all(test);
    let magnitude = match word.len() {
        5.. if word.trim_end_matches('0') == "1" => format!("10^{{{}}}", word.len() - 1),
        5.. if is_all(|it| it.is_ascii_digit()) => {
            let groups: Vec<_> = word.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            groups.join(r"\,")
        }
        _ if is_all(|it| it.is_ascii_digit() || it == '/') => word.into(),
        _ if is_all(unicode_ident::is_xid_continue) => name(word),
        _ => return None,
    };
    Some(format!("{sign}{magnitude}"))
}
