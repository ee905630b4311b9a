//! The `CELLS` of a statement, as a test of `here` or as an ordered list.

use std::sync::Arc;

use super::binder::{Binder, Bound};
use super::grid::{outside_help, why_outside};
use crate::check::model::{CellsItem, Model};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{
    Arithmetic, Cell, CellSet, Env, Expr, Grid, List, MAX_LIST, Op, Pending, Reads, Region, Type, Value, Variable,
    show_cell,
};
use crate::host::{Budget, Reservation};

/// The work of putting one point into a set.
const POINT_WORK: u64 = 50;
/// What a walker's cell takes, here and in its route.
const WALKER_BYTES: u64 = 200;

/// What a set of cells is for, which decides what a cell outside the grid means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Start,
    End,
    Block,
    Waypoints,
    OrderedWaypoints,
    /// The first or the last cells of some walkers.
    Walkers,
    /// The cells of a `stop` or a `visited`.
    Marked,
}

impl Role {
    pub fn of_each_set(model: &Model) -> Vec<Self> {
        let mut roles = vec![Self::Marked; model.cell_sets.len()];
        model.starts.iter().for_each(|(set, _)| roles[*set] = Self::Start);
        model.ends.iter().for_each(|set| roles[*set] = Self::End);
        model.blocks.iter().for_each(|set| roles[*set] = Self::Block);
        for waypoints in &model.waypoints {
            roles[waypoints.cells] = if waypoints.ordered { Self::OrderedWaypoints } else { Self::Waypoints };
        }
        for walkers in &model.walkers {
            (roles[walkers.from], roles[walkers.to]) = (Self::Walkers, Self::Walkers);
        }
        roles
    }

    /// Whether the order of the cells matters, so that each must be listed.
    fn is_ordered(self) -> bool {
        matches!(self, Self::OrderedWaypoints | Self::Walkers)
    }
}

/// The cells of one statement: a test of `here`, with the cells and the edges that it lists.
#[derive(Clone)]
pub(super) struct CellTest {
    pub test: Expr,
    pub listed: Arc<CellSet>,
    /// For walkers, the cells as they are named, with their repeats.
    pub in_order: Arc<[Cell]>,
    pub edges: Option<Arc<CellSet>>,
    _memory: Arc<Reservation>,
}

impl Binder<'_> {
    pub(super) fn cells(&mut self, set: usize) -> Bound<CellTest> {
        self.cached(|binder| &mut binder.sets[set], |binder| binder.gather_set(set))
    }

    /// Whether any `block` names `here`.
    pub fn blocked(&mut self) -> Bound<Expr> {
        let tests = self.model.blocks.iter().map(|&set| Ok(self.cells(set)?.test));
        Ok(Expr::any(tests.collect::<Bound<Vec<_>>>()?))
    }

    fn gather_set(&mut self, set: usize) -> Bound<CellTest> {
        let (cells, role, grid) = (&self.model.cell_sets[set], self.roles[set], self.grid()?);
        let mut gathered = CellSetBuilder::new(&grid, role, &self.budget);
        for item in &cells.items {
            match (item, role) {
                (CellsItem::Anywhere(_), Role::Block) => gathered.conditions.push(Expr::truth(true)),
                (CellsItem::Anywhere(span), _) if role.is_ordered() => {
                    let (open, ty) = (self.blocked()?.negated(), Type::list(Type::cell(grid.axes.len())));
                    let list = Expr::new(Op::Where(grid.clone()), vec![open], ty, *span);
                    gathered.add(&Env::new(&self.budget).value(&list)?, *span)?;
                }
                (CellsItem::Anywhere(_), _) => gathered.conditions.push(self.blocked()?.negated()),
                (CellsItem::Listed { value, .. }, _) => self.gather(value, &mut gathered)?,
            }
        }
        Ok(gathered.finish(cells.span))
    }

    /// Takes lists apart as written, so that no `where`, range or box in them is built.
    fn gather(&mut self, expr: &Expr, into: &mut CellSetBuilder) -> Bound<()> {
        match &expr.op {
            Op::Pending(Pending::Where) if !into.role.is_ordered() => {
                into.conditions.push(self.resolve(&expr.args[0])?);
            }
            _ if expr.op == Op::List || joins_lists(expr) => {
                expr.args.iter().try_for_each(|part| self.gather(part, into))?;
            }
            Op::If => {
                let holds = self.integer(&expr.args[0])? != 0;
                self.gather(&expr.args[if holds { 1 } else { 2 }], into)?;
            }
            Op::Comprehension(variables) if holds_tests(&expr.args[variables.len() + 1]) => {
                self.gather_each(variables, &expr.args, into)?;
            }
            _ => into.add(&self.value(expr)?, expr.span)?,
        }
        Ok(())
    }

    /// `parts` are those of a comprehension over `variables`: their lists, the condition and the element.
    fn gather_each(&mut self, variables: &[Variable], parts: &[Expr], into: &mut CellSetBuilder) -> Bound<()> {
        let Some((&variable, inner)) = variables.split_first() else {
            return if self.integer(&parts[0])? != 0 { self.gather(&parts[1], into) } else { Ok(()) };
        };
        let Value::List(list) = self.value(&parts[0])? else { return Ok(()) };
        check_size(list.len(), parts[0].span)?;
        for value in list.iter() {
            // Each node is copied and resolved, and the memos keep the copy.
            let nodes: u64 = parts[1..].iter().map(|part| u64::from(part.size)).sum();
            self.budget.spend(500 * nodes)?;
            into.memory.grow(512 * nodes)?;

            let mut constant = |expr: &Expr| {
                (expr.op == Op::Variable(variable)).then(|| Expr::constant(value.clone(), expr.ty.clone(), expr.span))
            };
            let parts: Vec<_> = parts[1..].iter().map(|part| part.replace(Reads::VARIABLE, &mut constant)).collect();
            self.gather_each(inner, &parts, into)?;
        }
        Ok(())
    }
}

pub(super) fn joins_lists(expr: &Expr) -> bool {
    matches!((&expr.op, &expr.ty), (Op::Arithmetic(Arithmetic::Add) | Op::Chain(_), Type::List(_)))
}

/// Whether evaluating this list could build what should stay a test.
fn holds_tests(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(|part| {
        found |= part.op == Op::Pending(Pending::Where) || joins_lists(part);
        matches!(part.ty, Type::List(_))
    });
    found
}

fn check_size(elements: u128, span: Span) -> Fallible<()> {
    if elements <= MAX_LIST {
        return Ok(());
    }
    Err(Diagnostic::new(Code::ListSize, format!("this list would have {elements} elements; the limit is {MAX_LIST}"))
        .at(span, "these are taken one by one")
        .help("name fewer cells, or describe them with one `where`"))
}

/// The cells of one statement that have been gathered so far.
struct CellSetBuilder<'a> {
    grid: &'a Grid,
    region: Region,
    role: Role,
    listed: CellSet,
    in_order: Vec<Cell>,
    edges: Option<CellSet>,
    conditions: Vec<Expr>,
    budget: Budget,
    memory: Reservation,
}

impl<'a> CellSetBuilder<'a> {
    fn new(grid: &'a Grid, role: Role, budget: &Budget) -> Self {
        let (listed, memory) = (CellSet::new(grid.axes.len(), 0), budget.empty_reservation("the listed cells"));
        let (region, budget) = (grid.region(), budget.clone());
        Self { grid, region, role, listed, in_order: Vec::new(), edges: None, conditions: Vec::new(), budget, memory }
    }

    fn add(&mut self, value: &Value, span: Span) -> Fallible<()> {
        let Value::List(list) = value else {
            self.make_room(1)?;
            return self.add_point(&value.coordinates(), span);
        };
        self.budget.spend(200)?;
        match &**list {
            List::Box(region) => self.add_box(region, span),
            List::Items(items) => items.chunks(1 << 12).try_for_each(|batch| {
                self.budget.spend(2 * POINT_WORK * batch.len() as u64)?;
                batch.iter().try_for_each(|item| self.add(item, span))
            }),
            List::Rows { .. } => list.iter().try_for_each(|row| self.add(&row, span)),
            List::Packed { width, data } => {
                self.make_room(list.len())?;
                if self.listed.points().len() == 0 && self.listed.boxes.is_empty() {
                    let room = list.len().min(self.region.cells());
                    self.listed = CellSet::new(self.grid.axes.len(), room as usize);
                }
                data.chunks(width << 16).try_for_each(|batch| {
                    self.budget.spend(POINT_WORK * (batch.len() / width) as u64)?;
                    batch.chunks_exact(*width).try_for_each(|point| self.add_point(point, span))
                })
            }
        }
    }

    /// Counts the coordinates of so many points and their places in the table, with room to grow.
    fn make_room(&mut self, points: u128) -> Fallible<()> {
        self.memory.grow((points as u64).saturating_mul(12 * self.grid.axes.len() as u64 + 12))
    }

    /// Adds a cell, or the two cells of an edge.
    #[inline]
    fn add_point(&mut self, point: &[i64], span: Span) -> Fallible<()> {
        if point.len() > self.grid.axes.len() {
            if point.chunks(self.grid.axes.len()).all(|cell| self.region.contains(cell)) {
                self.edges.get_or_insert_with(|| CellSet::new(point.len(), 0)).insert(point);
            }
        } else if self.region.contains(point) {
            self.insert(point)?;
        } else {
            self.outside(point, span)?;
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, cell: &[i64]) -> Fallible<()> {
        self.listed.insert(cell);
        if self.role == Role::Walkers {
            self.memory.grow(WALKER_BYTES)?;
            self.in_order.push(cell.to_vec());
        }
        Ok(())
    }

    fn add_box(&mut self, region: &Region, span: Span) -> Fallible<()> {
        if region.is_empty() {
            return Ok(());
        }
        let inside = region.intersection(&self.region);
        // As an end, a box is a test that any of its cells may pass.
        if inside != *region && (self.role != Role::End || inside.is_empty()) {
            self.outside(if self.region.contains(&region.low) { &region.high } else { &region.low }, span)?;
        }

        // A box stays unbuilt unless the order of its cells matters.
        if self.role.is_ordered() || inside.single().is_some() {
            check_size(inside.cells(), span)?;
            self.make_room(inside.cells())?;
            let budget = self.budget.clone();
            let mut meter = budget.meter();
            for place in 0..inside.cells() {
                self.insert(&inside.cell_at(place))?;
                meter.spend(2 * POINT_WORK)?;
            }
        } else if !inside.is_empty() {
            self.make_room(4)?;
            self.listed.boxes.push(inside);
        }
        Ok(())
    }

    /// Reports a cell outside the grid, unless its role makes that harmless.
    #[cold]
    fn outside(&self, cell: &[i64], span: Span) -> Fallible<()> {
        let what = match self.role {
            Role::Start => "start",
            Role::End => "end",
            Role::Waypoints | Role::OrderedWaypoints => "waypoint",
            Role::Walkers => "walker's cell",
            Role::Block | Role::Marked => return Ok(()),
        };
        Err(Diagnostic::new(Code::OutsideGrid, format!("the {what} {} is outside the grid", show_cell(cell)))
            .at(span, why_outside(self.grid, cell))
            .help(outside_help(self.grid, cell)))
    }

    fn finish(self, span: Span) -> CellTest {
        let listed = Arc::new(self.listed);
        let any_listed = listed.points().len() > 0 || !listed.boxes.is_empty();
        let member = any_listed.then(|| among(listed.clone(), self.grid.axes.len(), span));
        let test = Expr::any(member.into_iter().chain(self.conditions));
        CellTest {
            test,
            listed,
            in_order: self.in_order.into(),
            edges: self.edges.map(Arc::new),
            _memory: Arc::new(self.memory),
        }
    }
}

/// Whether `here` is in the set.
pub(super) fn among(set: Arc<CellSet>, axes: usize, span: Span) -> Expr {
    Expr::new(Op::Member(set), Expr::coordinates_of(Op::Here, axes), Type::Truth, span)
}
