//! The sum that makes each plane, from the automaton's tables.

use std::collections::BTreeMap;

use super::super::super::job::Stop;
use super::super::finish::{ends_are_alike, residue_of};
use super::super::lanes::{Factor, Shape};
use crate::diagnostic::{Budget, Span};
use crate::expr::{Comparison, Expr, List, Op, Ranges, Region, Type, Value};
use crate::number::Modulus;
use crate::plan::{Automaton, Plan, Table};

const MOST_TERMS: usize = 1 << 14;
const MOST_TESTS: usize = 512;

/// Holds on the cells of `region` for which `expr` does.
#[derive(Clone, PartialEq)]
pub(super) struct Test {
    pub region: Region,
    pub expr: Expr,
    /// Whether it may fail inside `region`. If not, a part that fails somewhere does not matter there.
    pub risky: bool,
}

pub(super) struct Term {
    /// A plane, or `None` for the starts.
    pub source: Option<usize>,
    pub offset: Vec<i64>,
    pub test: Option<usize>,
    /// `None` for the weight 1.
    pub weight: Option<usize>,
}

pub(super) struct Plane {
    pub moves: Vec<Term>,
    /// What the moves' tests have in common; it holds nowhere outside the region.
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

/// A term before its tests are shared out.
struct Draft<'a> {
    table: &'a Table,
    source: usize,
    conditions: Vec<Expr>,
    risky: bool,
}

impl Program {
    /// `None` if there are too many terms, or a rule may fail in some state.
    pub fn new(plan: &Plan, automaton: &Automaton, budget: &Budget) -> Option<Self> {
        let (planes, tests, weights) = Default::default();
        let mut program = Self { planes, tests, end: 0, ends_are_alike: ends_are_alike(plan), weights };
        let ends = plan.ends.intersection(&plan.region);
        program.end = program.test(&ends, plan.end.clone(), Ranges::on(&ends).can_fail(&plan.end));
        let states = automaton.states();
        for (moves, starts) in drafts(&automaton.moves, states)?.into_iter().zip(drafts(&automaton.starts, states)?) {
            let is_shared =
                |condition: &&Expr| moves.iter().all(|draft| !draft.risky && draft.conditions.contains(condition));
            let shared: Vec<Expr> =
                moves.iter().take(1).flat_map(|first| &first.conditions).filter(is_shared).cloned().collect();
            let test = program.test(&plan.region, Expr::all(shared.iter().cloned()), false);
            let moves = moves.iter().map(|draft| program.term(draft, Some(draft.source), &shared)).collect();
            let starts = starts.iter().map(|draft| program.term(draft, None, &[])).collect();
            program.planes.push(Plane { moves, test, starts });
            if program.tests.len() > MOST_TESTS || budget.check_time().is_err() {
                return None;
            }
        }
        Some(program)
    }

    fn term(&mut self, draft: &Draft<'_>, source: Option<usize>, shared: &[Expr]) -> Term {
        let landing = &draft.table.landing;
        let own = Expr::all(draft.conditions.iter().filter(|condition| !shared.contains(condition)).cloned());
        // A move from outside the region brings nothing, so it needs no test for that.
        let test = (source.is_none() || !own.is_true()).then(|| self.test(&landing.region, own, draft.risky));
        let weight = (landing.weight != Value::Int(1)).then(|| place_of(landing.weight.clone(), &mut self.weights));
        Term { source, offset: landing.offset.clone(), test, weight }
    }

    /// Keeps each move to the box that `limit` gives it, if any.
    pub fn confine(&mut self, limit: impl Fn(&Term) -> Option<Region>) {
        for term in self.planes.iter_mut().flat_map(|plane| &mut plane.moves) {
            let Some(region) = limit(term) else { continue };
            let (expr, risky) = term
                .test
                .map_or((Expr::truth(true), false), |test| (self.tests[test].expr.clone(), self.tests[test].risky));
            term.test = Some(place_of(Test { region, expr, risky }, &mut self.tests));
        }
    }

    fn test(&mut self, region: &Region, expr: Expr, risky: bool) -> usize {
        place_of(Test { region: region.clone(), expr, risky }, &mut self.tests)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Term> {
        self.planes.iter().flat_map(|plane| &plane.moves)
    }

    pub fn factors(&self, shape: Shape, modulus: Modulus) -> Result<Vec<Factor>, Stop> {
        self.weights.iter().map(|weight| Ok(shape.factor(residue_of(weight, modulus)?, modulus))).collect()
    }

    /// Roughly the nanoseconds that all planes take for one vector of cells.
    pub fn cost(&self, shape: Shape) -> f64 {
        let multiplying = if shape.amount == 1 { 0.8 } else { 1.2 * shape.lanes() as f64 };
        let term = |term: &Term| 0.3 + term.test.map_or(0.0, |_| 0.1) + term.weight.map_or(0.0, |_| multiplying);
        0.4 * self.planes.len() as f64 + self.moves().map(term).sum::<f64>()
    }
}

fn place_of<T: PartialEq>(item: T, items: &mut Vec<T>) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

/// For each state, the ways into it.
fn drafts(tables: &[Table], states: usize) -> Option<Vec<Vec<Draft<'_>>>> {
    let mut drafts: Vec<Vec<Draft<'_>>> = (0..states).map(|_| Vec::new()).collect();
    let mut count = 0;
    for table in tables {
        let mut classes: BTreeMap<(usize, u32), Vec<usize>> = BTreeMap::new();
        for class in 1..table.classes {
            for (source, &target) in
                table.targets(class).iter().enumerate().filter(|(_, target)| **target != Table::NONE)
            {
                classes.entry((source, target)).or_default().push(class);
                if target == Table::FAULT || count + classes.len() > MOST_TERMS {
                    return None;
                }
            }
        }
        count += classes.len();
        let risky = Ranges::on(&table.landing.region).can_fail(&table.class);
        let mut known: BTreeMap<Vec<usize>, Vec<Expr>> = BTreeMap::new();
        for ((source, target), classes) in classes {
            let conditions =
                known.entry(classes).or_insert_with_key(|classes| conditions(table, classes, risky)).clone();
            drafts[target as usize].push(Draft { table, source, conditions, risky });
        }
        // A table that leads nowhere would never be evaluated.
        if known.len() > MOST_TESTS || (risky && known.is_empty()) {
            return None;
        }
    }
    Some(drafts)
}

/// What a cell must pass to be in one of these classes.
fn conditions(table: &Table, classes: &[usize], risky: bool) -> Vec<Expr> {
    let mut conditions = if risky { Vec::new() } else { table.landing.open.conjuncts().to_vec() };
    if risky || classes.len() < table.classes - 1 {
        let mut marks = vec![0; table.classes];
        classes.iter().for_each(|&class| marks[class] = 1);
        let marks = Expr::constant(Value::list(List::integers(marks)), Type::list(Type::Integer), Span::default());
        let position = table.class.clone().plus(Expr::integer(1));
        let mark = Expr::new(Op::Index, vec![marks, position], Type::Integer, Span::default());
        conditions.push(mark.compare(Comparison::Equal, Expr::integer(1)));
    }
    conditions
}
