//! The mask of a test of one layer of bits or bytes, 32 cells at a time.

use super::masks::TileShape;
use crate::engine::sweep::lookup::ByteLookup;
use crate::engine::sweep::wavefront::Tile;
use crate::expr::Storage;

pub(super) struct LayerTest {
    tabulated: ByteLookup,
    /// Whether each bit or byte passes.
    holds: [bool; 256],
    /// The same as ranges, which AVX2 can test 32 bytes at a time.
    #[cfg(target_arch = "x86_64")]
    runs: Vec<(u8, u8)>,
}

impl LayerTest {
    pub fn new(tabulated: ByteLookup) -> Self {
        let holds = std::array::from_fn(|code| tabulated.table.get(code) == Some(&1));
        Self {
            tabulated,
            holds,
            #[cfg(target_arch = "x86_64")]
            runs: runs_of(&holds),
        }
    }

    /// Writes the mask of a tile. The bits of cells outside the layer mean nothing.
    pub fn write(&self, tile_shape: &TileShape<'_>, tile: &Tile, words: &mut [u32]) {
        match &self.tabulated.layer.storage {
            Storage::Bits { words: bits, .. } => {
                let [zeros, ones] = [0, 1].map(|bit| if self.holds[bit] { u32::MAX } else { 0 });

                self.rows(tile_shape, tile, words, |place, row| {
                    let Some(bits) = bits.get(place / 64..place / 64 + row.len() / 2 + 2) else { return false };
                    for (group, word) in row.iter_mut().enumerate() {
                        let (at, shift) = ((place % 64 + 32 * group) / 64, (place + 32 * group) % 64);
                        let read = (bits[at] >> shift | bits[at + 1] << 1 << (63 - shift)) as u32;
                        *word = read & ones | !read & zeros;
                    }
                    true
                });
            }
            Storage::Bytes { bytes, .. } => self.write_bytes(bytes, tile_shape, tile, words),
            _ => self.rows(tile_shape, tile, words, |_, _| false),
        }
    }

    fn write_bytes(&self, bytes: &[u8], tile_shape: &TileShape<'_>, tile: &Tile, words: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new()
            .filter(|_| !matches!(tile_shape.arch, pulp::Arch::Scalar) && (1..=16).contains(&self.runs.len()))
        {
            use pulp::bytemuck::cast;
            let avx = simd.avx2;
            let runs: Vec<_> = self.runs.iter().map(|&(first, more)| (cast([first; 32]), cast([more; 32]))).collect();
            return simd.vectorize(
                #[inline(always)]
                || {
                    self.rows(
                        tile_shape,
                        tile,
                        words,
                        #[inline(always)]
                        |place, row| {
                            let Some(bytes) = bytes.get(place..place + 32 * row.len()) else { return false };
                            for (run, &(first, more)) in runs.iter().enumerate() {
                                for (word, codes) in row.iter_mut().zip(bytes.as_chunks::<32>().0) {
                                    let above = avx._mm256_sub_epi8(cast(*codes), first);
                                    let inside = avx._mm256_cmpeq_epi8(avx._mm256_min_epu8(above, more), above);
                                    *word = avx._mm256_movemask_epi8(inside) as u32 | if run == 0 { 0 } else { *word };
                                }
                            }
                            true
                        },
                    );
                },
            );
        }
        self.rows(tile_shape, tile, words, |place, row| {
            let Some(bytes) = bytes.get(place..place + 32 * row.len()) else { return false };
            for (word, codes) in row.iter_mut().zip(bytes.chunks_exact(32)) {
                *word = codes.iter().rev().fold(0, |word, &code| word << 1 | u32::from(self.holds[usize::from(code)]));
            }
            true
        });
    }

    /// Writes the mask row by row. `read` fills words with the tests of consecutive places from a given one, and
    /// returns `false` if they run past the end of the storage.
    #[inline(always)]
    fn rows(
        &self,
        tile_shape: &TileShape<'_>,
        tile: &Tile,
        words: &mut [u32],
        read: impl Fn(usize, &mut [u32]) -> bool,
    ) {
        let (wavefront, height) = (tile_shape.wavefront, tile_shape.height());
        let (first_time, stride) = (tile.times.start & !31, self.tabulated.stride(wavefront.along()));
        let line = &mut [0; 32][..(tile.times.end - first_time + 31) as usize / 32];
        let [first, second] = [0, 1].map(|row| self.tabulated.place(wavefront.cell(tile.rows.start + row, first_time)));
        let (words, last) =
            (&mut words[tile_shape.word(0, first_time)..][..line.len() * height], 32 * line.len() as i64 - 1);

        for row in 0..(wavefront.rows - tile.rows.start).min(height as i64) {
            let place = first.wrapping_add(second.wrapping_sub(first).wrapping_mul(row));
            let from = if stride == 1 { place } else { place.wrapping_sub(last) };
            if stride.abs() != 1 || !(0..=isize::MAX as i64).contains(&from) || !read(from as usize, line) {
                for (group, word) in (0..).zip(line.iter_mut()) {
                    *word = self.one_by_one(place.wrapping_add(32 * group * stride), stride);
                }
            } else if stride == -1 {
                line.reverse();
                line.iter_mut().for_each(|word| *word = word.reverse_bits());
            }

            let mut word = tile_shape.word(row as usize, 0);
            for &bits in line.iter() {
                words[word] = bits;
                word += height;
            }
        }
    }

    /// The tests of 32 places, the slow way.
    #[inline(never)]
    fn one_by_one(&self, place: i64, stride: i64) -> u32 {
        let holds = |step: i64| self.holds[self.tabulated.code(place.wrapping_add(step * stride))];
        (0..32).rev().fold(0, |word, step| word << 1 | u32::from(holds(step)))
    }
}

/// The bytes that pass, as the first of each run and how many more follow it.
#[cfg(target_arch = "x86_64")]
fn runs_of(holds: &[bool; 256]) -> Vec<(u8, u8)> {
    let mut runs: Vec<(u8, u8)> = Vec::new();
    for code in (0..=u8::MAX).filter(|&code| holds[usize::from(code)]) {
        match runs.last_mut() {
            Some((first, more)) if *first + *more + 1 == code => *more += 1,
            _ => runs.push((code, 0)),
        }
    }
    runs
}
