//! What the pieces of a path look like where they cross the cut.
//!
//! Each cell on the cut (each edge, for trails) has a slot, which says where the other end of its piece is.

use std::hash::{Hash, Hasher};

/// A place on the cut, below [`SLOTS`]; or [`TIP`].
pub(super) type Slot = u8;

/// A cut has at most so many slots, which with its flags makes 32 bytes.
pub(super) const SLOTS: usize = 31;
/// In a join, this stands for the path's first or last cell. It is also the mask of a slot's bits.
pub(super) const TIP: Slot = SLOTS as Slot;

/// No piece touches the slot.
pub(super) const FREE: u8 = 0;
/// The slot takes no further move.
pub(super) const FULL: u8 = 1;
/// In the resting part of a [`Cut::split`], the slot's piece ends outside that part.
const OUTWARD: u8 = 2;
/// The slot holds an end of a piece, and the low bits are the slot of its other end.
const MATE: u8 = 32;
/// Where moves have a direction, the piece arrives at this slot.
const HEAD: u8 = 64;

/// These flags say that the path's first cell, or its last, lies behind the cut.
pub(super) const STARTED: u8 = 1;
pub(super) const ENDED: u8 = 2;
/// The path is whole, so nothing more may be added.
pub(super) const WHOLE: u8 = 4;

/// The state of one cut: a byte for each slot, and then the flags.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cut {
    bytes: [u8; SLOTS + 1],
    /// The sums along the pieces, packed by [`Fields`](super::fields::Fields).
    pub sums: i64,
}

/// How pieces may be joined.
#[derive(Clone, Copy)]
pub(super) struct Joining {
    pub directed: bool,
    pub tour: bool,
}

impl Hash for Cut {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [a, b, c, d] = self.words();
        let fold = |a: u64, b: u64| {
            let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
            (product >> 64) as u64 ^ product as u64
        };
        hasher.write_u64(fold(fold(a, b) ^ self.sums as u64, fold(c, d)));
    }
}

impl Cut {
    #[inline]
    fn words(&self) -> [u64; 4] {
        let (chunks, _) = self.bytes.as_chunks::<8>();
        std::array::from_fn(|word| u64::from_le_bytes(chunks[word]))
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> u8 {
        self.bytes[usize::from(slot & TIP)]
    }

    #[inline]
    pub fn set(&mut self, slot: Slot, value: u8) {
        self.bytes[usize::from(slot & TIP)] = value;
    }

    #[inline]
    pub fn flags(&self) -> u8 {
        self.bytes[SLOTS]
    }

    #[inline]
    pub fn raise(&mut self, flags: u8) {
        self.bytes[SLOTS] |= flags;
    }

    /// Whether it is whole and yet has a piece left over.
    #[inline]
    pub fn has_stray_piece(&self) -> bool {
        self.flags() & WHOLE != 0 && self.words().iter().any(|word| word & u64::from_ne_bytes([MATE; 8]) != 0)
    }

    /// Adds a move between two slots, unless that cannot be part of one path.
    #[inline]
    pub fn join(&mut self, from: Slot, to: Slot, joining: Joining) -> Option<()> {
        let head = if joining.directed { HEAD } else { 0 };
        if self.flags() & WHOLE != 0 {
            return None;
        }
        let closes = from != TIP && to != TIP && self.get(from) & !HEAD == MATE + to;
        let (first, last) = (self.leave(from, head)?, self.leave(to, 0)?);
        if closes || (first == TIP && last == TIP) {
            self.raise(WHOLE);
            return (closes == joining.tour).then_some(());
        }

        if first != TIP {
            self.set(first, MATE + last);
        }
        if last != TIP {
            self.set(last, (MATE + first) | head);
        }
        Some(())
    }

    /// Puts one more move on `slot`, which must face the way of `head`, and gives the far end of its piece.
    #[inline]
    fn leave(&mut self, slot: Slot, head: u8) -> Option<Slot> {
        match self.get(slot) {
            _ if slot == TIP => Some(TIP),
            FREE => Some(slot),
            value if value & (MATE | HEAD) == MATE | head => {
                self.set(slot, FULL);
                Some(value & TIP)
            }
            _ => None,
        }
    }

    /// Moves what is in each `from` to its `to`, all at once.
    pub fn renamed(&self, from: &[Slot], to: &[Slot]) -> Self {
        let mut new = *self;
        from.iter().for_each(|slot| new.set(*slot, FREE));
        new.place(self, from, to);
        new
    }

    /// Puts what `old` has in each `from` in its `to`, and tells the mates.
    #[inline]
    fn place(&mut self, old: &Self, from: &[Slot], to: &[Slot]) {
        for (&slot, &name) in from.iter().zip(to) {
            let value = old.get(slot);
            if value & MATE == 0 {
                self.set(name, value);
                continue;
            }
            let moved = from.iter().zip(to).find(|(from, _)| **from == value & TIP);
            let mate = moved.map_or(value & TIP, |(_, to)| *to);
            self.set(name, (value & !TIP) | mate);
            if mate != TIP {
                self.set(mate, (old.get(value) & !TIP) | name);
            }
        }
    }

    /// Takes the `resting` slots out, as a word, and leaves the rest. In the rest, pieces that led into the word end on
    /// the first few resting slots, so that it does not tell where in the word they were.
    #[inline]
    pub fn split(&self, resting: &[Slot], [word, rest]: &mut [Self; 2]) {
        let mask = resting.iter().fold(1_u32 << TIP, |mask, slot| mask | 1 << slot);
        let (mut outward, mut count) = ([0; SLOTS + 1], 0);
        (*word, *rest) = (Self::default(), *self);
        for &slot in resting {
            let value = self.get(slot);
            let leads_out = value & MATE != 0 && mask >> (value & TIP) & 1 == 0;
            word.set(slot, if leads_out { OUTWARD } else { value });
            rest.set(slot, FREE);
            outward[count & SLOTS] = slot;
            count += usize::from(leads_out);
        }

        for (&slot, &name) in outward[..count].iter().zip(resting) {
            let value = self.get(slot);
            rest.set(name, value);
            rest.set(value, (self.get(value) & !TIP) | name);
        }
    }

    /// Undoes [`Self::split`] for each word, and appends the whole cuts.
    pub fn with_words(&self, words: &[Word], resting: &[Slot], wholes: &mut Vec<Self>) {
        let mut bare = *self;
        resting.iter().for_each(|slot| bare.set(*slot, FREE));
        for word in words {
            let bytes = std::array::from_fn(|slot| bare.bytes[slot] | word.bytes[slot]);
            wholes.push_mut(Self { bytes, sums: self.sums }).place(self, resting, &word.outward[..word.count]);
        }
    }
}

/// The resting part of a cut, ready to be put back.
pub(super) struct Word {
    bytes: [u8; SLOTS + 1],
    outward: [Slot; SLOTS],
    count: usize,
}

impl Word {
    pub fn new(word: &Cut, resting: &[Slot]) -> Self {
        let mut new = Self { bytes: word.bytes, outward: [0; SLOTS], count: 0 };
        for &slot in resting.iter().filter(|slot| word.get(**slot) == OUTWARD) {
            new.outward[new.count] = slot;
            new.count += 1;
        }
        new
    }
}
