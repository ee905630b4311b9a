//! Jumps to any cell of a quadrant, perhaps only onto another label or the same one: running sums, one set a label.

use super::{Collector, Tally};
use crate::diagnostic::Fallible;
use crate::engine::common::job::{Job, Stop};
use crate::engine::common::residues::Moduli;
use crate::expr::{Comparison, Env, Expr, Interval, Op, Reads, Value};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::{Move, Plan, Walker};

const SECONDS_PER_CELL: f64 = 1.5e-7;
const BYTES_PER_CELL: f64 = 64.0;

/// The plan's one move. Rows run along an axis on which it always goes forward, and columns along the other.
struct Jump {
    /// For the rows and the columns: the axis, the way along it, and the least distance.
    sides: [(usize, i64, usize); 2],
    /// A value of the cell, and whether a jump must keep it or must change it.
    label: Option<(Expr, bool)>,
    weight: i64,
}

pub(crate) fn prepare<'a>(plan: &'a Plan, budget: &'a Budget) -> Result<Job<'a>, Stop> {
    let plain = plan.registers.is_empty()
        && plan.length.is_none()
        && plan.history.is_none()
        && plan.barred.is_none()
        && plan.costs() == 0;
    let jump = match &plan.moves[..] {
        [rule] if plain && plan.axes() == 2 && !plan.grid.wraps() && plan.region.cells() < 1 << 31 => {
            Jump::of(plan, rule)
        }
        _ => None,
    };
    let jump = jump.ok_or_else(|| Stop::declined("the moves are not one jump to anywhere in a quadrant"))?;
    // A path is a choice of rows and a choice of columns, which may repeat.
    let sides = (plan.region.side(0) + plan.region.side(1)) as f64;
    let start_bits = (plan.ranges().of(&plan.start_weight).magnitude().max(1) as f64).log2();
    let moduli =
        Moduli::new(plan, 62, Some(sides * (2.0 + (jump.weight.unsigned_abs() as f64).log2()) + start_bits), budget)?;
    let cells = plan.region.cells() as f64;
    Ok(Job {
        seconds: 1e-4 + cells * SECONDS_PER_CELL * (1.0 + moduli.list.len() as f64 / 2.0),
        bytes: cells * BYTES_PER_CELL,
        method: "it keeps running sums over the quadrant behind each cell, one set for each label".into(),
        rewrites: Vec::new(),
        run: Box::new(move || {
            let _memory = budget.reserve((cells * BYTES_PER_CELL) as u64, "the running sums")?;
            budget.begin("summing over quadrants", 0);
            let field = Field::new(plan, &jump, budget)?;
            // Counts of cells never wrap around so large a modulus, so they tell which cells are reached.
            let reached = field.sums(Modulus::new(1 << 62), true, budget)?;
            let tallies = moduli.list.iter().map(|modulus| field.tally(*modulus, &reached, budget));
            Ok(moduli.combine(tallies.collect::<Fallible<_>>()?, budget)?)
        }),
    })
}

impl Jump {
    fn of(plan: &Plan, rule: &Move) -> Option<Self> {
        (rule.loops.len() == 2
            && !rule.slide
            && rule.early_guard.is_true()
            && !plan.keep.reads.intersects(Reads::PATH))
        .then_some(())?;
        let mut sides = [side(plan, rule, 0)?, side(plan, rule, 1)?];
        (rule.offset[0].uses(&Op::Variable(rule.loops[0].0)) != rule.offset[1].uses(&Op::Variable(rule.loops[0].0)))
            .then_some(())?;
        if sides[0].2 == 0 {
            sides.reverse();
        }
        let next = Expr::coordinates_of(Op::Next, 2);
        let label = match (&rule.late_guard.op, &rule.late_guard.args[..]) {
            _ if rule.late_guard.is_true() => None,
            (Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)), [a, b]) => {
                let (label, _) = [(a, b), (b, a)].into_iter().find(|(here, there)| {
                    here.reads == Reads::HERE && here.ty.is_scalar() && here.on_cell(&next) == **there
                })?;
                Some((label.clone(), *comparison == Comparison::Equal))
            }
            _ => return None,
        };
        (sides[0].2 > 0).then_some(Self {
            sides,
            label,
            weight: rule.weight.as_integer().filter(|weight| *weight != 0)?,
        })
    }
}

/// The way and the least distance of an offset that takes every value from there to the border.
fn side(plan: &Plan, rule: &Move, axis: usize) -> Option<(usize, i64, usize)> {
    let offset = crate::expr::Linear::of(&rule.offset[axis]);
    let ([(variable, sign @ (1 | -1))], 0) = (&offset.terms[..], offset.constant) else { return None };
    let (_, list) = rule.loops.iter().find(|(known, _)| variable.op == Op::Variable(*known))?;
    let ranges = plan.ranges();
    let ends = match &list.op {
        Op::Range if list.reads_only(Reads::HERE) && !ranges.can_fail(list) => {
            [list.args[0].clone(), list.args[1].clone()]
        }
        Op::Constant(Value::List(range)) if let crate::expr::List::Box(range) = &**range => {
            [range.low[0], range.high[0]].map(Expr::integer)
        }
        _ => return None,
    };
    // The offsets nearest to 0 and furthest from it, when it goes `way`.
    [1, -1].into_iter().find_map(|way: i64| {
        let (near, far) = if way * sign > 0 { (&ends[0], &ends[1]) } else { (&ends[1], &ends[0]) };
        let least = usize::try_from(near.as_integer()?.checked_mul(sign * way)?).ok()?;
        let mut landing = crate::expr::Linear::of(&Expr::leaf(Op::Here(axis)));
        landing.add(far, *sign)?;
        let Interval { low, high } = ranges.of(&landing.to_expr());
        (if way > 0 { low >= plan.region.high[axis] } else { high <= plan.region.low[axis] })
            .then_some((axis, way, least))
    })
}

/// The cells row by row, in the order in which jumps pass them.
struct Field<'a> {
    plan: &'a Plan,
    jump: &'a Jump,
    columns: usize,
    open: Vec<bool>,
    starts: Vec<(usize, Value)>,
    /// Among the open cells sorted by label and then column: where each cell's label begins and ends, the cell's own
    /// place, and the end of those that a jump can come from.
    places: Vec<[u32; 4]>,
}

impl<'a> Field<'a> {
    fn new(plan: &'a Plan, jump: &'a Jump, budget: &Budget) -> Fallible<Self> {
        let (cells, columns) = (plan.region.cells() as usize, plan.region.side(jump.sides[1].0) as usize);
        let mut field =
            Self { plan, jump, columns, open: vec![false; cells], starts: Vec::new(), places: vec![[0; 4]; cells] };
        let (mut env, mut sorted) = (Env::new(budget), Vec::new());
        for index in 0..cells {
            env.tick(64)?;
            env.here[..2].copy_from_slice(&field.cell(index));
            field.open[index] = !env.holds(&plan.blocked)? && env.holds(&plan.keep)?;
            if let Some((label, _)) = jump.label.as_ref().filter(|_| field.open[index]) {
                sorted.push((env.integer(label)?, (index % columns) as u32, index as u32));
            }
        }
        sorted.sort_unstable();
        let mut begin = 0;
        for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
            let mut behind = 0;
            for (own, (_, column, index)) in alike.iter().enumerate() {
                behind += alike[behind..]
                    .iter()
                    .take_while(|other| other.1 as usize + jump.sides[1].2 <= *column as usize)
                    .count();
                field.places[*index as usize] = [begin, begin + alike.len(), own, behind].map(|place| place as u32);
            }
            begin += alike.len();
        }
        let mut starts = Vec::new();
        Walker::new(plan, budget).starts(|start| {
            let along = |(axis, way, _): (usize, i64, usize)| {
                start.state[axis].abs_diff(if way > 0 { plan.region.low[axis] } else { plan.region.high[axis] })
                    as usize
            };
            starts.push((along(jump.sides[0]) * columns + along(jump.sides[1]), start.weight.clone()));
            Ok(())
        })?;
        Ok(Self { starts, ..field })
    }

    fn cell(&self, index: usize) -> [i64; 2] {
        let mut cell = [0; 2];
        for ((axis, way, _), along) in self.jump.sides.into_iter().zip([index / self.columns, index % self.columns]) {
            cell[axis] = if way > 0 {
                self.plan.region.low[axis] + along as i64
            } else {
                self.plan.region.high[axis] - along as i64
            };
        }
        cell
    }

    /// The weight of the paths to each cell; or, for `reach`, 1 where there are any.
    fn sums(&self, modulus: Modulus, reach: bool, budget: &Budget) -> Fallible<Vec<u64>> {
        let ([(_, _, rows_behind), (_, _, columns_behind)], columns) = (self.jump.sides, self.columns);
        let (mut sums, mut trees, mut by_column) =
            (vec![0; self.open.len()], vec![0; self.open.len()], vec![0; columns]);
        for (index, weight) in &self.starts {
            sums[*index] = if reach { 1 } else { weight.residue(modulus, self.plan.start_weight.span)? };
        }
        for row in rows_behind..self.open.len() / columns {
            budget.advance(1, crate::host::UNMEASURED)?;
            for (column, index) in ((row - rows_behind) * columns..).take(columns).enumerate() {
                by_column[column] = modulus.add(by_column[column], sums[index]);
                let [begin, end, own, _] = self.places[index].map(|place| place as usize);
                // A Fenwick tree for each label.
                let nodes = std::iter::successors(Some(own), |node| Some(node | (node + 1)))
                    .take_while(|node| begin + node < end);
                nodes.for_each(|node| trees[begin + node] = modulus.add(trees[begin + node], sums[index]));
            }
            let mut all = 0;
            for column in columns_behind..columns {
                all = modulus.add(all, by_column[column - columns_behind]);
                let index = row * columns + column;
                let [begin, _, _, behind] = self.places[index].map(|place| place as usize);
                let nodes = std::iter::successors(Some(behind), |node| Some(node & node.wrapping_sub(1)))
                    .take_while(|node| *node > 0);
                let alike = nodes.fold(0, |sum, node| modulus.add(sum, trees[begin + node - 1]));
                let arriving = match self.jump.label {
                    _ if !self.open[index] => 0,
                    Some((_, true)) => alike,
                    _ => modulus.subtract(all, alike),
                };
                sums[index] = if reach {
                    sums[index].max(arriving.min(1))
                } else {
                    modulus.add(sums[index], modulus.multiply(arriving, modulus.of(self.jump.weight)))
                };
            }
        }
        Ok(sums)
    }

    fn tally(&self, modulus: Modulus, reached: &[u64], budget: &Budget) -> Fallible<Tally> {
        let sums =
            if self.plan.goal.sums.is_empty() { vec![0; reached.len()] } else { self.sums(modulus, false, budget)? };
        let mut collector = Collector::new(self.plan, Some(modulus), budget);
        for index in (0..sums.len()).filter(|index| reached[*index] > 0) {
            let [first, second] = self.cell(index);
            collector.add(&[first, second, 0], &[], &Value::Int(sums[index] as i64))?;
        }
        Ok(collector.finish())
    }
}
