//! The tree of paths, followed one move at a time. The engines say how many ways there are to go on.

use dashu_ratio::RBig;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Tree, show_path};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::Collector;
use crate::engine::graph::States;
use crate::expr::{Cell, Value, overflow};
use crate::host::Reservation;
use crate::plan::{Arrival, Plan, Walker};
use crate::solve::Solver;

/// How many dead ends a listing walks into, since its last path, before it asks the engines at each node. Dead states
/// are remembered and so met once; with a history no two dead ends are the same.
const PATIENCE: usize = 1 << 23;
const PATIENCE_WITH_HISTORY: usize = 1 << 13;
/// Samples share the amounts of this many nodes, none of them deeper than `MAX_KNOWN_DEPTH`.
const MAX_KNOWN: usize = 1 << 17;
const MAX_KNOWN_DEPTH: usize = 64;

#[derive(Clone)]
struct Branch {
    state: Vec<i64>,
    weight: Value,
    /// From the start on.
    costs: Vec<i64>,
}

#[derive(Default)]
struct Node {
    /// Which of its parent's branches it is.
    place: usize,
    branches: Vec<Branch>,
    /// Whether some path is known to go through it.
    alive: bool,
    /// The mandatory cells stood on.
    met: u64,
    /// Whether it is the landing that closes a tour.
    closes: bool,
}

pub(super) struct Trail<'a> {
    plan: &'a Plan,
    solver: Solver<'a>,
    walker: Walker<'a>,
    /// From the root on.
    nodes: Vec<Node>,
    /// The cells stood on, or the edges used, as the history needs them.
    used: FxHashSet<Cell>,
    /// The objective's best value, once the root is counted.
    best: Vec<Value>,
    /// The engine that counted the root. It is asked first for each rest, which saves pricing the others.
    engine: Option<&'static str>,
    dead: States,
    dead_ends: usize,
    patience: usize,
    known: FxHashMap<Vec<usize>, RBig>,
    memory: Reservation,
}

impl<'a> Trail<'a> {
    /// Only a `patient` listing goes anywhere before it knows that a path lies there.
    pub fn new(plan: &'a Plan, patient: bool, solver: Solver<'a>) -> Fallible<Self> {
        let patience = match () {
            () if !patient => 0,
            () if plan.holds_sets() => usize::MAX,
            () if plan.history.is_some() => PATIENCE_WITH_HISTORY,
            () => PATIENCE,
        };
        let mut trail = Self {
            plan,
            solver,
            walker: Walker::new(plan, solver.budget),
            nodes: Vec::new(),
            used: FxHashSet::default(),
            best: Vec::new(),
            engine: None,
            dead: States::new(plan.state_width(), solver.budget),
            dead_ends: 0,
            patience,
            known: FxHashMap::default(),
            memory: solver.budget.empty_reservation("the path being followed"),
        };
        let branches = if plan.is_hopeless() { Vec::new() } else { trail.branches_from(None)? };
        trail.nodes.push(Node { branches, ..Node::default() });
        Ok(trail)
    }

    fn top(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    /// The branch that leads to the node at this depth; none leads to the root.
    fn way_in(&self, depth: usize) -> Option<&Branch> {
        Some(&self.nodes[depth.checked_sub(1)?].branches[self.nodes[depth].place])
    }

    fn current(&self) -> Option<&Branch> {
        self.way_in(self.nodes.len() - 1)
    }

    fn cell<'b>(&self, branch: &'b Branch) -> &'b [i64] {
        &branch.state[..self.plan.axes()]
    }

    fn branch_bytes(&self) -> u64 {
        (256 + 8 * (self.plan.state_width() + self.plan.costs())) as u64
    }

    /// What the history remembers of a landing.
    fn trace(&self, from: Option<&Branch>, to: &Branch) -> Option<Cell> {
        if self.plan.history.as_ref()?.no_revisits {
            return Some(self.cell(to).to_vec());
        }
        let (from, to) = (self.cell(from?), self.cell(to));
        Some([from.min(to), from.max(to)].concat())
    }

    /// Whether the next move closes a tour by landing here.
    fn would_close(&self, to: &Branch) -> bool {
        let is_tour = self.plan.history.as_ref().is_some_and(|history| history.tour);
        is_tour && self.nodes.len() > 3 && self.way_in(1).is_some_and(|start| self.cell(start) == self.cell(to))
    }

    fn branches_from(&mut self, from: Option<&Branch>) -> Fallible<Vec<Branch>> {
        let (mut branches, bytes, span) = (Vec::new(), self.branch_bytes(), self.plan.goal.objective_span);
        let mut arrive = |arrival: Arrival<'_>| {
            self.memory.grow(bytes)?;
            let mut costs = arrival.costs.to_vec();
            for (cost, earlier) in costs.iter_mut().zip(from.iter().flat_map(|from| &from.costs)) {
                *cost = cost.checked_add(*earlier).ok_or_else(|| overflow(&format!("{earlier} + {cost}"), span))?;
            }
            branches.push(Branch { state: arrival.state.to_vec(), weight: arrival.weight.clone(), costs });
            Ok(())
        };
        match from {
            None => self.walker.starts(arrive)?,
            Some(from) => self.walker.moves(&from.state, &mut arrive)?,
        }
        let found = branches.len();
        branches
            .retain(|to| self.would_close(to) || !self.trace(from, to).is_some_and(|trace| self.used.contains(&trace)));
        self.release(found - branches.len());
        Ok(branches)
    }

    fn release(&mut self, branches: usize) {
        self.memory.shrink(branches as u64 * self.branch_bytes());
    }

    fn with_path(&self, error: Diagnostic) -> Diagnostic {
        match error.code.class() {
            Class::Limit => error,
            _ => error.help(format!("this happens after the path {}", show_path(self.cells()))),
        }
    }

    fn count(&mut self) -> Fallible<RBig> {
        let budget = self.solver.budget;
        let (tally, engine, _) = match self.current() {
            None => crate::solve::evaluate(self.plan, self.solver.engine, budget)?,
            Some(_) if self.branches() == 0 => return Ok(u8::from(self.finishes()?).into()),
            Some(Branch { state, costs, .. }) => {
                let rest = self.plan.resumed(&self.cells(), state, costs, budget)?;
                match crate::solve::evaluate(&rest, self.engine, budget) {
                    Err(error) if error.code == Code::Declined => crate::solve::evaluate(&rest, None, budget)?,
                    outcome => outcome?,
                }
            }
        };
        let Some(group) = tally.groups.into_values().next() else { return Ok(RBig::ZERO) };
        if self.nodes.len() == 1 {
            (self.best, self.engine) = (group.best.clone(), Some(engine));
        }
        Ok(if group.best == self.best { group.sums[0].to_fraction() } else { RBig::ZERO })
    }

    fn is_best(&self, Branch { state, costs, .. }: &Branch) -> Fallible<bool> {
        let mut collector = Collector::new(self.plan, None, self.solver.budget);
        collector.rank(state, costs)?;
        Ok(collector.finish().groups.values().all(|group| group.best == self.best))
    }
}

impl Tree for Trail<'_> {
    fn branches(&self) -> usize {
        self.top().branches.len()
    }

    fn enter(&mut self, place: usize) -> Fallible<Value> {
        let branch = self.top().branches[place].clone();
        let mut node = Node { place, met: self.top().met, closes: self.would_close(&branch), ..Node::default() };
        if let Some(history) = self.plan.history.as_ref().filter(|_| !node.closes) {
            node.met += u64::from(self.walker.env_at(&branch.state).holds(&history.mandatory)?);
            self.used.extend(self.trace(self.current(), &branch));
        }
        let goes_on = !node.closes && self.dead.find(&branch.state).is_none();
        self.nodes.push(node);
        if goes_on {
            let branches = self.branches_from(Some(&branch)).map_err(|error| self.with_path(error))?;
            let depth = self.nodes.len() - 1;
            self.nodes[depth].branches = branches;
        }
        Ok(branch.weight)
    }

    fn leave(&mut self) {
        let depth = self.nodes.len() - 1;
        let trace = self.current().and_then(|to| self.trace(self.way_in(depth - 1), to));
        let Some(node) = self.nodes.pop() else { return };
        if let Some(trace) = trace.filter(|_| !node.closes) {
            self.used.remove(&trace);
        }
        self.release(node.branches.len());
        let Some(parent) = self.nodes.last_mut() else { return };
        parent.alive |= node.alive;
        if !node.alive && self.patience > 0 {
            self.dead_ends += 1;
            // A dead state that there is no room for is only walked into again.
            if self.plan.history.is_none() && self.dead.insert(&parent.branches[node.place].state).is_err() {
                self.dead_ends = self.dead_ends.max(PATIENCE);
            }
        }
    }

    fn finishes(&mut self) -> Fallible<bool> {
        let (Some(branch), node) = (self.current().cloned(), self.top()) else { return Ok(false) };
        let complete = self
            .plan
            .history
            .as_ref()
            .is_none_or(|history| history.tour == node.closes && history.mandatory_cells == node.met);
        let finishes = complete
            && self.walker.accepts(&branch.state).map_err(|error| self.with_path(error))?
            && (self.plan.goal.objective.is_empty() || self.is_best(&branch)?);
        if finishes {
            let depth = self.nodes.len() - 1;
            (self.nodes[depth].alive, self.dead_ends) = (true, 0);
        }
        Ok(finishes)
    }

    fn amount(&mut self) -> Fallible<RBig> {
        if self.nodes.len() > MAX_KNOWN_DEPTH {
            return self.count();
        }
        let way: Vec<_> = self.nodes.iter().map(|node| node.place).collect();
        if let Some(amount) = self.known.get(&way) {
            return Ok(amount.clone());
        }
        let amount = self.count()?;
        if self.known.len() < MAX_KNOWN && self.memory.grow(128 + 8 * way.len() as u64).is_ok() {
            self.known.insert(way, amount.clone());
        }
        Ok(amount)
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        if self.top().alive || self.dead_ends < self.patience {
            return Ok(false);
        }
        let (depth, alive) = (self.nodes.len() - 1, !self.amount()?.is_zero());
        self.nodes[depth].alive = alive;
        Ok(!alive)
    }

    fn cells(&self) -> Vec<&[i64]> {
        (1..self.nodes.len()).filter_map(|depth| Some(self.cell(self.way_in(depth)?))).collect()
    }
}
