//! The automaton's tables as masked vector additions.
//!
//! Every class does the same additions on the same targets, and differs only in their sources and masks, so the loop
//! over cells has no branch to guess. What only some rare class needs is listed apart. Where moves scramble the states,
//! as a xor or a product does, a term shuffles its lanes instead, and all terms are listed.

use rustc_hash::FxHashMap;

use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::sweep::lanes::{AlignedWords, VectorShape};
use crate::expr::Value;
use crate::host::{Budget, Reservation};
use crate::plan::{Landing, TransitionTable};

/// The most terms that one pass adds up.
pub(super) const WIDEST: usize = 4;
/// A class may make every other class add so many empty terms to a vector.
const PADDING: usize = 3;

/// Shuffles are tried where shifts take more than so many terms for each vector of a move.
const FEW_TERMS: f64 = 2.0;

/// For each lane of a term, the lane of its source that it takes.
type Mask = [Option<u8>; 16];

/// A masked vector of the cell left.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct MaskedVector {
    /// Its first word, counted from one vector before the cell, since the lanes that are masked off may lie there.
    pub source: u32,
    /// Its place among the masks.
    pub mask: u32,
}

/// Works out some consecutive vectors of every cell. The sources move along with the target.
pub(super) struct Pass {
    /// The table of each term; they have the same classes, weight and cost. Without any, the pass clears its vectors.
    pub tables: Vec<usize>,
    pub target: usize,
    pub vectors: usize,
    /// Whether an earlier pass has written them.
    pub adds: bool,
    /// The terms of each class in turn.
    pub terms: Vec<MaskedVector>,
}

/// The terms of a table that no pass covers.
pub(super) struct Leftovers {
    /// Each comes with its target vector.
    terms: Vec<(u32, MaskedVector)>,
    /// Where each class starts in `terms`, and where the last ends.
    starts: Vec<u32>,
    /// Whether a rule may fail on each class. It is empty if none may anywhere.
    pub may_fail: Vec<bool>,
}

pub(super) struct Terms {
    pub passes: Vec<Pass>,
    /// There is one for each table.
    pub leftovers: Vec<Leftovers>,
    /// The first mask is empty.
    pub masks: AlignedWords,
    /// Whether a mask names a source for each word, with all ones for none. Otherwise all ones keep the word.
    pub shuffles: bool,
    /// The terms for each vector of a move, on average.
    crowding: f64,
    /// The seconds that one cell takes.
    pub cost: f64,
    _memory: Reservation,
}

impl Leftovers {
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// What they take on one cell.
    fn seconds(&self, are_all: bool) -> f64 {
        let counts = self.starts.windows(2).map(|pair| pair[1] - pair[0]);
        let (classes, busy) = (counts.len() as f64, counts.filter(|count| *count > 0).count() as f64);
        let mean = self.terms.len() as f64 / classes;
        match busy {
            0.0 => 0.0,
            _ if are_all => cost::LEFTOVER_CELL + cost::LEFTOVER_TERM * mean,
            // Most classes have some, so their number is hard to guess, and each waits for the one before.
            _ if busy > 2.0 && 2.0 * busy > classes => cost::UNEVEN_CELL + cost::LEFTOVER_TERM * mean,
            _ => cost::LEFTOVER_CELL + cost::LEFTOVER_TERM * mean.min(20.0),
        }
    }

    #[inline(always)]
    pub fn of(&self, class: u32) -> &[(u32, MaskedVector)] {
        &self.terms[self.starts[class as usize] as usize..self.starts[class as usize + 1] as usize]
    }
}

/// One term of a vector: its table, and what it is for each class.
type Slot = (usize, Vec<MaskedVector>);

impl Terms {
    /// The first `starts` tables are those of the starts. A cell has `vectors` vectors.
    pub fn new(
        tables: &[&TransitionTable],
        starts: usize,
        vectors: usize,
        shape: VectorShape,
        budget: &Budget,
    ) -> Option<Self> {
        let shifted = Self::of_kind(false, tables, starts, vectors, shape, budget)?;
        let shuffled =
            (shifted.crowding > FEW_TERMS).then(|| Self::of_kind(true, tables, starts, vectors, shape, budget));
        Some(shuffled.flatten().filter(|shuffled| shuffled.cost < shifted.cost).unwrap_or(shifted))
    }

    fn of_kind(
        shuffles: bool,
        tables: &[&TransitionTable],
        starts: usize,
        vectors: usize,
        shape: VectorShape,
        budget: &Budget,
    ) -> Option<Self> {
        let mut masks = FxHashMap::from_iter([(Mask::default(), 0)]);
        let (mut memory, mut crowding) = (budget.empty_reservation("the table of states"), 0.0);
        let (mut slots, mut all_leftovers, mut seconds) = (vec![Vec::<Slot>::new(); vectors], Vec::new(), 0.0);
        let mut meter = budget.meter();
        for (index, table) in tables.iter().enumerate() {
            let mut classes = Vec::new();
            for class in 0..table.classes {
                let known = masks.len();
                classes.push(terms_of(table.targets(class), shuffles, shape, &mut masks));
                memory.grow(48 * (1 + classes[class].len() as u64) + 128 * (masks.len() - known) as u64).ok()?;
                meter.spend(work(cost::TABLE_ENTRY) * table.targets(class).len() as u64).ok()?;
            }

            // Each vector gets a slot for each term that all classes add. Any further terms are left over.
            let widths = if index < starts || shuffles { vec![0; vectors] } else { widths(&classes, vectors) };
            memory.grow(16 * widths.iter().sum::<usize>() as u64 * table.classes as u64).ok()?;
            let firsts: Vec<usize> = slots.iter().map(Vec::len).collect();
            for (slots, &width) in slots.iter_mut().zip(&widths) {
                slots.extend((0..width).map(|_| (index, vec![MaskedVector::default(); table.classes])));
            }
            let mut leftovers = Leftovers { terms: Vec::new(), starts: vec![0], may_fail: Vec::new() };
            for (class, terms) in classes.iter().enumerate() {
                for terms in terms.chunk_by(|a, b| a.0 == b.0) {
                    let (vector, slots) = (terms[0].0 as usize, &mut slots[terms[0].0 as usize]);
                    slots[firsts[vector]..].iter_mut().zip(terms).for_each(|(slot, term)| slot.1[class] = term.1);
                    leftovers.terms.extend(terms.iter().skip(widths[vector]));
                }
                leftovers.starts.push(leftovers.terms.len() as u32);
            }

            let may_fail: Vec<_> =
                (0..table.classes).map(|class| table.targets(class).contains(&TransitionTable::FAULT)).collect();
            leftovers.may_fail = if may_fail.contains(&true) { may_fail } else { Vec::new() };
            if index >= starts {
                let terms = classes.iter().map(Vec::len).sum::<usize>();
                crowding += terms as f64 / (table.classes * vectors * (tables.len() - starts)) as f64;
                seconds += leftovers.seconds(shuffles);
            }
            all_leftovers.push(leftovers);
        }

        let passes = passes(slots, tables, shape);
        for pass in &passes {
            let weighted = pass.tables.first().is_some_and(|&table| tables[table].landing.weight != Value::Int(1));
            let (terms, scaling) = (pass.tables.len() as f64, if weighted { shape.scaling_cost() } else { 0.0 });
            let per_vector = cost::PASS_VECTOR + cost::PASS_VECTOR_TERM * terms + scaling;
            seconds += cost::PASS_CELL + cost::PASS_TERM * terms + pass.vectors as f64 * per_vector;
        }

        let mut words = AlignedWords::new(masks.len() * shape.vector_words);
        for (mask, place) in masks {
            let vector = &mut words[place as usize * shape.vector_words..][..shape.vector_words];
            for (word, bits) in vector.iter_mut().enumerate() {
                *bits = match (mask[word / shape.amount_words], shuffles) {
                    (Some(lane), true) => (usize::from(lane) * shape.amount_words + word % shape.amount_words) as u32,
                    (None, true) | (Some(_), false) => u32::MAX,
                    (None, false) => 0,
                };
            }
        }
        Some(Self {
            passes,
            leftovers: all_leftovers,
            masks: words,
            shuffles,
            crowding,
            cost: seconds,
            _memory: memory,
        })
    }
}

/// Makes the terms of each vector of targets in turn: one for each shift into it or, with `shuffles`, as few as its
/// source vectors allow. `masks` numbers their masks.
fn terms_of(
    targets: &[u32],
    shuffles: bool,
    shape: VectorShape,
    masks: &mut FxHashMap<Mask, u32>,
) -> Vec<(u32, MaskedVector)> {
    let lanes = shape.lanes() as u32;
    let mut parts = Vec::new();
    for (first, targets) in (0..).step_by(shape.lanes()).zip(targets.chunks(shape.lanes())) {
        for (lane, &target) in (0..).zip(targets).filter(|(_, target)| **target < TransitionTable::FAULT) {
            let (from, source_lane) = if shuffles { (first, lane) } else { (first + lane, 0) };
            let source = from + lanes - if shuffles { 0 } else { target % lanes };
            // Two states of a vector that meet in one target need a term each.
            let round = targets[..source_lane as usize].iter().filter(|other| **other == target).count();
            parts.push(((target / lanes, source, round), target % lanes, source_lane as u8));
        }
    }
    parts.sort_unstable();

    let terms = parts.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let ((vector, source, _), count, mut mask) = (alike[0].0, masks.len() as u32, Mask::default());
        alike.iter().for_each(|&(_, lane, source_lane)| mask[lane as usize] = Some(source_lane));
        (vector, MaskedVector { source: source * shape.amount_words as u32, mask: *masks.entry(mask).or_insert(count) })
    });
    terms.collect()
}

/// How many terms of each vector every class does. Most cells are taken to be of a class that moves most states with
/// few terms.
fn widths(classes: &[Vec<(u32, MaskedVector)>], vectors: usize) -> Vec<usize> {
    let counts = |terms: &[(u32, MaskedVector)]| {
        let runs = terms.chunk_by(|a, b| a.0 == b.0);
        runs.map(|terms| (terms[0].0 as usize, terms.len())).collect::<Vec<_>>()
    };
    let plainest = classes.iter().min_by_key(|terms| (std::cmp::Reverse(counts(terms).len()), terms.len()));
    let mut usual = vec![0; vectors];
    plainest.into_iter().flat_map(|terms| counts(terms)).for_each(|(vector, count)| usual[vector] = count);
    let mut most = usual.clone();
    classes.iter().flat_map(|terms| counts(terms)).for_each(|(vector, count)| most[vector] = count.max(most[vector]));
    let is_even = most.iter().zip(&usual).all(|(most, usual)| *most <= 2 * usual + PADDING);
    if is_even { most } else { usual }
}

/// Sorts the slots of each vector into passes, and joins the passes of neighbouring vectors that are alike.
fn passes(slots: Vec<Vec<Slot>>, tables: &[&TransitionTable], shape: VectorShape) -> Vec<Pass> {
    // Tables can share a pass if they are of one kind.
    let kind = |table: &TransitionTable| {
        let Landing { region, weight, costs, .. } = &table.landing;
        (table.class.clone(), region.clone(), weight.clone(), costs.clone())
    };
    let kinds: Vec<_> = tables.iter().map(|table| kind(table)).collect();
    let kinds: Vec<_> = kinds.iter().map(|kind| kinds.iter().position(|other| other == kind)).collect();

    let mut layers: Vec<Vec<Pass>> = Vec::new();
    for (target, unsorted) in slots.into_iter().enumerate() {
        // Slots of one kind must stand together. They are few, so inserting each in its place is quick.
        let mut slots: Vec<Slot> = Vec::with_capacity(unsorted.len());
        for slot in unsorted {
            slots.insert(slots.partition_point(|(table, _)| kinds[*table] <= kinds[slot.0]), slot);
        }

        let groups = slots.chunk_by(|a, b| kinds[a.0] == kinds[b.0]).flat_map(|alike| alike.chunks(WIDEST));
        for (layer, group) in groups.chain(slots.is_empty().then_some(&[][..])).enumerate() {
            let classes = group.first().map_or(0, |(_, terms)| terms.len());
            let terms = (0..classes).flat_map(|class| group.iter().map(move |(_, terms)| terms[class])).collect();
            let tables = group.iter().map(|(table, _)| *table).collect();
            let pass = Pass { tables, target, vectors: 1, adds: layer > 0, terms };
            layers.resize_with(layers.len().max(layer + 1), Vec::new);
            match layers[layer].last_mut().filter(|before| before.goes_on_as(&pass, shape)) {
                Some(before) => before.vectors += 1,
                None => layers[layer].push(pass),
            }
        }
    }
    layers.into_iter().flatten().collect()
}

impl Pass {
    /// Whether `next` does the same one vector further on.
    fn goes_on_as(&self, next: &Self, shape: VectorShape) -> bool {
        let moved = (self.vectors * shape.vector_words) as u32;
        let follows =
            |(a, b): (&MaskedVector, &MaskedVector)| a.mask == b.mask && (a.mask == 0 || a.source + moved == b.source);
        self.target + self.vectors == next.target
            && self.tables == next.tables
            && self.terms.iter().zip(&next.terms).all(follows)
    }
}
