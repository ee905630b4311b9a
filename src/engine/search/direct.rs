//! Depth-first search with the plan's own walker, for states that are too many to chart.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::tape::Tape;
use super::tree::Cursor;
use crate::diagnostic::{Fallible, Span};
use crate::engine::common::job::Stop;
use crate::engine::{Collector, amount_of};
use crate::expr::{CellSet, Expr, Op, Reads, Value};
use crate::host::{Budget, Reservation};
use crate::number::Amount;
use crate::plan::{Arrival, History, Plan};

/// After more moves than this, guards are evaluated as they are written.
const MOST_TAPES: usize = 256;

/// A plan, with the guards that build lists from the path taken out of its moves.
pub(super) struct Rules {
    pub plan: Plan,
    /// For each move, or for none.
    costly: Vec<Expr>,
}

impl Rules {
    pub fn new(plan: &Plan) -> Self {
        let (mut plan, mut costly) = (plan.clone(), Vec::new());
        let wraps = plan.grid.wraps();
        for rule in &mut plan.moves {
            let offset = rule.fixed_offset().filter(|_| !rule.slide && !wraps);
            let mut taken = Vec::new();
            for guard in [&mut rule.early_guard, &mut rule.late_guard] {
                let mut kept = Vec::new();
                for part in guard.conjuncts() {
                    let spelled = part.replace(Reads::MOVE, &mut |expr| match expr.op {
                        Op::Step(axis) => Some(Expr::integer(offset.as_ref()?[axis])),
                        Op::Next(axis) => Some(Expr::leaf(Op::Here(axis)).plus(Expr::integer(offset.as_ref()?[axis]))),
                        _ => None,
                    });
                    let mut builds = false;
                    part.walk(|expr| {
                        builds |= matches!(expr.op, Op::Comprehension(_));
                        !builds
                    });
                    // What follows a part may rely on it.
                    if (builds || !taken.is_empty())
                        && spelled.reads_only(Reads::HERE | Reads::STEPS | Reads::REGISTERS)
                    {
                        taken.push(spelled);
                    } else {
                        kept.push(part.clone());
                    }
                }
                *guard = Expr::all(kept);
            }
            costly.push(Expr::all(taken));
        }
        if costly.iter().all(Expr::is_true) {
            costly.clear();
        }
        Self { plan, costly }
    }
}

/// A start or move that the path can take.
struct Choice {
    mark: usize,
    closes: bool,
    weight: Value,
    by: usize,
}

/// A cell of the path.
struct Level {
    /// The choice that led here.
    choice: usize,
    /// Where its own choices start, once they are listed.
    first: Option<usize>,
    /// Whether it has a weight of its own on the stack of weights.
    weighted: bool,
    mandatory: bool,
}

pub(super) struct Direct<'a> {
    rules: &'a Rules,
    history: &'a History,
    budget: &'a Budget,
    /// Set once there is a path, if no more than that is asked.
    done: &'a AtomicBool,
    pub collector: Collector<'a>,
    /// By the number of moves; `Some(None)` where none could be written.
    tapes: Vec<Option<Option<Tape>>>,
    /// The cells or edges that were ever met, and whether the path has each.
    marks: CellSet,
    used: Vec<bool>,
    choices: Vec<Choice>,
    /// For each choice: its state, and its costs so far.
    rows: Vec<i64>,
    row: Vec<i64>,
    levels: Vec<Level>,
    weights: Vec<Amount>,
    mandatory_met: u64,
    memory: Reservation,
}

/// The start of a trail has this mark, which is no edge.
const UNMARKED: usize = usize::MAX;

impl<'a> Direct<'a> {
    pub fn new(rules: &'a Rules, history: &'a History, done: &'a AtomicBool, budget: &'a Budget) -> Self {
        let plan = &rules.plan;
        Self {
            rules,
            history,
            budget,
            done,
            collector: Collector::new(plan, plan.modulus, budget),
            tapes: (0..if rules.costly.is_empty() { 0 } else { MOST_TAPES }).map(|_| None).collect(),
            marks: CellSet::new(plan.axes() * if history.no_revisits { 1 } else { 2 }, 0),
            used: Vec::new(),
            choices: Vec::new(),
            rows: Vec::new(),
            row: vec![0; plan.state_width() + plan.costs()],
            levels: vec![Level { choice: 0, first: None, weighted: false, mandatory: false }],
            weights: vec![Amount::of(1, plan.modulus)],
            mandatory_met: 0,
            memory: budget.empty_reservation("the path being searched"),
        }
    }

    /// Lists the choices from the last level.
    fn list(&mut self) -> Fallible<()> {
        let Self { rules: Rules { plan, .. }, history, marks, used, choices, rows, row, levels, memory, .. } = self;
        let (axes, width, moves) = (plan.axes(), plan.state_width(), levels.len() - 1);
        let origin = levels.get(1).filter(|_| history.tour && moves >= 3).map(|level| choices[level.choice].mark);
        match levels[1..].last() {
            Some(level) if choices[level.choice].closes => return Ok(()),
            Some(level) => row.copy_from_slice(&rows[level.choice * (width + plan.costs())..][..width + plan.costs()]),
            None => row.fill(0),
        }
        let (first, mut edge) = (choices.len(), [0; 2 * crate::expr::MAX_AXES]);
        let arrive = |arrival: Arrival<'_>| {
            let (here, next) = (&row[..axes], &arrival.state[..axes]);
            let (mark, new) = match (history.no_revisits, moves) {
                (true, _) => marks.insert(next),
                (false, 0) => (UNMARKED, false),
                (false, _) => {
                    edge[..axes].copy_from_slice(here.min(next));
                    edge[axes..2 * axes].copy_from_slice(here.max(next));
                    marks.insert(&edge[..2 * axes])
                }
            };
            if new {
                // With the level that a path through it needs.
                memory.grow(256 + 32 * axes as u64)?;
                used.push(false);
            }
            let closes = origin == Some(mark);
            if used.get(mark) == Some(&true) && !closes {
                return Ok(());
            }
            memory.make_room(choices, 1)?;
            memory.make_room(rows, row.len())?;
            choices.push(Choice { mark, closes, weight: arrival.weight.clone(), by: arrival.by });
            rows.extend(arrival.state);
            for (cost, term) in row[width..].iter().zip(arrival.costs) {
                rows.push(super::add_cost(*cost, *term, plan)?);
            }
            Ok(())
        };
        if moves == 0 {
            return self.collector.walker.starts(arrive);
        }
        self.collector.walker.moves(&row[..width], arrive)?;
        if self.rules.costly.is_empty() || first == self.choices.len() {
            Ok(())
        } else {
            self.apply_costly_guards(first)
        }
    }

    /// Drops those of the choices from `first` on that they refuse.
    fn apply_costly_guards(&mut self, first: usize) -> Fallible<()> {
        let (Rules { plan, costly }, length) = (self.rules, self.row.len());
        let (axes, state) = (plan.axes(), &self.row[..plan.state_width()]);
        let mut tape = self.tapes.get_mut(state[axes] as usize);
        if let Some(unwritten @ None) = &mut tape {
            let written = Tape::new(costly, plan.registers.len(), state[axes], self.budget);
            self.memory.grow(written.as_ref().map_or(0, Tape::bytes))?;
            self.budget.check_time()?;
            **unwritten = Some(written);
        }
        let tape = tape.and_then(|tape| tape.as_mut()?.as_mut());
        let tape = tape.and_then(|tape| tape.run(&state[..axes], &state[axes + 1..]).map(|()| &*tape));
        let mut kept = first;
        for choice in first..self.choices.len() {
            let by = self.choices[choice].by;
            if tape.map_or_else(|| self.collector.walker.env_at(state).holds(&costly[by]), |tape| Ok(tape.holds(by)))? {
                self.choices.swap(kept, choice);
                self.rows.copy_within(choice * length..(choice + 1) * length, kept * length);
                kept += 1;
            }
        }
        self.choices.truncate(kept);
        self.rows.truncate(kept * length);
        Ok(())
    }

    /// The state and the costs of a choice.
    fn row_of<'r>(rows: &'r [i64], plan: &Plan, choice: usize) -> (&'r [i64], &'r [i64]) {
        let length = plan.state_width() + plan.costs();
        rows[choice * length..][..length].split_at(plan.state_width())
    }
}

impl Cursor for Direct<'_> {
    fn options(&mut self) -> Result<usize, Stop> {
        let last = self.levels.len() - 1;
        if self.levels[last].first.is_none() {
            self.levels[last].first = Some(self.choices.len());
            self.list()?;
        }
        Ok(self.choices.len() - self.levels[last].first.unwrap_or(0))
    }

    fn enter(&mut self, option: usize) -> Result<bool, Stop> {
        if self.done.load(Relaxed) {
            return Ok(false);
        }
        let (plan, index) = (&self.rules.plan, self.levels[self.levels.len() - 1].first.unwrap_or(0) + option);
        let choice = &self.choices[index];
        let mut state =
            || self.collector.walker.env_at(Self::row_of(&self.rows, plan, index).0).holds(&self.history.mandatory);
        let mandatory = self.history.mandatory_cells > 0 && !choice.closes && state()?;
        let weighted = !matches!(choice.weight, Value::Int(1)) && !plan.goal.sums.is_empty();
        if weighted {
            let mut product = Amount::of(0, plan.modulus);
            product.add_product(
                &self.weights[self.weights.len() - 1],
                &amount_of(&choice.weight, plan.modulus, Span::default())?,
            );
            self.weights.push(product);
        }
        if let Some(used) = self.used.get_mut(choice.mark) {
            *used = true;
        }
        self.mandatory_met += u64::from(mandatory);
        self.levels.push(Level { choice: index, first: None, weighted, mandatory });
        Ok(true)
    }

    fn leave(&mut self) {
        let Some(level) = self.levels.pop() else { return };
        if let Some(first) = level.first {
            self.choices.truncate(first);
            self.rows.truncate(first * self.row.len());
        }
        let choice = &self.choices[level.choice];
        if let Some(used) = self.used.get_mut(choice.mark) {
            *used = choice.closes;
        }
        self.weights.truncate(self.weights.len() - usize::from(level.weighted));
        self.mandatory_met -= u64::from(level.mandatory);
    }

    /// It has no symmetries, so each path counts once.
    fn record(&mut self, _times: u64) -> Result<(), Stop> {
        let Some(level) = self.levels[1..].last() else { return Ok(()) };
        let (plan, history) = (&self.rules.plan, self.history);
        let (state, costs) = Self::row_of(&self.rows, plan, level.choice);
        let whole = self.choices[level.choice].closes == history.tour && self.mandatory_met == history.mandatory_cells;
        if whole && self.collector.walker.accepts(state)? {
            self.collector.add_accepted(state, costs, &self.weights[self.weights.len() - 1])?;
            if plan.goal.key.is_none() && plan.goal.sums.is_empty() && plan.goal.objective.is_empty() {
                self.done.store(true, Relaxed);
            }
        }
        Ok(())
    }
}
