//! The rewrites that an engine asks for, because each suits some methods and would hinder others.
//!
//! Running sums, for one, help a dense sweep but only add states to a search. So the planner leaves these alone, and a
//! plan that no such engine is asked about pays nothing for them.

mod invariants;
mod lumping;
mod running_sums;

use std::borrow::Cow;

use super::passes::CLIP;
use super::{Plan, Reason};
use crate::expr::Expr;

/// A plan with the same tally as the one that it was made from. It starts as that plan, and each rewrite is a method.
pub(crate) struct Variant<'a> {
    plan: Cow<'a, Plan>,
    rewrites: Vec<Reason>,
}

impl<'a> Variant<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        Self { plan: Cow::Borrowed(plan), rewrites: Vec::new() }
    }

    /// The rewrites that applied, beyond those of the original plan.
    pub fn rewrites(&self) -> Vec<Reason> {
        self.rewrites.clone()
    }

    /// Drops the paths that have passed every end, in a direction that is no axis.
    pub fn stop_short_of_the_ends(&mut self) {
        let tests = if self.allows(CLIP) && !self.can_fail() { self.short_of_the_ends() } else { Vec::new() };
        if !tests.is_empty() {
            let plan = self.plan.to_mut();
            plan.keep = Expr::all(tests.into_iter().chain([plan.keep.clone()]));
        }
    }

    fn note(&mut self, pass: &'static str, text: String) {
        self.rewrites.push(Reason { pass, text });
    }
}

impl std::ops::Deref for Variant<'_> {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.plan
    }
}
