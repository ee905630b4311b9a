//! The tree of paths, followed one move at a time. The engines say how many ways there are to go on.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::{Purpose, Tree, needs_no_counts};
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::common::footprints::{Footprint, Footprints};
use crate::engine::common::objective::add_cost;
use crate::engine::common::states::States;
use crate::engine::{Collector, Group};
use crate::expr::{Value, show_path};
use crate::host::Reservation;
use crate::plan::{Arrival, Plan};
use crate::solve::{Solver, evaluate};

/// How many dead ends a listing walks into, since its last path, before it asks the engines at each node. Dead states
/// are remembered and so met once; with a history no two dead ends are the same.
const PATIENCE: usize = 1 << 23;
const PATIENCE_WITH_HISTORY: usize = 1 << 13;
/// Samples share the amounts of this many nodes, none of them deeper than `MAX_KNOWN_DEPTH`.
const MAX_KNOWN: usize = 1 << 17;
const MAX_KNOWN_DEPTH: usize = 64;

/// A start or a move that the path may take next.
#[derive(Clone)]
struct Branch {
    /// Its place among the starts or moves that the walker lists, some of which a history may forbid.
    listed_at: usize,
    state: Vec<i64>,
    weight: Value,
    /// The path's costs with this branch.
    costs: Vec<i64>,
    /// What it uses up, if the plan has a history.
    footprint: Option<Footprint>,
}

#[derive(Default)]
struct Node {
    /// Which of its parent's branches it is.
    place: usize,
    branches: Vec<Branch>,
    /// Whether some path is known to go through it.
    alive: bool,
}

/// A tree that holds only the path in hand, and the branches along it.
pub(in crate::solve) struct LazyTree<'a> {
    plan: &'a Plan,
    solver: Solver<'a>,
    /// It ranks the paths, and its walker follows them.
    collector: Collector<'a>,
    /// The nodes from the root to the one that is stood in.
    nodes: Vec<Node>,
    /// What the path has used up, if the plan has a history.
    footprints: Option<Footprints<'a>>,
    /// The objective's best value, once the root is counted.
    best: Vec<Value>,
    /// The engine that counted the root. It is asked first for each rest, which saves pricing the others.
    engine: Option<&'static str>,
    /// The states from which no path finishes, as far as they are known.
    dead: States,
    /// How many dead ends were met since the last path, and how many may be before the engines are asked.
    dead_ends: usize,
    patience: usize,
    /// The amounts of nodes, by the branches that lead to them.
    known: FxHashMap<Vec<usize>, RBig>,
    memory: Reservation,
}

impl<'a> LazyTree<'a> {
    pub fn new(plan: &'a Plan, purpose: Purpose, solver: Solver<'a>) -> Fallible<Self> {
        // Only a patient listing goes anywhere before it knows that a path lies there.
        let is_patient = needs_no_counts(plan, purpose);
        let patience = match () {
            () if plan.holds_sets() => usize::MAX,
            () if !is_patient => 0,
            () if plan.history.is_some() => PATIENCE_WITH_HISTORY,
            () => PATIENCE,
        };

        let mut tree = Self {
            plan,
            solver,
            collector: Collector::new(plan, None, solver.budget),
            nodes: Vec::new(),
            footprints: plan.history.as_ref().map(|history| Footprints::new(history, plan.axes(), solver.budget)),
            best: Vec::new(),
            engine: None,
            dead: States::new(plan.state_width(), solver.budget),
            dead_ends: 0,
            patience,
            known: FxHashMap::default(),
            memory: solver.budget.empty_reservation("the path being followed"),
        };
        let branches = if plan.is_hopeless() { Vec::new() } else { tree.branches_from(None)? };
        tree.nodes.push(Node { branches, ..Node::default() });
        if !is_patient {
            tree.nodes[0].alive = !tree.amount()?.is_zero();
            if !tree.nodes[0].alive {
                tree.nodes[0].branches.clear();
            }
        }
        Ok(tree)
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

    /// The branches after `from`, which is the path's last one, or else the starts.
    fn branches_from(&mut self, from: Option<&Branch>) -> Fallible<Vec<Branch>> {
        let (plan, bytes, mut branches) = (self.plan, self.branch_bytes(), Vec::new());
        let here = from.map_or(&[][..], |from| self.cell(from));
        let mut places = 0..;
        let mut arrive = |arrival: Arrival<'_>| {
            let listed_at = places.next().unwrap_or(usize::MAX);
            let mut costs = arrival.costs.to_vec();
            for (cost, earlier) in costs.iter_mut().zip(from.iter().flat_map(|from| &from.costs)) {
                *cost = add_cost(*earlier, *cost, plan)?;
            }

            let next = &arrival.state[..plan.axes()];
            let footprint = match self.footprints.as_mut().map(|footprints| footprints.of(here, next)).transpose()? {
                Some(None) => return Ok(()),
                allowed => allowed.flatten(),
            };
            self.memory.grow(bytes)?;
            let (state, weight) = (arrival.state.to_vec(), arrival.weight.clone());
            branches.push(Branch { listed_at, state, weight, costs, footprint });
            Ok(())
        };

        match from {
            None => self.collector.walker.starts(arrive)?,
            Some(from) => self.collector.walker.moves(&from.state, &mut arrive)?,
        }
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

    /// Asks the engines for the summed weight of the best ways to finish from here.
    fn count(&mut self) -> Fallible<RBig> {
        let group = match self.current() {
            None => {
                let (tally, engine, _) = evaluate(self.plan, self.solver.engine, self.solver.budget)?;
                let group = tally.groups.into_values().next();
                (self.best, self.engine) = (group.iter().flat_map(|group| group.best.clone()).collect(), Some(engine));
                group
            }
            Some(_) if self.branches() == 0 => return Ok(u8::from(self.finishes()?).into()),
            Some(branch) => self.best_of(&self.rest_after(branch)?)?,
        };
        Ok(group.map_or(RBig::ZERO, |group| group.sums[0].to_fraction()))
    }

    /// Asks the engines whether a path that counts goes through this node.
    fn leads_to_a_path(&mut self) -> Fallible<bool> {
        let Some(branch) = self.current().filter(|_| self.branches() > 0) else {
            return Ok(!self.amount()?.is_zero());
        };
        let mut rest = self.rest_after(branch)?;
        (rest.goal.sums, rest.goal.needs_reach) = (Vec::new(), true);
        Ok(self.best_of(&rest)?.is_some())
    }

    fn rest_after(&self, last: &Branch) -> Fallible<Plan> {
        self.plan.resumed(&self.cells(), &last.state, &last.costs, self.solver.budget)
    }

    /// What the best ways to go on come to, if they are as good as the best of all.
    fn best_of(&self, rest: &Plan) -> Fallible<Option<Group>> {
        let budget = self.solver.budget;
        let outcome = match evaluate(rest, self.engine, budget) {
            Err(error) if error.code == Code::Declined => evaluate(rest, None, budget),
            outcome => outcome,
        };

        let ranks = self.plan.ranks_paths();
        match outcome {
            Ok((tally, ..)) => Ok(tally.groups.into_values().find(|group| !ranks || group.best == self.best)),
            // The root was counted, so the best paths are finitely many, and these are worse.
            Err(error) if ranks && error.code == Code::InfinitePaths => Ok(None),
            Err(error) => Err(error),
        }
    }
}

impl Tree for LazyTree<'_> {
    fn branches(&self) -> usize {
        self.top().branches.len()
    }

    fn enter(&mut self, place: usize) -> Fallible<Value> {
        let branch = self.top().branches[place].clone();
        if let Some((footprints, footprint)) = self.footprints.as_mut().zip(branch.footprint) {
            footprints.push(footprint, &branch.state, &mut self.collector.walker)?;
        }
        self.nodes.push(Node { place, ..Node::default() });

        let is_closed = self.footprints.as_ref().is_some_and(Footprints::is_closed);
        if !is_closed && self.dead.find(&branch.state).is_none() {
            let branches = self.branches_from(Some(&branch)).map_err(|error| self.with_path(error))?;
            let depth = self.nodes.len() - 1;
            self.nodes[depth].branches = branches;
        }
        Ok(branch.weight)
    }

    fn leave(&mut self) {
        let Some(node) = self.nodes.pop() else { return };
        if let Some(footprints) = &mut self.footprints {
            footprints.pop();
        }
        self.release(node.branches.len());

        let Some(parent) = self.nodes.last_mut() else { return };
        parent.alive |= node.alive;
        if !node.alive && self.patience > 0 && !self.plan.ranks_paths() {
            self.dead_ends += 1;
            // A dead state that there is no room for is only walked into again.
            if self.plan.history.is_none() && self.dead.insert(&parent.branches[node.place].state).is_err() {
                self.dead_ends = self.dead_ends.max(PATIENCE);
            }
        }
    }

    fn finishes(&mut self) -> Fallible<bool> {
        let Some(branch) = self.current().cloned() else { return Ok(false) };
        let finishes = self.footprints.as_ref().is_none_or(Footprints::is_complete)
            && self.collector.walker.accepts(&branch.state).map_err(|error| self.with_path(error))?
            && (!self.plan.ranks_paths() || self.collector.standing(&branch.state, &branch.costs)?.1 == self.best);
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

        let places: Vec<_> = self.nodes.iter().map(|node| node.place).collect();
        if let Some(amount) = self.known.get(&places) {
            return Ok(amount.clone());
        }
        let amount = self.count()?;
        if self.known.len() < MAX_KNOWN && self.memory.grow(128 + 8 * places.len() as u64).is_ok() {
            self.known.insert(places, amount.clone());
        }
        Ok(amount)
    }

    fn is_dead_end(&mut self) -> Fallible<bool> {
        if self.top().alive || self.dead_ends < self.patience {
            return Ok(false);
        }
        let (depth, alive) = (self.nodes.len() - 1, self.leads_to_a_path()?);
        self.nodes[depth].alive = alive;
        Ok(!alive)
    }

    fn cells(&self) -> Vec<&[i64]> {
        (1..self.nodes.len()).filter_map(|depth| Some(self.cell(self.way_in(depth)?))).collect()
    }

    fn places(&self) -> Vec<usize> {
        (1..self.nodes.len()).filter_map(|depth| Some(self.way_in(depth)?.listed_at)).collect()
    }
}
