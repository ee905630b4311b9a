//! Text that is safe and short enough for a terminal.

use std::fmt::Write;

const LONGEST_WORD: usize = 100;

/// Whether a terminal would act on this character, or show nothing for it.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Adds a character, as an escape if it is invisible.
pub(super) fn push_visibly(text: &mut String, character: char) {
    if is_invisible(character) && !matches!(character, '\n' | '\t') {
        // Writing to a string cannot fail.
        let _ = write!(text, "{}", character.escape_default());
    } else {
        text.push(character);
    }
}

/// Text that is safe for a terminal, as reports have it: invisible characters become escapes, and a long word loses its
/// middle, as does a text of over `most` characters.
pub fn printable(text: &str, most: usize) -> String {
    let words: String = text.split_inclusive([' ', '\n']).map(|word| without_middle(word, LONGEST_WORD)).collect();
    let mut visible = String::new();
    words.chars().for_each(|character| push_visibly(&mut visible, character));
    without_middle(&visible, most)
}

fn without_middle(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    let head = text.char_indices().nth(most / 2).map_or(0, |(offset, _)| offset);
    let tail = text.char_indices().nth_back((most / 2).saturating_sub(2)).map_or(0, |(offset, _)| offset);
    format!("{}…{}", &text[..head], &text[tail..])
}
