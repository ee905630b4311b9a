//! Reports for a document that is not TOML, and for keys that are unknown, misplaced or missing.

use toml::Spanned;

use super::KEYS;
use super::value::{Node, place};
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::syntax::syntax_error;
use crate::syntax::words::opens_a_statement;

const MOST_ERRORS: usize = 100;

/// Words that people write for a key, most of them the DSL's.
const OTHER_WORDS: [(&str, &str); 22] = [
    ("mod", "modulus"),
    ("modulo", "modulus"),
    ("block", "blocked"),
    ("blocks", "blocked"),
    ("walls", "blocked"),
    ("obstacles", "blocked"),
    ("size", "grid"),
    ("steps", "moves"),
    ("directions", "moves"),
    ("goal", "end"),
    ("target", "end"),
    ("finish", "end"),
    ("output", "gives"),
    ("expected", "gives"),
    ("answer", "gives"),
    ("required", "mandatory"),
    ("optional", "mandatory"),
    ("in_order", "ordered"),
    ("must_visit", "waypoints"),
    ("visit", "waypoints"),
    ("no_revisits", "revisits"),
    ("no_retracing", "retracing"),
];

pub(super) fn unknown_key(key: &Spanned<String>, table: Option<&str>, known: &[&str]) -> Diagnostic {
    let word = key.get_ref().as_str();
    let whose = table.map_or("a spec".to_owned(), |table| format!("`[[{table}]]`"));
    let report = syntax_error(format!("`{word}` is not a key of {whose}"), place(key), "unknown key");
    let other_word = OTHER_WORDS.iter().find(|(other, key)| *other == word && known.contains(key));
    match (table, other_word.map(|(_, key)| *key).or_else(|| nearest(word, known.iter().copied()))) {
        (Some(_), _) if KEYS.contains(&word) => report.help(move_above(word, &whose)),
        (_, Some(key @ ("revisits" | "retracing"))) => report.help(format!("did you mean `{key} = false`?")),
        (_, Some(key)) => report.did_you_mean(key),
        (Some(_), None) => report.help(format!("its keys are {}", known.join(", "))),
        (None, None) => report.help(format!(
            "a name of your own goes below a line `[let]` or `[params]`; the keys are {}",
            known.join(", ")
        )),
    }
}

pub(super) fn perhaps_misplaced(report: Diagnostic, key: &str, table: &str) -> Diagnostic {
    if KEYS.contains(&key) { report.help(move_above(key, &format!("`[{table}]`"))) } else { report }
}

fn move_above(key: &str, table: &str) -> String {
    format!("every key below {table} belongs to that table; move `{key}` above the first table")
}

pub(super) fn missing_key(table: &Node, title: &str, key: &str, sample: &str) -> Diagnostic {
    syntax_error(format!("this `[[{title}]]` has no `{key}`"), place(table), format!("`{key}` is missing"))
        .help(format!("add a line such as `{key} = {sample}`"))
}

/// The first error, and those on later lines that cannot be its echo.
pub(super) fn all_invalid(mut errors: Vec<toml::de::Error>, document: &str) -> Vec<Diagnostic> {
    let start = |error: &toml::de::Error| error.span().map_or(0, |bytes| document.floor_char_boundary(bytes.start));
    let stands_alone =
        |error: &toml::de::Error| ["must be quoted", "duplicate key"].iter().any(|sign| error.message().contains(sign));
    errors.sort_by_key(start);
    errors.truncate(MOST_ERRORS);
    errors.dedup_by(|later, earlier| {
        !document[start(earlier)..start(later)].contains('\n') || !stands_alone(later) || !stands_alone(earlier)
    });
    errors.iter().map(|error| invalid(error, document)).collect()
}

/// Rewords what the TOML reader says.
pub(super) fn invalid(error: &toml::de::Error, document: &str) -> Diagnostic {
    let bytes = error.span().unwrap_or(0..0);
    let start = document.floor_char_boundary(bytes.start);
    let span = Span::new(0, start..document.ceil_char_boundary(bytes.end.max(start)));
    let message = error.message();
    if message.contains("recurs") {
        return Diagnostic::new(Code::Nesting, "this value nests too deeply for TOML")
            .at(span, "too deep from here on")
            .help("a list of cells needs only two levels, as in `[[1, 2], [3, 4]]`");
    }

    let line_start = document[..start].rfind('\n').map_or(0, |end| end + 1);
    let line = document[line_start..].lines().next().unwrap_or("").trim();
    if message.starts_with("duplicate key") {
        let key = &document[span.bytes()];
        let help = match line.starts_with('[') {
            true => format!("keep one `[{key}]`; each of several waypoints or examples begins with double brackets"),
            false => format!("keep one; where `{key}` takes several values, write an array: `{key} = [\"…\", \"…\"]`"),
        };
        return syntax_error(format!("the key `{key}` appears twice"), span, "the second").help(help);
    }

    let label = match message {
        _ if message.contains("must be quoted") || message.contains("datetime") => {
            "expected a number, a string in quotes or an array"
        }
        _ if message.starts_with("invalid") && message.contains(" string, expected") => "expected the closing quote",
        _ if message.starts_with("unexpected key or value") => "expected the end of the line",
        _ if message.starts_with("invalid type") || message.contains("overflow") => "too large",
        _ => message,
    };
    let report = syntax_error("this is not valid TOML", span, label);
    let Some(help) = repair(line) else { return report };

    // Where the help spells out the whole line, that can take its place.
    let spelt_out = help.strip_suffix('`').and_then(|help| help.rsplit_once('`')).map(|(_, spelt)| spelt.to_owned());
    let is_the_line =
        |spelt: &String| spelt.contains('=') && !line.contains('#') && spelt.parse::<toml::Table>().is_ok();
    let line_start = line_start + document[line_start..].find(line).unwrap_or(0);
    let place = Span::new(0, line_start..line_start + line.len());
    spelt_out.filter(is_the_line).into_iter().fold(report.help(help), |report, spelt| report.replace(place, spelt))
}

fn repair(line: &str) -> Option<String> {
    if let Some(plain) = crate::syntax::mistake::in_ascii(line) {
        return Some(format!("write it with plain characters: `{plain}`"));
    }
    if line.starts_with("//") {
        return Some("a comment begins with `#`".to_owned());
    }

    let (key, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim();
    let Some(value) = rest.strip_prefix('=').map(str::trim) else {
        return match rest.strip_prefix(':') {
            Some(value) => Some(format!("TOML puts `=` after a key: `{key} ={value}`")),
            None if opens_a_statement(key) => Some(format!(
                "a `.toml` spec has lines like `{key} = \"{rest}\"`; for statements, name the file `.ways`"
            )),
            None => None,
        };
    };

    Some(match value.chars().next() {
        None => format!("give `{key}` a value, on the same line"),
        _ if value.ends_with([';', ',']) && !value.starts_with('[') || value.ends_with(';') => {
            "a line ends without `;` or `,`".to_owned()
        }
        _ if matches!(value, "True" | "False" | "TRUE" | "FALSE") => {
            format!("write `{key} = {}`", value.to_lowercase())
        }
        _ if value.contains(',') && value.bytes().all(|byte| byte.is_ascii_digit() || byte == b',') => {
            format!("one number is `{}`, and several go in an array: `[{value}]`", value.replace(',', "_"))
        }
        Some('"' | '\'') => "close the string on its line, \
                             and put single quotes around one that holds double quotes; several strings go in `[…]`"
            .to_owned(),
        Some('[') if value.contains('(') => "in an array, a cell is an array too: `[[1, 2], [3, 4]]`".to_owned(),
        Some('[') => "an array has commas between its values, quotes around each expression, \
                      and a `]` at its end"
            .to_owned(),
        _ => format!("an expression goes in quotes: `{key} = \"{value}\"`"),
    })
}
