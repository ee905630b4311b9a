//! Passes the titles, names and calls that stand around the values.

use super::Scanner;
use super::gaps::{After, Gap};
use crate::bind::input::doubts::Doubt;
use crate::bind::input::forms::{is_line_end, labels};
use crate::bind::input::stream::{GLANCE, LOOKAHEAD};
use crate::diagnostic::Fallible;

impl Scanner<'_> {
    /// Passes the title, name or call that begins with the next character, `first`, if there is one and it may be there.
    #[cold]
    pub(super) fn pass_label(&mut self, first: char) -> Fallible<bool> {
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
}
