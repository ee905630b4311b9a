//! The registers of a plan, enumerated: numbered states, and for each move a table of where it takes each of them.
//!
//! A table has one row for each class of cells, and a class is all that the move's rules can tell apart.

mod classes;
mod landing;
mod loops;
mod table;

pub(crate) use landing::Landing;
pub(crate) use loops::without_loops;
pub(crate) use table::Table;

use super::Plan;
use crate::expr::CellSet;
use crate::host::{Budget, Reservation};
use table::Filler;

/// Why a plan has no automaton; it completes "it declines because …".
pub(crate) type Unfit = &'static str;

pub(crate) struct Automaton {
    width: usize,
    /// The registers of each state. Each register's values rise, and the one with most of them changes fastest, so
    /// that a move mostly takes neighbouring states to neighbouring states.
    registers: Vec<i64>,
    states: usize,
    /// Each has one source state, 0, and its offset is zero.
    pub starts: Vec<Table>,
    pub moves: Vec<Table>,
    _memory: Reservation,
}

impl Automaton {
    pub const TOO_LARGE: Unfit = "its states and kinds of cell are too many to tabulate";

    /// Numbers every state that some sequence of classes leads to, in tables of at most `most_entries` in all.
    ///
    /// It knows nothing of `length`, costs, slides or history.
    pub fn new(plan: &Plan, most_entries: usize, budget: &Budget) -> Result<Self, Unfit> {
        let fillers = |landings: Vec<Landing>| -> Result<Vec<Filler>, Unfit> {
            landings.into_iter().map(|landing| Filler::new(landing, plan, most_entries, budget)).collect()
        };
        let mut starts = fillers(Landing::of_starts(plan, budget)?)?;
        let mut moves = fillers(Landing::of_moves(plan, budget)?)?;
        let (width, classes) = (plan.registers.len(), moves.iter().map(Filler::classes).sum::<usize>());
        let mut memory = budget.empty_reservation("the table of states");

        // A set needs a coordinate, so a state without registers is the point 0.
        let mut states = CellSet::new(width.max(1), 0);
        starts.iter_mut().for_each(|start| start.extend(&[0; 0], 1, &mut states));
        let mut done = 0;
        while done < states.points().len() {
            let found = states.points().len();
            let entries = found.saturating_mul(classes.max(1));
            let bytes = 8 * entries as u64 + (found * (16 * width + 16)) as u64;
            if entries > most_entries || memory.resize(bytes).is_err() || budget.check_time().is_err() {
                return Err(Self::TOO_LARGE);
            }
            let wave = (found - done).min(1 + (1 << 16) / classes.max(1));
            let sources: Vec<i64> =
                states.points().skip(done).take(wave).flat_map(|at| &at[..width]).copied().collect();
            moves.iter_mut().for_each(|filler| filler.extend(&sources, wave, &mut states));
            done += wave;
        }

        let order = sorted(&states, width);
        let mut numbers = vec![0; order.len()];
        order.iter().enumerate().for_each(|(number, &old)| numbers[old] = number as u32);
        Ok(Self {
            width,
            registers: order.iter().flat_map(|&old| &states.point(old)[..width]).copied().collect(),
            states: order.len(),
            starts: starts.into_iter().map(|start| start.finish(&[0], &numbers)).collect(),
            moves: moves.into_iter().map(|filler| filler.finish(&order, &numbers)).collect(),
            _memory: memory,
        })
    }

    pub fn states(&self) -> usize {
        self.states
    }

    pub fn registers(&self, state: usize) -> &[i64] {
        &self.registers[state * self.width..][..self.width]
    }
}

/// The places of the states, in the order of their final numbers.
fn sorted(states: &CellSet, width: usize) -> Vec<usize> {
    let mut registers: Vec<usize> = (0..width).collect();
    registers.sort_by_cached_key(|&register| {
        states.points().map(|state| state[register]).collect::<rustc_hash::FxHashSet<_>>().len()
    });
    let key = |place: usize| registers.iter().map(move |&register| states.point(place)[register]);
    let mut order: Vec<usize> = (0..states.points().len()).collect();
    order.sort_unstable_by(|&a, &b| key(a).cmp(key(b)));
    order
}
