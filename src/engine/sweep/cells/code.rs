//! The instructions that work out a chunk of cells, and the loop that carries them out.

use pulp::Simd;

use super::super::lanes::{Factor, Lanes};
use super::program::{Plane, Term};

/// The vectors of a chunk, which stay in registers from one instruction to the next.
pub(super) const CHUNK: usize = 8;

/// What is known of a test on the cells at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mask {
    Never,
    Always,
    /// Where its words start. A cell's bit is in the word at the cell's own place in the chunk.
    At(usize),
}

/// Amounts in a ring of frames, one for each recent time.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// So many times ago, from this word of the frame on.
    Ring { back: usize, word: usize },
    /// One chunk, the same for all cells and times.
    Fixed(usize),
}

#[derive(Clone, Copy)]
enum Action {
    Load,
    LoadWhere,
    Add,
    AddWhere,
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
    /// All ones for a place in the ring, and else 0.
    moving: usize,
    back: usize,
    word: usize,
    mask: usize,
    factor: usize,
}

#[derive(Clone, Default)]
pub(super) struct Code(Vec<Instruction>);

/// The chunk that the code works on.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub time: usize,
    /// One less than the frames of the ring, a power of two.
    pub ring: usize,
    pub frame: usize,
    /// The chunk's first word, from the start of a plane.
    pub word: usize,
    pub bit: u32,
}

impl Code {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    fn push(&mut self, actions: [Action; 2], place: Place, mask: Mask, factor: usize) {
        let (moving, back, word) = match place {
            Place::Ring { back, word } => (usize::MAX, back, word),
            Place::Fixed(word) => (0, 0, word),
        };
        let (action, mask) = if let Mask::At(mask) = mask { (actions[1], mask) } else { (actions[0], 0) };
        self.0.push(Instruction { action, moving, back, word, mask, factor });
    }

    /// Adds the code that stores a plane at `target`. `source` tells where a term reads, and on which cells.
    pub fn plane(&mut self, plane: &Plane, open: Mask, target: Place, source: impl Fn(&Term) -> (Place, Mask)) {
        let (first, mut open) = (self.0.len(), open);
        let moves = if open == Mask::Never { &[][..] } else { &plane.moves };
        for term in moves.iter().chain(&plane.starts) {
            let (place, mask) = source(term);
            if mask == Mask::Never {
                continue;
            }
            if term.source.is_none() && matches!(open, Mask::At(_)) && self.0.len() > first {
                self.push([Action::Keep; 2], target, open, 0);
            }
            open = if term.source.is_none() { Mask::Always } else { open };
            let empty = self.0.len() == first;
            match term.weight {
                None if empty => self.push([Action::Load, Action::LoadWhere], place, mask, 0),
                None => self.push([Action::Add, Action::AddWhere], place, mask, 0),
                Some(factor) => {
                    self.0.extend(empty.then_some(CLEAR));
                    self.push([Action::AddScaled, Action::AddScaledWhere], place, mask, factor);
                }
            }
        }
        self.0.extend((self.0.len() == first).then_some(CLEAR));
        self.push([Action::Store, Action::StoreWhere], target, open, 0);
    }

    /// Adds the code that adds the amounts on the cells of `mask` to a chunk of totals.
    pub fn total(&mut self, amounts: Place, mask: Mask, totals: usize) {
        self.push([Action::Load, Action::LoadWhere], amounts, mask, 0);
        self.push([Action::Add; 2], Place::Fixed(totals), Mask::Always, 0);
        self.push([Action::Store; 2], Place::Fixed(totals), Mask::Always, 0);
    }

    #[inline(always)]
    pub fn run<S: Simd, const WIDE: bool>(
        &self,
        lanes: Lanes<S, WIDE>,
        amounts: &mut [u32],
        masks: &[u32],
        factors: &[Factor],
        Cursor { time, ring, frame, word: chunk, bit }: Cursor,
    ) {
        let bit = lanes.simd.splat_u32s(bit);
        let mut sums = [lanes.zero(); CHUNK];
        for instruction in &self.0 {
            let &Instruction { action, moving, back, word, .. } = instruction;
            let first = word.wrapping_add(((time.wrapping_sub(back) & ring) * frame + chunk) & moving);
            let held = lanes.at_mut(amounts, first, CHUNK);
            macro_rules! each {
                (|$i:ident| $body:expr) => {
                    for $i in 0..CHUNK {
                        $body;
                    }
                };
                (|$i:ident, $keep:ident| $body:expr) => {{
                    let masks = lanes.at(masks, instruction.mask, CHUNK);
                    for $i in 0..CHUNK {
                        let $keep = masks[$i];
                        $body;
                    }
                }};
            }
            match action {
                Action::Load => each!(|i| sums[i] = held[i]),
                Action::LoadWhere => each!(|i, mask| sums[i] = lanes.keep(held[i], mask, bit)),
                Action::Add => each!(|i| sums[i] = lanes.add(sums[i], held[i])),
                Action::AddWhere => each!(|i, mask| sums[i] = lanes.add(sums[i], lanes.keep(held[i], mask, bit))),
                Action::AddScaled => {
                    let factor = factors[instruction.factor];
                    each!(|i| sums[i] = lanes.add(sums[i], lanes.scale(held[i], factor)));
                }
                Action::AddScaledWhere => {
                    let factor = factors[instruction.factor];
                    each!(|i, mask| sums[i] = lanes.add(sums[i], lanes.scale(lanes.keep(held[i], mask, bit), factor)));
                }
                Action::Clear => each!(|i| sums[i] = lanes.zero()),
                Action::Keep => each!(|i, mask| sums[i] = lanes.keep(sums[i], mask, bit)),
                Action::Store => each!(|i| held[i] = sums[i]),
                Action::StoreWhere => each!(|i, mask| held[i] = lanes.keep(sums[i], mask, bit)),
            }
        }
    }
}

const CLEAR: Instruction = Instruction { action: Action::Clear, moving: 0, back: 0, word: 0, mask: 0, factor: 0 };
