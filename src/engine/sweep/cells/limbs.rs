//! Exact counts, limb by limb. Each limb of the counts is a sweep of plain additions, with spare bits to grow into.
//!
//! Every few times it sheds those bits, and the next limb takes them up at the same moment of its own sweep. Unlike
//! primes, a limb costs nothing where the counts have not yet reached it.

use pulp::bytemuck::cast_slice_mut;

use super::program::Program;
use crate::engine::sweep::frame::Frame;

#[derive(Clone, Copy)]
pub(super) struct Limbs {
    pub count: usize,
    /// What a limb keeps when it sheds.
    pub bits: u32,
    /// The times from one shedding to the next; a power of two.
    pub period: usize,
}

impl Limbs {
    /// Limbs for counts of `total_bits`; `None` if there are weights, or counts grow too fast.
    pub fn new(program: &Program, frame: &Frame, total_bits: usize) -> Option<Self> {
        let planes = &program.planes;
        if planes.iter().flat_map(|plane| plane.moves.iter().chain(&plane.starts)).any(|term| term.weight.is_some()) {
            return None;
        }
        // After shedding a limb is below 2^(bits + 1). These bound each plane at each later time, in that unit.
        let mut bounds: Vec<Vec<f64>> = Vec::new();
        let mut options = Vec::new();
        for time in 0..16_usize {
            let mut now = vec![0.0; planes.len()];
            for (index, plane) in planes.iter().enumerate().rev() {
                let moved =
                    plane.moves.iter().map(|term| match (frame.lag(&term.offset).1, term.source.unwrap_or(0)) {
                        (0, source) => now[source],
                        (back, source) => time.checked_sub(back).map_or(1.0, |then| bounds[then][source]),
                    });
                now[index] = (moved.sum::<f64>() + 1e-6 * plane.starts.len() as f64).max(1.0);
            }
            bounds.push(now);
            let growth = (bounds.iter().flatten().copied().fold(1.0, f64::max) * 1.001).log2().ceil();
            if (time + 1).is_power_of_two() && growth <= 31.0 {
                let bits = 63 - growth as u32;
                options.push(Self { count: total_bits.div_ceil(bits as usize), bits, period: time + 1 });
            }
        }
        let cost =
            |limbs: &Self| (program.moves().count() as f64 + limbs.shedding(program, frame)) / f64::from(limbs.bits);
        options.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// The work of shedding, in terms a time.
    pub fn shedding(&self, program: &Program, frame: &Frame) -> f64 {
        4.0 * (frame.delay * program.planes.len()) as f64 / self.period as f64
    }
}

/// What one limb has shed during a tile, until the next has taken it.
pub(super) struct Carries {
    pub limbs: Limbs,
    values: Vec<u64>,
    taken: usize,
    /// Not 0 if the limb at work has shed anything.
    shed: u64,
}

impl Carries {
    /// For tiles of `length` times, each of which depends on `live` earlier words.
    pub fn new(limbs: Limbs, length: usize, live: usize) -> Self {
        Self { limbs, values: vec![0; length / limbs.period * live / 2], taken: 0, shed: 0 }
    }

    pub fn begin_tile(&mut self) {
        if self.begin_limb() {
            self.values.fill(0);
        }
    }

    /// Tells whether there is anything to take.
    pub fn begin_limb(&mut self) -> bool {
        self.taken = 0;
        std::mem::take(&mut self.shed) != 0
    }

    /// Both the bits kept and those taken are below 2^bits, since `bits` is at least 32.
    #[inline(always)]
    pub fn exchange(&mut self, frame: &mut [u32]) {
        let (frame, bits, mut shed): (&mut [u64], _, _) = (cast_slice_mut(frame), self.limbs.bits, 0);
        for (limb, carry) in frame.iter_mut().zip(&mut self.values[self.taken..]) {
            (*limb, *carry) = ((*limb & ((1 << bits) - 1)) + *carry, *limb >> bits);
            shed |= *carry;
        }
        self.taken += frame.len();
        self.shed |= shed;
    }
}
