//! `distinct(e)`: how many different values the paths have.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::growth::Growth;
use super::inquiry::{Inquiry, Key};
use super::spelling::{Spelling, spelled_list};
use super::words::Words;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::engine::common::costs::traversal::RANK_WORK;
use crate::engine::common::costs::{graph::MOVE, work};
use crate::engine::common::state_graph::{Paths, ROOT};
use crate::engine::common::states::States;
use crate::expr::{Expr, Op, Type, Value};
use crate::host::Budget;
use crate::number::Amount;
use crate::plan::{Arrival, Plan, Question, Walker};

/// Where paths loop and nothing bounds the value, it may make so many more states than the paths have.
const MOST_STATES_IN_LOOPS: usize = 1 << 22;

/// How the values are counted for every group.
pub(super) enum Method {
    /// The value is a list that the path spells.
    Words(Box<Words>),
    /// The engines have grouped the paths by the value, which gave these numbers.
    Grouped(BTreeMap<Key, i64>),
    /// This plan, whose one sum is the value, is walked along the paths that count and nowhere else.
    Followed(Box<Plan>),
}

impl Inquiry<'_> {
    pub(super) fn distinct(&mut self, observed: usize, group: &Key) -> Fallible<Value> {
        let known = self.distinct_methods.get(&observed).cloned();
        let method = known.map_or_else(|| self.distinct_method(observed).map(Arc::new), Ok)?;
        self.distinct_methods.insert(observed, method.clone());

        let (budget, modulus) = (self.solver.budget, self.puzzle.modulus);
        let count = match &*method {
            Method::Words(words) => words.count(group, modulus, budget)?,
            Method::Grouped(counts) => Amount::of(counts.get(group).copied().unwrap_or(0), modulus),
            Method::Followed(plan) => Amount::of(follow(plan, &self.graph()?.group(group, budget)?, budget)?, modulus),
        };
        Ok(Value::number(count.to_fraction()))
    }

    fn distinct_method(&mut self, observed: usize) -> Fallible<Method> {
        let (value, budget) = (self.puzzle.rules.observed[observed].clone(), self.solver.budget);
        if let Some(list) = spelled_list(&value, &self.puzzle)
            && let Some(spelling) = Spelling::new(&self.puzzle, self.key.as_ref(), &list, budget)?
        {
            self.note_a_walk();
            return Ok(Method::Words(Box::new(Words::new(&spelling, budget)?)));
        }

        // The engines would tell apart the values of the worse paths too, and those of dead ends.
        let plan = self.plans()?.observing(observed);
        if plan.history.is_none() && (plan.ranks_paths() || !plan.has_finitely_many_states()) {
            match self.graph() {
                Ok(_) => return Ok(Method::Followed(Box::new(plan))),
                Err(error) if error.code.class() == Class::Limit && plan.has_finitely_many_states() => {
                    budget.spend(0)?
                }
                Err(error) => return Err(error),
            }
        }
        self.group_by(value).map(Method::Grouped)
    }

    /// For each key, how many values its best paths have.
    fn group_by(&mut self, value: Expr) -> Fallible<BTreeMap<Key, i64>> {
        let both = key_with(self.key.as_ref(), value);
        let question = Question { key: Some(both), ranked: true, ..Question::exists() };
        let tally = self.solver.tally(&self.puzzle, &question, &mut self.used())?;

        let maximize = self.puzzle.rules.objective.as_ref().is_some_and(|objective| objective.maximize);
        let (mut counts, mut meter) = (BTreeMap::<Key, (Vec<Value>, i64)>::new(), self.solver.budget.meter());
        for (both, group) in tally.groups {
            let key = match both {
                Some(Value::List(both)) if self.key.is_some() => Some(both.get(0)),
                _ => None,
            };
            let (best, count) = counts.entry(key).or_insert_with(|| (group.best.clone(), 0));
            if group.best == *best {
                *count += 1;
            } else if (group.best > *best) == maximize {
                (*best, *count) = (group.best, 1);
            }
            meter.spend(RANK_WORK)?;
        }
        Ok(counts.into_iter().map(|(key, (_, count))| (key, count)).collect())
    }
}

/// The key that tells apart the groups, if there are any, and then the values.
pub(super) fn key_with(key: Option<&Expr>, value: Expr) -> Expr {
    let span = value.span;
    match key {
        Some(key) => Expr::new(Op::List, vec![key.clone(), value], Type::list(Type::Unknown), span),
        None => value,
    }
}

/// How many values the plan's one sum has at the ends of the paths. It has their starts and moves, and more registers.
fn follow(plan: &Plan, paths: &Paths<'_>, budget: &Budget) -> Fallible<i64> {
    budget.begin("finding the distinct values", 0);
    let (graph, width, mut walker) = (paths.graph(), plan.state_width(), Walker::new(plan, budget));
    let endless = paths.order().err().filter(|_| !plan.registers.iter().all(|register| register.range.is_bounded()));
    let mut growth = endless.as_ref().and_then(|_| Growth::of(plan, budget));
    let (mut values, mut memory) = (FxHashSet::default(), budget.empty_reservation("the distinct values"));

    // Each of these is a state of the plan, and then its node in the graph. They are taken breadth first.
    let (mut pairs, mut pair, mut next) = (States::new(width + 1, budget), vec![0; width + 1], vec![0; width + 1]);
    pairs.insert(&pair)?;
    let (mut number, mut moves, mut level_end, mut meter) = (0, 0, 1, budget.meter());
    while number < pairs.len() {
        pair.copy_from_slice(pairs.get(number as u32));
        if let Some((growth, error)) = growth.as_mut().zip(endless.as_ref())
            && growth.is_endless(&pair, moves)?
        {
            return Err((*error).clone().help("what `distinct` reads has infinitely many values"));
        }

        let (state, node) = (&pair[..width], pair[width] as u32);
        if paths.wins(node) {
            let value = walker.env_at(state).value(&plan.goal.sums[0])?;
            let bytes = 64 + value.heap_bytes();
            if values.insert(value) {
                memory.grow(bytes)?;
            }
        }

        let mut edges = graph.edges_from(node);
        meter.spend(work(MOVE) * (edges.len() as u64 + 1))?;
        let arrive = |arrival: Arrival<'_>| {
            let Some(edge) = edges.next().filter(|edge| paths.takes(*edge)) else { return Ok(()) };
            next[..width].copy_from_slice(arrival.state);
            next[width] = graph.target(edge).into();
            pairs.insert(&next).map(drop)
        };
        if node == ROOT { walker.starts(arrive) } else { walker.moves(state, arrive) }?;

        number += 1;
        if number == level_end {
            (moves, level_end) = (moves + 1, pairs.len());
        }
        if endless.is_some() && pairs.len() > graph.nodes() + MOST_STATES_IN_LOOPS {
            return Err(Diagnostic::new(Code::States, "`distinct` has reached its limit of 4,194,304 states in loops")
                .at(plan.goal.sums[0].span, format!("this has {} values so far, and may have no end", values.len()))
                .help("bound the value, as with `min`, or the paths, as with `length`"));
        }
    }
    Ok(values.len() as i64)
}
