//! A few long moves under a `length` scatter over a vast grid, but fill a small box of how often each is used.

use std::sync::Arc;

use crate::diagnostic::Budget;
use crate::engine::job::{Job, Stop};
use crate::engine::sweep;
use crate::expr::{Axis, Comparison, Expr, Folder, Grid, Linear, MAX_AXES, Op, Ranges, Reads, Region};
use crate::plan::{Move, Order, Plan};

/// Sweeps that box, if it is the smaller.
pub(super) fn prepare<'a>(plan: &Plan, budget: &'a Budget) -> Option<Job<'a>> {
    let counted = by_uses(plan, budget)?;
    let Job { seconds, bytes, method, .. } = sweep::prepare(&counted, budget).ok()?;
    let method = format!("takes how often each move is used as the axes, and then {method}");
    let run = move || -> Result<_, Stop> { (sweep::prepare(&counted, budget)?.run)() };
    Some(Job { seconds, bytes, method, run: Box::new(run) })
}

/// A plan with the same paths, and one axis for each move.
fn by_uses(plan: &Plan, budget: &Budget) -> Option<Plan> {
    let (length, start, axes) = (plan.length?, plan.starts.single()?, plan.moves.len());
    let offsets = plan.moves.iter().map(|by| by.fixed_offset().filter(|_| !by.slide)).collect::<Option<Vec<_>>>()?;
    let region = Region { low: vec![0; axes], high: vec![length.most; axes] };
    let applies = (1..=MAX_AXES).contains(&axes)
        && (plan.history.is_none() && plan.barred.is_none() && !plan.grid.wraps() && !plan.is_hopeless())
        && region.cells() < plan.region.cells();
    applies.then_some(())?;
    let combined = |cell: fn(usize) -> Op, constant, factor: &dyn Fn(usize) -> i64| {
        let terms = Expr::coordinates_of(cell, axes).into_iter().zip((0..axes).map(factor));
        Linear { constant, terms: terms.filter(|(_, factor)| *factor != 0).collect() }.to_expr()
    };
    let [here, next] = [Op::Here, Op::Next].map(|cell| {
        (0..plan.axes()).map(|axis| combined(cell, start[axis], &|by| offsets[by][axis])).collect::<Vec<_>>()
    });
    let steps = combined(Op::Here, 0, &|_| 1);
    let moved = |expr: &Expr| {
        expr.replace(Reads::HERE | Reads::NEXT | Reads::STEPS, &mut |leaf| match leaf.op {
            Op::Here(axis) => Some(here[axis].clone()),
            Op::Next(axis) => Some(next[axis].clone()),
            Op::Steps => Some(steps.clone()),
            _ => None,
        })
    };
    let all = |exprs: &[Expr]| exprs.iter().map(moved).collect::<Vec<_>>();
    let along = |(index, by): (usize, &Move)| Move {
        early_guard: moved(&by.early_guard),
        offset: (0..axes).map(|axis| Expr::integer((axis == index).into())).collect(),
        late_guard: moved(&by.late_guard),
        weight: moved(&by.weight),
        updates: all(&by.updates),
        costs: all(&by.costs),
        ..by.clone()
    };
    let axis = |by: &Move| {
        let name = "the uses of a move".into();
        Axis { name, low: Some(0), high: Some(length.most), wrapping: false, going: None, span: by.span }
    };
    let made = |comparison, moves| steps.clone().compare(comparison, Expr::integer(moves));
    let ranges = Ranges::on(&region).assuming(&made(Comparison::LessOrEqual, length.most))?;
    let mut folder = Folder::new(budget);
    let mut inside = |part: &Region| folder.simplify(&Expr::within(&here, part), &ranges);
    let mut counted = Plan {
        grid: Arc::new(Grid { axes: plan.moves.iter().map(axis).collect() }),
        start: moved(&plan.start),
        starts: Region::point(&region.low),
        start_weight: moved(&plan.start_weight),
        start_costs: all(&plan.start_costs),
        blocked: Expr::any([
            made(Comparison::Greater, length.most),
            inside(&plan.region).negated(),
            moved(&plan.blocked),
        ]),
        moves: plan.moves.iter().enumerate().map(along).collect(),
        keep: moved(&plan.keep),
        end: Expr::all([made(Comparison::GreaterOrEqual, length.least), inside(&plan.ends), moved(&plan.end)]),
        ends: region.clone(),
        region,
        require: moved(&plan.require),
        length: None,
        order: Order::Rising(vec![1; axes]),
        ..plan.clone()
    };
    counted.registers.iter_mut().for_each(|register| register.first = moved(&register.first));
    let goal = &mut counted.goal;
    goal.key.iter_mut().chain(&mut goal.sums).chain(&mut goal.objective).for_each(|expr| *expr = moved(expr));
    (!plan.rules().chain(plan.updates()).any(|rule| rule.reads.contains(Reads::STEP))).then_some(counted)
}
