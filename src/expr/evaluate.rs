//! The evaluator: a quick path for 64-bit integers, and a general one for every value.

use super::arithmetic::{self, overflow};
use super::list_numbers::ListNumbers;
use super::results::Results;
use super::set_numbers::SetNumbers;
use super::{Expr, Function, InGroup, List, MAX_AXES, Op, Outcome, Type, Value, Variable, show_cell};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::host::{Budget, Reservation};

/// The work of evaluating one node.
const NODE_WORK: u64 = 5;
/// The budget hears of the work once so many nodes have been evaluated.
const NODES_PER_BATCH: u32 = 1 << 15;
/// Numbering a set takes the work of so many nodes, apart from its members.
const NEW_SET_NODES: u32 = 80;

/// An evaluator that asks for no results, and so borrows nothing.
pub(crate) type Env = Evaluator<'static>;

/// Where an expression is evaluated. Set the fields that it reads.
pub(crate) struct Evaluator<'r> {
    pub here: [i64; MAX_AXES],
    pub next: [i64; MAX_AXES],
    pub step: [i64; MAX_AXES],
    pub steps: i64,
    pub registers: Vec<i64>,
    /// The `for` variables in scope, innermost last.
    pub variables: Vec<(Variable, Value)>,
    /// The groups whose paths the results speak of, innermost last.
    pub groups: Vec<InGroup>,
    /// Set for a `print` or a `mod`, whose arithmetic is exact at any size; only `value` heeds it.
    pub(super) results: Option<Results<'r>>,
    pub(super) budget: Budget,
    pub(super) sets: SetNumbers,
    lists: ListNumbers,
    /// The bytes of the lists being built.
    pub(super) built: u64,
    pub(super) built_memory: Reservation,
    /// The nodes evaluated since the budget last heard of them.
    work: u32,
    /// The work that it has heard of.
    pub(super) spent: u64,
    /// Whether a list has been said to take long.
    pub(super) has_warned: bool,
}

/// How many sets and lists an evaluator had numbered at some time.
#[derive(Clone, Copy)]
pub(crate) struct Numbered {
    sets: usize,
    lists: usize,
}

/// Many short-lived evaluators must add up too.
impl Drop for Evaluator<'_> {
    fn drop(&mut self) {
        // If this passes a limit, the next work that is spent reports it.
        let _ = self.budget.meter().spend(NODE_WORK * u64::from(self.work));
    }
}

impl Evaluator<'_> {
    pub fn new(budget: &Budget) -> Self {
        Self {
            here: [0; MAX_AXES],
            next: [0; MAX_AXES],
            step: [0; MAX_AXES],
            steps: 0,
            registers: Vec::new(),
            variables: Vec::new(),
            groups: Vec::new(),
            results: None,
            budget: budget.clone(),
            sets: SetNumbers::new(budget),
            lists: ListNumbers::new(budget),
            built: 0,
            built_memory: budget.empty_reservation("the lists being built"),
            work: 0,
            spent: 0,
            has_warned: false,
        }
    }

    pub fn numbered(&self) -> Numbered {
        Numbered { sets: self.sets.count(), lists: self.lists.count() }
    }

    /// Forgets the sets and lists that were numbered since then. No state that holds one may be used again.
    pub fn forget_since(&mut self, then: Numbered) {
        self.sets.truncate(then.sets);
        self.lists.truncate(then.lists);
    }

    /// Counts work in nodes evaluated, and spends it from the budget in batches.
    #[inline]
    pub fn tick(&mut self, nodes: u32) -> Fallible<()> {
        self.work = self.work.saturating_add(nodes);
        if self.work < NODES_PER_BATCH {
            return Ok(());
        }
        let work = NODE_WORK * u64::from(std::mem::take(&mut self.work));
        self.spent += work;
        self.budget.spend(work)
    }

    #[inline]
    pub fn holds(&mut self, expr: &Expr) -> Fallible<bool> {
        Ok(self.integer(expr)? != 0)
    }

    /// The value of an expression of a scalar type.
    #[inline]
    pub fn integer(&mut self, expr: &Expr) -> Fallible<i64> {
        match expr.op {
            Op::Constant(Value::Int(integer)) => Ok(integer),
            Op::Register(register) => Ok(self.registers[register]),
            Op::Here(axis) => Ok(self.here[axis]),
            Op::Next(axis) => Ok(self.next[axis]),
            _ => self.compound_integer(expr),
        }
    }

    /// Evaluates the common nodes on plain integers, and leaves the others to `general`.
    fn compound_integer(&mut self, expr: &Expr) -> Fallible<i64> {
        let args = &expr.args[..];
        let scalars = || args.iter().all(|arg| arg.ty.is_scalar());
        Ok(match &expr.op {
            Op::Step(axis) => self.step[*axis],
            Op::Steps => self.steps,
            Op::Variable(variable) if let Some(Value::Int(integer)) = self.variable(*variable) => *integer,

            Op::Arithmetic(operator) if scalars() => {
                let (left, right) = (self.integer(&args[0])?, self.integer(&args[1])?);
                match arithmetic::of_integers(*operator, left, right) {
                    Some(result) => result,
                    None => {
                        return Err(arithmetic::failure(*operator, &Value::Int(left), &Value::Int(right), expr.span));
                    }
                }
            }
            Op::Compare(comparison) if scalars() => {
                comparison.holds(self.integer(&args[0])?.cmp(&self.integer(&args[1])?)).into()
            }

            Op::Not => 1 - self.integer(&args[0])?,
            Op::And | Op::Or => {
                let deciding = matches!(expr.op, Op::Or);
                for arg in args {
                    if self.holds(arg)? == deciding {
                        return Ok(deciding.into());
                    }
                }
                (!deciding).into()
            }
            Op::If => {
                let branch = if self.holds(&args[0])? { 1 } else { 2 };
                self.integer(&args[branch])?
            }

            Op::Layer(_) | Op::Member(_) | Op::Rank(_) => {
                let mut cell = [0; MAX_AXES];
                for (at, arg) in cell.iter_mut().zip(args) {
                    *at = self.integer(arg)?;
                }
                look_up(expr, &cell[..args.len()])?
            }
            Op::Call(function) if scalars() && function.is_scalar() => {
                let mut result = self.integer(&args[0])?;
                if args.len() == 1 {
                    return function.of_integer(result, expr);
                }
                for arg in &args[1..] {
                    result = function.of_integers(result, self.integer(arg)?, expr)?;
                }
                result
            }
            Op::Index if let Some(Value::List(list)) = args[0].as_constant() => {
                let place = place_in(list.len(), &Value::Int(self.integer(&args[1])?), expr)?;
                narrow(list.get(place), expr)?
            }
            Op::Index
                if let (Op::Index, [table, row]) = (&args[0].op, &args[0].args[..])
                    && let Some(Value::List(table)) = table.as_constant()
                    && let List::Rows { width, data } = &**table =>
            {
                let row = place_in(table.len(), &Value::Int(self.integer(row)?), &args[0])? as usize;
                data[row * width + place_in(*width as u128, &Value::Int(self.integer(&args[1])?), expr)? as usize]
            }
            _ => narrow(self.general(expr)?, expr)?,
        })
    }

    pub fn value(&mut self, expr: &Expr) -> Fallible<Value> {
        if self.results.is_none() && expr.ty.is_scalar() {
            self.integer(expr).map(Value::Int)
        } else {
            self.general(expr)
        }
    }

    /// The value of an operand, which may not be `none`.
    pub(super) fn operand(&mut self, expr: &Expr) -> Fallible<Value> {
        match self.value(expr)? {
            Value::None => Err(no_value(expr, "this is `none`")),
            value => Ok(value),
        }
    }

    /// The value of an operand whose elements are looked at, so that none of them may be `none` either.
    pub(super) fn whole_operand(&mut self, expr: &Expr) -> Fallible<Value> {
        let value = self.operand(expr)?;
        if self.results.is_some() && self.holds_none(&value)? {
            return Err(no_value(expr, "this holds a `none`"));
        }
        Ok(value)
    }

    fn holds_none(&mut self, value: &Value) -> Fallible<bool> {
        let inner: &[Value] = match value {
            Value::Tuple(parts) => parts,
            Value::List(list) if let List::Items(items) = &**list => items,
            _ => return Ok(*value == Value::None),
        };
        self.tick(inner.len() as u32)?;
        inner.iter().try_fold(false, |found, element| Ok(found || self.holds_none(element)?))
    }

    pub fn condition(&mut self, expr: &Expr) -> Fallible<bool> {
        if self.results.is_none() { self.holds(expr) } else { Ok(self.operand(expr)? != Value::Int(0)) }
    }

    /// An operand that must fit 64 bits even in a result.
    pub(super) fn narrow_operand(&mut self, expr: &Expr) -> Fallible<i64> {
        narrow(self.operand(expr)?, expr)
    }

    pub(super) fn operands(&mut self, args: &[Expr]) -> Fallible<Vec<Value>> {
        args.iter().map(|arg| self.operand(arg)).collect()
    }

    fn variable(&self, wanted: Variable) -> Option<&Value> {
        self.variables.iter().rev().find(|(variable, _)| *variable == wanted).map(|(_, value)| value)
    }

    /// Evaluates any node to any value.
    fn general(&mut self, expr: &Expr) -> Fallible<Value> {
        let args = &expr.args[..];
        let truth = |holds: bool| Value::Int(holds.into());
        Ok(match &expr.op {
            Op::Constant(value) if self.results.is_none() => arithmetic::within_64_bits(value.clone(), expr.span)?,
            Op::Constant(value) => value.clone(),
            Op::Here(_) | Op::Next(_) | Op::Step(_) | Op::Steps | Op::Register(_) => Value::Int(self.integer(expr)?),
            Op::Variable(variable) => self.variable(*variable).cloned().ok_or_else(|| unavailable(expr))?,
            Op::Outcome(outcome) => self.outcome(*outcome, expr)?,
            Op::Groups(key) => self.each_group(*key, expr)?,
            Op::Pending(_) | Op::Fact(_) => return Err(unavailable(expr)),
            Op::Layer(_) | Op::Member(_) | Op::Rank(_) => {
                let cell: Vec<_> = args.iter().map(|arg| self.narrow_operand(arg)).collect::<Fallible<_>>()?;
                Value::Int(look_up(expr, &cell)?)
            }

            Op::Negate | Op::Arithmetic(_) | Op::Chain(_) | Op::Call(Function::Sum | Function::Product)
                if expr.ty == Type::Residue =>
            {
                Value::Int(self.residue(expr)? as i64)
            }
            Op::Negate => {
                let operand = self.operand(&args[0])?;
                self.negate(&operand, expr.span)?
            }
            Op::Arithmetic(_) | Op::Chain(_) => {
                let mut result = self.operand(&args[0])?;
                for (operator, arg) in expr.operators().iter().zip(&args[1..]) {
                    let operand = self.operand(arg)?;
                    result = self.arithmetic(*operator, &result, &operand, expr.span)?;
                }
                result
            }

            Op::Compare(_) | Op::Call(Function::Decimal) if let Some(value) = self.settle_by_rounding(expr)? => value,
            Op::Compare(comparison) => {
                truth(comparison.holds(self.whole_operand(&args[0])?.cmp(&self.whole_operand(&args[1])?)))
            }
            Op::In => {
                let value = self.whole_operand(&args[0])?;
                let Value::List(list) = self.whole_operand(&args[1])? else { return Err(unavailable(expr)) };
                match args[1].op {
                    Op::Outcome(_) => truth(self.is_in_result(&list, &value)?),
                    _ => truth(self.position(&list, &value)?.is_some()),
                }
            }
            Op::Not => truth(!self.condition(&args[0])?),
            Op::And | Op::Or => {
                let deciding = matches!(expr.op, Op::Or);
                for arg in args {
                    if self.condition(arg)? == deciding {
                        return Ok(truth(deciding));
                    }
                }
                truth(!deciding)
            }
            Op::If => {
                let branch = if self.condition(&args[0])? { 1 } else { 2 };
                self.value(&args[branch])?
            }

            Op::Tuple => Value::Tuple(self.operands(args)?.into()),
            Op::Part(part) => match self.operand(&args[0])? {
                Value::Tuple(parts) => parts[*part].clone(),
                other => other,
            },
            Op::List => {
                Value::list(List::from_values(args.iter().map(|arg| self.value(arg)).collect::<Fallible<Vec<_>>>()?))
            }
            Op::Range => Value::list(List::range(self.narrow_operand(&args[0])?, self.narrow_operand(&args[1])?)),
            Op::Index => match (self.operand(&args[0])?, self.operand(&args[1])?) {
                (Value::Tuple(parts), index) => parts[place_in(parts.len() as u128, &index, expr)? as usize].clone(),
                (Value::List(list), index) => list.get(place_in(list.len(), &index, expr)?),
                _ => return Err(unavailable(expr)),
            },
            Op::Comprehension(variables) => self.comprehension(variables, expr)?,
            Op::Where(grid) => self.cells_where(grid, expr)?,

            Op::Call(function) => self.call(*function, expr)?,
            Op::Text => {
                let mut text = String::new();
                for arg in args {
                    text += &self.items(arg)?.join(" ");
                }
                Value::Text(text.into())
            }

            Op::SetWith | Op::SetHas => {
                let (set, value) = (self.integer(&args[0])?, self.value(&args[1])?);
                if expr.op == Op::SetHas {
                    truth(self.sets.has(set, &value))
                } else {
                    self.tick(NEW_SET_NODES + self.sets.size(set) as u32 / 4)?;
                    Value::Int(self.sets.with(set, value)?)
                }
            }
            Op::SetSize => {
                let set = self.integer(&args[0])?;
                Value::Int(self.sets.size(set))
            }
            Op::ListWith(most) => {
                let (list, value) = (self.integer(&args[0])?, self.value(&args[1])?);
                Value::Int(self.lists.with(list, value, *most, expr.span)?)
            }
            Op::ListOf(fact) => {
                let number = self.integer(&args[0])?;
                let (list, written) = self.lists.list(*fact, number);
                self.tick(written)?;
                Value::List(list)
            }
        })
    }
}

#[inline]
fn look_up(expr: &Expr, cell: &[i64]) -> Fallible<i64> {
    match &expr.op {
        Op::Layer(layer) => layer.get(cell).ok_or_else(|| {
            let (name, region) = (&layer.name, &layer.region);
            let (first, last) = (show_cell(&region.low), show_cell(&region.high));
            Diagnostic::new(
                Code::Index,
                format!("`{name}` has no value at {}, which is outside the grid", show_cell(cell)),
            )
            .at(expr.span, format!("the cells run from {first} to {last}"))
            .help(format!("test `inside(…)` first; a look-up never wraps, but `{name}[next]` is the cell landed on"))
        }),
        Op::Member(set) => Ok(set.contains(cell).into()),
        Op::Rank(set) => Ok(set.place(cell).map_or(0, |place| place as i64 + 1)),
        _ => Err(unavailable(expr)),
    }
}

fn narrow(value: Value, expr: &Expr) -> Fallible<i64> {
    match value {
        Value::Int(integer) => Ok(integer),
        Value::None => Err(no_value(expr, "this is `none`")),
        _ => Err(overflow(&value.show(&expr.ty), expr.span)),
    }
}

#[cold]
fn no_value(expr: &Expr, label: &str) -> Diagnostic {
    let (word, test) = match expr.op {
        Op::Outcome(Outcome::First(_)) => ("`first` or `path`", "print … if exists"),
        Op::Outcome(_) => ("`best`", "if exists then best + 1 else -1"),
        _ => ("`best`, `first` or `path`", "if exists then best else -1"),
    };
    Diagnostic::new(Code::NoBest, format!("there is no path, so {word} has no value to work with"))
        .at(expr.span, label)
        .help(format!("test for a path first: `{test}`"))
}

/// The place, from 0, of the element with this index, from 1.
fn place_in(length: u128, index: &Value, expr: &Expr) -> Fallible<u128> {
    match index {
        Value::Int(index) if *index >= 1 && *index as u128 <= length => Ok(*index as u128 - 1),
        _ => {
            let kind = if matches!(expr.args[0].ty, Type::Tuple(_)) { "tuple" } else { "list" };
            let shown = index.show(&Type::Integer);
            let has = if length == 0 { "is empty".into() } else { format!("has elements 1 to {length}") };
            let help = match index {
                Value::Int(0) => format!("a {kind} counts from 1: add 1 to the index"),
                _ => {
                    "test the index first, or bound the path with `length`, which is tried before any other rule".into()
                }
            };
            Err(Diagnostic::new(Code::Index, format!("there is no element {shown}: the {kind} {has}"))
                .at(expr.span, format!("the index is {shown} here"))
                .help(help))
        }
    }
}

/// The error for a node that an earlier stage should have replaced or supplied.
pub(super) fn unavailable(expr: &Expr) -> Diagnostic {
    Diagnostic::new(Code::Domain, "this has no value here").at(expr.span, "not known at this point")
}
