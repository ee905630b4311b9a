//! Layers of one character a cell, a `map` or `digits`: drawn, or as lists of quoted text.

use super::layers::PartialLayer;
use super::likely_causes::quoted;
use super::reader::{ReadItem, Reader};
use super::scanner::{Token, is_separator};
use super::stream::LOOKAHEAD;
use crate::bind::counted;
use crate::bind::grid::show_size;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::syntax::tree::Shape;

impl ReadItem<'_> {
    fn is_digits(self) -> bool {
        matches!(self.read.shape, Shape::Digits)
    }

    /// Whether its `of` list names this character.
    fn lists(self, character: char) -> bool {
        self.read.alphabet.as_ref().is_some_and(|alphabet| alphabet.contains(&character))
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
        self.check_range(item, value).map(|()| value)
    }

    #[cold]
    fn character_not_allowed(&self, item: ReadItem, character: char) -> Diagnostic {
        let (name, shown) = (&item.read.name, quoted(&character.to_string()));
        let allowed = match &item.read.alphabet {
            _ if item.is_digits() => "digits".into(),
            Some(alphabet) => format!("only the characters {}", quoted(&alphabet.iter().collect::<String>())),
            None => "visible characters".into(),
        };
        let help = match character {
            ',' | ';' => "write the characters together or with blanks between, without separators".into(),
            '"' | '\'' => "remove the quotation marks; quoted rows stand in a list, as in `[\"..#\", \"...\"]`".into(),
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

    pub(super) fn symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        self.scanner.find_character()?;
        match self.quoted_levels(layer.item)? {
            0 => self.drawn_symbols(layer),
            levels => self.quoted_symbols(layer, levels),
        }
    }

    /// How many brackets stand before a quotation mark, if that is how the input goes on.
    fn quoted_levels(&mut self, item: ReadItem) -> Fallible<u64> {
        let (mut ahead, mut levels) = (0, 0);
        while ahead < LOOKAHEAD / 2 {
            match self.scanner.stream.peek_character(ahead)? {
                Some('"') => return Ok(levels),
                Some('\'') if !item.lists('\'') => return Ok(levels),
                Some('[') => (ahead, levels) = (ahead + 1, levels + 1),
                Some(',') if ahead == 0 => ahead += 1,
                Some(blank) if blank.is_whitespace() => ahead += blank.len_utf8(),
                _ => break,
            }
        }
        Ok(0)
    }

    fn drawn_symbols(&mut self, layer: &mut PartialLayer) -> Fallible<()> {
        let (item, cells) = (layer.item, layer.rows.cells());
        while layer.values.len() < cells {
            match self.scanner.stream.peek_character(0)? {
                None => return Ok(()),
                Some('\n' | '\r') if layer.rows.wanted.is_none() && !layer.rows.is_begun() => return Ok(()),
                Some('\n' | '\r') => {
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    self.scanner.pass_line_end()?;
                }
                Some(blank) if blank.is_whitespace() => self.scanner.stream.skip(blank.len_utf8()),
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

    /// Reads a layer of quoted texts. Each text is a row if it stands in one bracket, and otherwise each innermost
    /// bracket is.
    fn quoted_symbols(&mut self, layer: &mut PartialLayer, levels: u64) -> Fallible<()> {
        let (opened, mut depth) = (self.scanner.stream.position(), 0);

        loop {
            match self.scanner.token()? {
                Token::Open { .. } => {
                    depth += 1;
                    if depth > 1 {
                        layer.rows.begin(&self.scanner);
                    }
                }
                Token::Close => {
                    depth -= 1;
                    layer.rows.end(layer.values.len(), &self.scanner)?;
                    if depth == 0 {
                        break;
                    }
                }
                Token::Value => {
                    layer.rows.begin(&self.scanner);
                    self.quoted_text(layer, levels > 1)?;
                    if levels == 1 {
                        layer.rows.end(layer.values.len(), &self.scanner)?;
                    }
                }
                Token::LineEnd => {}
                Token::End => return Err(self.unclosed(opened)),
            }
        }

        self.scanner.last.end = self.scanner.stream.position();
        match layer.rows.wanted {
            None if layer.values.len() == 0 => Err(self.no_cells(opened)),
            Some(size) if layer.values.len() != layer.rows.cells() => {
                let (name, found) = (&layer.item.read.name, counted(layer.values.len(), "character"));
                let message = format!("`{name}` has {found} in the input, but the grid has {}", show_size(size));
                let mistake = Diagnostic::new(Code::LayerSize, message).help("check the rows against the grid's size");
                let mistake = self.scanner.stream.label(mistake, self.scanner.last.clone(), "it ends here");
                Err(layer.rows.with_uneven_line(mistake, &self.scanner))
            }
            _ => Ok(()),
        }
    }

    /// Takes one quoted text, which must be one character if it is a `single` cell.
    fn quoted_text(&mut self, layer: &mut PartialLayer, single: bool) -> Fallible<()> {
        let (item, start, before) = (layer.item, self.scanner.stream.position(), layer.values.len());
        let mistake_here = |reader: &Self, message: &str, text: &str| {
            let mistake = Diagnostic::new(Code::InputValue, message)
                .help("write the rows as `[\"..#\", \"...\"]`, or the cells as `[[\".\", \"#\"], [\".\", \".\"]]`");
            reader.scanner.stream.label(mistake, start..reader.scanner.stream.position().max(start + 1), text)
        };

        let Some(quote @ ('"' | '\'')) = self.scanner.stream.peek_character(0)? else {
            return Err(mistake_here(
                self,
                "expected quoted text, as in the rest of the list",
                "no quotation mark here",
            ));
        };
        self.scanner.take(1);

        loop {
            let character = match self.scanner.stream.peek_character(0)? {
                None | Some('\n' | '\r') => {
                    return Err(mistake_here(self, "quoted text is never closed", "it begins here"));
                }
                Some(closing) if closing == quote => break,
                Some('\\') if let Some((character, length)) = self.escape()? => {
                    self.scanner.take(length);
                    character
                }
                Some(character) => {
                    self.scanner.take(character.len_utf8());
                    character
                }
            };
            if single || !character.is_whitespace() || item.lists(character) {
                layer.values.push(self.symbol_value(item, character)?)?;
            }
        }

        self.scanner.take(1);
        if single && layer.values.len() != before + 1 {
            let text = format!("this has {}", counted(layer.values.len() - before, "character"));
            return Err(mistake_here(self, "a quoted cell must be one character", &text));
        }
        Ok(())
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
