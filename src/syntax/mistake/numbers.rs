//! Numbers as other languages, and people, write them.

use super::ErrorContext;
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::parser::Parser;
use crate::syntax::{literal, syntax_error};

pub(super) fn malformed(context: &ErrorContext) -> Option<Diagnostic> {
    let token = context.found?;
    if token.text == "," && is_thousands(context) {
        return Some(context.with_sample(thousands(context.parser, token.start)));
    }

    let text = token.text;
    if token.kind != Kind::Number || literal::integer(text).is_some() {
        return None;
    }

    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len()));
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)].into_iter().find_map(|(prefix, radix)| {
        u64::from_str_radix(&text.to_lowercase().strip_prefix(prefix)?.replace('_', ""), radix).ok()
    });
    let help = match rest.to_lowercase().as_str() {
        _ if let Some(value) = radix => format!("numbers are decimal: write `{value}`"),
        _ if let Some(decimals) = rest.strip_prefix('.') => {
            let report =
                context.report(format!("`{text}` has a decimal point, but numbers here are exact"), "not an integer");
            return Some(report.help(without_point(digits, decimals)));
        }
        "" => "a `_` goes between digits, as in `1_000`".to_owned(),
        "e" if context.next_text() == "-" => {
            format!("an exponent is never negative; write a fraction, as in `{digits} / 10^3`")
        }
        "e" => format!("the exponent follows `e` directly, as in `{digits}e9`"),
        "l" | "ll" | "u" | "ul" | "ull" | "i32" | "i64" | "u32" | "u64" | "usize" => {
            format!("integers have 64 bits and no suffix: write `{}`", digits.trim_end_matches('_'))
        }
        _ if let Some(columns) = rest.strip_prefix(['x', 'X']).filter(|_| context.opening == "grid") => {
            format!("write `grid {digits} by {}`", if columns.is_empty() { context.next_text() } else { columns })
        }
        _ => format!("to multiply, write `{digits} * {rest}`; a name cannot begin with a digit"),
    };
    Some(context.report(format!("`{text}` is neither a number nor a name"), "expected a number").help(help))
}

fn without_point(whole: &str, decimals: &str) -> String {
    if decimals.bytes().all(|byte| byte == b'0') {
        format!("write `{whole}`")
    } else if let Ok(numerator) = format!("{whole}{decimals}").parse::<u64>() {
        format!("write it as a fraction: `{numerator} / 1{}`", "0".repeat(decimals.len()))
    } else {
        "write a whole number, as in `15e8`, or a fraction, as in `3 / 2`".to_owned()
    }
}

fn is_thousands(context: &ErrorContext) -> bool {
    let (Some(before), Some(after)) = (context.earlier.first(), context.next) else { return false };
    (before.kind, after.kind) == (Kind::Number, Kind::Number)
        && after.start == before.end() + 1
        && after.text.len() == 3
        && before.text.len() <= 3
        && context.opening != "grid"
}

/// The report for a number with a comma at this offset.
pub(in crate::syntax) fn thousands(parser: Parser, comma: usize) -> Diagnostic {
    let start = parser.text[..comma].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let rest = &parser.text[start..];
    let number =
        rest[..rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(rest.len())].trim_end_matches(',');
    let span = parser.span(start..start + number.len());
    syntax_error(format!("the commas in `{number}` make it several numbers"), span, "expected one number")
        .help(format!("write `{}`, or `{}`", number.replace(',', "_"), number.replace(',', "")))
}
