//! Makes one integer, a **key**, of how good a path is so far. Of two paths in one state, the lesser key is the better.

use crate::engine::common::job::Stop;
use crate::expr::{Expr, Function, Interval, Linear, Op};
use crate::plan::Plan;

/// No key, and no part of one, is this far from 0.
pub(super) const KEY_LIMIT: i64 = 1 << 62;
const TOO_LARGE: &str = "the objective may grow too large";

#[derive(Clone)]
pub(super) enum Keys {
    /// The costs as the digits of one integer, with what 1 in each of them is worth. Without costs it is 0.
    Costs { units: Vec<i64> },
    /// The dominant register, such as a bottleneck or a time of arrival, times a sign. It is then no part of a state.
    Register { register: usize, sign: i64 },
}

impl Keys {
    /// The keys for a plan with so many nodes, and bounds on what a move adds to one. The bounds of a register are
    /// those that a search needs, and a network sees to it that they hold.
    pub fn new(plan: &Plan, nodes: f64) -> Result<(Self, Interval), Stop> {
        if let Some((register, lowest)) = plan.goal.dominant {
            return Ok((Self::Register { register, sign: if lowest { 1 } else { -1 } }, Interval::new(0, KEY_LIMIT)));
        }
        let (units, added) = units(plan, nodes as i64).ok_or_else(|| Stop::declined(TOO_LARGE))?;
        Ok((Self::Costs { units }, added))
    }

    /// The key of a start, or what a move adds to costs, unless it is past the limit.
    pub fn pack(&self, registers: &[i64], costs: &[i64]) -> Option<i64> {
        match self {
            Self::Costs { units } => Some(costs.iter().zip(units).map(|(cost, unit)| cost * unit).sum()),
            Self::Register { register, sign } => {
                Some(sign.saturating_mul(registers[*register])).filter(|key| key.unsigned_abs() < KEY_LIMIT as u64)
            }
        }
    }

    /// Writes what a key stands for.
    pub fn unpack(&self, mut key: i64, registers: &mut [i64], costs: &mut [i64]) {
        match self {
            Self::Costs { units } => {
                for (cost, unit) in costs.iter_mut().zip(units) {
                    *cost = (key + unit / 2).div_euclid(*unit);
                    key -= *cost * unit;
                }
            }
            Self::Register { register, sign } => registers[*register] = sign * key,
        }
    }

    /// The plan to tabulate. For a register it has two costs in its place: a move adds the first to the key, and then
    /// raises it to the second.
    pub fn for_tables(&self, plan: &Plan) -> Result<Plan, Stop> {
        let mut new = plan.clone();
        let Self::Register { register, sign } = *self else { return Ok(new) };
        let (own, first) = (Op::Register(register), signed(&plan.registers[register].first, sign));
        let least = plan.ranges().at(&plan.starts).of(&first);
        let splitter = Splitter { own, sign, least: least.low };
        if least.magnitude() >= KEY_LIMIT as u64 / 4 {
            return Err(Stop::declined(TOO_LARGE));
        }

        new.start_costs = vec![Expr::integer(0), first];
        (new.registers[register].first, new.registers[register].range) = (Expr::integer(0), Interval::point(0));
        for rule in &mut new.moves {
            let update = std::mem::replace(&mut rule.updates[register], Expr::integer(0));
            let (added, floor) = splitter.split(&update).ok_or("a track is neither a sum nor an extreme")?;
            rule.costs = vec![added, floor.unwrap_or(Expr::integer(least.low))];
        }
        Ok(new)
    }
}

fn signed(expr: &Expr, sign: i64) -> Expr {
    if sign == 1 { expr.clone() } else { Expr::integer(sign).times(expr.clone()) }
}

/// Writes `sign` times an update of the register `own` as `max(key + added, floor)`.
struct Splitter {
    own: Op,
    sign: i64,
    /// No key is below this, so it serves as no floor.
    least: i64,
}

impl Splitter {
    fn split(&self, update: &Expr) -> Option<(Expr, Option<Expr>)> {
        let extreme = if self.sign == 1 { Function::Max } else { Function::Min };
        match &update.op {
            op if *op == self.own => Some((Expr::integer(0), None)),
            _ if update.size > 200 || !update.ty.is_scalar() => None,
            Op::Call(function) if *function == extreme => {
                let (inner, others): (Vec<_>, Vec<_>) = update.args.iter().partition(|arg| arg.uses(&self.own));
                let [inner] = inner[..] else { return None };
                let (added, floor) = self.split(inner)?;
                let floors = floor.into_iter().chain(others.into_iter().map(|other| signed(other, self.sign)));
                Some((added, floors.reduce(|a, b| Expr::call(Function::Max, vec![a, b]))))
            }
            Op::If if !update.args[0].uses(&self.own) => {
                let (then, otherwise) = (self.split(&update.args[1])?, self.split(&update.args[2])?);
                let choose = |a, b| Expr::if_else(update.args[0].clone(), a, b);
                let floor = |floor: Option<Expr>| floor.unwrap_or(Expr::integer(self.least));
                Some((choose(then.0, otherwise.0), Some(choose(floor(then.1), floor(otherwise.1)))))
            }
            _ => {
                let mut rest = Linear::of(update);
                let (inner, factor) = rest.terms.remove(rest.terms.iter().position(|(term, _)| term.uses(&self.own))?);
                let rest = signed(&rest.to_expr(), self.sign);
                (factor == 1 && inner != *update && !rest.uses(&self.own)).then_some(())?;
                let (added, floor) = self.split(&inner)?;
                // The stand-in for no floor stays below every key only while nothing that is added is negative.
                let keeps_low = added.as_integer().is_some_and(|added| added >= 0) || floor.is_none();
                keeps_low.then(|| (added.plus(rest.clone()), floor.map(|floor| floor.plus(rest))))
            }
        }
    }
}

/// Gives each cost a unit, and the range of a move's packed costs. A unit is so large that, on a path that repeats no
/// node, the later costs stay within half of it. It is `None` if such a path could reach the limit.
fn units(plan: &Plan, nodes: i64) -> Option<(Vec<i64>, Interval)> {
    let (mut units, mut unit, mut range) = (vec![0; plan.costs()], 1_i64, Interval::point(0));
    for part in (0..plan.costs()).rev() {
        let of_move = Some(plan.range_over_moves(|rule| &rule.costs[part])).filter(|range| !range.is_empty());
        let of_move = of_move.unwrap_or(Interval::point(0));
        let first = i64::try_from(plan.ranges().at(&plan.starts).of(&plan.start_costs[part]).magnitude()).ok()?;
        let most = i64::try_from(of_move.magnitude()).ok()?.checked_mul(nodes.checked_add(1)?)?.checked_add(first)?;
        units[part] = unit;
        unit = unit.checked_mul(most.checked_add(1)?.checked_mul(2)?).filter(|unit| *unit < KEY_LIMIT)?;
        range = Interval::new(range.low + of_move.low * units[part], range.high + of_move.high * units[part]);
    }
    Some((units, range))
}
