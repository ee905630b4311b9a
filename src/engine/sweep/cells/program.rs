//! The sum that makes each plane, from the automaton's tables.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::engine::common::job::Stop;
use crate::engine::common::weights::residue_of;
use crate::engine::sweep::finish::ends_are_alike;
use crate::engine::sweep::lanes::{Factor, Shape};
use crate::expr::{Comparison, Expr, List, Op, Ranges, Region, Type, Value};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::{Automaton, Plan, Table};

const MOST_TERMS: usize = 1 << 14;
const MOST_TESTS: usize = 512;
const MOST_SHARING: usize = 32;

/// Holds on the cells of `region` for which `expr` does.
#[derive(Clone, PartialEq)]
pub(super) struct Test {
    pub region: Region,
    pub expr: Expr,
    /// Whether it may fail inside `region`. If not, a part that fails somewhere does not matter there.
    pub risky: bool,
    /// Whether it may as well hold outside `region`.
    pub loose: bool,
}

#[derive(PartialEq)]
pub(super) struct Term {
    /// A plane, or `None` for the starts.
    pub source: Option<usize>,
    pub offset: Vec<i64>,
    pub test: Option<usize>,
    /// `None` for the weight 1.
    pub weight: Option<usize>,
    /// Whether it reads a later plane on the same cell, which is worked out first.
    pub shared: bool,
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
        let ends = plan.end_box();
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
        let own = Test { region: landing.region.clone(), expr: own, risky: draft.risky, loose: source.is_some() };
        let test = (!own.loose || !own.expr.is_true()).then(|| place_of(own, &mut self.tests));
        let weight = (landing.weight != Value::Int(1)).then(|| place_of(landing.weight.clone(), &mut self.weights));
        Term { source, offset: landing.offset.clone(), test, weight, shared: false }
    }

    /// Where a plane has all the terms of a later one, it reads that plane instead. What lands from a slide is then
    /// just what the running sums hold.
    pub fn share_sums(&mut self) {
        for whole in 0..self.planes.len().min(MOST_SHARING) {
            let (earlier, later) = self.planes.split_at_mut(whole + 1);
            let plane = &mut earlier[whole];
            for (source, part) in (whole + 1..).zip(later).take(MOST_SHARING) {
                let count = |terms: &[Term], term| terms.iter().filter(|other| *other == term).count();
                let fits =
                    part.test == plane.test && part.starts.is_empty() && (2..=MOST_SHARING).contains(&part.moves.len());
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
            let (expr, risky) = term
                .test
                .map_or((Expr::truth(true), false), |test| (self.tests[test].expr.clone(), self.tests[test].risky));
            term.test = Some(place_of(Test { region, expr, risky, loose: false }, &mut self.tests));
        }
    }

    fn test(&mut self, region: &Region, expr: Expr, risky: bool) -> usize {
        place_of(Test { region: region.clone(), expr, risky, loose: false }, &mut self.tests)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Term> {
        self.planes.iter().flat_map(|plane| &plane.moves)
    }

    pub fn factors(&self, shape: Shape, modulus: Modulus) -> Result<Vec<Factor>, Stop> {
        self.weights.iter().map(|weight| Ok(shape.factor(residue_of(weight, modulus)?, modulus))).collect()
    }

    /// Roughly the nanoseconds that all planes take for one vector of cells.
    pub fn cost(&self, shape: Shape) -> f64 {
        let term =
            |term: &Term| 0.45 + term.test.map_or(0.0, |_| 0.15) + term.weight.map_or(0.0, |_| shape.scaling_cost());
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
