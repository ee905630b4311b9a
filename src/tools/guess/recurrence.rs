//! A recurrence in integers: where it holds, and the terms that it gives.

use dashu_base::{BitTest, DivRem};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::ansatz::Kind;
use super::basis::SPARE;
use super::polynomial::{Polynomial, make_primitive};
use crate::diagnostic::Fallible;
use crate::host::Meter;
use crate::number::long::{self, fraction};

/// Any recurrence holds on a run of zeros, so this many of the terms that test one must be something else.
const LEAST_NONZERO: usize = 3;

/// Terms are known by their place, from 0.
#[derive(Clone)]
pub(super) struct Recurrence {
    /// The polynomial in the place that multiplies the term so many places back.
    pub coefficients: Vec<Polynomial>,
    /// The place from which the sum is 0.
    pub from: usize,
    /// How many terms went into finding it.
    pub used: usize,
}

impl Recurrence {
    /// The recurrence in these lifted polynomials, if it holds on the `terms` and can be believed.
    pub fn new(
        kind: Kind,
        lifted: Vec<Polynomial>,
        used: usize,
        terms: &[RBig],
        meter: &mut Meter,
    ) -> Fallible<Option<Self>> {
        let mut coefficients = match kind {
            Kind::Linear => lifted[1].coefficients().iter().map(|it| Polynomial::new(vec![it.clone()])).collect(),
            _ => lifted,
        };
        while coefficients.pop_if(|last| last.is_zero()).is_some() {}
        let Some(leading) = coefficients.first().and_then(|first| first.coefficients().last()) else { return Ok(None) };
        let is_negative = *leading < IBig::ZERO;

        // A common root only excuses one place.
        for place in (0..used).map(IBig::from) {
            meter.spend(50 * coefficients[0].degree() as u64)?;
            while coefficients.iter().all(|polynomial| polynomial.at(&place).is_zero()) {
                coefficients.iter_mut().for_each(|polynomial| *polynomial = polynomial.without_root(&place));
            }
        }
        make_primitive(&mut coefficients, is_negative);

        let mut recurrence = Self { coefficients, from: terms.len(), used };
        while recurrence.from > recurrence.order() && recurrence.holds_on_the_last(&terms[..recurrence.from], meter)? {
            recurrence.from -= 1;
        }
        Ok(recurrence.is_credible(terms).then_some(recurrence))
    }

    /// A sequence that changes its rule now and then, as `isqrt(n)` does, has a recurrence for its last stretch.
    fn is_credible(&self, terms: &[RBig]) -> bool {
        let nonzero = terms[self.used..].iter().filter(|term| !term.is_zero()).count();
        self.from.max(self.used) + SPARE <= terms.len()
            && (self.degree() > 0 || 2 * self.order() + SPARE <= terms.len())
            && 3 * (self.from - self.order()) <= terms.len()
            && (nonzero >= LEAST_NONZERO || self.order() == 0 && self.degree() == 0)
    }

    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    pub fn degree(&self) -> usize {
        self.coefficients.iter().map(Polynomial::degree).max().unwrap_or(0)
    }

    /// About how many bits it takes to write down.
    pub fn length(&self) -> usize {
        self.coefficients.iter().flat_map(Polynomial::coefficients).map(|it| it.bit_len() + 8).sum()
    }

    pub fn holds_on_the_last(&self, terms: &[RBig], meter: &mut Meter) -> Fallible<bool> {
        Ok(self.sum(0, terms.len() - 1, terms, meter)?.is_zero())
    }

    /// The term at a place, from those just `before` it. It gives none where its first coefficient is 0.
    pub fn term(&self, place: usize, before: &[RBig], meter: &mut Meter) -> Fallible<Option<RBig>> {
        let divisor = -self.coefficients[0].at(&place.into());
        if divisor.is_zero() {
            return Ok(None);
        }
        let sum = self.sum(1, place, before, meter)?;
        let (quotient, remainder) = sum.numerator().div_rem(&divisor);
        match sum.is_int() && remainder.is_zero() {
            true => Ok(Some(quotient.into())),
            false => fraction::divide(&sum, &divisor.into(), meter).map(Some),
        }
    }

    /// The terms, gone on with until there are `count` or it gives no more.
    pub fn extended(&self, terms: &[RBig], count: usize, meter: &mut Meter) -> Fallible<Vec<RBig>> {
        let mut terms = terms.to_vec();
        while terms.len() < count
            && let Some(term) = self.term(terms.len(), &terms, meter)?
        {
            terms.push(term);
        }
        Ok(terms)
    }

    /// Its sum at a place without the first `skipped` coefficients. The next one goes with the last of the terms.
    fn sum(&self, skipped: usize, place: usize, terms: &[RBig], meter: &mut Meter) -> Fallible<RBig> {
        let (place, mut whole, mut rest) = (IBig::from(place), IBig::ZERO, RBig::ZERO);
        for (polynomial, term) in self.coefficients[skipped..].iter().zip(terms.iter().rev()) {
            meter.spend(20 + 20 * polynomial.degree() as u64)?;
            let factor = polynomial.at(&place);
            if term.is_int() {
                whole += long::multiply(term.numerator(), &factor, meter)?;
            } else {
                rest = fraction::add(&rest, &fraction::multiply(term, &factor.into(), meter)?, meter)?;
            }
        }
        if rest.is_zero() { Ok(whole.into()) } else { fraction::add(&rest, &whole.into(), meter) }
    }
}
