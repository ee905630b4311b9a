//! Finds where a map or a word begins, past any title or name, and how it is written.

use super::doubts::Doubt;
use super::forms::texts::{self, Expected, Notation};
use super::forms::{LIST_OPENINGS, labels};
use super::layers::PartialLayer;
use super::reader::{ReadItem, Reader};
use super::stream::{GLANCE, LOOKAHEAD};
use crate::diagnostic::Fallible;
use crate::syntax::tree::Shape;

impl Reader<'_> {
    /// Goes to the first character of a map or a word, past its name. Gives a little of the text from there.
    pub(super) fn find_text(&mut self, item: ReadItem) -> Fallible<String> {
        let is_layer = matches!(item.read.shape, Shape::Map | Shape::Digits);
        while self.scanner.find_character()?.is_some() {
            let text = self.scanner.stream.text_ahead(GLANCE, 1)?;
            let is_name = |name: &labels::Name| match item.allows(name.sign) {
                Some(true) => item.refuses('"') && texts::opens_list(&text[name.length..]),
                Some(false) => true,
                None => texts::is_name_of_text(name, &text, is_layer),
            };
            let is_call = |length: &usize| item.refuses('(') || texts::opens_list(&text[*length..]);

            if text.strip_prefix(',').is_some_and(texts::opens_list) {
                self.scanner.stream.skip(1);
            } else if is_layer && self.is_title_of_symbols(item, &text)? {
                self.scanner.pass_title()?;
            } else if let Some(name) = labels::name(&text).filter(is_name) {
                self.scanner.pass_name(&name);
            } else if let Some(length) = labels::call(&text).filter(is_call) {
                self.scanner.pass_call(length);
            } else {
                return Ok(text);
            }
        }
        Ok(String::new())
    }

    /// Whether the `line` that stands next is a title, and cannot be a row of the layer.
    fn is_title_of_symbols(&mut self, item: ReadItem, line: &str) -> Fallible<bool> {
        if labels::names_a_separator(line) {
            return Ok(true);
        }
        if item.allows(' ').is_some() {
            return Ok(texts::is_foreign_title(line, &|it| item.refuses(it)));
        }

        // Any character may be a cell, so only the rows below can tell. They are at hand if nothing else is to be read.
        if !self.is_last(item) || !line.contains(char::is_lowercase) || !labels::is_title(line) {
            return Ok(false);
        }
        self.scanner.stream.peek(LOOKAHEAD - 1)?;
        let ready = self.scanner.stream.ready();
        let fits = texts::is_as_long_as_the_rows(&String::from_utf8_lossy(&ready[..ready.len().min(LOOKAHEAD)]));
        if fits == Some(true) && texts::is_capitalised(line) {
            self.doubt_ahead(Doubt::TitleAsRow, line);
        }
        Ok(fits == Some(false))
    }

    /// Goes to the first character of a layer, and tells how its cells are written.
    pub(super) fn notation(&mut self, layer: &PartialLayer) -> Fallible<Notation> {
        let (item, columns) = (layer.item, layer.rows.wanted.map(|(_, columns)| columns));
        let opening = self.find_text(item)?;
        // A grid of known size would show longer numbers by being overfull.
        let has_numbers = columns.is_none() && texts::has_longer_numbers(&opening);
        if texts::is_plain(&opening) {
            if has_numbers {
                self.doubt_ahead(Doubt::NumbersAsCharacters, &opening);
            }
            return Ok(Notation::Drawn);
        }

        // It looks only at lines that the layer would take anyway, since they may have to be typed first.
        let takes_more = columns.is_none() && (self.is_last(item) || !opening.starts_with(LIST_OPENINGS));
        let text = self.scanner.stream.text_ahead(LOOKAHEAD, if takes_more { usize::MAX } else { 1 })?;
        let is_cut = text.len() + char::MAX.len_utf8() > LOOKAHEAD;
        // After a name, a bracket opens a list.
        let is_punctuation = |it: char| self.scanner.name.is_some() && LIST_OPENINGS.contains(&it);
        let allows = |it: char| item.allows(it).or(is_punctuation(it).then_some(false));
        let notation = texts::notation(&text, is_cut, &Expected { allows: &allows, columns });

        match notation {
            Notation::Drawn | Notation::DrawnWith(_) if has_numbers => {
                self.doubt_ahead(Doubt::NumbersAsCharacters, &opening);
            }
            Notation::DrawnWith(mark) => self.doubt_ahead(Doubt::Punctuation(mark), &opening),
            _ => {}
        }
        Ok(notation)
    }

    /// Raises a doubt on the text that stands next.
    fn doubt_ahead(&mut self, doubt: Doubt, text: &str) {
        let start = self.scanner.stream.position();
        self.scanner.doubt(doubt, start..start + text.len() as u64);
    }
}
