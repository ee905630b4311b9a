//! Counts the different lists that paths spell.
//!
//! The paths are an automaton, which the subset construction makes deterministic. Each word then has one path in it.

use super::inquiry::Key;
use super::spelling::Spelling;
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::engine::common::costs::traversal::{EDGE_WORK, NODE_WORK};
use crate::engine::common::costs::{graph::MOVE, work};
use crate::engine::common::numbering::Numbering;
use crate::engine::common::state_graph::{PathGraph, Paths, ROOT, adding_work};
use crate::engine::common::states::States;
use crate::host::{Budget, Reservation, sort_keys};
use crate::number::{Amount, Modulus};
use crate::plan::{Arrival, Walker};

/// The letter of an edge that says nothing.
const SILENT: u32 = u32::MAX;

/// The graph of the paths that count, with the number of each edge's letter.
pub(super) struct Words {
    graph: PathGraph,
    letters: Vec<u32>,
    _memory: Reservation,
}

/// The deterministic automaton. Its states are numbered from the first, and each can reach an accepting one.
#[derive(Default)]
struct Automaton {
    accepts: Vec<bool>,
    /// Where the edges of each state lead, state after state, and where each state's part ends.
    targets: Vec<u32>,
    ends: Vec<usize>,
}

impl Words {
    pub fn new(spelling: &Spelling, budget: &Budget) -> Fallible<Self> {
        let whole = spelling.graph(budget)?;
        let graph = whole.states();
        let memory = budget.reserve(4 * graph.edge_count() as u64, "the letter of each move")?;
        let (mut letters, mut alphabet) = (vec![SILENT; graph.edge_count()], States::new(spelling.width(), budget));

        let (mut walker, mut meter) = (Walker::new(&spelling.plan, budget), budget.meter());
        for node in (0..graph.nodes() as u32).filter(|node| whole.goes_on_from(*node)) {
            let mut edges = graph.edges_from(node);
            meter.spend(work(MOVE) * edges.len() as u64)?;
            let arrive = |arrival: Arrival<'_>| {
                if let Some((edge, letter)) = edges.next().zip(spelling.letter(&arrival)) {
                    letters[edge] = alphabet.insert(letter)?.0;
                }
                Ok(())
            };
            if node == ROOT { walker.starts(arrive) } else { walker.moves(graph.state(node), arrive) }?;
        }
        Ok(Self { graph: whole, letters, _memory: memory })
    }

    /// How many words the paths of a group spell.
    pub fn count(&self, group: &Key, modulus: Option<Modulus>, budget: &Budget) -> Fallible<Amount> {
        budget.begin("telling the lists apart", 0);
        let paths = self.graph.group(group, budget)?;
        let mut memory = budget.empty_reservation("the sets of states that spell the same list");
        let automaton = self.determinise(&paths, &mut memory, budget)?;
        automaton.count(modulus, &mut memory, budget)?.ok_or_else(|| {
            let error = paths.order().err();
            let error = error.unwrap_or_else(|| Diagnostic::new(Code::InfinitePaths, "infinitely many paths count"));
            error.help("a loop makes the list longer, so `distinct` has infinitely many values too")
        })
    }

    /// A state is the set of nodes on which a word's last letter lands. Silent edges are followed as it is left.
    fn determinise(&self, paths: &Paths<'_>, memory: &mut Reservation, budget: &Budget) -> Fallible<Automaton> {
        let (mut automaton, mut sets) = (Automaton::default(), Numbering::starting_with(&[vec![ROOT]]));
        let (mut latest_set, mut meter) = (vec![usize::MAX; paths.graph().nodes()], budget.meter());
        let (mut waiting, mut said, mut next) = (Vec::new(), Vec::new(), Vec::new());

        while let Some(set) = sets.items.get(automaton.ends.len()) {
            let (number, mut accepts) = (automaton.ends.len(), false);
            waiting.extend_from_slice(set);
            said.clear();
            while let Some(node) = waiting.pop() {
                if std::mem::replace(&mut latest_set[node as usize], number) == number {
                    continue;
                }
                accepts |= paths.wins(node);
                for edge in paths.edges_from(node) {
                    match (self.letters[edge], paths.graph().target(edge)) {
                        (SILENT, to) => waiting.push(to),
                        (letter, to) => said.push(u128::from(letter) << 32 | u128::from(to)),
                    }
                    meter.spend(EDGE_WORK)?;
                }
            }

            sort_keys(&mut said, budget)?;
            said.dedup();
            for same in said.chunk_by(|a, b| a >> 32 == b >> 32) {
                next.clear();
                next.extend(same.iter().map(|said| *said as u32));
                sets.make_room(1, budget)?;
                let (target, is_new) = sets.number(&next);
                if is_new {
                    memory.grow((Numbering::<Vec<u32>>::BYTES + 96 + 4 * next.len()) as u64)?;
                }
                memory.make_room(&mut automaton.targets, 1)?;
                automaton.targets.push(u32::try_from(target).map_err(|_| too_many_sets())?);
                meter.spend(NODE_WORK + next.len() as u64)?;
            }
            automaton.accepts.push(accepts);
            automaton.ends.push(automaton.targets.len());
        }
        Ok(automaton)
    }
}

fn too_many_sets() -> Diagnostic {
    Diagnostic::new(Code::States, "telling the lists apart takes more than 4,294,967,295 sets of states")
}

impl Automaton {
    /// The number of its words, unless it has a loop.
    fn count(&self, modulus: Option<Modulus>, memory: &mut Reservation, budget: &Budget) -> Fallible<Option<Amount>> {
        let (zero, one) = (Amount::of(0, modulus), Amount::of(1, modulus));
        let (mut entering, mut amounts) = (vec![0_usize; self.ends.len()], vec![zero.clone(); self.ends.len()]);
        self.targets.iter().for_each(|to| entering[*to as usize] += 1);
        amounts[0] = one.clone();

        // A state is taken once all its edges have come in, so those on a loop and behind it never are.
        let (mut ready, mut taken, mut words, mut meter) = (vec![0_usize], 0, zero.clone(), budget.meter());
        while let Some(state) = ready.pop() {
            let amount = std::mem::replace(&mut amounts[state], zero.clone());
            if self.accepts[state] {
                words.add_product(&amount, &one);
            }

            let first = state.checked_sub(1).map_or(0, |before| self.ends[before]);
            for to in self.targets[first..self.ends[state]].iter().map(|to| *to as usize) {
                let before = amounts[to].heap_bytes();
                amounts[to].add_product(&amount, &one);
                if amounts[to].heap_bytes() > before {
                    memory.grow(amounts[to].heap_bytes() - before)?;
                }
                entering[to] -= 1;
                ready.extend((entering[to] == 0).then_some(to));
                meter.spend(adding_work(&amount))?;
            }
            memory.shrink(amount.heap_bytes());
            taken += 1;
        }
        Ok((taken == self.ends.len()).then_some(words))
    }
}
