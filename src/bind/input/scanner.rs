//! Finds the values of the input among its separators, brackets and names, and reads numbers.

use dashu_ratio::RBig;

use super::doubts::{Doubt, Doubts, Subject};
use super::forms::{QUOTES, is_line_end, is_separator, labels, numbers};
use super::gaps::{After, Gap};
use super::likely_causes;
use super::stream::{GLANCE, LOOKAHEAD, Place, Stream};
use crate::diagnostic::Fallible;
use crate::syntax::tree::Shape;

/// The most bytes of one number.
const LONGEST_NUMBER: usize = LOOKAHEAD / 2;

/// The next thing that is neither a blank nor a comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    /// A bracket, which opens a `list` unless it is a parenthesis.
    Open {
        list: bool,
    },
    Close,
    LineEnd,
    /// The semicolon that ends a row in MATLAB's `[1 2; 3 4]`.
    RowEnd,
    Value,
    End,
}

pub(super) struct Scanner<'a> {
    pub stream: Stream<'a>,
    /// The place of the latest value taken.
    pub last: Place,
    pub gap: Gap,
    /// The closing bracket, or else the end of a line or row, that has been passed since that value.
    pub broken_by: Option<Token>,
    /// How many brackets are open.
    pub depth: u64,
    /// The depth at which an `array(` is open, whose parentheses do not count.
    call: Option<u64>,
    /// Whether the next value is the first of an item, so that a name or a title may stand before it.
    pub is_between_items: bool,
    /// Whether the item is a table of numbers, above which a line of text is skipped.
    takes_titles: bool,
    /// What separates the values of this item within a line: a space, a tab, a comma or a semicolon.
    pub delimiter: Option<u8>,
    /// The latest name that was passed.
    pub name: Option<(String, Place)>,
    pub doubts: Doubts<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self {
            stream,
            last: 0..0,
            gap: Gap::default(),
            broken_by: None,
            depth: 0,
            call: None,
            is_between_items: true,
            takes_titles: false,
            delimiter: None,
            name: None,
            doubts: Doubts::default(),
        }
    }

    pub fn begin_item(&mut self, subject: Subject<'a>) {
        use Shape::{FractionTable, Fractions, Ints, Layer, Lines, Table};
        (self.doubts.subject, self.delimiter) = (Some(subject), None);

        // The header of cells or of single values is never skipped, since it may give them another order.
        let shape = &subject.read.shape;
        self.takes_titles = matches!(
            shape,
            Layer | Ints { .. } | Table { .. } | Lines { .. } | Fractions { .. } | FractionTable { .. }
        );
    }

    /// Gives the name that stood before the item's values, if any did.
    pub fn end_item(&mut self) -> Option<(String, Place)> {
        (self.is_between_items, self.takes_titles) = (true, false);
        self.name.take()
    }

    pub fn doubt(&mut self, doubt: Doubt, place: Place) {
        self.doubts.raise(doubt, place, !self.is_between_items, &self.stream);
    }

    /// Takes the next so many bytes as a value.
    #[inline]
    pub fn take(&mut self, bytes: usize) {
        let start = self.stream.position();
        self.stream.skip(bytes);
        self.last = start..start + bytes as u64;
        (self.gap, self.broken_by, self.is_between_items) = (Gap::after(After::Value), None, false);
    }

    /// Takes so many bytes, if any, that end in a value of this `length`.
    #[inline]
    pub fn take_last_of(&mut self, bytes: usize, length: usize) {
        if bytes > 0 {
            self.stream.skip(bytes - length);
            self.take(length);
        }
    }

    /// Passes the bracket that stands next, as a part of the value.
    pub fn take_bracket(&mut self) -> Fallible<()> {
        let start = self.stream.position();
        self.last = start..start + 1;
        self.token().map(drop)
    }

    /// Passes blanks, commas and labels, and says what stands next without taking it.
    #[inline]
    pub fn peek_token(&mut self) -> Fallible<Token> {
        let next = loop {
            match self.stream.peek_character(0)? {
                None => break Token::End,
                Some('0'..='9' | '-') => break Token::Value,
                Some(' ') => self.stream.skip(1),
                Some('\n' | '\r') => break Token::LineEnd,
                Some(';') if self.depth > 0 && self.delimiter.is_some_and(|it| it != b';') => break Token::RowEnd,
                Some(mark @ (',' | ';' | '\t')) => self.pass_mark(mark),
                Some('{') if self.pass_label('{')? => {}
                Some(bracket @ ('[' | '{' | '(')) => break Token::Open { list: bracket != '(' },
                Some(')') if self.call == Some(self.depth) => self.pass_closing(')'),
                Some(']' | '}' | ')') => break Token::Close,
                Some(blank) if blank.is_whitespace() => self.stream.skip(blank.len_utf8()),
                Some(first) if self.pass_label(first)? => {}
                Some(_) => break Token::Value,
            }
        };
        self.end_gap(next)
    }

    /// As [`Self::peek_token`], but passes a bracket or the end of a line or row.
    #[inline]
    pub fn token(&mut self) -> Fallible<Token> {
        let token = self.peek_token()?;
        match token {
            Token::Open { list } => {
                if !list {
                    self.doubt_parentheses();
                }
                self.stream.skip(1);
                (self.depth, self.gap) = (self.depth + 1, Gap::after(After::Opening));
            }
            Token::Close => self.pass_closing(']'),
            Token::LineEnd => self.pass_line_end()?,
            Token::RowEnd => {
                self.stream.skip(1);
                self.gap = Gap::after(After::Other);
                self.broken_by.get_or_insert(token);
            }
            Token::Value | Token::End => {}
        }
        Ok(token)
    }

    /// Looks at the parenthesis that stands next, for a number that is alone in it.
    fn doubt_parentheses(&mut self) {
        let mut ahead = 1;
        while ahead < GLANCE && matches!(self.stream.peek(ahead), Ok(Some(b'0'..=b'9' | b'.'))) {
            ahead += 1;
        }
        if ahead > 1 && matches!(self.stream.peek(ahead), Ok(Some(b')'))) {
            let start = self.stream.position();
            self.doubt(Doubt::Parentheses, start..start + ahead as u64 + 1);
        }
    }

    fn pass_mark(&mut self, mark: char) {
        self.gap.add(mark as u8, self.stream.position());
        self.stream.skip(1);
    }

    fn pass_closing(&mut self, bracket: char) {
        if self.call.take_if(|depth| bracket == ')' && *depth == self.depth).is_none() {
            (self.depth, self.broken_by) = (self.depth.saturating_sub(1), Some(Token::Close));
        }
        self.stream.skip(1);
        self.gap = Gap::after(After::Other);
    }

    pub fn pass_line_end(&mut self) -> Fallible<()> {
        let pair = self.stream.peek(0)? == Some(b'\r') && self.stream.peek(1)? == Some(b'\n');
        self.stream.skip(1 + usize::from(pair));
        self.broken_by.get_or_insert(Token::LineEnd);
        match self.depth {
            0 => self.gap = Gap::after(After::LineStart),
            _ => (self.gap.after, self.gap.tabs) = (After::Other, 0),
        }
        Ok(())
    }

    /// Passes the title, name or call that begins with the next character, `first`, if there is one and it may be there.
    #[cold]
    fn pass_label(&mut self, first: char) -> Fallible<bool> {
        if !self.is_between_items && (self.depth == 0 && self.call.is_none() || !first.is_ascii_lowercase()) {
            return Ok(false);
        }
        let may_be_a_title = self.takes_titles && self.is_between_items && self.gap.after == After::LineStart;
        if may_be_a_title && labels::is_title(&self.stream.text_ahead(LOOKAHEAD, 1)?) {
            return self.pass_title().map(|()| true);
        }

        let text = self.stream.text_ahead(GLANCE, 1)?;
        if let Some(length) = labels::element_type(&text).filter(|_| self.call.is_some()) {
            self.stream.skip(length);
            self.gap = Gap::after(After::Other);
        } else if let Some(name) = labels::name(&text).filter(|_| self.is_between_items) {
            self.pass_name(&name);
        } else if let Some(length) = labels::call(&text) {
            self.pass_call(length);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Passes the rest of the line, with a warning.
    pub fn pass_title(&mut self) -> Fallible<()> {
        let start = self.stream.position();
        while let Some(character) = self.stream.peek_character(0)?.filter(|it| !is_line_end(*it)) {
            self.stream.skip(character.len_utf8());
        }
        let Gap { commas, tabs, .. } = std::mem::take(&mut self.gap);
        self.doubt(Doubt::Title { has_corner: commas + tabs > 0 }, start..self.stream.position());
        Ok(())
    }

    pub fn pass_name(&mut self, name: &labels::Name) {
        let start = self.stream.position();
        self.stream.skip(name.length);
        (self.name, self.gap) = (Some((name.text.into(), start..self.stream.position())), Gap::after(After::Other));
    }

    pub fn pass_call(&mut self, length: usize) {
        self.stream.skip(length);
        (self.call, self.gap) = (Some(self.depth), Gap::after(After::Other));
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
        while let Token::Close | Token::LineEnd | Token::RowEnd = self.peek_token()? {
            self.token()?;
        }
        self.peek_token()
    }

    /// Passes the blanks of this line, and gives what comes next. Unlike a token, that may be a comma or a bracket.
    #[inline]
    pub fn peek_symbol(&mut self) -> Fallible<Option<char>> {
        loop {
            let next = self.stream.peek_character(0)?;
            let token = match next {
                None => Token::End,
                Some('\n' | '\r') => Token::LineEnd,
                Some('\t') => {
                    self.pass_mark('\t');
                    continue;
                }
                Some(blank) if blank.is_whitespace() => {
                    self.stream.skip(blank.len_utf8());
                    continue;
                }
                Some(_) => Token::Value,
            };
            return self.end_gap(token).map(|_| next);
        }
    }

    /// Passes the brackets and the comma that touch the value before, or all the commas that pad its line.
    pub fn pass_closings(&mut self) -> Fallible<()> {
        if self.last.end != self.stream.position() || self.last.is_empty() {
            return Ok(());
        }
        while let Some(bracket @ (b']' | b'}' | b')')) = self.stream.peek(0)? {
            self.pass_closing(bracket.into());
        }

        let mut commas = 0;
        while commas < LOOKAHEAD && matches!(self.stream.peek(commas)?, Some(b',' | b';')) {
            commas += 1;
        }
        let is_padding = matches!(self.stream.peek(commas)?, None | Some(b'\n' | b'\r'));
        self.stream.skip(if is_padding { commas } else { commas.min(1) });
        Ok(())
    }

    /// Passes white space, after what closes the value before. Gives what comes next.
    pub fn find_character(&mut self) -> Fallible<Option<char>> {
        self.pass_closings()?;
        loop {
            match self.peek_symbol()? {
                Some('\n' | '\r') => self.pass_line_end()?,
                other => return Ok(other),
            }
        }
    }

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

    /// The text from here to the first character that `ends` it, cut short if it is long.
    pub fn peek_text(&mut self, ends: fn(char) -> bool) -> (String, Place) {
        let mut text = String::new();
        while let Ok(Some(character)) = self.stream.peek_character(text.len()) {
            if text.len() >= GLANCE || (ends(character) && !text.is_empty()) {
                break;
            }
            text.push(character);
        }
        let start = self.stream.position();
        let place = start..start + text.len() as u64;
        (text, place)
    }
}
