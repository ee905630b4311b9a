//! The rewrites that an engine asks for, because each suits some methods and would hinder others.
//!
//! Running sums, for one, help a dense sweep but only add states to a search. So the planner leaves these alone, and a
//! plan that no such engine is asked about pays nothing for them.

mod invariants;
mod lumping;
mod running_sums;

use std::borrow::Cow;

use super::{Plan, Reason};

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
