//! The terms of a spec as numbers: exact, and beyond those modulo a prime.

use dashu_ratio::RBig;

use super::ansatz::{Residues, fields};
use super::finder::residues_of;
use crate::bind::puzzle::Puzzle;
use crate::check::rules::Rules;
use crate::diagnostic::{Class, Code, Diagnostic, Fallible};
use crate::expr::{Arithmetic, Expr, Op, Outcome, Reads};
use crate::host::{Budget, Reservation};
use crate::number::Ring;
use crate::solve::Solver;
use crate::solve::sequence::{Failure, Printed, Sequence};

/// The terms so far, from the value `first` on.
pub(super) struct Source<'a> {
    sequence: Sequence<'a>,
    solver: Solver<'a>,
    first: i64,
    /// How many terms the range has.
    pub most: usize,
    pub exact: Vec<RBig>,
    /// The terms after those, modulo the prime of `field`.
    further: Vec<u32>,
    field: Ring,
    memory: Reservation,
}

/// How the one printed number depends on the results.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dependence {
    Constant,
    /// It is a multiple of `count`, plus a constant.
    Linear,
    /// It is a rational function of `count` and totals, and so its residue follows from theirs.
    Rational,
}

impl<'a> Source<'a> {
    pub fn new(sequence: Sequence<'a>, first: i64, last: i64, solver: Solver<'a>) -> Self {
        let most = usize::try_from((i128::from(last) - i128::from(first) + 1).max(0)).unwrap_or(usize::MAX);
        let field = fields(solver.budget).next().expect("there are primes");
        let memory = solver.budget.empty_reservation("the terms");
        Self { sequence, solver, first, most, exact: Vec::new(), further: Vec::new(), field, memory }
    }

    pub fn len(&self) -> usize {
        self.exact.len() + self.further.len()
    }

    /// Computes exact terms until there are `count`, and returns whether the limits allowed that.
    pub fn fetch_exact(&mut self, count: usize, budget: &Budget) -> Result<bool, Failure> {
        self.fetch(self.exact.len(), count, false, budget)
    }

    /// The same for terms that need only be known modulo the prime.
    pub fn fetch_residues(&mut self, count: usize, budget: &Budget) -> Result<bool, Failure> {
        self.fetch(self.len(), count, true, budget)
    }

    fn fetch(&mut self, from: usize, count: usize, is_modular: bool, budget: &Budget) -> Result<bool, Failure> {
        let (first, modulus) = (self.first, self.field.modulus);
        let adapt = |puzzle: &mut Puzzle| {
            if is_modular && puzzle.modulus.is_none() && dependence(&puzzle.rules).is_some() {
                puzzle.modulus = Some(modulus);
            }
        };
        let values = (from..count.min(self.most)).map(move |place| first + place as i64);
        let mut terms = self.sequence.terms(values, Solver { budget, ..self.solver }).adapted(&adapt);
        loop {
            let printed = match terms.next_term() {
                Ok(Some(printed)) => printed,
                Ok(None) => return Ok(true),
                Err(failure) if is_a_limit(&failure.errors[0]) => return Ok(false),
                // A division may fail only modulo the prime.
                Err(_) if is_modular => return Ok(false),
                Err(failure) => return Err(failure),
            };
            let term = number(&printed).map_err(|error| Failure::at(printed.value, error))?;
            if is_modular {
                let Some(residue) = modulus.of_fraction(&term) else { return Ok(false) };
                self.further.push(residue as u32);
            } else if self.memory.grow(64 + printed.printout.lines[0][0].len() as u64).is_ok() {
                self.exact.push(term);
                self.further.drain(..self.further.len().min(1));
            } else {
                return Ok(false);
            }
        }
    }

    /// All the terms modulo one prime.
    pub fn residues(&self, budget: &Budget) -> Fallible<Residues> {
        let mut residues = residues_of(&self.exact, budget)?;
        if residues.field.modulus == self.field.modulus {
            residues.terms.extend(&self.further);
        }
        Ok(residues)
    }
}

/// Whether the error only ends the search. A cancellation ends the run.
pub(super) fn is_a_limit(error: &Diagnostic) -> bool {
    error.code.class() == Class::Limit && error.code != Code::Cancelled
}

/// The one integer or fraction that was printed.
pub(super) fn number(printed: &Printed) -> Fallible<RBig> {
    let items: Vec<_> = printed.printout.lines.iter().flatten().collect();
    let found = match items[..] {
        [item] if printed.printout.lines.len() == 1 => match parse(item) {
            Some(number) => return Ok(number),
            None => format!("`{}`", crate::diagnostic::printable(item, 40)),
        },
        _ => format!("{} items in {} lines", items.len(), printed.printout.lines.len()),
    };
    let message =
        format!("a formula needs one number for each value, but for {} the spec prints {found}", printed.value);
    Err(Diagnostic::new(Code::Usage, message)
        .help("print one integer or fraction, such as `count` or one column of a triangle"))
}

/// It takes only what a number prints as.
fn parse(text: &str) -> Option<RBig> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let size = text.strip_prefix('-').unwrap_or(text);
    let (above, below) = size.split_once('/').unwrap_or((size, "1"));
    (is_digits(above) && is_digits(below) && !below.starts_with('0')).then(|| text.parse().ok())?
}

/// Gives `None` unless the rules print one item, in which results meet nothing but the four operations and powers.
pub(super) fn dependence(rules: &Rules) -> Option<Dependence> {
    let [print] = &rules.prints[..] else { return None };
    let [item] = &print.items[..] else { return None };
    (print.key.is_none() && print.loops.is_empty() && print.condition.is_true() && item.size < 1_000).then_some(())?;
    dependence_of(item)
}

fn dependence_of(expr: &Expr) -> Option<Dependence> {
    use Dependence::{Constant, Linear, Rational};
    match expr.op {
        _ if !expr.reads.contains(Reads::OUTCOME) => Some(Constant),
        Op::Outcome(Outcome::Count) => Some(Linear),
        Op::Outcome(Outcome::Total(_)) => Some(Rational),
        Op::Negate => dependence_of(&expr.args[0]),
        Op::Arithmetic(_) | Op::Chain(_) => {
            let mut links = expr.operators().iter().zip(&expr.args[1..]);
            links.try_fold(dependence_of(&expr.args[0])?, |left, (operator, right)| {
                match (operator, left, dependence_of(right)?) {
                    (_, Constant, Constant) => Some(Constant),
                    (Arithmetic::Add | Arithmetic::Subtract, _, right) => Some(left.max(right)),
                    (Arithmetic::Multiply, Constant, only)
                    | (Arithmetic::Multiply | Arithmetic::Divide, only, Constant) => Some(only),
                    (Arithmetic::Multiply | Arithmetic::Divide, ..) | (Arithmetic::Power, _, Constant) => {
                        Some(Rational)
                    }
                    _ => None,
                }
            })
        }
        _ => None,
    }
}
