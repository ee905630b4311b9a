//! The kernel that takes any rules: it moves whole lines of states at a time, in vector lanes.
//!
//! The states are a box, with a dimension for each axis, the moves made and each register. A [`layout`] picks the
//! dimension that runs along the lanes. A move then takes a line to another line, shifted, and whatever it reads of a
//! lane is worked out by a small [`program`] on words of 32 or 64 bits.

mod algebra;
mod bits;
mod cases;
mod checks;
mod doubles;
mod ends;
mod landings;
mod layout;
mod levels;
mod line_worker;
mod listed;
mod machine;
mod normal_form;
mod paths;
mod price;
mod program;
mod rules;
mod slides;
mod store;
mod stretch;
mod strip_worker;
mod tables;
mod terms;
mod vectors;
mod weights;
mod word;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::collectors::{Collectors, Digits};
use super::relay::Relay;
use super::{Offer, Task, counted};
use crate::engine::Tally;
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::{Stop, is_addressable};
use crate::engine::common::residues::Moduli;
use crate::expr::{self, Batch, Expr};
use crate::host::parallel;
use crate::number::Modulus;
use crate::plan::starts_as_moves;
use algebra::{Algebra, Amounts};
use ends::Sink;
use layout::Layout;
use machine::Machine;
use paths::VECTOR;
use rules::Rules;
use strip_worker::StripWorker;
use terms::Code;
use word::Word;

/// All that the threads of a sweep share.
struct Sweep {
    rules: Rules,
    layout: Layout,
    code: Code,
    checks: Vec<Expr>,
    /// Whether a word has 64 bits.
    is_wide: bool,
    sums: Sums,
    start_times: Range<i64>,
    /// The dimensions that the goal reads.
    observed: Vec<usize>,
    axes: usize,
    state_width: usize,
    /// The work of visiting a line, and of each [`VECTOR`] lanes of it.
    line_work: u64,
    vector_work: u64,
}

/// How the passes of a sweep, one for each modulus, are spread over threads.
#[derive(Clone, Copy)]
struct Threads {
    /// So many passes run side by side, each on so many threads.
    passes: usize,
    each: usize,
}

/// What a sweep adds up.
#[derive(Clone, Copy, PartialEq)]
enum Sums {
    /// Nothing: it finds the best scores, or which states are reached.
    None,
    Bits,
    /// The weights grow by at most this factor a move.
    Doubles(f64),
    /// Residues modulo the plan's modulus, or modulo so many narrow primes.
    Residues(usize),
}

/// The bytes of a state that is one bit.
const BIT: f64 = 0.125;

pub(super) fn offer(task: &Task<'_>) -> Result<Offer, Stop> {
    let (plan, budget) = (&*task.plan, task.budget);
    let moves = slides::plain_moves(plan, budget)?;
    let rules = Rules::new(plan, &moves, budget)?;
    let is_scored = rules.scoring.is_some();
    let mut sums = match () {
        () if plan.goal.sums.is_empty() => Sums::None,
        () if doubles::suit(plan, &rules, &moves) => Sums::Doubles(doubles::growth(plan, &moves)),
        () => Sums::Residues(task.moduli()?.list.len()),
    };
    let words = if is_scored && sums != Sums::None { 2.0 } else { 1.0 };
    let largest = rules.scoring.as_ref().map_or(0, |scoring| 2 * scoring.offset as u64).max(match sums {
        Sums::Doubles(_) => u64::MAX,
        Sums::Residues(_) => plan.modulus.map_or(0, Modulus::get),
        _ => 0,
    });
    let width = |largest: u64| if largest < 1 << 31 { 1.0 } else { 2.0 };

    let may_pack = sums == Sums::None && !is_scored;
    let (layout, is_packed) = price::best_layout(&rules, plan, 4.0 * words * width(largest), may_pack, budget)?;
    let threads = task.threads_for(rules.states() * cost::LANE_JOIN * (1 + rules.moves.len()) as f64);
    let threads = if matches!(sums, Sums::Residues(8..)) && !is_scored { 1 } else { threads };
    let state_bytes = if is_packed { BIT } else { 4.0 * words * width(largest) };
    let layout = layout.with_strips(&rules, state_bytes, threads, budget.overrides.kernel.is_some());
    let code = Code::new(&rules, &layout, budget)?;
    let mut width = width(largest.max(code.program.peak).max(code.largest_factor).max(code.largest_distance));
    let mut state_bytes = 4.0 * words * width;
    if is_packed && code.moves.iter().all(|term| !term.scatters()) {
        (sums, width, state_bytes) = (Sums::Bits, 2.0, BIT);
    }

    let checks = checks::checks(plan, task.original, &moves);
    let mut line = price::cost_of(&code, &rules, &layout, state_bytes, width);
    line.lane += checks.iter().map(|test| cost::CHECKED_STATE + cost::CHECKED_NODE * f64::from(test.size)).sum::<f64>();
    let is_observed =
        |dimension: &usize| plan.goal.exprs().any(|expr| expr.uses(&rules.dimensions[*dimension].leaf.op));
    let mut sweep = Sweep {
        start_times: layout.times_of_starts(&rules, &plan.start_box()),
        observed: (0..rules.dimensions.len()).filter(is_observed).collect(),
        is_wide: width > 1.0,
        sums,
        axes: plan.axes(),
        state_width: plan.state_width(),
        line_work: work(line.line),
        vector_work: work(line.lane * VECTOR as f64),
        rules,
        layout,
        code,
        checks,
    };

    let passes =
        if let Sums::Residues(primes) = sums { (31 * primes).div_ceil(sweep.prime_bits() as usize) } else { 1 };
    let alone = line.seconds(&sweep.rules, &sweep.layout) + cost::END_RESIDUE * sweep.told_ends(task);
    let threads = task.threads_for(alone * passes as f64);
    let threads = match passes >= 2 * threads || sweep.layout.strips.is_none() {
        true => Threads { passes: threads.min(passes), each: 1 },
        false => Threads { passes: 1, each: threads.min(sweep.layout.strip_count() as usize) },
    };
    let shared = if threads.each > 1 { cost::PIPELINE_FACTOR / threads.each as f64 } else { 1.0 };
    let rounds = match sums {
        Sums::Doubles(growth) => sweep.passes_in_doubles(growth),
        _ if sweep.tries_a_word_first() => 1,
        _ => passes.div_ceil(threads.passes),
    };
    let seconds = (cost::LINES_SETUP + alone * shared) * rounds as f64;
    let bytes = sweep.bytes(state_bytes, threads);

    let method =
        format!("moves whole lines of states in vector lanes, on at most {}", counted(sweep.rules.states(), "state"));
    let run = move |task: &Task<'_>| {
        let _window = task.budget.reserve(bytes as u64, "the sweep's window")?;
        if !is_addressable(bytes) {
            return Err(Stop::declined("its states have too many values for a dense table"));
        }
        checks::check_starts(&task.plan, task.budget)?;
        sweep.code.program.complete(task.budget)?;
        sweep.tally(task, threads)
    };
    Ok(Offer { kernel: "lines", seconds, bytes, method, run: Box::new(run) })
}

/// What the cost of any path is taken from to give a score above 0, if such scores fit a narrow word.
pub(super) fn narrow_score_offset(task: &Task<'_>) -> Option<i64> {
    let (plan, budget) = (&*task.plan, task.budget);
    let (moves, starts) = (slides::plain_moves(plan, budget).ok()?, starts_as_moves(plan, budget).ok()?);
    Some(rules::scoring(plan, &moves, &starts).ok()??.offset).filter(|offset| *offset < 1 << 30)
}

impl Sweep {
    fn tally(&self, task: &Task<'_>, threads: Threads) -> Result<Tally, Stop> {
        let (plan, budget) = (&*task.plan, task.budget);
        let levels: i64 = (0..self.layout.strip_count().min(1 << 20)).map(|strip| self.layout.time_count(strip)).sum();
        if let Sums::Doubles(growth) = self.sums {
            budget.begin("sweeping the grid", levels as u64 * self.passes_in_doubles(growth) as u64);
            return self.tally_in_doubles(task, growth, threads.each);
        }
        if self.tries_a_word_first() {
            let (limit, is_capped) = (if self.is_wide { i64::MAX } else { i32::MAX.into() }, AtomicBool::new(false));
            budget.begin("sweeping the grid", levels as u64);
            let tally = Collectors::tally(plan, Digits::Limbs(64), budget, |collectors| {
                self.pass(task, Amounts::Capped(limit), threads.each.max(threads.passes), &|state, costs, amount| {
                    is_capped.fetch_or(amount == limit, Relaxed);
                    Ok(collectors.add_accepted(0, state, costs, amount as u64)?)
                })
            })?;
            if !is_capped.into_inner() {
                return Ok(tally);
            }
        }

        let moduli = Moduli::new(task.original, self.prime_bits(), task.path_bits, budget)?;
        budget.begin("sweeping the grid", levels as u64 * moduli.list.len() as u64);
        Collectors::tally(plan, Digits::Residues(&moduli), budget, |collectors| {
            let pass = |which: usize| {
                let amounts = match self.sums {
                    Sums::Bits => Amounts::Bits,
                    Sums::None if self.rules.scoring.is_some() => Amounts::None,
                    Sums::None => Amounts::Residues(Modulus::new(1)),
                    _ => Amounts::Residues(moduli.list[which]),
                };
                self.pass(task, amounts, threads.each, &|state, costs, amount| {
                    Ok(collectors.add_accepted(which, state, costs, amount.max(1) as u64)?)
                })
            };
            parallel::map(threads.passes, moduli.list.len(), pass).map(drop)
        })
    }

    /// The best paths are mostly far fewer than the bound on all paths, so their count may well fit a word.
    fn tries_a_word_first(&self) -> bool {
        let is_plain = self.rules.all().all(|rule| rule.factors.is_empty());
        matches!(self.sums, Sums::Residues(3..)) && self.rules.scoring.is_some() && is_plain
    }

    /// Products are quick only below what floating point holds.
    fn prime_bits(&self) -> u32 {
        match self.is_wide {
            false => 31,
            true if self.rules.moves.iter().chain([&self.rules.arrival]).all(|rule| rule.factors.is_empty()) => 62,
            true => 49,
        }
    }

    fn pass(&self, task: &Task<'_>, amounts: Amounts, threads: usize, sink: &Sink<'_>) -> Result<(), Stop> {
        let algebra = Algebra { is_scored: self.rules.scoring.is_some(), amounts, arch: expr::vectors(task.budget) };
        match self.is_wide {
            true => self.pass_in::<i64>(task, algebra, threads, sink),
            false => self.pass_in::<i32>(task, algebra, threads, sink),
        }
    }

    fn pass_in<T: Word>(&self, task: &Task<'_>, algebra: Algebra, threads: usize, sink: &Sink<'_>) -> Result<(), Stop> {
        Relay::run(threads, self.layout.strip_count() as usize, &|relay| {
            let mut worker = StripWorker::<T>::new(self, &task.plan, algebra, sink, task.budget);
            while let Some(leg) = relay.next_leg() {
                worker.run(&leg)?;
            }
            worker.finish()
        })
    }

    /// Whether a state with this score and amount has paths.
    fn is_reached(&self, (score, amount): (i64, i64)) -> bool {
        if self.rules.scoring.is_some() { score != 0 } else { amount != 0 }
    }

    /// The costs that a score stands for. A held register is put into the state.
    fn decode(&self, score: i64, state: &mut [i64]) -> Vec<i64> {
        self.rules.scoring.as_ref().map_or(Vec::new(), |scoring| scoring.decode(score, &mut state[self.axes + 1..]))
    }

    /// How many moves a line may pull. Bits are always pushed.
    fn notes_per_line(&self) -> usize {
        if self.sums == Sums::Bits { 0 } else { self.code.moves.iter().filter(|term| term.is_plain()).count() }
    }

    /// How many lines of ends are added up at once: one for each position that the goal tells apart in a level.
    fn end_lines(&self) -> f64 {
        let told = self.layout.outer.iter().filter(|dimension| self.observed.contains(dimension));
        told.map(|&dimension| self.layout.extent(dimension) as f64).product()
    }

    /// About how many sums the goal is handed.
    fn told_ends(&self, task: &Task<'_>) -> f64 {
        let ends = task.plan.end_box();
        let size = |&dimension: &usize| match dimension < self.axes {
            true => ends.side(dimension) as f64,
            false => self.rules.dimensions[dimension].range.size() as f64,
        };
        self.observed.iter().map(size).product()
    }

    fn bytes(&self, state_bytes: f64, threads: Threads) -> f64 {
        let (layout, program) = (&self.layout, &self.code.program);
        let machine = if self.is_wide { Machine::<i64>::bytes } else { Machine::<i32>::bytes };
        let lines = (self.end_lines() + 4.0) * layout.lanes() as f64 * state_bytes;
        let rules = machine(program, layout.lanes())
            + 2.0 * Batch::bytes(self.code.columns.iter().chain(&self.checks)).min(1 << 23) as f64;
        // Memory that is never written is never taken.
        let notes = self.notes_per_line() as f64;
        let rings = f64::from(u8::from(notes > 0.0) + u8::from(notes < self.code.moves.len() as f64));
        let rings =
            rings * store::ring_bytes(layout, state_bytes) + 24.0 * notes * layout.lines() * layout.ring() as f64;
        let waiting = layout.strips.map_or(0.0, |strips| {
            let across = layout.lines() * layout.lanes() as f64 / layout.extent(strips.dimension) as f64;
            let lines = if Some(strips.dimension) == layout.lane { across } else { across / layout.lanes() as f64 };
            layout.time_count(strips.count / 2) as f64 * (across * strips.halo as f64 * state_bytes + 32.0 * lines)
        });
        threads.passes as f64 * (threads.each as f64 * (rings + lines + rules) + waiting)
    }
}
