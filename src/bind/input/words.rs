//! Words, bare or quoted, and lists of them.

use super::doubts::Doubt;
use super::forms::{COMMAS, CURLY_QUOTES, QUOTES, is_line_end, is_separator, texts};
use super::numbers::push_row;
use super::reader::{ReadItem, Reader};
use super::scanner::Token;
use super::stream::{GLANCE, LOOKAHEAD};
use crate::bind::counted;
use crate::diagnostic::Fallible;
use crate::expr::{List, Value};
use crate::host::Reservation;

impl Reader<'_> {
    pub(super) fn word(&mut self, item: ReadItem) -> Fallible<Value> {
        let in_list = self.find_first_word(item)?;
        if !(if in_list { self.scanner.find_value()? } else { self.scanner.peek_symbol()?.is_some() }) {
            return Err(self.missing(item, "a word".into(), 0));
        }

        let mut memory = self.budget.empty_reservation("a word of the input");
        let word = self.word_here(item, in_list, &mut memory)?;
        self.memory.push(memory);
        Ok(word)
    }

    pub(super) fn words(&mut self, item: ReadItem, count: Option<u64>) -> Fallible<Value> {
        let in_list = count != Some(0) && self.find_first_word(item)?;
        let (mut list, mut words) = (self.listing(item, if in_list { count } else { Some(0) }, "word")?, Vec::new());

        while Some(words.len() as u64) != count {
            let found = match count {
                _ if in_list => self.next_element(&mut list)?,
                Some(_) => self.scanner.find_character()?.is_some(),
                None => self.find_word_in_paragraph()?,
            };
            match count {
                _ if found => {}
                Some(count) => return Err(self.missing(item, counted(count, "word"), words.len() as u64)),
                None => break,
            }
            let word = self.word_here(item, in_list, &mut list.memory)?;
            push_row(&mut words, word, &mut list.memory)?;
        }

        self.memory.push(list.memory);
        Ok(Value::list(List::Items(words)))
    }

    /// Goes to where the words of the item begin, and says whether they stand in brackets.
    fn find_first_word(&mut self, item: ReadItem) -> Fallible<bool> {
        let text = self.find_text(item)?;
        let Some(bracket @ ('[' | '{')) = text.chars().next() else { return Ok(false) };
        let is_list = match item.allows(bracket) {
            Some(allowed) => !allowed,
            None => texts::opens_list(&text) || self.scanner.name.is_some(),
        };
        Ok(is_list && matches!(self.scanner.peek_token()?, Token::Open { .. }))
    }

    /// Goes to the next word; `false` at a blank line or the end of the input.
    fn find_word_in_paragraph(&mut self) -> Fallible<bool> {
        self.scanner.pass_closings()?;
        for _ in 0..2 {
            match self.scanner.peek_symbol()? {
                Some('\n' | '\r') => self.scanner.pass_line_end()?,
                next => return Ok(next.is_some()),
            }
        }
        Ok(false)
    }

    /// Takes the word that stands next.
    fn word_here(&mut self, item: ReadItem, in_list: bool, memory: &mut Reservation) -> Fallible<Value> {
        let (start, mut letters) = (self.scanner.stream.position(), Vec::new());
        let quote = self.opening_quote(item, in_list)?;
        if quote.is_some() {
            self.scanner.take(1);
        }

        let mut mark = None;
        while let Some(letter) = match quote {
            Some(quote) => self.quoted_character(quote, start)?,
            None => self.bare_letter(item, in_list, letters.is_empty())?,
        } {
            memory.make_room(&mut letters, 1)?;
            letters.push(self.symbol_value(item, letter)?);
            if COMMAS.contains(&letter) || (letters.len() == 1 && CURLY_QUOTES.contains(&letter)) {
                mark.get_or_insert(letter);
            }
            self.run_of_letters(item, &mut letters, memory)?;
        }

        self.scanner.last.start = start;
        if let Some(mark) = mark.filter(|mark| quote.is_none() && item.allows(*mark).is_none()) {
            self.scanner.doubt(Doubt::Punctuation(mark), self.scanner.last.clone());
        }
        Ok(Value::list(List::integers(letters)))
    }

    /// Takes the next letter of a word without quotes; `None` at its end.
    #[inline]
    fn bare_letter(&mut self, item: ReadItem, in_list: bool, is_first: bool) -> Fallible<Option<char>> {
        let ends = |letter: char| {
            letter.is_whitespace()
                || if in_list { is_separator(letter) } else { COMMAS.contains(&letter) && item.refuses(letter) }
        };
        let letter = self.scanner.stream.peek_character(0)?.filter(|letter| is_first || !ends(*letter));
        if let Some(letter) = letter {
            self.scanner.take(letter.len_utf8());
        }
        Ok(letter)
    }

    /// The quote that stands next, if it encloses the word and is not a letter of it.
    fn opening_quote(&mut self, item: ReadItem, in_list: bool) -> Fallible<Option<char>> {
        let stream = &mut self.scanner.stream;
        let Some(quote) = stream.peek_character(0)?.filter(|first| QUOTES.contains(first)) else { return Ok(None) };
        let in_list =
            in_list || self.scanner.depth > 0 || (self.scanner.is_between_items && self.scanner.name.is_some());
        if let Some(allowed) = item.allows(quote).filter(|_| !in_list) {
            return Ok((!allowed).then_some(quote));
        }

        // Outside a list, a blank may as well part two words that each have a quote.
        let mut ahead = 1;
        while ahead < LOOKAHEAD - GLANCE {
            match stream.peek_character(ahead)? {
                Some(closing) if closing == quote && stream.peek_character(ahead + 1)?.is_none_or(is_separator) => {
                    break;
                }
                Some(letter) if !letter.is_whitespace() || (in_list && !is_line_end(letter)) => {
                    ahead += letter.len_utf8()
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(quote))
    }
}
