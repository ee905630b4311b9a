//! Spreads lists of offsets and constant `for`s into moves of their own.

use super::distances::{as_ranges, bind, has_a_where, narrow_loop, narrow_slide};
use crate::bind::puzzle::Puzzle;
use crate::check::rules::MoveRule;
use crate::diagnostic::Fallible;
use crate::expr::{Expr, Folder, Function, Interval, Linear, List, Op, Ranges, Reads, Type, Value, Variable};
use crate::host::Budget;
use crate::plan::Move;
use crate::plan::draft::MOVE_WORK;

/// A statement is spread into no more moves than this.
const MAX_SPREAD: u128 = 8192;
/// A longer range stays a loop, which an engine can take as a running sum.
const MAX_SPREAD_RANGE: u128 = 32;
/// A larger list that reads the cell stays a loop, since each element is copied to wherever the variable is read.
const MAX_LIST_NODES: u32 = 200;
/// This variable runs through a list of offsets that is not spread. No variable of a spec has its number.
const OFFSET: Variable = Variable::MAX;

/// What a move's `set` clauses assign: each track's place among the facts, and its new value.
pub(super) type Assignments = Vec<(usize, Expr)>;

/// The moves in the order of paths, as yet without updates.
#[derive(Default)]
pub(super) struct Spread {
    pub moves: Vec<Move>,
    pub sets: Vec<Assignments>,
    /// Whether a guard has narrowed a `for` or a slide.
    pub is_narrowed: bool,
}

pub(super) fn spread(puzzle: &Puzzle, may_narrow: bool, folder: &mut Folder, budget: &Budget) -> Fallible<Spread> {
    let anywhere = Ranges::on(&puzzle.grid.region());
    let not_stopped = Expr::all(puzzle.stops.iter().map(|stop| stop.condition.negated()));
    let not_forbidden = Expr::all(puzzle.rules.forbids.iter().map(|forbid| forbid.condition.negated()));
    let mut spread = Spread::default();
    let may_narrow_slides = may_narrow && !puzzle.grid.wraps() && puzzle.grid.region().is_bounded();
    let can_stop = !puzzle.blocks.is_empty() || puzzle.barred.is_some();
    let (mut memory, mut meter) = (budget.empty_reservation("the moves"), budget.meter());

    for rule in &puzzle.rules.moves {
        let (positions, mut rules) = (positions(&rule.offsets), Vec::new());
        for offsets in &positions {
            let late_guard = Expr::all([rule.late_guard.clone(), not_forbidden.clone()]);
            let rule = MoveRule { offsets: offsets.clone(), late_guard, ..rule.clone() };
            let narrowed = may_narrow.then(|| narrow_loop(&rule, &anywhere, folder)).flatten();
            let narrowed =
                narrowed.or_else(|| may_narrow_slides.then(|| narrow_slide(&rule, can_stop, &anywhere, folder))?);
            spread.is_narrowed |= narrowed.is_some();
            let parts = narrowed.unwrap_or(vec![rule]);
            let room = MAX_SPREAD / (positions.len() * parts.len()).max(1) as u128;
            let room = if parts.iter().any(|rule| is_wide_jump(rule, &anywhere, folder)) { 0 } else { room };
            parts.into_iter().for_each(|rule| spread_loops(rule, room, &anywhere, folder, &mut rules));
        }
        memory.grow(rules.len() as u64 * 2048)?;

        for MoveRule { slide, mut offsets, mut loops, early_guard, late_guard, weight, sets, span } in rules {
            meter.spend(MOVE_WORK)?;
            let early_guard = folder.simplify(&Expr::all([not_stopped.clone(), early_guard]), &anywhere);
            if let Type::List(element) = offsets.ty.clone() {
                let none = Expr::constant(Value::list(List::Items(Vec::new())), offsets.ty.clone(), span);
                loops.push((OFFSET, folder.fold(&Expr::if_else(early_guard.clone(), offsets.clone(), none))));
                let ty =
                    if *element == Type::Unknown { Type::cell(puzzle.grid.axes.len()) } else { (*element).clone() };
                offsets = Expr::new(Op::Variable(OFFSET), Vec::new(), ty, offsets.span);
            }

            let offset = folder.simplify(&offsets, &anywhere).parts();
            let unbarred = if slide { not_along_a_long_edge(puzzle, &offset) } else { Expr::truth(true) };
            let late_guard = Expr::all([unbarred, late_guard]);
            let mut rule = Move {
                loops,
                early_guard,
                offset,
                slide,
                late_guard,
                weight,
                updates: Vec::new(),
                costs: Vec::new(),
                span,
            };
            let landing = fixed_landing(&rule, &anywhere);
            rule.late_guard = folder.simplify(&rule.late_guard, landing.as_ref().unwrap_or(&anywhere));

            // A move that is never made stays only for the errors that it can meet.
            let stays = slide && rule.fixed_offset().is_some_and(|offset| offset.iter().all(|part| *part == 0));
            let may_fail = anywhere.can_fail(&rule.early_guard) || rule.fixed_offset().is_none();
            if !stays && (!rule.late_guard.is_false() || may_fail) {
                spread.moves.push(rule);
                spread.sets.push(sets);
            }
        }
    }
    Ok(spread)
}

/// A slide meets blocked edges one offset at a time, but the edge between its two ends bars that landing too.
fn not_along_a_long_edge(puzzle: &Puzzle, offset: &[Expr]) -> Expr {
    let Some((edges, span)) = &puzzle.barred else { return Expr::truth(true) };
    let (axes, fixed) = (offset.len(), offset.iter().map(Expr::as_integer).collect::<Option<Vec<_>>>());
    let may_be_a_slide = |edge: &&[i64]| {
        let Some(offset) = &fixed else { return true };
        let apart = |axis: usize| edge[axis].abs_diff(edge[axes + axis]);
        let further = |axis: usize| puzzle.grid.axes[axis].wrapping || apart(axis) > offset[axis].unsigned_abs();
        (0..axes).all(|axis| if offset[axis] == 0 { apart(axis) == 0 } else { further(axis) })
    };
    let as_value = |edge: &[i64]| Value::edge(Value::cell(&edge[..axes]), Value::cell(&edge[axes..]));
    let long: Vec<_> = edges.points().filter(may_be_a_slide).map(as_value).collect();
    if long.is_empty() {
        return Expr::truth(true);
    }

    let ends = [Op::Here, Op::Next].map(|cell| Expr::cell(Expr::coordinates_of(cell, axes), *span));
    let edge = Expr::new(Op::Call(Function::Edge), ends.into(), Type::Edge, *span);
    let long = Expr::constant(Value::list(List::Items(long)), Type::list(Type::Edge), *span);
    Expr::new(Op::In, vec![edge, long], Type::Truth, *span).negated()
}

/// The ranges with the move's one offset as the step, if it has just one.
fn fixed_landing(rule: &Move, anywhere: &Ranges) -> Option<Ranges> {
    let offset = rule.single_offset()?;
    let mut landing = anywhere.clone();
    landing.step.iter_mut().zip(offset).for_each(|(range, part)| *range = Interval::point(part));
    Some(landing)
}

/// Whether its loops name many cells to land on, wherever it comes from. They stay loops, for a hub to take.
fn is_wide_jump(rule: &MoveRule, anywhere: &Ranges, folder: &mut Folder) -> bool {
    let length = |list: &Expr| if let Some(Value::List(list)) = list.as_constant() { list.len() } else { 0 };
    let targets = rule.loops.iter().map(|(_, list)| length(list)).fold(1, u128::saturating_mul);
    let is_target = |(axis, offset): (usize, &Expr)| {
        let mut landing = Linear::of(offset);
        landing.add(&Expr::leaf(Op::Here(axis)), 1).is_some() && landing.to_expr().reads == Reads::VARIABLE
    };
    targets > MAX_SPREAD_RANGE
        && !matches!(rule.offsets.ty, Type::List(_))
        && folder.simplify(&rule.offsets, anywhere).parts().iter().enumerate().all(is_target)
}

/// Each offset of a list whose length is known; otherwise the offset or the list itself.
fn positions(offsets: &Expr) -> Vec<Expr> {
    match &offsets.op {
        Op::List => offsets.args.iter().flat_map(positions).collect(),
        _ if let Some(ranges) = as_ranges(offsets) => ranges.iter().flat_map(positions).collect(),
        Op::Constant(Value::List(list)) if is_short(list, MAX_SPREAD) => list
            .iter()
            .flat_map(|value| positions(&Expr::constant(value, offsets.ty.element(), offsets.span)))
            .collect(),
        _ => vec![offsets.clone()],
    }
}

fn is_short(list: &List, room: u128) -> bool {
    let is_range = matches!(list, List::Box(region) if region.low.len() == 1);
    list.len() <= if is_range { room.min(MAX_SPREAD_RANGE) } else { room }
}

/// Adds a move to `spread` for each value of the rule's loops whose lists are written out, while there is `room` for so
/// many.
fn spread_loops(mut rule: MoveRule, room: u128, anywhere: &Ranges, folder: &mut Folder, spread: &mut Vec<MoveRule>) {
    if let Some(ranges) = rule.loops.first().and_then(|(_, list)| as_ranges(list))
        && let Some(room @ 1..) = room.checked_div(ranges.len() as u128)
    {
        for range in ranges {
            rule.loops[0].1 = range;
            spread_loops(rule.clone(), room, anywhere, folder, spread);
        }
        return;
    }

    let Some((variable, list)) = rule.loops.first().cloned() else {
        return spread.extend(positions(&rule.offsets).into_iter().map(|offsets| MoveRule { offsets, ..rule.clone() }));
    };
    let is_of_the_cell = || {
        let is_uniform = list.args.iter().all(|element| element.ty == list.ty.element());
        list.reads == Reads::HERE && is_uniform && !has_a_where(&rule) && !anywhere.can_fail(&list)
    };
    let values: Vec<_> = match &list.op {
        Op::Constant(Value::List(values)) if is_short(values, room) => {
            values.iter().map(|value| Expr::constant(value, list.ty.element(), list.span)).collect()
        }
        Op::List if list.args.len() as u128 <= room && list.size <= MAX_LIST_NODES && is_of_the_cell() => {
            list.args.clone()
        }
        _ => return spread.push(rule),
    };

    rule.loops.remove(0);
    for value in &values {
        let mut rule = rule.clone();
        let placed = |part: &Expr| match value.as_constant() {
            Some(constant) => Expr::constant(constant.clone(), part.ty.clone(), part.span),
            None => value.clone(),
        };
        bind(&mut rule, variable, &placed, folder);
        spread_loops(rule, room / values.len() as u128, anywhere, folder, spread);
    }
}
