//! What a run gives.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::diagnostic::Report;
use crate::solve::{Printout, Used, as_text};

/// The lines that a spec printed, and the warnings on the way.
///
/// It displays as `ways run` prints it, and serialises as `ways run --json` does.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Answer {
    #[serde(rename = "lines", serialize_with = "lines_alone")]
    pub(super) printout: Printout,
    #[serde(rename = "reports")]
    pub(super) warnings: Vec<Report>,
    #[serde(skip)]
    pub(super) used: Used,
}

/// One printed item. A number is in decimal, and has any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    /// A whole number, or a residue.
    Integer(&'a str),
    /// A numerator and a denominator above 1, in lowest terms.
    Fraction(&'a str, &'a str),
    /// A truth value.
    Truth(bool),
    /// A text, a character or a `decimal`, whatever it looks like.
    Text(&'a str),
    /// `best` or `first` without paths.
    None,
}

impl<'a> Item<'a> {
    fn new(printed: &'a str, is_text: bool) -> Self {
        match printed {
            _ if is_text => Self::Text(printed),
            "true" | "false" => Self::Truth(printed == "true"),
            "none" => Self::None,
            _ => printed.split_once('/').map_or(Self::Integer(printed), |(above, below)| Self::Fraction(above, below)),
        }
    }
}

pub(super) fn items_of(printout: &Printout) -> impl Iterator<Item = Vec<Item<'_>>> {
    let lines = printout.each_line();
    lines.map(|(items, is_text)| items.iter().zip(is_text).map(|(item, is_text)| Item::new(item, is_text)).collect())
}

/// The JSON of a command has every item as a string.
pub(super) fn lines_alone<S: Serializer>(printout: &Printout, serializer: S) -> Result<S::Ok, S::Error> {
    printout.lines.serialize(serializer)
}

impl Answer {
    /// Each line as its items. They are text, so that no digit is lost.
    pub fn lines(&self) -> &[Vec<String>] {
        &self.printout.lines
    }

    /// The same lines, with what each item is.
    ///
    /// ```
    /// use ways::{Item, Options, Spec};
    ///
    /// let spec = Spec::parse("a.ways", "grid 3 by 3\nmoves right, down\nprint count, count / 4, \"{count}\"")?;
    /// let answer = spec.run("", &Options::new())?;
    /// assert_eq!(answer.items().next().unwrap(), [Item::Integer("6"), Item::Fraction("3", "2"), Item::Text("6")]);
    /// # Ok::<(), ways::Error>(())
    /// ```
    pub fn items(&self) -> impl Iterator<Item = Vec<Item<'_>>> {
        items_of(&self.printout)
    }

    /// The warnings that the spec does not `allow`.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// For the project's own tests: the engines that ran.
    #[doc(hidden)]
    pub fn engines(&self) -> &[&'static str] {
        &self.used.engines
    }

    /// For the project's own tests: the rewrites that applied.
    #[doc(hidden)]
    pub fn rewrites(&self) -> &[&'static str] {
        &self.used.rewrites
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&as_text(self.lines()))
    }
}
