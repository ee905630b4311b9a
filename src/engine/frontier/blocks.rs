//! Holds how many partial paths give each cut.
//!
//! During a phase a cut is a row, which the steps change, and a word of the resting slots, which they do not. So the
//! counts form a few dense blocks, and a step adds whole rows.

use super::cut::{Cut, Slot};
use crate::host::Reservation;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub cut: Cut,
    /// The least costs with which it is reached. A plan with costs rests no slot.
    pub costs: i64,
}

/// The counts of all cuts between two phases.
pub(super) struct CutTable {
    pub resting: Vec<Slot>,
    pub blocks: Vec<Block>,
    /// How many words each count takes.
    pub limbs: usize,
    /// Every count is below 2 to this power.
    pub bits: u32,
    pub _memory: Reservation,
}

/// The counts of every row with every word. Each word is a column.
pub(super) struct Block {
    pub rows: Vec<Row>,
    pub words: Vec<Cut>,
    pub tiles: Vec<Tile>,
}

/// Some neighbouring columns of a block.
pub(super) struct Tile {
    /// The counts by row, then by column, then by limb.
    pub counts: Vec<u64>,
    /// Whether each row, and each column, holds anything but 0.
    pub used_rows: Vec<bool>,
    pub used_columns: Vec<bool>,
    pub bits: u32,
}

impl CutTable {
    /// A table in which no slot rests, and each count has one limb.
    pub fn of_rows(rows: Vec<Row>, counts: Vec<u64>, memory: Reservation) -> Self {
        let tile = Tile { counts, used_rows: vec![true; rows.len()], used_columns: vec![true], bits: 1 };
        let blocks = vec![Block { rows, words: vec![Cut::default()], tiles: vec![tile] }];
        Self { resting: Vec::new(), blocks, limbs: 1, bits: 1, _memory: memory }
    }

    pub fn states(&self) -> usize {
        self.blocks.iter().map(|block| block.rows.len() * block.words.len()).sum()
    }

    /// Each row with its limbs, when no slot rests.
    pub fn entries(&self) -> impl Iterator<Item = (&Row, &[u64])> {
        self.blocks.iter().flat_map(|block| block.rows.iter().zip(block.tiles[0].counts.chunks(self.limbs)))
    }
}
