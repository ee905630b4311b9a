//! Moves the cut across the graph, a phase at a time.

use super::blocks::{Block, CutTable, Row};
use super::counting::Counting;
use super::cut::WHOLE;
use super::growth::{HELD, bytes_of};
use super::program::RowProgram;
use super::regroup::{NewBlock, Regrouping};
use super::repeats;
use super::schedule::{Phase, SlotSchedule};
use super::sites::SiteGraph;
use super::step::Step;
use super::tile::{TileJob, tile_columns};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::BLOCK_WORK;
use crate::engine::common::costs::{frontier as cost, work};
use crate::engine::common::job::Stop;
use crate::expr::Value;
use crate::host::{Budget, parallel, sorted_order};

/// With fewer states, resting slots saves nothing.
pub(super) const LEAST_TO_REST: usize = 128;
/// Fewer rows to follow, or lanes to add, are not worth a thread.
const THREAD_ROWS: usize = 8_000;
const THREAD_LANES: usize = 60_000;

/// Whole paths that agree in their sums.
pub(super) struct WholePaths {
    pub sums: i64,
    pub costs: i64,
    pub amount: Value,
}

/// One sweep across the whole graph, with one kind of number.
pub(super) struct Pass<'a> {
    pub graph: &'a SiteGraph,
    pub schedule: &'a SlotSchedule,
    pub counting: Counting,
    pub budget: &'a Budget,
}

impl Pass<'_> {
    /// The whole paths, by their sums. Those whose amount is 0 may be missing, and those listed may be no paths at all.
    pub fn run(&self) -> Result<Vec<WholePaths>, Stop> {
        let one = if let Counting::Residues(ring, _) = self.counting { ring.modulus.of(1) } else { 1 };
        let mut table = CutTable::of_rows(vec![Row::default()], vec![one], self.budget.empty_reservation(HELD));
        let mut site = 0;
        for repeat in &self.graph.repeats {
            table = self.advance(table, site, repeat.sites.start)?;
            table = repeats::skip(self, &table, repeat)?;
            site = repeat.sites.start;
        }

        let table = self.advance(table, site, self.graph.sites.len())?;
        let whole = table.entries().filter(|(row, _)| row.cut.flags() & WHOLE != 0);
        Ok(whole
            .map(|(row, limbs)| WholePaths { sums: row.cut.sums, costs: row.costs, amount: Counting::value(limbs) })
            .collect())
    }

    pub fn step(&self, site: usize) -> Step<'_> {
        Step::new(self.graph, self.schedule, &self.counting, site)
    }

    /// Takes the steps from `site` up to `end`, and leaves no slot resting.
    fn advance(&self, mut table: CutTable, mut site: usize, end: usize) -> Result<CutTable, Stop> {
        while site < end || !table.resting.is_empty() {
            let states = table.states();
            let may_rest = site < end && states >= LEAST_TO_REST && !self.graph.has_costs;
            let resting = may_rest.then(|| self.schedule.resting_phase(site, &table.resting)).flatten();
            let plain = || Phase { resting: Vec::new(), end: site + (LEAST_TO_REST / states.max(1)).clamp(1, 8) };
            let mut phase = resting.unwrap_or_else(plain);
            phase.end = phase.end.min(end);

            let steps: Vec<_> = (site..phase.end).map(|site| self.step(site)).collect();
            site = phase.end;
            table = self.run_phase(&table, phase, &steps)?;
            self.budget.advance(steps.len() as u64, work(cost::STEP) * steps.len() as u64)?;
        }
        Ok(table)
    }

    /// As many threads as have `each` of the `work`.
    fn threads_for(&self, work: usize, each: usize) -> usize {
        self.budget.threads.min(1 + work / each)
    }

    /// The program of the steps for each block. It puts the largest blocks first, so that threads finish together.
    fn compile(&self, blocks: &mut Vec<NewBlock>, steps: &[Step<'_>]) -> Result<Vec<RowProgram>, Stop> {
        let order = sorted_order(blocks.len(), &|a, b| blocks[b].rows.len().cmp(&blocks[a].rows.len()), self.budget)?;
        *blocks = order.into_iter().map(|block| std::mem::take(&mut blocks[block])).collect();

        let rows: usize = blocks.iter().map(|block| block.rows.len()).sum();
        parallel::map(self.threads_for(rows * steps.len(), THREAD_ROWS), blocks.len(), |block| {
            self.budget.spend(BLOCK_WORK)?;
            RowProgram::new(&blocks[block], steps, self.budget)
        })
    }

    /// The table after the steps of one phase.
    fn run_phase(&self, old: &CutTable, phase: Phase, steps: &[Step<'_>]) -> Result<CutTable, Stop> {
        let Self { counting, budget, .. } = self;
        let mut regrouping = Regrouping::new(old, &phase.resting, budget)?;
        let programs = self.compile(&mut regrouping.blocks, steps)?;
        let Regrouping { blocks, targets, .. } = &regrouping;

        // Each block is cut into tiles, whose counts have enough limbs for the most that any can grow.
        let growth = programs.iter().fold(1.0, |most: f64, program| most.max(program.growth));
        let limbs = counting.limbs(old.bits + growth.log2().ceil() as u32).max(old.limbs);
        let mut jobs = Vec::new();
        let mut tile_counts = Vec::new();
        for (block, program) in blocks.iter().zip(&programs) {
            let (words, before) = (block.words.len(), jobs.len());
            if !program.rows.is_empty() {
                let columns = tile_columns(program, limbs);
                let tiles = (0..words).step_by(columns).map(|first| first..words.min(first + columns));
                jobs.extend(tiles.map(|columns| TileJob {
                    old,
                    targets,
                    block,
                    program,
                    columns,
                    counting,
                    limbs,
                    budget,
                }));
            }
            tile_counts.push(jobs.len() - before);
        }

        let count_bytes: u64 = jobs.iter().map(TileJob::result_bytes).sum();
        let mut memory = budget.reserve(count_bytes, HELD)?;
        let run = |job: usize| -> Fallible<_> {
            budget.spend(BLOCK_WORK)?;
            let _scratch = budget.reserve(jobs[job].scratch_bytes(), HELD)?;
            jobs[job].run()
        };
        let tiles = parallel::map(self.threads_for((count_bytes / 8) as usize, THREAD_LANES), jobs.len(), run)?;

        // The tiles go back to their blocks. A block that no path leaves has none, and is dropped.
        let bits = tiles.iter().map(|tile| tile.bits).max().unwrap_or(0);
        let (mut tiles, mut blocks) = (tiles.into_iter(), Vec::new());
        for ((block, program), count) in regrouping.blocks.into_iter().zip(programs).zip(tile_counts) {
            drop(program.memory);
            if count > 0 {
                memory.grow(bytes_of(program.rows.len() + block.words.len(), size_of::<Row>()))?;
                blocks.push(Block {
                    rows: program.rows,
                    words: block.words,
                    tiles: tiles.by_ref().take(count).collect(),
                });
            }
        }
        Ok(CutTable { resting: phase.resting, blocks, limbs, bits, _memory: memory })
    }
}
