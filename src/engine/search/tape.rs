//! Writes conditions that build lists out as straight-line code, a tape, for one number of moves.
//!
//! A rule that looks back over the path, such as `any([… for k in 1..steps])`, then builds nothing, and works out each
//! part that recurs only once. Every part is evaluated, wanted or not, so a failure here says nothing.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::engine::common::costs::search::WRITING_WORK;
use crate::engine::common::costs::{search as cost, work};
use crate::expr::{
    Arithmetic, Comparison, Env, Expr, Folder, Function, List, Op, Reads, Type, Value, Variable, of_integers,
};
use crate::host::Budget;

/// At most so many nodes are looked at while one tape is written.
const MOST_NODES: usize = 200_000;

/// One step of a tape. Its operands are places among the registers of the tape's own evaluator.
enum Instruction {
    Arithmetic(Arithmetic, usize, usize),
    Compare(Comparison, usize, usize),
    Abs(usize),
    /// Looks up a table, whose places count from 1.
    Pick(Vec<i64>, usize),
    Other(Expr),
}

pub(super) struct Tape {
    env: Env,
    /// Each instruction, after the register that it sets.
    instructions: Vec<(usize, Instruction)>,
    /// The register that holds each condition.
    results: Vec<usize>,
    /// How many integers each list of the path has. Their registers follow those of the state.
    list_words: Vec<usize>,
}

/// A value while the tape is written. Scalars are registers or constants.
#[derive(Clone)]
enum Shape {
    Known(Expr),
    Parts(std::rc::Rc<[Shape]>),
}

struct Writer {
    tape: Tape,
    steps: i64,
    folder: Folder,
    /// The register of each expression that was written.
    registers: FxHashMap<Expr, usize>,
    variables: Vec<(Variable, Shape)>,
    /// The shapes of the expressions that read no variable, which are the same wherever they recur.
    shapes: FxHashMap<Expr, Shape>,
    /// How many nodes were looked at.
    nodes: usize,
}

impl Tape {
    /// A tape for conditions that read the cell, `steps`, so many registers, and lists as long as these `values`. It
    /// is `None` if they cannot be written out.
    pub fn new(
        conditions: &[Expr],
        registers: usize,
        steps: i64,
        (lists, values): (&[Expr], &[Arc<List>]),
        budget: &Budget,
    ) -> Option<Self> {
        let mut tape =
            Self { env: Env::new(budget), instructions: Vec::new(), results: Vec::new(), list_words: Vec::new() };
        tape.env.registers = vec![0; registers];
        let (folder, registers, shapes) = (Folder::new(budget), FxHashMap::default(), FxHashMap::default());
        let mut writer = Writer { tape, steps, folder, registers, variables: Vec::new(), shapes, nodes: 0 };

        for (list, value) in lists.iter().zip(values) {
            writer.take_in(list, value.len() as usize)?;
        }
        for condition in conditions {
            let result = writer.scalar(condition)?;
            let result = writer.register(&result);
            writer.tape.results.push(result);
        }
        Some(writer.tape)
    }

    /// Evaluates every condition, and gives `None` if any part fails or a list has another length.
    pub fn run(&mut self, cell: &[i64], registers: &[i64], lists: &[Arc<List>]) -> Option<()> {
        let env = &mut self.env;
        env.here[..cell.len()].copy_from_slice(cell);
        env.registers[..registers.len()].copy_from_slice(registers);
        let mut first = registers.len();
        for (list, &words) in lists.iter().zip(&self.list_words) {
            let integers = if let List::Packed { data, .. } = &**list { &data[..] } else { &[] };
            (integers.len() == words).then(|| env.registers[first..first + words].copy_from_slice(integers))?;
            first += words;
        }

        for (register, instruction) in &self.instructions {
            let values = &env.registers;
            env.registers[*register] = match *instruction {
                Instruction::Arithmetic(Arithmetic::Add, a, b) => values[a].checked_add(values[b])?,
                Instruction::Arithmetic(operator, a, b) => of_integers(operator, values[a], values[b])?,
                Instruction::Compare(Comparison::Equal, a, b) => (values[a] == values[b]).into(),
                Instruction::Compare(comparison, a, b) => comparison.holds(values[a].cmp(&values[b])).into(),
                Instruction::Abs(a) => values[a].checked_abs()?,
                Instruction::Pick(ref table, a) => *table.get(usize::try_from(values[a].wrapping_sub(1)).ok()?)?,
                Instruction::Other(ref expr) => env.integer(expr).ok()?,
            };
        }
        Some(())
    }

    pub fn bytes(&self) -> u64 {
        self.instructions.capacity() as u64 * 128
    }

    pub fn writing_work(&self) -> u64 {
        WRITING_WORK * self.instructions.len() as u64
    }

    pub fn running_work(&self) -> u64 {
        work(cost::INSTRUCTION) * self.instructions.len() as u64
    }

    /// Whether a condition holds, after a run that did not fail.
    pub fn holds(&self, condition: usize) -> bool {
        self.env.registers[self.results[condition]] != 0
    }
}

impl Writer {
    /// Gives each integer of a list of the path a register. Its elements must be integers or tuples.
    fn take_in(&mut self, list: &Expr, length: usize) -> Option<()> {
        let (ty, registers) = (list.ty.element(), &mut self.tape.env.registers);
        let width = if let Type::Tuple(width) = ty { width } else { ty.is_scalar().then_some(1)? };
        let mut integer = || {
            registers.push(0);
            Shape::Known(Expr::leaf(Op::Register(registers.len() - 1)))
        };
        let element = |_| if width == 1 { integer() } else { Shape::Parts((0..width).map(|_| integer()).collect()) };
        self.shapes.insert(list.clone(), Shape::Parts((0..length).map(element).collect()));
        self.tape.list_words.push(length * width);
        Some(())
    }

    fn scalar(&mut self, expr: &Expr) -> Option<Expr> {
        match self.shape(expr)? {
            Shape::Known(value) if value.ty.is_scalar() => Some(value),
            _ => None,
        }
    }

    /// The elements of a list, or the parts of a tuple.
    fn parts(&mut self, expr: &Expr) -> Option<std::rc::Rc<[Shape]>> {
        match self.shape(expr)? {
            Shape::Parts(parts) => Some(parts),
            Shape::Known(known) => match known.as_constant()? {
                Value::List(list) if list.len() < MOST_NODES as u128 => {
                    self.nodes += list.len() as usize;
                    Some(
                        list.iter()
                            .map(|value| Shape::Known(Expr::constant(value, known.ty.element(), known.span)))
                            .collect(),
                    )
                }
                Value::Tuple(_) if matches!(known.ty, Type::Tuple(_)) => {
                    Some(known.parts().into_iter().map(Shape::Known).collect())
                }
                _ => None,
            },
        }
    }

    /// The expression's value, with whatever instructions that takes written, or `None` if it cannot be written out.
    fn shape(&mut self, expr: &Expr) -> Option<Shape> {
        self.nodes += 1;
        (self.nodes < MOST_NODES).then_some(())?;
        if expr.reads.contains(Reads::VARIABLE) {
            return self.write(expr);
        }
        if !self.shapes.contains_key(expr) {
            let shape = self.write(expr)?;
            self.shapes.insert(expr.clone(), shape);
        }
        self.shapes.get(expr).cloned()
    }

    /// Writes out one expression that is not known yet.
    fn write(&mut self, expr: &Expr) -> Option<Shape> {
        let args = &expr.args[..];
        Some(Shape::Known(match &expr.op {
            Op::Constant(_) | Op::Register(_) => expr.clone(),
            Op::Steps => Expr::integer(self.steps),
            Op::Variable(wanted) => {
                return Some(self.variables.iter().rfind(|(variable, _)| variable == wanted)?.1.clone());
            }
            Op::Next(_) | Op::Step(_) | Op::SetWith | Op::SetHas | Op::SetSize | Op::ListWith(_) | Op::ListOf(_) => {
                return None;
            }

            Op::Tuple | Op::List => {
                return Some(Shape::Parts(args.iter().map(|arg| self.shape(arg)).collect::<Option<_>>()?));
            }
            Op::Part(part) => return self.parts(&args[0])?.get(*part).cloned(),
            Op::Index => return self.index(expr),
            Op::Comprehension(variables) => {
                let mut elements = Vec::new();
                self.unroll(variables, args, &mut elements)?;
                return Some(Shape::Parts(elements.into()));
            }

            Op::Call(function @ (Function::Sum | Function::Any | Function::All)) if expr.ty.is_scalar() => {
                let scalar = |shape: &Shape| if let Shape::Known(value) = shape { Some(value.clone()) } else { None };
                let elements = self.parts(&args[0])?.iter().map(scalar).collect::<Option<Vec<_>>>()?;
                match function {
                    Function::Any => self.emit(Expr::any(elements)),
                    Function::All => self.emit(Expr::all(elements)),
                    // Adding from the left lets the sums of a list's beginnings share their work.
                    _ => elements.into_iter().reduce(|sum, term| self.emit(sum.plus(term))).unwrap_or(Expr::integer(0)),
                }
            }
            Op::Call(Function::Len) => Expr::integer(self.parts(&args[0])?.len() as i64),

            Op::If if let Some(holds) = self.scalar(&args[0])?.as_integer() => {
                return self.shape(&args[if holds != 0 { 1 } else { 2 }]);
            }

            // Any other operation becomes an instruction, if its arguments are plain values and it gives a scalar.
            _ => {
                let known = |arg: &Expr| if let Shape::Known(value) = self.shape(arg)? { Some(value) } else { None };
                let args = args.iter().map(known).collect::<Option<_>>()?;
                let node = self.folder.fold_node(expr.with_args(args));
                if node.as_constant().is_none() && !node.ty.is_scalar() {
                    return None;
                }
                self.emit(node)
            }
        }))
    }

    /// Appends the elements of a comprehension. `args` are a list for each of the variables, the condition and the
    /// element.
    fn unroll(&mut self, variables: &[Variable], args: &[Expr], elements: &mut Vec<Shape>) -> Option<()> {
        let Some((variable, inner)) = variables.split_first() else {
            if self.scalar(&args[0])?.as_integer()? != 0 {
                elements.push(self.shape(&args[1])?);
            }
            return Some(());
        };
        for value in self.parts(&args[0])?.iter() {
            self.variables.push((*variable, value.clone()));
            self.unroll(inner, &args[1..], elements)?;
            self.variables.pop();
        }
        Some(())
    }

    /// Indexes a list. If the place is not known yet, the list must be a constant, and becomes a table for each part.
    fn index(&mut self, expr: &Expr) -> Option<Shape> {
        let place = self.scalar(&expr.args[1])?;
        if let Some(place) = place.as_integer() {
            return self.parts(&expr.args[0])?.get(usize::try_from(place).ok()?.checked_sub(1)?).cloned();
        }

        let Shape::Known(list) = self.shape(&expr.args[0])? else { return None };
        let Value::List(list) = list.as_constant()? else { return None };
        let width = if let Type::Tuple(width) = expr.ty { width } else { expr.ty.is_scalar().then_some(1)? };
        self.nodes = self.nodes.saturating_add(list.len().try_into().ok()?);
        (self.nodes < MOST_NODES).then_some(())?;

        let mut pick = |part: usize| {
            let table = Value::list(List::integers(list.iter().map(|value| value.coordinates()[part]).collect()));
            let table = Expr::constant(table, Type::list(Type::Integer), Span::default());
            Shape::Known(self.emit(Expr::new(Op::Index, vec![table, place.clone()], Type::Integer, expr.span)))
        };
        Some(if width == 1 { pick(0) } else { Shape::Parts((0..width).map(pick).collect()) })
    }

    /// A register or a constant with the value of a node whose arguments are registers and constants.
    fn emit(&mut self, node: Expr) -> Expr {
        let node = self.folder.fold_node(node);
        if node.as_constant().is_some() {
            return node;
        }
        Expr::new(Op::Register(self.register(&node)), Vec::new(), node.ty.clone(), node.span)
    }

    /// The register that holds the node's value. Its instruction is written if it is new.
    fn register(&mut self, node: &Expr) -> usize {
        if let Op::Register(register) = node.op {
            return register;
        }
        if let Some(register) = self.registers.get(node) {
            return *register;
        }

        let scalars = node.args.iter().all(|arg| arg.ty.is_scalar());
        let instruction = match (&node.op, &node.args[..]) {
            _ if node.as_integer().is_some() => None,
            (Op::Arithmetic(operator), [a, b]) if scalars => {
                Some(Instruction::Arithmetic(*operator, self.register(a), self.register(b)))
            }
            (Op::Compare(comparison), [a, b]) if scalars => {
                Some(Instruction::Compare(*comparison, self.register(a), self.register(b)))
            }
            (Op::Call(Function::Abs), [a]) if scalars => Some(Instruction::Abs(self.register(a))),
            (Op::Index, [table, a]) if let Some(Value::List(table)) = table.as_constant() => {
                Some(Instruction::Pick(table.iter().filter_map(|value| value.as_integer()).collect(), self.register(a)))
            }
            _ => Some(Instruction::Other(node.clone())),
        };

        let register = self.tape.env.registers.len();
        self.tape.env.registers.push(node.as_integer().unwrap_or(0));
        self.tape.instructions.extend(instruction.map(|instruction| (register, instruction)));
        self.registers.insert(node.clone(), register);
        register
    }
}
