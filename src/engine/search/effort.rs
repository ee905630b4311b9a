//! Estimates the work of evaluating rules from their size, so that a search is priced without a clock.

use crate::engine::common::costs::{search as cost, work};
use crate::expr::{Expr, Op, Value};

/// The seconds that some rules take. Those that look back over the path take longer with each of its moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    fixed: f64,
    per_move: f64,
}

impl Effort {
    pub fn add_seconds(&mut self, seconds: f64) {
        self.fixed += seconds;
    }

    /// Adds `times` evaluations of each rule.
    pub fn add(&mut self, rules: &mut dyn Iterator<Item = &Expr>, times: f64) {
        for rule in rules {
            self.fixed += times * f64::from(rule.size) * cost::RULE_NODE;
            rule.walk(|part| {
                if let Op::Comprehension(variables) = &part.op {
                    self.add_items(&part.args[..variables.len()], times * f64::from(part.size) * cost::LIST_NODE);
                }
                true
            });
        }
    }

    /// Adds `seconds` for each item of a comprehension over these lists. Those that are no constants are taken to be,
    /// together, as long as the path.
    fn add_items(&mut self, lists: &[Expr], mut seconds: f64) {
        let mut grows = false;
        for list in lists {
            match list.as_constant() {
                Some(Value::List(list)) => seconds *= list.len() as f64,
                _ => grows = true,
            }
        }
        if grows { self.per_move += seconds } else { self.fixed += seconds }
    }

    /// The work of the rules on a path of so many moves.
    pub fn after(self, moves: usize) -> u64 {
        work(self.fixed + self.per_move * moves as f64)
    }
}
