//! Takes the number that stands next.

use dashu_ratio::RBig;

use super::Scanner;
use crate::bind::input::doubts::Doubt;
use crate::bind::input::forms::{QUOTES, is_line_end, is_separator, numbers};
use crate::bind::input::likely_causes;
use crate::bind::input::stream::{GLANCE, LOOKAHEAD};
use crate::diagnostic::Fallible;

/// The most bytes of one number.
const LONGEST_NUMBER: usize = LOOKAHEAD / 2;

impl Scanner<'_> {
    /// The integer that begins at the next byte.
    #[inline]
    pub fn integer_here(&mut self) -> Fallible<i64> {
        let sign = self.stream.peek(0)?.filter(|sign| matches!(sign, b'-' | b'+'));
        let first_digit = usize::from(sign.is_some());
        // The size saturates, so that any number that is too large stays too large.
        let (mut length, mut size) = (first_digit, 0_u64);
        while let Some(digit @ b'0'..=b'9') = self.stream.peek(length)?.filter(|_| length < LONGEST_NUMBER) {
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
            None => self.integer_in_another_form(),
        }
    }

    #[cold]
    fn integer_in_another_form(&mut self) -> Fallible<i64> {
        let (word, is_whole) = self.peek_number()?;
        let length = word.len();
        match numbers::integer(word).and_then(|value| is_whole.then_some(value).ok_or(numbers::NoInteger::NoNumber)) {
            Ok(value) => {
                self.take(length);
                Ok(value)
            }
            Err(why) => Err(likely_causes::not_an_integer(self, why)),
        }
    }

    /// The integer, decimal number or fraction that begins at the next byte.
    pub fn fraction_here(&mut self) -> Fallible<RBig> {
        let (word, is_whole) = self.peek_number()?;
        let length = word.len();
        let value = numbers::fraction(word).filter(|_| is_whole).ok_or_else(|| likely_causes::not_a_fraction(self))?;
        self.take(length);
        Ok(value)
    }

    /// The word that stands next, with any separators between its quotes, and whether it is short enough to be whole.
    pub fn peek_number(&mut self) -> Fallible<(&str, bool)> {
        let (mut length, mut quote) = (0, None);
        while length < LONGEST_NUMBER
            && let Some(character) = self.stream.peek_character(length)?
            && !is_line_end(character)
            && (quote.is_some() || !is_separator(character))
        {
            quote = match quote {
                None => Some(character).filter(|first| length == 0 && QUOTES.contains(first)),
                open => open.filter(|open| *open != character),
            };
            length += character.len_utf8();
        }
        Ok((str::from_utf8(&self.stream.ready()[..length]).unwrap_or_default(), length < LONGEST_NUMBER))
    }

    pub fn starts_with_a_needless_zero(&mut self) -> Fallible<bool> {
        Ok(self.stream.peek(0)? == Some(b'0') && self.stream.peek(1)?.is_some_and(|byte| byte.is_ascii_digit()))
    }

    /// Looks at the parenthesis that stands next, for a number that is alone in it.
    pub(super) fn doubt_parentheses(&mut self) {
        let mut ahead = 1;
        while ahead < GLANCE && matches!(self.stream.peek(ahead), Ok(Some(b'0'..=b'9' | b'.'))) {
            ahead += 1;
        }
        if ahead > 1 && matches!(self.stream.peek(ahead), Ok(Some(b')'))) {
            let start = self.stream.position();
            self.doubt(Doubt::Parentheses, start..start + ahead as u64 + 1);
        }
    }
}
