//! What is known so far, and expressions with that put in place.

use std::sync::Arc;

use super::cells::{CellTest, Role};
use super::input::Limits;
use crate::check::model::{Bounds, Model};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Env, Expr, Folder, Grid, Layer, Memo, Op, Pending, Reads, Value};
use crate::host::Budget;

/// Why something has no value.
pub(crate) enum Unbound {
    /// It needs input that is not read yet.
    Unread(Span),
    Mistake(Diagnostic),
}

pub(crate) type Bound<T> = Result<T, Unbound>;

impl From<Diagnostic> for Unbound {
    fn from(mistake: Diagnostic) -> Self {
        Self::Mistake(mistake)
    }
}

impl From<Unbound> for Diagnostic {
    fn from(stop: Unbound) -> Self {
        match stop {
            Unbound::Mistake(mistake) => mistake,
            Unbound::Unread(span) => Self::new(Code::MissingInput, "a value is needed before it is read")
                .at(span, "this is not known yet")
                .help("put the `read` that gives it first"),
        }
    }
}

/// The value, or `None` if it needs input that is not read yet.
pub(crate) fn if_known<T>(bound: Bound<T>) -> Result<Option<T>, Diagnostic> {
    match bound {
        Ok(value) => Ok(Some(value)),
        Err(Unbound::Unread(_)) => Ok(None),
        Err(Unbound::Mistake(mistake)) => Err(mistake),
    }
}

/// A value, and whether it depends on the case. One that does not is worked out once for all cases.
#[derive(Clone)]
pub(crate) struct Known<T> {
    pub value: T,
    pub varies: bool,
}

pub(crate) type Slot<T> = Option<Known<T>>;

pub(crate) struct Binder<'a> {
    pub model: &'a Model,
    pub budget: Budget,
    pub inputs: Vec<Slot<Value>>,
    pub layers: Vec<Slot<Arc<Layer>>>,
    /// The sums over the cases so far, this one included.
    pub case_sums: Vec<Slot<Value>>,
    pub grid: Slot<Arc<Grid>>,
    /// The rows and columns of the layer that gives the grid its size, once it is read.
    pub drawn: Slot<(u64, u64)>,
    pub(super) sets: Vec<Slot<CellTest>>,
    pub(super) roles: Vec<Role>,

    /// The number of the current case, from 1. It is 0 while the header above `repeat` is read.
    pub case: i64,
    /// Whether the work in hand has used anything that depends on the case.
    varies: bool,
    /// The resolved expressions that do not depend on the case.
    for_all_cases: Memo,
    /// The resolved expressions that do.
    for_this_case: Memo,
    pub folder: Folder,
}

impl<'a> Binder<'a> {
    pub fn new(model: &'a Model, budget: &Budget) -> Self {
        Self {
            model,
            budget: budget.clone(),
            inputs: vec![None; model.inputs],
            layers: vec![None; model.layers.len()],
            case_sums: vec![None; model.case_sums.len()],
            grid: None,
            drawn: None,
            sets: vec![None; model.cell_sets.len()],
            roles: Role::of_each_set(model),

            case: 0,
            varies: false,
            for_all_cases: Memo::default(),
            for_this_case: Memo::default(),
            folder: Folder::new(budget),
        }
    }

    /// Forgets all that depends on the case.
    pub fn begin_case(&mut self) {
        fn forget<T>(slot: &mut Slot<T>) {
            slot.take_if(|known| known.varies);
        }
        self.inputs.iter_mut().chain(&mut self.case_sums).for_each(forget);
        self.layers.iter_mut().for_each(forget);
        self.sets.iter_mut().for_each(forget);
        forget(&mut self.grid);
        forget(&mut self.drawn);
        self.for_this_case = Memo::default();
        self.folder = Folder::new(&self.budget);
        self.case += 1;
    }

    /// A slot for a value that the input has just given.
    pub fn just_read<T>(&self, value: T) -> Slot<T> {
        Some(Known { value, varies: self.case > 0 })
    }

    /// Does the work, and notes whether it used anything that depends on the case.
    pub fn watch<T>(&mut self, work: impl FnOnce(&mut Self) -> Bound<T>) -> Bound<Known<T>> {
        let outer = std::mem::take(&mut self.varies);
        let outcome = work(self).map(|value| Known { value, varies: self.varies });
        self.varies |= outer;
        outcome
    }

    /// Unwraps the value, and notes it if it depends on the case.
    pub fn using<T>(&mut self, known: Known<T>) -> T {
        self.varies |= known.varies;
        known.value
    }

    /// What `slot` holds, after filling it if it is empty.
    pub fn cached<T: Clone>(
        &mut self,
        slot: impl Fn(&mut Self) -> &mut Slot<T>,
        work: impl FnOnce(&mut Self) -> Bound<T>,
    ) -> Bound<T> {
        let known = match slot(self).clone() {
            Some(known) => known,
            None => {
                let known = self.watch(work)?;
                slot(self).insert(known).clone()
            }
        };
        Ok(self.using(known))
    }

    /// The expression with nothing pending, and its constant parts folded.
    pub fn resolve(&mut self, expr: &Expr) -> Bound<Expr> {
        if expr.args.is_empty() && !expr.reads.contains(Reads::PENDING) {
            return Ok(expr.clone());
        }
        if let Some(known) = self.for_all_cases.get(expr) {
            return Ok(known);
        }
        if let Some(known) = self.for_this_case.get(expr) {
            self.varies = true;
            return Ok(known);
        }
        let Known { value, varies } = self.watch(|binder| binder.resolve_afresh(expr))?;
        Ok(if varies { &mut self.for_this_case } else { &mut self.for_all_cases }.set(expr, value))
    }

    pub fn resolve_all(&mut self, exprs: &[Expr]) -> Bound<Vec<Expr>> {
        exprs.iter().map(|expr| self.resolve(expr)).collect()
    }

    fn resolve_afresh(&mut self, expr: &Expr) -> Bound<Expr> {
        let args = match &expr.op {
            Op::Pending(pending) => return self.resolve_pending(pending, expr),
            Op::In if expr.args[1].op == Op::Pending(Pending::Where) => {
                let coordinates = self.resolve(&expr.args[0])?.parts();
                let test = self.resolve(&expr.args[1].args[0])?;
                return self.inside_and(&test, &coordinates);
            }
            // A branch that is not taken may be costly to fold.
            Op::If if let Some(holds) = self.resolve(&expr.args[0])?.as_integer() => {
                let taken = self.resolve(&expr.args[if holds != 0 { 1 } else { 2 }])?;
                vec![Expr::truth(true), taken.clone(), taken]
            }
            _ => self.resolve_all(&expr.args)?,
        };
        Ok(self.folder.fold_node(expr.with_args(args)))
    }

    fn resolve_pending(&mut self, pending: &Pending, expr: &Expr) -> Bound<Expr> {
        let args = self.resolve_all(&expr.args)?;
        let op = match *pending {
            Pending::Input(input) => {
                let known = self.inputs[input].clone().ok_or(Unbound::Unread(expr.span))?;
                Op::Constant(self.using(known))
            }
            Pending::CaseSum(sum) => {
                let known = self.case_sums[sum].clone().ok_or(Unbound::Unread(expr.span))?;
                Op::Constant(self.using(known))
            }
            Pending::Layer(layer) => Op::Layer(self.layer(layer)?),
            Pending::InCells(set) => {
                let test = self.cells(set)?.test;
                return Ok(self.on_cell(&test, &args));
            }

            Pending::Inside => return self.inside_and(&Expr::truth(true), &args),
            Pending::Blocked => {
                let test = self.blocked()?;
                return self.inside_and(&test, &args);
            }

            Pending::Rows | Pending::Columns => {
                let (rows, columns) = self.drawn_size(expr.span)?;
                let side = i64::try_from(if *pending == Pending::Rows { rows } else { columns }).map_err(|_| {
                    Diagnostic::new(Code::Overflow, "the size of the grid overflows 64 bits").at(expr.span, "this size")
                })?;
                Op::Constant(Value::Int(side))
            }
            Pending::Case if self.case == 0 && self.model.repeat.is_some() => return Err(Unbound::Unread(expr.span)),
            Pending::Case => {
                self.varies = true;
                Op::Constant(Value::Int(self.case.max(1)))
            }
            Pending::Where => Op::Where(self.grid()?),
        };

        let leaf = args.is_empty();
        let resolved = Expr::new(op, args, expr.ty.clone(), expr.span);
        Ok(if leaf { resolved } else { self.folder.fold_node(resolved) })
    }

    /// Applies a test of `here` to other coordinates.
    fn on_cell(&mut self, test: &Expr, coordinates: &[Expr]) -> Expr {
        if is_here(coordinates) { test.clone() } else { self.folder.fold(&test.on_cell(coordinates)) }
    }

    /// Whether the coordinates are those of a cell of the grid that passes the test.
    fn inside_and(&mut self, test: &Expr, coordinates: &[Expr]) -> Bound<Expr> {
        let region = self.grid()?.region();
        let inside = self.folder.fold(&Expr::within(coordinates, &region));
        Ok(Expr::all([inside, self.on_cell(test, coordinates)]))
    }

    /// The value of a constant.
    pub fn value(&mut self, expr: &Expr) -> Bound<Value> {
        let resolved = self.resolve(expr)?;
        match resolved.as_constant() {
            Some(value) => Ok(value.clone()),
            None => Ok(Env::new(&self.budget).value(&resolved)?),
        }
    }

    pub fn integer(&mut self, expr: &Expr) -> Bound<i64> {
        let resolved = self.resolve(expr)?;
        match resolved.as_integer() {
            Some(integer) => Ok(integer),
            None => Ok(Env::new(&self.budget).integer(&resolved)?),
        }
    }

    pub fn limits(&mut self, bounds: &Bounds) -> Bound<Limits> {
        let mut end = |end: &Option<Expr>| end.as_ref().map(|end| self.integer(end)).transpose();
        Ok(Limits { low: end(&bounds.low)?, high: end(&bounds.high)? })
    }
}

fn is_here(coordinates: &[Expr]) -> bool {
    coordinates.iter().enumerate().all(|(axis, coordinate)| coordinate.op == Op::Here(axis))
}
