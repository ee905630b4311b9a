//! Values, and the operators and functions that need nothing but their operands.

use std::fmt;

use dashu_ratio::RBig;

pub type Cell = Vec<i64>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Integer(i64),
    Truth(bool),
    Character(char),
    Fraction(RBig),
    Tuple(Vec<i64>),
    List(Vec<Value>),
    Edge(Cell, Cell),
}
use Value::{Character, Edge, Fraction, Integer, List, Truth, Tuple};

/// The code of an error while walking.
pub type Fault = &'static str;
const OVERFLOW: Fault = "ways::overflow";
const DIVISION_BY_ZERO: Fault = "ways::division_by_zero";
pub const INDEX: Fault = "ways::index";

impl Value {
    pub fn of_cell(cell: &[i64]) -> Self {
        if let [only] = cell { Integer(*only) } else { Tuple(cell.to_vec()) }
    }

    pub fn edge(a: &[i64], b: &[i64]) -> Self {
        Edge(a.min(b).to_vec(), a.max(b).to_vec())
    }

    pub fn integer(&self) -> i64 {
        match *self {
            Integer(value) => value,
            Truth(value) => value.into(),
            _ => panic!("{self:?} is no integer"),
        }
    }

    pub fn number(&self) -> RBig {
        if let Fraction(value) = self { value.clone() } else { self.integer().into() }
    }

    pub fn is_true(&self) -> bool {
        *self == Truth(true)
    }

    /// A tuple's parts, or an integer as the only part.
    pub fn parts(&self) -> Vec<i64> {
        if let Tuple(parts) = self { parts.clone() } else { vec![self.integer()] }
    }

    /// The elements of lists at any depth; any other value is its own only element.
    pub fn flatten(self) -> Vec<Self> {
        if let List(items) = self { items.into_iter().flat_map(Self::flatten).collect() } else { vec![self] }
    }

    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        match (self, other) {
            (Fraction(_), _) | (_, Fraction(_)) => self.number().cmp(&other.number()),
            (Integer(_) | Truth(_), _) => self.integer().cmp(&other.integer()),
            _ => self.cmp(other),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Integer(value) => value.fmt(f),
            Truth(value) => value.fmt(f),
            Character(value) => value.fmt(f),
            Tuple(parts) => parts.iter().map(i64::to_string).collect::<Vec<_>>().join(" ").fmt(f),
            _ => panic!("{self:?} is no key or optimum"),
        }
    }
}

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The cells from one corner to the other, in rising order.
pub fn cells_between(a: &[i64], b: &[i64]) -> Vec<Cell> {
    a.iter().zip(b).fold(vec![vec![]], |cells: Vec<Cell>, (&a, &b)| {
        cells.iter().flat_map(|cell| (a.min(b)..=a.max(b)).map(move |v| [cell, &[v][..]].concat())).collect()
    })
}

pub fn apply(name: &str, operands: &[Value]) -> Result<Value, Fault> {
    let tuple = |parts: Vec<Result<i64, Fault>>| parts.into_iter().collect::<Result<_, _>>().map(Tuple);
    Ok(match (name, operands) {
        ("==", [a, b]) => Truth(a.compare(b).is_eq()),
        ("!=", [a, b]) => Truth(a.compare(b).is_ne()),
        ("<", [a, b]) => Truth(a.compare(b).is_lt()),
        ("<=", [a, b]) => Truth(a.compare(b).is_le()),
        (">", [a, b]) => Truth(a.compare(b).is_gt()),
        (">=", [a, b]) => Truth(a.compare(b).is_ge()),
        ("in", [a, List(items)]) => Truth(items.iter().any(|item| a.compare(item).is_eq())),
        ("not", [a]) => Truth(!a.is_true()),
        ("tuple", _) => Tuple(operands.iter().map(Value::integer).collect()),
        ("list", _) => List(operands.to_vec()),
        ("..", [a, b]) => List((a.integer()..=b.integer()).map(Integer).collect()),
        ("box", [a, b]) => List(cells_between(&a.parts(), &b.parts()).iter().map(|c| Value::of_cell(c)).collect()),
        ("edge", [a, b]) => Value::edge(&a.parts(), &b.parts()),
        ("item", [List(items), i]) => nth(items, i)?,
        ("item", [Tuple(parts), i]) => Integer(nth(parts, i)?),
        ("ord", [Character(c)]) => Integer(*c as i64),
        ("negate", [a]) => apply("*", &[a.clone(), Integer(-1)])?,
        ("+" | "-", [Tuple(a), Tuple(b)]) => tuple(a.iter().zip(b).map(|(&a, &b)| integers(name, a, b)).collect())?,
        ("*", [Tuple(a), k] | [k, Tuple(a)]) => tuple(a.iter().map(|&a| integers("*", a, k.integer())).collect())?,
        ("/", [a, b]) | (_, [a @ Fraction(_), b] | [a, b @ Fraction(_)]) => fractions(name, a.number(), b.number())?,
        ("abs", [a]) => Integer(a.integer().checked_abs().ok_or(OVERFLOW)?),
        ("sign", [a]) => Integer(a.integer().signum()),
        (_, [a, b]) => Integer(integers(name, a.integer(), b.integer())?),
        _ => panic!("cannot apply {name} to {operands:?}"),
    })
}

fn nth<T: Clone>(items: &[T], position: &Value) -> Result<T, Fault> {
    usize::try_from(position.integer() - 1).ok().and_then(|index| items.get(index)).cloned().ok_or(INDEX)
}

fn integers(name: &str, a: i64, b: i64) -> Result<i64, Fault> {
    let (a, b) = (i128::from(a), i128::from(b));
    let remainder = || (a % b + b) % b;
    let wide = match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" | "%" if b == 0 => return Err(DIVISION_BY_ZERO),
        "//" => (a - remainder()) / b,
        "%" => remainder(),
        "^" => a.checked_pow(b.try_into().unwrap()).ok_or(OVERFLOW)?,
        "min" => a.min(b),
        "max" => a.max(b),
        "gcd" => gcd(a, b),
        "xor" => a ^ b,
        "bit_and" => a & b,
        "bit_or" => a | b,
        _ => panic!("no function {name}"),
    };
    wide.try_into().map_err(|_| OVERFLOW)
}

fn fractions(name: &str, a: RBig, b: RBig) -> Result<Value, Fault> {
    Ok(Fraction(match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if b.is_zero() => return Err(DIVISION_BY_ZERO),
        "/" => a / b,
        _ => panic!("no function {name} of fractions"),
    }))
}
