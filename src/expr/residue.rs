//! Arithmetic in a `print` that meets a residue.

use dashu_base::{BitTest, Sign, UnsignedAbs};

use super::arithmetic::failure;
use super::evaluate::unavailable;
use super::{Arithmetic, Evaluator, Expr, Op, Type, Value};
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
    /// The value modulo the modulus. Sums, products and powers of integers are reduced as they go, never built.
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
                let times = exponent.to_fraction().numerator().clone();
                if times.sign() == Sign::Negative {
                    return Err(failure(Arithmetic::Power, &self.operand(&expr.args[0])?, &exponent, expr.span));
                }

                let (times, mut power) = (times.unsigned_abs(), modulus.of(1));
                let base = if times.is_zero() {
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
