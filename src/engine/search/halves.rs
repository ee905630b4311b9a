//! Meets in the middle: counts the pairs of a first and a second half that share no cell or edge.
//!
//! The second halves from one node are bits. Each first half is walked backward from that node, and each cell that it
//! takes strikes out the second halves through that cell, hundreds at a time.

use pulp::{Simd, WithSimd};

use super::relaxed::{MarkedArc, NONE, RelaxedGraph};
use super::symmetry::Symmetries;
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::engine::common::costs::traversal::EDGE_WORK;
use crate::engine::common::costs::{search as cost, work};
use crate::host::{Budget, Meter, Reservation, parallel};
use crate::number::widest_vectors;

/// Second halves are listed by recursion, so paths may be no longer than this.
pub(super) const MOST_MOVES: i64 = 250;
/// A block of second halves is so many words, which is one vector.
const WORDS: usize = 4;
const BLOCK: usize = 64 * WORDS;
/// More second halves from one node would not stay in the cache.
const MOST_TAILS: f64 = 3e5;
const HELD: &str = "the second halves of the paths";

type Bits = [u64; WORDS];

/// The best number of moves for the first half, with its seconds and bytes on one thread.
///
/// `levels` are the numbers of paths by their moves, and symmetries divide the work by `alike`. The graph's states must
/// count moves.
pub(super) fn price(graph: &RelaxedGraph, levels: &[f64], alike: f64) -> Option<(u32, f64, f64)> {
    let mut nodes = vec![0.0; levels.len()];
    graph.nodes[1..]
        .iter()
        .filter(|node| (node.depth as usize) < levels.len())
        .for_each(|node| nodes[node.depth as usize] += 1.0);

    // Halves that are bound for the same few cells get in each other's way, so each cell strikes out more blocks.
    let converging = levels.last().is_some_and(|last| levels.iter().any(|level| *level > 2.0 * last));
    let block_seconds = if converging { cost::CONVERGING_BLOCK } else { cost::SPREAD_BLOCK };
    let priced = (0..levels.len()).filter_map(|moves| {
        // About one pair in three is a path.
        let tails = 3.0 * levels[moves..].iter().fold(0.0, |most: f64, level| most.max(*level)) / levels[moves];
        let heads: f64 = levels[..=moves].iter().sum();
        let listing = nodes[moves]
            * (tails * (levels.len() - moves) as f64 * cost::TAIL_MOVE
                + graph.marks as f64 * cost::MEETING_MARK
                + cost::MEETING);
        let seconds = (heads * (cost::HEAD_NODE + tails / BLOCK as f64 * block_seconds) + listing) / alike;
        (tails < MOST_TAILS).then_some((moves as u32, seconds, tails * levels.len() as f64 * 16.0))
    });
    priced.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The number of paths with each ending.
pub(super) fn count(
    graph: &RelaxedGraph,
    symmetries: &Symmetries,
    middle: u32,
    budget: &Budget,
) -> Fallible<Vec<u128>> {
    let _memory = budget.reserve(graph.arcs.len() as u64 * 16 + graph.nodes.len() as u64 * 40, HELD)?;
    let (mut backward, mut some_arc) = (vec![Vec::new(); graph.nodes.len()], vec![0; graph.nodes.len()]);
    let (mut walks, mut meter) = (vec![0.0; graph.nodes.len()], budget.meter());
    walks[0] = 1.0_f64;
    for node in 0..graph.nodes.len() as u32 {
        for index in graph.arcs_of(node) {
            let MarkedArc { to, mark } = graph.arcs[index];
            backward[to as usize].push(MarkedArc { to: node, mark });
            some_arc[to as usize] = index;
            walks[to as usize] += walks[node as usize];
            meter.spend(4 * EDGE_WORK)?;
        }
    }

    // Shorter paths are first halves by themselves.
    let meets = |node: &usize| {
        let node = graph.nodes[*node];
        node.best_rank != NONE && (node.depth == middle || (node.depth < middle && node.ending != NONE))
    };
    // Of the nodes that symmetries map to each other, the first stands for all.
    let orbit = |node: usize| {
        let images = || symmetries.images.iter().map(|images| graph.arcs[images[some_arc[node]] as usize].to as usize);
        let size = (symmetries.images.len() + 1) / (1 + images().filter(|image| *image == node).count());
        images().all(|image| image >= node).then_some((node as u32, size as u128))
    };
    let mut meetings: Vec<_> = (1..graph.nodes.len()).filter(meets).filter_map(orbit).collect();
    // There may be few, of very different sizes. With the largest first, threads and shares get about as much each.
    meetings.sort_by(|a, b| walks[b.0 as usize].total_cmp(&walks[a.0 as usize]));
    budget.part.keep(&mut meetings);

    budget.begin("pairing the halves of the paths", meetings.len() as u64);
    let counts = std::sync::Mutex::new(vec![0; graph.endings.len()]);
    parallel::map(budget.threads, meetings.len(), |meeting| -> Fallible<()> {
        let (node, times) = meetings[meeting];
        let meeting = Meeting::new(graph, &backward, node, graph.nodes[node as usize].depth == middle, budget)?;
        let found = widest_vectors(budget.overrides.portable).dispatch(meeting)?;
        let mut counts = counts.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        found.into_iter().for_each(|(ending, paths)| counts[ending as usize] += times * paths);
        budget.advance(1, work(cost::MEETING + cost::MEETING_MARK * graph.marks as f64))
    })?;
    Ok(counts.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner))
}

/// The second halves from one node, as they are listed.
struct Tails<'a> {
    graph: &'a RelaxedGraph,
    meter: Meter<'a>,
    /// For each mark, whether the half in hand has it; `path` lists those marks.
    used: Vec<bool>,
    path: Vec<u32>,
    /// For each ending, the block that is being filled. All halves in a block have one ending.
    filling: rustc_hash::FxHashMap<u32, u32>,
    /// For each block, its ending and how many halves it has.
    blocks: Vec<(u32, usize)>,
    /// For each mark, the halves that use it, in the blocks that have any.
    through: Vec<Vec<(u32, Bits)>>,
    memory: Reservation,
}

impl Tails<'_> {
    /// Adds the half in hand if it can finish on `node` and, with `go_on`, all that continue it.
    fn list(&mut self, node: u32, go_on: bool) -> Fallible<()> {
        self.meter.spend(work(cost::TAIL_MOVE) * (2 + self.path.len() as u64 / 2))?;
        let ending = self.graph.nodes[node as usize].ending;
        if ending != NONE {
            self.add(ending)?;
        }

        for &MarkedArc { to, mark } in self.graph.arcs[self.graph.arcs_of(node)].iter().filter(|_| go_on) {
            if !std::mem::replace(&mut self.used[mark as usize], true) {
                self.path.push(mark);
                self.list(to, true)?;
                self.path.pop();
                self.used[mark as usize] = false;
            }
        }
        Ok(())
    }

    /// Gives the half in hand a bit, and sets that bit for each of its marks.
    fn add(&mut self, ending: u32) -> Fallible<()> {
        let block = self.filling.entry(ending).or_insert(NONE);
        if self.blocks.get(*block as usize).is_none_or(|(_, halves)| *halves == BLOCK) {
            *block = self.blocks.len() as u32;
            self.memory.grow(96)?;
            self.blocks.push((ending, 0));
        }
        let (block, bit) = (*block, self.blocks[*block as usize].1);
        self.blocks[block as usize].1 += 1;

        for &mark in self.path.iter().filter(|mark| **mark != MarkedArc::UNMARKED) {
            let list = &mut self.through[mark as usize];
            // Blocks are filled side by side, so the list is kept sorted.
            let place = match list.last() {
                Some((last, _)) if *last == block => Ok(list.len() - 1),
                _ => list.binary_search_by_key(&block, |(block, _)| *block),
            };
            if let Err(place) = place {
                self.memory.grow(4 * size_of::<(u32, Bits)>() as u64)?;
                list.insert(place, (block, [0; WORDS]));
            }
            let (Ok(place) | Err(place)) = place;
            list[place].1[bit / 64] |= 1 << (bit % 64);
        }
        Ok(())
    }
}

/// A node at which halves meet, with its second halves.
struct Meeting<'a> {
    node: u32,
    backward: &'a [Vec<MarkedArc>],
    tails: Tails<'a>,
}

/// A node of a first half.
struct Frame<'a> {
    /// The arcs that are left to try from the node before it.
    arcs: std::slice::Iter<'a, MarkedArc>,
    /// The mark by which it was entered.
    mark: usize,
    /// How long the list of what is struck out was before.
    struck: usize,
    /// How many first halves were finished before.
    heads: u64,
}

impl<'a> Meeting<'a> {
    fn new(
        graph: &'a RelaxedGraph,
        backward: &'a [Vec<MarkedArc>],
        node: u32,
        go_on: bool,
        budget: &'a Budget,
    ) -> Fallible<Self> {
        let mut tails = Tails {
            graph,
            meter: budget.meter(),
            memory: budget.reserve(graph.marks as u64 * 25, HELD)?,
            used: vec![false; graph.marks],
            path: Vec::new(),
            filling: rustc_hash::FxHashMap::default(),
            blocks: Vec::new(),
            through: vec![Vec::new(); graph.marks],
        };

        // What every first half uses, no second half may.
        let shared =
            |arcs: &[MarkedArc]| arcs.iter().all(|arc| arc.mark == arcs[0].mark).then(|| arcs[0].mark as usize);
        let certain = [shared(&graph.arcs[graph.arcs_of(0)]), shared(&backward[node as usize])];
        certain.iter().flatten().for_each(|mark| tails.used[*mark] = true);
        tails.list(node, go_on)?;
        tails.used.fill(false);
        Ok(Self { node, backward, tails })
    }
}

impl WithSimd for Meeting<'_> {
    /// Endings, each with a number of paths.
    type Output = Fallible<Vec<(u32, u128)>>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let Tails { mut used, blocks, through, mut meter, .. } = self.tails;
        // For each block, `alive` has the second halves that the first half in hand allows, and `lost` counts the pairs
        // that clash. `struck` is a stack of what each mark took out of `alive`.
        let (mut alive, mut lost) = (vec![[u64::MAX; WORDS]; blocks.len()], vec![0_u64; blocks.len()]);
        let mut struck = vec![[0; WORDS]; through.iter().map(Vec::len).sum()];
        let (mut heads, mut top) = (0_u64, 0);
        let mut arcs = self.backward[self.node as usize].iter();
        let mut frames: Vec<Frame<'_>> = Vec::new();

        while !blocks.is_empty() {
            if let Some(&MarkedArc { to, mark }) = arcs.next() {
                let mark = mark as usize;
                if std::mem::replace(&mut used[mark], true) {
                    continue;
                }
                frames.push(Frame {
                    arcs: std::mem::replace(&mut arcs, self.backward[to as usize].iter()),
                    mark,
                    struck: top,
                    heads,
                });
                heads += u64::from(to == 0);

                for (struck, (block, bits)) in struck[top..].iter_mut().zip(&through[mark]) {
                    let before = alive[*block as usize];
                    *struck = std::array::from_fn(|word| before[word] & bits[word]);
                    alive[*block as usize] = std::array::from_fn(|word| before[word] & !bits[word]);
                }
                top += through[mark].len();
                meter.spend(work(cost::HEAD_NODE) + step::OPERATION * through[mark].len() as u64)?;
                continue;
            }

            let Some(frame) = frames.pop() else { break };
            // A second half that this mark struck out is lost to every first half that went on from here.
            // First halves are counted one by one, so 256 times their number fits 64 bits.
            let losers = heads - frame.heads;
            for (struck, (block, _)) in struck[frame.struck..].iter().zip(&through[frame.mark]) {
                let (before, count) =
                    (alive[*block as usize], struck.iter().map(|word| word.count_ones()).sum::<u32>());
                alive[*block as usize] = std::array::from_fn(|word| before[word] | struck[word]);
                lost[*block as usize] += losers * u64::from(count);
            }
            (arcs, top, used[frame.mark]) = (frame.arcs, frame.struck, false);
        }

        let paths = |((ending, halves), lost): ((u32, usize), u64)| {
            (ending, halves as u128 * u128::from(heads) - u128::from(lost))
        };
        Ok(blocks.into_iter().zip(lost).map(paths).collect())
    }
}
