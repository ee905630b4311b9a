//! Turns expressions into a list of operations on slots; what is written twice is worked out once.

use rustc_hash::FxHashMap;

use super::fallback::Fallback;
use super::lookup::{ConstantList, SetLookup};
use super::operation::{Divisor, Operation};
use super::{Batch, Instruction, Slot};
use crate::expr::{Arithmetic, Comparison, Expr, Function, List, Op, Storage, Type, Value};
use crate::host::Budget;

/// A larger or deeper expression is left whole to the scalar evaluator.
pub(super) const MOST_NODES: u32 = 2_000;
const MOST_LEVELS: u32 = 100;

/// A constant list this short is searched by comparisons.
const SHORT_LIST: u128 = 8;

struct Compiler<'a> {
    batch: &'a mut Batch,
    /// For each node, the value that its own slot starts with; `None` for the result of an instruction.
    nodes: Vec<Option<i64>>,
    known: FxHashMap<Expr, usize>,
    budget: &'a Budget,
}

impl Batch {
    pub(super) fn compile<'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr>, budget: &Budget) {
        let mut compiler = Compiler { batch: self, nodes: Vec::new(), known: FxHashMap::default(), budget };
        for expr in exprs {
            let whole = expr.size > MOST_NODES || expr.depth > MOST_LEVELS;
            let slot = if whole { compiler.fallback(expr, true) } else { compiler.slot(expr) };
            compiler.batch.outputs.push(slot);
        }
        let nodes = compiler.nodes;
        self.share_slots(&nodes);
    }

    /// Turns node numbers into slots. A result that nothing reads any more leaves its slot to a later one, so that
    /// a run stays in the first cache.
    fn share_slots(&mut self, nodes: &[Option<i64>]) {
        let mut last_read = vec![usize::MAX; nodes.len()];
        for (time, instruction) in self.instructions.iter().enumerate() {
            instruction.args.iter().filter(|&&arg| nodes[arg].is_none()).for_each(|&arg| last_read[arg] = time);
        }
        self.outputs.iter().for_each(|&output| last_read[output] = usize::MAX);

        let mut add = |value| {
            self.slots.push(Slot::new(value));
            self.slots.len() - 1
        };
        let mut slots: Vec<usize> = nodes.iter().map(|value| value.map_or(0, &mut add)).collect();

        let mut free = Vec::new();
        for (time, Instruction { args, slot, .. }) in self.instructions.iter_mut().enumerate() {
            for arg in args {
                if last_read[*arg] == time {
                    last_read[*arg] = usize::MAX;
                    free.push(slots[*arg]);
                }
                *arg = slots[*arg];
            }
            slots[*slot] = free.pop().unwrap_or_else(|| add(0));
            *slot = slots[*slot];
        }

        let named = self.inputs.iter_mut().map(|(_, slot)| slot).chain(&mut self.outputs);
        named.for_each(|slot| *slot = slots[*slot]);
    }
}

impl Compiler<'_> {
    fn slot(&mut self, expr: &Expr) -> usize {
        if let Some(&slot) = self.known.get(expr) {
            return slot;
        }
        let slot = self.native(expr).unwrap_or_else(|| self.fallback(expr, false));
        self.known.insert(expr.clone(), slot);
        slot
    }

    fn new_slot(&mut self, value: Option<i64>) -> usize {
        self.nodes.push(value);
        self.nodes.len() - 1
    }

    fn emit(&mut self, operation: Operation, args: Vec<usize>) -> usize {
        let slot = self.new_slot(None);
        self.batch.instructions.push(Instruction { operation, args, slot });
        slot
    }

    fn apply(&mut self, operation: Operation, args: &[Expr]) -> usize {
        let args = args.iter().map(|arg| self.slot(arg)).collect();
        self.emit(operation, args)
    }

    fn fallback(&mut self, expr: &Expr, whole: bool) -> usize {
        let (fallback, args) = Fallback::new(expr, whole, self.budget);
        self.apply(Operation::Fallback(Box::new(fallback)), &args)
    }

    /// Compiles the node to vector operations; `None` if it has none of its own.
    fn native(&mut self, expr: &Expr) -> Option<usize> {
        let args = &expr.args[..];
        if !args.iter().all(|arg| arg.ty.is_scalar()) {
            return self.of_list(expr);
        }
        Some(match &expr.op {
            Op::Constant(Value::Int(value)) => self.new_slot(Some(*value)),
            Op::Here(_) | Op::Next(_) | Op::Step(_) | Op::Steps | Op::Register(_) => self.input(&expr.op),
            Op::Layer(layer) => match &layer.storage {
                Storage::Sparse { .. } => self.apply(Operation::SetLookup(SetLookup::new(expr.op.clone())), args),
                _ => self.apply(Operation::Layer(layer.clone()), args),
            },
            // An `and` would skip a coordinate that fails.
            Op::Member(set) if let Some(only) = set.as_box() => {
                self.reduce(|| Operation::BitAnd, Expr::within(args, &only).conjuncts())?
            }
            Op::Member(_) | Op::Rank(_) => self.apply(Operation::SetLookup(SetLookup::new(expr.op.clone())), args),

            Op::Negate => self.apply(Operation::Subtract, &[Expr::integer(0), args[0].clone()]),
            Op::Arithmetic(operator) => self.arithmetic(*operator, &args[0], &args[1])?,
            Op::Chain(operators) if !operators.contains(&Arithmetic::Divide) => {
                // Compiling link by link keeps the recursion shallow: each is known when the next asks for it.
                let mut left = args[0].clone();
                for (operator, right) in operators.iter().zip(&args[1..]) {
                    left = Expr::arithmetic(*operator, left, right.clone(), expr.span);
                    self.slot(&left);
                }
                self.slot(&left)
            }
            Op::Compare(comparison) => self.apply(Operation::Compare(*comparison), args),
            Op::Not => self.apply(Operation::Compare(Comparison::Equal), &[args[0].clone(), Expr::integer(0)]),
            Op::And => self.reduce(|| Operation::And, args)?,
            Op::Or => self.reduce(|| Operation::Or, args)?,
            Op::If => self.apply(Operation::If, args),

            Op::Call(Function::Abs) => self.apply(Operation::Abs, args),
            Op::Call(Function::Sign) => self.apply(Operation::Sign, args),
            Op::Call(Function::Isqrt) => self.apply(Operation::Isqrt, args),
            Op::Call(Function::Ord) => self.slot(&args[0]),
            Op::Call(Function::Digit) => self.apply(Operation::Digit, args),
            Op::Call(Function::Popcount) => self.apply(Operation::Popcount, args),
            Op::Call(Function::Min) => self.reduce(|| Operation::Min, args)?,
            Op::Call(Function::Max) => self.reduce(|| Operation::Max, args)?,
            Op::Call(Function::Xor) => self.reduce(|| Operation::Xor, args)?,
            Op::Call(Function::BitAnd) => self.reduce(|| Operation::BitAnd, args)?,
            Op::Call(Function::BitOr) => self.reduce(|| Operation::BitOr, args)?,
            _ => return None,
        })
    }

    fn input(&mut self, leaf: &Op) -> usize {
        if let Some(&(_, slot)) = self.batch.inputs.iter().find(|(op, _)| op == leaf) {
            return slot;
        }
        let slot = self.new_slot(Some(0));
        self.batch.inputs.push((leaf.clone(), slot));
        slot
    }

    fn reduce(&mut self, operation: fn() -> Operation, args: &[Expr]) -> Option<usize> {
        let slots: Vec<_> = args.iter().map(|arg| self.slot(arg)).collect();
        slots.into_iter().reduce(|left, right| self.emit(operation(), vec![left, right]))
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: &Expr, right: &Expr) -> Option<usize> {
        let divisor = right.as_integer().and_then(Divisor::new);
        let operation = match operator {
            Arithmetic::Add => Operation::Add,
            Arithmetic::Subtract => Operation::Subtract,
            Arithmetic::Multiply => Operation::Multiply,
            Arithmetic::FloorDivide => Operation::Quotient(divisor),
            Arithmetic::Remainder => Operation::Remainder(divisor),
            Arithmetic::Power if right.as_integer() == Some(2) => {
                return self.arithmetic(Arithmetic::Multiply, left, left);
            }
            Arithmetic::Divide | Arithmetic::Power => return None,
        };
        Some(self.apply(operation, &[left.clone(), right.clone()]))
    }

    /// Compiles an element of a constant list of integers, or a test for being in a range or a short list.
    fn of_list(&mut self, expr: &Expr) -> Option<usize> {
        let [first, second] = &expr.args[..] else { return None };
        let list = |arg: &Expr| match arg.as_constant() {
            Some(Value::List(list)) if arg.ty.element().is_scalar() => Some(list.clone()),
            _ => None,
        };

        match expr.op {
            Op::Index => {
                let table = ConstantList::new(list(first)?)?;
                Some(self.apply(Operation::ConstantList(table), std::slice::from_ref(second)))
            }
            Op::In if first.ty.is_scalar() => {
                let is = |comparison, other: &Expr| first.clone().compare(comparison, other.clone());
                let between = |low, high| {
                    let sides = vec![is(Comparison::GreaterOrEqual, low), is(Comparison::LessOrEqual, high)];
                    // An `and` would skip an upper end that fails.
                    Expr::call(Function::BitAnd, sides)
                };
                let test = match (&second.op, list(second).as_deref()) {
                    (Op::Range, _) => between(&second.args[0], &second.args[1]),
                    (_, Some(List::Box(range))) => between(&Expr::integer(range.low[0]), &Expr::integer(range.high[0])),
                    (_, Some(list)) if (1..=SHORT_LIST).contains(&list.len()) => {
                        let item = |value| Expr::constant(value, Type::Integer, expr.span);
                        Expr::any(list.iter().map(|value| is(Comparison::Equal, &item(value))))
                    }
                    _ => return None,
                };
                Some(self.slot(&test))
            }
            _ => None,
        }
    }
}
