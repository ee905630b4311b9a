//! `binomial`, `factorial` and `valuation`: in 64 bits, at any size, and modulo the modulus.

use std::f64::consts::{E, LOG10_2};

use dashu_base::{EstimatedLog2, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::arithmetic::{MAX_DIGITS, overflow, too_many_digits};
use super::evaluate::unavailable;
use super::{Evaluator, Expr, Function, Op, Type, Value};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::number::long::combinatorics;
use crate::number::{Modulus, OnDemand};

pub(super) fn factorial(number: i64, call: &Expr) -> Fallible<i64> {
    if number < 0 {
        return Err(negative_factorial(&Value::Int(number), call));
    }
    (1..=number).try_fold(1, i64::checked_mul).ok_or_else(|| overflow(&format!("factorial({number})"), call.span))
}

pub(super) fn binomial(all: i64, chosen: i64, call: &Expr) -> Fallible<i64> {
    if !(0..=all).contains(&chosen) {
        return Ok(0);
    }
    // These binomials rise, so the first that is too large ends the loop.
    let next = |ways: i64, k: i64| (i128::from(ways) * i128::from(all - k) / i128::from(k + 1)).try_into().ok();
    let ways = (0..chosen.min(all - chosen)).try_fold(1, next);
    ways.ok_or_else(|| overflow(&format!("binomial({all}, {chosen})"), call.span))
}

pub(super) fn valuation(mut number: i64, base: i64, call: &Expr) -> Fallible<i64> {
    if number == 0 || base < 2 {
        return Err(no_valuation(&Value::Int(number), &Value::Int(base), call));
    }
    let mut times = 0;
    while number % base == 0 {
        (number, times) = (number / base, times + 1);
    }
    Ok(times)
}

#[cold]
fn negative_factorial(number: &Value, call: &Expr) -> Diagnostic {
    Diagnostic::new(Code::Domain, "a negative number has no factorial")
        .at(call.span, format!("this is factorial({})", number.show(&Type::Integer)))
        .help("test the sign first; `binomial(n, k)` needs no test, since it is 0 unless `0 <= k <= n`")
}

#[cold]
fn no_valuation(number: &Value, base: &Value, call: &Expr) -> Diagnostic {
    let (message, help) = if *base < Value::Int(2) {
        ("`valuation` counts the factors of a number that is 2 or more", "the factor comes second: `valuation(x, 2)`")
    } else {
        ("0 can be divided without end, so it has no valuation", "test first: `if x == 0 then 0 else valuation(x, p)`")
    };
    let shown = format!("this is valuation({}, {})", number.show(&Type::Integer), base.show(&Type::Integer));
    Diagnostic::new(Code::Domain, message).at(call.span, shown).help(help)
}

/// A `factorial` or `binomial` whose arguments are known.
enum Counting {
    Zero,
    Factorial(UBig),
    /// `chosen` is at most half of `all`.
    Binomial {
        all: UBig,
        chosen: UBig,
    },
}

impl Counting {
    fn of(args: &[Value], call: &Expr) -> Fallible<Self> {
        match &args.iter().map(Value::to_integer).collect::<Vec<_>>()[..] {
            [number] if *number < IBig::ZERO => Err(negative_factorial(&args[0], call)),
            [number] => Ok(Self::Factorial(number.unsigned_abs())),
            [all, chosen] if IBig::ZERO <= *chosen && chosen <= all => {
                Ok(Self::Binomial { all: all.unsigned_abs(), chosen: chosen.min(&(all - chosen)).unsigned_abs() })
            }
            _ => Ok(Self::Zero),
        }
    }

    /// How many factors it has, and about how many digits, by Stirling's formula.
    fn size(&self) -> (f64, f64) {
        let (float, log) =
            (|number: &UBig| number.to_f64().value(), |number: &UBig| f64::from(number.log2_est()) * LOG10_2);
        match self {
            Self::Factorial(number) if !number.is_zero() => (float(number), float(number) * (log(number) - E.log10())),
            Self::Binomial { all, chosen } if !chosen.is_zero() => {
                let share = 10_f64.powf(log(chosen) - log(all)).max(f64::EPSILON);
                let of_the_rest = (1.0 - 1.0 / share) * (-share).ln_1p() * E.log10();
                (float(chosen), float(chosen) * (log(all) - log(chosen) + of_the_rest))
            }
            _ => (0.0, 0.0),
        }
    }
}

impl Evaluator<'_> {
    /// A call of one of the three in a result.
    pub(super) fn of_any_size(&mut self, args: &[Value], call: &Expr) -> Fallible<Value> {
        let meter = &mut self.budget.meter();
        if let (Op::Call(Function::Valuation), [number, base]) = (&call.op, args) {
            if *number == Value::Int(0) || *base < Value::Int(2) {
                return Err(no_valuation(number, base, call));
            }
            return Ok(Value::Int(combinatorics::valuation(&number.to_integer(), &base.to_integer(), meter)?.0));
        }

        let counting = Counting::of(args, call)?;
        let (factors, digits) = counting.size();
        if digits > MAX_DIGITS {
            return Err(too_many_digits(digits, call.span));
        }
        let exact = match counting {
            Counting::Zero => IBig::ZERO,
            Counting::Factorial(_) => combinatorics::factorial(factors as usize, meter)?,
            Counting::Binomial { all, .. } => combinatorics::binomial(&all, factors as usize, &self.budget)?,
        };
        Ok(Value::number(exact.into()))
    }

    /// The residue of a `factorial` or `binomial`, which is never built.
    pub(super) fn counting_residue(&mut self, call: &Expr, modulus: Modulus) -> Fallible<u64> {
        let counting = Counting::of(&self.operands(&call.args)?, call)?;
        let results = self.results.as_mut().ok_or_else(|| unavailable(call))?;
        let tables = results.factorials.get_or_insert_with(|| Box::new(OnDemand::new(modulus, &self.budget)));
        let residue = match counting {
            Counting::Zero => Ok(0),
            Counting::Factorial(number) => tables.factorial(&number),
            Counting::Binomial { all, chosen } => tables.binomial(&all, &chosen),
        };
        residue.map_err(|limit| limit.at(call.span, "while this is worked out"))
    }
}
