//! How a number may be spelled: `3`, `"3"`, `3.0`, `3e+00`, `0.25` or `1/4`.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::unquoted;

/// An exponent past this is none that a floating-point number can have.
const MOST_EXPONENT: u16 = 400;

/// A number as it is written, without its sign.
struct Decimal<'a> {
    whole: &'a str,
    places: &'a str,
    exponent: Option<i32>,
}

/// Why a word is not taken as an integer.
pub(crate) enum NoInteger {
    NoNumber,
    Fraction,
    TooLarge,
    /// As in `1.000`, whose point may separate thousands.
    PointOrThousands,
    /// As in `1.23457E+11`, which has lost its last digits.
    Rounded,
}

/// The exact value of a word that spells a number.
pub(crate) fn fraction(word: &str) -> Option<RBig> {
    let (negative, size) = split_sign(word);
    let size = match size.split_once('/') {
        Some((numerator, denominator)) if is_digits(numerator) && is_digits(denominator) => {
            let denominator = Some(natural(denominator.bytes())).filter(|it| !it.is_zero())?;
            RBig::from_parts(natural(numerator.bytes()).into(), denominator)
        }
        _ => Decimal::parse(size)?.value(),
    };
    Some(if negative { -size } else { size })
}

/// The value of a word that spells a whole number, and can mean no other.
pub(crate) fn integer(word: &str) -> Result<i64, NoInteger> {
    let value = fraction(word).ok_or(NoInteger::NoNumber)?;
    let decimal = Decimal::parse(split_sign(word).1).ok_or(NoInteger::Fraction)?;
    let Decimal { whole, places, exponent } = decimal;

    if exponent.is_none() && places.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
        return Err(NoInteger::PointOrThousands);
    }
    if !value.denominator().is_one() {
        return Err(NoInteger::Fraction);
    }
    let integer = i64::try_from(value.numerator()).map_err(|_| NoInteger::TooLarge)?;
    if places.trim_end_matches('0').len() >= 4 && exponent > Some(places.len() as i32) {
        return Err(NoInteger::Rounded);
    }
    Ok(integer)
}

/// Whether the word is what a program or a spreadsheet writes where it has no number.
pub(crate) fn stands_for_nothing(word: &str) -> bool {
    let word = unquoted(word).to_lowercase();
    let missing = ["nan", "na", "n/a", "#n/a", "null", "none", "-", "inf", "-inf", "infinity", "-infinity"];
    missing.contains(&word.as_str()) || (word.starts_with('#') && word.ends_with(['!', '?']))
}

pub(crate) fn is_truth_value(word: &str) -> bool {
    ["true", "false"].iter().any(|truth| unquoted(word).eq_ignore_ascii_case(truth))
}

/// Whether the word is negative, and the word without its quotes and its sign. Web pages have a minus sign of their own.
fn split_sign(word: &str) -> (bool, &str) {
    let word = unquoted(word).trim();
    match word.strip_prefix(['-', '−']) {
        Some(size) => (true, size),
        None => (false, word.strip_prefix('+').unwrap_or(word)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn natural(digits: impl Iterator<Item = u8>) -> UBig {
    digits.fold(UBig::ZERO, |number, digit| number * 10_u8 + (digit - b'0'))
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (digits, exponent) = match text.split_once(['e', 'E']) {
            Some((digits, exponent)) => {
                let exponent = exponent.parse::<i16>().ok().filter(|it| it.unsigned_abs() <= MOST_EXPONENT)?;
                (digits, Some(exponent.into()))
            }
            None => (text, None),
        };
        let (whole, places) = digits.split_once('.').unwrap_or((digits, ""));
        let is_valid = match (whole, places) {
            ("", only) | (only, "") => is_digits(only),
            _ => is_digits(whole) && is_digits(places),
        };
        is_valid.then_some(Self { whole, places, exponent })
    }

    fn value(&self) -> RBig {
        let places = self.places.trim_end_matches('0');
        let digits = IBig::from(natural(self.whole.bytes().chain(places.bytes())));
        let shift = self.exponent.unwrap_or(0) - places.len() as i32;
        let scale = UBig::from(10_u8).pow(shift.unsigned_abs() as usize);
        if shift < 0 { RBig::from_parts(digits, scale) } else { RBig::from(digits * scale) }
    }
}
