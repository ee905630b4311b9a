//! Values, their order, and how they print. Numbers have any size.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

/// Coordinates are wider than the product's, so that a move can pass the end of 64 bits.
pub type Cell = Vec<i128>;

#[derive(Clone, Debug)]
pub enum Value {
    /// What `best` and `first` are without paths.
    Nothing,
    Integer(IBig),
    Truth(bool),
    Character(char),
    /// Never a whole number.
    Fraction(RBig),
    /// A result under `mod`. It stays exact until it is printed.
    Residue(RBig),
    Text(String),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    Edge(Cell, Cell),
}
use Value::{Character, Edge, Fraction, Integer, List, Nothing, Residue, Text, Truth, Tuple};

/// The code of an error.
pub type Fault = &'static str;
pub const NO_INVERSE: Fault = "ways::no_inverse";
pub const OVERFLOW: Fault = "ways::overflow";
pub const DIVISION_BY_ZERO: Fault = "ways::division_by_zero";
pub const INDEX: Fault = "ways::index";
pub const INFINITE: Fault = "ways::infinite_paths";
pub const UNBOUNDED: Fault = "ways::unbounded_optimum";
/// Enumeration cannot tell what is right.
pub const UNKNOWN: Fault = "unknown";

impl Value {
    pub fn of(integer: impl Into<IBig>) -> Self {
        Integer(integer.into())
    }

    pub fn of_number(number: RBig) -> Self {
        if number.is_int() { Integer(number.into_parts().0) } else { Fraction(number) }
    }

    pub fn of_cell(cell: &[i128]) -> Self {
        if let [only] = cell { Self::of(*only) } else { Tuple(cell.iter().map(|&at| Self::of(at)).collect()) }
    }

    pub fn edge(a: &[i128], b: &[i128]) -> Self {
        Edge(a.min(b).to_vec(), a.max(b).to_vec())
    }

    pub fn whole(&self) -> IBig {
        match self {
            Integer(value) => value.clone(),
            Truth(value) => (*value).into(),
            _ => panic!("{self:?} is no integer"),
        }
    }

    /// An integer that is a coordinate, a length or a position.
    pub fn integer(&self) -> i128 {
        self.whole().try_into().unwrap()
    }

    pub fn number(&self) -> RBig {
        if let Fraction(value) | Residue(value) = self { value.clone() } else { self.whole().into() }
    }

    /// A truth value as 0 or 1, and any other as it is.
    pub fn counted(self) -> Self {
        if let Truth(holds) = self { Self::of(holds) } else { self }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Truth(true))
    }

    /// A tuple's parts, or an integer as the only part.
    pub fn parts(&self) -> Cell {
        if let Tuple(parts) = self { parts.iter().map(Self::integer).collect() } else { vec![self.integer()] }
    }

    pub fn elements(self) -> Vec<Self> {
        if let List(items) = self { items } else { panic!("{self:?} is no list") }
    }

    /// The elements of lists at any depth; any other value is its own only element.
    pub fn flatten(self) -> Vec<Self> {
        if let List(items) = self { items.into_iter().flat_map(Self::flatten).collect() } else { vec![self] }
    }

    /// Whether the product can hold it outside a `print`.
    pub fn fits_64_bits(&self) -> bool {
        match self {
            Integer(value) => i64::try_from(value).is_ok(),
            Fraction(value) => i64::try_from(value.numerator()).is_ok() && i64::try_from(value.denominator()).is_ok(),
            Tuple(parts) => parts.iter().all(Self::fits_64_bits),
            _ => true,
        }
    }

    /// As it prints.
    pub fn show(&self, modulus: Option<i128>) -> Result<String, Fault> {
        Ok(match self {
            Nothing => "none".into(),
            Integer(_) | Fraction(_) => self.number().to_string(),
            Truth(value) => value.to_string(),
            Character(value) => value.to_string(),
            Residue(exact) => residue(exact, modulus.unwrap()).ok_or(UNKNOWN)?.to_string(),
            Text(text) => text.clone(),
            Tuple(parts) | List(parts) => {
                parts.iter().map(|part| part.show(modulus)).collect::<Result<Vec<_>, _>>()?.join(" ")
            }
            Edge(..) => panic!("an edge does not print"),
        })
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Integer(a), Integer(b)) => a.cmp(b),
            (Character(a), Character(b)) => a.cmp(b),
            (Tuple(a), Tuple(b)) | (List(a), List(b)) => a.cmp(b),
            (Edge(a, b), Edge(c, d)) => (a, b).cmp(&(c, d)),
            (Integer(_) | Truth(_) | Fraction(_), Integer(_) | Truth(_) | Fraction(_)) => {
                self.number().cmp(&other.number())
            }
            // Only two expressions that are told apart hold values of different kinds.
            _ => format!("{self:?}").cmp(&format!("{other:?}")),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// `None` if the denominator has no inverse.
pub fn residue(exact: &RBig, modulus: i128) -> Option<i128> {
    let reduce = |value: IBig| i128::try_from(value % IBig::from(modulus)).unwrap().rem_euclid(modulus);
    let (mut a, mut b) = ((modulus, 0), (reduce(exact.denominator().clone().into()), 1));
    // Euclid's algorithm; each pair is a remainder and the multiple of the denominator that gives it.
    while b.0 != 0 {
        (a, b) = (b, (a.0 % b.0, a.1 - a.0 / b.0 * b.1));
    }
    (a.0 == 1).then(|| (reduce(exact.numerator().clone()) * a.1).rem_euclid(modulus))
}
