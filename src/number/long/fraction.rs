//! Sums, products and quotients of fractions of any length.

use dashu_base::{BitTest, Inverse};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::euclid::{gcd_work, is_quick, reduce};
use crate::diagnostic::Fallible;
use crate::host::Meter;

pub(crate) fn add(a: &RBig, b: &RBig, meter: &mut Meter) -> Fallible<RBig> {
    let ([a_top, a_bottom], [b_top, b_bottom]) = (bits(a), bits(b));
    if is_quick(a_bottom, b_bottom) {
        let products = super::product_work(a_top, b_bottom) + super::product_work(b_top, a_bottom);
        meter.spend(gcd_work(a_bottom, b_bottom) + products)?;
        return Ok(a + b);
    }
    let [left, right] = cross_products(a, b, meter)?;
    reduce(&(left + right), &super::multiply(&denominator(a), &denominator(b), meter)?, meter)
}

pub(crate) fn multiply(a: &RBig, b: &RBig, meter: &mut Meter) -> Fallible<RBig> {
    if a.is_int() && b.is_int() {
        return super::multiply(a.numerator(), b.numerator(), meter).map(RBig::from);
    }
    let ([a_top, a_bottom], [b_top, b_bottom]) = (bits(a), bits(b));
    if is_quick(a_top, b_bottom) && is_quick(b_top, a_bottom) {
        let products = super::product_work(a_top, b_top) + super::product_work(a_bottom, b_bottom);
        meter.spend(gcd_work(a_top, b_bottom) + gcd_work(b_top, a_bottom) + products)?;
        return Ok(a * b);
    }
    let numerator = super::multiply(a.numerator(), b.numerator(), meter)?;
    reduce(&numerator, &super::multiply(&denominator(a), &denominator(b), meter)?, meter)
}

/// The divisor is not 0.
pub(crate) fn divide(dividend: &RBig, divisor: &RBig, meter: &mut Meter) -> Fallible<RBig> {
    multiply(dividend, &divisor.inv(), meter)
}

/// The quotient rounded down, which needs no reduction to lowest terms. The divisor is not 0.
pub(crate) fn floor_divide(dividend: &RBig, divisor: &RBig, meter: &mut Meter) -> Fallible<RBig> {
    let [above, below] = cross_products(dividend, divisor, meter)?;
    Ok(super::divide(&above, &below, meter)?.0.into())
}

/// What [`floor_divide`] leaves over.
pub(crate) fn remainder(dividend: &RBig, divisor: &RBig, meter: &mut Meter) -> Fallible<RBig> {
    let taken = multiply(&floor_divide(dividend, divisor, meter)?, divisor, meter)?;
    add(dividend, &-taken, meter)
}

/// The fraction in decimal, as `numerator/denominator` unless it is whole.
pub(crate) fn to_decimal(number: &RBig, meter: &mut Meter) -> Fallible<String> {
    let numerator = super::to_decimal(number.numerator(), meter)?;
    Ok(if number.is_int() { numerator } else { numerator + "/" + &super::to_decimal(&denominator(number), meter)? })
}

/// The numerators over the product of the denominators.
fn cross_products(a: &RBig, b: &RBig, meter: &mut Meter) -> Fallible<[IBig; 2]> {
    Ok([
        super::multiply(a.numerator(), &denominator(b), meter)?,
        super::multiply(b.numerator(), &denominator(a), meter)?,
    ])
}

fn denominator(number: &RBig) -> IBig {
    number.denominator().clone().into()
}

fn bits(number: &RBig) -> [usize; 2] {
    [number.numerator().bit_len(), number.denominator().bit_len()]
}
