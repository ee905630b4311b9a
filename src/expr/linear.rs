//! An integer expression seen as a constant plus multiples of simpler ones.

use super::{Arithmetic, Comparison, Expr, Op};

/// The value as mathematics has it; whether the expression overflows on the way is another question.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Linear {
    pub constant: i64,
    /// Different expressions that are not linear themselves, each with a factor that is not 0.
    pub terms: Vec<(Expr, i64)>,
}

impl Linear {
    /// The linear form of an expression of a scalar type.
    pub fn of(expr: &Expr) -> Self {
        let mut linear = Self::default();
        if expr.size > 10_000 || linear.add(expr, 1).is_none() {
            linear = Self { constant: 0, terms: vec![(expr.clone(), 1)] };
        }
        linear
    }

    /// The left side less the right of a comparison of integers, and how that compares with 0.
    pub fn of_comparison(condition: &Expr) -> Option<(Self, Comparison)> {
        let (Op::Compare(comparison), [left, right]) = (&condition.op, &condition.args[..]) else { return None };
        let mut linear = Self::default();
        (left.ty.is_scalar() && right.ty.is_scalar() && condition.size <= 10_000).then_some(())?;
        linear.add(left, 1)?;
        linear.add(right, -1)?;
        Some((linear, *comparison))
    }

    /// Adds `factor` times `expr`; `None` if a factor passes 64 bits.
    pub fn add(&mut self, expr: &Expr, factor: i64) -> Option<()> {
        let args = &expr.args[..];
        let scalars = args.iter().all(|arg| arg.ty.is_scalar());
        match &expr.op {
            _ if let Some(integer) = expr.as_integer() => {
                self.constant = self.constant.checked_add(integer.checked_mul(factor)?)?
            }
            Op::Negate if scalars => self.add(&args[0], factor.checked_neg()?)?,
            Op::Arithmetic(_) | Op::Chain(_)
                if scalars
                    && expr
                        .operators()
                        .iter()
                        .all(|operator| matches!(operator, Arithmetic::Add | Arithmetic::Subtract)) =>
            {
                self.add(&args[0], factor)?;
                for (operator, arg) in expr.operators().iter().zip(&args[1..]) {
                    self.add(arg, if *operator == Arithmetic::Add { factor } else { factor.checked_neg()? })?;
                }
            }

            Op::Arithmetic(Arithmetic::Multiply)
                if scalars && let Some(side) = args.iter().position(|arg| arg.as_integer().is_some()) =>
            {
                self.add(&args[1 - side], factor.checked_mul(args[side].as_integer()?)?)?;
            }

            // Anything else is a term of its own.
            _ => {
                match self.terms.iter_mut().find(|(term, _)| term == expr) {
                    Some((_, known)) => *known = known.checked_add(factor)?,
                    None => self.terms.push((expr.clone(), factor)),
                }
                self.terms.retain(|(_, factor)| *factor != 0);
            }
        }
        Some(())
    }

    /// The factor of each axis, if every term is a coordinate of `cell`, which is `Op::Here`, `Op::Next` or `Op::Step`.
    pub fn factors_of(&self, cell: fn(usize) -> Op, axes: usize) -> Option<Vec<i64>> {
        let mut factors = vec![0; axes];
        for (term, factor) in &self.terms {
            factors[(0..axes).find(|&axis| term.op == cell(axis))?] = *factor;
        }
        Some(factors)
    }

    pub fn to_expr(&self) -> Expr {
        let terms = self
            .terms
            .iter()
            .map(|(term, factor)| if *factor == 1 { term.clone() } else { Expr::integer(*factor).times(term.clone()) });
        let constant = (self.constant != 0).then(|| Expr::integer(self.constant));
        terms.chain(constant).reduce(Expr::plus).unwrap_or_else(|| Expr::integer(0))
    }
}
