//! Chooses the layout, and says what a sweep by lines will take.

use super::BIT;
use super::cases::{affine, varies};
use super::layout::{Layout, on_line};
use super::program::{SCORE, TIME, reads};
use super::rules::{Rule, Rules};
use super::store::ring_bytes;
use super::tables::{drifts, place_in};
use super::terms::{Code, Source, Term, cases_of};
use crate::engine::common::costs::sweep as cost;
use crate::engine::common::job::Stop;
use crate::engine::sweep::BEYOND_LANES;
use crate::expr::{Expr, Linear, Op};
use crate::host::Budget;
use crate::plan::Plan;

/// So many moves tell what a layout makes of the rules.
const PRICED_MOVES: usize = 4;

/// The seconds that one line takes, and that each of its lanes adds.
#[derive(Clone, Copy)]
pub(super) struct LineCost {
    pub line: f64,
    pub lane: f64,
}

impl LineCost {
    /// The seconds of a whole sweep on one thread.
    pub fn seconds(self, rules: &Rules, layout: &Layout) -> f64 {
        let lines = rules.states() / layout.usual_lanes();
        let times = layout.strip_count() as f64 * layout.time_count(layout.strip_count() / 2) as f64;
        let scanning = times * (cost::LINES_LEVEL + cost::LINES_SCAN * layout.lines());
        scanning + lines * self.line + rules.states() * self.lane
    }
}

/// The layout that promises to be quickest, by what can be told without compiling the rules, and whether its states
/// are best packed into bits.
pub(super) fn best_layout(
    rules: &Rules,
    plan: &Plan,
    state_bytes: f64,
    may_pack: bool,
    budget: &Budget,
) -> Result<(Layout, bool), Stop> {
    let mut priced = Vec::new();
    for layout in Layout::all(rules, plan) {
        if ring_bytes(&layout, state_bytes) > 1e18 || layout.lanes() >= 1 << 31 {
            continue;
        }
        budget.spend(cost::TERM_WORK * (1 + rules.moves.len() as u64))?;
        for (bytes, is_packed) in [(state_bytes, false), (BIT, true)].into_iter().take(1 + usize::from(may_pack)) {
            let seconds = rough_cost(rules, &layout, bytes, budget).seconds(rules, &layout);
            priced.push((seconds + ring_bytes(&layout, bytes) * cost::LINES_BYTE, (layout.clone(), is_packed)));
        }
    }
    // Tests take the layouts in turn, so that all are tried.
    let turn = budget.overrides.kernel.map(|_| rules.all().flat_map(Rule::exprs).map(|expr| expr.size as usize).sum());
    priced.sort_by(|a, b| a.0.total_cmp(&b.0));
    priced.truncate(priced.partition_point(|other| other.0 <= (4.0 * priced[0].0).max(2e-3)));
    let place = turn.unwrap_or(0_usize).checked_rem(priced.len());
    let chosen = place.map(|place| priced.swap_remove(place).1);
    chosen.ok_or_else(|| Stop::declined(BEYOND_LANES))
}

fn rough_cost(rules: &Rules, layout: &Layout, state_bytes: f64, budget: &Budget) -> LineCost {
    let joining = cost::LANE_JOIN * state_bytes / 4.0;
    // Bits are tested one at a time.
    let testing = if state_bytes == BIT { cost::LANE_SCATTER } else { cost::LANE_OPERATION };
    let is_tested = |guard: &Expr| {
        varies(guard) && Linear::of_comparison(guard).is_none_or(|(sum, _)| affine(&sum.to_expr()).is_none())
    };
    let mut total = LineCost { line: cost::LINES_LINE, lane: joining };
    for case in cases_of(rules, layout, budget).iter().flatten() {
        total.line += cost::LINES_TERM;
        total.lane += match case.distances.iter().any(varies) {
            true if state_bytes == BIT => f64::INFINITY,
            true => cost::LANE_SCATTER * case.share(),
            false => joining + testing * case.guards.iter().filter(|guard| is_tested(guard)).count() as f64,
        };
    }

    // A rule that changes along a line is worked out in lanes.
    let coordinates = layout.coordinates(rules);
    for rule in rules.moves.iter().take(PRICED_MOVES).chain([&rules.arrival]) {
        let on_line = |expr: &Expr| on_line(expr, rules, &coordinates);
        let values = rule.factors.iter().map(|factor| &factor.value).chain([&rule.cost]);
        total.lane += testing * rule.guards.iter().filter(|guard| is_tested(&on_line(guard))).count() as f64;
        total.lane += cost::LANE_OPERATION * values.filter(|value| varies(&on_line(value))).count() as f64;
        total.lane += rule.exprs().map(|expr| reading(&on_line(expr), layout)).sum::<f64>();
    }
    total
}

/// The seconds a lane of reading the layers in an expression. They are best read along their rows.
fn reading(expr: &Expr, layout: &Layout) -> f64 {
    let mut seconds = 0.0;
    expr.walk(|node| {
        if let (Op::Layer(layer), true) = (&node.op, varies(node)) {
            let lane = match affine(&place_in(layer, &node.args)) {
                Some((_, -1..=1)) => cost::LANE_OPERATION,
                Some((first, stride)) if drifts(&first, stride) => cost::LANE_LOAD,
                _ => cost::LANE_GATHER,
            };
            seconds += lane / repeats(reads(node), layout);
        }
        varies(node)
    });
    seconds
}

/// For how many lines in a row something stays the same that reads these.
fn repeats(reads: u64, layout: &Layout) -> f64 {
    let unread = layout.outer.iter().rev().take_while(|&&dimension| reads & (1 << dimension | SCORE) == 0);
    unread.map(|&dimension| layout.extent(dimension) as f64).product()
}

/// The cost of compiled rules, where a word is so many times as wide as a narrow one.
pub(super) fn cost_of(code: &Code, rules: &Rules, layout: &Layout, state_bytes: f64, width: f64) -> LineCost {
    let mut total = LineCost { line: cost::LINES_LINE + cost::LINES_COLUMN * code.columns.len() as f64, lane: 0.0 };
    let of_term = |term: &Term| {
        let weighing = cost::LANE_WEIGHT * width * term.factors.len() as f64;
        let joining = cost::LANE_JOIN * state_bytes / 4.0 * if term.is_plain() { 1.0 } else { cost::PUSH_FACTOR };
        term.share * (weighing + if term.scatters() { cost::LANE_SCATTER } else { joining })
    };
    let mut is_run = vec![false; code.program.instructions.len()];
    for term in code.moves.iter().chain([&code.arrival]) {
        total.line += cost::LINES_TERM;
        total.lane += of_term(term);
        for source in [term.gain, term.lines, term.shift].into_iter().chain(term.factors.iter().map(|factor| factor.0))
        {
            if let Source::Lanes(output) = source {
                code.program.outputs[output].iter().for_each(|&slot| is_run[slot] = true);
            }
        }
    }

    for (instruction, _) in code.program.instructions.iter().zip(is_run).filter(|(_, is_run)| *is_run) {
        let repeats = repeats(instruction.reads, layout);
        let is_constant = instruction.reads & (TIME | SCORE) == 0 && repeats == layout.lines();
        if !is_constant {
            total.line += cost::LINES_INSTRUCTION / repeats;
            total.lane += instruction.operation.cost() * width / repeats;
        }
    }
    if ring_bytes(layout, state_bytes) > cost::LINES_CACHE {
        total.lane += cost::LANE_UNCACHED * state_bytes * (1 + rules.moves.len()) as f64;
    }
    total
}
