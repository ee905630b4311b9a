//! Exact counts, limb by limb. Each limb of the counts is a sweep of plain additions, with spare bits to grow into.
//!
//! Every few times it carries those bits out, and the next limb takes them up at the same moment of its own sweep.
//! Unlike a prime, a limb costs nothing where the counts have not yet reached it.

use pulp::bytemuck::cast_slice_mut;

use super::program::Program;
use crate::engine::common::costs::sweep as cost;
use crate::engine::sweep::wavefront::Wavefront;

#[derive(Clone, Copy)]
pub(super) struct Limbs {
    pub count: usize,
    /// The bits that a limb keeps when it carries.
    pub bits: u32,
    /// The times from one carry to the next, a power of two.
    pub period: usize,
}

impl Limbs {
    /// Limbs for counts of `total_bits`; `None` if there are weights, or counts grow too fast.
    pub fn new(program: &Program, wavefront: &Wavefront, total_bits: usize) -> Option<Self> {
        let planes = &program.planes;
        if planes.iter().flat_map(|plane| plane.moves.iter().chain(&plane.starts)).any(|term| term.weight.is_some()) {
            return None;
        }

        // After a carry a limb is below 2^(bits + 1). These bound each plane at each later time, in that unit.
        let mut bounds: Vec<Vec<f64>> = Vec::new();
        let mut options = Vec::new();
        for time in 0..16_usize {
            let mut now = vec![0.0; planes.len()];
            for (index, plane) in planes.iter().enumerate().rev() {
                let moved =
                    plane.moves.iter().map(|term| match (wavefront.lag(&term.offset).1, term.source.unwrap_or(0)) {
                        (0, source) => now[source],
                        (back, source) => time.checked_sub(back).map_or(1.0, |then| bounds[then][source]),
                    });
                now[index] = (moved.sum::<f64>() + 1e-6 * plane.starts.len() as f64).max(1.0);
            }
            bounds.push(now);

            // Any period over which the counts grow by at most 31 bits will do.
            let growth = (bounds.iter().flatten().copied().fold(1.0, f64::max) * 1.001).log2().ceil();
            if (time + 1).is_power_of_two() && growth <= 31.0 {
                let bits = 63 - growth as u32;
                options.push(Self { count: total_bits.div_ceil(bits as usize), bits, period: time + 1 });
            }
        }

        let cost = |limbs: &Self| {
            (program.moves().count() as f64 + limbs.carry_cost(program, wavefront)) / f64::from(limbs.bits)
        };
        options.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// What carrying costs for each time, counted in terms.
    pub fn carry_cost(&self, program: &Program, wavefront: &Wavefront) -> f64 {
        cost::CARRY_FACTOR * (wavefront.delay * program.planes.len()) as f64 / self.period as f64
    }
}

/// What one limb has carried out during a tile, until the next has taken it.
pub(super) struct Carries {
    pub limbs: Limbs,
    values: Vec<u64>,
    taken: usize,
    /// This is not 0 once the limb at work has carried anything.
    carried: u64,
}

impl Carries {
    /// Room for tiles of `length` times, where a time depends on `live` earlier words.
    pub fn new(limbs: Limbs, length: usize, live: usize) -> Self {
        Self { limbs, values: vec![0; length / limbs.period * live / 2], taken: 0, carried: 0 }
    }

    /// Drops what the last limb of the tile before carried.
    pub fn begin_tile(&mut self) {
        if self.begin_limb() {
            self.values.fill(0);
        }
    }

    /// Goes on to the next limb, and returns whether there is anything for it to take.
    pub fn begin_limb(&mut self) -> bool {
        self.taken = 0;
        std::mem::take(&mut self.carried) != 0
    }

    /// Takes the carries of the limb below, and leaves this limb's. Both the bits kept and those taken are below
    /// 2^bits, since `bits` is at least 32.
    #[inline(always)]
    pub fn exchange(&mut self, frame: &mut [u32]) {
        let (frame, bits, mut carried): (&mut [u64], _, _) = (cast_slice_mut(frame), self.limbs.bits, 0);
        for (limb, carry) in frame.iter_mut().zip(&mut self.values[self.taken..]) {
            (*limb, *carry) = ((*limb & ((1 << bits) - 1)) + *carry, *limb >> bits);
            carried |= *carry;
        }
        self.taken += frame.len();
        self.carried |= carried;
    }
}
