//! Tests the condition of a long comprehension, or of a `where`, on many values at once.

use super::{Batch, Evaluator, Expr, LANES, List, Op, Reads, Value};
use crate::diagnostic::Fallible;

/// Compiling the condition repays once it is tested so often.
const LEAST_TESTS: u128 = 1 << 12;
/// A shorter list fills too few lanes.
const LEAST_VALUES: u128 = 32;
const MOST_NODES: u32 = 200;
/// A node takes so many times less work in a lane.
pub(super) const SPEEDUP: u32 = 8;

#[derive(Default)]
pub(super) struct Sifter {
    tests: u128,
    /// The condition, with each variable as the register of its place in the scope.
    batch: Option<Batch>,
}

impl Evaluator<'_> {
    /// A batch for a test of so many cells, with the variables in scope put in, if it can have one and that is worth it.
    pub(super) fn sieve_of_cells(&self, test: &Expr, cells: u128) -> Option<Batch> {
        (cells >= LEAST_TESTS && self.results.is_none() && suits_lanes(test)).then_some(())?;
        let test = test.replace(Reads::VARIABLE, &mut |leaf| {
            let (_, value) = self.variables.iter().rfind(|(variable, _)| leaf.op == Op::Variable(*variable))?;
            Some(Expr::constant(value.clone(), leaf.ty.clone(), leaf.span))
        });
        test.reads_only(Reads::HERE).then(|| Batch::new([&test], &self.budget))
    }

    /// Whether [`Self::sift`] can take these values of the last variable in scope, and is worth it.
    pub(super) fn can_sift(&self, sifter: &mut Sifter, condition: &Expr, values: &List) -> bool {
        sifter.tests += values.len();
        let outer = &self.variables[..self.variables.len() - 1];
        let suits = sifter.tests >= LEAST_TESTS
            && values.len() >= LEAST_VALUES
            && self.results.is_none()
            && condition.reads == Reads::VARIABLE
            && suits_lanes(condition)
            && (matches!(values, List::Packed { width: 1, .. })
                || matches!(values, List::Box(it) if it.low.len() == 1))
            && outer.iter().all(|(_, value)| value.as_integer().is_some());
        if suits && sifter.batch.is_none() {
            let condition = condition.replace(Reads::VARIABLE, &mut |leaf| {
                let place = self.variables.iter().rposition(|(variable, _)| leaf.op == Op::Variable(*variable))?;
                Some(Expr::new(Op::Register(place), Vec::new(), leaf.ty.clone(), leaf.span))
            });
            sifter.batch = Some(Batch::new([&condition], &self.budget));
        }
        suits
    }

    /// Of a batch of values from the `first`, those for which the condition holds or fails with an error.
    pub(super) fn sift(
        &mut self,
        sifter: &mut Sifter,
        nodes: u32,
        values: &List,
        first: usize,
    ) -> Fallible<Vec<Value>> {
        let batch = sifter.batch.as_mut().expect("`can_sift` has compiled it");
        let lanes = LANES.min(values.len() as usize - first);
        let integers: Vec<_> = match values {
            List::Packed { data, .. } => data[first..][..lanes].to_vec(),
            _ => (first..first + lanes).filter_map(|place| values.get(place as u128).as_integer()).collect(),
        };
        for (place, (_, value)) in self.variables.iter().enumerate() {
            batch.fill(&Op::Register(place), value.as_integer().unwrap_or(0));
        }
        batch.load(&Op::Register(self.variables.len() - 1), &integers);
        batch.run(lanes);
        self.tick(nodes * lanes as u32 / SPEEDUP)?;
        Ok(integers
            .iter()
            .zip(batch.values(0))
            .filter(|(_, holds)| **holds != 0)
            .map(|(it, _)| Value::Int(*it))
            .collect())
    }
}

/// Lanes would leave a list that is built to the scalar evaluator, and in every lane.
fn suits_lanes(test: &Expr) -> bool {
    let mut is_plain = test.size <= MOST_NODES;
    test.walk(|node| {
        is_plain &= !matches!(node.op, Op::Where(_) | Op::Comprehension(_));
        is_plain
    });
    is_plain
}
