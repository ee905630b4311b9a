//! Vectors of amounts, in whichever instructions the processor has.
//!
//! Memory is always 32-bit words. An amount is one word for a modulus below 2^31, and else two.

use pulp::bytemuck::{cast, cast_slice, cast_slice_mut};
use pulp::{Arch, Scalar128b, Simd, WithSimd};

use super::amounts::reached_amount;
use crate::engine::common::costs::sweep as cost;
use crate::expr::vectors;
use crate::host::Budget;
use crate::number::Modulus;

/// The instructions in use, and how many words a vector and an amount have.
#[derive(Clone, Copy)]
pub(super) struct VectorShape {
    pub arch: Arch,
    pub vector_words: usize,
    pub amount_words: usize,
}

/// A hot loop, compiled once for each kind of vector.
pub(super) trait Kernel {
    fn run<S: Simd, const WIDE: bool>(self, lanes: Lanes<S, WIDE>);
}

impl VectorShape {
    pub fn new(moduli: &[Modulus], budget: &Budget) -> Self {
        struct VectorWords;
        impl WithSimd for VectorWords {
            type Output = usize;
            fn with_simd<S: Simd>(self, _: S) -> usize {
                S::U32_LANES.max(Scalar128b::U32_LANES)
            }
        }
        let (arch, wide) = (vectors(budget), moduli.iter().any(|modulus| modulus.get() >= 1 << 31));
        Self { arch, vector_words: arch.dispatch(VectorWords), amount_words: 1 + usize::from(wide) }
    }

    /// How many amounts a vector holds.
    pub fn lanes(self) -> usize {
        self.vector_words / self.amount_words
    }

    /// Runs the kernel's version for these instructions and this width of amount.
    pub fn run(self, modulus: Modulus, kernel: impl Kernel) {
        struct Bound<K, const WIDE: bool>(K, Modulus);
        impl<K: Kernel, const WIDE: bool> WithSimd for Bound<K, WIDE> {
            type Output = ();
            #[inline(always)]
            fn with_simd<S: Simd>(self, simd: S) {
                // A single word cannot hold a wide amount; `Scalar128b` stands in for it below.
                if const { S::U32_LANES > 1 } {
                    let spread = Lanes::<S, WIDE>::spread(simd, self.1.get());
                    self.0.run(Lanes::<S, WIDE> { simd, modulus: self.1, spread });
                }
            }
        }

        match (self.arch, self.amount_words) {
            (Arch::Scalar, 1) => Scalar128b.vectorize(Bound::<_, false>(kernel, modulus)),
            (Arch::Scalar, _) => Scalar128b.vectorize(Bound::<_, true>(kernel, modulus)),
            (arch, 1) => arch.dispatch(Bound::<_, false>(kernel, modulus)),
            (arch, _) => arch.dispatch(Bound::<_, true>(kernel, modulus)),
        }
    }

    /// The amount that starts at the first word.
    pub fn get(self, words: &[u32]) -> u64 {
        if self.amount_words == 1 { words[0].into() } else { cast([words[0], words[1]]) }
    }

    pub fn set(self, words: &mut [u32], amount: u64) {
        if self.amount_words == 1 {
            words[0] = amount as u32
        } else {
            words[..2].copy_from_slice(&cast::<_, [u32; 2]>(amount))
        }
    }

    /// The seconds that multiplying a vector takes.
    pub fn scaling_cost(self) -> f64 {
        if self.amount_words == 1 { cost::SCALING } else { cost::SCALING * self.lanes() as f64 }
    }

    /// Whether four amounts add up without overflow.
    pub fn has_room(self, modulus: Modulus) -> bool {
        modulus.get() < 1 << (32 * self.amount_words - 2)
    }

    pub fn factor(self, weight: u64, modulus: Modulus) -> Factor {
        Factor { weight, scaled: ((u128::from(weight) << (32 * self.amount_words)) / u128::from(modulus.get())) as u64 }
    }
}

/// A residue to multiply by, with its quotient by the modulus in fixed point (Shoup's method).
#[derive(Clone, Copy)]
pub(super) struct Factor {
    weight: u64,
    scaled: u64,
}

/// Zeroed words that start on a cache line.
pub(super) struct AlignedWords<T = u32> {
    words: Vec<T>,
    range: std::ops::Range<usize>,
}

impl<T: Copy + Default> AlignedWords<T> {
    pub fn new(length: usize) -> Self {
        let words = vec![T::default(); length + 15];
        let first = words.as_ptr().align_offset(64).min(15);
        Self { words, range: first..first + length }
    }
}

impl<T> std::ops::Deref for AlignedWords<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.words[self.range.clone()]
    }
}

impl<T> std::ops::DerefMut for AlignedWords<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.words[self.range.clone()]
    }
}

/// Arithmetic on vectors of amounts. `WIDE` says that an amount has two words.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd, const WIDE: bool> {
    pub simd: S,
    modulus: Modulus,
    /// The modulus in every lane.
    spread: S::u32s,
}

impl<S: Simd, const WIDE: bool> Lanes<S, WIDE> {
    pub const AMOUNT: usize = 1 + WIDE as usize;

    #[inline(always)]
    fn spread(simd: S, amount: u64) -> S::u32s {
        if WIDE { cast(simd.splat_u64s(amount)) } else { simd.splat_u32s(amount as u32) }
    }

    #[inline(always)]
    pub fn zero(self) -> S::u32s {
        self.simd.splat_u32s(0)
    }

    /// Views `count` vectors that begin at any word.
    #[inline(always)]
    pub fn at(self, words: &[u32], first: usize, count: usize) -> &[S::u32s] {
        cast_slice(&words[first..first + count * S::U32_LANES])
    }

    #[inline(always)]
    pub fn at_mut(self, words: &mut [u32], first: usize, count: usize) -> &mut [S::u32s] {
        cast_slice_mut(&mut words[first..first + count * S::U32_LANES])
    }

    #[inline(always)]
    pub fn add(self, a: S::u32s, b: S::u32s) -> S::u32s {
        self.reduce(self.add_unreduced(a, b))
    }

    #[inline(always)]
    pub fn add_unreduced(self, a: S::u32s, b: S::u32s) -> S::u32s {
        if WIDE { cast(self.simd.add_u64s(cast(a), cast(b))) } else { self.simd.add_u32s(a, b) }
    }

    /// The same lanes with twice the modulus, for adding and reducing only.
    #[inline(always)]
    pub fn doubled(self) -> Self {
        Self { spread: self.add_unreduced(self.spread, self.spread), ..self }
    }

    /// Takes the modulus off where it is exceeded. Lanes hold at most twice the modulus, which is below half their
    /// range, so the difference fits a signed lane.
    #[inline(always)]
    pub fn reduce(self, sum: S::u32s) -> S::u32s {
        let (simd, compares_unsigned) = (self.simd, S::U32_LANES >= 16);
        if WIDE {
            let (sum, modulus) = (cast(sum), cast(self.spread));
            let less = simd.sub_u64s(sum, modulus);
            let over = match compares_unsigned {
                true => simd.greater_than_u64s(sum, modulus),
                false => simd.greater_than_i64s(cast(less), simd.splat_i64s(0)),
            };
            return cast(simd.select_u64s(over, less, sum));
        }
        let less = simd.sub_u32s(sum, self.spread);
        let over = match compares_unsigned {
            true => simd.greater_than_u32s(sum, self.spread),
            false => simd.greater_than_i32s(cast(less), simd.splat_i32s(0)),
        };
        simd.select_u32s(over, less, sum)
    }

    /// The greater of two narrow scores in each lane.
    #[inline(always)]
    pub fn better(self, a: S::u32s, b: S::u32s) -> S::u32s {
        cast(self.simd.max_i32s(cast(a), cast(b)))
    }

    /// Adds a gain to each narrow score that is not 0.
    #[inline(always)]
    pub fn gained(self, scores: S::u32s, gain: u32) -> S::u32s {
        let simd = self.simd;
        simd.select_u32s(simd.equal_u32s(scores, self.zero()), scores, simd.add_u32s(scores, simd.splat_u32s(gain)))
    }

    /// Clears the words of `amounts` whose word of `masks` lacks the one bit of `bit`.
    #[inline(always)]
    pub fn keep(self, amounts: S::u32s, masks: S::u32s, bit: S::u32s) -> S::u32s {
        let closed = self.simd.equal_u32s(self.simd.and_u32s(masks, bit), self.zero());
        self.simd.select_u32s(closed, self.zero(), amounts)
    }

    /// Gives each word the word of `amounts` that `places` names, or 0 where that is all ones.
    #[inline(always)]
    pub fn shuffle(self, amounts: S::u32s, places: S::u32s) -> S::u32s {
        let moved = match S::U32_LANES {
            #[cfg(target_arch = "x86_64")]
            16 if let Some(simd) = pulp::x86::V4::try_new() => {
                cast(simd.avx512f._mm512_permutexvar_epi32(cast(places), cast(amounts)))
            }
            #[cfg(target_arch = "x86_64")]
            8 if let Some(simd) = pulp::x86::V3::try_new() => {
                cast(simd.avx2._mm256_permutevar8x32_epi32(cast(amounts), cast(places)))
            }
            lanes => {
                let (words, mut moved) = (cast_slice::<_, u32>(std::slice::from_ref(&amounts)), places);
                for place in cast_slice_mut::<_, u32>(std::slice::from_mut(&mut moved)) {
                    *place = words[*place as usize % lanes];
                }
                moved
            }
        };
        self.simd.select_u32s(self.simd.equal_u32s(places, self.simd.splat_u32s(u32::MAX)), self.zero(), moved)
    }

    /// Multiplies by a weight. The estimated quotient is short by at most 1, so less than twice the modulus remains.
    #[inline(always)]
    pub fn scale(self, mut amounts: S::u32s, Factor { weight, scaled }: Factor) -> S::u32s {
        let simd = self.simd;
        if WIDE {
            let mut wide: S::u64s = cast(amounts);
            for amount in cast_slice_mut::<_, u64>(std::slice::from_mut(&mut wide)).iter_mut().filter(|at| **at != 0) {
                let quotient = ((u128::from(*amount) * u128::from(scaled)) >> 64) as u64;
                let rest = amount.wrapping_mul(weight).wrapping_sub(quotient.wrapping_mul(self.modulus.get()));
                *amount = reached_amount(rest, self.modulus);
            }
            amounts = cast(wide);
        } else {
            let (_, quotient) = simd.widening_mul_u32s(amounts, simd.splat_u32s(scaled as u32));
            let product = simd.mul_u32s(amounts, simd.splat_u32s(weight as u32));
            let rest = simd.sub_u32s(product, simd.mul_u32s(quotient, self.spread));
            let rest = simd.select_u32s(simd.equal_u32s(rest, self.zero()), self.spread, rest);
            amounts = simd.select_u32s(simd.equal_u32s(amounts, self.zero()), self.zero(), rest);
        }
        self.reduce(amounts)
    }

    /// Moves every amount one lane up, and puts the one in `first` into the lowest.
    #[inline(always)]
    pub fn shift_in(self, amounts: S::u32s, first: &[u32]) -> S::u32s {
        const PLACES: [u32; 64] = {
            let mut places = [2; 64];
            (places[0], places[1]) = (0, 1);
            places
        };
        let simd = self.simd;
        let first = Self::spread(simd, if WIDE { cast([first[0], first[1]]) } else { first[0].into() });
        let lowest = simd.less_than_u32s(self.at(&PLACES, 0, 1)[0], simd.splat_u32s(Self::AMOUNT as u32));
        simd.select_u32s(lowest, first, simd.rotate_right_u32s(amounts, Self::AMOUNT))
    }
}
