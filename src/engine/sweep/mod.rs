//! A dense wavefront over a box of cells, for moves that cannot loop and for walks of bounded length.
//!
//! It has three kernels and takes the cheapest that fits:
//!
//! - [`cells`]: vector lanes across cells, for few states or few kinds of cell;
//! - [`states`]: vector lanes across the states of one cell;
//! - [`lines`]: vector lanes along any dimension of the states, for any rules and any sum; it needs no automaton.
//!
//! In all three an amount is 0 where no path arrives, and else its residue as a number from 1 to the modulus, so a
//! count that is a multiple of the modulus still shows that there are paths.

mod amounts;
mod cells;
mod collectors;
mod departures;
mod lanes;
mod lines;
mod lookup;
mod pipeline;
mod relay;
mod states;
mod wavefront;

use std::sync::Arc;

use super::Tally;
use crate::engine::common::costs::sweep as cost;
use crate::engine::common::job::{Job, Stop, is_addressable};
use crate::engine::common::residues::Moduli;
use crate::expr::Reads;
use crate::host::Budget;
use crate::host::parallel::WORKER_DEPTH;
use crate::number::Modulus;
use crate::plan::{Automaton, Order, Plan, Variant};

/// Why it declines a plan that it suits but for its numbers or its rules. `--engine sweep` leaves those to `graph`.
pub(crate) const BEYOND_LANES: &str = "its numbers or moves do not fit vector lanes";

/// Pricing tabulates no more entries than this, so that it stays cheap.
const QUICK_ENTRIES: usize = 1 << 15;
/// A run tabulates no more entries than this.
const MAX_ENTRIES: usize = 1 << 23;
/// In a smaller region, the cells beyond the ends are swept too.
const FEWEST_TO_CLIP: u128 = 16;
/// The bytes up to which the vector kernels can number their words in 32 bits.
const MAX_WINDOW_BYTES: f64 = 16e9;

/// What one kernel offers.
struct Offer {
    /// The name by which a test forces it.
    kernel: &'static str,
    seconds: f64,
    bytes: f64,
    method: String,
    run: Run,
}

type Run = Box<dyn FnOnce(&Task<'_>) -> Result<Tally, Stop>>;

/// What every kernel is given.
struct Task<'a> {
    /// The plan after the rewrites that suit the kernels.
    plan: Variant<'a>,
    /// These are the plan's own modulus, or primes that fit 32-bit lanes; or why there are none.
    moduli: Result<Moduli, String>,
    /// The bounds on an exact count come from the plan as it was given, where they are closer.
    original: &'a Plan,
    path_bits: Option<f64>,
    budget: &'a Budget,
}

impl<'a> Task<'a> {
    fn new(original: &'a Plan, budget: &'a Budget) -> Result<Self, Stop> {
        let (plan, path_bits) = (rewritten(original, budget)?, original.close_weight_bits());
        let moduli = match Moduli::new(original, 31, path_bits, budget) {
            Err(Stop::Declined(reason)) if original.takes_doubles() => Err(reason),
            moduli => Ok(moduli?),
        };
        Ok(Self { plan, moduli, original, path_bits, budget })
    }

    fn moduli(&self) -> Result<&Moduli, Stop> {
        self.moduli.as_ref().map_err(Stop::declined)
    }

    fn primes(&self) -> &[Modulus] {
        self.moduli.as_ref().map_or(&[], |moduli| &moduli.list)
    }

    /// How many threads to give work that would take one thread so long.
    fn threads_for(&self, seconds: f64) -> usize {
        let worthwhile =
            if self.budget.overrides.kernel.is_some() { usize::MAX } else { (seconds / cost::THREAD) as usize };
        worthwhile.clamp(1, self.budget.threads)
    }
}

/// Prices each kernel, and offers the cheapest with the others to fall back on.
pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let task = Task::new(plan, budget)?;
    let by_lines = lines::offer(&task);

    // Of an automaton that is too large to build just for a price, only a guess is kept.
    let mut offers = Vec::new();
    let mut untried = None;
    let is_tabulable =
        plan.costs() == 0 || (plan.costs() == 1 && plan.goal.sums.is_empty() && !plan.registers.is_empty());
    let is_trivial = by_lines.as_ref().is_ok_and(|offer| offer.seconds < cost::CHOOSING);
    if (!is_trivial || budget.overrides.kernel.is_some()) && task.moduli.is_ok() && is_tabulable {
        match Automaton::new(&task.plan, QUICK_ENTRIES, budget) {
            Ok(automaton) => offers = tabulated(&task, automaton),
            Err(Automaton::TOO_LARGE) => untried = states::guess(&task),
            Err(_) => {}
        }
    }
    match by_lines {
        Ok(offer) => offers.push(offer),
        Err(stop) if offers.is_empty() => return Err(stop),
        Err(_) => {}
    }
    if let Some(kernel) = budget.overrides.kernel {
        let forced = offers.into_iter().find(|offer| offer.kernel == kernel);
        (offers, untried) = (vec![forced.ok_or_else(|| Stop::declined("that kernel cannot take it"))?], None);
    }

    let Offer { seconds: known, bytes, ref method, .. } = offers[cheapest(&offers, budget)];
    let (seconds, method) = (untried.map_or(known, |guess| guess.min(known)), method.clone());
    let rewrites = task.plan.rewrites();

    // The run builds that automaton after all, if that takes a small part of the time that it may save.
    let run = move || {
        let entries = ((known / 50.0 / cost::TABLE_ENTRY) as usize).min(MAX_ENTRIES);
        if seconds < known
            && entries > QUICK_ENTRIES
            && let Ok(automaton) = Automaton::new(&task.plan, entries, budget)
        {
            offers.extend(tabulated(&task, automaton));
        }
        first_answer(offers, seconds, &task)
    };
    Ok(Job { seconds, bytes, method, rewrites, splits: false, run: Box::new(run) })
}

/// The plan in the form that the kernels take, if it is one for them.
fn rewritten<'a>(plan: &'a Plan, budget: &Budget) -> Result<Variant<'a>, Stop> {
    let far = plan.region.low.iter().chain(&plan.region.high).any(|at| at.unsigned_abs() > 1 << 60);
    let unfit = match plan.order {
        _ if plan.history.is_some() => Some("it must remember where the path has been"),
        Order::Ranked(_) | Order::Cyclic if plan.length.is_none() => {
            Some("no direction is one that every move advances in")
        }
        _ if plan.region.is_empty() => Some("there is no cell to sweep"),
        _ if far || plan.region.cells() > 1 << 60 => Some("the cells that paths may reach do not fit a box"),
        _ if plan.reads(Reads::SETS) => Some("its states hold sets or lists"),
        _ if plan.depth() > WORKER_DEPTH / 4 => Some("a rule is very deeply nested"),
        _ => None,
    };
    if let Some(reason) = unfit {
        return Err(Stop::declined(reason));
    }

    let mut variant = Variant::of(plan);
    // Exact counts are longest on the far cells, which repays a test of every cell.
    if plan.counts_exactly() && plan.length.is_none() && plan.axes() == 2 && plan.region.cells() >= FEWEST_TO_CLIP {
        variant.stop_short_of_the_ends();
    }
    variant.drop_implied_registers(budget);
    variant.use_running_sums(budget);
    Ok(variant)
}

/// The offers of the kernels that work from an automaton.
fn tabulated(task: &Task<'_>, automaton: Automaton) -> Vec<Offer> {
    let automaton = Arc::new(automaton);
    let by_cells = if task.plan.costs() == 0 { cells::offers(task, &automaton) } else { Vec::new() };
    by_cells.into_iter().chain(states::offer(task, &automaton)).collect()
}

/// The place of the quickest offer among those that fit the memory, or among all if none does.
fn cheapest(offers: &[Offer], budget: &Budget) -> usize {
    let price = |place: usize| (offers[place].bytes > budget.memory_left() as f64, offers[place].seconds);
    (0..offers.len()).fold(0, |best, place| if price(place) < price(best) { place } else { best })
}

/// A kernel that meets a rule that may fail gives way to the next, unless that one is far slower than was promised.
fn first_answer(mut offers: Vec<Offer>, promised: f64, task: &Task<'_>) -> Result<Tally, Stop> {
    let mut outcome = Err(Stop::declined("its tracks and facts have too many values"));
    while !offers.is_empty() {
        let offer = offers.remove(cheapest(&offers, task.budget));
        if offer.seconds > (100.0 * promised).max(60.0) {
            break;
        }
        outcome = (offer.run)(task);
        if !matches!(outcome, Err(Stop::Declined(_))) {
            break;
        }
    }
    outcome
}

/// Whether the vector kernels can work on so many bytes.
fn window_fits(bytes: f64) -> bool {
    bytes < MAX_WINDOW_BYTES && is_addressable(bytes)
}

/// Declines, so that `graph` can tell whether any path meets the error.
fn rule_may_fail() -> Stop {
    Stop::declined("a rule can fail")
}

/// `count` things, as in "1 state" and "2.5e9 cells".
fn counted(count: f64, thing: &str) -> String {
    let number = if count < 1e6 { format!("{count:.0}") } else { format!("{count:.1e}") };
    format!("{number} {thing}{}", if count == 1.0 { "" } else { "s" })
}
