//! The three things that a strip can add up: residues, whole bundles of paths, and the size of exact sums.

use dashu_base::EstimatedLog2;

use crate::diagnostic::Fallible;
use crate::engine::common::matrix::Matrix;
use crate::engine::common::matrix::dot_seconds;
use crate::expr::Value;
use crate::host::Budget;
use crate::number::Ring;
use crate::number::Semiring;

/// Paths that exist: the least costs among them, and the summed weight of those with such costs.
#[derive(Clone, Debug)]
pub(super) struct Bundle {
    /// Fewer than 2^64 moves of 64-bit costs fit.
    pub costs: Vec<i128>,
    pub amount: Value,
}

/// A semiring that a strip can be counted in.
pub(super) trait Measure: Semiring {
    fn of(&self, bundle: &Bundle) -> Self::Item;

    /// Whether it is known that no path is behind the item.
    fn is_absent(&self, item: &Self::Item) -> bool;

    /// Of one term of a dot product.
    fn term_seconds(&self) -> f64;

    /// Of [`Measure::power`].
    fn power_seconds(&self, _size: f64, entries: f64, exponent: u64) -> f64 {
        entries * exponent as f64 * self.term_seconds()
    }

    /// The vector after so many steps, with nothing kept for another time.
    fn power(
        &self,
        entries: &[(u32, u32, Self::Item)],
        mut vector: Vec<Self::Item>,
        exponent: u64,
        budget: &Budget,
    ) -> Fallible<Vec<Self::Item>> {
        for _ in 0..exponent {
            let mut after = vec![self.zero(); vector.len()];
            for (from, to, weight) in entries {
                self.add_product(&mut after[*to as usize], &vector[*from as usize], weight);
            }
            vector = after;
            budget.check_time()?;
        }
        Ok(vector)
    }
}

impl Measure for Ring {
    fn of(&self, bundle: &Bundle) -> u64 {
        bundle.amount.as_integer().unwrap_or(0) as u64
    }

    fn is_absent(&self, _: &u64) -> bool {
        false
    }

    fn term_seconds(&self) -> f64 {
        dot_seconds(self.modulus)
    }

    fn power_seconds(&self, size: f64, entries: f64, exponent: u64) -> f64 {
        Matrix::seconds(size, entries, exponent, self.modulus)
    }

    fn power(
        &self,
        entries: &[(u32, u32, u64)],
        vector: Vec<u64>,
        exponent: u64,
        budget: &Budget,
    ) -> Fallible<Vec<u64>> {
        Matrix::new(vector.len(), entries.to_vec(), self.modulus, budget).power(vector, exponent, budget)
    }
}

/// Amounts are residues in this ring, or exact.
#[derive(Clone, Copy)]
pub(super) struct Bundles(pub Option<Ring>);

impl Bundles {
    /// `None` for a fraction that has no residue.
    pub fn single(self, weight: &Value, costs: &[i64]) -> Option<Bundle> {
        let amount = match (self.0, weight) {
            (None, _) => weight.clone(),
            (Some(ring), Value::Int(integer)) => Value::Int(ring.modulus.of(*integer) as i64),
            (Some(ring), _) => Value::Int(ring.modulus.of_fraction(&weight.to_fraction())? as i64),
        };
        Some(Bundle { costs: costs.iter().map(|&cost| cost.into()).collect(), amount })
    }

    fn multiply_add(self, sum: &Value, a: &Value, b: &Value) -> Value {
        if let (Value::Int(sum), Value::Int(a), Value::Int(b)) = (sum, a, b) {
            let total = i128::from(*sum) + i128::from(*a) * i128::from(*b);
            if let Ok(total) = i64::try_from(self.0.map_or(total, |ring| ring.reduce(total as u128).into())) {
                return Value::Int(total);
            }
        }
        Value::number(sum.to_fraction() + a.to_fraction() * b.to_fraction())
    }
}

impl Semiring for Bundles {
    type Item = Option<Bundle>;

    fn zero(&self) -> Option<Bundle> {
        None
    }

    fn add_product(&self, sum: &mut Option<Bundle>, a: &Option<Bundle>, b: &Option<Bundle>) {
        let (Some(a), Some(b)) = (a, b) else { return };
        let costs = || a.costs.iter().zip(&b.costs).map(|(a, b)| a.saturating_add(*b));
        match sum.as_mut().map(|known| (costs().cmp(known.costs.iter().copied()), known)) {
            Some((std::cmp::Ordering::Greater, _)) => {}
            Some((std::cmp::Ordering::Equal, known)) => {
                known.amount = self.multiply_add(&known.amount, &a.amount, &b.amount)
            }
            _ => {
                *sum = Some(Bundle {
                    costs: costs().collect(),
                    amount: self.multiply_add(&Value::Int(0), &a.amount, &b.amount),
                })
            }
        }
    }

    fn heap_bytes(&self, item: &Option<Bundle>) -> u64 {
        item.as_ref().map_or(0, |bundle| 16 * bundle.costs.len() as u64 + (bits(&bundle.amount) / 8.0) as u64)
    }
}

impl Measure for Bundles {
    fn of(&self, bundle: &Bundle) -> Option<Bundle> {
        Some(bundle.clone())
    }

    fn is_absent(&self, item: &Option<Bundle>) -> bool {
        item.is_none()
    }

    fn term_seconds(&self) -> f64 {
        2e-8
    }
}

/// About how many bits its numerator and denominator have.
fn bits(number: &Value) -> f64 {
    match number {
        Value::Big(number) => f64::from(number.numerator().log2_est() + number.denominator().log2_est()),
        _ => (number.as_integer().unwrap_or(1) as f64).abs().max(1.0).log2(),
    }
}

/// An item is about how many bits the exact amount would have.
pub(super) struct Sizes;

impl Semiring for Sizes {
    type Item = f64;

    fn zero(&self) -> f64 {
        f64::NEG_INFINITY
    }

    fn add_product(&self, sum: &mut f64, a: &f64, b: &f64) {
        let (larger, smaller) = (sum.max(a + b), sum.min(a + b));
        *sum = if smaller.is_finite() { larger + (1.0 + (smaller - larger).exp2()).log2() } else { larger };
    }
}

impl Measure for Sizes {
    fn of(&self, bundle: &Bundle) -> f64 {
        bits(&bundle.amount)
    }

    fn is_absent(&self, item: &f64) -> bool {
        !item.is_finite()
    }

    fn term_seconds(&self) -> f64 {
        1e-8
    }
}
