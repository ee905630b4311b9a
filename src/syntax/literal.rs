//! Numbers, characters and texts.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::lexer::{LINE_ENDS, tokens};
use super::matcher::{Pair, Rule};
use super::origin::Unquoted;
use super::parser::Parser;
use super::syntax_error;
use super::tree::{Piece, TermKind};
use crate::diagnostic::Fallible;

/// A number with a decimal point, which is a fraction even where it is whole.
pub(super) fn decimal(text: &str) -> TermKind {
    let places = text.bytes().rev().take_while(|&byte| byte != b'.').filter(u8::is_ascii_digit).count();
    TermKind::Decimal { digits: text.replace(['.', '_'], ""), places: places as u64 }
}

/// The value of `12`, `1_000`, `1e9` or `2.5e-3`, if `text` is such a number. It is an integer if it is whole.
pub(super) fn number(text: &str) -> Option<TermKind> {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    if let Ok(value) = text.parse() {
        return Some(TermKind::Integer(value));
    }

    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let size = figures(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))?.parse().unwrap_or(u64::MAX);
    let exponent = if exponent.starts_with('-') { -i128::from(size) } else { size.into() };
    let (whole, decimals) = (figures(whole)?, figures(decimals)?);
    let decimals = decimals.trim_end_matches('0');
    Some(scaled(whole + decimals, exponent - decimals.len() as i128))
}

/// The digits of `text`, if it has nothing else but a `_` between two of them.
fn figures(text: &str) -> Option<String> {
    let is_group = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    text.split('_').all(is_group).then(|| text.replace('_', ""))
}

/// `digits` times ten to the `exponent`.
fn scaled(mut digits: String, mut exponent: i128) -> TermKind {
    if digits.bytes().all(|digit| digit == b'0') {
        return TermKind::Integer(0);
    }
    while exponent < 0 && digits.ends_with('0') {
        digits.pop();
        exponent += 1;
    }

    let size = exponent.unsigned_abs().try_into().unwrap_or(u64::MAX);
    if exponent < 0 {
        return TermKind::Decimal { digits, places: size };
    }
    let narrow =
        digits.parse::<i64>().ok().and_then(|value| value.checked_mul(10_i64.checked_pow(size.try_into().ok()?)?));
    narrow.map_or(TermKind::WideInteger { digits, exponent: size }, TermKind::Integer)
}

/// The value of a number that is no 64-bit integer, unless its power of ten is so large that it may never be needed.
pub(crate) fn exact_value(number: &TermKind) -> Option<RBig> {
    let power = |exponent: u64| (exponent <= 1_000).then(|| RBig::from(10).pow(exponent as isize));
    let whole = |digits: &str| digits.parse::<UBig>().ok().map(RBig::from);
    match number {
        TermKind::WideInteger { digits, exponent } => Some(power(*exponent)? * whole(digits)?),
        TermKind::Decimal { digits, places } => Some(whole(digits)? / power(*places)?),
        _ => None,
    }
}

impl Parser<'_> {
    pub(super) fn integer(self, pair: &Pair) -> Fallible<TermKind> {
        let (text, start) = (pair.as_str(), pair.as_span().start());
        // As two items, `1,000` would be a 1 and a 0, which nobody means.
        let thousands =
            self.text[..start].strip_suffix(',').filter(|before| before.ends_with(|c: char| c.is_ascii_digit()));
        if thousands.is_some() && text.len() == 3 && text.starts_with('0') {
            return Err(super::mistake::thousands(self, start - 1));
        }
        number(text).ok_or_else(|| syntax_error(format!("`{text}` is not a number"), self.span_of(pair), "here"))
    }

    pub(super) fn character(self, pair: &Pair) -> Fallible<TermKind> {
        let text = self.unquote(pair)?.text;
        let mut characters = text.chars();
        let mistake = |message: &str, label: &str| syntax_error(message, self.span_of(pair), label);
        match (characters.next(), characters.next()) {
            (Some(character), None) => Ok(TermKind::Character(character)),
            (None, _) => Err(mistake("there is no character between these quotes", "empty")
                .help("a blank is `' '`, and a quote is `'\\''`")),
            _ => Err(mistake("single quotes hold one character", &format!("{} characters", text.chars().count()))
                .help(format!("text takes double quotes: `\"{text}\"`"))
                .write(&*format!("\"{text}\""))),
        }
    }

    pub(super) fn text_with_pieces(self, pair: &Pair) -> Fallible<TermKind> {
        let string = self.unquote(pair)?;
        let pieces = self.inside(&string).pieces();
        Ok(TermKind::Text { plain: string.text, pieces })
    }

    /// Reads the whole text as `print` does: words, and expressions in braces.
    fn pieces(self) -> Fallible<Vec<Piece>> {
        let (mut pieces, mut words, mut position) = (Vec::new(), String::new(), 0);
        while let Some(brace) = self.text[position..].find(['{', '}']).map(|length| position + length) {
            let rest = &self.text[brace..];
            words.push_str(&self.text[position..brace]);
            if rest.starts_with("{{") || rest.starts_with("}}") {
                words.push_str(&rest[..1]);
                position = brace + 2;
                continue;
            }

            let mistake = |message: &str, label: &str| {
                syntax_error(message, self.span(brace..brace + 1), label)
                    .help("a value goes in braces, as in `\"paths: {count}\"`; for a brace itself, write `{{` or `}}`")
            };
            if rest.starts_with('}') {
                return Err(mistake("this `}` closes nothing", "no `{` comes before it"));
            }
            let Some((index, close)) = tokens(rest).enumerate().find(|(_, token)| token.text == "}") else {
                return Err(mistake("this `{` is never closed", "expected a `}` after this"));
            };
            if index == 1 {
                return Err(mistake("there is no value between these braces", "expected a value after this"));
            }

            if !words.is_empty() {
                pieces.push(Piece::Words(std::mem::take(&mut words)));
            }
            pieces.push(Piece::Value(self.part(brace + 1..brace + close.start).lone_expression()?));
            position = brace + close.end();
        }

        words.push_str(&self.text[position..]);
        pieces.extend((!words.is_empty()).then_some(Piece::Words(words)));
        Ok(pieces)
    }

    /// What a character, a text or a raw text holds.
    pub(super) fn unquote(self, pair: &Pair) -> Fallible<Unquoted> {
        let quotes = if pair.as_rule() == Rule::raw_text { 3 } else { 1 };
        let content = self.part(pair.as_span().start() + quotes..pair.as_span().end() - quotes);
        if quotes == 3 { Ok(content.without_indentation()) } else { content.without_escapes() }
    }

    fn source_offset(self, position: usize) -> usize {
        self.span(position..position).start as usize
    }

    fn without_escapes(self) -> Fallible<Unquoted> {
        let mut string = Unquoted::new(self.span(0..0));
        let mut characters = self.text.char_indices();
        while let Some((position, mut character)) = characters.next() {
            if character == '\\' {
                character = match characters.next().map_or('\\', |(_, escaped)| escaped) {
                    'n' => '\n',
                    't' => '\t',
                    plain @ ('"' | '\'' | '\\') => plain,
                    other => {
                        let span = self.span(position..position + 1 + other.len_utf8());
                        return Err(syntax_error(format!("`\\{other}` is not an escape"), span, "unknown escape")
                            .help("the escapes are `\\n`, `\\t`, `\\\"`, `\\'`, and `\\\\` for a backslash itself"));
                    }
                };
            }
            string.push(character, self.source_offset(position));
        }
        string.resume_at(self.source_offset(self.text.len()));
        Ok(string)
    }

    /// Drops a blank first and last line and the common indentation, and gives every line end as LF.
    fn without_indentation(self) -> Unquoted {
        let (text, blank) = (self.text, |line: &str| line.trim().is_empty());
        let first_break = text.find(LINE_ENDS).filter(|&at| blank(&text[..at]));
        let last_break = text.rfind(LINE_ENDS).filter(|&at| blank(&text[at..]));
        let start = first_break.map_or(0, |at| at + 1 + usize::from(text[at..].starts_with("\r\n")));
        let end = last_break.map_or(text.len(), |at| at - usize::from(text[..=at].ends_with("\r\n"))).max(start);

        let lines = text[start..end].split(LINE_ENDS).filter(|line| !blank(line));
        let indentation = lines.map(|line| line.chars().take_while(|c| c.is_whitespace()).count()).min().unwrap_or(0);

        let (mut string, mut column) = (Unquoted::new(self.span(start..start)), 0);
        for (position, character) in text[start..end].char_indices() {
            let position = start + position;
            if !LINE_ENDS.contains(&character) {
                if column >= indentation {
                    string.push(character, self.source_offset(position));
                }
                column += 1;
            } else if !text[..=position].ends_with("\r\n") {
                string.push('\n', self.source_offset(position));
                column = 0;
            }
        }
        string
    }
}
