//! Euclid's algorithm in stages: greatest common divisors, and fractions in lowest terms.
//!
//! The leading bits of two numbers decide their first quotients, so a stage is worked out on short numbers and then
//! applied to the long ones (Lehmer; Schönhage). Every stage is a matrix of determinant ±1, which keeps the common
//! divisors: a quotient that the leading bits got wrong costs time, and never changes the answer.

use dashu_base::{BitTest, Gcd, Inverse, Signed, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::{PRODUCT_BITS, divide, multiply, product_work};
use crate::diagnostic::Fallible;
use crate::host::Meter;

/// The most bits of the shorter number in one call of the library's own algorithm, which takes quadratic time.
const DIRECT_BITS: usize = PRODUCT_BITS / 40;
/// About how many bits one stage takes off.
const STAGE_BITS: usize = DIRECT_BITS / 3;

/// A number that the algorithm has come to, and then its factors in terms of the two that the stage began with.
type Row = [IBig; 3];

/// Whether the library finds the common divisor of numbers of so many bits quickly enough.
pub(super) fn is_quick(a: usize, b: usize) -> bool {
    a.min(b) <= DIRECT_BITS
}

/// The work of a common divisor that [`is_quick`].
pub(super) fn gcd_work(a: usize, b: usize) -> u64 {
    2 * product_work(a, b) + (a.min(b) as u64).pow(2) / 3000
}

/// The greatest common divisor, which is 0 for two zeros.
pub(crate) fn gcd(a: &IBig, b: &IBig, meter: &mut Meter) -> Fallible<IBig> {
    let ([a, b], _) = shorten(a, b, meter)?;
    Ok(if b.is_zero() { a } else { a.gcd(b).into() })
}

/// The fraction in lowest terms. The denominator is positive.
///
/// The library reduces every fraction that it is handed, so the long one is never handed over. It is rebuilt from the
/// short one that the stages end on, by operations in which one side is always short.
pub(super) fn reduce(numerator: &IBig, denominator: &IBig, meter: &mut Meter) -> Fallible<RBig> {
    let ([a, b], stages) = shorten(numerator, denominator, meter)?;
    let mut ratio = (!b.is_zero()).then(|| RBig::from_parts_signed(a, b));

    // A stage turned the ratio `x` into `(px + q) / (rx + s)`, and `r` is never 0. `None` is an infinite ratio.
    for [p, q, r, s] in stages.into_iter().rev() {
        let work = 6 * gcd_work(ratio.as_ref().map_or(0, |ratio| ratio.numerator().bit_len()), r.bit_len());
        let determinant = &p * &s - q * &r;
        let correction = ratio.map_or(RBig::ZERO, |ratio| (ratio * &r - p).inv() * determinant);
        meter.spend(work)?;
        ratio = Some((correction + s) / -r);
    }
    Ok(ratio.unwrap_or_default() * numerator.signum())
}

/// Takes the absolute values through stages until their common divisor [`is_quick`], and spends the work of that too.
/// Gives the two numbers that are left, and the matrix of each stage by rows.
fn shorten(a: &IBig, b: &IBig, meter: &mut Meter) -> Fallible<([IBig; 2], Vec<[IBig; 4]>)> {
    let (mut pair, mut stages) = ([a, b].map(|number| IBig::from(number.unsigned_abs())), Vec::new());
    while !is_quick(pair[0].bit_len(), pair[1].bit_len()) {
        let [[a, p, q], [b, r, s]] = stage(pair, STAGE_BITS, meter)?;
        stages.push([p, q, r, s]);
        pair = [a, b];
    }
    meter.spend(gcd_work(pair[0].bit_len(), pair[1].bit_len()))?;
    Ok((pair, stages))
}

/// Runs the algorithm on two positive numbers for one step at least, and until the lesser is `bits` shorter than the
/// greater was.
fn stage([a, b]: [IBig; 2], bits: usize, meter: &mut Meter) -> Fallible<[Row; 2]> {
    let mut rows = normalised([[a, IBig::ONE, IBig::ZERO], [b, IBig::ZERO, IBig::ONE]]);
    let target = rows[0][0].bit_len().saturating_sub(bits);
    loop {
        let [[a, p, q], [b, r, s]] = rows;
        let (quotient, remainder) = divide(&a, &b, meter)?;
        let next = [remainder, p - &quotient * &r, q - quotient * &s];
        rows = [[b, r, s], next];

        // Where the next quotients are small, the leading bits give many of them at once.
        let [greater, lesser] = [&rows[0][0], &rows[1][0]].map(BitTest::bit_len);
        let wanted = lesser.saturating_sub(target).min(bits / 2);
        if wanted >= 24 && greater - lesser < wanted / 2 {
            let ignored = greater.saturating_sub(2 * wanted + 8);
            let leading = stage([&rows[0][0] >> ignored, &rows[1][0] >> ignored], wanted, meter)?;
            let combined = normalised([combine(&leading[0], &rows, meter)?, combine(&leading[1], &rows, meter)?]);
            if combined[0][0] <= rows[1][0] {
                rows = combined;
            }
        }
        if rows[1][0].bit_len() <= target {
            return Ok(rows);
        }
    }
}

/// The sum of the two rows, each times the factor that the first argument has for it.
fn combine([_, first, second]: &Row, rows: &[Row; 2], meter: &mut Meter) -> Fallible<Row> {
    let mut entry =
        |at: usize| Fallible::Ok(multiply(first, &rows[0][at], meter)? + multiply(second, &rows[1][at], meter)?);
    Ok([entry(0)?, entry(1)?, entry(2)?])
}

/// The same rows with no negative number, and the greater number first.
fn normalised(rows: [Row; 2]) -> [Row; 2] {
    let [first, second] = rows.map(|row| if row[0].is_negative() { row.map(|entry| -entry) } else { row });
    if first[0] >= second[0] { [first, second] } else { [second, first] }
}
