//! Evaluates expressions on the cells of a box, a line at a time.
//!
//! What is read from a layer or a table at a fixed offset along the line is copied as one run, and enters the batch as
//! a register. Where a run would leave its layer, the expressions are evaluated as they are written.

use std::sync::Arc;

use super::number;
use super::planes::has_bit;
use crate::engine::common::costs::flood::{LINE_WORK, PLANE_CELL_WORK};
use crate::engine::common::job::Stop;
use crate::expr::{Batch, Env, Expr, FAULT, LANES, Layer, Linear, List, MAX_AXES, Op, Reads, Region, Storage, vectors};
use crate::host::Budget;
use crate::number::in_vectors;

/// Hears of a line of cells along the last axis that was evaluated, with the first of them.
type LineVisitor<'v> = dyn FnMut(&Lines<'_>, &[i64]) -> Result<(), Stop> + 'v;

#[derive(PartialEq)]
enum Run {
    /// A dense layer, at this offset from the cell.
    Layer(Arc<Layer>, Vec<i64>),
    /// A list of integers that is the same all along a line, at this offset from the last coordinate.
    List(Expr, i64),
}

/// Where the values of the present line are.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Table,
    Runs,
    Written,
}

pub(super) struct Lines<'a> {
    region: &'a Region,
    budget: &'a Budget,
    written: Batch,
    with_runs: Batch,
    runs: Vec<Run>,
    env: Env,
    /// If the one expression reads nothing but one layer of bytes or bits: its value for each of them.
    table: Option<[i64; 256]>,
    looked_up: Vec<i64>,
    source: Source,
}

impl<'a> Lines<'a> {
    pub fn new(exprs: &[Expr], region: &'a Region, budget: &'a Budget) -> Self {
        let (written, mut runs) = (Batch::new(exprs, budget), Vec::new());
        let mut as_register = |expr: &Expr| {
            let register = number(&mut runs, Run::of(expr, region.low.len() - 1)?);
            Some(Expr::new(Op::Register(register), Vec::new(), expr.ty.clone(), expr.span))
        };
        let exprs: Vec<_> = exprs.iter().map(|expr| expr.replace(Reads::HERE, &mut as_register)).collect();
        let mut with_runs = Batch::new(&exprs, budget);

        let stored = match (&exprs[..], &runs[..]) {
            ([expr], [Run::Layer(layer, _)]) if expr.reads == Reads::REGISTERS => match layer.storage {
                Storage::Bits { values, .. } => values.to_vec(),
                Storage::Bytes { base, .. } => (base..=layer.bounds.1).take(256).collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let table = (!stored.is_empty()).then(|| {
            let mut table = [FAULT; 256];
            with_runs.load(&Op::Register(0), &stored);
            with_runs.run(stored.len());
            table[..stored.len()].copy_from_slice(with_runs.values(0));
            table
        });
        let env = Env::new(budget);
        Self { region, budget, written, with_runs, runs, env, table, looked_up: Vec::new(), source: Source::Runs }
    }

    /// The values of an expression on the present line.
    #[inline]
    pub fn values(&self, expr: usize) -> &[i64] {
        match self.source {
            Source::Table => &self.looked_up,
            Source::Runs => self.with_runs.values(expr),
            Source::Written => self.written.values(expr),
        }
    }

    pub fn each(mut self, visit: &mut LineVisitor<'_>) -> Result<(), Stop> {
        let (region, mut direction) = (self.region, [0; MAX_AXES]);
        let last = region.low.len() - 1;
        direction[last] = 1;

        let (mut cell, mut more, mut meter) = (region.low.clone(), !region.is_empty(), self.budget.meter());
        let arch = vectors(self.budget);
        while more {
            let lanes = region.high[last].abs_diff(cell[last]).min(LANES as u64 - 1) as usize + 1;
            meter.spend(LINE_WORK + PLANE_CELL_WORK * lanes as u64)?;
            self.source = in_vectors(
                arch,
                #[inline(always)]
                || self.load(&cell, lanes),
            );
            match self.source {
                Source::Table => {}
                Source::Runs => self.with_runs.run_line(&cell, &direction, lanes),
                Source::Written => self.written.run_line(&cell, &direction, lanes),
            }
            visit(&self, &cell)?;
            cell[last] += lanes as i64 - 1;
            more = region.advance(&mut cell);
        }
        Ok(())
    }

    /// Copies the runs of the line that begins on `cell`, if they are all there.
    #[inline(always)]
    fn load(&mut self, cell: &[i64], lanes: usize) -> Source {
        let last = cell.len() - 1;
        for (register, run) in self.runs.iter().enumerate() {
            let Some(input) = self.with_runs.input(&Op::Register(register)) else { continue };
            match run {
                Run::Layer(layer, offset) => {
                    let moved = |axis: usize| offset.get(axis).map_or(0, |by| cell[axis].saturating_add(*by));
                    let first = &[moved(0), moved(1)][..=last];
                    if !layer.region.contains(first) || layer.region.high[last] - first[last] < lanes as i64 - 1 {
                        return Source::Written;
                    }
                    let run = (layer.place(first), layer.strides[last]);
                    if let Some(table) = &self.table {
                        self.looked_up.resize(lanes, 0);
                        translate(&layer.storage, run, table, &mut self.looked_up);
                        return Source::Table;
                    }
                    widen(&layer.storage, run, &mut input[..lanes]);
                }
                Run::List(list, offset) => {
                    self.env.here[..cell.len()].copy_from_slice(cell);
                    let (list, first) =
                        (self.env.list(list), usize::try_from(cell[last].saturating_add(*offset).saturating_sub(1)));
                    let (Ok(List::Packed { width: 1, data }), Ok(first)) = (list.as_deref(), first) else {
                        return Source::Written;
                    };
                    let run = data.get(first..).and_then(|rest| rest.get(..lanes));
                    match run.filter(|run| run.iter().fold(true, |is_sound, value| is_sound & (*value != FAULT))) {
                        Some(run) => input[..lanes].copy_from_slice(run),
                        None => return Source::Written,
                    }
                }
            }
        }
        Source::Runs
    }
}

impl Run {
    /// The run that an expression reads along the `last` axis, if it is one.
    fn of(expr: &Expr, last: usize) -> Option<Self> {
        let offset = |(axis, arg): (usize, &Expr)| {
            let Linear { constant, terms } = arg.ty.is_scalar().then(|| Linear::of(arg))?;
            let is_near = arg.size <= 9 && constant.unsigned_abs() < 1 << 32;
            matches!(&terms[..], [(term, 1)] if is_near && term.op == Op::Here(axis)).then_some(constant)
        };
        match (&expr.op, &expr.args[..]) {
            (Op::Layer(layer), args) if !matches!(layer.storage, Storage::Sparse { .. }) && layer.bounds.0 > FAULT => {
                Some(Self::Layer(layer.clone(), args.iter().enumerate().map(offset).collect::<Option<_>>()?))
            }
            (Op::Index, [list, position]) if expr.ty.is_scalar() && list.ty.width().is_none() => {
                let is_fixed = list.reads_only(Reads::HERE) && !list.uses(&Op::Here(last));
                Some(Self::List(list.clone(), offset((last, position)).filter(|_| is_fixed)?))
            }
            _ => None,
        }
    }
}

/// Reads the values from the place `first` on, each `stride` further.
#[inline(always)]
fn widen(storage: &Storage, (first, stride): (usize, isize), out: &mut [i64]) {
    match storage {
        Storage::Bytes { bytes, base } if stride == 1 => {
            out.iter_mut().zip(&bytes[first..]).for_each(|(out, byte)| *out = base + i64::from(*byte));
        }
        Storage::Narrow(values) if stride == 1 => {
            out.iter_mut().zip(&values[first..]).for_each(|(out, value)| *out = (*value).into());
        }
        Storage::Bits { words, values } if stride == 1 => unpack(words, first, *values, out),
        _ => {
            out.iter_mut().zip(0..).for_each(|(out, lane)| *out = storage.at(first.wrapping_add_signed(lane * stride)))
        }
    }
}

/// The same, but it gives the entry of `table` for each byte or bit.
#[inline(always)]
fn translate(storage: &Storage, (first, stride): (usize, isize), table: &[i64; 256], out: &mut [i64]) {
    let places = (0..).map(|lane| first.wrapping_add_signed(lane * stride));
    match storage {
        Storage::Bytes { bytes, .. } if stride == 1 => {
            out.iter_mut().zip(&bytes[first..]).for_each(|(out, byte)| *out = table[usize::from(*byte)]);
        }
        Storage::Bytes { bytes, .. } => {
            out.iter_mut().zip(places).for_each(|(out, place)| *out = table[usize::from(bytes[place])]);
        }
        Storage::Bits { words, .. } if stride == 1 => unpack(words, first, [table[0], table[1]], out),
        Storage::Bits { words, .. } => {
            out.iter_mut().zip(places).for_each(|(out, place)| *out = table[usize::from(has_bit(words, place))]);
        }
        _ => out.fill(FAULT),
    }
}

/// Gives one of two values for each bit from `first` on.
#[inline(always)]
fn unpack(words: &[u64], first: usize, [clear, set]: [i64; 2], out: &mut [i64]) {
    for (out, word) in out.chunks_mut(64).zip(first / 64..) {
        let pair = u128::from(words[word]) | u128::from(words.get(word + 1).copied().unwrap_or(0)) << 64;
        let bits = (pair >> (first % 64)) as u64;
        out.iter_mut()
            .enumerate()
            .for_each(|(lane, out)| *out = if bits >> (lane % 64) & 1 == 1 { set } else { clear });
    }
}
