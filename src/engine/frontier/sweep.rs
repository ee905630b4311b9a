//! Moves the cut across the network, a phase at a time.

use super::counting::Counting;
use super::cut::WHOLE;
use super::lanes::{TileJob, tile_columns};
use super::layout::{Layout, Phase};
use super::network::Network;
use super::program::Program;
use super::regroup::Regrouping;
use super::step::Step;
use super::strip;
use super::table::{Block, Row, Table};
use crate::diagnostic::Fallible;
use crate::engine::common::job::Stop;
use crate::expr::Value;
use crate::host::parallel;
use crate::host::{Budget, Reservation};

pub(super) const HELD: &str = "the ways in which a path can cross the grid";

/// With fewer states, resting slots saves nothing.
const LEAST_TO_REST: usize = 128;
/// Fewer rows to follow, or lanes to add, are not worth a thread.
const THREAD_ROWS: usize = 8_000;
const THREAD_LANES: usize = 60_000;

/// Whole paths that agree in their sums.
pub(super) struct Outcome {
    pub sums: i64,
    pub costs: i64,
    pub amount: Value,
}

pub(super) struct Sweep<'a> {
    pub network: &'a Network,
    pub layout: &'a Layout,
    pub counting: Counting,
    pub budget: &'a Budget,
}

impl Sweep<'_> {
    /// An outcome whose amount is 0 may be missing, or may have no paths.
    pub fn run(&self) -> Result<Vec<Outcome>, Stop> {
        let one = if let Counting::Residues(ring, _) = self.counting { ring.modulus.of(1) } else { 1 };
        let mut table = Table::of_rows(vec![Row::default()], vec![one], self.budget.empty_reservation(HELD));
        let mut site = 0;
        for repeat in &self.network.repeats {
            table = self.advance(table, site, repeat.sites.start)?;
            table = strip::repeat(self, &table, repeat)?;
            site = repeat.sites.start;
        }
        let table = self.advance(table, site, self.network.sites.len())?;
        let whole = table.entries().filter(|(row, _)| row.cut.flags() & WHOLE != 0);
        Ok(whole
            .map(|(row, limbs)| Outcome { sums: row.cut.sums, costs: row.costs, amount: Counting::value(limbs) })
            .collect())
    }

    pub fn step(&self, site: usize) -> Step<'_> {
        Step::new(self.network, self.layout, &self.counting, site)
    }

    /// Takes the steps from `site` up to `end`, and leaves no slot resting.
    fn advance(&self, mut table: Table, mut site: usize, end: usize) -> Result<Table, Stop> {
        while site < end || !table.resting.is_empty() {
            let states = table.states();
            let may_rest = site < end && states >= LEAST_TO_REST && !self.network.has_costs;
            let resting = may_rest.then(|| self.layout.resting_phase(site, &table.resting)).flatten();
            let plain = || Phase { resting: Vec::new(), end: site + (LEAST_TO_REST / states.max(1)).clamp(1, 8) };
            let mut phase = resting.unwrap_or_else(plain);
            phase.end = phase.end.min(end);
            let steps: Vec<_> = (site..phase.end).map(|site| self.step(site)).collect();
            site = phase.end;
            table = self.run_phase(&table, phase, &steps)?;
            self.budget.advance(steps.len() as u64, crate::host::UNMEASURED)?;
        }
        Ok(table)
    }

    fn run_phase(&self, old: &Table, phase: Phase, steps: &[Step<'_>]) -> Result<Table, Stop> {
        let Self { counting, budget, .. } = self;
        let threads = |work: usize, each: usize| budget.threads.min(1 + work / each);
        let mut regrouping = Regrouping::new(old, &phase.resting, budget)?;
        regrouping.blocks.sort_by_key(|block| std::cmp::Reverse(block.rows.len()));
        let Regrouping { blocks, targets, .. } = &regrouping;
        let rows: usize = blocks.iter().map(|block| block.rows.len()).sum();
        let compile = |block: usize| Program::new(&blocks[block], steps, budget);
        let programs = parallel::map(threads(rows * steps.len(), THREAD_ROWS), blocks.len(), compile)?;

        let growth = programs.iter().fold(1.0, |most: f64, program| most.max(program.growth));
        let limbs = counting.limbs(old.bits + growth.log2().ceil() as u32).max(old.limbs);
        let mut jobs = Vec::new();
        let mut tile_counts = Vec::new();
        for (block, program) in blocks.iter().zip(&programs) {
            let (words, before) = (block.words.len(), jobs.len());
            if !program.rows.is_empty() {
                let columns = tile_columns(program, limbs);
                let tiles = (0..words).step_by(columns).map(|first| first..words.min(first + columns));
                jobs.extend(tiles.map(|columns| TileJob { old, targets, block, program, columns, counting, limbs }));
            }
            tile_counts.push(jobs.len() - before);
        }
        let count_bytes: usize = jobs.iter().map(TileJob::result_bytes).sum();
        let mut memory = budget.reserve(count_bytes as u64, HELD)?;
        let run = |job: usize| -> Fallible<_> {
            budget.check_time()?;
            let _scratch = budget.reserve(jobs[job].scratch_bytes() as u64, HELD)?;
            Ok(jobs[job].run(budget.portable))
        };
        let tiles = parallel::map(threads(count_bytes / 8, THREAD_LANES), jobs.len(), run)?;

        let bits = tiles.iter().map(|tile| tile.bits).max().unwrap_or(0);
        let (mut tiles, mut blocks) = (tiles.into_iter(), Vec::new());
        for ((block, program), count) in regrouping.blocks.into_iter().zip(programs).zip(tile_counts) {
            drop(program.memory);
            if count > 0 {
                memory.grow(((program.rows.len() + block.words.len()) * size_of::<Row>()) as u64)?;
                blocks.push(Block {
                    rows: program.rows,
                    words: block.words,
                    tiles: tiles.by_ref().take(count).collect(),
                });
            }
        }
        Ok(Table { resting: phase.resting, blocks, limbs, bits, _memory: memory })
    }
}

/// Keeps growing tables within the limits, looking at the budget only now and then.
pub(super) struct Meter {
    pub memory: Reservation,
    budget: Budget,
    reserved: usize,
    work: usize,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { memory: budget.empty_reservation(HELD), budget: budget.clone(), reserved: 0, work: 0 }
    }

    /// After `work` more cuts were looked at, when the tables number `cuts` of them and take `bytes`.
    #[inline]
    pub fn note(&mut self, work: usize, cuts: usize, bytes: usize) -> Result<(), Stop> {
        self.work = self.work.saturating_add(work);
        if self.work > 1 << 13 || bytes > self.reserved {
            if cuts > 1 << 30 {
                return Err(Stop::declined("a path can cross the grid in too many ways"));
            }
            (self.work, self.reserved) = (0, bytes + bytes / 16 + 4096);
            self.memory.resize(self.reserved as u64)?;
            self.budget.check_time()?;
        }
        Ok(())
    }
}
