//! Shrinks the region to the cells that a path which counts can stand on, and bounds the number of moves.

use super::{CLIP, LOOP_FREE, NEVER_RETURNS};
use crate::diagnostic::Fallible;
use crate::expr::{Comparison, Expr, Interval, Linear, Op, Ranges, Reads, Region};
use crate::plan::draft::Draft;
use crate::plan::order::{self, least_gain, levels, sides};
use crate::plan::{History, Move, Order, Plan, extent};

/// A span of levels beyond this comes from an open axis.
const OPEN: i128 = 1 << 62;
/// Only so many moves are looked at again for each stretch of `steps`.
const FEW_MOVES: usize = 8;

/// Finds an order for the moves, and then the longest path and the region, each of which bounds the other.
pub(super) fn order_and_clip(draft: &mut Draft<'_>) -> Fallible<()> {
    if draft.plan.is_hopeless() {
        return Ok(());
    }
    let (bounded, clip) = (!draft.length().open, draft.allows(CLIP));
    if matches!(draft.plan.order, Order::Cyclic | Order::Steps) {
        let of_cells = draft.allows(LOOP_FREE).then(|| order::of_cells(&draft.plan)).flatten();
        draft.plan.order = of_cells.unwrap_or(if bounded { Order::Steps } else { Order::Cyclic });
    }

    let is_plain = |history: &History| !history.tour && history.mandatory_cells == 0;
    if matches!(draft.plan.order, Order::Rising(_) | Order::Ranked(_))
        && draft.plan.history.as_ref().is_some_and(is_plain)
    {
        draft.plan.history = None;
        draft.note(LOOP_FREE, NEVER_RETURNS.into());
    }

    let before = draft.plan.region.clone();
    for _ in 0..3 {
        draft.spend_on_moves()?;
        let known = (draft.plan.region.clone(), draft.plan.ends.clone());
        let offsets = draft.plan.offset_ranges();
        bound_moves(&mut draft.plan, &offsets);
        if !clip {
            return Ok(());
        }
        shrink(&mut draft.plan, &offsets);
        if (&draft.plan.region, &draft.plan.ends) == (&known.0, &known.1) || draft.plan.is_hopeless() {
            break;
        }
    }

    if !draft.plan.region.is_bounded() && draft.plan.longest.is_none() && !draft.plan.is_hopeless() {
        super::setbacks::bound_open_axes(draft)?;
        let short = draft.plan.short_of_the_ends().into_iter().rev();
        draft.plan.keep = Expr::all(short.chain([draft.plan.keep.clone()]));
        if is_off_the_lattice(&draft.plan) == Some(true) {
            draft.plan.require = Expr::truth(false);
            draft.note(CLIP, "no sum of the offsets leads from the start to the end".into());
        }
    }

    if draft.plan.region != before && !draft.plan.region.is_empty() {
        let Plan { grid, region, reasons, .. } = &mut draft.plan;
        reasons.retain(|reason| reason.pass != CLIP);
        let axes = grid.axes.iter().zip(sides(region)).map(|(axis, side)| format!("{} in {side}", axis.name));
        let text = format!("a path that counts stays within {}", axes.collect::<Vec<_>>().join(", "));
        draft.note(CLIP, text);
    }
    Ok(())
}

/// A direction in which every move gains.
struct RisingSpan {
    factors: Vec<i64>,
    /// The least that a move gains.
    gain: i128,
    /// The most that a whole path can gain.
    span: i128,
}

impl RisingSpan {
    /// The most moves that fit it. Where offsets read `steps`, later moves may gain more than the first.
    fn most_moves(&self, plan: &Plan) -> u128 {
        let reads_steps = |rule: &Move| rule.offset.iter().any(|part| part.reads.contains(Reads::STEPS));
        if plan.moves.len() > FEW_MOVES || plan.has_slides() || !plan.moves.iter().any(reads_steps) {
            return (self.span / self.gain) as u128;
        }

        let mut moves: Vec<_> = plan.moves.iter().filter_map(|rule| Some((rule, plan.ranges_on(rule)?))).collect();
        let (mut made, mut left) = (0, self.span);
        loop {
            let stretch = 1 + made / 8;
            let offset = |(rule, ranges): &mut (&Move, Ranges)| {
                ranges.steps = Interval::clamped(made, made + stretch - 1);
                rule.offset.iter().map(|part| ranges.of(part)).collect()
            };
            let gain = least_gain(&self.factors, &Vec::from_iter(moves.iter_mut().map(offset))).max(self.gain);
            if left / gain < stretch {
                return (made + left / gain) as u128;
            }
            (made, left) = (made + stretch, left - gain * stretch);
        }
    }
}

/// The plan's own rising direction and, on an open region, the simple ones, if the starts and ends bound them.
fn rising_spans(plan: &Plan, offsets: &[Vec<Interval>]) -> Vec<RisingSpan> {
    let Order::Rising(chosen) = &plan.order else { return Vec::new() };
    let open = |factors: &[i64], region: &Region, highest: bool| {
        (0..factors.len()).any(|axis| factors[axis] != 0 && is_open(plan, region, axis, (factors[axis] > 0) == highest))
    };
    let others = if plan.region.is_bounded() { Vec::new() } else { order::simple_directions(plan) };
    let span = |factors: Vec<i64>| {
        let gain = least_gain(&factors, offsets);
        let span = levels(&factors, &sides(&plan.ends))[1] - levels(&factors, &sides(&plan.starts))[0];
        let bounded = !open(&factors, &plan.ends, true) && !open(&factors, &plan.starts, false);
        (gain > 0 && bounded).then_some(RisingSpan { factors, gain, span: span.max(0) })
    };
    others.into_iter().chain([chosen.clone()]).filter_map(span).collect()
}

/// Whether a box goes on past 64 bits along an axis, upward or downward, or is too long to tell from one that does.
fn is_open(plan: &Plan, region: &Region, axis: usize, upward: bool) -> bool {
    let (written, side) = (&plan.grid.axes[axis], region.side(axis));
    let (at_the_limit, border) = match upward {
        true => (region.high[axis] == i64::MAX, written.high),
        false => (region.low[axis] == i64::MIN, written.low),
    };
    at_the_limit && side > if border.is_none() { 1 } else { OPEN as u128 }
}

/// Sets `longest` to the least bound that the order, the history or the length gives.
fn bound_moves(plan: &mut Plan, offsets: &[Vec<Interval>]) {
    let cells = plan.region.cells();
    let by_order = match &plan.order {
        Order::Rising(_) => rising_spans(plan, offsets).iter().map(|span| span.most_moves(plan)).min(),
        Order::Ranked(rank) => Some(plan.ranges().of(rank).size().min(cells)),
        Order::Steps | Order::Cyclic => None,
    };
    let by_history =
        plan.history.as_ref().map(|history| if history.no_revisits { cells } else { cells.saturating_mul(cells) });
    let by_length = plan.length.filter(|length| !length.open).map(|length| length.most.max(0) as u128);
    let bounds = [by_order, by_history, by_length, plan.longest.map(u128::from)];
    plan.longest = bounds.into_iter().flatten().min().filter(|most| *most <= i64::MAX as u128).map(|most| most as u64);
}

/// Shrinks the region to what the rules allow and the moves can reach, and the starts and ends with it.
fn shrink(plan: &mut Plan, offsets: &[Vec<Interval>]) {
    let anywhere = Ranges::on(&plan.region);
    // Only comparisons can bound an axis, and a rule that can fail must still be tried.
    let rules = plan.keep.conjuncts().iter().cloned().chain(plan.blocked.disjuncts().iter().map(Expr::negated));
    let bounds = rules.filter(|rule| {
        rule.reads == Reads::HERE && rule.op != Op::Not && !(plan.region.is_bounded() && anywhere.can_fail(rule))
    });
    let mut region = anywhere.cells_passing(&Expr::all(bounds));

    let spans = rising_spans(plan, offsets);
    for axis in 0..plan.axes() {
        if plan.grid.axes[axis].wrapping {
            (region.low[axis], region.high[axis]) = (plan.region.low[axis], plan.region.high[axis]);
            continue;
        }
        let reach = reach_along(plan, axis, offsets, &spans);
        (region.low[axis], region.high[axis]) = (region.low[axis].max(reach.low), region.high[axis].min(reach.high));
    }

    plan.starts = plan.starts.intersection(&region);
    plan.ends = plan.ends.intersection(&region);
    if !region.is_bounded() && !plan.ends.is_empty() {
        let of_cell = plan.require.conjuncts().iter().filter(|rule| rule.reads.contains(Reads::HERE)).cloned();
        let finishes = Expr::all([plan.end.clone()].into_iter().chain(of_cell));
        plan.ends = plan.ranges_at_end().cells_passing_closely(&finishes);
    }
    plan.region = region;
}

/// The coordinates on an axis that a path can get to from a start, and still come back from to an end.
fn reach_along(plan: &Plan, axis: usize, offsets: &[Vec<Interval>], spans: &[RisingSpan]) -> Interval {
    let step = offsets.iter().fold(Interval::point(0), |range, offset| range.hull(offset[axis]));
    let most = |range: Interval, sign: i128| range.reach().map(|end| end * sign).into_iter().fold(0, i128::max);

    // How far a path could go down the axis, and up it, if it spent all its moves, or all of one span, that way.
    let by_moves = [-1, 1].map(|sign| most(step, sign).saturating_mul(plan.longest.map_or(OPEN << 3, i128::from)));
    let by_slopes = spans.iter().map(|RisingSpan { factors, span, .. }| {
        [-1, 1].map(|sign| {
            let slope = |rule: &Move| {
                let fixed =
                    rule.fixed_offset().map(|offset| offset.into_iter().map(Interval::point).collect::<Vec<_>>());
                let offset = fixed.or_else(|| Some(plan.ranges_on(rule)?.step[..plan.axes()].to_vec()))?;
                let gain = levels(factors, &offset)[0].max(1);
                let reach = most(offset[axis], sign).checked_mul(*span);
                Some(reach.map_or(i128::MAX, |reach| reach / gain + i128::from(reach % gain != 0)))
            };
            plan.moves.iter().filter_map(slope).max().unwrap_or(0)
        })
    });

    let ([start_low, start_high], [end_low, end_high]) =
        (extent(&plan.starts, axis).wide(), extent(&plan.ends, axis).wide());
    let (mut low, mut high) = (i128::MIN, i128::MAX);
    for [down, up] in by_slopes.chain([by_moves]).map(|reach| reach.map(|far| far.min(OPEN << 3))) {
        low = low.max(start_low - down).max(end_low - up);
        high = high.min(start_high + up).min(end_high + down);
        // Going out and coming back share one allowance, so both reaches come from it, and are rounded up.
        if (1..OPEN >> 2).contains(&down) && (1..OPEN >> 2).contains(&up) {
            low = low.max((start_low * up + end_low * down - up * down).div_euclid(up + down));
            high = high.min((start_high * down + end_high * up + up * down).div_euclid(up + down));
        }
    }
    Interval::clamped(low, high)
}

/// Whether no sum of the offsets, taken forward or back, leads from the one start to the one end.
fn is_off_the_lattice(plan: &Plan) -> Option<bool> {
    let (start, end) = plan.starts.single().zip(plan.ends.single()).filter(|_| !plan.grid.wraps())?;
    let wide = |offset: Vec<i64>| offset.into_iter().map(i128::from).collect::<Vec<_>>();
    let mut rows: Vec<_> = plan.moves.iter().map(|rule| rule.fixed_offset().map(wide)).collect::<Option<_>>()?;
    let mut left: Vec<_> = end.iter().zip(start).map(|(to, from)| i128::from(*to) - i128::from(*from)).collect();
    let reduce = |row: &mut Vec<i128>, by: &[i128], axis: usize| {
        let times = row[axis] / by[axis];
        row.iter_mut()
            .zip(by)
            .try_for_each(|(part, by)| part.checked_sub(times.checked_mul(*by)?).map(|rest| *part = rest))
    };
    for axis in 0..plan.axes() {
        // Euclid's method, on whole offsets, until one alone moves along this axis.
        while let Some(least) =
            (0..rows.len()).filter(|row| rows[*row][axis] != 0).min_by_key(|row| rows[*row][axis].unsigned_abs())
        {
            let pivot = rows.swap_remove(least);
            rows.iter_mut().chain([&mut left]).try_for_each(|row| reduce(row, &pivot, axis))?;
            rows.extend(rows.iter().any(|row| row[axis] != 0).then_some(pivot));
        }
    }
    Some(left.iter().any(|part| *part != 0))
}

impl Plan {
    /// Tests that every cell passes from which an end can be reached: in a direction where no move loses level, a cell
    /// above every end is of no use. Those that the whole region passes are left out.
    pub(in crate::plan) fn short_of_the_ends(&self) -> Vec<Expr> {
        let (offsets, here) = (self.offset_ranges(), Expr::coordinates_of(Op::Here, self.axes()));
        let test = |factors: Vec<i64>| {
            let [highest, top] = [&self.ends, &self.region].map(|part| levels(&factors, &sides(part))[1]);
            let terms: Vec<_> =
                here.iter().cloned().zip(factors.iter().copied()).filter(|(_, factor)| *factor != 0).collect();
            let cuts = terms.len() > 1 && self.ends.is_bounded() && highest.abs() < OPEN && highest < top;
            let level = Linear { constant: 0, terms }.to_expr();
            (cuts && least_gain(&factors, &offsets) >= 0)
                .then(|| level.compare(Comparison::LessOrEqual, Expr::integer(highest as i64)))
        };
        let tests = order::simple_directions(self).into_iter().filter_map(test);
        tests.filter(|test| !self.keep.conjuncts().contains(test)).collect()
    }
}
