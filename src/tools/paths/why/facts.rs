//! Keeps tracks and path facts as plain values, for following one path with the rules as they were written.

use std::collections::BTreeSet;

use crate::check::rules::{Fact, FactKind, Pattern};
use crate::diagnostic::Fallible;
use crate::expr::{Arithmetic, Cell, Env, Expr, List, Op, Reads, Type, Value, Variable};
use crate::number::gcd;

/// Fact `k` is read as this variable plus `k`; a spec has fewer variables than that.
const FIRST_FACT: Variable = 1 << 30;

/// All that the rules can know of a path beyond its cells.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Facts {
    pub values: Vec<Value>,
    /// What each `path_distinct` has met, after the number of its fact.
    met: BTreeSet<(usize, Value)>,
    /// The latest offsets, as many as the longest pattern has.
    recent: Vec<Cell>,
}

/// A move that is made.
pub(super) struct Landing<'a> {
    pub cell: &'a [i64],
    pub step: &'a [i64],
    pub sets: &'a [(usize, Expr)],
    /// Whether the path has not stood on the cell before.
    pub afresh: bool,
}

/// The expression with its facts as variables, which the evaluator can look up.
pub(super) fn readable(expr: &Expr) -> Expr {
    expr.replace(Reads::REGISTERS, &mut |leaf| match leaf.op {
        Op::Fact(fact) => {
            Some(Expr::new(Op::Variable(FIRST_FACT + fact as Variable), Vec::new(), leaf.ty.clone(), leaf.span))
        }
        _ => None,
    })
}

/// The offsets that an expression lists, or the one that it is.
pub(super) fn offsets(expr: &Expr, env: &mut Env) -> Fallible<Vec<Cell>> {
    Ok(match env.value(&readable(expr))? {
        Value::List(list) => {
            env.run_through(list.len(), expr.span)?;
            list.iter().map(|offset| offset.coordinates()).collect()
        }
        offset => vec![offset.coordinates()],
    })
}

/// The offsets of an `avoid` or an `occurrences`, in order.
pub(super) fn run_of(pattern: &Pattern, env: &mut Env) -> Fallible<Vec<Cell>> {
    Ok(pattern.offsets.iter().map(|item| offsets(item, env)).collect::<Fallible<Vec<_>>>()?.concat())
}

/// The step in lowest terms, so that steps of different lengths along one line are equal.
fn direction(step: &[i64]) -> Vec<i128> {
    let divisor = step.iter().fold(0, |divisor, part| gcd(divisor, part.unsigned_abs())).max(1);
    step.iter().map(|&part| i128::from(part) / i128::from(divisor)).collect()
}

/// Adds by the evaluator, so that an overflow is reported at `like`.
fn sum(before: &Value, term: Value, like: &Expr, env: &mut Env) -> Fallible<Value> {
    let ty = if like.ty == Type::Truth { Type::Integer } else { like.ty.clone() };
    let args = [before.clone(), term].map(|value| Expr::constant(value, ty.clone(), like.span));
    env.value(&Expr::new(Op::Arithmetic(Arithmetic::Add), args.into(), ty, like.span))
}

/// The list with one more element, if the condition holds.
fn appended(before: &Value, element: &Expr, condition: &Expr, env: &mut Env) -> Fallible<Value> {
    match before {
        Value::List(list) if env.holds(&readable(condition))? => {
            env.run_through(list.len() + 1, element.span)?;
            Ok(Value::list(List::from_values(list.iter().chain([env.value(&readable(element))?]))))
        }
        _ => Ok(before.clone()),
    }
}

impl Facts {
    /// Makes these the facts that `env` reads, and takes every other variable out of scope.
    pub fn load(&self, env: &mut Env) {
        env.variables = (FIRST_FACT..).zip(self.values.iter().cloned()).collect();
    }

    pub fn ends_with(&self, run: &[Cell]) -> bool {
        !run.is_empty() && self.recent.ends_with(run)
    }

    /// The facts on the start cell, where `env` stands. The tracks that have a choice begin with the `chosen` values.
    pub fn first(facts: &[Fact], chosen: Vec<Value>, axes: usize, env: &mut Env) -> Fallible<Self> {
        let (mut first, mut chosen) = (Self::default(), chosen.into_iter());
        for fact in facts {
            first.values.push(match &fact.kind {
                FactKind::Track { is_choice: true, .. } => chosen.next().unwrap_or(Value::None),
                FactKind::Track { first, .. } => env.value(first)?,
                FactKind::Origin => Value::cell(&env.here[..axes]),
                FactKind::Last => Value::cell(&vec![0; axes]),
                FactKind::PathSum(term) | FactKind::MoveSum(term) => Value::cell(&vec![0; term.parts().len()]),
                FactKind::PathMin(_) | FactKind::PathMax(_) => Value::None,
                FactKind::PathList { .. } | FactKind::MoveList { .. } => Value::list(List::Items(Vec::new())),
                _ => Value::Int(0),
            });
        }
        first.stand(facts, true, env)?;
        Ok(first)
    }

    /// The facts after the move that `env` is making, with the last `memory` offsets. It leaves `env` where the move
    /// lands.
    pub fn after(&self, facts: &[Fact], landing: &Landing, memory: usize, env: &mut Env) -> Fallible<Self> {
        let mut after = self.clone();
        after.recent.push(landing.step.to_vec());
        after.recent.drain(..after.recent.len().saturating_sub(memory.max(1)));

        for (index, fact) in facts.iter().enumerate() {
            let before = &self.values[index];
            let one_more_if = |more: bool| Value::Int(before.as_integer().unwrap_or(0) + i64::from(more));
            after.values[index] = match &fact.kind {
                FactKind::Track { then, .. } => {
                    let set = landing.sets.iter().find(|(track, _)| *track == index).map(|(_, value)| value);
                    set.or(then.as_ref()).map_or(Ok(before.clone()), |update| env.value(&readable(update)))?
                }
                FactKind::Last => Value::cell(landing.step),
                FactKind::Turns => {
                    one_more_if(self.recent.last().is_some_and(|last| direction(last) != direction(landing.step)))
                }
                FactKind::Occurrences(pattern) => one_more_if(after.ends_with(&run_of(pattern, env)?)),
                FactKind::MoveSum(term) => sum(before, env.value(&readable(term))?, term, env)?,
                FactKind::MoveList { element, condition } => appended(before, element, condition, env)?,
                _ => continue,
            };
        }

        env.here[..landing.cell.len()].copy_from_slice(landing.cell);
        env.steps += 1;
        after.stand(facts, landing.afresh, env)?;
        Ok(after)
    }

    /// Takes in the cell where `env` stands. A fact's term reads only tracks and earlier facts.
    fn stand(&mut self, facts: &[Fact], afresh: bool, env: &mut Env) -> Fallible<()> {
        self.load(env);
        for (index, fact) in facts.iter().enumerate() {
            let before = self.values[index].clone();
            let one_more_if = |more: bool| Value::Int(before.as_integer().unwrap_or(0) + i64::from(more));
            self.values[index] = match &fact.kind {
                FactKind::Visited(test) => one_more_if(afresh && env.holds(test)?),
                FactKind::PathSum(term) => sum(&before, env.value(&readable(term))?, term, env)?,
                FactKind::PathMin(term) | FactKind::PathMax(term) if before == Value::None => {
                    env.value(&readable(term))?
                }
                FactKind::PathMin(term) => env.value(&readable(term))?.min(before),
                FactKind::PathMax(term) => env.value(&readable(term))?.max(before),
                FactKind::PathList { element, condition } => appended(&before, element, condition, env)?,
                FactKind::PathDistinct(term) => one_more_if(self.met.insert((index, env.value(&readable(term))?))),
                _ => continue,
            };
            env.variables[index].1 = self.values[index].clone();
        }
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        128 * (self.values.len() + self.met.len() + self.recent.len() + 1) as u64
            + self.values.iter().map(Value::heap_bytes).sum::<u64>()
    }
}
