//! The mask of a test of one layer of bits or bytes, 32 cells at a time.

use pulp::Arch;

use super::masks::Canvas;
use crate::engine::sweep::frame::Tile;
use crate::engine::sweep::lookup::Narrow;
use crate::expr::Storage;

pub(super) struct LayerTest {
    narrow: Narrow,
    holds: [bool; 256],
    /// The bytes that pass, as runs: the first, and how many more.
    runs: Vec<(u8, u8)>,
}

impl LayerTest {
    pub fn new(narrow: Narrow) -> Self {
        let holds = std::array::from_fn(|code| narrow.table.get(code) == Some(&1));
        let mut runs: Vec<(u8, u8)> = Vec::new();
        for code in (0..=u8::MAX).filter(|&code| holds[usize::from(code)]) {
            match runs.last_mut() {
                Some((first, more)) if *first + *more + 1 == code => *more += 1,
                _ => runs.push((code, 0)),
            }
        }
        Self { narrow, holds, runs }
    }

    /// The bits of cells outside the layer mean nothing.
    pub fn draw(&self, canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32]) {
        match &self.narrow.layer.storage {
            Storage::Bits { words: bits, .. } => {
                let [zeros, ones] = [0, 1].map(|bit| if self.holds[bit] { u32::MAX } else { 0 });
                self.rows(canvas, tile, words, |place, row| {
                    let Some(bits) = bits.get(place / 64..place / 64 + row.len() / 2 + 2) else { return false };
                    for (group, word) in row.iter_mut().enumerate() {
                        let (at, shift) = ((place % 64 + 32 * group) / 64, (place + 32 * group) % 64);
                        let read = (bits[at] >> shift | bits[at + 1] << 1 << (63 - shift)) as u32;
                        *word = read & ones | !read & zeros;
                    }
                    true
                });
            }
            Storage::Bytes { bytes, .. } => self.draw_bytes(bytes, canvas, tile, words),
            _ => self.rows(canvas, tile, words, |_, _| false),
        }
    }

    fn draw_bytes(&self, bytes: &[u8], canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = pulp::x86::V3::try_new()
            .filter(|_| !matches!(canvas.arch, Arch::Scalar) && (1..=16).contains(&self.runs.len()))
        {
            use pulp::bytemuck::cast;
            let avx = simd.avx2;
            let runs: Vec<_> = self.runs.iter().map(|&(first, more)| (cast([first; 32]), cast([more; 32]))).collect();
            return simd.vectorize(
                #[inline(always)]
                || {
                    self.rows(
                        canvas,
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
        self.rows(canvas, tile, words, |place, row| {
            let Some(bytes) = bytes.get(place..place + 32 * row.len()) else { return false };
            for (word, codes) in row.iter_mut().zip(bytes.chunks_exact(32)) {
                *word = codes.iter().rev().fold(0, |word, &code| word << 1 | u32::from(self.holds[usize::from(code)]));
            }
            true
        });
    }

    /// `read` fills words with the tests of the places from one on, unless they run past the end of the storage.
    #[inline(always)]
    fn rows(&self, canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32], read: impl Fn(usize, &mut [u32]) -> bool) {
        let (frame, height) = (canvas.frame, canvas.height());
        let (first_time, stride) = (tile.times.start & !31, self.narrow.stride(frame.along()));
        let line = &mut [0; 32][..(tile.times.end - first_time + 31) as usize / 32];
        let [first, second] = [0, 1].map(|row| self.narrow.place(frame.cell(tile.rows.start + row, first_time)));
        let (words, last) =
            (&mut words[canvas.word(0, first_time)..][..line.len() * height], 32 * line.len() as i64 - 1);
        for row in 0..(frame.rows - tile.rows.start).min(height as i64) {
            let place = first.wrapping_add(second.wrapping_sub(first).wrapping_mul(row));
            let from = if stride == 1 { place } else { place.wrapping_sub(last) };
            if stride.abs() != 1 || from < 0 || !read(from as usize, line) {
                for (group, word) in (0..).zip(line.iter_mut()) {
                    *word = self.one_by_one(place.wrapping_add(32 * group * stride), stride);
                }
            } else if stride == -1 {
                line.reverse();
                line.iter_mut().for_each(|word| *word = word.reverse_bits());
            }
            let mut word = canvas.word(row as usize, 0);
            for &bits in line.iter() {
                words[word] = bits;
                word += height;
            }
        }
    }

    #[inline(never)]
    fn one_by_one(&self, place: i64, stride: i64) -> u32 {
        let holds = |step: i64| self.holds[self.narrow.code(place.wrapping_add(step * stride))];
        (0..32).rev().fold(0, |word, step| word << 1 | u32::from(holds(step)))
    }
}
