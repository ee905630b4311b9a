//! Sees a plan as a graph of cells whose moves only add to sums, so that the moves may be taken in any order.

use crate::engine::common::costs::frontier::SIMPLIFY_WORK;
use crate::engine::common::job::Stop;
use crate::expr::{Arithmetic, Comparison, Expr, Folder, Function, Interval, Linear, Op, Ranges, Reads};
use crate::host::Budget;
use crate::plan::{Plan, increment};

/// Guards that read `steps` are tried for each value, if there are no more than this.
const MOST_STEPS_TRIED: i64 = 4096;

/// A plan in two parts: the moves, which know nothing of the path so far, and the rules of the last state.
pub(super) struct Additive {
    /// The plan without registers or a length. Its costs are the plan's, and then what is added to each register.
    pub walk: Plan,
    /// The plan, with what `walk` does not keep checked on the last cell instead.
    pub ending: Plan,
    /// The wrapper of each register.
    pub wrappers: Vec<Wrapper>,
    pub ceilings: Vec<Ceiling>,
}

/// What a move does to a register after adding to it. It may as well be done once, at the end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    Plain,
    Modulo(i64),
    /// This can wait until the end only if no term is negative.
    AtMost(i64),
}

/// A `keep` of the form `factor * sum <= most`. It can wait until the end only if no term lowers the left side.
#[derive(Clone, Copy)]
pub(super) struct Ceiling {
    /// The number of a register. The one after the last register stands for the number of moves.
    pub sum: usize,
    pub factor: i64,
    pub most: i64,
}

impl Wrapper {
    /// Splits an update into its wrapper and the sum inside.
    fn of(update: &Expr) -> (Self, &Expr) {
        match (&update.op, &update.args[..]) {
            (Op::Arithmetic(Arithmetic::Remainder), [sum, by]) if let Some(by @ 1..) = by.as_integer() => {
                (Self::Modulo(by), sum)
            }
            (Op::Call(Function::Min), [sum, most] | [most, sum]) if let Some(most) = most.as_integer() => {
                (Self::AtMost(most), sum)
            }
            _ => (Self::Plain, update),
        }
    }

    pub fn apply(self, sum: i64) -> i64 {
        match self {
            Self::Plain => sum,
            Self::Modulo(modulus) => sum.rem_euclid(modulus),
            Self::AtMost(most) => sum.min(most),
        }
    }
}

impl Additive {
    pub fn new(plan: &Plan, budget: &Budget) -> Result<Self, Stop> {
        let mut remover = StepsRemover { plan, folder: Folder::new(budget), budget };
        let mut walk = Plan { registers: Vec::new(), length: None, history: None, ..plan.clone() };
        walk.start_costs.extend(plan.registers.iter().map(|register| register.first.clone()));

        let mut wrappers = vec![None; plan.registers.len()];
        for step in &mut walk.moves {
            for (register, update) in std::mem::take(&mut step.updates).iter().enumerate() {
                let (wrapper, sum) = Wrapper::of(update);
                let unchanged = update.op == Op::Register(register);
                let term = increment(sum, register)
                    .filter(|_| unchanged || *wrappers[register].get_or_insert(wrapper) == wrapper);
                let name = &plan.registers[register].name;
                step.costs
                    .push(term.ok_or_else(|| Stop::declined(format!("{name} depends on the order of the moves")))?);
            }

            let lists = step.loops.iter_mut().map(|(_, list)| list);
            let rules = [&mut step.early_guard, &mut step.late_guard, &mut step.weight];
            for expr in lists.chain(rules).chain(&mut step.offset).chain(&mut step.costs) {
                *expr = remover.of(expr)?;
            }
        }

        // A `keep` that reads the path must be a ceiling, and is checked again on the last cell.
        let (of_path, of_cell): (Vec<_>, Vec<_>) =
            plan.keep.conjuncts().iter().cloned().partition(|part| part.reads.intersects(Reads::PATH));
        let ceilings = of_path.iter().map(|part| Ceiling::of(part, plan.registers.len())).collect::<Option<_>>();
        let ceilings = ceilings.ok_or_else(|| Stop::declined("a rule looks at the path on every cell"))?;
        walk.keep = Expr::all(of_cell);

        let ending = Plan { require: Expr::all(of_path.into_iter().chain([plan.require.clone()])), ..plan.clone() };
        let wrappers = wrappers.into_iter().map(|wrapper| wrapper.unwrap_or(Wrapper::Plain)).collect();
        Ok(Self { walk, ending, wrappers, ceilings })
    }

    /// What the rules and results read of the last state.
    pub fn observed(&self) -> Reads {
        let Plan { goal, require, .. } = &self.ending;
        goal.exprs().chain([require]).fold(Reads::empty(), |reads, expr| reads | expr.reads)
    }
}

impl Ceiling {
    fn of(condition: &Expr, registers: usize) -> Option<Self> {
        let (linear, comparison) = Linear::of_comparison(condition)?;
        let [(term, factor)] = &linear.terms[..] else { return None };
        let sum = match term.op {
            Op::Register(register) => register,
            Op::Steps => registers,
            _ => return None,
        };

        let (sign, strict) = match comparison {
            Comparison::Less => (1, 1),
            Comparison::LessOrEqual => (1, 0),
            Comparison::Greater => (-1, 1),
            Comparison::GreaterOrEqual => (-1, 0),
            _ => return None,
        };
        let most = linear.constant.checked_mul(-sign)?.checked_sub(strict)?;
        Some(Self { sum, factor: factor.checked_mul(sign)?, most })
    }
}

/// Takes `steps` out of the rules of moves.
struct StepsRemover<'a> {
    plan: &'a Plan,
    folder: Folder,
    budget: &'a Budget,
}

impl StepsRemover<'_> {
    /// The expression without `steps`, if it says the same after any number of moves.
    fn of(&mut self, expr: &Expr) -> Result<Expr, Stop> {
        let declined = || Stop::declined("a move depends on the path so far");
        if !expr.reads.intersects(Reads::PATH) {
            return Ok(expr.clone());
        }
        let most = self.plan.length.map_or(0, |length| length.most);
        if expr.reads.intersects(Reads::REGISTERS | Reads::SETS) || most > MOST_STEPS_TRIED {
            return Err(declined());
        }

        let mut ranges = Ranges::on(&self.plan.grid.region()).at(&self.plan.region);
        let mut after = |steps| {
            ranges.steps = Interval::point(steps);
            self.folder.simplify(expr, &ranges)
        };
        let first = after(0);
        for steps in 1..most {
            self.budget.spend(SIMPLIFY_WORK * u64::from(expr.size))?;
            if after(steps) != first {
                return Err(declined());
            }
        }
        if first.reads.intersects(Reads::PATH) { Err(declined()) } else { Ok(first) }
    }
}
