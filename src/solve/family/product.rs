//! The tally of several walkers from the tally of each, where any path of one goes with any path of another.

use std::cmp::Ordering;
use std::collections::btree_map::Entry;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Fallible, Span};
use crate::engine::{Group, Tally};
use crate::expr::{Value, overflow};
use crate::host::{Budget, MICROSECOND, Meter, Reservation};
use crate::number::Amount;
use crate::number::long::fraction;
use crate::plan::Question;

/// Some families that have the same key and the same value of the objective. Their first sum, if any, is the count.
pub(super) type Share = (Option<Value>, Group);

/// Multiplies shares, and gathers them into a tally.
pub(super) struct Combiner<'a> {
    /// The one family of no walkers.
    pub unit: Share,
    maximize: bool,
    key_span: Span,
    meter: Meter<'a>,
    memory: Reservation,
}

impl<'a> Combiner<'a> {
    pub fn new(puzzle: &Puzzle, question: &Question, budget: &'a Budget) -> Self {
        let objective = puzzle.rules.objective.as_ref().filter(|_| question.ranked);
        let best = vec![Value::Int(0); objective.map_or(0, |objective| objective.value.parts().len())];
        let sums = (0..question.sums.len()).map(|sum| Amount::of((sum == 0).into(), puzzle.modulus)).collect();
        Self {
            unit: (question.key.as_ref().map(|_| Value::Int(0)), Group { best, sums }),
            maximize: objective.is_some_and(|objective| objective.maximize),
            key_span: question.key.as_ref().map(|key| key.span).unwrap_or_default(),
            meter: budget.meter(),
            memory: budget.empty_reservation("the groups of `by`"),
        }
    }

    /// Each family of one share beside each of the other.
    pub fn product(
        &mut self,
        (a_key, a): (&Option<Value>, &Group),
        (b_key, b): (&Option<Value>, &Group),
    ) -> Fallible<Share> {
        let keys = a_key.as_ref().and_then(Value::as_integer).zip(b_key.as_ref().and_then(Value::as_integer));
        let key = keys.map(|(a, b)| a.checked_add(b).ok_or_else(|| overflow(&format!("{a} + {b}"), self.key_span)));

        let meter = &mut self.meter;
        meter.spend(MICROSECOND)?;
        let add =
            |(a, b): (&Value, &Value)| fraction::add(&a.to_fraction(), &b.to_fraction(), meter).map(Value::number);
        let best = a.best.iter().zip(&b.best).map(add).collect::<Fallible<_>>()?;

        // A total of the pairs is each side's total times the other side's count.
        let mut sums = Vec::new();
        for (place, (of_a, of_b)) in a.sums.iter().zip(&b.sums).enumerate() {
            let sum = of_a.times(&b.sums[0], meter)?;
            sums.push(if place == 0 { sum } else { sum.plus(&of_b.times(&a.sums[0], meter)?, meter)? });
        }
        Ok((key.transpose()?.map(Value::Int), Group { best, sums }))
    }

    /// Adds a share to its group of the tally, which keeps only its best families.
    pub fn gather(&mut self, tally: &mut Tally, (key, share): Share) -> Fallible<()> {
        let group = match tally.groups.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                self.memory.grow(320 + share.sums.iter().map(|sum| 32 + sum.heap_bytes()).sum::<u64>())?;
                vacant.insert(share);
                return Ok(());
            }
        };

        match share.best.cmp(&group.best) {
            Ordering::Equal => {
                for (sum, more) in group.sums.iter_mut().zip(&share.sums) {
                    *sum = sum.plus(more, &mut self.meter)?;
                }
            }
            order if order.is_gt() == self.maximize => *group = share,
            _ => {}
        }
        Ok(())
    }

    /// Each family of one tally beside each of the other.
    pub fn convolve(&mut self, a: &Tally, b: &Tally) -> Fallible<Tally> {
        let mut tally = Tally::default();
        self.memory.resize(0)?;
        for of_a in &a.groups {
            for of_b in &b.groups {
                let share = self.product(of_a, of_b)?;
                self.gather(&mut tally, share)?;
            }
        }
        Ok(tally)
    }

    /// No walker yet, but already this weight and these costs.
    pub fn weighing(&self, amount: &Amount, costs: &[i64]) -> Share {
        let (key, mut group) = self.unit.clone();
        for (best, cost) in group.best.iter_mut().zip(costs) {
            *best = Value::number(if self.maximize { -i128::from(*cost) } else { i128::from(*cost) }.into());
        }
        if let Some(count) = group.sums.first_mut() {
            *count = amount.clone();
        }
        (key, group)
    }
}
