//! Compiles what differs between the lanes of a line into instructions, each of which fills one slot of lanes.
//!
//! No instruction fails or tests for overflow. Lanes in which an expression would fail get some value all the same.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cases::{affine, split};
use super::listed::Listed;
use super::normal_form::{combination, is_opaque, magnitude, peak};
use super::stretch::stretch;
use super::tables::{Table, drifts, place_in, tabulated};
use crate::engine::common::costs::sweep as cost;
use crate::engine::common::job::Stop;
use crate::engine::sweep::BEYOND_LANES;
use crate::expr::{Arithmetic, Comparison, Expr, Function, Linear, Op, Ranges, Reads, Storage};
use crate::host::{Budget, Reservation};

/// In a mask of what an instruction reads, these stand beside one bit for each dimension.
pub(super) const TIME: u64 = 1 << 62;
pub(super) const SCORE: u64 = 1 << 63;

/// Floating point divides integers below this exactly.
pub(super) const EXACT_IN_FLOATS: u64 = 1 << 50;

pub(super) enum Operation {
    /// A column plus a multiple of the lane.
    Ramp(usize, i64),
    /// The least word, which shuts a lane.
    Shut,
    Score,
    /// A column plus the argument, or else less it.
    Offset {
        column: usize,
        subtracts: bool,
    },
    /// The first argument on the lanes from one column to before another, and the second on the rest.
    Choose([usize; 2]),
    Add,
    Subtract,
    Multiply,
    ShiftRight(u32),
    /// These two have the divisor if it is a constant.
    Quotient(Option<i64>),
    Remainder(Option<i64>),
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    If,
    Abs,
    Min,
    Max,
    Xor,
    BitAnd,
    BitOr,
    /// The entries of a table from the place in a column on, a stride apart. `drifts` says that the next time's are
    /// their neighbours.
    Load {
        table: Arc<Table>,
        first: usize,
        stride: i64,
        drifts: bool,
    },
    Gather(Arc<Table>),
    Listed(Box<Listed>),
    /// An expression that is left to a batch, with the lane in place of `here`.
    Evaluate(Expr),
}

pub(super) struct Instruction {
    pub operation: Operation,
    /// Earlier instructions.
    pub args: Vec<usize>,
    /// It gives the same again until one of these changes.
    pub reads: u64,
}

pub(super) struct Program {
    pub instructions: Vec<Instruction>,
    /// For each output, the instructions that it needs, in order. The last gives it.
    pub outputs: Vec<Vec<usize>>,
    /// The largest size of a value in a lane.
    pub peak: u64,
    memory: Reservation,
}

impl Program {
    /// Makes what was not needed for a price.
    pub fn complete(&mut self, budget: &Budget) -> Result<(), Stop> {
        for instruction in &mut self.instructions {
            if let Operation::Listed(listed) = &mut instruction.operation {
                listed.fill(&mut self.memory, budget)?;
            }
        }
        Ok(())
    }
}

impl Operation {
    /// The seconds that it takes for one narrow lane.
    pub fn cost(&self) -> f64 {
        match self {
            Self::Quotient(_) | Self::Remainder(_) => cost::LANE_DIVISION,
            Self::Load { stride, drifts, .. } if stride.unsigned_abs() > 1 && !drifts => cost::LANE_GATHER,
            Self::Load { .. } => cost::LANE_LOAD,
            Self::Gather(_) => cost::LANE_GATHER,
            Self::Evaluate(expr) => cost::LANE_EVALUATION * f64::from(expr.size.min(20)),
            _ => cost::LANE_OPERATION,
        }
    }
}

pub(super) struct Compiler<'a> {
    ranges: &'a Ranges,
    /// How many states there are, which decides how large a table repays its making.
    states: f64,
    budget: &'a Budget,
    columns: Vec<Expr>,
    known_columns: FxHashMap<Expr, usize>,
    known: FxHashMap<Expr, usize>,
    tables: FxHashMap<Expr, Arc<Table>>,
    program: Program,
}

impl<'a> Compiler<'a> {
    pub fn new(ranges: &'a Ranges, states: f64, budget: &'a Budget) -> Self {
        let memory = budget.empty_reservation("the tables of the rules");
        let program = Program { instructions: Vec::new(), outputs: Vec::new(), peak: 0, memory };
        let (columns, known_columns, known, tables) = Default::default();
        Self { ranges, states, budget, columns, known_columns, known, tables, program }
    }

    /// The column of something that is alike in every lane.
    pub fn column(&mut self, expr: &Expr) -> usize {
        *self.known_columns.entry(expr.clone()).or_insert_with(|| {
            self.columns.push(expr.clone());
            self.columns.len() - 1
        })
    }

    pub fn output(&mut self, expr: &Expr) -> Result<usize, Stop> {
        let slot = self.slot(expr)?;
        Ok(self.output_of(slot))
    }

    /// The output of `gain` where `passes` holds, which shuts the other lanes.
    pub fn shut_unless(&mut self, passes: &Expr, gain: &Expr) -> Result<usize, Stop> {
        let key = Expr::if_else(passes.clone(), gain.clone(), Expr::integer(i64::MIN));
        if !self.known.contains_key(&key) {
            let args = vec![self.slot(passes)?, self.slot(gain)?, self.emit(Operation::Shut, Vec::new(), 0)];
            let slot = self.emit(Operation::If, args, 0);
            self.known.insert(key.clone(), slot);
        }
        Ok(self.output_of(self.known[&key]))
    }

    pub fn finish(self) -> Result<(Vec<Expr>, Program), Stop> {
        let peaks = self.columns.iter().map(|column| peak(column, self.ranges));
        match peaks.fold(self.program.peak, u64::max) < i64::MAX as u64 {
            true => Ok((self.columns, self.program)),
            false => Err(Stop::declined(BEYOND_LANES)),
        }
    }

    fn output_of(&mut self, slot: usize) -> usize {
        let Program { instructions, outputs, .. } = &mut self.program;
        let mut is_needed = vec![false; slot + 1];
        is_needed[slot] = true;
        for later in (0..=slot).rev() {
            instructions[later].args.iter().for_each(|&arg| is_needed[arg] |= is_needed[later]);
        }
        outputs.push((0..=slot).filter(|&slot| is_needed[slot]).collect());
        outputs.len() - 1
    }

    fn emit(&mut self, operation: Operation, args: Vec<usize>, reads: u64) -> usize {
        let instructions = &mut self.program.instructions;
        let reads = args.iter().fold(reads, |reads, &arg| reads | instructions[arg].reads);
        instructions.push(Instruction { operation, args, reads });
        instructions.len() - 1
    }

    fn apply(&mut self, operation: Operation, args: &[&Expr]) -> Result<usize, Stop> {
        let args = args.iter().map(|arg| self.slot(arg)).collect::<Result<_, _>>()?;
        Ok(self.emit(operation, args, 0))
    }

    fn slot(&mut self, expr: &Expr) -> Result<usize, Stop> {
        if let Some(&slot) = self.known.get(expr) {
            return Ok(slot);
        }
        self.budget.spend(cost::TERM_WORK)?;
        self.program.peak = self.program.peak.max(magnitude(expr, self.ranges));
        let slot = match self.native(expr)? {
            Some(slot) => slot,
            None => self.foreign(expr)?,
        };
        self.known.insert(expr.clone(), slot);
        Ok(slot)
    }

    /// Compiles a node that has an instruction of its own.
    fn native(&mut self, expr: &Expr) -> Result<Option<usize>, Stop> {
        if let Some((first, slope)) = affine(expr) {
            let column = self.column(&first);
            return Ok(Some(self.emit(Operation::Ramp(column, slope), Vec::new(), reads(&first))));
        }
        let args: Vec<_> = expr.args.iter().collect();
        if !args.iter().all(|arg| arg.ty.is_scalar()) {
            return Ok(None);
        }
        if Linear::of(expr).terms != [(expr.clone(), 1)] || Linear::of(expr).constant != 0 {
            return self.sum(expr).map(Some);
        }

        let [zero, one] = [0, 1].map(Expr::integer);
        let mut chained = |operation: fn() -> Operation| {
            let first = self.slot(args[0])?;
            args[1..].iter().try_fold(first, |left, right| {
                let right = self.slot(right)?;
                Ok::<_, Stop>(self.emit(operation(), vec![left, right], 0))
            })
        };
        Ok(Some(match &expr.op {
            Op::Call(Function::Min) => chained(|| Operation::Min)?,
            Op::Call(Function::Max) => chained(|| Operation::Max)?,
            Op::Call(Function::Xor) => chained(|| Operation::Xor)?,
            Op::Call(Function::BitAnd) => chained(|| Operation::BitAnd)?,
            Op::Call(Function::BitOr) => chained(|| Operation::BitOr)?,
            Op::Next(_) => self.emit(Operation::Score, Vec::new(), SCORE),
            Op::Arithmetic(Arithmetic::Multiply) => self.apply(Operation::Multiply, &args)?,
            Op::Arithmetic(operator @ (Arithmetic::FloorDivide | Arithmetic::Remainder)) => {
                return self.division(*operator == Arithmetic::Remainder, args[0], args[1]);
            }
            Op::Compare(Comparison::Equal) => self.apply(Operation::Equal, &args)?,
            Op::Compare(Comparison::NotEqual) => self.apply(Operation::NotEqual, &args)?,
            Op::Compare(Comparison::Less) => self.apply(Operation::Less, &args)?,
            Op::Compare(Comparison::LessOrEqual) => self.apply(Operation::LessOrEqual, &args)?,
            Op::Compare(Comparison::Greater) => self.apply(Operation::Less, &[args[1], args[0]])?,
            Op::Compare(Comparison::GreaterOrEqual) => self.apply(Operation::LessOrEqual, &[args[1], args[0]])?,
            Op::Not => self.apply(Operation::Equal, &[args[0], &zero])?,
            // A later test may be nonsense where an earlier one decides, so they are not joined bit by bit.
            Op::And => self.apply(Operation::If, &[args[0], &Expr::all(expr.args[1..].iter().cloned()), &zero])?,
            Op::Or => self.apply(Operation::If, &[args[0], &one, &Expr::any(expr.args[1..].iter().cloned())])?,
            Op::If => self.choice(args[0], args[1], args[2])?,
            Op::Call(Function::Abs) => self.apply(Operation::Abs, &args)?,
            Op::Call(Function::Ord) => self.slot(args[0])?,
            Op::Call(Function::Digit) => self.apply(Operation::Subtract, &[args[0], &Expr::integer(b'0'.into())])?,
            Op::Layer(layer) if !matches!(layer.storage, Storage::Sparse { .. }) => {
                self.read(Arc::new(Table::Layer(layer.clone())), &place_in(layer, &expr.args))?
            }
            Op::Layer(_) | Op::Member(_) | Op::Rank(_) => {
                let Some(line) = expr.args.iter().map(affine).collect::<Option<Vec<_>>>() else { return Ok(None) };
                let line: Vec<_> = line.iter().map(|(first, slope)| (self.column(first), *slope)).collect();
                let Some(listed) = Listed::new(&expr.op, line) else {
                    return Ok(None);
                };
                self.emit(Operation::Listed(Box::new(listed)), Vec::new(), reads(expr))
            }
            _ => return Ok(None),
        }))
    }

    /// Compiles a linear form. Its partial sums may wrap, which leaves the whole right.
    fn sum(&mut self, expr: &Expr) -> Result<usize, Stop> {
        let (alike, terms) = split(expr);
        let (lane, mut terms): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(term, _)| term.op == Op::Here(0));
        // What is alike comes last, since the rest then stays the same for more lines.
        let subtracts = terms.iter().all(|term| (-i64::MAX..0).contains(&term.1));
        if lane.is_empty() && (alike.as_integer() != Some(0) || subtracts) {
            let rest = combination(terms.into_iter().map(|(term, by)| (term, if subtracts { -by } else { by })));
            let (args, column) = (vec![self.slot(&rest)?], self.column(&alike));
            return Ok(self.emit(Operation::Offset { column, subtracts }, args, reads(&alike)));
        }
        let mut first = combination(lane.into_iter().chain([(alike, 1)]));
        if let Some(place) = terms.iter().position(|term| term.1 == 1).filter(|_| first.as_integer() == Some(0)) {
            first = terms.remove(place).0;
        }

        let mut sum = self.slot(&first)?;
        for (term, factor) in terms {
            let scaled = match factor {
                1 | -1 => self.slot(&term)?,
                _ => self.apply(Operation::Multiply, &[&term, &Expr::integer(factor)])?,
            };
            sum = self.emit(if factor == -1 { Operation::Subtract } else { Operation::Add }, vec![sum, scaled], 0);
        }
        Ok(sum)
    }

    fn choice(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> Result<usize, Stop> {
        for (test, inside, outside) in [(test.clone(), then, otherwise), (test.negated(), otherwise, then)] {
            let (bounds, others) = stretch(test.conjuncts().iter().cloned(), self.ranges);
            if others.is_empty() {
                let (args, columns) =
                    (vec![self.slot(inside)?, self.slot(outside)?], bounds.map(|bound| self.column(&bound)));
                return Ok(self.emit(Operation::Choose(columns), args, reads(&test)));
            }
        }
        self.apply(Operation::If, &[test, then, otherwise])
    }

    fn division(&mut self, is_remainder: bool, dividend: &Expr, divisor: &Expr) -> Result<Option<usize>, Stop> {
        let constant = divisor.as_integer();
        Ok(Some(match constant.filter(|divisor| *divisor > 0 && divisor.count_ones() == 1) {
            Some(power) if is_remainder => self.apply(Operation::BitAnd, &[dividend, &Expr::integer(power - 1)])?,
            Some(power) => self.apply(Operation::ShiftRight(power.ilog2()), &[dividend])?,
            None if [dividend, divisor].iter().any(|arg| magnitude(arg, self.ranges) >= EXACT_IN_FLOATS) => {
                return Ok(None);
            }
            None if is_remainder => self.apply(Operation::Remainder(constant), &[dividend, divisor])?,
            None => self.apply(Operation::Quotient(constant), &[dividend, divisor])?,
        }))
    }

    /// Compiles any other node, as a table of its values if that is small.
    fn foreign(&mut self, expr: &Expr) -> Result<usize, Stop> {
        let most = (self.states / 64.0).clamp(256.0, 2e7) as u128;
        let memory = &mut self.program.memory;
        let table = if is_opaque(expr) {
            None
        } else {
            tabulated(expr, self.ranges, most, &mut self.tables, memory, self.budget)?
        };
        if let Some((table, place)) = table {
            return self.read(table, &place);
        }
        // A batch gives up where it overflows, even if the plan's own form of the sum would not.
        if peak(expr, self.ranges) >= i64::MAX as u64 {
            return Err(Stop::declined(BEYOND_LANES));
        }
        let args =
            Vec::from_iter(expr.reads.contains(Reads::NEXT).then(|| self.slot(&Expr::leaf(Op::Next(0)))).transpose()?);
        Ok(self.emit(Operation::Evaluate(expr.clone()), args, reads(expr)))
    }

    fn read(&mut self, table: Arc<Table>, place: &Expr) -> Result<usize, Stop> {
        let Some((first, stride)) = affine(place) else { return self.apply(Operation::Gather(table), &[place]) };
        let load = Operation::Load { table, first: self.column(&first), stride, drifts: drifts(&first, stride) };
        Ok(self.emit(load, Vec::new(), reads(&first)))
    }
}

/// What an expression reads of a line, as a mask.
pub(super) fn reads(expr: &Expr) -> u64 {
    let mut reads = 0;
    expr.walk(|node| {
        reads |= match node.op {
            Op::Register(dimension) => 1 << dimension,
            Op::Steps => TIME,
            Op::Next(_) => SCORE,
            _ => 0,
        };
        true
    });
    reads
}
