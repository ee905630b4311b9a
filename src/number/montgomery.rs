//! Montgomery's reduction in 32 bits, which needs no wide product and so fits vector lanes.

use super::Modulus;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Montgomery {
    modulus: u32,
    /// `-1 / M` modulo 2^32.
    negated_inverse: u32,
}

impl Montgomery {
    /// Gives `None` unless the modulus is odd and below 2^31.
    pub fn new(modulus: Modulus) -> Option<Self> {
        let inverse = Modulus::new(1 << 32).inverse(Some(modulus.get()).filter(|&modulus| modulus < 1 << 31)?)?;
        Some(Self { modulus: modulus.get() as u32, negated_inverse: (inverse as u32).wrapping_neg() })
    }

    /// `a * b / 2^32` modulo `M`, as some number below 2^32. One factor is below 2^31, so the sum stays below 2^64.
    #[inline(always)]
    pub fn multiply(self, a: u32, b: u32) -> u32 {
        let product = u64::from(a) * u64::from(b);
        let multiple = u64::from((product as u32).wrapping_mul(self.negated_inverse)) * u64::from(self.modulus);
        ((product + multiple) >> 32) as u32
    }
}
