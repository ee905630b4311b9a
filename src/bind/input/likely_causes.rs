//! Names the likely cause when the input is not what a `read` expects.

use super::scanner::{Scanner, is_separator};
use super::stream::{Place, Stream};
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
pub(super) fn not_an_integer(scanner: &mut Scanner) -> Diagnostic {
    let (word, place) = scanner.peek_text(is_separator);
    let (line, _) = scanner.peek_text(|character| matches!(character, '\n' | '\r'));
    if is_integer(&word) {
        let mistake = Diagnostic::new(Code::Overflow, format!("{} overflows a 64-bit integer", quoted(&word))).help(
            "if these are one-digit values written together, read them as `digits`; otherwise the limit is 2^63 - 1",
        );
        return scanner.stream.label(
            mistake,
            place,
            format!("too {}", if word.starts_with('-') { "small" } else { "large" }),
        );
    }

    let mistake =
        Diagnostic::new(Code::InputValue, format!("expected an integer, but the input has {}", quoted(&word)));
    let help = cause(&word, &line, scanner.last.is_empty());
    scanner.stream.label(mistake.help(help), place, "not an integer")
}

fn is_integer(word: &str) -> bool {
    let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The help for a `word` that is no integer. `line` runs from it to the end of its line, and `first` says that no value
/// came before.
fn cause(word: &str, line: &str, first: bool) -> String {
    let plain: String = word.chars().filter_map(plain_form).collect();
    let is_name = word.starts_with(char::is_alphabetic);
    let after = line.get(word.len()..).unwrap_or_default().trim_start();

    // The input was copied from a program's output or from a page.
    if word == "..." || word == "…" {
        return "values are left out here, as when a long array is printed: write them all".into();
    }
    if let Some((whole, fraction)) = word.split_once('.').filter(|(whole, _)| is_integer(whole)) {
        return match fraction {
            "000" => format!("write it without the point: `{whole}` if it is a decimal point, or else `{whole}000`"),
            _ if fraction.bytes().all(|byte| byte == b'0') => format!("remove the decimal point: write `{whole}`"),
            _ => "the input holds integers only, with no decimal point and no separator for thousands".into(),
        };
    }
    if word.starts_with("```") {
        return "this line marks a block of code: remove it, and the one that closes the block".into();
    }
    if word.starts_with(['"', '\'']) && after.starts_with(',') && is_integer(&word[1..]) {
        return "remove the quotation marks, and the commas between the digits of one number".into();
    }
    if word.starts_with(['"', '\'']) {
        return "remove the quotation marks; only a `map` or `digits` reads quoted text".into();
    }
    if word.contains(['{', '}']) {
        return "integers may stand in `[…]` or `(…)`, but not in braces; keep the values only".into();
    }

    // The values come with their names.
    if is_name && (word.contains(['=', ':']) || after.starts_with(['=', ':'])) {
        let name = word.split(['=', ':']).next().unwrap_or(word);
        return format!(
            "the input holds values only, without their names: remove {} and the sign after it",
            quoted(name)
        );
    }
    if is_name && after.starts_with('(') {
        return format!("the input holds values only: remove {} and keep what its brackets hold", quoted(word));
    }

    // A word stands for a value.
    let missing = ["nan", "na", "n/a", "#n/a", "null", "none", "-", "inf", "-inf", "infinity", "-infinity"];
    if missing.contains(&word.to_lowercase().as_str()) || (word.starts_with('#') && word.ends_with(['!', '?'])) {
        return "this stands for a missing or endless value: write the integer that belongs there".into();
    }
    if ["true", "false"].contains(&word.to_lowercase().as_str()) {
        return "write 1 for true and 0 for false".into();
    }
    if is_name && first {
        return "if this line is a header row or a title, remove it: the input holds values only".into();
    }

    // The number is spelled in some other way.
    if !is_name && is_integer(&plain) {
        return format!("did you mean {}?", quoted(&plain));
    }
    if word.split_once(['e', 'E']).is_some_and(|(digits, exponent)| is_integer(digits) && is_integer(exponent)) {
        return "the input takes no exponents: write all the digits".into();
    }
    if (word.starts_with('#') || word.starts_with("//")) && after.starts_with(char::is_alphabetic) {
        return "the input has no comments: remove this one".into();
    }
    if let Some(odd) = word.chars().find(|character| !character.is_ascii() && !character.is_alphanumeric()) {
        return format!("it has the character U+{:04X}; separate integers with blanks or plain commas", u32::from(odd));
    }
    "an integer is digits, after a `-` if it is negative; characters are read by `map` or `word`".into()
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

/// Whether the row at this place has a comma before its first value or after its last.
#[cold]
pub(super) fn has_an_empty_end(stream: &Stream, row: &Place) -> bool {
    let (bytes, first) = stream.at_hand();
    let byte = |position: u64| bytes.get(position.checked_sub(first)? as usize).copied();
    let is_field = |comma: Option<u8>, beyond: Option<u8>| {
        matches!(comma, Some(b',' | b';')) && matches!(beyond, None | Some(b'\n' | b'\r' | b'[' | b']'))
    };
    let before = |distance| row.start.checked_sub(distance).and_then(byte);
    is_field(before(1), before(2)) || is_field(byte(row.end), byte(row.end + 1))
}
