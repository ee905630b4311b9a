//! Walks every path, one move at a time.
//!
//! An error does not end the walk, because an engine need only report those that matter. The rule that failed counts
//! as passed, and the path goes on *in doubt*: the error matters if such a path finishes.

use std::collections::BTreeSet;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::evaluate::{Scope, Stand, ends_with};
use super::expression::Expr;
use super::loops::Loops;
use super::puzzle::{Move, Puzzle};
use super::value::{Cell, Fault, NO_INVERSE, Value, residue};

/// A path that counts, before the objective is applied.
pub struct Finish {
    pub cells: Vec<Cell>,
    pub weight: RBig,
    pub objective: Option<Value>,
    /// The value of each of the puzzle's observed expressions.
    pub observed: Vec<Value>,
    pub situations: Vec<usize>,
}

pub struct Walked<'a> {
    pub finishes: Vec<Finish>,
    pub faults: BTreeSet<Fault>,
    pub finished_in_doubt: bool,
    pub loops: Option<Loops<'a>>,
}

/// Walks from the spec's starts to its ends, or between one walker's two cells. `None` if that takes more than `budget`
/// moves.
pub fn walk<'a>(
    puzzle: &'a Puzzle,
    walker: Option<&(Cell, Cell)>,
    budget: usize,
    recalls_results: bool,
) -> Option<Walked<'a>> {
    let bounded = puzzle.longest.or(puzzle.horizon).is_some() || puzzle.no_revisits || puzzle.no_retracing;
    let loops = (!bounded).then(|| Loops::new(puzzle, recalls_results));
    let named = puzzle.blocks.iter().filter(|item| item.applying("edge").is_some());
    let (starts, end) = match walker {
        Some((start, end)) => ([(start.clone(), RBig::ONE)].into(), Some(end.clone())),
        None => (starts(puzzle), None),
    };
    let mut walker = Walker {
        puzzle,
        end,
        budget,
        waypoints: puzzle.waypoints.iter().map(|list| puzzle.listed(&list.items)).collect(),
        edges: named.map(|edge| puzzle.constant(edge)).collect(),
        blocked: FxHashMap::default(),
        folds: folds(puzzle),
        path: Vec::new(),
        walked: Walked { finishes: Vec::new(), faults: BTreeSet::new(), finished_in_doubt: false, loops },
    };
    let mut places = 0..;
    for (cell, weight) in starts.into_iter().filter(|(cell, weight)| !weight.is_zero() && !puzzle.is_blocked(cell)) {
        for (tracks, place) in first_values(puzzle, &cell).into_iter().zip(&mut places) {
            let stand = Stand { step: vec![0; cell.len()], cell: cell.clone(), tracks, weight: weight.clone(), place };
            walker.visit(Arrival { stand, weight: weight.clone(), in_doubt: false })?;
        }
    }
    Some(walker.walked)
}

fn starts(puzzle: &Puzzle) -> std::collections::BTreeMap<Cell, RBig> {
    if puzzle.starts.is_empty() {
        return [(puzzle.grid.lowest().unwrap(), RBig::ONE)].into();
    }
    let weighed = puzzle.starts.iter().flat_map(|(items, weight)| {
        puzzle.listed(items).into_iter().map(move |cell| {
            let weight = weight.as_ref().map_or(RBig::ONE, |w| puzzle.on_cell(&cell).value(w).unwrap().number());
            (cell, weight)
        })
    });
    weighed.collect()
}

/// Each way for the tracks to begin on a cell, in order.
fn first_values(puzzle: &Puzzle, cell: &[i128]) -> Vec<Vec<Result<Value, Fault>>> {
    puzzle.tracks.iter().fold(vec![Vec::new()], |chosen, track| {
        let values = match puzzle.on_cell(cell).value(&track.firsts) {
            Ok(list) => list.elements().into_iter().map(Ok).collect(),
            Err(fault) => vec![Err(fault)],
        };
        chosen.iter().flat_map(|before| values.iter().map(|value| [before, &[value.clone()][..]].concat())).collect()
    })
}

/// The facts whose terms can fail. They are updated on every move, even if only the last cell reads them.
fn folds(puzzle: &Puzzle) -> Vec<&Expr> {
    let observed = puzzle.observed.iter().map(|(_, expr)| expr);
    let (mut open, mut folds) = (Vec::from_iter(puzzle.rules().chain(&puzzle.objective).chain(observed)), Vec::new());
    while let Some(expr) = open.pop() {
        match expr {
            Expr::Apply(name, _) if name.starts_with("path_") || name.starts_with("move_") => folds.push(expr),
            _ => open.extend(expr.operands()),
        }
    }
    folds
}

struct Arrival {
    stand: Stand,
    weight: RBig,
    in_doubt: bool,
}

struct Walker<'a> {
    puzzle: &'a Puzzle,
    /// The one end of a walker among several.
    end: Option<Cell>,
    budget: usize,
    waypoints: Vec<Vec<Cell>>,
    edges: Vec<Value>,
    blocked: FxHashMap<Cell, bool>,
    folds: Vec<&'a Expr>,
    path: Vec<Stand>,
    walked: Walked<'a>,
}

/// Keeps the recursion within a test thread's stack.
const DEEPEST: usize = 150;
/// A slide that gets this far is on an open axis, and enumeration gives up.
const FARTHEST_SLIDE: i128 = 1_000;

impl Walker<'_> {
    fn visit(&mut self, arrival: Arrival) -> Option<()> {
        self.budget = self.budget.checked_sub(1 + self.path.len() / 16).filter(|_| self.path.len() < DEEPEST)?;
        self.path.push(arrival.stand);
        let path = std::mem::take(&mut self.path);
        let onward = self.stand(&path, &arrival.weight, arrival.in_doubt);
        self.path = path;
        onward.into_iter().try_for_each(|arrival| self.visit(arrival))?;
        self.path.pop();
        Some(())
    }

    /// Judges the path that has just landed, and gives the moves that it can make next.
    fn stand(&mut self, path: &[Stand], weight: &RBig, mut in_doubt: bool) -> Vec<Arrival> {
        let puzzle = self.puzzle;
        let (scope, steps) = (puzzle.after(path), path.len() - 1);
        self.walked.faults.extend(path[steps].tracks.iter().filter_map(|track| track.as_ref().err()));
        self.walked.faults.extend(self.folds.iter().filter_map(|fold| scope.value(fold).err()));
        if !self.keeps_order(path) || !self.all_are(true, &puzzle.keeps, scope, &mut in_doubt) {
            return Vec::new();
        }
        let returned = path[..steps].iter().any(|stand| stand.cell == scope.here);
        let at_origin = path[0].cell == scope.here;
        let tour = puzzle.closed && puzzle.no_revisits && at_origin && steps >= 3;
        let joins = |pair: &[Stand]| Value::edge(&pair[0].cell, &pair[1].cell);
        let retraced = || steps > 0 && path[..steps].windows(2).any(|pair| joins(pair) == joins(&path[steps - 1..]));
        if puzzle.no_revisits && returned && !tour
            || puzzle.no_retracing && retraced()
            || puzzle.avoids.iter().any(|pattern| ends_with(path, pattern))
            || self.walked.loops.as_mut().is_some_and(|loops| !loops.enter(path))
        {
            return Vec::new();
        }

        let on_end = match &self.end {
            Some(end) => end == scope.here,
            None if puzzle.ends.is_empty() => puzzle.closed || puzzle.grid.highest().unwrap() == scope.here,
            None => puzzle.lists(&puzzle.ends, scope.here),
        };
        let mut finish_in_doubt = in_doubt;
        if on_end
            && self.all_are(true, &puzzle.requires, scope, &mut finish_in_doubt)
            && (!puzzle.closed || if puzzle.no_revisits { tour } else { at_origin })
            && (puzzle.shortest..=puzzle.longest.unwrap_or(i128::MAX)).contains(&(steps as i128))
            && self.has_all_waypoints(path)
        {
            match self.finish(scope, weight) {
                Ok(finish) if !finish_in_doubt => self.walked.finishes.push(finish),
                doubtful => {
                    self.walked.faults.extend(doubtful.err());
                    self.walked.finished_in_doubt = true;
                }
            }
        }

        let no_room = puzzle.longest.into_iter().chain(puzzle.horizon).any(|most| steps as i128 >= most);
        let mut onward = Vec::new();
        if !(tour || no_room || puzzle.lists(&puzzle.stops, scope.here)) {
            for rule in &puzzle.moves {
                self.try_statement(rule, scope, &mut onward);
            }
        }
        for (place, arrival) in onward.iter_mut().enumerate() {
            arrival.stand.place = place;
            arrival.weight *= weight;
            arrival.in_doubt |= in_doubt;
        }
        onward
    }

    fn keeps_order(&self, path: &[Stand]) -> bool {
        let (latest, before) = path.split_last().unwrap();
        let seen = |cell: &Cell| before.iter().any(|stand| stand.cell == *cell);
        self.puzzle.waypoints.iter().zip(&self.waypoints).all(|(list, cells)| {
            match cells.iter().position(|cell| list.ordered && *cell == latest.cell && !seen(cell)) {
                Some(place) if list.mandatory => cells[..place].iter().all(seen),
                Some(place) => !cells[place..].iter().any(seen),
                None => true,
            }
        })
    }

    fn has_all_waypoints(&self, path: &[Stand]) -> bool {
        let lists = self.puzzle.waypoints.iter().zip(&self.waypoints);
        let mut needed = lists.filter(|(list, _)| list.mandatory).flat_map(|(_, cells)| cells);
        needed.all(|cell| path.iter().any(|stand| stand.cell == *cell))
    }

    fn finish(&self, scope: Scope, weight: &RBig) -> Result<Finish, Fault> {
        let objective = self.puzzle.objective.as_ref().map(|objective| scope.value(objective));
        let observed = self.puzzle.observed.iter().map(|(_, expr)| scope.value(expr));
        Ok(Finish {
            cells: scope.path.iter().map(|stand| stand.cell.clone()).collect(),
            weight: weight.clone(),
            objective: objective.transpose()?.map(Value::counted),
            observed: observed.collect::<Result<_, _>>()?,
            situations: self.walked.loops.as_ref().map_or(Vec::new(), |loops| loops.trail.clone()),
        })
    }

    /// Tries every rule, since rules of one kind have no order.
    fn all_are(&mut self, wanted: bool, rules: &[Expr], scope: Scope, in_doubt: &mut bool) -> bool {
        let failed = rules.iter().filter(|rule| self.noting(scope.holds(rule), in_doubt) == Some(!wanted));
        failed.count() == 0
    }

    fn noting<T>(&mut self, result: Result<T, Fault>, in_doubt: &mut bool) -> Option<T> {
        self.walked.faults.extend(result.as_ref().err());
        *in_doubt |= result.is_err();
        result.ok()
    }

    fn try_statement(&mut self, rule: &Move, scope: Scope, onward: &mut Vec<Arrival>) {
        let choices = scope.each_value(&rule.variables).unwrap();
        let parts = rule.condition.as_ref().map_or(Vec::new(), and_parts);
        let (leading, rest) = parts.split_at(parts.iter().take_while(|part| !sees_the_move(self.puzzle, part)).count());
        for item in &rule.offsets {
            let mut listed = Vec::new();
            for variables in &choices {
                let (scope, mut in_doubt) = (Scope { variables, ..scope }, false);
                if self.each_holds(leading, scope, &mut in_doubt) {
                    let offsets = self.noting(scope.value(item), &mut in_doubt).map_or(Vec::new(), Value::flatten);
                    listed.extend(offsets.iter().enumerate().map(|(place, d)| (place, d.parts(), scope, in_doubt)));
                }
            }
            listed.sort_by_key(|(place, ..)| *place);
            for (_, offset, scope, in_doubt) in listed {
                for (step, next) in self.landings(rule.slide, scope.here, &offset) {
                    onward.extend(self.try_move(rule, rest, Scope { step: &step, next: &next, ..scope }, in_doubt));
                }
            }
        }
    }

    fn each_holds(&mut self, parts: &[&Expr], scope: Scope, in_doubt: &mut bool) -> bool {
        parts.iter().all(|part| self.noting(scope.holds(part), in_doubt) != Some(false))
    }

    /// The whole offset and the landing of each move that the border and `block` allow.
    fn landings(&mut self, slide: bool, here: &[i128], offset: &[i128]) -> Vec<(Cell, Cell)> {
        let mut landings: Vec<(Cell, Cell)> = Vec::new();
        let barred = |a: &[i128], b: &[i128]| !self.edges.is_empty() && self.edges.contains(&Value::edge(a, b));
        for times in 1..=if slide { FARTHEST_SLIDE } else { 1 } {
            let step: Cell = offset.iter().map(|d| d * times).collect();
            let Some(next) = self.puzzle.grid.landing(here, &step) else { break };
            self.puzzle.noting_overflow(Value::of_cell(&next));
            // A direction is an offset over its length, which must fit too.
            self.puzzle.noting_overflow(Value::of_cell(&step.iter().map(|part| part.abs()).collect::<Cell>()));
            let blocked = *self.blocked.entry(next.clone()).or_insert_with(|| self.puzzle.is_blocked(&next));
            if blocked || slide && next == here || barred(landings.last().map_or(here, |(_, cell)| cell), &next) {
                break;
            }
            landings.push((step, next));
        }
        if landings.len() == FARTHEST_SLIDE as usize {
            self.budget = 0;
        }
        landings.retain(|(_, next)| !barred(here, next));
        landings
    }

    fn try_move(&mut self, rule: &Move, rest: &[&Expr], scope: Scope, mut in_doubt: bool) -> Option<Arrival> {
        let puzzle = self.puzzle;
        if !self.each_holds(rest, scope, &mut in_doubt) || !self.all_are(false, &puzzle.forbids, scope, &mut in_doubt) {
            return None;
        }
        let weight = rule.weight.as_ref().and_then(|weight| self.noting(scope.value(weight), &mut in_doubt));
        let weight = Some(weight.map_or(RBig::ONE, |weight| weight.number())).filter(|weight| !weight.is_zero())?;
        // A run may report it, unless it has scaled the fractions away.
        self.walked.faults.extend(puzzle.modulus.filter(|by| residue(&weight, *by).is_none()).map(|_| NO_INVERSE));
        let tracks = puzzle.tracks.iter().zip(&scope.path[scope.path.len() - 1].tracks).map(|(track, old)| {
            let set = rule.sets.iter().find(|(name, _)| *name == track.name).map(|(_, update)| update);
            set.or(track.then.as_ref()).map_or_else(|| old.clone(), |update| scope.value(update))
        });
        let (cell, step) = (scope.next.to_vec(), scope.step.to_vec());
        let stand = Stand { cell, step, tracks: tracks.collect(), weight: weight.clone(), place: 0 };
        Some(Arrival { stand, weight, in_doubt })
    }
}

fn and_parts(condition: &Expr) -> Vec<&Expr> {
    condition.applying("and").map_or(vec![condition], |parts| parts.iter().flat_map(and_parts).collect())
}

fn sees_the_move(puzzle: &Puzzle, expr: &Expr) -> bool {
    let mut within = expr.operands().into_iter().chain(puzzle.definition(expr));
    expr.is_name("step")
        || expr.is_name("next")
        || (!expr.head().starts_with("move_") && within.any(|part| sees_the_move(puzzle, part)))
}
