//! The counts of the best paths to each node, while they are passed along.

use rustc_hash::FxHashMap;

use crate::diagnostic::Fallible;
use crate::host::Reservation;
use crate::number::{Amount, Modulus};

/// Residues lie in an array; exact counts are kept only until they are passed on.
pub(super) struct Counts {
    modulus: Option<Modulus>,
    residues: Vec<u64>,
    exact: FxHashMap<u32, Amount>,
    /// The bytes of the exact counts' digits.
    digit_bytes: u64,
    /// The bytes of the reservation, which grows in strides so that it is seldom touched.
    reserved: u64,
    memory: Reservation,
}

impl Counts {
    pub fn new(nodes: usize, modulus: Option<Modulus>, memory: Reservation) -> Self {
        Self {
            modulus,
            residues: vec![0; if modulus.is_some() { nodes } else { 0 }],
            exact: FxHashMap::default(),
            digit_bytes: 0,
            reserved: 0,
            memory,
        }
    }

    #[inline]
    pub fn add(&mut self, node: u32, amount: &Amount, weight: &Amount) -> Fallible<()> {
        if let (Amount::Residue(amount, modulus), Amount::Residue(weight, _)) = (amount, weight) {
            let sum = &mut self.residues[node as usize];
            *sum = modulus.add(*sum, if *weight == 1 { *amount } else { modulus.multiply(*amount, *weight) });
            return Ok(());
        }

        let sum = self.exact.entry(node).or_insert_with(|| Amount::of(0, None));
        self.digit_bytes -= sum.heap_bytes();
        sum.add_product(amount, weight);
        self.digit_bytes += sum.heap_bytes();

        let held = self.digit_bytes + 96 * self.exact.len() as u64;
        if held > self.reserved {
            self.memory.grow(held + (1 << 16) - self.reserved)?;
            self.reserved = held + (1 << 16);
        }
        Ok(())
    }

    #[inline]
    pub fn take(&mut self, node: u32) -> Amount {
        if let Some(modulus) = self.modulus {
            return Amount::Residue(self.residues[node as usize], modulus);
        }
        let amount = self.exact.remove(&node).unwrap_or_else(|| Amount::of(0, None));
        self.digit_bytes -= amount.heap_bytes();
        amount
    }
}
