//! Integers, and the separators between them.

use super::likely_causes;
use super::stream::{LOOKAHEAD, Place, Stream};
use crate::diagnostic::{Code, Diagnostic, Fallible};

/// The next thing that is neither a blank nor a comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Open { square: bool },
    Close,
    LineEnd,
    Value,
    End,
}

pub(super) struct Scanner<'a> {
    pub stream: Stream<'a>,
    /// The place of the latest value taken.
    pub last: Place,
    /// The position of a comma or semicolon that no value or bracket has followed yet.
    comma: Option<u64>,
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '(' | ')' | '[' | ']')
}

impl<'a> Scanner<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self { stream, last: 0..0, comma: None }
    }

    /// Takes the next so many bytes as a value.
    #[inline]
    pub fn take(&mut self, bytes: usize) {
        let start = self.stream.position();
        self.stream.skip(bytes);
        (self.last, self.comma) = (start..start + bytes as u64, None);
    }

    /// Takes so many bytes, if any, that end in a value of this `length`.
    #[inline]
    pub fn take_last_of(&mut self, bytes: usize, length: usize) {
        if bytes > 0 {
            self.stream.skip(bytes - length);
            self.take(length);
        }
    }

    /// Passes blanks, commas and semicolons, and says what stands next without taking it.
    #[inline]
    pub fn peek_token(&mut self) -> Fallible<Token> {
        loop {
            match self.stream.peek_character(0)? {
                None => return Ok(Token::End),
                Some('0'..='9') => return Ok(Token::Value),
                Some('\n' | '\r') => return Ok(Token::LineEnd),
                Some(bracket @ ('[' | '(')) => return Ok(Token::Open { square: bracket == '[' }),
                Some(']' | ')') => return Ok(Token::Close),
                Some(',' | ';') => self.pass_comma()?,
                Some(blank) if blank.is_whitespace() => self.stream.skip(blank.len_utf8()),
                Some(_) => return Ok(Token::Value),
            }
        }
    }

    /// As [`Self::peek_token`], but passes a bracket or the end of a line.
    #[inline]
    pub fn token(&mut self) -> Fallible<Token> {
        let mark = self.peek_token()?;
        match mark {
            Token::Open { .. } | Token::Close => {
                self.stream.skip(1);
                self.comma = None;
            }
            Token::LineEnd => self.pass_line_end()?,
            Token::Value | Token::End => {}
        }
        Ok(mark)
    }

    pub fn pass_line_end(&mut self) -> Fallible<()> {
        let pair = self.stream.peek(0)? == Some(b'\r') && self.stream.peek(1)? == Some(b'\n');
        self.stream.skip(1 + usize::from(pair));
        Ok(())
    }

    fn pass_comma(&mut self) -> Fallible<()> {
        let at = self.stream.position();
        if let Some(earlier) = self.comma.replace(at) {
            let mistake = Diagnostic::new(Code::EmptyField, "the input has an empty field")
                .help("write the value that belongs there, such as 0, or remove the extra separator");
            return Err(self.stream.label(mistake, earlier..at + 1, "nothing stands between these"));
        }
        self.stream.skip(1);
        Ok(())
    }

    /// Passes every separator; `false` at the end of the input.
    #[inline]
    pub fn find_value(&mut self) -> Fallible<bool> {
        loop {
            match self.token()? {
                Token::Value => return Ok(true),
                Token::End => return Ok(false),
                _ => {}
            }
        }
    }

    /// Passes what closes the values before, and says what opens the next.
    pub fn find_opening(&mut self) -> Fallible<Token> {
        while let Token::Close | Token::LineEnd = self.peek_token()? {
            self.token()?;
        }
        self.peek_token()
    }

    /// Passes white space, after the brackets and the comma that close the value before. Gives what comes next.
    pub fn find_character(&mut self) -> Fallible<Option<char>> {
        if self.last.end == self.stream.position() && !self.last.is_empty() {
            while let Some(b']' | b')') = self.stream.peek(0)? {
                self.stream.skip(1);
            }
            if let Some(b',' | b';') = self.stream.peek(0)? {
                self.stream.skip(1);
            }
        }
        loop {
            match self.stream.peek_character(0)? {
                Some(blank) if blank.is_whitespace() => self.stream.skip(blank.len_utf8()),
                other => return Ok(other),
            }
        }
    }

    /// The next integer, or `None` at the end of the input.
    #[inline]
    pub fn integer(&mut self) -> Fallible<Option<i64>> {
        if self.find_value()? { self.integer_here().map(Some) } else { Ok(None) }
    }

    /// The integer that begins at the next byte.
    #[inline]
    pub fn integer_here(&mut self) -> Fallible<i64> {
        let sign = self.stream.peek(0)?.filter(|sign| matches!(sign, b'-' | b'+'));
        let first_digit = usize::from(sign.is_some());
        // The size saturates, so that any number that is too large stays too large.
        let (mut length, mut size) = (first_digit, 0_u64);
        while let Some(digit @ b'0'..=b'9') = self.stream.peek(length)?.filter(|_| length < LOOKAHEAD / 2) {
            size = size.saturating_mul(10).saturating_add((digit - b'0').into());
            length += 1;
        }

        let whole = length > first_digit && self.stream.peek_character(length)?.is_none_or(is_separator);
        let value = if sign == Some(b'-') { 0_i64.checked_sub_unsigned(size) } else { i64::try_from(size).ok() };
        match value.filter(|_| whole) {
            Some(value) => {
                self.take(length);
                Ok(value)
            }
            None => Err(likely_causes::not_an_integer(self)),
        }
    }

    pub fn starts_with_a_needless_zero(&mut self) -> Fallible<bool> {
        Ok(self.stream.peek(0)? == Some(b'0') && self.stream.peek(1)?.is_some_and(|byte| byte.is_ascii_digit()))
    }

    /// The text from here to the first character that `ends` it, cut short if it is long.
    pub fn peek_text(&mut self, ends: fn(char) -> bool) -> (String, Place) {
        let mut text = String::new();
        while let Ok(Some(character)) = self.stream.peek_character(text.len()) {
            if text.len() >= 120 || (ends(character) && !text.is_empty()) {
                break;
            }
            text.push(character);
        }
        let start = self.stream.position();
        let place = start..start + text.len() as u64;
        (text, place)
    }
}
