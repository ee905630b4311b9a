//! Works out where each count goes between two phases, when other slots come to rest.

use super::blocks::{Block, CutTable, Row};
use super::cut::{Cut, Slot, Word};
use super::growth::{GrowthGuard, bytes_of};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::frontier::{COPY_WORK, LOOKUP_WORK};
use crate::engine::common::costs::step;
use crate::engine::common::job::Stop;
use crate::engine::common::numbering::Numbering;
use crate::host::{Budget, Reservation};

/// A target that drops its count.
pub(super) const NOWHERE: u32 = u32::MAX;

/// The blocks of a new phase, and where their counts come from.
pub(super) struct Regrouping {
    pub blocks: Vec<NewBlock>,
    /// Runs of new rows, one for each column of an old block.
    pub targets: Vec<u32>,
    _memory: Reservation,
}

#[derive(Default)]
pub(super) struct NewBlock {
    pub rows: Vec<Row>,
    /// For each row, at most how many old counts add up to one of its own.
    pub fan_in: Vec<u32>,
    pub words: Vec<Cut>,
    /// For each word, the old rows that fill its column.
    pub sources: Vec<Vec<Source>>,
}

/// An old row, which is spread down one new column.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub block: u32,
    pub row: u32,
    /// Where its run starts among the targets.
    pub targets: usize,
}

/// Old rows of one block that differ only in their new word, and so share their targets.
struct Group {
    targets: usize,
    /// One of those targets, if there is any.
    some_row: Option<u32>,
}

impl Regrouping {
    /// Regroups the table so that the `resting` slots rest. None of them may be resting in it.
    pub fn new(table: &CutTable, resting: &[Slot], budget: &Budget) -> Result<Self, Stop> {
        let mut guard = GrowthGuard::new(budget);
        if table.resting.is_empty() && resting.is_empty() && table.blocks.len() == 1 {
            return Self::unchanged(&table.blocks[0], guard);
        }

        let room = table.blocks.iter().map(|block| block.rows.len()).sum();
        guard.note(0, room, bytes_of(room, Numbering::<Cut>::BYTES))?;
        let mut unsorted = Unsorted { rows: Numbering::with_capacity(room), ..Unsorted::default() };
        let (mut halves, mut wholes) = ([[Cut::default(); 2]; 32], Vec::new());
        for (index, block) in table.blocks.iter().enumerate() {
            let used_columns: Vec<bool> = block.tiles.iter().flat_map(|tile| tile.used_columns.clone()).collect();
            let words: Vec<Word> = block.words.iter().map(|word| Word::new(word, &table.resting)).collect();
            let (mut rests, mut groups) = (Numbering::default(), Vec::new());

            let is_used = |row: &usize| block.tiles.iter().any(|tile| tile.used_rows[*row]);
            let rows: Vec<usize> = (0..block.rows.len()).filter(is_used).collect();
            for rows in rows.chunks(halves.len()) {
                // All are split before any is looked up, for the reason that `Step::follow` gives.
                rows.iter().zip(&mut halves).for_each(|(row, halves)| block.rows[*row].cut.split(resting, halves));
                rests.make_room(rows.len(), budget)?;
                unsorted.words.make_room(rows.len(), budget)?;
                for (&row, [word, rest]) in rows.iter().zip(&halves) {
                    let (group, new) = rests.number(rest);
                    if new {
                        wholes.clear();
                        rest.with_words(&words, &table.resting, &mut wholes);
                        unsorted.rows.make_room(wholes.len(), budget)?;
                        groups.push(unsorted.group(&wholes, &used_columns));
                    }

                    let Group { targets, some_row } = groups[group];
                    if let Some(some_row) = some_row {
                        unsorted.add_source(word, Source { block: index as u32, row: row as u32, targets }, some_row);
                    }
                    let bytes = unsorted.bytes() + bytes_of(rests.len() + 2 * words.len(), Numbering::<Cut>::BYTES);
                    let lookups = 2 + if new { words.len() as u64 } else { 0 };
                    guard.note(LOOKUP_WORK * lookups, unsorted.rows.len(), bytes)?;
                }
            }
        }
        Ok(unsorted.finish(guard.memory, budget)?)
    }

    /// The regrouping that leaves the one block as it is.
    fn unchanged(block: &Block, mut guard: GrowthGuard<'_>) -> Result<Self, Stop> {
        let count = block.rows.len();
        guard.note(COPY_WORK * count as u64, count, bytes_of(count, size_of::<Row>() + size_of::<Source>() + 8))?;
        let sources = vec![(0..count).map(|row| Source { block: 0, row: row as u32, targets: row }).collect()];
        let block = NewBlock { rows: block.rows.clone(), fan_in: vec![1; count], words: block.words.clone(), sources };
        Ok(Self { blocks: vec![block], targets: (0..count as u32).collect(), _memory: guard.memory })
    }
}

/// The new rows and words, before they are sorted into blocks.
#[derive(Default)]
struct Unsorted {
    rows: Numbering<Cut>,
    fan_in: Vec<u32>,
    /// A union-find forest over the rows, in which those that share a word have one root.
    parents: Vec<u32>,
    words: Numbering<Cut>,
    /// For each word, one of its rows and its sources.
    columns: Vec<(u32, Vec<Source>)>,
    sources: usize,
    targets: Vec<u32>,
}

impl Unsorted {
    /// Appends a run of targets: the new row of each whole cut, unless its old column is unused.
    fn group(&mut self, cuts: &[Cut], used: &[bool]) -> Group {
        let mut group = Group { targets: self.targets.len(), some_row: None };
        for (cut, used) in cuts.iter().zip(used) {
            if !used || cut.has_stray_piece() {
                self.targets.push(NOWHERE);
                continue;
            }
            let (row, new) = self.rows.number(cut);
            let first = *group.some_row.get_or_insert(row as u32);
            if new {
                self.fan_in.push(1);
                self.parents.push(first);
            } else {
                self.fan_in[row] = self.fan_in[row].saturating_add(1);
                self.unite(row as u32, first);
            }
            self.targets.push(row as u32);
        }
        group
    }

    fn add_source(&mut self, word: &Cut, source: Source, some_row: u32) {
        let (column, new) = self.words.number(word);
        if new {
            self.columns.push((some_row, Vec::new()));
        }
        self.unite(some_row, self.columns[column].0);
        self.columns[column].1.push(source);
        self.sources += 1;
    }

    fn root(&mut self, mut row: u32) -> u32 {
        while self.parents[row as usize] != row {
            self.parents[row as usize] = self.parents[self.parents[row as usize] as usize];
            row = self.parents[row as usize];
        }
        row
    }

    fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    fn bytes(&self) -> u64 {
        bytes_of(self.rows.len() + self.words.len(), Numbering::<Cut>::BYTES + 2 * size_of::<Row>())
            + bytes_of(self.sources, 2 * size_of::<Source>())
            + bytes_of(self.targets.capacity(), 4)
    }

    /// Makes a block of each set of rows and words that hang together. That finds whatever the two halves of a cut
    /// must agree on, such as the number of pieces between them or the balance of a chessboard's colours.
    fn finish(mut self, memory: Reservation, budget: &Budget) -> Fallible<Regrouping> {
        let mut meter = budget.meter();
        let mut blocks: Vec<NewBlock> = Vec::new();
        // For each row, its block and its place there. A root comes before its other rows.
        let mut places: Vec<(usize, u32)> = Vec::with_capacity(self.rows.len());
        for row in 0..self.rows.len() {
            let root = self.root(row as u32) as usize;
            let index = if root == row { blocks.len() } else { places[root].0 };
            blocks.resize_with(blocks.len().max(index + 1), NewBlock::default);
            places.push((index, blocks[index].rows.len() as u32));
            blocks[index].rows.push(Row { cut: self.rows.items[row], costs: 0 });
            blocks[index].fan_in.push(self.fan_in[row]);
            meter.spend(COPY_WORK)?;
        }

        for (word, (some_row, sources)) in self.words.items.into_iter().zip(self.columns) {
            let block = &mut blocks[places[some_row as usize].0];
            block.words.push(word);
            block.sources.push(sources);
        }

        for targets in self.targets.chunks_mut(1 << 14) {
            for target in targets.iter_mut().filter(|target| **target != NOWHERE) {
                *target = places[*target as usize].1;
            }
            meter.spend(step::OPERATION * targets.len() as u64)?;
        }
        Ok(Regrouping { blocks, targets: self.targets, _memory: memory })
    }
}
