//! Signs that the input means something other than what is read. A valid input may show them too, so each is a warning
//! at most, and a note on any later error that it may explain.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashSet;

use super::likely_causes::quoted;
use super::stream::{Place, Stream};
use crate::bind::counted;
use crate::check::model::Read;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::Shape;

#[derive(Clone)]
pub(super) enum Doubt {
    /// A field is empty, before a value on its line.
    EmptyField,
    /// A line of values ends in a separator.
    EmptyEnd,
    /// The values are separated in these two ways.
    MixedSeparators(u8, u8),
    /// One list has only semicolons between its values.
    RowOrColumn,
    /// A number stands alone in parentheses.
    Parentheses,
    /// A map or a word has this mark, where it looks like punctuation.
    Punctuation(char),
    /// A layer of characters is written like one of numbers.
    NumbersAsCharacters,
    /// A quoted row has a blank, which is no cell.
    QuotedBlank,
    /// A blank stands where a separator for thousands would.
    Thousands,
    /// The first row of a map looks like a title.
    TitleAsRow,
    /// A line is skipped. It `has_corner` if its first field is empty, as above a column of labels.
    Title { has_corner: bool },
    /// The rows that are written, with their length if they agree, are not the rows and columns that are wanted.
    Shape { rows: u64, columns: Option<u64>, wanted: (u128, u128) },
    /// A line or a bracket ends inside a cell of so many coordinates.
    SplitCell(usize),
    /// An inner bracket holds more than one of what this noun names.
    CrowdedBrackets(&'static str),
    /// The input gives a value this name, which the spec has for another.
    OtherName(String),
    /// The input has the character that stands for one that could not be decoded.
    LostCharacter,
}

/// The item that is being read.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub read: &'a Read,
    /// Whether the input decides how many values it has, so that no count would show a misreading.
    pub is_open: bool,
}

#[derive(Default)]
pub(super) struct Doubts<'a> {
    pub subject: Option<Subject<'a>>,
    /// Each item raises each doubt once, however many cases there are.
    raised: FxHashSet<(Span, Discriminant<Doubt>, bool)>,
    of_this_case: Vec<(Doubt, Place, &'a Read)>,
    pub warnings: Vec<Diagnostic>,
}

impl Doubts<'_> {
    pub fn begin_case(&mut self) {
        self.of_this_case.clear();
    }

    /// Notes the doubt, and warns if the item, which `is_begun` once it has a value, could be misread for it.
    #[cold]
    pub fn raise(&mut self, doubt: Doubt, place: Place, is_begun: bool, stream: &Stream) {
        let Some(Subject { read, is_open }) = self.subject else { return };
        let has_cells = matches!(read.shape, Shape::Cell | Shape::Cells { .. } | Shape::Edges { .. });
        let has_lines = matches!(read.shape, Shape::Lines { .. });
        let warns = match doubt {
            Doubt::MixedSeparators(..) | Doubt::Parentheses if has_cells => return,
            Doubt::MixedSeparators(..) => is_open || has_lines,
            Doubt::EmptyEnd => is_open && is_begun && !has_cells && !has_lines,
            _ => true,
        };
        if !self.raised.insert((read.span, discriminant(&doubt), warns)) {
            return;
        }

        if warns {
            let warning = doubt.report(read, place.clone(), stream);
            self.warnings.push(warning.at(read.span, format!("while reading `{}`", read.name)));
        }
        self.of_this_case.push((doubt, place, read));
    }

    /// Adds the doubts of this case to a mistake that a misreading would cause.
    #[cold]
    pub fn explain(&self, mut mistake: Diagnostic, stream: &Stream) -> Diagnostic {
        use Code::{LayerSize, LeftoverInput, MissingInput, OutOfRange, OutsideGrid, RaggedInput};
        if !matches!(mistake.code, MissingInput | LeftoverInput | RaggedInput | LayerSize | OutOfRange | OutsideGrid) {
            return mistake;
        }

        // The report on too many or too few values already points at the line that is no row.
        let causes = self.of_this_case.iter().filter(|(doubt, ..)| !matches!(doubt, Doubt::Shape { .. }));
        for (doubt, place, read) in causes.take(2) {
            let Wording { message, label, help, .. } = doubt.wording(read);
            mistake = stream.label(mistake, place.clone(), label).help(format!("{message}: {help}"));
        }
        mistake
    }
}

struct Wording {
    code: Code,
    message: String,
    label: &'static str,
    help: String,
}

impl Doubt {
    pub fn report(&self, read: &Read, place: Place, stream: &Stream) -> Diagnostic {
        let Wording { code, message, label, help } = self.wording(read);
        stream.label(Diagnostic::new(code, message).help(help), place, label)
    }

    fn wording(&self, read: &Read) -> Wording {
        let name = &read.name;
        let wording = |code, message: &str, label, help: &str| Wording {
            code,
            message: message.into(),
            label,
            help: help.into(),
        };
        match self {
            Self::EmptyField | Self::EmptyEnd => wording(
                Code::EmptyCell,
                "an empty field is read as no value at all",
                "an empty field",
                "write the value that belongs there, or remove the extra separator",
            ),
            Self::MixedSeparators(first, second) => wording(
                Code::Punctuation,
                &format!(
                    "both {} and {} separate the values of `{name}`",
                    mark((*first).into()),
                    mark((*second).into())
                ),
                "another separator",
                "write each row on a line of its own, with no decimal comma and no separator for thousands",
            ),
            Self::RowOrColumn => wording(
                Code::Punctuation,
                &format!("`{name}` is read as one row, though semicolons may end rows"),
                "one row",
                "for a row, write commas; for a column, give each value a line",
            ),
            Self::Parentheses => wording(
                Code::Punctuation,
                "a number in parentheses is read as positive",
                "in parentheses",
                "if it is negative, as in an account, write it after a `-`",
            ),
            Self::Punctuation('`') => wording(
                Code::Punctuation,
                &format!("backticks are read as characters of `{name}`"),
                "this may open a block of code",
                "remove this line, and the one that closes the block",
            ),
            Self::Punctuation(character) => wording(
                Code::Punctuation,
                &format!("{} are read as characters of `{name}`", mark(*character)),
                "this looks punctuated",
                "say which characters it has, as in `of \".#\"`, so that punctuation can be told from them",
            ),
            Self::NumbersAsCharacters => wording(
                Code::Punctuation,
                &format!("each character is a cell of `{name}`, though these look like longer numbers"),
                "read character by character",
                &format!("for one number a cell, read `{name}: layer`"),
            ),
            Self::QuotedBlank => wording(
                Code::Punctuation,
                &format!("a blank in a quoted row is no cell of `{name}`"),
                "skipped",
                "if blanks are cells, read the map `with spaces`",
            ),
            Self::Thousands => wording(
                Code::Punctuation,
                "a blank parts two numbers, though it may separate thousands",
                "read as two numbers",
                "write each number with no separator for thousands",
            ),
            Self::TitleAsRow => wording(
                Code::Punctuation,
                &format!("the first row of `{name}` looks like a title"),
                "read as cells",
                "remove it, or say which characters the map has, as in `of \".#\"`",
            ),
            Self::Title { has_corner } => wording(
                Code::SkippedLine,
                &format!("a line above `{name}` is skipped"),
                "taken for a title or a header",
                match has_corner {
                    true => "remove it, and the first column too if that only numbers the rows",
                    false => "remove it, or correct it if it is a row",
                },
            ),
            Self::Shape { rows, columns, wanted: (wanted_rows, wanted_columns) } => {
                let written = match columns {
                    Some(columns) => format!("{rows} by {columns}"),
                    None => format!("{rows} rows of unequal length"),
                };
                let help = match columns.map(|columns| (columns.into(), u128::from(*rows))) {
                    Some(size) if size == (*wanted_rows, *wanted_columns) => {
                        "the rows and columns may be swapped: check the order in which the size is read"
                    }
                    _ => "the values fill one row after another, wherever their lines end: check the size",
                };
                let message =
                    format!("`{name}` is written as {written}, but is read as {wanted_rows} by {wanted_columns}");
                wording(Code::InputShape, &message, "not as long as a row", help)
            }
            Self::SplitCell(axes) => wording(
                Code::InputShape,
                &format!("a cell of `{name}` is put together from two rows of the input"),
                "read as one cell",
                &format!("a cell has {}; `entries` reads a cell with a value", counted(axes, "integer")),
            ),
            Self::CrowdedBrackets(noun) => wording(
                Code::InputShape,
                &format!("one pair of brackets is read as more than one {noun} of `{name}`"),
                "this begins another",
                "`edges` reads pairs of cells, and `lines` reads rows of any length",
            ),
            Self::OtherName(given) => wording(
                Code::InputName,
                &format!("the input calls this value {}, but it is read as `{name}`", quoted(given)),
                "its name in the input",
                "values are taken in order, whatever their names: put the `read`s in the input's order",
            ),
            Self::LostCharacter => wording(
                Code::LostCharacter,
                &format!("`{name}` has U+FFFD, which stands for a character that could not be decoded"),
                "read as it is",
                "save the original file again, as UTF-8",
            ),
        }
    }
}

/// The plural name of a punctuation mark.
fn mark(character: char) -> &'static str {
    match character {
        ',' => "commas",
        ';' => "semicolons",
        '\t' => "tabs",
        ' ' => "spaces",
        '[' | '{' | '(' => "brackets",
        _ => "quotation marks",
    }
}
