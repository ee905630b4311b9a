//! Arithmetic in a `print` that meets a residue.

use dashu_base::{BitTest, Sign, UnsignedAbs};

use super::arithmetic::failure;
use super::evaluate::unavailable;
use super::{Arithmetic, Evaluator, Expr, Function, Op, Type, Value};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::number::Modulus;

impl Value {
    /// The residue of a number; a fraction at `span` may have none.
    #[inline]
    pub fn residue(&self, modulus: Modulus, span: Span) -> Fallible<u64> {
        match self {
            Self::Big(number) => modulus.of_fraction(number).ok_or_else(|| {
                let denominator = Self::number(number.denominator().clone().into());
                no_inverse(&denominator.show(&Type::Integer), modulus, span)
            }),
            _ => Ok(modulus.of(self.as_integer().unwrap_or(0))),
        }
    }
}

#[cold]
fn no_inverse(divisor: &str, modulus: Modulus, span: Span) -> Diagnostic {
    let modulus = modulus.get();
    Diagnostic::new(Code::NoInverse, format!("{divisor} has no inverse modulo {modulus}"))
        .at(span, format!("this divides by {divisor}, which shares a factor with {modulus}"))
        .help(format!("leave out `mod` and reduce the exact result in `print`, as in `count / 2 % {modulus}`"))
}

impl Evaluator<'_> {
    /// The value modulo the modulus. Sums, products, powers and binomials of integers are reduced as they go, and
    /// never built.
    pub(super) fn residue(&mut self, expr: &Expr) -> Fallible<u64> {
        let modulus = self.results.as_ref().and_then(|results| results.modulus).ok_or_else(|| unavailable(expr))?;
        let in_ring = |operator: &Arithmetic| match operator {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply => expr.ty != Type::Fraction,
            _ => expr.ty == Type::Residue,
        };

        match &expr.op {
            Op::Negate => Ok(modulus.subtract(0, self.residue(&expr.args[0])?)),
            Op::If => {
                let branch = if self.condition(&expr.args[0])? { 1 } else { 2 };
                self.residue(&expr.args[branch])
            }
            Op::Arithmetic(Arithmetic::Power) => {
                let exponent = self.operand(&expr.args[1])?;
                let times = exponent.to_integer();
                if times.sign() == Sign::Negative {
                    return Err(failure(Arithmetic::Power, &self.operand(&expr.args[0])?, &exponent, expr.span));
                }

                let (times, mut power) = (times.unsigned_abs(), modulus.of(1));
                // A fraction to the power 0 is 1, even where it has no residue.
                let base = if times.is_zero() && expr.args[0].ty == Type::Fraction {
                    self.operand(&expr.args[0]).map(|_| 0)?
                } else {
                    self.residue(&expr.args[0])?
                };
                for bit in (0..times.bit_len()).rev() {
                    self.tick(4)?;
                    power = modulus.multiply(power, power);
                    power = if times.bit(bit) { modulus.multiply(power, base) } else { power };
                }
                Ok(power)
            }
            Op::Call(Function::Binomial | Function::Factorial) => self.counting_residue(expr, modulus),
            Op::Call(function @ (Function::Sum | Function::Product)) if expr.ty != Type::Fraction => {
                self.list_residue(*function, &expr.args[0], modulus)
            }
            Op::Arithmetic(_) | Op::Chain(_) if expr.operators().iter().all(in_ring) => self.ring_chain(expr, modulus),
            // A fraction such as `1 / 3 ^ n` is reduced part by part, so that it is never built. Where the parts
            // have no inverse, the fraction in lowest terms may have one.
            Op::Arithmetic(Arithmetic::Divide | Arithmetic::Multiply)
                if modulus.get() > 1
                    && let Ok(residue) = self.ring_chain(expr, modulus) =>
            {
                Ok(residue)
            }
            _ => self.operand(expr)?.residue(modulus, expr.span),
        }
    }

    /// The `sum` or `product` of the residues of a list's elements.
    fn list_residue(&mut self, function: Function, list: &Expr, modulus: Modulus) -> Fallible<u64> {
        let Value::List(values) = self.whole_operand(&with_reduced_elements(list))? else {
            return Err(unavailable(list));
        };
        self.run_through(values.len(), list.span)?;

        let (neutral, combine): (_, fn(_, _, _) -> _) =
            if function == Function::Sum { (0, Modulus::add) } else { (modulus.of(1), Modulus::multiply) };
        values
            .iter()
            .try_fold(neutral, |result, value| Ok(combine(modulus, result, value.residue(modulus, list.span)?)))
    }

    /// Applies each operator to the residues of its operands. A division multiplies by the inverse.
    fn ring_chain(&mut self, expr: &Expr, modulus: Modulus) -> Fallible<u64> {
        let mut result = self.residue(&expr.args[0])?;
        for (operator, arg) in expr.operators().iter().zip(&expr.args[1..]) {
            let operand = self.residue(arg)?;
            result = match operator {
                Arithmetic::Add => modulus.add(result, operand),
                Arithmetic::Subtract => modulus.subtract(result, operand),
                Arithmetic::Multiply => modulus.multiply(result, operand),
                _ if arg.ty != Type::Residue
                    && operand == 0
                    && arg.op != Op::Call(Function::Factorial)
                    && self.operand(arg).is_ok_and(|value| value == Value::Int(0)) =>
                {
                    return Err(failure(*operator, &Value::Int(result as i64), &Value::Int(0), expr.span));
                }
                _ => {
                    let inverse =
                        modulus.inverse(operand).ok_or_else(|| no_inverse(&operand.to_string(), modulus, expr.span))?;
                    modulus.multiply(result, inverse)
                }
            };
        }
        Ok(result)
    }
}

/// The list with each element that is written in it taken as a residue, so that it is never built in full.
fn with_reduced_elements(list: &Expr) -> Expr {
    let mut args = list.args.clone();
    let elements = match list.op {
        Op::List => 0..args.len(),
        Op::Comprehension(_) => args.len() - 1..args.len(),
        Op::Groups(_) => 0..1,
        _ => return list.clone(),
    };
    for element in &mut args[elements] {
        *element = Expr::new(Op::Chain([].into()), vec![element.clone()], Type::Residue, element.span);
    }
    list.with_args(args)
}
