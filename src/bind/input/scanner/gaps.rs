//! Judges the commas, semicolons and tabs that stand between two things of the input.

use super::{Scanner, Token};
use crate::bind::input::doubts::Doubt;
use crate::bind::input::stream::{GLANCE, Place};
use crate::diagnostic::{Code, Diagnostic, Fallible};

/// What has been passed since the latest value, bracket or line end.
#[derive(Clone, Default)]
pub(super) struct Gap {
    pub after: After,
    /// Semicolons count as commas.
    pub commas: u32,
    pub tabs: u32,
    /// The latest comma or semicolon, or else a tab.
    mark: u8,
    /// From the first of these to the last.
    marks: Place,
}

/// What stands before a gap.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum After {
    #[default]
    LineStart,
    Value,
    Opening,
    Other,
}

impl Gap {
    #[inline]
    pub fn after(after: After) -> Self {
        Self { after, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, mark: u8, position: u64) {
        let first = if self.commas == 0 && self.tabs == 0 { position } else { self.marks.start };
        self.marks = first..position + 1;
        if mark != b'\t' || self.commas == 0 {
            self.mark = mark;
        }
        *(if mark == b'\t' { &mut self.tabs } else { &mut self.commas }) += 1;
    }
}

impl Scanner<'_> {
    /// Judges the gap that ends before the `next` token.
    #[inline]
    pub(super) fn end_gap(&mut self, next: Token) -> Fallible<Token> {
        if self.gap.commas == 1 && self.is_usual_comma(next) {
            self.gap = Gap::after(After::Other);
        } else if self.gap.commas > 0 || self.gap.tabs > 0 {
            self.judge_marks(next)?;
        } else if next == Token::Value && self.gap.after == After::Value && self.delimiter != Some(b' ') {
            if self.delimiter == Some(b'\t') {
                self.doubt_thousands(1);
            }
            self.note_delimiter(b' ', self.last.end..self.stream.position());
        }
        Ok(next)
    }

    /// Whether a single comma stands between brackets, or between values as it did before.
    #[inline]
    fn is_usual_comma(&self, next: Token) -> bool {
        match (self.gap.after, next) {
            (After::Other, Token::Open { .. }) => true,
            (After::Value, Token::Value) => self.delimiter == Some(self.gap.mark),
            _ => false,
        }
    }

    fn judge_marks(&mut self, next: Token) -> Fallible<()> {
        let ends_line = matches!(next, Token::LineEnd | Token::End);
        if ends_line && self.depth > 0 {
            // A list in brackets goes on in the next line.
            return Ok(());
        }

        let Gap { after, commas, tabs, mark, marks } = std::mem::replace(&mut self.gap, Gap::after(After::Other));
        match after {
            // A spreadsheet pads short rows and empty ones with separators.
            After::Value if ends_line && (commas > 0 || self.delimiter != Some(b' ')) => {
                self.doubt(Doubt::EmptyEnd, marks);
            }
            _ if ends_line => {}
            After::LineStart if next == Token::Value => {
                // A tab before the first value only indents it, unless tabs separate the fields.
                let is_field = commas > 0 || self.stream.text_ahead(GLANCE, 1)?.trim_end().contains('\t');
                if is_field {
                    self.doubt(Doubt::EmptyField, marks);
                }
            }

            _ if commas > 1 => {
                let mistake = Diagnostic::new(Code::EmptyField, "the input has an empty field")
                    .help("write the value that belongs there, such as 0, or remove the extra separator");
                return Err(self.stream.label(mistake, marks, "nothing stands between these"));
            }
            After::Opening if commas > 0 => self.doubt(Doubt::EmptyField, marks),
            After::Value if next == Token::Value => {
                if commas == 0 && tabs > 1 {
                    self.doubt(Doubt::EmptyField, marks.clone());
                }
                self.note_delimiter(mark, marks);
            }
            _ => {}
        }
        Ok(())
    }

    /// Doubts a blank of so many bytes, just passed, if it alone parts a short number from three digits.
    #[cold]
    pub(super) fn doubt_thousands(&mut self, blank: usize) {
        let position = self.stream.position();
        let is_alone = self.last.end + blank as u64 == position && self.last.end - self.last.start <= 4;
        let mut is_digit = |ahead| self.stream.peek(ahead).is_ok_and(|byte| byte.is_some_and(|it| it.is_ascii_digit()));
        if is_alone && !self.is_between_items && (0..3).all(&mut is_digit) && !is_digit(3) {
            self.doubt(Doubt::Thousands, self.last.start..position + 3);
        }
    }

    /// Notes what separates two values of one item.
    fn note_delimiter(&mut self, delimiter: u8, place: Place) {
        if self.is_between_items || place.is_empty() {
            return;
        }
        if let Some(earlier) = self.delimiter.replace(delimiter)
            && earlier != delimiter
            && !(earlier.is_ascii_whitespace() && delimiter.is_ascii_whitespace())
        {
            self.doubt(Doubt::MixedSeparators(earlier, delimiter), place);
        }
    }
}
