//! Names the likely cause when the input is not what a `read` expects.

use super::forms::is_line_end;
use super::forms::numbers::{NoInteger, is_truth_value, stands_for_nothing};
use super::scanner::Scanner;
use super::stream::{Place, Stream};
use crate::bind::decode::wrong_encoding;
use crate::diagnostic::{Code, Diagnostic};

/// A piece of input as a message shows it: in backticks, escaped, and cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(32).collect();
    let visible = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    format!("`{}{}`", shown.chars().map(visible).collect::<String>(), if shown.len() < text.len() { "…" } else { "" })
}

/// The report on the next word, which should have been a 64-bit integer.
#[cold]
pub(super) fn not_an_integer(scanner: &mut Scanner, why: NoInteger) -> Diagnostic {
    let (word, place) = next_word(scanner);
    if word.contains(char::REPLACEMENT_CHARACTER) {
        return broken_character(&scanner.stream, place);
    }
    let help = match why {
        NoInteger::NoNumber if !is_integer(&word) => cause(&word, scanner).unwrap_or(
            "an integer is digits, after a `-` if it is negative; characters are read by `map` or `word`".into(),
        ),
        NoInteger::Fraction => "`fraction` and `fractions` read numbers that are not whole".into(),
        NoInteger::PointOrThousands => {
            let joined = quoted(&word.replace('.', ""));
            format!("the point may be a decimal point or separate thousands: leave out the decimals, or write {joined}")
        }
        NoInteger::Rounded => "this seems rounded, as a spreadsheet shows a long number: write all its digits".into(),
        NoInteger::TooLarge | NoInteger::NoNumber => {
            let mistake = Diagnostic::new(Code::Overflow, format!("{} overflows a 64-bit integer", quoted(&word))).help(
                "if these are one-digit values written together, read them as `digits`; otherwise the limit is 2^63 - 1",
            );
            return scanner.stream.label(mistake, place, if word.starts_with('-') { "too small" } else { "too large" });
        }
    };

    let mistake =
        Diagnostic::new(Code::InputValue, format!("expected an integer, but the input has {}", quoted(&word)));
    scanner.stream.label(mistake.help(help), place, "not an integer")
}

/// The report on the next word, which should have been a number.
#[cold]
pub(super) fn not_a_fraction(scanner: &mut Scanner) -> Diagnostic {
    let (word, place) = next_word(scanner);
    let help = match word.split_once('/') {
        Some((_, denominator)) if denominator.parse() == Ok(0) => "a denominator cannot be 0".into(),
        _ if word.ends_with('%') => "write a percentage as a fraction: `25/100` or `0.25` for `25%`".into(),
        _ => cause(&word, scanner)
            .unwrap_or("write a number as `3`, `-0.25` or `1/4`, in 1,000 characters at most".into()),
    };
    let mistake = Diagnostic::new(Code::InputValue, format!("expected a number, but the input has {}", quoted(&word)));
    scanner.stream.label(mistake.help(help), place, "not a number")
}

/// The report on U+FFFD, which a decoder writes in place of bytes that are no character.
pub(super) fn broken_character(stream: &Stream, place: Place) -> Diagnostic {
    stream.label(wrong_encoding("the input has a broken character"), place, "this could not be decoded")
}

fn next_word(scanner: &mut Scanner) -> (String, Place) {
    let word = scanner.peek_number().map(|(word, _)| word.to_owned()).unwrap_or_default();
    let start = scanner.stream.position();
    let place = start..start + word.len() as u64;
    (word, place)
}

fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The help for the next `word`, which is no number, if it looks like something else.
fn cause(word: &str, scanner: &mut Scanner) -> Option<String> {
    let (line, _) = scanner.peek_text(is_line_end);
    let after = line.get(word.len()..).unwrap_or_default().trim_start();
    let plain: String = word.chars().filter_map(plain_form).collect();
    let is_name = word.trim_start_matches('"').starts_with(char::is_alphabetic);

    Some(match word {
        // The input was copied from a program's output or from a page.
        "..." | "…" => "values are left out here, as when a long array is printed: write them all".into(),
        "\"\"" => "this field is empty: write the value that belongs there".into(),
        _ if word.starts_with("```") => {
            "this line marks a block of code: remove it, and the one that closes the block".into()
        }
        _ if word.starts_with('"') && word.contains(',') && !is_name => {
            "write the number with no separator for thousands, and with a point for a decimal comma".into()
        }
        _ if is_name && (word.contains(['=', ':']) || after.starts_with(['=', ':'])) => {
            "a name may stand only before the first value of a `read` item: check the counts and the brackets".into()
        }
        _ if is_name && after.starts_with('(') => {
            format!("the input holds values only: remove {} and keep what its brackets hold", quoted(word))
        }

        // A word stands for a value.
        _ if stands_for_nothing(word) => {
            "this stands for a missing or endless value: write the number that belongs there".into()
        }
        _ if is_truth_value(word) => "write 1 for true and 0 for false".into(),
        _ if is_name && scanner.is_between_items => {
            "if this is a header, a title or the label of a row, remove it: the input holds values only".into()
        }

        // The number is spelled in some other way.
        _ if !is_name && is_integer(&plain) && plain != word => format!("did you mean {}?", quoted(&plain)),
        _ if (word.starts_with('#') || word.starts_with("//")) && after.starts_with(char::is_alphabetic) => {
            "the input has no comments here: remove this one".into()
        }
        _ => {
            let odd = word.chars().find(|character| !character.is_ascii() && !character.is_alphanumeric())?;
            format!("it has the character U+{:04X}; separate numbers with blanks or plain commas", u32::from(odd))
        }
    })
}

/// What a character in a number was probably meant as; `None` if it should not be there.
fn plain_form(character: char) -> Option<char> {
    match character {
        'O' | 'o' => Some('0'),
        'l' | 'I' => Some('1'),
        '−' | '–' | '—' | '－' => Some('-'),
        '０'..='９' => char::from_digit(u32::from(character) - u32::from('０'), 10),
        '_' | '\'' | '\u{200B}' | '\u{FEFF}' => None,
        _ => Some(character),
    }
}

/// Adds the hint that a number such as `1,000`, which begins at or before `place`, was read as several.
#[cold]
pub(super) fn with_thousands_hint(mistake: Diagnostic, stream: &Stream, place: &Place) -> Diagnostic {
    let (bytes, first) = stream.at_hand();
    let mut start = first;

    // A group with a leading zero is the strongest sign, and after that the nearest number.
    let mut likeliest = None;
    for run in bytes.split(|byte| !byte.is_ascii_digit() && *byte != b',') {
        let number = run.strip_suffix(b",").unwrap_or(run);
        let groups: Vec<_> = number.split(|byte| *byte == b',').take(8).collect();
        if start <= place.start
            && (2..8).contains(&groups.len())
            && matches!(groups[0], [b'1'..=b'9'] | [b'1'..=b'9', _] | [b'1'..=b'9', _, _])
            && groups[1..].iter().all(|group| group.len() == 3)
        {
            let padded = groups[1..].iter().any(|group| group[0] == b'0');
            likeliest = likeliest.max(Some((padded, start, number)));
        }
        start += run.len() as u64 + 1;
    }

    let Some((_, start, number)) = likeliest else { return mistake };
    let (text, end) = (String::from_utf8_lossy(number), start + number.len() as u64);
    let values = text.split(',').count();
    let mistake = mistake.help(format!(
        "a comma always separates values, so `{text}` is {values} of them; for one number write `{}`",
        text.replace(',', "")
    ));
    if end <= place.start { stream.label(mistake, start..end, format!("read as {values} values")) } else { mistake }
}
