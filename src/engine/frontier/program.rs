//! Turns the steps of a phase into additions of whole rows.

use super::blocks::Row;
use super::counting::HEADROOM;
use super::cut::Cut;
use super::growth::{GrowthGuard, bytes_of};
use super::regroup::NewBlock;
use super::step::{Step, Successor};
use crate::engine::common::job::Stop;
use crate::engine::common::numbering::Numbering;
use crate::host::{Budget, Reservation};

/// So many successors are gathered before any is looked up.
const BATCH: usize = 128;

/// A row of counts. At first, register `i` holds row `i` of the block.
pub(super) type Register = u32;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Add {
        to: Register,
        a: Register,
        b: Register,
    },
    Scale {
        to: Register,
        from: Register,
        weight: u64,
    },
    /// Passes on the carries of its limbs.
    Carry(Register),
}

/// What the steps of a phase do to the rows of one block, whatever counts they hold.
pub(super) struct RowProgram {
    pub instructions: Vec<Instruction>,
    pub registers: usize,
    /// The rows after the phase, and the register of each.
    pub rows: Vec<Row>,
    pub results: Vec<Register>,
    /// No count grows by more than this factor.
    pub growth: f64,
    pub memory: Reservation,
}

/// Where the counts of a row are. Rows that have equal counts share a register.
#[derive(Clone, Copy)]
struct Holder {
    register: Register,
    /// Whether no other row reads the register, so that it can be added to.
    owned: bool,
    costs: i64,
}

#[derive(Default)]
struct Compiler {
    instructions: Vec<Instruction>,
    /// For each register, how many limbs it has summed since its last carry, and how many counts since the last phase.
    loads: Vec<(u32, f64)>,
    free: Vec<Register>,
    growth: f64,
}

impl RowProgram {
    pub fn new(block: &NewBlock, steps: &[Step<'_>], budget: &Budget) -> Result<Self, Stop> {
        let mut guard = GrowthGuard::new(budget);
        let loads: Vec<_> = block.fan_in.iter().map(|fan_in| (1, f64::from(*fan_in))).collect();
        let growth = loads.iter().fold(1.0, |most: f64, load| most.max(load.1));
        let mut compiler = Compiler { loads, growth, ..Compiler::default() };

        let mut cuts: Vec<_> = block.rows.iter().map(|row| row.cut).collect();
        let holder = |(row, register): (&Row, _)| Holder { register, owned: false, costs: row.costs };
        let mut holders: Vec<_> = block.rows.iter().zip(0..).map(holder).collect();
        let mut successors = Vec::new();

        for step in steps {
            let room = cuts.len() + cuts.len() / 2;
            guard.note(0, room, bytes_of(cuts.len() + room, Self::ROW_BYTES) + compiler.bytes())?;
            let (mut next_cuts, mut next_holders) = (Numbering::with_capacity(room), Vec::with_capacity(room));
            let (cut_work, mut followed) = (step.work(), 0);
            for (source, cut) in cuts.iter().enumerate() {
                step.follow(cut, source, &mut successors);
                if successors.len() < BATCH && source + 1 < cuts.len() {
                    continue;
                }

                next_cuts.make_room(successors.len(), budget)?;
                for Successor { cut, source, effect } in &successors {
                    let holder = holders[*source];
                    let source = Holder { costs: holder.costs + effect.costs, owned: false, ..holder };
                    match next_cuts.number(cut) {
                        (_, true) => next_holders.push(compiler.scaled(source, effect.weight)),
                        (row, false) => compiler.merge(&mut next_holders[row], source, effect.weight),
                    }
                }
                successors.clear();

                let rows = cuts.len() + next_cuts.len().max(room);
                let work = cut_work * (source + 1 - std::mem::replace(&mut followed, source + 1)) as u64;
                guard.note(work, rows, bytes_of(rows, Self::ROW_BYTES) + compiler.bytes())?;
            }
            (cuts, holders) = (next_cuts.items, next_holders);
            compiler.free_all_but(&holders);
        }

        guard.memory.resize(bytes_of(cuts.len(), size_of::<Row>() + 4) + compiler.bytes())?;
        Ok(Self {
            rows: cuts.into_iter().zip(&holders).map(|(cut, holder)| Row { cut, costs: holder.costs }).collect(),
            results: holders.iter().map(|holder| holder.register).collect(),
            registers: compiler.loads.len(),
            instructions: compiler.instructions,
            growth: compiler.growth,
            memory: guard.memory,
        })
    }

    const ROW_BYTES: usize = Numbering::<Cut>::BYTES + size_of::<Holder>();
}

impl Compiler {
    fn bytes(&self) -> u64 {
        bytes_of(self.instructions.capacity(), size_of::<Instruction>()) + bytes_of(self.loads.capacity(), 20)
    }

    fn fresh(&mut self) -> Register {
        self.free.pop().unwrap_or_else(|| {
            self.loads.push((0, 0.0));
            (self.loads.len() - 1) as Register
        })
    }

    /// The holder of the source's counts times the weight.
    #[inline]
    fn scaled(&mut self, source: Holder, weight: u64) -> Holder {
        if weight == 1 {
            return source;
        }
        // Only residues have weights, and they have no carries.
        let to = self.fresh();
        self.loads[to as usize] = (1, 1.0);
        self.instructions.push(Instruction::Scale { to, from: source.register, weight });
        Holder { register: to, owned: true, ..source }
    }

    /// Adds the source's counts times the weight to the target. Of two with different costs, only the cheaper is kept.
    #[inline]
    fn merge(&mut self, target: &mut Holder, source: Holder, weight: u64) {
        if source.costs > target.costs {
            return;
        }
        let source = self.scaled(source, weight);
        if source.costs < target.costs {
            *target = source;
            return;
        }

        let (a, b) = (target.register, source.register);
        if self.loads[a as usize].0 + self.loads[b as usize].0 > HEADROOM {
            for register in [a, b] {
                self.instructions.push(Instruction::Carry(register));
                self.loads[register as usize].0 = 1;
            }
        }

        let to = if target.owned { a } else { self.fresh() };
        let (first, second) = (self.loads[a as usize], self.loads[b as usize]);
        self.loads[to as usize] = (first.0 + second.0, first.1 + second.1);
        self.growth = self.growth.max(first.1 + second.1);
        self.instructions.push(Instruction::Add { to, a, b });
        if source.owned {
            self.free.push(b);
        }
        (target.register, target.owned) = (to, true);
    }

    fn free_all_but(&mut self, holders: &[Holder]) {
        let mut held = vec![false; self.loads.len()];
        holders.iter().for_each(|holder| held[holder.register as usize] = true);
        self.free.clear();
        self.free.extend((0..held.len() as Register).rev().filter(|register| !held[*register as usize]));
    }
}
