//! Finds the values of the input among its separators and brackets.

mod gaps;
mod labels;
mod numbers;

use gaps::{After, Gap};

use super::doubts::{Doubt, Doubts, Subject};
use super::forms::is_separator;
use super::stream::{GLANCE, LOOKAHEAD, Place, Stream};
use crate::diagnostic::Fallible;
use crate::syntax::tree::Shape;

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
    gap: Gap,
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
                Some('0'..='9' | '-') if self.may_meet_a_title() && self.pass_title_with_a_number()? => {}
                Some('0'..='9' | '-') => break Token::Value,
                Some(' ') => self.stream.skip(1),
                Some('\n' | '\r') => break Token::LineEnd,
                Some(';') if self.depth > 0 && self.delimiter.is_some_and(|it| it != b';') => break Token::RowEnd,
                Some(mark @ (',' | ';' | '\t')) => self.pass_mark(mark),
                Some('{') if self.pass_label('{')? => {}
                Some(bracket @ ('[' | '{' | '(')) => break Token::Open { list: bracket != '(' },
                Some(')') if self.call == Some(self.depth) => self.pass_closing(')'),
                Some(']' | '}' | ')') => break Token::Close,
                Some(blank) if blank.is_whitespace() => {
                    self.stream.skip(blank.len_utf8());
                    self.doubt_thousands(blank.len_utf8());
                }
                Some('"') if self.depth == 0 && self.is_at_an_empty_quotation()? => self.pass_empty_quotation()?,
                Some(first) if self.pass_label(first)? => {}
                Some(_) => break Token::Value,
            }
        };
        self.end_gap(next)
    }

    /// Whether `""` stands next, which a spreadsheet writes for an empty field.
    #[cold]
    fn is_at_an_empty_quotation(&mut self) -> Fallible<bool> {
        Ok(self.stream.peek(1)? == Some(b'"') && self.stream.peek_character(2)?.is_none_or(is_separator))
    }

    /// Beside a comma or a tab, the gap tells of the empty field.
    fn pass_empty_quotation(&mut self) -> Fallible<()> {
        let start = self.stream.position();
        self.stream.skip(2);
        if self.gap.commas + self.gap.tabs == 0 && !matches!(self.stream.peek(0)?, Some(b',' | b';' | b'\t')) {
            self.doubt(Doubt::EmptyField, start..start + 2);
        }
        Ok(())
    }

    /// As [`Self::peek_token`], but passes a bracket or the end of a line or row.
    #[inline]
    pub fn token(&mut self) -> Fallible<Token> {
        let token = self.peek_token()?;
        self.pass(token).map(|()| token)
    }

    /// Passes the token that was just peeked at, unless it is a value.
    #[inline]
    pub fn pass(&mut self, token: Token) -> Fallible<()> {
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
        Ok(())
    }

    #[inline]
    fn pass_mark(&mut self, mark: char) {
        self.gap.add(mark as u8, self.stream.position());
        self.stream.skip(1);
    }

    #[inline]
    fn pass_closing(&mut self, bracket: char) {
        if self.call.take_if(|depth| bracket == ')' && *depth == self.depth).is_none() {
            (self.depth, self.broken_by) = (self.depth.saturating_sub(1), Some(Token::Close));
        }
        self.stream.skip(1);
        self.gap = Gap::after(After::Other);
    }

    #[inline]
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
        while let closing @ (Token::Close | Token::LineEnd | Token::RowEnd) = self.peek_token()? {
            self.pass(closing)?;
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

        if !self.pass_padding()? && matches!(self.stream.peek(0)?, Some(b',' | b';')) {
            self.stream.skip(1);
        }
        Ok(())
    }

    /// Passes the commas that stand next if nothing else is left of the line, and says whether that is so.
    pub fn pass_padding(&mut self) -> Fallible<bool> {
        let mut commas = 0;
        while commas < LOOKAHEAD && matches!(self.stream.peek(commas)?, Some(b',' | b';')) {
            commas += 1;
        }
        let is_padding = matches!(self.stream.peek(commas)?, None | Some(b'\n' | b'\r'));
        self.stream.skip(if is_padding { commas } else { 0 });
        Ok(is_padding)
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
