//! The tree of all paths, and the three things that are done with it: sampling it, cutting it up, and exploring it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::engine::common::job::Stop;
use crate::host::Budget;
use crate::host::parallel;

const LEAST_DESCENTS: f64 = 24.0;
/// A tree of more nodes needs no closer look.
const HOPELESS: f64 = 1e18;

/// A place in the tree. At the root, the options are the starts.
pub(super) trait Cursor {
    fn options(&mut self) -> Result<usize, Stop>;
    /// Goes down by an option, unless no path that matters lies there.
    fn enter(&mut self, option: usize) -> Result<bool, Stop>;
    fn leave(&mut self);
    /// Counts the path so far `times` times, if it counts.
    fn record(&mut self, times: u64) -> Result<(), Stop>;

    fn symmetries(&self) -> usize {
        0
    }

    /// What a symmetry that keeps the path so far makes of an option.
    fn image(&self, _symmetry: usize, option: usize) -> usize {
        option
    }
}

/// A subtree, which stands for `times` alike ones.
struct Branch {
    options: Vec<usize>,
    times: u64,
    /// Those that keep it.
    symmetries: Vec<usize>,
}

/// Records every path, with a cursor on each thread, and gives what each has found.
pub(super) fn search<C: Cursor, T: Send>(
    cursor: impl Fn() -> C + Sync,
    threads: usize,
    budget: &Budget,
    found: impl Fn(C) -> T + Sync,
) -> Result<Vec<T>, Stop> {
    let mut first = cursor();
    let branches = branches(&mut first, 128 * threads.min(64), budget)?;
    budget.begin("trying the paths", branches.len() as u64);
    let (taken, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let pause = || Ok(budget.check_time().map(|()| !failed.load(Relaxed))?);
    let mut all = parallel::map(threads, threads, |_| {
        let mut cursor = cursor();
        while let Some(branch) = branches.get(taken.fetch_add(1, Relaxed)).filter(|_| !failed.load(Relaxed)) {
            let explored =
                explore(&mut cursor, branch, &pause).and_then(|()| Ok(budget.advance(1, crate::host::UNMEASURED)?));
            explored.inspect_err(|_| failed.store(true, Relaxed))?;
        }
        Ok::<_, Stop>(found(cursor))
    })?;
    all.push(found(first));
    Ok(all)
}

/// Cuts the tree into about `wanted` branches or more, and records the paths that are too short to be in one.
fn branches(cursor: &mut impl Cursor, wanted: usize, budget: &Budget) -> Result<Vec<Branch>, Stop> {
    let mut branches = vec![Branch { options: Vec::new(), times: 1, symmetries: (0..cursor.symmetries()).collect() }];
    for _ in 0..48 {
        if branches.len() >= wanted {
            break;
        }
        for branch in std::mem::take(&mut branches) {
            budget.check_time()?;
            within(cursor, &branch, |cursor| {
                cursor.record(branch.times)?;
                for option in 0..cursor.options()? {
                    let images = branch.symmetries.iter().map(|symmetry| cursor.image(*symmetry, option));
                    if images.clone().any(|image| image < option) {
                        continue;
                    }
                    let keeping = branch.symmetries.iter().zip(images).filter(|(_, image)| *image == option);
                    let symmetries: Vec<usize> = keeping.map(|(symmetry, _)| *symmetry).collect();
                    // With the identity they are a group, so this is the size of the option's orbit.
                    let times = branch.times * ((branch.symmetries.len() + 1) / (symmetries.len() + 1)) as u64;
                    if cursor.enter(option)? {
                        cursor.leave();
                        branches.push(Branch { options: [&branch.options[..], &[option]].concat(), times, symmetries });
                    }
                }
                Ok(())
            })?;
        }
    }
    Ok(branches)
}

fn within<C: Cursor>(
    cursor: &mut C,
    branch: &Branch,
    work: impl FnOnce(&mut C) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut depth = 0;
    while depth < branch.options.len() && cursor.options()? > 0 && cursor.enter(branch.options[depth])? {
        depth += 1;
    }
    if depth == branch.options.len() {
        work(cursor)?;
    }
    (0..depth).for_each(|_| cursor.leave());
    Ok(())
}

/// Records every path of the branch. `pause` is called now and then, and says whether to go on.
#[inline(always)]
fn explore(cursor: &mut impl Cursor, branch: &Branch, pause: &dyn Fn() -> Result<bool, Stop>) -> Result<(), Stop> {
    within(cursor, branch, |cursor| {
        cursor.record(branch.times)?;
        let (mut above, mut options, mut entered) = (Vec::new(), 0..cursor.options()?, 0_u32);
        loop {
            while let Some(option) = options.next() {
                if cursor.enter(option)? {
                    cursor.record(branch.times)?;
                    above.push(std::mem::replace(&mut options, 0..cursor.options()?));
                    entered = entered.wrapping_add(1);
                    if entered % 4096 == 0 && !pause()? {
                        return Ok(());
                    }
                }
            }
            let Some(rest) = above.pop() else { return Ok(()) };
            options = rest;
            cursor.leave();
        }
    })
}

pub(super) struct Sample {
    /// The estimated number of paths, finished or not, by their moves.
    pub levels: Vec<f64>,
    /// How many nodes had their options listed.
    pub visits: f64,
}

impl Sample {
    pub fn nodes(&self) -> f64 {
        self.levels.iter().sum()
    }
}

/// Estimates the size of the tree from random descents, in about `effort` tries of an option, or fewer if that is plain.
///
/// This is Knuth's method with Grassberger's pruning and enrichment: a descent that stands for more paths than is usual
/// at its depth forks, and one that stands for fewer may stop. Plain descents miss most of a tree with many dead ends.
pub(super) fn sample(cursor: &mut impl Cursor, effort: usize, budget: &Budget) -> Result<Sample, Stop> {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let (mut levels, mut open, mut waiting) = (Vec::<f64>::new(), Vec::new(), Vec::new());
    let (mut tries, mut visits, mut descents) = (0, 0.0, 0.0);
    loop {
        let (mut depth, mut paths) = (0, 1.0);
        (descents, tries) = (descents + 1.0, tries + 1);
        while tries < 8 * effort || depth == 0 {
            open.clear();
            for option in 0..cursor.options()? {
                tries += usize::from(depth > 0 || option % 16 == 0);
                if cursor.enter(option)? {
                    cursor.leave();
                    open.push(option);
                }
            }
            visits += 1.0;
            if !open.is_empty() {
                let below = (paths * open.len() as f64).min(1e100);
                levels.resize(levels.len().max(depth + 1), 0.0);
                levels[depth] += below;
                let forks = (below * descents / levels[depth]).clamp(0.5, open.len() as f64);
                for _ in 0..((forks + random.random::<f64>()) as usize).min(open.len()) {
                    waiting.push((depth, open.swap_remove(random.random_range(0..open.len())), below / forks));
                }
            }
            let Some((from, option, share)) = waiting.pop() else { break };
            (from..depth).for_each(|_| cursor.leave());
            let entered = cursor.enter(option)?;
            (depth, paths) = (from + usize::from(entered), share);
            if !entered {
                break;
            }
        }
        waiting.clear();
        (0..depth).for_each(|_| cursor.leave());
        budget.check_time()?;
        let nodes = levels.iter().sum::<f64>() / descents;
        if tries >= effort || (descents >= LEAST_DESCENTS && !(16.0 * tries as f64..HOPELESS).contains(&nodes)) {
            return Ok(Sample { levels: levels.into_iter().map(|nodes| nodes / descents).collect(), visits });
        }
    }
}
