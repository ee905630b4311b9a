//! Looks at 64 bytes at a time, with the best instructions that the processor has.

/// A range of byte values, with both ends included.
pub(super) type ByteRange = (u8, u8);

/// An instruction set that can test a block of bytes at once.
pub(super) trait Masks: Copy {
    /// Bit `i` says whether `block[i]` is in the range.
    fn within(self, block: &[u8; 64], range: ByteRange) -> u64;
}

/// Work that is compiled once for each kind of [`Masks`]. Its `run` must be `#[inline(always)]`.
pub(super) trait Kernel {
    type Output;
    fn run(self, masks: impl Masks) -> Self::Output;
}

/// Runs the kernel with AVX2 where the processor has it, unless it is to be `portable`.
pub(super) fn dispatch<K: Kernel>(kernel: K, portable: bool) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = pulp::x86::V3::try_new().filter(|_| !portable) {
        return avx2.vectorize(
            #[inline(always)]
            || kernel.run(avx2),
        );
    }
    let _ = portable;
    kernel.run(Portable)
}

/// Calls `visit` on each block while it returns `true`. The last is filled up with zeros.
#[inline(always)]
pub(super) fn each_block(bytes: &[u8], mut visit: impl FnMut(&[u8; 64]) -> bool) {
    let (blocks, rest) = bytes.as_chunks();
    for block in blocks {
        if !visit(block) {
            return;
        }
    }
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    visit(&last);
}

#[derive(Clone, Copy)]
struct Portable;

impl Masks for Portable {
    #[inline(always)]
    fn within(self, block: &[u8; 64], (low, high): ByteRange) -> u64 {
        let mut flags = [0; 64];
        for (flag, byte) in flags.iter_mut().zip(block) {
            *flag = u8::from(byte.wrapping_sub(low) <= high - low);
        }
        // The product has the flag of byte `i` at bit `56 + i`, and no carry reaches those bits.
        let gathered = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gathered(flags))
    }
}

#[cfg(target_arch = "x86_64")]
impl Masks for pulp::x86::V3 {
    #[inline(always)]
    fn within(self, block: &[u8; 64], (low, high): ByteRange) -> u64 {
        let (low, width) = (self.avx._mm256_set1_epi8(low as i8), self.avx._mm256_set1_epi8((high - low) as i8));
        let halves: [std::arch::x86_64::__m256i; 2] = pulp::bytemuck::cast(*block);
        let mut mask = 0;
        for (index, half) in halves.into_iter().enumerate() {
            let above = self.avx2._mm256_sub_epi8(half, low);
            let inside = self.avx2._mm256_cmpeq_epi8(self.avx2._mm256_min_epu8(above, width), above);
            mask |= u64::from(self.avx2._mm256_movemask_epi8(inside) as u32) << (32 * index);
        }
        mask
    }
}
