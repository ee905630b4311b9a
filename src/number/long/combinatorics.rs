//! Factorials, binomials and valuations, exactly.

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::{divide, multiply};
use crate::diagnostic::Fallible;
use crate::host::{Budget, Meter};

/// The work of making or dividing one short factor.
const FACTOR_WORK: u64 = 20;

pub(crate) fn factorial(number: usize, meter: &mut Meter) -> Fallible<IBig> {
    product(0, number, &|index| (index + 1).into(), meter)
}

/// The ways to choose `chosen` of `all`, which is at least that.
pub(crate) fn binomial(all: &UBig, chosen: usize, budget: &Budget) -> Fallible<IBig> {
    let bytes = (size_of::<UBig>() + 1 + all.bit_len() / 8) as u64;
    let (_memory, mut meter) = (budget.reserve(bytes * chosen as u64, "a binomial")?, budget.meter());
    let mut factors: Vec<UBig> = (0..chosen).map(|less| all - less).collect();

    // Each power of a prime divides as many of these factors as it does of `1..chosen`, or one more. So the
    // denominator cancels without a long division.
    let mut is_composite = vec![false; chosen + 1];
    for prime in 2..=chosen {
        if is_composite[prime] {
            continue;
        }
        is_composite[prime..].iter_mut().step_by(prime).for_each(|multiple| *multiple = true);
        let powers = std::iter::successors(Some(prime), |power| power.checked_mul(prime));
        for power in powers.take_while(|&power| power <= chosen) {
            meter.spend(FACTOR_WORK * (chosen / power) as u64)?;
            factors[all % power..].iter_mut().step_by(power).take(chosen / power).for_each(|factor| *factor /= prime);
        }
    }
    product(0, chosen, &|index| factors[index].clone().into(), &mut meter)
}

/// The product of so many factors, by halves: numbers of equal length multiply fastest.
fn product(first: usize, count: usize, factor: &dyn Fn(usize) -> IBig, meter: &mut Meter) -> Fallible<IBig> {
    match count {
        0 => Ok(IBig::ONE),
        1 => Ok(factor(first)),
        _ => {
            let lower = product(first, count / 2, factor, meter)?;
            multiply(&lower, &product(first + count / 2, count - count / 2, factor, meter)?, meter)
        }
    }
}

/// How often `base`, 2 or more, divides `number`, which is not 0; and what is then left of it.
pub(crate) fn valuation(number: &IBig, base: &IBig, meter: &mut Meter) -> Fallible<(i64, IBig)> {
    if !divide(number, base, meter)?.1.is_zero() {
        return Ok((0, number.clone()));
    }
    let (squares, rest) = valuation(number, &multiply(base, base, meter)?, meter)?;
    let (quotient, remainder) = divide(&rest, base, meter)?;
    Ok(if remainder.is_zero() { (2 * squares + 1, quotient) } else { (2 * squares, rest) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binomials_follow_pascals_rule_and_are_quotients_of_factorials() {
        let budget = Budget::new(None, u64::MAX, 1);
        let of = |all: &UBig, chosen| binomial(all, chosen, &budget).unwrap();
        let factorial = |number| factorial(number, &mut budget.meter()).unwrap();
        for (all, chosen) in (0..40).flat_map(|all| (0..=all).map(move |chosen| (all, chosen))) {
            assert_eq!(of(&all.into(), chosen), factorial(all) / factorial(chosen) / factorial(all - chosen));
            let huge = UBig::from(10_u8).pow(30) + all;
            assert_eq!(of(&huge, chosen) + of(&huge, chosen + 1), of(&(huge + 1_u8), chosen + 1));
        }
    }

    #[test]
    fn a_valuation_takes_out_every_factor() {
        let budget = Budget::new(None, u64::MAX, 1);
        for times in 0..70 {
            let number = IBig::from(12).pow(times) * -18;
            assert_eq!(valuation(&number, &12.into(), &mut budget.meter()).unwrap(), (times as i64, (-18).into()));
        }
    }
}
