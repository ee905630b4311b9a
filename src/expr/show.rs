//! An expression written back in the spec's own notation, for `ways explain`.

use super::{Arithmetic, Comparison, Expr, Function, Op, Type, Value};

/// Beyond this depth a part is written as `…`.
const MOST_LEVELS: u32 = 12;
const MOST_ARGUMENTS: usize = 8;

/// What the leaves of an expression are called.
pub(crate) struct Names {
    pub axes: Vec<String>,
    pub registers: Vec<String>,
}

/// How tightly an operator binds, from loosest to tightest as in the language.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    If,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Names {
    pub fn show(&self, expr: &Expr) -> String {
        self.at(expr, Level::If, 0)
    }

    /// The expression, in parentheses if it binds more loosely than `needed`.
    fn at(&self, expr: &Expr, needed: Level, depth: u32) -> String {
        match if depth > MOST_LEVELS { ("…".into(), Level::Atom) } else { self.bare(expr, depth + 1) } {
            (text, level) if level < needed => format!("({text})"),
            (text, _) => text,
        }
    }

    /// The expression without parentheses around it, and how tightly it binds.
    fn bare(&self, expr: &Expr, depth: u32) -> (String, Level) {
        let args = &expr.args[..];
        let arg = |index: usize, level| self.at(&args[index], level, depth);
        let joined = |between: &str, level| {
            let shown = (0..args.len().min(MOST_ARGUMENTS)).map(|index| arg(index, level));
            shown.chain((args.len() > MOST_ARGUMENTS).then(|| "…".into())).collect::<Vec<_>>().join(between)
        };
        let cell = || match args.len() == self.axes.len() {
            true if expr.is_of(Op::Here) => "here".into(),
            true if expr.is_of(Op::Next) => "next".into(),
            _ if args.len() == 1 => arg(0, Level::Sum),
            _ => format!("({})", joined(", ", Level::If)),
        };
        let atom = |text: String| (text, Level::Atom);

        match &expr.op {
            Op::Constant(value @ (Value::Big(_) | Value::Int(..0))) => (value.show(&expr.ty), Level::Product),
            Op::Constant(value) => atom(value.show(&expr.ty)),
            Op::Here(axis) => atom(self.axes[*axis].clone()),
            Op::Next(axis) => atom(format!("{}[next]", self.axes[*axis])),
            Op::Step(axis) => atom(if self.axes.len() == 1 { "step".into() } else { format!("step[{}]", axis + 1) }),
            Op::Steps => atom("steps".into()),
            Op::Register(register) => atom(self.registers[*register].clone()),
            Op::Variable(variable) => atom(format!("k{}", variable.wrapping_add(1))),
            Op::Layer(layer) => {
                atom(if expr.is_of(Op::Here) { layer.name.clone() } else { format!("{}[{}]", layer.name, cell()) })
            }
            Op::Member(set) => (format!("{} in {}", cell(), set.describe()), Level::Comparison),
            Op::Rank(set) => atom(format!("index({}, {})", set.describe(), cell())),

            Op::Negate => (format!("-{}", arg(0, Level::Sign)), Level::Sign),
            Op::Arithmetic(operator) => {
                let (level, left, right) = match operator {
                    Arithmetic::Add | Arithmetic::Subtract => (Level::Sum, Level::Sum, Level::Product),
                    Arithmetic::Power => (Level::Power, Level::Atom, Level::Power),
                    _ => (Level::Product, Level::Product, Level::Sign),
                };
                match (operator, args[1].as_integer()) {
                    (Arithmetic::Add, Some(less @ ..0)) => {
                        (format!("{} - {}", arg(0, left), less.unsigned_abs()), level)
                    }
                    _ => (format!("{} {} {}", arg(0, left), operator.symbol(), arg(1, right)), level),
                }
            }
            Op::Chain(operators) => (format!("{} {} …", arg(0, Level::Product), operators[0].symbol()), Level::Sum),

            Op::Compare(comparison) => (
                format!("{} {} {}", arg(0, Level::Range), symbol(*comparison), arg(1, Level::Range)),
                Level::Comparison,
            ),
            Op::In => (joined(" in ", Level::Range), Level::Comparison),
            Op::SetHas => (format!("{} in {}", arg(1, Level::Range), arg(0, Level::Range)), Level::Comparison),
            Op::Not => (format!("not {}", arg(0, Level::Not)), Level::Not),
            Op::And => (joined(" and ", Level::Not), Level::And),
            Op::Or => (joined(" or ", Level::And), Level::Or),
            Op::If => {
                (format!("if {} then {} else {}", arg(0, Level::Or), arg(1, Level::Or), arg(2, Level::If)), Level::If)
            }

            Op::Tuple => atom(format!("({})", joined(", ", Level::If))),
            Op::List => atom(format!("[{}]", joined(", ", Level::If))),
            Op::Part(part) => atom(format!("{}[{}]", arg(0, Level::Atom), part + 1)),
            Op::Index => atom(format!("{}[{}]", arg(0, Level::Atom), arg(1, Level::If))),
            Op::Range => (joined("..", Level::Sum), Level::Range),
            Op::Comprehension(_) => atom(format!("[{} for …]", arg(args.len() - 1, Level::If))),
            Op::Where(_) => (format!("where {}", arg(0, Level::Or)), Level::If),
            Op::Call(function) => atom(format!("{}({})", name(*function), joined(", ", Level::If))),
            Op::ListWith(_) if args[0].is_false() => atom(format!("[{}]", arg(1, Level::If))),
            Op::SetWith | Op::ListWith(_) => (format!("{} + [{}]", arg(0, Level::Sum), arg(1, Level::If)), Level::Sum),
            Op::ListOf(_) => self.bare(&args[0], depth),
            Op::SetSize => atom(format!("len({})", arg(0, Level::If))),
            Op::Pending(_) | Op::Fact(_) | Op::Outcome(_) | Op::Groups(_) | Op::Text => atom("…".into()),
        }
    }
}

impl super::CellSet {
    /// Its cells if they are few, and otherwise how many there are.
    fn describe(&self) -> String {
        let points = self.points().map(|point| Value::cell(point).show(&Type::cell(point.len())));
        let boxes = self
            .boxes
            .iter()
            .map(|part| format!("box({}, {})", super::show_cell(&part.low), super::show_cell(&part.high)));
        match (self.points().len(), self.boxes.len()) {
            (cells, parts) if cells + 2 * parts <= 4 => {
                format!("[{}]", points.chain(boxes).collect::<Vec<_>>().join(", "))
            }
            (cells, 0) => format!("[{cells} cells]"),
            (0, parts) => format!("[{parts} boxes]"),
            (cells, parts) => format!("[{cells} cells, {parts} boxes]"),
        }
    }
}

fn symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

fn name(function: Function) -> String {
    match function {
        Function::BitAnd => "bit_and".into(),
        Function::BitOr => "bit_or".into(),
        Function::Position => "index".into(),
        _ => format!("{function:?}").to_lowercase(),
    }
}
