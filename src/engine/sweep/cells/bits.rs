//! The mask of a test of one layer of bits or bytes, 32 cells at a time.

use pulp::Arch;

use super::super::frame::Tile;
use super::super::lookup::Narrow;
use super::masks::Canvas;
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
                let read = |place: usize| {
                    let pair = bits.get(place / 64..place / 64 + 2)?;
                    let word = ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (place % 64)) as u32;
                    Some(word & ones | !word & zeros)
                };
                canvas.arch.dispatch(
                    #[inline(always)]
                    || self.rows(canvas, tile, words, read),
                );
            }
            Storage::Bytes { bytes, .. } => self.draw_bytes(bytes, canvas, tile, words),
            _ => self.rows(canvas, tile, words, |_| None),
        }
    }

    fn draw_bytes(&self, bytes: &[u8], canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) =
            pulp::x86::V3::try_new().filter(|_| !matches!(canvas.arch, Arch::Scalar) && self.runs.len() <= 16)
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
                        |place| {
                            let codes = cast(*bytes.get(place..)?.first_chunk::<32>()?);
                            let mut word = 0;
                            for &(first, more) in &runs {
                                let above = avx._mm256_sub_epi8(codes, first);
                                word |= avx._mm256_movemask_epi8(
                                    avx._mm256_cmpeq_epi8(avx._mm256_min_epu8(above, more), above),
                                );
                            }
                            Some(word as u32)
                        },
                    );
                },
            );
        }
        self.rows(canvas, tile, words, |place| {
            let codes = bytes.get(place..)?.first_chunk::<32>()?;
            Some(codes.iter().rev().fold(0, |word, &code| word << 1 | u32::from(self.holds[usize::from(code)])))
        });
    }

    /// `read` tests the 32 places from one on, unless they are too near the end of the storage.
    #[inline(always)]
    fn rows(&self, canvas: &Canvas<'_>, tile: &Tile, words: &mut [u32], read: impl Fn(usize) -> Option<u32>) {
        let (frame, height) = (canvas.frame, canvas.height());
        let (first_time, stride) = (tile.times.start & !31, self.narrow.stride(frame.along()));
        let groups = (tile.times.end - first_time + 31) / 32;
        let [first, second] = [0, 1].map(|row| self.narrow.place(frame.cell(tile.rows.start + row, first_time)));
        for row in 0..(frame.rows - tile.rows.start).min(height as i64) {
            let mut place = first.wrapping_add(second.wrapping_sub(first).wrapping_mul(row));
            let mut word = canvas.word(row as usize, first_time);
            for _ in 0..groups {
                let quickly = match stride {
                    1 if place >= 0 => read(place as usize),
                    -1 if place >= 31 => read(place as usize - 31).map(u32::reverse_bits),
                    _ => None,
                };
                words[word] = quickly.unwrap_or_else(|| self.one_by_one(place, stride));
                (place, word) = (place.wrapping_add(32 * stride), word + height);
            }
        }
    }

    #[inline(never)]
    fn one_by_one(&self, place: i64, stride: i64) -> u32 {
        let holds = |step: i64| self.holds[self.narrow.code(place.wrapping_add(step * stride))];
        (0..32).rev().fold(0, |word, step| word << 1 | u32::from(holds(step)))
    }
}
