//! Exact arithmetic that a timeout can stop, however long the numbers are.
//!
//! One call into `dashu` cannot be interrupted, and on millions of digits it takes seconds or minutes. Each function
//! here hands short operands straight to it, and cuts long ones into calls of about a fifth of a second at most.

pub(crate) mod combinatorics;
mod euclid;
pub(crate) mod fraction;
#[cfg(test)]
mod tests;

use dashu_base::{BitTest, DivRem, Signed, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

pub(crate) use euclid::gcd;

use crate::diagnostic::Fallible;
use crate::host::Meter;

/// The most bits of a product that is taken in one call. Tests make it small, to reach the cutting with short numbers.
const PRODUCT_BITS: usize = if cfg!(test) { 1 << 14 } else { 1 << 25 };
/// The most bits of a dividend, or of a number under a root, in one call.
const DIVIDEND_BITS: usize = PRODUCT_BITS / 2;
/// The most digits that are written in one call.
const WRITTEN_DIGITS: usize = PRODUCT_BITS / 32;

/// The work of multiplying numbers of so many bits: by the schoolbook method, or by a fast transform if that is less.
pub(crate) fn product_work(a: usize, b: usize) -> u64 {
    let (a, b) = (a as u64 + 64, b as u64 + 64);
    30 + (a * b / 4096).min(6 * (a + b))
}

pub(crate) fn multiply(a: &IBig, b: &IBig, meter: &mut Meter) -> Fallible<IBig> {
    let (long, short) = if a.bit_len() >= b.bit_len() { (a, b) } else { (b, a) };
    if long.bit_len() + short.bit_len() <= PRODUCT_BITS {
        meter.spend(product_work(long.bit_len(), short.bit_len()))?;
        return Ok(a * b);
    }

    let half = long.bit_len() / 2;
    let (long_low, long_high) = split(long, half);
    if short.bit_len() <= half {
        return Ok((multiply(&long_high, short, meter)? << half) + multiply(&long_low, short, meter)?);
    }

    // Karatsuba's identity takes three products of halves in place of four.
    let (short_low, short_high) = split(short, half);
    let (low, high) = (multiply(&long_low, &short_low, meter)?, multiply(&long_high, &short_high, meter)?);
    let middle = multiply(&(long_low + long_high), &(short_low + short_high), meter)? - &low - &high;
    Ok((((high << half) + middle) << half) + low)
}

/// The low `bits` bits and the rest, each with the sign of the number.
fn split(number: &IBig, bits: usize) -> (IBig, IBig) {
    let (low, high) = number.unsigned_abs().split_bits(bits);
    (low * number.sign(), high * number.sign())
}

/// The quotient, rounded down, and the remainder, which has the sign of the divisor. The divisor is not 0.
pub(crate) fn divide(dividend: &IBig, divisor: &IBig, meter: &mut Meter) -> Fallible<(IBig, IBig)> {
    let (mut quotient, mut remainder) = divide_roughly(dividend, divisor, meter)?;
    while !remainder.is_zero() && remainder.sign() != divisor.sign() {
        (quotient, remainder) = (quotient - 1, remainder + divisor);
    }
    while (&remainder).unsigned_abs() >= divisor.unsigned_abs() {
        (quotient, remainder) = (quotient + 1, remainder - divisor);
    }
    Ok((quotient, remainder))
}

/// A quotient that may be off by a unit or two, and the remainder that goes with it.
fn divide_roughly(dividend: &IBig, divisor: &IBig, meter: &mut Meter) -> Fallible<(IBig, IBig)> {
    let quotient_bits = dividend.bit_len().saturating_sub(divisor.bit_len());
    if dividend.bit_len() <= DIVIDEND_BITS {
        meter.spend(2 * product_work(quotient_bits, divisor.bit_len()))?;
        return Ok(dividend.div_rem(divisor));
    }

    // A short quotient depends only on the leading bits of both numbers.
    let ignored = divisor.bit_len().saturating_sub(quotient_bits + 64);
    if ignored > 64 {
        let (quotient, _) = divide(&(dividend >> ignored), &(divisor >> ignored), meter)?;
        let remainder = dividend - multiply(&quotient, divisor, meter)?;
        return Ok((quotient, remainder));
    }

    // A long one is found half at a time, as in long division.
    let half = quotient_bits / 2;
    let (low, high) = split(dividend, half);
    let (upper, carried) = divide(&high, divisor, meter)?;
    let (lower, remainder) = divide(&((carried << half) + low), divisor, meter)?;
    Ok(((upper << half) + lower, remainder))
}

/// The square root, rounded down, of a number that is not negative.
pub(crate) fn square_root(number: &IBig, meter: &mut Meter) -> Fallible<IBig> {
    if number.bit_len() <= DIVIDEND_BITS {
        meter.spend(2 * product_work(number.bit_len() / 2, number.bit_len() / 2))?;
        return Ok(number.unsigned_abs().sqrt().into());
    }

    // The root of the leading half has more than half of the bits right. One step of Newton's method doubles them, and
    // never falls short.
    let shift = number.bit_len() / 4 - 2;
    let guess = square_root(&(number >> (2 * shift)), meter)? << shift;
    let mut root = (divide(number, &guess, meter)?.0 + guess) >> 1;
    while multiply(&root, &root, meter)? > *number {
        root -= 1;
    }
    Ok(root)
}

/// The number in decimal.
pub(crate) fn to_decimal(number: &IBig, meter: &mut Meter) -> Fallible<String> {
    let most_digits = (number.bit_len() as f64 * std::f64::consts::LOG10_2) as usize + 2;
    if most_digits <= WRITTEN_DIGITS {
        meter.spend(writing_work(number))?;
        return Ok(number.to_string());
    }

    let count = most_digits.div_ceil(WRITTEN_DIGITS).next_power_of_two();
    let width = most_digits.div_ceil(count);
    let mut powers = vec![IBig::from(UBig::from(10_u8).pow(width))];
    for level in 1..count.ilog2() as usize {
        powers.push(multiply(&powers[level - 1], &powers[level - 1], meter)?);
    }

    // Each power of ten cuts every piece in two, until all have `width` digits.
    let mut pieces = vec![IBig::from(number.unsigned_abs())];
    for power in powers.iter().rev() {
        for piece in std::mem::take(&mut pieces) {
            pieces.extend(<[IBig; 2]>::from(divide(&piece, power, meter)?));
        }
    }

    let mut digits = String::with_capacity(count * width);
    for piece in &pieces {
        meter.spend(writing_work(piece))?;
        let written = piece.to_string();
        digits.extend(std::iter::repeat_n('0', width - written.len()));
        digits += &written;
    }
    Ok([if number.is_negative() { "-" } else { "" }, digits.trim_start_matches('0')].concat())
}

fn writing_work(number: &IBig) -> u64 {
    5 * product_work(number.bit_len(), number.bit_len())
}
