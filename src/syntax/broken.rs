//! What a statement that does not parse may have been meant to say, so that its loss causes no further reports.

use unicode_ident::is_xid_continue;

use super::parser::Parser;
use super::tree::{Broken, Name, Provides, StatementKind};
use crate::diagnostic::Fallible;

/// A statement that is taken to declare more names than this is no statement at all.
const MOST_NAMES: usize = 1_000;

/// Which words of a statement may be names that it declares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Declares {
    Nothing,
    /// The word after its opening, and any before a `=`.
    Defined,
    Any,
}

fn meaning(opening: &str) -> (Provides, Declares) {
    match opening {
        "param" | "let" | "track" => (Provides::empty(), Declares::Defined),
        "map" | "layer" => (Provides::LAYER, Declares::Defined),
        "read" => (Provides::LAYER, Declares::Any),
        "grid" => (Provides::GRID, Declares::Any),
        "moves" | "slide" => (Provides::MOVES, Declares::Nothing),
        "start" => (Provides::START, Declares::Nothing),
        "end" | "closed" => (Provides::END, Declares::Nothing),
        "walkers" => (Provides::START | Provides::END | Provides::WALKERS, Declares::Nothing),
        "minimize" | "maximize" => (Provides::OBJECTIVE, Declares::Nothing),
        "repeat" => (Provides::REPEAT, Declares::Nothing),
        _ => (Provides::empty(), Declares::Nothing),
    }
}

/// The broken statement in this text. Without a known `opening`, it may be any statement.
///
/// Every opening word in it counts, within quotes too: an unclosed quote or a `;` hides whole statements.
pub(super) fn salvage(parser: Parser, opening: Option<&str>) -> Fallible<StatementKind> {
    let (mut provides, mut declares) = opening.map_or((Provides::all(), Declares::Any), meaning);
    let (mut names, mut follows_an_opening) = (Vec::new(), false);
    let mut meter = parser.matcher.budget.meter();

    for (start, word) in words(parser.text) {
        meter.spend(50)?;
        let end = start + word.len();
        let after = parser.text[end..].trim_start();
        let is_declared = match declares {
            Declares::Nothing => false,
            Declares::Defined => follows_an_opening || after.starts_with('=') && !after.starts_with("=="),
            Declares::Any => start > 0 || opening.is_none(),
        };
        if is_declared && names.len() < MOST_NAMES {
            parser.matcher.keep((2 * size_of::<Name>() + word.len()) as u64)?;
            names.push(Name { text: word.to_owned(), span: parser.span(start..end) });
        }

        let (also_provides, also_declares) = meaning(word);
        follows_an_opening = also_declares == Declares::Defined;
        (provides, declares) = (provides | also_provides, declares.max(also_declares));
    }
    Ok(StatementKind::Broken(Broken { provides, names }))
}

/// Every word of a text, and where it starts.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end + text[end..].find(is_xid_continue)?;
        end = text[start..].find(|c| !is_xid_continue(c)).map_or(text.len(), |length| start + length);
        Some((start, &text[start..end]))
    });
    runs.filter(|(_, word)| !word.starts_with(|c: char| c.is_ascii_digit()))
}
