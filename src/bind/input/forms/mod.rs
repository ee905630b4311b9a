//! The forms in which spreadsheets, programs and people write an input, beyond a judge's plain one.
//!
//! Each function here only looks at a piece of text. The readers ask them where the input is not plain.

pub(super) mod labels;
pub(super) mod numbers;
pub(super) mod texts;

pub(super) const QUOTES: [char; 2] = ['"', '\''];
/// The opening quotes that a word processor writes.
pub(super) const CURLY_QUOTES: [char; 2] = ['“', '‘'];
/// What stands between the fields of a spreadsheet's row, tabs aside.
pub(super) const COMMAS: [char; 2] = [',', ';'];
/// The brackets that open a list. Parentheses may also just group its values.
pub(super) const LIST_OPENINGS: [char; 2] = ['[', '{'];

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '(' | ')' | '[' | ']' | '{' | '}')
}

pub(super) fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

/// The quoted text with which `text` begins, without its quotes, if a separator or nothing follows it.
fn leading_quoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let (inside, rest) = text[1..].split_once(quote)?;
    rest.chars().next().is_none_or(is_separator).then_some(inside)
}

/// The text without the quotes around it, if it has any.
fn unquoted(text: &str) -> &str {
    leading_quoted(text).filter(|inside| inside.len() + 2 == text.len()).unwrap_or(text)
}
