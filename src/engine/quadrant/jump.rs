//! Recognises a move that may land on any cell of a quadrant.

use crate::expr::{Comparison, Expr, Interval, Linear, List, Op, Reads, Value};
use crate::plan::{Move, Plan};

/// The plan's one move.
pub(super) struct Jump {
    /// It always goes to a later row.
    pub rows: Heading,
    pub columns: Heading,
    /// A value of the cell, and whether a jump must keep it or must change it.
    pub label: Option<(Expr, bool)>,
    pub weight: i64,
}

/// How a jump goes along one axis: any distance from `least` to the border.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    pub axis: usize,
    /// This is 1 if the coordinate rises, and -1 if it falls.
    pub way: i64,
    pub least: usize,
}

impl Jump {
    pub fn of(plan: &Plan, rule: &Move) -> Option<Self> {
        let [(variable, _), _] = &rule.loops[..] else { return None };
        let uses_variable = |axis: usize| rule.offset[axis].uses(&Op::Variable(*variable));
        let axes_are_independent = uses_variable(0) != uses_variable(1);
        if rule.slide || !rule.early_guard.is_true() || plan.keep.reads.intersects(Reads::PATH) || !axes_are_independent
        {
            return None;
        }

        let (first, second) = (Heading::of(plan, rule, 0)?, Heading::of(plan, rule, 1)?);
        let (rows, columns) = if first.least > 0 { (first, second) } else { (second, first) };
        let label = if rule.late_guard.is_true() { None } else { Some(label_of(&rule.late_guard)?) };
        let weight = rule.weight.as_integer().filter(|weight| *weight != 0)?;
        (rows.least > 0).then_some(Self { rows, columns, label, weight })
    }
}

/// The value that a guard compares between the cell left and the cell landed on, and whether they must be equal.
fn label_of(guard: &Expr) -> Option<(Expr, bool)> {
    let (Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)), [a, b]) = (&guard.op, &guard.args[..])
    else {
        return None;
    };
    let next = Expr::coordinates_of(Op::Next, 2);
    let is_label = |(here, there): &(&Expr, &Expr)| {
        here.reads == Reads::HERE && here.ty.is_scalar() && here.on_cell(&next) == **there
    };
    let (label, _) = [(a, b), (b, a)].into_iter().find(is_label)?;
    Some((label.clone(), *comparison == Comparison::Equal))
}

impl Heading {
    fn of(plan: &Plan, rule: &Move, axis: usize) -> Option<Self> {
        let offset = Linear::of(&rule.offset[axis]);
        let ([(variable, sign @ (1 | -1))], 0) = (&offset.terms[..], offset.constant) else { return None };
        let (_, list) = rule.loops.iter().find(|(known, _)| variable.op == Op::Variable(*known))?;
        let ranges = plan.ranges();
        let ends = match &list.op {
            Op::Range if list.reads_only(Reads::HERE) && !ranges.can_fail(list) => {
                [list.args[0].clone(), list.args[1].clone()]
            }
            Op::Constant(Value::List(range)) if let List::Box(range) = &**range => {
                [range.low[0], range.high[0]].map(Expr::integer)
            }
            _ => return None,
        };

        // One end of the list must be a constant, and the other must reach the border from every cell.
        [1, -1].into_iter().find_map(|way: i64| {
            let (near, far) = if way * sign > 0 { (&ends[0], &ends[1]) } else { (&ends[1], &ends[0]) };
            let least = usize::try_from(near.as_integer()?.checked_mul(sign * way)?).ok()?;
            let mut landing = Linear::of(&Expr::leaf(Op::Here(axis)));
            landing.add(far, *sign)?;
            let Interval { low, high } = ranges.of(&landing.to_expr());
            let reaches_border = if way > 0 { low >= plan.region.high[axis] } else { high <= plan.region.low[axis] };
            reaches_border.then_some(Self { axis, way, least })
        })
    }

    /// The coordinate of the border that jumps move away from.
    pub fn origin(self, plan: &Plan) -> i64 {
        if self.way > 0 { plan.region.low[self.axis] } else { plan.region.high[self.axis] }
    }
}
