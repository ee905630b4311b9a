//! The summed weight of some paths.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::long::fraction;
use super::{Ball, Modulus};
use crate::diagnostic::Fallible;
use crate::host::Meter;

/// Exact amounts stay integers until a fraction joins them, since that is several times faster.
#[derive(Clone, Debug)]
pub(crate) enum Amount {
    Residue(u64, Modulus),
    Whole(IBig),
    Fraction(Box<RBig>),
    /// Only where the plan may round. Whatever it meets is rounded too.
    Rounded(Ball),
}

impl Amount {
    /// An integer, modulo `modulus` if there is one.
    #[inline]
    pub fn of(integer: i64, modulus: Option<Modulus>) -> Self {
        modulus.map_or_else(|| Self::Whole(integer.into()), |modulus| Self::Residue(modulus.of(integer), modulus))
    }

    pub fn exact(number: RBig) -> Self {
        if number.is_int() { Self::Whole(number.into_parts().0) } else { Self::Fraction(Box::new(number)) }
    }

    /// Adds `amount` times `factor`. Either all three are residues, or none is.
    ///
    /// It counts no work, so it is for one move of a walk, whose numbers grow a little at a time.
    #[inline]
    pub fn add_product(&mut self, amount: &Self, factor: &Self) {
        match (&mut *self, amount, factor) {
            (Self::Residue(sum, modulus), Self::Residue(amount, _), Self::Residue(factor, _)) => {
                *sum = modulus.add(*sum, if *factor == 1 { *amount } else { modulus.multiply(*amount, *factor) });
            }
            (Self::Whole(sum), Self::Whole(amount), Self::Whole(factor)) if factor.is_one() => *sum += amount,
            (Self::Whole(sum), Self::Whole(amount), Self::Whole(factor)) => *sum += amount * factor,
            (Self::Rounded(_), ..) | (_, Self::Rounded(_), _) | (.., Self::Rounded(_)) => {
                *self = Self::Rounded(self.to_ball() + amount.to_ball() * factor.to_ball());
            }
            _ => *self = Self::exact(self.to_fraction() + amount.to_fraction() * factor.to_fraction()),
        }
    }

    /// The product, which keeps to the budget however long the numbers are. Either both are residues, or neither is.
    pub fn times(&self, other: &Self, meter: &mut Meter) -> Fallible<Self> {
        Ok(match (self, other) {
            (Self::Residue(a, modulus), Self::Residue(b, _)) => Self::Residue(modulus.multiply(*a, *b), *modulus),
            (Self::Rounded(_), _) | (_, Self::Rounded(_)) => Self::Rounded(self.to_ball() * other.to_ball()),
            _ => Self::exact(fraction::multiply(&self.to_fraction(), &other.to_fraction(), meter)?),
        })
    }

    /// The sum, in the same way.
    pub fn plus(&self, other: &Self, meter: &mut Meter) -> Fallible<Self> {
        Ok(match (self, other) {
            (Self::Residue(a, modulus), Self::Residue(b, _)) => Self::Residue(modulus.add(*a, *b), *modulus),
            (Self::Rounded(_), _) | (_, Self::Rounded(_)) => Self::Rounded(self.to_ball() + other.to_ball()),
            _ => Self::exact(fraction::add(&self.to_fraction(), &other.to_fraction(), meter)?),
        })
    }

    /// The amount as a number; a residue gives the one from 0 to `M - 1`.
    pub fn to_fraction(&self) -> RBig {
        match self {
            Self::Residue(residue, _) => RBig::from(*residue),
            Self::Whole(integer) => integer.clone().into(),
            Self::Fraction(number) => (**number).clone(),
            Self::Rounded(_) => unreachable!("a sum is rounded only for those who ask for a ball"),
        }
    }

    #[inline]
    pub fn to_ball(&self) -> Ball {
        match self {
            Self::Residue(residue, _) => Ball::of_word(*residue as i64),
            Self::Whole(integer) => Ball::of_integer(integer),
            Self::Fraction(number) => Ball::of_fraction(number),
            Self::Rounded(ball) => *ball,
        }
    }

    /// Whether it is known to be 0.
    pub fn is_zero(&self) -> bool {
        self.to_ball().is_zero()
    }

    /// The bytes that it holds on the heap.
    #[inline]
    pub fn heap_bytes(&self) -> u64 {
        let words = match self {
            Self::Residue(..) | Self::Rounded(_) => 0,
            Self::Whole(integer) => integer.as_sign_words().1.len(),
            Self::Fraction(number) => {
                8 + number.numerator().as_sign_words().1.len() + number.denominator().as_words().len()
            }
        };
        if words > 2 { 24 + 9 * words as u64 } else { 0 }
    }

    /// How many operations on words it takes to add this to another. A fraction is then reduced, which is quadratic.
    pub fn adding_words(&self) -> u64 {
        let words = self.heap_bytes() / 8;
        if matches!(self, Self::Fraction(_)) { words.saturating_mul(4 * words) } else { words }
    }
}
