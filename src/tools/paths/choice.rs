//! Picks one path, a fork at a time: by its rank, or at random.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use rand::Rng;
use rand_pcg::Pcg64;

pub(super) trait Choice {
    /// Whether the path is among the first `share` of those `remaining`.
    fn takes(&mut self, share: &RBig, remaining: &RBig) -> bool;
}

/// Picks the path that comes after so many others.
pub(super) struct Rank(pub RBig);

/// Picks each path with a chance in proportion to its weight.
pub(super) struct RandomDraw(pub Pcg64);

impl Choice for Rank {
    fn takes(&mut self, share: &RBig, _: &RBig) -> bool {
        let takes = self.0 < *share;
        if !takes {
            self.0 -= share;
        }
        takes
    }
}

impl Choice for RandomDraw {
    /// A sure outcome draws nothing, so that dead ends, which a tree may or may not show, do not change a seed's paths.
    fn takes(&mut self, share: &RBig, remaining: &RBig) -> bool {
        if share.is_zero() || share == remaining {
            return !share.is_zero();
        }
        let winning = share.numerator().unsigned_abs() * remaining.denominator();
        self.below(&(remaining.numerator().unsigned_abs() * share.denominator())) < winning
    }
}

impl RandomDraw {
    /// A number below `bound`, exactly uniform: a draw of as many bits as `bound` has is repeated while it is too
    /// large.
    fn below(&mut self, bound: &UBig) -> UBig {
        let mut bytes = vec![0; bound.bit_len().div_ceil(8)];
        loop {
            self.0.fill_bytes(&mut bytes);
            let drawn = UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - bound.bit_len());
            if drawn < *bound {
                return drawn;
            }
        }
    }
}
