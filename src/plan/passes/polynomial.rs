//! An expression as a polynomial in some of the registers, whose coefficients may read anything else.

use std::collections::BTreeMap;

use crate::expr::{Arithmetic, Expr, Linear, Op, Ranges, Type};
use crate::number::Modulus;

/// No polynomial has more terms, or a higher degree.
const MOST_TERMS: usize = 48;
const MOST_DEGREE: usize = 8;

/// A product of registers, in rising order and with repeats. The empty one is 1.
pub(super) type Monomial = Vec<usize>;

/// No coefficient is plainly 0.
#[derive(Clone, Default)]
pub(super) struct Polynomial(pub BTreeMap<Monomial, Expr>);

/// The registers that keep an expression from being a polynomial.
pub(super) type Obstacles = Vec<usize>;

/// Reads expressions as polynomials.
pub(super) struct Reader<'a> {
    /// For each register that is a variable, what stands in its place.
    pub variables: &'a [Option<Polynomial>],
    /// Values need only be right modulo this, so a remainder by a multiple of it changes nothing.
    pub modulus: Option<Modulus>,
}

impl Polynomial {
    pub fn term(monomial: Monomial, coefficient: Expr) -> Self {
        Self((!coefficient.is_false()).then_some((monomial, coefficient)).into_iter().collect())
    }

    pub fn constant(value: Expr) -> Self {
        Self::term(Vec::new(), value)
    }

    pub fn plus(mut self, other: Self) -> Self {
        for (monomial, added) in other.0 {
            let sum = self.0.remove(&monomial).map_or(added.clone(), |known| Linear::of(&known.plus(added)).to_expr());
            self.0.extend((!sum.is_false()).then_some((monomial, sum)));
        }
        self
    }

    pub fn negated(&self) -> Self {
        Self(self.0.iter().map(|(monomial, value)| (monomial.clone(), product(&Expr::integer(-1), value))).collect())
    }

    /// `None` if the product is too large.
    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut whole = Self::default();
        for ((left, a), (right, b)) in self.0.iter().flat_map(|left| other.0.iter().map(move |right| (left, right))) {
            let mut monomial = left.clone();
            right.iter().for_each(|factor| monomial.insert(monomial.partition_point(|it| it < factor), *factor));
            (monomial.len() <= MOST_DEGREE && whole.0.len() < MOST_TERMS && a.size.max(b.size) <= 1_000)
                .then_some(())?;
            whole = whole.plus(Self::term(monomial, product(a, b)));
        }
        Some(whole)
    }

    pub fn coefficient(&self, monomial: &Monomial) -> Expr {
        self.0.get(monomial).cloned().unwrap_or(Expr::integer(0))
    }
}

fn product(a: &Expr, b: &Expr) -> Expr {
    match (a.as_integer(), b.as_integer()) {
        (None, None) => a.clone().times(b.clone()),
        _ => Linear::of(&a.clone().times(b.clone())).to_expr(),
    }
}

impl Reader<'_> {
    /// The variables that an expression reads.
    pub fn variables_of(&self, expr: &Expr) -> Obstacles {
        expr.registers().into_iter().filter(|register| self.variables[*register].is_some()).collect()
    }

    /// Whether a part without variables may fail. Were it to cancel, its error would go with it.
    pub fn has_a_failing_coefficient(&self, expr: &Expr, ranges: &Ranges) -> bool {
        let mut fails = false;
        expr.walk(|part| {
            let is_coefficient = self.variables_of(part).is_empty();
            fails |= is_coefficient && ranges.can_fail(part);
            !is_coefficient && !fails
        });
        fails
    }

    pub fn read(&self, expr: &Expr) -> Result<Polynomial, Obstacles> {
        let obstacles = self.variables_of(expr);
        match (&expr.op, &expr.args[..]) {
            _ if obstacles.is_empty() => Ok(Polynomial::constant(expr.clone())),
            _ if !expr.ty.is_scalar() || expr.size > 2_000 => Err(obstacles),
            (Op::Register(register), _) => self.variables[*register].clone().ok_or(obstacles),
            (Op::Negate, [value]) => Ok(self.read(value)?.negated()),
            (Op::If, [test, then, otherwise]) => {
                let obstacles = self.variables_of(test);
                obstacles.is_empty().then_some(()).ok_or(obstacles)?;
                let [then, otherwise] = [self.read(then)?, self.read(otherwise)?];
                let either = |monomial: &Monomial| {
                    let (a, b) = (then.coefficient(monomial), otherwise.coefficient(monomial));
                    let value =
                        if a == b { a } else { Expr::new(Op::If, vec![test.clone(), a, b], Type::Integer, expr.span) };
                    (monomial.clone(), value)
                };
                Ok(Polynomial(then.0.keys().chain(otherwise.0.keys()).map(either).collect()))
            }
            (Op::Arithmetic(_) | Op::Chain(_), [first, others @ ..])
                if expr.args.iter().all(|it| it.ty.is_scalar()) =>
            {
                let mut operations = expr.operators().iter().zip(others);
                operations.try_fold(self.read(first)?, |left, (operator, right)| {
                    self.apply(left, *operator, right)?.ok_or_else(|| obstacles.clone())
                })
            }
            _ => Err(obstacles),
        }
    }

    fn apply(&self, left: Polynomial, operator: Arithmetic, right: &Expr) -> Result<Option<Polynomial>, Obstacles> {
        Ok(match (operator, right.as_integer()) {
            (Arithmetic::Add, _) => Some(left.plus(self.read(right)?)),
            (Arithmetic::Subtract, _) => Some(left.plus(self.read(right)?.negated())),
            (Arithmetic::Multiply, _) => left.times(&self.read(right)?),
            (Arithmetic::Power, Some(exponent)) if (0..=MOST_DEGREE as i64).contains(&exponent) => {
                (0..exponent).try_fold(Polynomial::constant(Expr::integer(1)), |power, _| power.times(&left))
            }
            (Arithmetic::Remainder, Some(divisor @ 1..)) => {
                self.modulus.is_some_and(|modulus| (divisor as u64).is_multiple_of(modulus.get())).then_some(left)
            }
            _ => None,
        })
    }
}
