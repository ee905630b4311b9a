//! Each operation in pieces, against the library's own in one call.

use dashu_base::{Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{PRODUCT_BITS, divide, fraction, gcd, multiply, square_root, to_decimal};
use crate::diagnostic::Code;
use crate::host::Budget;

/// A number that is not 0. Powers and their neighbours have the long runs of equal digits that upset estimates.
fn integer(rng: &mut Pcg64, most_bits: usize) -> IBig {
    let bits = rng.random_range(8..most_bits) >> [0, 0, 0, 1, 6][rng.random_range(0..5)];
    let size = match rng.random_range(0..5) {
        0 => (UBig::from(2_u8) << bits) - rng.random_range(0..2_u8),
        1 => UBig::from(10_u8).pow(bits / 3 + 1) - rng.random_range(0..2_u8),
        _ => UBig::from_le_bytes(&(0..bits / 8).map(|_| rng.random()).collect::<Vec<u8>>()) + 1_u8,
    };
    if rng.random() { size.into() } else { -size }
}

#[test]
fn integers_agree_with_the_library() {
    let (rng, budget) = (&mut Pcg64::seed_from_u64(1), Budget::new(None, u64::MAX, 1));
    let meter = &mut budget.meter();
    for _ in 0..150 {
        let [a, b] = [(); 2].map(|()| integer(rng, 3 * PRODUCT_BITS));
        assert_eq!(multiply(&a, &b, meter).unwrap(), &a * &b);
        assert_eq!(to_decimal(&a, meter).unwrap(), a.to_string());

        for near in [&a * &b, &a * &b - 1, a.clone()] {
            let (quotient, remainder) = divide(&near, &b, meter).unwrap();
            assert_eq!(quotient * &b + &remainder, near);
            assert!(
                (remainder.is_zero() || remainder.sign() == b.sign()) && remainder.unsigned_abs() < (&b).unsigned_abs()
            );
        }
        for near in [a.sqr(), a.sqr() - 1_u8, (&a).unsigned_abs()] {
            assert_eq!(square_root(&near.clone().into(), meter).unwrap(), near.sqrt().into());
        }
    }
}

#[test]
fn fractions_and_common_divisors_agree_with_the_library() {
    let (rng, budget) = (&mut Pcg64::seed_from_u64(2), Budget::new(None, u64::MAX, 1));
    let meter = &mut budget.meter();
    for _ in 0..200 {
        let [a, b, c, d, shared] = [(); 5].map(|()| integer(rng, PRODUCT_BITS / 6));
        let [b, c, d] = [b, c, d].map(|number| number * &shared);
        assert_eq!(gcd(&b, &c, meter).unwrap(), (&b).gcd(&c).into());

        let [x, y] = [(a, b), (c, d)].map(|(above, below)| RBig::from_parts_signed(above, below));
        for y in [y, x.clone(), -&x] {
            let floor = RBig::from((&x / &y).floor());
            assert_eq!(fraction::add(&x, &y, meter).unwrap(), &x + &y);
            assert_eq!(fraction::multiply(&x, &y, meter).unwrap(), &x * &y);
            assert_eq!(fraction::divide(&x, &y, meter).unwrap(), &x / &y);
            assert_eq!(fraction::remainder(&x, &y, meter).unwrap(), &x - &floor * &y);
            assert_eq!(fraction::floor_divide(&x, &y, meter).unwrap(), floor);
        }
        assert_eq!(fraction::to_decimal(&x, meter).unwrap(), x.to_string());
    }
}

#[test]
fn a_spent_budget_stops_each_operation() {
    let budget = Budget::new(None, u64::MAX, 1).portion(1, u64::MAX);
    let (a, b) = (IBig::from(3).pow(10 * PRODUCT_BITS), IBig::from(7).pow(3 * PRODUCT_BITS));
    let outcomes = [
        multiply(&a, &b, &mut budget.meter()).map(drop),
        divide(&a, &b, &mut budget.meter()).map(drop),
        gcd(&a, &b, &mut budget.meter()).map(drop),
        square_root(&a, &mut budget.meter()).map(drop),
        to_decimal(&a, &mut budget.meter()).map(drop),
    ];
    assert_eq!(outcomes.map(|outcome| outcome.unwrap_err().code), [Code::Timeout; 5]);
}
