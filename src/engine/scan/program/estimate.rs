//! Prices a program, and picks the size of its blocks.

use super::{Edge, Plane, Program, Relay, Rule, Schedule};
use crate::engine::common::costs::scan as cost;
use crate::engine::common::job::Stop;
use crate::engine::scan::layout::Layout;
use crate::engine::scan::network::{self, Network};
use crate::engine::scan::stages::{Quantity, Recipe};
use crate::expr::{Env, Expr, LANES, Op, Reads};
use crate::host::Budget;

const BLOCKS: [usize; 5] = [2048, 256, 64, 32, 16];
/// So many positions tell how long the fans are.
const SAMPLES: u64 = 48;

/// What an algebra can do, and what it costs.
#[derive(Clone, Copy)]
pub(in super::super) struct Price {
    pub can_subtract: bool,
    pub takes_products: bool,
    pub bytes: f64,
    /// The seconds of one sum among many, and of one on its own.
    pub in_lanes: f64,
    pub alone: f64,
}

#[derive(Clone, Copy)]
pub(in super::super) struct Estimate {
    pub seconds: f64,
    /// The part of that which each position takes, apart from fans and ends.
    pub per_position: f64,
    pub bytes: f64,
}

pub(super) fn best_schedule(
    network: &Network,
    layout: &Layout,
    (recipe, keeps_lanes): (&Recipe, bool),
    planes: &[Plane],
    edges: &[Edge],
    price: Price,
    budget: &Budget,
) -> Result<(Schedule, Estimate), Stop> {
    let (rows, lanes) = (layout.rows() as f64, layout.lanes() as f64);
    let share = |edge: &network::Edge| {
        let shares = layout
            .placed()
            .into_iter()
            .map(|it| edge.ranges.registers[it].size() as f64 / layout.sides[it].size() as f64);
        shares.product::<f64>()
    };
    let factor = |rule: &Rule| match [rule.mask, rule.weight, rule.cost].iter().filter(|it| !it.is_uniform()).count() {
        _ if !rule.divisor.is_uniform() => cost::INVERSE,
        varying => varying as f64 * (price.in_lanes + cost::NODE),
    };

    let evaluating = evaluation(&recipe.stages[0].exprs) / lanes
        + evaluation(&recipe.stages[1].exprs) / if keeps_lanes { rows } else { 1.0 }
        + evaluation(&recipe.mixed);
    let relay = |relay: &Relay| match relay {
        Relay::Sliding(_) => 4.0 * price.alone,
        Relay::Spans(_, most) => cost::MISS + (*most as f64).log2() * price.alone,
        Relay::Hub(hub) => {
            let depth = (hub.sides[1].size() as f64).min(hub.rows as f64 * lanes).log2()
                * if hub.is_two_sided || hub.slope.is_some() { 3.0 } else { 1.0 };
            2.0 * cost::MISS
                + depth * (price.alone + cost::TREE)
                + if hub.is_sparse(layout.lanes()) { cost::SORTING } else { 0.0 }
        }
    };
    let carrying = |plane: &Plane| plane.relay.as_ref().map_or(if plane.runs_back { price.alone } else { 0.0 }, relay);
    let on_planes = planes.iter().map(|it| price.in_lanes + factor(&it.gate) + carrying(it)).sum::<f64>();
    let per_row = cost::ROW * (2 + planes.len() + edges.len()) as f64;
    let fans = edges.iter().zip(&network.edges).map(|(edge, own)| fan(edge, own, layout, price, budget)).sum::<f64>();

    // An edge that mostly leads far along its row is then taken in vectors, wherever else it may lead.
    let is_short = |edge: &network::Edge| edge.shifts[layout.lane].high < 4 * LANES as i64;
    let is_chained = |group: &&super::Group| {
        group.planes.len() > 1 || group.edges.iter().any(|it| !edges[*it].is_shift() || is_short(&network.edges[*it]))
    };

    let mut best: Option<(Schedule, f64)> = None;
    for block in BLOCKS.into_iter().filter(|block| *block <= LANES || recipe.mixed.is_empty()) {
        let block = block.min(layout.lanes().min(1 << 20) as usize);
        let schedule = Schedule::new(network, layout, block).ok_or("no order of its states can be proved")?;
        let on_edge = |((edge, own), is_internal): ((&Edge, &network::Edge), &bool)| match () {
            () if edge.fan.is_some() => 0.0,
            () if !edge.is_shift() => share(own) * (factor(&edge.rule) + price.alone + cost::SCATTER),
            () => {
                share(own)
                    * (factor(&edge.rule) + if *is_internal && is_short(own) { price.alone } else { price.in_lanes })
            }
        };
        let chained = schedule.groups.iter().filter(is_chained).map(|group| group.planes.len()).sum::<usize>();
        let is_cached = 2.0 * (planes.len() * block) as f64 * price.bytes <= cost::CACHE_BYTES;
        let seconds = (on_planes
            + edges.iter().zip(&network.edges).zip(&schedule.is_internal).map(on_edge).sum::<f64>())
            * if is_cached { 1.0 } else { cost::UNCACHED_FACTOR }
            + chained as f64 * cost::CHAIN
            + cost::BLOCK * (2 + planes.len() + edges.len()) as f64 / block as f64;
        if best.as_ref().is_none_or(|(_, known)| seconds < *known) {
            best = Some((schedule, seconds));
        }
    }

    let (schedule, seconds) = best.ok_or("no size of block suits it")?;
    // Rings that no cache holds must be fetched, and their pages first be mapped.
    let held = planes.iter().map(|plane| plane.reach as f64).sum::<f64>() * price.bytes;
    let per_position = seconds + evaluating + per_row / lanes + cost::BYTE * (held / (rows * lanes));
    let seconds = cost::SETUP + rows * lanes * (per_position + fans);
    Ok((schedule, Estimate { seconds, per_position, bytes: 0.0 }))
}

/// The seconds that these take in one lane.
fn evaluation(exprs: &[Expr]) -> f64 {
    let mut seconds = exprs.len() as f64 * cost::NODE;
    Expr::new(Op::List, exprs.to_vec(), crate::expr::Type::Unknown, Default::default()).walk(|node| {
        seconds += match node.op {
            _ if node.args.is_empty() || node.ty == crate::expr::Type::Unknown => 0.0,
            Op::Layer(_) => cost::LOOKUP,
            Op::Member(_) | Op::Rank(_) => 3.0 * cost::LOOKUP,
            _ if !node.ty.is_scalar() || node.reads.contains(Reads::VARIABLE) => cost::FALLBACK,
            _ => cost::NODE,
        };
        true
    });
    seconds
}

/// The seconds that a fan takes from one position, on average.
fn fan(edge: &Edge, own: &network::Edge, layout: &Layout, price: Price, budget: &Budget) -> f64 {
    let (Some(fan), Some(each)) = (&edge.fan, own.transition.loops.first()) else { return 0.0 };
    let rows = &fan.recipe.stages[0].exprs;
    let guard = if let Quantity::Staged(0, place) = edge.rule.guard { rows[place].clone() } else { Expr::truth(true) };
    let (mut env, placed, [low, high]) = (Env::new(budget), layout.placed(), [each.low(), each.high()]);
    env.registers = vec![0; layout.sides.len()];

    // The multiples of the golden ratio spread evenly, and fall in with no period.
    let mut landings = 0.0;
    for sample in 0..SAMPLES {
        let share = u128::from(sample.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1 << 57));
        layout.spell(&placed, ((share * u128::from(layout.rows() * layout.lanes())) >> 64) as u64, &mut env.registers);
        if let (Ok(true), Ok(low), Ok(high)) = (env.holds(&guard), env.integer(&low), env.integer(&high)) {
            landings += (high as f64 - low as f64 + 1.0).max(0.0) / SAMPLES as f64;
        }
    }
    evaluation(rows) + cost::FAN * (1.0 + landings / LANES as f64) + landings * fan_landing(edge, price)
}

/// The seconds of one landing of a fan.
pub(in super::super) fn fan_landing(edge: &Edge, price: Price) -> f64 {
    let Some(fan) = &edge.fan else { return 0.0 };
    let summing =
        if fan.origin.is_some() { 2.0 * price.in_lanes } else { price.in_lanes + price.alone + cost::SCATTER };
    summing + evaluation(&fan.recipe.mixed) + if edge.rule.divisor.is_uniform() { 0.0 } else { cost::INVERSE }
}

impl Program {
    /// How many sums a walk holds.
    pub fn sums(&self) -> f64 {
        let positions = |hub: &super::Hub| (hub.universe() as f64).min(2.0 * (hub.rows * self.layout.lanes()) as f64);
        let relay = |relay: &Relay| match relay {
            Relay::Sliding(width) => *width as f64,
            Relay::Spans(_, most) => 2.0 * *most as f64 + 2.0,
            Relay::Hub(hub) => positions(hub) * if hub.is_two_sided { 2.0 } else { 1.0 },
        };
        let internal = self.schedule.groups.iter().map(|group| group.edges.len()).max().unwrap_or(0);
        let in_blocks = (4 * self.planes.len() + internal) * self.schedule.block + 4 * LANES;
        self.planes.iter().map(|plane| plane.reach as f64 + plane.relay.as_ref().map_or(0.0, relay)).sum::<f64>()
            + in_blocks as f64
    }

    /// At most how many sums a term becomes part of between two states of its path.
    pub fn additions(&self) -> f64 {
        let farthest = self.planes.iter().map(|plane| plane.reach).max().unwrap_or(0) as f64 + 1.0;
        let arriving = |edge: &Edge| match &edge.fan {
            Some(fan) if fan.origin.is_none() => farthest * fan.recipe.stages[1].size() as f64,
            _ if edge.is_shift() => 1.0,
            _ => farthest,
        };
        let states = self.layout.planes() as usize;
        let on_a_position = self.edges.iter().map(arriving).sum::<f64>() + 2.0;
        let in_a_relay = |plane: &Plane| {
            plane.relay.as_ref().map_or(0.0, |it| {
                64.0 + self.layout.lanes() as f64 * if let Relay::Hub(hub) = it { hub.rows as f64 } else { 1.0 }
            })
        };
        // A carrier leads along a straight line, and a move has one for each loop.
        let carried = if self.planes.len() > states {
            self.layout.sides.iter().map(|side| side.size() as f64 + 64.0).sum()
        } else {
            0.0
        };
        on_a_position * (1.0 + carried) + self.planes.iter().map(in_a_relay).sum::<f64>()
    }

    pub(super) fn bytes(&self, price: Price) -> f64 {
        let index = |plane: &Plane| match &plane.relay {
            Some(Relay::Hub(hub)) if hub.slope.is_some() => 44.0 * self.layout.lanes() as f64,
            Some(Relay::Hub(hub)) if hub.is_sparse(self.layout.lanes()) => {
                28.0 * (hub.rows * self.layout.lanes()) as f64
            }
            _ => 0.0,
        };
        let fans = self.edges.iter().flat_map(|edge| &edge.fan).map(|fan| fan.recipe.bytes());
        self.sums() * price.bytes + self.recipe.bytes() + fans.sum::<f64>() + self.planes.iter().map(index).sum::<f64>()
    }
}
