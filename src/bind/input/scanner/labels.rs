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
        if self.may_meet_a_title() && labels::is_title(&self.stream.text_ahead(LOOKAHEAD, 1)?) {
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

    #[inline]
    pub(super) fn may_meet_a_title(&self) -> bool {
        self.is_between_items && self.takes_titles && self.gap.after == After::LineStart
    }

    /// Passes a title that begins as a number does, unless that number may be the item's and the words another's.
    pub(super) fn pass_title_with_a_number(&mut self) -> Fallible<bool> {
        let line = self.stream.text_ahead(GLANCE, 1)?;
        let is_open = self.doubts.subject.is_some_and(|subject| subject.is_open);
        let is_title = labels::is_prose(&line) && (is_open || !labels::begins_with_a_number(&line));
        if is_title { self.pass_title().map(|()| true) } else { Ok(false) }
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
