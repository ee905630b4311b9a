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
    let has_point_and_exponent = text.contains('.') && text.contains(['e', 'E']);
    if token.kind != Kind::Number || literal::number(text).is_some() && !has_point_and_exponent {
        return None;
    }

    let is_figure = |c: char| c.is_ascii_digit() || c == '_' || c == '.';
    let (digits, rest) = text.split_at(text.find(|c| !is_figure(c)).unwrap_or(text.len()));
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)].into_iter().find_map(|(prefix, radix)| {
        u64::from_str_radix(&text.to_lowercase().strip_prefix(prefix)?.replace('_', ""), radix).ok()
    });
    let mut meant = None;
    let help = match rest.to_lowercase().as_str() {
        _ if let Some(value) = radix => format!("numbers are decimal: write `{}`", meant.insert(value.to_string())),
        _ if has_point_and_exponent => {
            format!("only an integer takes an exponent, as in `15e8`; or write `{digits} * 10^3`, or `{digits} / 10^3`")
        }
        "" => "a `_` goes between digits, as in `1_000`".to_owned(),
        "e" if context.next_text() == "-" => {
            format!("an exponent is never negative; write a fraction, as in `{digits} / 10^3`")
        }
        "e" => format!("the exponent follows `e` directly, as in `{digits}e9`"),
        "l" | "ll" | "u" | "ul" | "ull" | "i32" | "i64" | "u32" | "u64" | "usize" => {
            format!(
                "integers have 64 bits and no suffix: write `{}`",
                meant.insert(digits.trim_end_matches('_').to_owned())
            )
        }
        _ if let Some(columns) = rest.strip_prefix(['x', 'X']).filter(|_| context.opening == "grid") => {
            meant = Some(format!("{digits} by {columns}").trim_end().to_owned());
            format!("write `grid {digits} by {}`", if columns.is_empty() { context.next_text() } else { columns })
        }
        _ => format!(
            "to multiply, write `{}`; a name cannot begin with a digit",
            meant.insert(format!("{digits} * {rest}"))
        ),
    };
    Some(
        context
            .report(format!("`{text}` is neither a number nor a name"), "expected a number")
            .help(help)
            .write(meant.as_deref()),
    )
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
        .write(&*number.replace(',', "_"))
}
