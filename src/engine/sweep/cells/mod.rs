//! The kernel with vector lanes across cells. Each state is a plane of amounts, and a plane is a masked sum of shifted
//! planes of earlier times.

mod bands;
mod bits;
mod code;
mod limbs;
mod masks;
mod points;
mod program;
mod rounds;
mod strip;
mod strips;

use std::sync::Arc;

use super::departures::check_departures;
use super::finish::{Digits, Finish, sum};
use super::lanes::Shape;
use super::{MOST_WINDOW, Offer, Task, counted};
use crate::diagnostic::Fallible;
use crate::host::Budget;
use crate::plan::{Automaton, Plan};
use program::Program;

/// Fewer primes than this do as well as limbs.
const FEW_PRIMES: usize = 4;

pub(super) fn offers(task: &Task<'_>, automaton: &Arc<Automaton>) -> Vec<Offer> {
    let limbs = task.moduli.list.len() >= FEW_PRIMES && task.plan.length.is_none();
    [Some(false), limbs.then_some(true)].into_iter().filter_map(|limbs| offer(task, automaton, limbs?)).collect()
}

fn offer(task: &Task<'_>, automaton: &Arc<Automaton>, limbs: bool) -> Option<Offer> {
    let (plan, automaton) = (&*task.plan, automaton.clone());
    let mut program = Program::new(plan, &automaton, task.budget)?;
    let shape = Shape::new(&task.moduli.list, task.budget);
    let (shape, primes) = if limbs { (Shape { amount: 2, ..shape }, 1) } else { (shape, task.moduli.list.len()) };
    let (seconds, bytes, limb_bits, layout) = match plan.length {
        Some(_) => {
            let rounds = rounds::Rounds::new(task, &mut program, shape)?;
            (rounds.seconds, rounds.bytes, None, Layout::Rounds(rounds))
        }
        None => {
            program.share_sums();
            let strips = strips::Strips::cheapest(task, &program, shape, limbs)?;
            (strips.seconds, strips.bytes, strips.limbs.map(|limbs| limbs.bits), Layout::Strips(strips))
        }
    };
    let mut method = format!(
        "adds up {} of {}, {} cells at a time",
        counted(automaton.states() as f64, "plane"),
        counted(plan.region.cells() as f64, "cell"),
        shape.lanes()
    );
    method.extend(plan.length.map(|length| format!(", for {}", counted(length.most as f64, "move"))));
    method.extend((primes > 1).then(|| format!(", modulo {primes} primes")));
    let run = move |task: &Task<'_>| {
        check_departures(&task.plan, &automaton, task.budget)?;
        let _window = task.budget.reserve(bytes as u64, "the sweep's window")?;
        let digits = limb_bits.map_or(Digits::Residues(&task.moduli), Digits::Limbs);
        Finish::tally(&task.plan, digits, task.budget, |finish| {
            let job =
                Job { plan: &task.plan, automaton: &automaton, program: &program, shape, finish, budget: task.budget };
            match &layout {
                Layout::Rounds(rounds) => rounds.run(&job, &task.moduli.list),
                Layout::Strips(strips) => strips.run(&job, &task.moduli.list),
            }
        })
    };
    (bytes < MOST_WINDOW).then(|| Offer { seconds, bytes, method, run: Box::new(run) })
}

enum Layout {
    Rounds(rounds::Rounds),
    Strips(strips::Strips),
}

/// What both layouts work from.
struct Job<'a, 'b> {
    plan: &'a Plan,
    automaton: &'a Automaton,
    program: &'a Program,
    shape: Shape,
    finish: &'a Finish<'b>,
    budget: &'a Budget,
}

impl Job<'_, '_> {
    /// Hands in the paths that end on `cell` in the state of a plane.
    fn hand_in(&self, prime: usize, cell: &[i64], steps: i64, plane: usize, amount: u64) -> Fallible<()> {
        self.finish.add_in_state(prime, cell, steps, self.automaton.registers(plane), amount)
    }

    /// Hands in a chunk of amounts from cells that are alike, and clears it.
    fn hand_in_total(&self, prime: usize, modulus: u64, steps: i64, plane: usize, totals: &mut [u32]) -> Fallible<()> {
        let amounts = totals.chunks_exact(self.shape.amount).map(|words| self.shape.get(words));
        let total = amounts.fold(0, |total, amount| sum(total, amount, modulus));
        totals.fill(0);
        self.hand_in(prime, &self.plan.ends.low, steps, plane, total)
    }
}
