//! Layers of one character a cell, a `map` or `digits`: drawn, or listed as fields or quoted rows.

use std::collections::BTreeSet;

use super::doubts::Doubt;
use super::forms::texts::{self, Expected, Notation};
use super::forms::{LIST_OPENINGS, QUOTES, is_separator, labels};
use super::layers::PartialLayer;
use super::likely_causes::{broken_character, quoted};
use super::reader::{ReadItem, Reader};
use super::stream::{GLANCE, LOOKAHEAD};
use crate::bind::counted;
use crate::bind::grid::show_size;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::syntax::tree::Shape;

impl ReadItem<'_> {
    fn is_digits(self) -> bool {
        matches!(self.read.shape, Shape::Digits)
    }

    /// Whether its `of` list, or `with spaces`, names this character.
    #[inline]
    fn lists(self, character: char) -> bool {
        self.read.alphabet.as_ref().is_some_and(|alphabet| alphabet.contains(&character))
            || (self.read.with_spaces && character == ' ')
    }

    /// Whether it may have this character; `None` if the spec does not say which it has.
    pub(super) fn allows(self, character: char) -> Option<bool> {
        (self.is_digits() || self.read.alphabet.is_some()).then(|| self.value_of(character).is_some())
    }

    pub(super) fn refuses(self, character: char) -> bool {
        self.allows(character) == Some(false)
    }

    /// Whether the line is a title. A row of wrong characters is none: it has few different ones.
    fn is_title(self, line: &str) -> bool {
        let letters: BTreeSet<_> = line.chars().filter(|it| it.is_alphabetic() && self.refuses(*it)).collect();
        letters.len() >= 3 && labels::is_title(line)
    }

    /// The value of a cell with this character, if it may have it.
    #[inline]
    fn value_of(self, character: char) -> Option<i64> {
        match self.read.alphabet {
            _ if self.is_digits() => character.to_digit(10).map(i64::from),
            Some(_) => self.lists(character).then_some(character as i64),
            // These are invisible, so a cell that has one is never meant.
            None => {
                (!character.is_control() && !matches!(character, '\u{200B}' | '\u{FEFF}')).then_some(character as i64)
            }
        }
    }
}

impl Reader<'_> {
    /// The value of the character just taken.
    #[inline]
    pub(super) fn symbol_value(&mut self, item: ReadItem, character: char) -> Fallible<i64> {
        let value = item.value_of(character).ok_or_else(|| self.character_not_allowed(item, character))?;
        if character == char::REPLACEMENT_CHARACTER {
            self.scanner.doubt(Doubt::LostCharacter, self.scanner.last.clone());
        }
        self.check_range(item, value).map(|()| value)
    }

    #[cold]
    fn character_not_allowed(&self, item: ReadItem, character: char) -> Diagnostic {
        if character == char::REPLACEMENT_CHARACTER {
            return broken_character(&self.scanner.stream, self.scanner.last.clone());
        }

        let (name, shown) = (&item.read.name, quoted(&character.to_string()));
        let allowed = match &item.read.alphabet {
            _ if item.is_digits() => "digits".into(),
            Some(alphabet) => format!("only the characters {}", quoted(&alphabet.iter().collect::<String>())),
            None => "visible characters".into(),
        };
        let help = match character {
            ',' | ';' => "put a separator between all the characters or between none, and leave no field empty".into(),
            '"' | '\'' => "put quotation marks around each row, each character, or nothing".into(),
            '\t' => "a tab has no fixed width: write spaces in its place".into(),
            _ if item.is_digits() => "`layer` reads whole integers, and `map` reads any characters".into(),
            _ if item.read.alphabet.is_none() => "remove it from the input".into(),
            _ if character.is_ascii() => format!("correct the input, or add {shown} after `of`"),
            _ => format!("correct the input, or add {shown} (U+{:04X}) after `of`", u32::from(character)),
        };
        let mistake = Diagnostic::new(Code::InputValue, format!("`{name}` takes {allowed}, but the input has {shown}"));
        self.scanner.stream.label(mistake.help(help), self.scanner.last.clone(), "not allowed here")
    }

    /// The character of an entry, bare or quoted; `None` at the end of the input.
    pub(super) fn entry_character(&mut self, item: ReadItem) -> Fallible<Option<i64>> {
        let Some(first) = self.scanner.find_character()? else { return Ok(None) };
        if !item.lists(first) && !self.scanner.find_value()? {
            return Ok(None);
        }
        let (word, place) = self.scanner.peek_text(is_separator);
        let character = match word.chars().collect::<Vec<_>>()[..] {
            [only] | ['"', only, '"'] | ['\'', only, '\''] => only,
            _ => {
                let message = format!("expected one character, but the input has {}", quoted(&word));
                let mistake = Diagnostic::new(Code::InputValue, message).help("an entry is a cell, then one character");
                return Err(self.scanner.stream.label(mistake, place, "more than one character"));
            }
        };
        self.scanner.take(word.len());
        self.symbol_value(item, character).map(Some)
    }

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
            let is_foreign = || 2 * text.chars().filter(|it| item.refuses(*it)).count() > text.chars().count();

            if is_layer && (labels::names_a_separator(&text) || is_foreign() && item.is_title(&text)) {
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

    /// Goes to the first character of a layer, and tells how its cells are written.
    pub(super) fn notation(&mut self, layer: &PartialLayer) -> Fallible<Notation> {
        let (item, columns) = (layer.item, layer.rows.wanted.map(|(_, columns)| columns));
        let opening = self.find_text(item)?;
        if texts::is_plain(&opening) {
            return Ok(Notation::Drawn);
        }

        // It looks only at lines that the layer would take anyway, since they may have to be typed first.
        let takes_more = columns.is_none() && (self.is_last(item) || !opening.starts_with(LIST_OPENINGS));
        let text = self.scanner.stream.text_ahead(LOOKAHEAD, if takes_more { usize::MAX } else { 1 })?;
        let is_cut = text.len() + char::MAX.len_utf8() > LOOKAHEAD;
        let notation = texts::notation(&text, is_cut, &Expected { allows: &|it| item.allows(it), columns });

        if let Notation::DrawnWith(mark) = notation {
            let start = self.scanner.stream.position();
            self.scanner.doubt(Doubt::Punctuation(mark), start..start + opening.len() as u64);
        }
        Ok(notation)
    }

    pub(super) fn drawn_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let (item, cells) = (layer.item, layer.rows.cells());
        while layer.values.len() < cells {
            match self.scanner.peek_symbol()? {
                None => return Ok(()),
                Some('\n' | '\r') if self.ends_at_this_line(layer) => return Ok(()),
                Some('\n' | '\r') => {
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    self.scanner.pass_line_end()?;
                }
                Some(character) => {
                    layer.rows.begin(&self.scanner);
                    self.scanner.take(character.len_utf8());
                    layer.values.push(self.symbol_value(item, character)?)?;
                    self.run_of_symbols(layer)?;
                }
            }
        }

        // A row that is too short would otherwise borrow from the next value, and leave the rest of it to be read.
        match self.scanner.stream.peek_character(0)? {
            Some(next) if !is_separator(next) || item.lists(next) => Err(self.overfull(layer)),
            _ => Ok(()),
        }
    }

    #[cold]
    fn overfull(&mut self, layer: &PartialLayer) -> Diagnostic {
        let size = show_size(layer.rows.wanted.unwrap_or_default());
        let message = format!("the input goes on after `{}` has filled the grid's {size}", layer.item.read.name);
        let mistake = Diagnostic::new(Code::LeftoverInput, message).help("check the rows against the grid's size");
        layer.rows.with_uneven_line(self.at_next_word(mistake, "left over"), &self.scanner)
    }

    /// The report on a list that has more or fewer characters than the grid has cells.
    #[cold]
    pub(super) fn wrong_size(&self, layer: &PartialLayer) -> Diagnostic {
        let (name, found) = (&layer.item.read.name, counted(layer.values.len(), "character"));
        let size = show_size(layer.rows.wanted.unwrap_or_default());
        let mistake =
            Diagnostic::new(Code::LayerSize, format!("`{name}` has {found} in the input, but the grid has {size}"))
                .help("check the rows against the grid's size");
        let mistake = self.scanner.stream.label(mistake, self.scanner.last.clone(), "it ends here");
        layer.rows.with_uneven_line(mistake, &self.scanner)
    }

    /// Takes the field that stands next, which is one cell or a quoted row.
    pub(super) fn listed_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let (item, start, before) = (layer.item, self.scanner.stream.position(), layer.values.len());
        let is_row = layer.notation == Some(Notation::Rows);

        match self.scanner.stream.peek_character(0)?.filter(|first| QUOTES.contains(first)) {
            Some(quote) => {
                self.scanner.take(1);
                while let Some(character) = self.quoted_character(quote, start)? {
                    if !is_row || !character.is_whitespace() || item.lists(character) {
                        layer.values.push(self.symbol_value(item, character)?)?;
                    }
                }
            }
            None if is_row => {
                return Err(self.badly_listed(
                    "expected quoted text, as in the other rows",
                    start,
                    "no quotation mark here",
                ));
            }
            None => {
                while let Some(character) = self.scanner.stream.peek_character(0)?.filter(|it| !is_separator(*it)) {
                    self.scanner.take(character.len_utf8());
                    layer.values.push(self.symbol_value(item, character)?)?;
                }
            }
        }

        match layer.values.len() - before {
            // Outside brackets, a row is a line.
            _ if is_row && self.scanner.depth == 0 && layer.rows.length(before) > 0 => {
                Err(self.badly_listed("a quoted row must have a line of its own", start, "a second text on this line"))
            }
            _ if is_row && self.scanner.depth > 0 => layer.rows.end(layer.values.len(), &self.scanner),
            length if is_row || length == 1 => Ok(()),
            length => {
                let text = format!("this has {}", counted(length, "character"));
                Err(self.badly_listed("a cell in a list must be one character", start, &text))
            }
        }
    }

    /// The report on the field that begins at `start`.
    #[cold]
    fn badly_listed(&self, message: &str, start: u64, text: &str) -> Diagnostic {
        let mistake = Diagnostic::new(Code::InputValue, message)
            .help("write the rows as `[\"..#\", \"...\"]`, or the cells as `[[\".\", \"#\"], [\".\", \".\"]]`");
        self.scanner.stream.label(mistake, start..self.scanner.stream.position().max(start + 1), text)
    }

    /// Takes the next character of the text that this `quote` opened at `start`; `None` for the quote that closes it.
    #[inline]
    pub(super) fn quoted_character(&mut self, quote: char, start: u64) -> Fallible<Option<char>> {
        let (character, length) = match self.scanner.stream.peek_character(0)? {
            None | Some('\n' | '\r') => {
                let mistake = Diagnostic::new(Code::InputValue, "quoted text is never closed")
                    .help("close it on the same line; if the quotation mark is a character, name it after `of`");
                return Err(self.scanner.stream.label(
                    mistake,
                    start..self.scanner.stream.position(),
                    "it begins here",
                ));
            }
            Some(closing) if closing == quote => (None, 1),
            Some('\\') if let Some((character, length)) = self.escape()? => (Some(character), length),
            Some(character) => (Some(character), character.len_utf8()),
        };
        self.scanner.take(length);
        Ok(character)
    }

    /// The character that the backslash ahead stands for in JSON, and the length of its escape.
    fn escape(&mut self) -> Fallible<Option<(char, usize)>> {
        self.scanner.stream.peek(11)?;
        let ready = self.scanner.stream.ready();
        if ready.starts_with(b"\\'") {
            return Ok(Some(('\'', 2)));
        }
        Ok([2, 6, 12].into_iter().find_map(|length| {
            Some((serde_json::from_slice(&[b"\"", ready.get(..length)?, b"\""].concat()).ok()?, length))
        }))
    }
}
