//! What stands around the values and is none of them: their names, NumPy's `array(…)`, and titles.

use super::{COMMAS, LIST_OPENINGS, QUOTES, is_line_end, is_separator, numbers, unquoted};

/// The name that is written before a value.
pub(crate) struct Name<'a> {
    pub text: &'a str,
    /// `=` or `:`.
    pub sign: char,
    /// The bytes that it takes, with its sign.
    pub length: usize,
    /// Whether a blank stands before the sign.
    pub is_spaced: bool,
}

/// The name with which the text begins, as in `n = 3`, `Input: n=3`, `{"n": 3}` or `int[][] grid = {`.
pub(crate) fn name(text: &str) -> Option<Name<'_>> {
    let (before, _) = text.split_once(['=', ':'])?;
    let declaration = before.strip_prefix('{').unwrap_or(before).trim_start();
    let is_word = |word: &str| {
        unquoted(word).starts_with(|first: char| first.is_alphabetic() || first == '_')
            && unquoted(word).chars().all(|it| it.is_alphanumeric() || "_[]<>".contains(it))
    };
    if declaration.contains(is_line_end) || !declaration.split_whitespace().all(is_word) {
        return None;
    }

    let last_word = unquoted(declaration.split_whitespace().next_back()?);
    Some(Name {
        text: last_word.split('[').next()?,
        sign: text[before.len()..].chars().next()?,
        length: before.len() + 1,
        is_spaced: before.ends_with(' '),
    })
}

/// The length of the `array(` or `np.array(` with which the text begins, if a list follows it.
pub(crate) fn call(text: &str) -> Option<usize> {
    let (function, rest) = text.split_once('(')?;
    let is_name = function.len() > 1
        && function.starts_with(char::is_alphabetic)
        && function.chars().all(|it| it.is_ascii_alphabetic() || it == '.');
    (is_name && rest.starts_with('[')).then_some(function.len() + 1)
}

/// The length of the `dtype=int32` that NumPy prints after the list in such a call.
pub(crate) fn element_type(text: &str) -> Option<usize> {
    text.starts_with("dtype=").then(|| text.find(is_separator).unwrap_or(text.len()))
}

/// Whether the line is the `sep=;` that tells a spreadsheet how its fields are separated.
pub(crate) fn names_a_separator(line: &str) -> bool {
    let rest = line.strip_prefix("sep=").map(str::trim_end);
    rest.is_some_and(|rest| rest.chars().all(|it| COMMAS.contains(&it)))
}

/// Whether the line is a title, a header or a comment, and cannot be a row of numbers with a mistake in it.
pub(crate) fn is_title(line: &str) -> bool {
    if names_a_separator(line) {
        return true;
    }
    let is_assignment = name(line).is_some_and(|name| name.sign == '=');
    if is_assignment || line.contains(LIST_OPENINGS) && (name(line).is_some() || call(line).is_some()) {
        return false;
    }

    if is_prose(line) {
        return true;
    }
    let opening = line.trim_start_matches(QUOTES).trim_start_matches(['#', '%', '/', ' ']);
    let letters = opening.chars().take_while(|it| it.is_alphabetic()).count();
    if line.contains([',', ';', '\t']) {
        return letters > 0 && !line.split([',', ';', '\t']).map(str::trim).any(|field| is_value(&field));
    }

    // A title such as `Table 1` has a number too, but it is mostly words.
    let (values, words): (Vec<_>, Vec<_>) = line.split_whitespace().partition(is_value);
    letters > 0 && (values.is_empty() || (letters >= 3 && values.len() <= words.len()))
}

/// Whether at least half of what blanks part on the line are words, of three letters or more. A line that begins with
/// a number may be a row with a note after it, so there half of its fields must be words too.
pub(crate) fn is_prose(line: &str) -> bool {
    let is_word = |part: &str| {
        let word = part.trim_end_matches([',', ':', '.']);
        word.chars().count() >= 3 && word.chars().all(char::is_alphabetic) && !is_value(&word)
    };
    let has_words = |separates: fn(char) -> bool| {
        let parts = || line.split(separates).filter(|part| part.contains(char::is_alphanumeric));
        2 * parts().filter(|part| is_word(part)).count() >= parts().count()
    };
    line.contains(char::is_alphabetic)
        && has_words(|it| it == ' ')
        && (!begins_with_a_number(line) || has_words(is_separator))
}

pub(crate) fn begins_with_a_number(line: &str) -> bool {
    line.split(is_separator).next().is_some_and(|first| is_value(&first))
}

fn is_value(field: &&str) -> bool {
    numbers::fraction(field).is_some() || numbers::stands_for_nothing(field) || numbers::is_truth_value(field)
}
