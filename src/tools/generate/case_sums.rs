//! Keeps the `case_sum`s of an input that is being written, and leaves room in them for the cases still to come.

use super::quantities::{Dimension, Quantity, dimensions};
use crate::bind::binder::Binder;
use crate::check::model::Model;
use crate::expr::{Comparison, Expr, Op, Pending, Reads, Value};

pub(super) struct CaseSums {
    /// Each sum over the cases that are finished.
    pub finished: Vec<Value>,
    /// How many cases there will be, once the header is written.
    pub cases: u64,
    dimensions: Vec<Dimension>,
}

impl CaseSums {
    pub fn new(model: &Model) -> Self {
        Self { finished: vec![Value::Int(0); model.case_sums.len()], cases: 1, dimensions: dimensions(model) }
    }

    /// An assumption with each `case_sum` written out in terms of what is being `chosen`.
    ///
    /// In an inequality the sum is that of the whole input, with every size that is still to come at its least.
    pub fn foresee(&self, assumption: &Expr, chosen: &[Quantity], binder: &Binder) -> Expr {
        let is_a_bound =
            matches!(assumption.op, Op::Compare(it) if !matches!(it, Comparison::Equal | Comparison::NotEqual));
        let is_open = |it: &Dimension| is_a_bound && !chosen.contains(&it.quantity) && !it.quantity.is_known(binder);

        assumption.replace(Reads::PENDING, &mut |leaf| {
            let Op::Pending(Pending::CaseSum(index)) = leaf.op else { return None };
            let term = &binder.model.case_sums[index];
            let finished = Expr::constant(self.finished[index].clone(), leaf.ty.clone(), leaf.span);
            let this_case = self.at_least(term, &is_open);
            let later_case = self.at_least(term, &|it| it.is_in_a_case || is_open(it));

            match &binder.model.repeat {
                Some(_) if binder.case == 0 && !is_a_bound => None,
                Some(repeat) if binder.case == 0 => {
                    Some(self.at_least(repeat.times.as_ref()?, &is_open).times(later_case))
                }
                Some(_) if is_a_bound => {
                    let later = Expr::integer(self.cases as i64 - binder.case);
                    Some(finished.plus(this_case).plus(later.times(later_case)))
                }
                _ => Some(finished.plus(this_case)),
            }
        })
    }

    /// The expression with the least value in place of each size that `is_open`.
    fn at_least(&self, expr: &Expr, is_open: &dyn Fn(&Dimension) -> bool) -> Expr {
        expr.replace(Reads::PENDING, &mut |part| {
            let dimension = self.dimensions.iter().find(|it| it.quantity.is(part) && is_open(it))?;
            Some(self.at_least(&dimension.least, is_open))
        })
    }
}
