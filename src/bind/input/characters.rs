//! Single characters, bare or quoted, and which of them an item may have.

use super::doubts::Doubt;
use super::forms::is_separator;
use super::likely_causes::{broken_character, quoted};
use super::reader::{ReadItem, Reader};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::syntax::tree::Shape;

impl ReadItem<'_> {
    fn is_digits(self) -> bool {
        matches!(self.read.shape, Shape::Digits)
    }

    /// Whether its `of` list, or `with spaces`, names this character.
    #[inline]
    pub(super) fn lists(self, character: char) -> bool {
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
            '`' => "if this line marks a block of code, remove it, and the one that closes the block".into(),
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
