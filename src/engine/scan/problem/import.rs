//! Rewrites a plan's expressions over numbered coordinates, in the forms that lanes evaluate quickest.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engine::scan::formula::{coordinate, tidy};
use crate::expr::{Arithmetic, Expr, Folder, Function, Layer, List, Op, Reads, Region, Storage, Type, Value, Variable};
use crate::host::{Budget, Reservation};
use crate::plan::Plan;

pub(super) struct Importer {
    pub folder: Folder,
    axes: usize,
    first_register: usize,
    /// What `next`, `step` and the loop variables stand for in the move in hand.
    pub next: Vec<Expr>,
    pub step: Vec<Expr>,
    pub variables: Vec<(Variable, Expr)>,
    /// The layer that stands for each constant list, by the list's address. The list is kept, so that stays its own.
    layers: FxHashMap<usize, (Arc<List>, Option<Arc<Layer>>)>,
    pub memory: Reservation,
}

impl Importer {
    pub fn new(plan: &Plan, budget: &Budget) -> Self {
        let (next, step, variables, layers) = Default::default();
        let (axes, memory) = (plan.axes(), budget.empty_reservation("the constant lists"));
        let first_register = axes + usize::from(plan.length.is_some());
        Self { folder: Folder::new(budget), axes, first_register, next, step, variables, layers, memory }
    }

    pub fn import(&mut self, expr: &Expr) -> Expr {
        let numbered =
            expr.replace(Reads::HERE | Reads::MOVE | Reads::PATH | Reads::VARIABLE, &mut |node| match node.op {
                Op::Here(axis) => Some(coordinate(axis)),
                Op::Steps => Some(coordinate(self.axes)),
                Op::Register(it) => {
                    Some(Expr::new(Op::Register(self.first_register + it), Vec::new(), node.ty.clone(), node.span))
                }
                Op::Next(axis) => self.next.get(axis).cloned(),
                Op::Step(axis) => self.step.get(axis).cloned(),
                Op::Variable(wanted) => {
                    self.variables.iter().find(|(it, _)| *it == wanted).map(|(_, value)| value.clone())
                }
                _ => None,
            });
        let folded = self.folder.fold(&numbered);
        tidy(&self.in_lanes(&folded))
    }

    /// A layer knows its bounds, where a list is searched for them at each question, and its look-up has lanes.
    fn in_lanes(&mut self, expr: &Expr) -> Expr {
        expr.replace(Reads::REGISTERS, &mut |node| {
            let (layer, places) = match (&node.op, &node.args[..]) {
                _ if !node.ty.is_scalar() => return None,
                (Op::Arithmetic(Arithmetic::Power), [base, exponent]) => return self.power(base, exponent),
                // A box cuts rows and lanes, where a set would be asked about every state.
                (Op::Member(set), cell) => {
                    let cell: Vec<_> = cell.iter().map(|at| self.in_lanes(at)).collect();
                    return cell
                        .iter()
                        .all(|at| at.args.is_empty())
                        .then(|| Some(Expr::within(&cell, &set.as_box()?)))?;
                }
                (Op::Index, [row, place]) if row.op == Op::Index => {
                    (self.layer(&row.args[0])?, vec![row.args[1].clone(), place.clone()])
                }
                (Op::Part(part), [row]) if row.op == Op::Index => {
                    (self.layer(&row.args[0])?, vec![row.args[1].clone(), Expr::integer(*part as i64 + 1)])
                }
                (Op::Index, [list, place]) => (self.layer(list)?, vec![place.clone()]),
                _ => return None,
            };
            let places: Vec<_> = places.iter().map(|place| self.in_lanes(place)).collect();
            (places.len() == layer.strides.len())
                .then(|| Expr::new(Op::Layer(layer), places, node.ty.clone(), node.span))
        })
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Option<Expr> {
        match (base.as_integer(), exponent.as_integer()) {
            (_, Some(times @ 2..=4)) => std::iter::repeat_n(self.in_lanes(base), times as usize).reduce(Expr::times),
            // The table ends where the power fails.
            (Some(base @ 2..), _) => {
                let powers: Vec<_> = std::iter::successors(Some(1_i64), |power| power.checked_mul(base)).collect();
                let region = Region { low: vec![0], high: vec![powers.len() as i64 - 1] };
                let table = Expr::new(
                    Op::Layer(layer_of(region, &powers)),
                    vec![self.in_lanes(exponent)],
                    Type::Integer,
                    exponent.span,
                );
                Some(table)
            }
            _ => None,
        }
    }

    /// A constant list of integers, or of equally long rows or tuples of them, as a layer that counts from 1.
    fn layer(&mut self, list: &Expr) -> Option<Arc<Layer>> {
        let Value::List(list) = list.as_constant()? else { return None };
        let memory = &mut self.memory;
        let mut build = || {
            let shape = |sides: &[usize]| Region {
                low: vec![1; sides.len()],
                high: sides.iter().map(|side| *side as i64).collect(),
            };
            let (region, data) = match &**list {
                List::Packed { width: 1, data } => (shape(&[data.len()]), vec![&data[..]]),
                List::Packed { width, data } | List::Rows { width, data } => {
                    (shape(&[data.len() / width, *width]), vec![&data[..]])
                }
                List::Items(rows) => {
                    let rows: Vec<_> = (0..rows.len()).map(|row| list.row(row)).collect::<Option<_>>()?;
                    let width = rows.first()?.len();
                    rows.iter().all(|row| row.len() == width).then_some(())?;
                    (shape(&[rows.len(), width]), rows)
                }
                List::Box(_) => return None,
            };
            (!region.is_empty() && memory.grow(8 * region.cells() as u64).is_ok()).then_some(())?;
            Some(if let [whole] = data[..] { layer_of(region, whole) } else { layer_of(region, &data.concat()) })
        };
        self.layers.entry(Arc::as_ptr(list) as usize).or_insert_with(|| (list.clone(), build())).1.clone()
    }

    /// A weight as two integers, whose quotient it is.
    pub fn quotient(&mut self, weight: &Expr) -> [Expr; 2] {
        let parts = match (&weight.op, &weight.args[..]) {
            _ if let Some((whole, over)) = weight.over_constant() => [whole, Expr::integer(over)],
            (Op::Arithmetic(Arithmetic::Divide), [a, b]) if a.ty.is_scalar() && b.ty.is_scalar() => {
                [a.clone(), b.clone()]
            }
            (Op::Arithmetic(Arithmetic::Multiply), [a, b]) => {
                let ([a, over_a], [b, over_b]) = (self.quotient(a), self.quotient(b));
                return [a.times(b), over_a.times(over_b)].map(|part| self.folder.fold(&part));
            }
            _ => [Function::Numerator, Function::Denominator].map(|part| Expr::call(part, vec![weight.clone()])),
        };
        parts.map(|part| self.import(&part))
    }
}

/// The layer with these values, row by row.
fn layer_of(region: Region, values: &[i64]) -> Arc<Layer> {
    let bounds = values.iter().fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(*value), high.max(*value)));
    let storage = match bounds {
        (low, high) if high.abs_diff(low) < 256 => {
            Storage::Bytes { bytes: values.iter().map(|it| (it - low) as u8).collect(), base: low }
        }
        (low, high) if i32::try_from(low).is_ok() && i32::try_from(high).is_ok() => {
            Storage::Narrow(values.iter().map(|value| *value as i32).collect())
        }
        _ => Storage::Wide(values.to_vec()),
    };
    let strides = if region.low.len() == 1 { vec![1] } else { vec![region.side(1) as isize, 1] };
    Arc::new(Layer { name: "a list".into(), region, storage, bounds, origin: 0, strides })
}
