//! The sum that makes each plane, from the automaton's tables.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::engine::common::costs::sweep as cost;
use crate::engine::common::costs::sweep::TERM_WORK;
use crate::engine::common::job::Stop;
use crate::engine::common::weights::residue_of;
use crate::engine::sweep::collectors::ends_are_alike;
use crate::engine::sweep::lanes::{Factor, VectorShape};
use crate::expr::{Comparison, Expr, List, Op, Ranges, Region, Type, Value};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::{Automaton, Plan, TransitionTable};

const MAX_TERMS: usize = 1 << 14;
const MAX_TESTS: usize = 512;
/// Shared sums are looked for among so many planes, of so many terms.
const MAX_SHARING: usize = 32;

/// A test that holds on the cells of `region` for which `expr` does.
#[derive(Clone, PartialEq)]
pub(super) struct Test {
    pub region: Region,
    pub expr: Expr,
    /// Whether it may fail inside `region`. If not, a part that fails somewhere does not matter there.
    pub may_fail: bool,
    /// Whether it may as well hold outside `region`.
    pub may_hold_outside: bool,
}

/// One summand of a plane: another plane, shifted, masked and weighted.
#[derive(PartialEq)]
pub(super) struct Term {
    /// The plane that it reads, or `None` for a start.
    pub source: Option<usize>,
    pub offset: Vec<i64>,
    /// Its place among the program's tests, if it needs one beyond its plane's.
    pub test: Option<usize>,
    /// Its place among the program's weights, or `None` for the weight 1.
    pub weight: Option<usize>,
    /// Whether it reads a later plane on the same cell, which is worked out first.
    pub shared: bool,
}

/// How the amounts of one state come about.
pub(super) struct Plane {
    pub moves: Vec<Term>,
    /// The test that its moves have in common. It holds nowhere outside the region.
    pub test: usize,
    pub starts: Vec<Term>,
}

pub(super) struct Program {
    pub planes: Vec<Plane>,
    pub tests: Vec<Test>,
    /// The test of the end cells.
    pub end: usize,
    pub ends_are_alike: bool,
    weights: Vec<Value>,
}

/// A term before the conditions that it shares with the others are taken out.
struct Inflow<'a> {
    table: &'a TransitionTable,
    source: usize,
    conditions: Vec<Expr>,
    may_fail: bool,
}

impl Program {
    /// `None` if there are too many terms, or a rule may fail in some state.
    pub fn new(plan: &Plan, automaton: &Automaton, budget: &Budget) -> Option<Self> {
        let (planes, tests, weights) = Default::default();
        let mut program = Self { planes, tests, end: 0, ends_are_alike: ends_are_alike(plan), weights };
        let ends = plan.end_box();
        program.end = program.test(&ends, plan.end.clone(), Ranges::on(&ends).can_fail(&plan.end));

        let states = automaton.states();
        for (moves, starts) in inflows(&automaton.moves, states)?.into_iter().zip(inflows(&automaton.starts, states)?) {
            let work = (moves.len() + starts.len()) as u64 * TERM_WORK;
            let is_shared = |condition: &&Expr| {
                moves.iter().all(|inflow| !inflow.may_fail && inflow.conditions.contains(condition))
            };
            let shared: Vec<Expr> =
                moves.iter().take(1).flat_map(|first| &first.conditions).filter(is_shared).cloned().collect();
            let test = program.test(&plan.region, Expr::all(shared.iter().cloned()), false);

            let moves = moves.iter().map(|inflow| program.term(inflow, Some(inflow.source), &shared)).collect();
            let starts = starts.iter().map(|inflow| program.term(inflow, None, &[])).collect();
            program.planes.push(Plane { moves, test, starts });
            if program.tests.len() > MAX_TESTS || budget.spend(work).is_err() {
                return None;
            }
        }
        Some(program)
    }

    fn term(&mut self, inflow: &Inflow<'_>, source: Option<usize>, shared: &[Expr]) -> Term {
        let landing = &inflow.table.landing;
        let own = Expr::all(inflow.conditions.iter().filter(|condition| !shared.contains(condition)).cloned());
        // A move from outside the region brings nothing, so it needs no test for that.
        let own = Test {
            region: landing.region.clone(),
            expr: own,
            may_fail: inflow.may_fail,
            may_hold_outside: source.is_some(),
        };
        let test = (!own.may_hold_outside || !own.expr.is_true()).then(|| place_of(own, &mut self.tests));
        let weight = (landing.weight != Value::Int(1)).then(|| place_of(landing.weight.clone(), &mut self.weights));
        Term { source, offset: landing.offset.clone(), test, weight, shared: false }
    }

    /// Where a plane has all the terms of a later one, it reads that plane instead. What lands from a slide is then
    /// just what the running sums hold.
    pub fn share_sums(&mut self) {
        for whole in 0..self.planes.len().min(MAX_SHARING) {
            let (earlier, later) = self.planes.split_at_mut(whole + 1);
            let plane = &mut earlier[whole];
            for (source, part) in (whole + 1..).zip(later).take(MAX_SHARING) {
                let count = |terms: &[Term], term| terms.iter().filter(|other| *other == term).count();
                let fits =
                    part.test == plane.test && part.starts.is_empty() && (2..=MAX_SHARING).contains(&part.moves.len());
                if fits && part.moves.iter().all(|term| count(&plane.moves, term) == count(&part.moves, term)) {
                    plane.moves.retain(|term| !part.moves.contains(term));
                    let offset = vec![0; part.moves[0].offset.len()];
                    plane.moves.push(Term { source: Some(source), offset, test: None, weight: None, shared: true });
                }
            }
        }
    }

    /// Keeps each move to the box that `limit` gives it, if any.
    pub fn confine(&mut self, limit: impl Fn(&Term) -> Option<Region>) {
        for term in self.planes.iter_mut().flat_map(|plane| &mut plane.moves) {
            let Some(region) = limit(term) else { continue };
            let (expr, may_fail) = term
                .test
                .map_or((Expr::truth(true), false), |test| (self.tests[test].expr.clone(), self.tests[test].may_fail));
            term.test = Some(place_of(Test { region, expr, may_fail, may_hold_outside: false }, &mut self.tests));
        }
    }

    fn test(&mut self, region: &Region, expr: Expr, may_fail: bool) -> usize {
        place_of(Test { region: region.clone(), expr, may_fail, may_hold_outside: false }, &mut self.tests)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Term> {
        self.planes.iter().flat_map(|plane| &plane.moves)
    }

    pub fn factors(&self, shape: VectorShape, modulus: Modulus) -> Result<Vec<Factor>, Stop> {
        self.weights.iter().map(|weight| Ok(shape.factor(residue_of(weight, modulus)?, modulus))).collect()
    }

    /// The seconds that all planes take for one vector of cells.
    pub fn cost(&self, shape: VectorShape) -> f64 {
        let term = |term: &Term| {
            cost::TERM + term.test.map_or(0.0, |_| cost::TERM_MASK) + term.weight.map_or(0.0, |_| shape.scaling_cost())
        };
        cost::PLANE * self.planes.len() as f64 + self.moves().map(term).sum::<f64>()
    }
}

/// The place of an item in a list, to which it is added if it is new.
fn place_of<T: PartialEq>(item: T, items: &mut Vec<T>) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// Lists the ways into each state; `None` if they are too many, or a rule may fail.
fn inflows(tables: &[TransitionTable], states: usize) -> Option<Vec<Vec<Inflow<'_>>>> {
    let mut inflows: Vec<Vec<Inflow<'_>>> = (0..states).map(|_| Vec::new()).collect();
    let mut count = 0;
    for table in tables {
        // These are the classes on which the table leads from one state to another.
        let mut classes: BTreeMap<(usize, u32), Vec<usize>> = BTreeMap::new();
        for class in 1..table.classes {
            for (source, &target) in
                table.targets(class).iter().enumerate().filter(|(_, target)| **target != TransitionTable::NONE)
            {
                classes.entry((source, target)).or_default().push(class);
                if target == TransitionTable::FAULT || count + classes.len() > MAX_TERMS {
                    return None;
                }
            }
        }
        count += classes.len();

        let may_fail = Ranges::on(&table.landing.region).can_fail(&table.class);
        let mut known: BTreeMap<Vec<usize>, Vec<Expr>> = BTreeMap::new();
        for ((source, target), classes) in classes {
            let conditions =
                known.entry(classes).or_insert_with_key(|classes| conditions(table, classes, may_fail)).clone();
            inflows[target as usize].push(Inflow { table, source, conditions, may_fail });
        }

        // A table that leads nowhere would never be evaluated, which would hide its errors.
        if known.len() > MAX_TESTS || (may_fail && known.is_empty()) {
            return None;
        }
    }
    Some(inflows)
}

/// What a cell must pass to be in one of these classes.
fn conditions(table: &TransitionTable, classes: &[usize], may_fail: bool) -> Vec<Expr> {
    let mut conditions = if may_fail { Vec::new() } else { table.landing.open.conjuncts().to_vec() };
    if may_fail || classes.len() < table.classes - 1 {
        let mut marks = vec![0; table.classes];
        classes.iter().for_each(|&class| marks[class] = 1);
        let marks = Expr::constant(Value::list(List::integers(marks)), Type::list(Type::Integer), Span::default());
        let position = table.class.clone().plus(Expr::integer(1));
        let mark = Expr::new(Op::Index, vec![marks, position], Type::Integer, Span::default());
        conditions.push(mark.compare(Comparison::Equal, Expr::integer(1)));
    }
    conditions
}
