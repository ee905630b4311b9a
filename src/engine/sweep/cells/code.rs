//! The instructions that work out a chunk of cells, and the loop that carries them out.

use pulp::Simd;

use super::program::{Plane, Term};
use crate::engine::sweep::lanes::{Factor, Lanes, VectorShape};
use crate::number::Modulus;

/// How many vectors a chunk has. They stay in the processor's registers from one instruction to the next.
pub(super) const fn chunk(vector_words: usize) -> usize {
    if vector_words >= 16 { 16 } else { 8 }
}

/// What is known of a test on the cells at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mask {
    Never,
    Always,
    /// Its words start here. A cell's bit is in the word at the cell's own place in the chunk.
    At(usize),
}

/// Where amounts are. The ring has a frame of all planes for each recent time.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// They are in the frame of so many times ago, from this word on.
    Ring { back: usize, word: usize },
    /// They are one chunk, the same for all cells and times.
    Fixed(usize),
}

/// What an instruction does with the chunk's sums. A `Where` action does it only on the cells of a mask.
#[derive(Clone, Copy)]
enum Action {
    Load,
    LoadWhere,
    Add,
    AddWhere,
    AddUnreduced,
    AddUnreducedWhere,
    /// Adds, and reduces by twice the modulus, which leaves at most twice the modulus.
    AddHalving,
    AddHalvingWhere,
    Reduce,
    AddScaled,
    AddScaledWhere,
    Clear,
    Keep,
    Store,
    StoreWhere,
}

#[derive(Clone, Copy)]
struct Instruction {
    action: Action,
    /// This is all ones for a place in the ring, and else 0, so that no branch tells them apart.
    moving: u32,
    back: u32,
    word: u32,
    mask: u32,
    factor: u32,
}

/// How many amounts a lane can add up before it must be reduced.
#[derive(Clone, Copy, PartialEq)]
enum Headroom {
    TwoAmounts,
    FourAmounts,
    Unlimited,
}

#[derive(Clone)]
pub(super) struct Code {
    instructions: Vec<Instruction>,
    headroom: Headroom,
}

/// The chunk that the code works on.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub time: usize,
    /// The frames of the ring are a power of two, and this is one less.
    pub ring: usize,
    /// The words of one frame.
    pub frame: usize,
    /// The chunk's first word, from the start of a plane.
    pub word: usize,
    /// The chunk's bit in each word of a mask.
    pub bit: u32,
}

impl Code {
    /// Code for this modulus, or any smaller one.
    pub fn modulo(modulus: Modulus, shape: VectorShape) -> Self {
        Self {
            instructions: Vec::new(),
            headroom: if shape.has_room(modulus) { Headroom::FourAmounts } else { Headroom::TwoAmounts },
        }
    }

    /// Code for limbs, which are never reduced.
    pub fn unreduced() -> Self {
        Self { instructions: Vec::new(), headroom: Headroom::Unlimited }
    }

    pub fn clear(&mut self) {
        self.instructions.clear();
    }

    /// Appends the first action, or the second if there is a mask. The window is less than 2^32 words, so places fit.
    fn push(&mut self, actions: [Action; 2], place: Place, mask: Mask, factor: usize) {
        let (moving, back, word) = match place {
            Place::Ring { back, word } => (u32::MAX, back as u32, word as u32),
            Place::Fixed(word) => (0, 0, word as u32),
        };
        let (action, mask) = if let Mask::At(mask) = mask { (actions[1], mask as u32) } else { (actions[0], 0) };
        self.instructions.push(Instruction { action, moving, back, word, mask, factor: factor as u32 });
    }

    /// Adds the code that stores a plane at `target`. `source` tells where a term reads, and on which cells.
    pub fn plane(&mut self, plane: &Plane, open: Mask, target: Place, source: impl Fn(&Term) -> (Place, Mask)) {
        let present = |terms: &[Term]| {
            let terms = terms.iter().map(|term| (source(term), term.weight));
            terms.filter(|((_, mask), _)| *mask != Mask::Never).collect::<Vec<_>>()
        };
        let (moves, starts) = (present(if open == Mask::Never { &[] } else { &plane.moves }), present(&plane.starts));

        // A first term without a weight is loaded, which spares clearing the sums.
        let first = moves.iter().chain(&starts).next();
        let mut empty = first.is_some_and(|(_, weight)| weight.is_none());
        if !empty {
            self.push([Action::Clear; 2], target, Mask::Always, 0);
        }

        // The plane's own test applies to its moves, but not to its starts.
        self.sum(&moves, &mut empty, target);
        if !starts.is_empty() && !moves.is_empty() && open != Mask::Always {
            self.push([Action::Keep; 2], target, open, 0);
        }
        self.sum(&starts, &mut empty, target);
        self.push([Action::Store, Action::StoreWhere], target, if starts.is_empty() { open } else { Mask::Always }, 0);
    }

    /// Adds terms to a reduced sum, or to an `empty` one, and leaves it reduced.
    fn sum(&mut self, terms: &[((Place, Mask), Option<usize>)], empty: &mut bool, target: Place) {
        // The sum is at most so many times the modulus.
        let mut bound = 1;
        for (index, &((place, mask), weight)) in terms.iter().enumerate() {
            let plain = terms[index..].iter().take(3).take_while(|(_, weight)| weight.is_none()).count();
            let (actions, after) = match (self.headroom, bound) {
                _ if weight.is_some() => ([Action::AddScaled, Action::AddScaledWhere], 1),
                _ if *empty => ([Action::Load, Action::LoadWhere], 1),
                (Headroom::Unlimited, _) => ([Action::AddUnreduced, Action::AddUnreducedWhere], 1),
                (Headroom::FourAmounts, 1) if plain == 3 => ([Action::AddUnreduced, Action::AddUnreducedWhere], 2),
                (Headroom::FourAmounts, 2) if plain >= 2 => ([Action::AddUnreduced, Action::AddUnreducedWhere], 3),
                (_, 1) => ([Action::Add, Action::AddWhere], 1),
                _ => ([Action::AddHalving, Action::AddHalvingWhere], 2),
            };
            self.push(actions, place, mask, weight.unwrap_or(0));
            (bound, *empty) = (after, false);
            if bound > 1 && plain == 1 {
                self.push([Action::Reduce; 2], target, Mask::Always, 0);
                bound = 1;
            }
        }
    }

    /// Adds the code that adds the amounts on the cells of `mask` to a chunk of totals.
    pub fn total(&mut self, amounts: Place, mask: Mask, totals: usize) {
        self.push([Action::Load, Action::LoadWhere], amounts, mask, 0);
        self.push([Action::Add; 2], Place::Fixed(totals), Mask::Always, 0);
        self.push([Action::Store; 2], Place::Fixed(totals), Mask::Always, 0);
    }

    /// Carries out the instructions on one chunk.
    #[inline(always)]
    pub fn run<S: Simd, const WIDE: bool>(
        &self,
        lanes: Lanes<S, WIDE>,
        amounts: &mut [u32],
        masks: &[u32],
        factors: &[Factor],
        Cursor { time, ring, frame, word: within, bit }: Cursor,
    ) {
        let bit = lanes.simd.splat_u32s(bit);
        let (mut sums, count, doubled) = ([lanes.zero(); chunk(usize::MAX)], chunk(S::U32_LANES), lanes.doubled());
        let [time, ring, frame, within] = [time as u32, ring as u32, frame as u32, within as u32];

        for instruction in &self.instructions {
            let &Instruction { action, moving, back, word, .. } = instruction;
            let first = word + (((time.wrapping_sub(back) & ring) * frame + within) & moving);
            let held = lanes.at_mut(amounts, first as usize, count);

            // Spelled out for every vector: the sums stay in registers only if no loop counts through them.
            macro_rules! each {
                (|$i:ident| $body:expr) => { each!($i, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15) };
                (|$i:ident, $mask:ident| $body:expr) => {{
                    let masks = lanes.at(masks, instruction.mask as usize, count);
                    each!(|$i| {
                        let $mask = masks[$i];
                        $body
                    })
                }};
                ($i:ident, $body:expr, $($place:literal)*) => {{$(
                    if const { $place < chunk(S::U32_LANES) } {
                        let $i = $place;
                        $body;
                    }
                )*}};
            }

            match action {
                Action::Load => each!(|i| sums[i] = held[i]),
                Action::LoadWhere => each!(|i, mask| sums[i] = lanes.keep(held[i], mask, bit)),
                Action::Add => each!(|i| sums[i] = lanes.add(sums[i], held[i])),
                Action::AddWhere => each!(|i, mask| sums[i] = lanes.add(sums[i], lanes.keep(held[i], mask, bit))),
                Action::AddUnreduced => each!(|i| sums[i] = lanes.add_unreduced(sums[i], held[i])),
                Action::AddUnreducedWhere => {
                    each!(|i, mask| sums[i] = lanes.add_unreduced(sums[i], lanes.keep(held[i], mask, bit)))
                }
                Action::AddHalving => each!(|i| sums[i] = doubled.add(sums[i], held[i])),
                Action::AddHalvingWhere => {
                    each!(|i, mask| sums[i] = doubled.add(sums[i], lanes.keep(held[i], mask, bit)))
                }
                Action::Reduce => each!(|i| sums[i] = lanes.reduce(sums[i])),
                Action::AddScaled | Action::AddScaledWhere => {
                    let (mut scaled, factor) =
                        ([lanes.zero(); chunk(usize::MAX)], factors[instruction.factor as usize]);
                    let masked = matches!(action, Action::AddScaledWhere);
                    for (i, (scaled, &held)) in scaled.iter_mut().zip(&*held).enumerate() {
                        let open = if masked { lanes.at(masks, instruction.mask as usize, count)[i] } else { bit };
                        *scaled = lanes.scale(lanes.keep(held, open, bit), factor);
                    }
                    each!(|i| sums[i] = lanes.add(sums[i], scaled[i]));
                }
                Action::Clear => each!(|i| sums[i] = lanes.zero()),
                Action::Keep => each!(|i, mask| sums[i] = lanes.keep(sums[i], mask, bit)),
                Action::Store => each!(|i| held[i] = sums[i]),
                Action::StoreWhere => each!(|i, mask| held[i] = lanes.keep(sums[i], mask, bit)),
            }
        }
    }
}
