//! Runs a program on one tile: a few columns of a block, which stay in the cache for the whole phase.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::blocks::{CutTable, Tile};
use super::counting::{Counting, LIMB_BITS, LIMB_MASK};
use super::growth::bytes_of;
use super::program::{Instruction, RowProgram};
use super::regroup::{NOWHERE, NewBlock, Source};
use crate::diagnostic::Fallible;
use crate::engine::common::costs::step;
use crate::engine::common::costs::{frontier as cost, work};
use crate::host::{Budget, Meter};
use crate::number::{Ring, widest_vectors};

/// A register is a whole number of vectors of so many lanes.
const LANES: usize = 8;
/// The registers of a tile should fit in a core's own cache.
const CACHE_BYTES: usize = 512 << 10;
/// Work is spent each time so many old rows were loaded, or instructions run.
const BATCH: usize = 1 << 10;

/// The work of one phase on some columns of a new block.
pub(super) struct TileJob<'a> {
    pub old: &'a CutTable,
    pub targets: &'a [u32],
    pub block: &'a NewBlock,
    pub program: &'a RowProgram,
    pub columns: Range<usize>,
    pub counting: &'a Counting,
    pub limbs: usize,
    pub budget: &'a Budget,
}

/// How many columns of a program's block make a tile.
pub(super) fn tile_columns(program: &RowProgram, limbs: usize) -> usize {
    let lanes = (CACHE_BYTES / 8 / program.registers.max(1)).clamp(4 * LANES, 64 * LANES);
    (lanes / LANES * LANES / limbs).max(1)
}

impl TileJob<'_> {
    /// The lanes of a register.
    fn width(&self) -> usize {
        (self.columns.len() * self.limbs).next_multiple_of(LANES)
    }

    pub fn scratch_bytes(&self) -> u64 {
        bytes_of(self.program.registers, 8 * self.width())
    }

    pub fn result_bytes(&self) -> u64 {
        bytes_of(self.program.results.len(), 8 * self.columns.len() * self.limbs + 1)
    }

    pub fn run(&self) -> Fallible<Tile> {
        widest_vectors(self.budget.overrides.portable).dispatch(self)
    }

    /// Spreads the old rows down the new columns.
    #[inline(always)]
    fn load(
        &self,
        scratch: &mut [u64],
        old_limbs: usize,
        limbs: usize,
        add: impl Fn(&mut [u64], &[u64]),
    ) -> Fallible<()> {
        let (width, mut meter) = (self.width(), self.budget.meter());
        for (column, sources) in self.block.sources[self.columns.clone()].iter().enumerate() {
            for sources in sources.chunks(BATCH) {
                for source in sources {
                    let mut targets = &self.targets[source.targets..];
                    for tile in &self.old.blocks[source.block as usize].tiles {
                        let (columns, row) = (tile.used_columns.len(), source.row as usize);
                        let counts = &tile.counts[row * columns * old_limbs..][..columns * old_limbs];
                        for (count, &target) in counts.chunks_exact(old_limbs).zip(targets) {
                            if target != NOWHERE {
                                add(&mut scratch[target as usize * width + column * limbs..][..limbs], count);
                            }
                        }
                        targets = &targets[columns..];
                    }
                }
                self.spend_on_loading(sources, &mut meter)?;
            }
        }
        Ok(())
    }

    /// Takes all the sources to be as long as the first.
    #[inline(never)]
    fn spend_on_loading(&self, sources: &[Source], meter: &mut Meter<'_>) -> Fallible<()> {
        let counts = sources.len() as u64 * self.old.blocks[sources[0].block as usize].words.len() as u64;
        meter.spend(work(cost::LIMB) * counts * self.limbs as u64)
    }

    #[inline(always)]
    fn execute(&self, scratch: &mut [u64], add: impl Fn(u64, u64) -> u64 + Copy) -> Fallible<()> {
        let mut meter = self.budget.meter();
        for instructions in self.program.instructions.chunks(BATCH) {
            self.execute_batch(instructions, scratch, add);
            meter.spend((step::OPERATION + self.width() as u64 / 4) * instructions.len() as u64)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn execute_batch(&self, instructions: &[Instruction], scratch: &mut [u64], add: impl Fn(u64, u64) -> u64) {
        let width = self.width();
        let lanes_of = |register: u32| register as usize * width..(register as usize + 1) * width;
        for instruction in instructions {
            match (*instruction, self.counting) {
                (Instruction::Add { to, a, b }, _) => {
                    let (vectors, count) = (scratch.as_chunks_mut::<LANES>().0, width / LANES);
                    let [to, a, b] = [to, a, b].map(|register| register as usize * count);
                    for at in 0..count {
                        let (mut sum, other) = (vectors[a + at], vectors[b + at]);
                        for lane in 0..LANES {
                            sum[lane] = add(sum[lane], other[lane]);
                        }
                        vectors[to + at] = sum;
                    }
                }
                (Instruction::Scale { to, from, weight }, Counting::Residues(ring, _)) => {
                    for (to, from) in lanes_of(to).zip(lanes_of(from)).take(self.columns.len()) {
                        scratch[to] = ring.multiply(scratch[from], weight);
                    }
                }
                (Instruction::Carry(register), Counting::Counts) => {
                    scratch[lanes_of(register)].chunks_exact_mut(self.limbs).for_each(|count| add_limbs(count, &[]));
                }
                _ => {}
            }
        }
    }

    /// Copies the results out, and notes which rows and columns are used.
    #[inline(always)]
    fn store(&self, scratch: &[u64]) -> Fallible<Tile> {
        let (width, length, results) = (self.width(), self.columns.len() * self.limbs, &self.program.results);
        let (mut counts, mut used_rows) =
            (Vec::with_capacity(results.len() * length), Vec::with_capacity(results.len()));
        let (mut seen, mut meter) = (vec![0; width], self.budget.meter());
        for &register in results {
            let lanes = &scratch[register as usize * width..][..width];
            let mut any = [0; LANES];
            for (seen, lanes) in seen.as_chunks_mut::<LANES>().0.iter_mut().zip(lanes.as_chunks::<LANES>().0) {
                for lane in 0..LANES {
                    seen[lane] |= lanes[lane];
                    any[lane] |= lanes[lane];
                }
            }
            used_rows.push(any != [0; LANES]);
            counts.extend_from_slice(&lanes[..length]);
            meter.spend(width as u64 / 2)?;
        }

        let columns = || seen[..length].chunks(self.limbs);
        let used_columns = columns().map(|limbs| limbs.iter().any(|limb| *limb != 0)).collect();
        // A count is the sum of its shifted limbs, which is less than four times the largest of them.
        let limbs = columns().flat_map(|limbs| limbs.iter().zip(0..)).filter(|(limb, _)| **limb != 0);
        let bits = limbs.map(|(limb, place)| place * LIMB_BITS + limb.ilog2() + 3).max().unwrap_or(0);
        Ok(Tile { counts, used_rows, used_columns, bits })
    }
}

impl WithSimd for &TileJob<'_> {
    type Output = Fallible<Tile>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Fallible<Tile> {
        // The registers start on a cache line, so that no vector straddles two.
        let mut memory = vec![0_u64; self.program.registers * self.width() + LANES];
        let unaligned = memory.as_ptr().align_offset(8 * LANES).min(LANES);
        let scratch = &mut memory[unaligned..];

        match *self.counting {
            Counting::Counts => {
                // Constant sizes let the loops over limbs unroll.
                match (self.old.limbs, self.limbs) {
                    (1, 1) => self.load(scratch, 1, 1, add_limbs),
                    (2, 2) => self.load(scratch, 2, 2, add_limbs),
                    (3, 3) => self.load(scratch, 3, 3, add_limbs),
                    (4, 4) => self.load(scratch, 4, 4, add_limbs),
                    (old_limbs, limbs) => self.load(scratch, old_limbs, limbs, add_limbs),
                }?;
                self.execute(scratch, |a, b| a + b)?;
            }
            Counting::Residues(Ring { modulus, .. }, _) => {
                self.load(scratch, 1, 1, |sum, count| sum[0] = modulus.add(sum[0], count[0]))?;
                self.execute(scratch, |a, b| modulus.add(a, b))?;
            }
            Counting::Reach => {
                self.load(scratch, 1, 1, |sum, count| sum[0] |= count[0])?;
                self.execute(scratch, |a, b| a | b)?;
            }
        }
        self.store(scratch)
    }
}

/// Adds `count`, which has no more limbs, and leaves no carries. Limbs are below 2^63, and the highest stays so
/// because the number of limbs was chosen for the largest sum.
#[inline(always)]
fn add_limbs(sum: &mut [u64], count: &[u64]) {
    let (mut carry, highest) = (0, sum.len() - 1);
    for (place, limb) in sum.iter_mut().enumerate() {
        let total = *limb + count.get(place).unwrap_or(&0) + carry;
        (*limb, carry) = if place == highest { (total, 0) } else { (total & LIMB_MASK, total >> LIMB_BITS) };
    }
}
