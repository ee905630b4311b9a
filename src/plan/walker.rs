//! Follows a plan one move at a time. Every engine's result is defined by this.

use super::{Choice, Move, Plan};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::expr::{Env, Interval, MAX_AXES, MAX_LIST, Reads, Value, overflow, show_cell};
use crate::host::Budget;

/// A state that a start or a move leads to, and that passes `keep`.
pub(crate) struct Arrival<'a> {
    pub state: &'a [i64],
    /// The weight of this start or move, which is not 0.
    pub weight: &'a Value,
    /// What this start or move adds to each cost.
    pub costs: &'a [i64],
    /// Which of the plan's moves it was; 0 for a start.
    pub by: usize,
}

/// Lists the starts of a plan, and the moves from any state.
pub(crate) struct Walker<'a> {
    plan: &'a Plan,
    env: Env,
    /// Each slide has here the offsets that its guard can allow, so that it can stop early.
    reaches: Vec<Vec<Interval>>,
    /// The state that the present start or move leads to.
    arrived: Vec<i64>,
    costs: Vec<i64>,
    /// Whether a move is between reaching its cell and arriving there, for the report of an error.
    landing: bool,
}

impl<'a> Walker<'a> {
    pub fn new(plan: &'a Plan, budget: &Budget) -> Self {
        let mut env = Env::new(budget);
        env.registers = vec![0; plan.registers.len()];
        let reach = |slide: &Move| match slide.slide.then(|| plan.ranges_on(slide)).flatten() {
            Some(ranges) => ranges.step.to_vec(),
            None => vec![Interval::point(0); if slide.slide { MAX_AXES } else { 0 }],
        };
        let reaches = plan.moves.iter().map(reach).collect();
        Self { plan, env, reaches, arrived: vec![0; plan.state_width()], costs: vec![0; plan.costs()], landing: false }
    }

    /// The evaluator, standing in `state`. Sets and lists in a state mean something to this evaluator only.
    #[inline]
    pub fn env_at(&mut self, state: &[i64]) -> &mut Env {
        load(&mut self.env, state, self.plan.axes());
        &mut self.env
    }

    /// The evaluator, wherever it stands.
    pub fn env(&mut self) -> &mut Env {
        &mut self.env
    }

    /// Visits each start, in rising order of its cell, and on one cell in the order of the choices.
    pub fn starts(&mut self, mut arrive: impl FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        let Self { plan, env, arrived, costs, .. } = self;
        env.each_cell(&plan.start, &plan.start_box(), plan.start.span, &mut |env, cell| {
            let mut start = Start { plan, env, cell, arrived, costs, arrive: &mut arrive };
            match start.weight().map_err(|error| start.located(error))? {
                Value::Int(0) => Ok(()),
                weight => start.each_choice(&plan.choices, &weight),
            }
        })
    }

    /// Visits each move from `state`, in the order in which paths are listed.
    pub fn moves(&mut self, state: &[i64], mut arrive: impl FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        let plan = self.plan;
        if plan.length.is_some_and(|length| state[plan.axes()] >= length.most) {
            return Ok(());
        }
        self.env_at(state).variables.clear();
        (0..plan.moves.len()).try_for_each(|by| self.each_value(by, 0, state, &mut arrive))
    }

    /// Whether a path that is in `state` counts: `end`, `length` and `require`.
    #[inline]
    pub fn accepts(&mut self, state: &[i64]) -> Fallible<bool> {
        let (plan, axes) = (self.plan, self.plan.axes());
        if !plan.ends.contains(&state[..axes]) || plan.length.is_some_and(|length| state[axes] < length.least) {
            return Ok(false);
        }
        let env = self.env_at(state);
        Ok(env.holds(&plan.end)? && env.holds(&plan.require)?)
    }

    /// The cell on which the move that failed was landing, if it had got so far.
    pub fn last_landing(&self) -> Option<&[i64]> {
        self.landing.then(|| &self.env.next[..self.plan.axes()])
    }

    /// Tries a move for each value of its loops from the one at `depth` on.
    fn each_value(
        &mut self,
        by: usize,
        depth: usize,
        state: &[i64],
        arrive: &mut dyn FnMut(Arrival<'_>) -> Fallible<()>,
    ) -> Fallible<()> {
        let rule = &self.plan.moves[by];
        let Some((variable, list)) = rule.loops.get(depth) else { return self.attempt(by, state, arrive) };
        // A guard that reads no loop variable may keep the list from being evaluated, and so from failing.
        if depth == 0 {
            for guard in rule.early_guard.conjuncts().iter().take_while(|guard| !guard.reads.contains(Reads::VARIABLE))
            {
                if !self.env.holds(guard)? {
                    return Ok(());
                }
            }
        }

        let values = self.env.list(list)?;
        self.env.run_through(values.len(), list.span)?;
        for value in values.iter() {
            self.env.variables.push((*variable, value));
            self.each_value(by, depth + 1, state, arrive)?;
            self.env.variables.pop();
        }
        Ok(())
    }

    /// Tries a move whose loop variables have their values.
    fn attempt(
        &mut self,
        by: usize,
        state: &[i64],
        arrive: &mut dyn FnMut(Arrival<'_>) -> Fallible<()>,
    ) -> Fallible<()> {
        let (rule, axes) = (&self.plan.moves[by], self.plan.axes());
        self.env
            .tick(rule.late_guard.size.saturating_add(rule.early_guard.size).saturating_add(self.plan.keep.size))?;
        if !self.env.holds(&rule.early_guard)? {
            return Ok(());
        }

        let mut offset = [0; MAX_AXES];
        for (part, expr) in offset.iter_mut().zip(&rule.offset) {
            *part = self.env.integer(expr)?;
        }
        self.env.step = offset;
        self.env.next = self.env.here;
        if !rule.slide {
            return if self.advance(&offset, rule)? { self.land(by, state, arrive) } else { Ok(()) };
        }

        let within_reach = |walker: &Self| {
            (0..axes).all(|axis| walker.reaches[by][axis].hull(Interval::point(0)).contains(walker.env.step[axis]))
        };
        let (mut distance, mut step_fits) = (0, true);
        while within_reach(self) && self.advance(&offset, rule)? && self.env.next[..axes] != state[..axes] {
            if !step_fits && rule.landing_exprs().any(|expr| expr.reads.contains(Reads::STEP)) {
                return Err(overflow("the `step` of this slide", rule.span));
            }
            self.land(by, state, arrive)?;
            self.env.tick(rule.late_guard.size)?;
            distance += 1;
            if distance == MAX_LIST && !self.plan.region.is_bounded() {
                return Err(endless_slide(rule));
            }
            for (step, part) in self.env.step.iter_mut().zip(offset) {
                step_fits &= step.checked_add(part).is_some();
                *step = step.saturating_add(part);
            }
        }
        Ok(())
    }

    /// Moves `next` on by `offset`, and returns whether the border, the cell and the edge allow that.
    #[inline]
    fn advance(&mut self, offset: &[i64], rule: &Move) -> Fallible<bool> {
        let (plan, env) = (self.plan, &mut self.env);
        let (from, axes, mut too_far) = (env.next, plan.axes(), None);
        for (index, axis) in plan.grid.axes.iter().enumerate() {
            let (low, high) = (plan.region.low[index], plan.region.high[index]);
            env.next[index] = match from[index].checked_add(offset[index]) {
                Some(at) if low <= at && at <= high => at,
                _ if axis.wrapping => {
                    let beyond = i128::from(from[index]) + i128::from(offset[index]) - i128::from(low);
                    low.wrapping_add(beyond.rem_euclid(plan.region.side(index) as i128) as i64)
                }
                None if axis.is_open_towards(offset[index])
                    && if offset[index] > 0 { high == i64::MAX } else { low == i64::MIN } =>
                {
                    too_far.get_or_insert(index);
                    continue;
                }
                _ => return Ok(false),
            };
        }

        // A move that crosses a border on another axis is only a miss.
        if let Some(axis) = too_far {
            return Err(past_64_bits(&plan.grid.axes[axis].name, from[axis], offset[axis], rule));
        }
        if plan.barred.as_ref().is_some_and(|edges| edges.joins(&from[..axes], &env.next[..axes])) {
            return Ok(false);
        }
        if plan.blocked.is_false() {
            return Ok(true);
        }
        let here = std::mem::replace(&mut env.here, env.next);
        let blocked = env.holds(&plan.blocked);
        env.here = here;
        Ok(!blocked?)
    }

    #[inline]
    fn land(&mut self, by: usize, state: &[i64], arrive: &mut dyn FnMut(Arrival<'_>) -> Fallible<()>) -> Fallible<()> {
        self.landing = true;
        self.arrive(by, state, arrive)?;
        self.landing = false;
        Ok(())
    }

    /// Applies the rules of the landing, and visits the new state if they all hold.
    #[inline]
    fn arrive(
        &mut self,
        by: usize,
        state: &[i64],
        arrive: &mut dyn FnMut(Arrival<'_>) -> Fallible<()>,
    ) -> Fallible<()> {
        let Self { plan, env, arrived, costs, .. } = self;
        let (rule, axes) = (&plan.moves[by], plan.axes());
        if !env.holds(&rule.late_guard)? {
            return Ok(());
        }
        let weight = env.value(&rule.weight)?;
        if matches!(weight, Value::Int(0)) {
            return Ok(());
        }

        arrived.iter_mut().zip(&env.next[..axes]).for_each(|(to, from)| *to = *from);
        arrived[axes] = if plan.length.is_some() { state[axes] + 1 } else { 0 };
        for (value, expr) in arrived[axes + 1..].iter_mut().zip(&rule.updates).chain(costs.iter_mut().zip(&rule.costs))
        {
            *value = env.integer(expr)?;
        }
        if !plan.keep.is_true() {
            load(env, arrived, axes);
            let kept = env.holds(&plan.keep)?;
            load(env, state, axes);
            if !kept {
                return Ok(());
            }
        }
        arrive(Arrival { state: arrived, weight: &weight, costs, by })
    }
}

/// A start cell, while the paths that begin on it are listed.
struct Start<'s> {
    plan: &'s Plan,
    env: &'s mut Env,
    cell: &'s [i64],
    arrived: &'s mut [i64],
    costs: &'s mut [i64],
    arrive: &'s mut dyn FnMut(Arrival<'_>) -> Fallible<()>,
}

impl Start<'_> {
    fn weight(&mut self) -> Fallible<Value> {
        if self.env.holds(&self.plan.blocked)? { Ok(Value::Int(0)) } else { self.env.value(&self.plan.start_weight) }
    }

    /// Begins a path for each combination of these choices.
    fn each_choice(&mut self, choices: &[Choice], weight: &Value) -> Fallible<()> {
        let Some((choice, later)) = choices.split_first() else {
            let is_kept = self.enter().map_err(|error| self.located(error))?;
            let arrival = Arrival { state: self.arrived, weight, costs: self.costs, by: 0 };
            return if is_kept { (self.arrive)(arrival) } else { Ok(()) };
        };

        let values = self.env.list(&choice.list).map_err(|error| self.located(error))?;
        self.env.run_through(values.len(), choice.list.span)?;
        for value in values.iter() {
            self.env.variables.push((choice.variable, value));
            let outcome = self.env.tick(self.plan.keep.size).and_then(|()| self.each_choice(later, weight));
            self.env.variables.pop();
            outcome?;
        }
        Ok(())
    }

    /// Works out the first state and costs, and returns whether `keep` holds there.
    fn enter(&mut self) -> Fallible<bool> {
        let Self { plan, env, cell, arrived, costs, .. } = self;
        let axes = cell.len();
        arrived[..axes].copy_from_slice(cell);
        arrived[axes] = 0;
        for (value, register) in arrived[axes + 1..].iter_mut().zip(&plan.registers) {
            *value = env.integer(&register.first)?;
        }
        for (cost, first) in costs.iter_mut().zip(&plan.start_costs) {
            *cost = env.integer(first)?;
        }
        load(env, arrived, axes);
        env.holds(&plan.keep)
    }

    #[cold]
    fn located(&self, error: Diagnostic) -> Diagnostic {
        error.help(format!("this happens on the start, {}", show_cell(self.cell)))
    }
}

#[cold]
fn past_64_bits(axis: &str, from: i64, offset: i64, rule: &Move) -> Diagnostic {
    Diagnostic::new(Code::Overflow, format!("overflow: `{axis}` would be {from} + {offset}, past 64 bits"))
        .at(rule.span, "this move goes too far")
        .help("give the axis a border")
}

#[cold]
fn endless_slide(rule: &Move) -> Diagnostic {
    Diagnostic::new(Code::Work, "this slide has passed 10,000,000 cells, and nothing stops it")
        .at(rule.span, "it slides along an open axis")
        .help("give the axis a border, or the slide a guard such as `if abs(step) <= 9`")
}

/// Stands the evaluator in a state. It uses loops, because calls to `memcpy` would cost more than these few words.
#[inline]
fn load(env: &mut Env, state: &[i64], axes: usize) {
    for (axis, at) in env.here.iter_mut().enumerate() {
        *at = if axis < axes { state[axis] } else { 0 };
    }
    env.steps = state[axes];
    env.registers.iter_mut().zip(&state[axes + 1..]).for_each(|(to, from)| *to = *from);
}
