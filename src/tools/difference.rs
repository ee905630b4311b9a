//! Compares two outputs word by word.

use std::fmt;

use dashu_ratio::RBig;

use crate::diagnostic::printable;

/// How many words are shown before the first that differs, and in all.
const BEFORE: usize = 3;
const SHOWN: usize = 12;

/// Two outputs around the first word in which they differ.
pub(crate) struct Difference {
    /// The place of that word, from 1.
    word: usize,
    expected: String,
    given: String,
}

impl Difference {
    pub fn between(expected: &str, given: &str, tolerance: Option<Tolerance>) -> Option<Self> {
        let agree = |(a, b): &(&str, &str)| a == b || tolerance.is_some_and(|tolerance| tolerance.allows(a, b));
        let same = expected.split_whitespace().zip(given.split_whitespace()).take_while(agree).count();
        if [expected, given].iter().all(|text| text.split_whitespace().nth(same).is_none()) {
            return None;
        }

        let skipped = if same < SHOWN { 0 } else { same - BEFORE };
        let excerpt = |text: &str| {
            let mut words = text.split_whitespace().skip(skipped);
            let shown = printable(&words.by_ref().take(SHOWN).collect::<Vec<_>>().join(" "), 240);
            let (before, after) = (if skipped > 0 { "… " } else { "" }, words.next().map_or("", |_| " …"));
            if shown.is_empty() { "nothing".to_owned() } else { format!("`{before}{shown}{after}`") }
        };
        Some(Self { word: same + 1, expected: excerpt(expected), given: excerpt(given) })
    }
}

/// The absolute or relative error that a number may have.
#[derive(Clone, Copy)]
pub(crate) enum Tolerance {
    /// For decimals and fractions. Two integers must be equal: a count that is off by one is wrong, however large.
    Inexact(f64),
    /// As the package format has it: for integers too, and a program may print no fraction.
    Judges(f64),
}

impl Tolerance {
    fn allows(self, expected: &str, given: &str) -> bool {
        // Binary fractions can put a difference of just the tolerance a hair above it.
        const SLACK: f64 = 1.0 + 1e-9;
        let (error, applies) = match self {
            Self::Inexact(error) => (error, [expected, given].iter().any(|word| word.contains(['.', '/', 'e', 'E']))),
            Self::Judges(error) => (error, !given.contains('/')),
        };
        let within =
            |(expected, given): (f64, f64)| (expected - given).abs() <= SLACK * error * expected.abs().max(1.0);
        applies && number(expected).zip(number(given)).is_some_and(within)
    }
}

/// An output with a decimal in place of each fraction.
pub(crate) fn with_decimals(output: &str) -> String {
    let convert = |piece: &str| {
        let word = piece.trim_end();
        let decimal = word.contains('/').then(|| number(word)).flatten();
        decimal.map_or(piece.to_owned(), |decimal| format!("{decimal}{}", &piece[word.len()..]))
    };
    output.split_inclusive(char::is_whitespace).map(convert).collect()
}

/// The value of a decimal, or of a fraction `p/q`.
fn number(word: &str) -> Option<f64> {
    let value = match word.split_once('/') {
        Some((above, below)) => {
            let below = below.parse().ok().filter(|below: &dashu_int::UBig| !below.is_zero())?;
            RBig::from_parts(above.parse().ok()?, below).to_f64().value()
        }
        None => word.parse().ok()?,
    };
    value.is_finite().then_some(value)
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "expected {}, given {}", self.expected, self.given)?;
        if self.word > 1 { write!(formatter, " (word {} differs first)", self.word) } else { Ok(()) }
    }
}
