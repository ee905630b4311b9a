//! Characters that arrive with text pasted from a page, a paper or another keyboard.

use super::{ErrorContext, rewrites};
use crate::diagnostic::{Diagnostic, Span, is_invisible};
use crate::syntax::lexer::Kind;
use crate::syntax::matcher::Rule;
use crate::syntax::syntax_error;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/// What a character is called, and what the language writes for it.
fn translate(character: char) -> Option<(&'static str, String)> {
    let (noun, plain) = match character {
        '‘' | '’' | '‚' | '′' | '´' => ("a curly quote", "'"),
        '“' | '”' | '„' | '″' | '«' | '»' | '「' | '」' => ("a curly quote", "\""),
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '―' => ("a typographic dash", "-"),
        '、' => ("an ideographic comma", ","),
        '…' | '‥' | '⋯' | '〜' | '～' => ("a sign for a range", ".."),
        '【' | '〔' => ("a full-width bracket", "["),
        '】' | '〕' => ("a full-width bracket", "]"),
        '！'..='｝' => {
            let plain = char::from_u32(u32::from(character) - u32::from('！') + u32::from('!'))?;
            return Some(("a full-width character", plain.to_string()));
        }
        _ if let Some(digit) = SUPERSCRIPTS.chars().position(|superscript| superscript == character) => {
            return Some(("a superscript", format!("^{digit}")));
        }
        _ => ("a mathematical sign", mathematical(character)?),
    };
    Some((noun, plain.to_owned()))
}

fn mathematical(character: char) -> Option<&'static str> {
    Some(match character {
        '≤' | '≦' | '⩽' => "<=",
        '≥' | '≧' | '⩾' => ">=",
        '≠' => "!=",
        '≡' => "==",
        '×' | '·' | '⋅' | '∙' | '∗' | '✕' => "*",
        '÷' | '∕' | '⁄' => "/",
        '∧' => "and",
        '∨' => "or",
        '¬' => "not",
        '∈' => "in",
        '∉' => "not in",
        '→' => "right",
        '←' => "left",
        '↑' => "up",
        '↓' => "down",
        '√' => "isqrt(…)",
        '⊕' => "xor(a, b)",
        '∑' => "sum(…)",
        '⌊' | '⌋' => "a // b",
        _ => return None,
    })
}

/// The text with plain characters for its pasted ones, if it has any.
pub(in crate::syntax) fn in_ascii(text: &str) -> Option<String> {
    let plain = |character: char| match translate(character) {
        Some((_, plain)) => plain,
        None if character.is_whitespace() && !character.is_ascii() => " ".to_owned(),
        None if is_invisible(character) && !character.is_whitespace() => String::new(),
        None => character.to_string(),
    };
    Some(text.chars().map(plain).collect()).filter(|plain: &String| plain != text)
}

pub(super) fn pasted(context: &ErrorContext) -> Option<Diagnostic> {
    let token = context.found.filter(|token| matches!(token.kind, Kind::Symbol | Kind::Number))?;
    let (offset, character) = token.text.char_indices().find(|(_, c)| !c.is_ascii() || c.is_control())?;
    let span = context.parser.span(token.start + offset..token.start + offset + character.len_utf8());
    let code = format!("U+{:04X}", u32::from(character));
    if is_invisible(character) {
        let report = syntax_error(format!("there is an invisible character here, {code}"), span, "invisible");
        return Some(report.help("delete it, or type the line again; such characters come with pasted text").remove());
    }

    let Some((noun, mut plain)) = translate(character) else {
        let help = match character {
            '∞' => "leave the end of the range out, as in `0..`",
            _ => "remove it, or put it in quotes if it is a character of a map",
        };
        let message = format!("`{character}` ({code}) has no meaning in a spec");
        return (token.kind == Kind::Symbol).then(|| syntax_error(message, span, "unexpected").help(help));
    };

    if plain == "*" && context.expects(Rule::by) && context.opening == "grid" {
        plain = "by".to_owned();
    }
    let help = match plain.as_str() {
        "'" | "\"" => format!("write a straight `{plain}` at both ends"),
        _ => format!("write `{plain}` in its place"),
    };
    let message = format!("`{character}` is {noun} ({code}), not `{plain}`");
    let report = syntax_error(message, span, format!("expected `{plain}`")).help(help);
    Some(match character {
        // The `#` has begun a comment, so the second quote is not in the statement.
        '‘' if context.next.is_none() => report.reword("‘#’", "'#'"),
        _ if matches!(plain.as_str(), "'" | "\"") => {
            rewrites::straighten(context, report, token.start + offset, &plain)
        }
        // These are written as a form, and not as a token.
        '√' | '⊕' | '∑' | '⌊' | '⌋' => report,
        // In `10¹⁸`, the digits are one exponent.
        _ if SUPERSCRIPTS.contains(character) => {
            let rest = &context.parser.text[token.start + offset..];
            let raised = &rest[..rest.find(|c| !SUPERSCRIPTS.contains(c)).unwrap_or(rest.len())];
            let digits = in_ascii(raised).unwrap_or_default().replace('^', "");
            report.replace(Span { end: span.start + raised.len() as u32, ..span }, format!("^{digits}"))
        }
        _ => report.write(&*plain),
    })
}
