//! Tries every way to make the path's next move, with its rules in the order that the language gives.

use rustc_hash::FxHashSet;

use super::facts::{Facts, Landing, offsets, readable};
use super::{Follower, Stage};
use crate::check::rules::MoveRule;
use crate::diagnostic::{Class, Fallible, Span};
use crate::expr::{Axis, Cell, Expr, Grid, Reads, Value, show_cell};
use crate::host::Reservation;

/// The different facts with which the path can arrive.
struct Arrivals {
    walks: Vec<Facts>,
    known: FxHashSet<Facts>,
    memory: Reservation,
}

/// The cell one `offset` further; `None` past 64 bits.
fn moved(grid: &Grid, cell: &[i64], offset: &[i64]) -> Option<Cell> {
    let along = |(index, axis): (usize, &Axis)| match (axis.wrapping, axis.low, axis.high) {
        (true, Some(low), Some(high)) => {
            let [at, by, low, high] = [cell[index], offset[index], low, high].map(i128::from);
            Some((low + (at + by - low).rem_euclid(high - low + 1)) as i64)
        }
        _ => cell[index].checked_add(offset[index]),
    };
    grid.axes.iter().enumerate().map(along).collect()
}

/// Drops the error of a move whose guard is false, since a real walk would never meet it.
fn if_untried<T>(outcome: Fallible<T>, tried: bool) -> Fallible<Option<T>> {
    match outcome {
        Err(error) if !tried && error.code.class() != Class::Limit => Ok(None),
        other => other.map(Some),
    }
}

impl<'a> Follower<'a> {
    fn from(&self) -> &'a [i64] {
        &self.path[self.moves - 1]
    }

    fn refuse_move(&mut self, stage: Stage, what: &str, span: Span, label: impl Into<String>) {
        self.refuse(stage, format!("{} {what}", self.subject()), span, label);
    }

    /// The different facts with which the path can arrive on its next cell, from those that it may have now.
    pub(super) fn advance(&mut self, walks: &[Facts]) -> Fallible<Vec<Facts>> {
        let puzzle = self.puzzle;
        let memory = self.budget.empty_reservation("the ways to follow this path");
        let mut arrivals = Arrivals { walks: Vec::new(), known: FxHashSet::default(), memory };

        if let Some(length) =
            puzzle.lengths.iter().find(|length| length.most.is_some_and(|most| self.moves as i64 > most))
        {
            self.refuse_move(Stage::Offset, "makes the path too long", length.span, "because of this");
        } else if let Some(span) = self.first_holding(&puzzle.stops, self.from())? {
            self.refuse_move(Stage::Offset, "leaves a stop cell", span, "no move leaves these cells");
        } else {
            for facts in walks {
                for rule in &puzzle.rules.moves {
                    self.stand_before(facts);
                    let mut tried = true;
                    for part in
                        rule.early_guard.conjuncts().iter().take_while(|part| !part.reads.contains(Reads::VARIABLE))
                    {
                        tried = tried && self.env.holds(&readable(part))?;
                    }
                    if_untried(self.each_value(rule, 0, facts, &mut arrivals), tried)?;
                }
            }
            if self.furthest.is_none() {
                self.refuse_offset();
            }
        }
        Ok(arrivals.walks)
    }

    /// Notes that no move has the offset that the path takes.
    fn refuse_offset(&mut self) {
        let offset: Cell = self.cell().iter().zip(self.from()).map(|(to, from)| to.saturating_sub(*from)).collect();
        let mut statements: Vec<_> = self.puzzle.rules.moves.iter().map(|rule| rule.span).collect();
        statements.dedup();
        let label = format!("this has no offset {} there", show_cell(&offset));
        self.refuse_move(Stage::Offset, "is not one of the moves", Span::default(), "");
        self.furthest = self
            .furthest
            .take()
            .map(|(stage, rule)| (stage, statements.iter().take(4).fold(rule, |rule, span| rule.at(*span, &label))));
    }

    /// Puts the evaluator on the cell that the move leaves.
    fn stand_before(&mut self, facts: &Facts) {
        let from = self.from();
        facts.load(&mut self.env);
        self.env.here[..from.len()].copy_from_slice(from);
        self.env.steps = self.moves as i64 - 1;
    }

    /// Tries the move for each value of its `for` variables from the one at `depth` on.
    fn each_value(&mut self, rule: &MoveRule, depth: usize, facts: &Facts, arrivals: &mut Arrivals) -> Fallible<()> {
        let Some((variable, list)) = rule.loops.get(depth) else { return self.each_offset(rule, facts, arrivals) };
        let values = self.env.list(&readable(list))?;
        self.env.run_through(values.len(), list.span)?;
        for value in values.iter() {
            self.env.variables.push((*variable, value));
            self.each_value(rule, depth + 1, facts, arrivals)?;
            self.env.variables.pop();
        }
        Ok(())
    }

    fn each_offset(&mut self, rule: &MoveRule, facts: &Facts, arrivals: &mut Arrivals) -> Fallible<()> {
        self.env.tick(rule.early_guard.size.saturating_add(rule.offsets.size))?;
        let tried = self.env.holds(&readable(&rule.early_guard))?;
        for offset in if_untried(offsets(&rule.offsets, &mut self.env), tried)?.unwrap_or_default() {
            let Some((step, times)) = self.reaching(&offset, rule.slide)? else { continue };
            if !tried {
                self.refuse_guard(Stage::EarlyGuard, &rule.early_guard, rule, facts);
            } else if self.is_clear(&offset, times)? {
                let variables = self.env.variables.clone();
                if let Some(after) = self.land(rule, &step, facts)?.filter(|after| !arrivals.known.contains(after)) {
                    arrivals.memory.grow(2 * after.bytes())?;
                    arrivals.known.insert(after.clone());
                    arrivals.walks.push(after);
                }
                self.stand_before(facts);
                self.env.variables = variables;
            }
        }
        Ok(())
    }

    /// The whole step with which this offset gets to the cell, obstacles aside, and how many offsets long it is.
    fn reaching(&mut self, offset: &[i64], slide: bool) -> Fallible<Option<(Cell, i64)>> {
        let (grid, from, to) = (&self.puzzle.grid, self.from(), self.cell());
        let scaled = |times: i64| offset.iter().map(|part| part.checked_mul(times)).collect::<Option<Cell>>();
        let straight = (0..offset.len()).find(|&axis| offset[axis] != 0 && !grid.axes[axis].wrapping);
        let mut times = match straight.filter(|_| slide) {
            Some(axis) => {
                to[axis].checked_sub(from[axis]).and_then(|gap| gap.checked_div(offset[axis])).unwrap_or(1).max(1)
            }
            None => 1,
        };

        while let Some(step) = scaled(times) {
            match moved(grid, from, &step) {
                Some(cell) if slide && cell == from => break,
                Some(cell) if cell == to => return Ok(Some((step, times))),
                _ if !slide || straight.is_some() => break,
                _ => times += 1,
            }
            self.env.tick(16)?;
        }
        Ok(None)
    }

    /// Whether no border, blocked cell or blocked edge is met in so many times the offset.
    fn is_clear(&mut self, offset: &[i64], times: i64) -> Fallible<bool> {
        let (puzzle, mut at) = (self.puzzle, self.from().to_vec());
        if let Some((_, span)) = puzzle.barred.as_ref().filter(|(edges, _)| times > 1 && edges.joins(&at, self.cell()))
        {
            self.refuse_move(Stage::Obstacle, "joins the two cells of a blocked edge", *span, "because of this");
            return Ok(false);
        }

        for _ in 0..times {
            self.env.tick(64)?;
            let Some(next) = moved(&puzzle.grid, &at, offset) else { break };
            let barred = puzzle.barred.as_ref().filter(|(edges, _)| edges.joins(&at, &next));
            let (what, span) = match (barred, self.obstacle(&next)?) {
                (Some((_, span)), _) => {
                    (format!("crosses the blocked edge between {} and {}", show_cell(&at), show_cell(&next)), *span)
                }
                (_, Some((what, span))) if next == self.cell() => (format!("lands on a cell that is {what}"), span),
                (_, Some((what, span))) => (format!("slides over {}, which is {what}", show_cell(&next)), span),
                (None, None) => {
                    at = next;
                    continue;
                }
            };
            self.refuse_move(Stage::Obstacle, &what, span, "because of this");
            return Ok(false);
        }
        Ok(true)
    }

    fn refuse_guard(&mut self, stage: Stage, guard: &Expr, rule: &MoveRule, facts: &Facts) {
        let label = format!("its `if` is false{}", self.values_in(guard, facts));
        self.refuse_move(stage, "is not allowed there", rule.span, label);
    }

    /// The facts after this step, unless a rule of the move or of the cell stops it.
    fn land(&mut self, rule: &MoveRule, step: &[i64], facts: &Facts) -> Fallible<Option<Facts>> {
        let (rules, cell) = (&self.puzzle.rules, self.cell());
        self.env.step[..step.len()].copy_from_slice(step);
        self.env.next[..cell.len()].copy_from_slice(cell);
        if !self.env.holds(&readable(&rule.late_guard))? {
            self.refuse_guard(Stage::LateGuard, &rule.late_guard, rule, facts);
            return Ok(None);
        }
        if !self.obeys(&rules.forbids, false, (Stage::Forbid, "forbid"), facts)? {
            return Ok(None);
        }
        if self.env.value(&readable(&rule.weight))? == Value::Int(0) {
            self.refuse_move(Stage::Weight, "has the weight 0", rule.span, "a move of weight 0 is no move");
            return Ok(None);
        }

        let landing = Landing { cell, step, sets: &rule.sets, afresh: self.first_visits[cell] == self.moves };
        let after = facts.after(&rules.facts, &landing, self.longest_run, &mut self.env)?;
        Ok(self.may_stand(&after)?.then_some(after))
    }
}
