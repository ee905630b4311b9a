//! Each row of the automaton's tables as a list of masked vector additions.

use rustc_hash::FxHashMap;

use super::super::super::job::Stop;
use super::super::finish::residue_of;
use super::super::lanes::{Factor, Shape, Words};
use crate::diagnostic::{Budget, Reservation};
use crate::expr::Value;
use crate::number::Modulus;
use crate::plan::{Automaton, Table};

/// Adds the masked vector at `source` in the cell left to the one at `target` in the cell landed on. All are in words.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub target: u32,
    /// From one vector before the cell, since the lanes that are masked off may lie there.
    pub source: u32,
    pub mask: u32,
}

/// The terms of one table.
pub(super) struct Rows {
    terms: Vec<Term>,
    /// Where each class starts in `terms`, and where the last ends.
    starts: Vec<u32>,
    /// For each class, whether a rule may fail there; empty if none may anywhere.
    pub risky: Vec<bool>,
}

pub(super) struct Terms {
    /// For the starts, then the moves.
    pub tables: Vec<Rows>,
    /// The first mask is empty.
    pub masks: Words,
    /// The terms of a usual cell, those with a weight counting for more.
    pub cost: f64,
    _memory: Reservation,
}

impl Rows {
    #[inline(always)]
    pub fn of(&self, class: u32) -> &[Term] {
        &self.terms[self.starts[class as usize] as usize..self.starts[class as usize + 1] as usize]
    }
}

impl Terms {
    pub fn new(automaton: &Automaton, shape: Shape, budget: &Budget) -> Option<Self> {
        let mut masks = FxHashMap::from_iter([(0, 0)]);
        let (mut tables, mut cost, mut memory) = (Vec::new(), 0.0, budget.empty_reservation("the table of states"));
        for table in automaton.starts.iter().chain(&automaton.moves) {
            let mut classes = Vec::new();
            for class in 0..table.classes {
                classes.push(terms_of(table.targets(class), shape, &mut masks));
                memory.grow(48 * (1 + classes[class].len() as u64)).ok()?;
            }
            // Lists of nearly the same length are made equally long, so that the processor can foresee their end.
            let mut lengths: Vec<usize> = classes.iter().map(Vec::len).filter(|length| *length > 0).collect();
            lengths.sort_unstable();
            let usual = lengths.get(lengths.len() / 2).copied().unwrap_or(0);
            let padded = lengths.iter().copied().filter(|length| *length <= usual + 4).max().unwrap_or(0);
            let mut rows = Rows { terms: Vec::new(), starts: vec![0], risky: Vec::new() };
            for mut terms in classes {
                if terms.len() < padded && terms.len() + 8 >= padded {
                    let targets = (0..automaton.states().div_ceil(shape.lanes())).cycle().take(padded - terms.len());
                    terms.extend(
                        targets.map(|target| Term { target: (target * shape.vector) as u32, ..Term::default() }),
                    );
                }
                rows.terms.extend(terms);
                rows.starts.push(rows.terms.len() as u32);
            }
            let risky: Vec<_> = (0..table.classes).map(|class| table.targets(class).contains(&Table::FAULT)).collect();
            rows.risky = if risky.contains(&true) { risky } else { Vec::new() };
            if tables.len() >= automaton.starts.len() {
                cost += 1.0
                    + padded as f64
                        * if table.landing.weight == Value::Int(1) { 1.0 } else { 2.5 * shape.amount.pow(2) as f64 };
            }
            tables.push(rows);
        }
        let mut words = Words::new(masks.len() * shape.vector);
        for (lanes, place) in masks {
            let vector = words[place * shape.vector..][..shape.vector].iter_mut().enumerate();
            vector.for_each(|(word, bits)| *bits = if lanes >> (word / shape.amount) & 1 == 1 { u32::MAX } else { 0 });
        }
        Some(Self { tables, masks: words, cost, _memory: memory })
    }

    /// For each table, its weight unless that is 1.
    pub fn factors(&self, automaton: &Automaton, shape: Shape, modulus: Modulus) -> Result<Vec<Option<Factor>>, Stop> {
        let weights = automaton.starts.iter().chain(&automaton.moves).map(|table| &table.landing.weight);
        let factor = |weight| Ok(shape.factor(residue_of(weight, modulus)?, modulus));
        weights.map(|weight| (*weight != Value::Int(1)).then(|| factor(weight)).transpose()).collect()
    }
}

/// One term for each vector of targets and each shift into it. `masks` numbers the sets of lanes.
fn terms_of(targets: &[u32], shape: Shape, masks: &mut FxHashMap<u64, usize>) -> Vec<Term> {
    let lanes = shape.lanes();
    let moved = targets.iter().enumerate().filter(|(_, target)| **target < Table::FAULT);
    let mut parts: Vec<_> = moved
        .map(|(source, &target)| {
            (target as usize / lanes, source + lanes - target as usize % lanes, target as usize % lanes)
        })
        .collect();
    parts.sort_unstable();
    let term = |alike: &[(usize, usize, usize)]| {
        let (count, set) = (masks.len(), alike.iter().fold(0, |set, (_, _, lane)| set | 1 << lane));
        let mask = *masks.entry(set).or_insert(count) * shape.vector;
        Term {
            target: (alike[0].0 * shape.vector) as u32,
            source: (alike[0].1 * shape.amount) as u32,
            mask: mask as u32,
        }
    };
    parts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(term).collect()
}
