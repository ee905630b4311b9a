//! The operators and functions that need nothing but their operands.

use dashu_base::{Abs, BitTest};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::grid::cells_between;
use super::value::Value::{Character, Fraction, Integer, List, Residue, Truth, Tuple};
use super::value::{DIVISION_BY_ZERO, Fault, INDEX, UNKNOWN, Value};

const DOMAIN: Fault = "ways::domain";

/// A track that is squared on every move would fill the memory, so enumeration gives up on longer numbers.
const MOST_BITS: usize = 4_096;

pub fn apply(name: &str, operands: &[Value]) -> Result<Value, Fault> {
    Ok(match (name, operands) {
        ("==", [a, b]) => Truth(a == b),
        ("!=", [a, b]) => Truth(a != b),
        ("<", [a, b]) => Truth(a < b),
        ("<=", [a, b]) => Truth(a <= b),
        (">", [a, b]) => Truth(a > b),
        (">=", [a, b]) => Truth(a >= b),
        ("min", [a, b]) => a.min(b).clone().counted(),
        ("max", [a, b]) => a.max(b).clone().counted(),
        ("not", [a]) => Truth(!a.is_true()),
        ("ord", [Character(c)]) => Value::of(*c as u32),

        ("tuple", _) => Tuple(operands.iter().cloned().map(Value::counted).collect()),
        ("list", _) => List(operands.to_vec()),
        ("..", [a, b]) => List((a.integer()..=b.integer()).map(Value::of).collect()),
        ("box", [a, b]) => List(cells_between(&a.parts(), &b.parts()).iter().map(|c| Value::of_cell(c)).collect()),
        ("edge", [a, b]) => Value::edge(&a.parts(), &b.parts()),
        ("in", [a, List(items)]) => Truth(items.contains(a)),
        ("index", [List(items), a]) => Value::of(items.iter().position(|item| item == a).map_or(0, |place| place + 1)),
        ("item", [List(items) | Tuple(items), position]) => {
            usize::try_from(position.whole() - 1).ok().and_then(|index| items.get(index)).ok_or(INDEX)?.clone()
        }
        ("+", [List(a), List(b)]) => List([&a[..], b].concat()),
        (_, [List(items)]) => of_list(name, items)?,

        ("negate", [a]) => apply("*", &[a.clone(), Value::of(-1)])?,
        ("+" | "-", [Tuple(a), Tuple(b)]) => by_parts(name, a.iter().zip(b))?,
        ("*", [Tuple(a), k] | [k, Tuple(a)]) => by_parts(name, a.iter().map(|part| (part, k)))?,
        ("+" | "-" | "*", [a @ Residue(_), b] | [a, b @ Residue(_)]) => {
            Residue(fractions(name, a.number(), b.number())?)
        }
        ("/", [a, b]) | (_, [a @ Fraction(_), b] | [a, b @ Fraction(_)]) => {
            Value::of_number(fractions(name, a.number(), b.number())?)
        }
        (_, [a]) => Integer(of_integer(name, a.whole())?),
        (_, [a, b]) => Integer(integers(name, a.whole(), b.whole())?),
        _ => panic!("cannot apply {name} to {operands:?}"),
    })
}

fn by_parts<'a>(name: &str, pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Result<Value, Fault> {
    pairs.map(|(a, b)| apply(name, &[a.clone(), b.clone()])).collect::<Result<_, _>>().map(Tuple)
}

fn of_list(name: &str, items: &[Value]) -> Result<Value, Fault> {
    let fold = |operator, first| items.iter().try_fold(first, |so_far, item| apply(operator, &[so_far, item.clone()]));
    Ok(match name {
        "len" => Value::of(items.len()),
        "sum" => fold("+", Value::of(0))?,
        "product" => fold("*", Value::of(1))?,
        "min" => items.iter().min().ok_or(UNKNOWN)?.clone(),
        "max" => items.iter().max().ok_or(UNKNOWN)?.clone(),
        "any" => Truth(items.iter().any(Value::is_true)),
        "all" => Truth(items.iter().all(Value::is_true)),
        "reverse" => List(items.iter().rev().cloned().collect()),
        "sort" => {
            let mut sorted = items.to_vec();
            sorted.sort();
            List(sorted)
        }
        _ => panic!("no function {name} of a list"),
    })
}

fn of_integer(name: &str, a: IBig) -> Result<IBig, Fault> {
    Ok(match name {
        "abs" => a.abs(),
        "sign" => a.signum(),
        "factorial" if a < IBig::ZERO => return Err(DOMAIN),
        "factorial" => falling(&a, &a),
        "isqrt" if a < IBig::ZERO => return Err(DOMAIN),
        "isqrt" => (0..=a.bit_len() / 2).rev().fold(IBig::ZERO, |root, bit| {
            let higher = &root + (IBig::ONE << bit);
            if &higher * &higher <= a { higher } else { root }
        }),
        _ => panic!("no function {name} of an integer"),
    })
}

/// The product of so many factors, from `top` down.
fn falling(top: &IBig, factors: &IBig) -> IBig {
    (0..u32::try_from(factors).unwrap()).map(|less| top - less).product()
}

pub fn gcd(a: IBig, b: IBig) -> IBig {
    if b.is_zero() { a.abs() } else { gcd(b.clone(), a % b) }
}

fn integers(name: &str, a: IBig, b: IBig) -> Result<IBig, Fault> {
    let remainder = || (&a % &b + &b) % &b;
    let result = match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" | "%" if b.is_zero() => return Err(DIVISION_BY_ZERO),
        "//" => (&a - remainder()) / &b,
        "%" => remainder(),
        "^" if b < IBig::ZERO => return Err(DOMAIN),
        "^" => a.pow(usize::try_from(b).ok().filter(|times| *times <= MOST_BITS).ok_or(UNKNOWN)?),
        "gcd" => gcd(a, b),
        "xor" => a ^ b,
        "bit_and" => a & b,
        "bit_or" => a | b,
        "binomial" if b < IBig::ZERO || b > a => IBig::ZERO,
        "binomial" => falling(&a, &b) / falling(&b, &b),
        "valuation" if a.is_zero() || b < IBig::from(2) => return Err(DOMAIN),
        "valuation" => (1..=a.bit_len() + 1).take_while(|&times| (&a % b.pow(times)).is_zero()).count().into(),
        _ => panic!("no function {name}"),
    };
    if result.bit_len() > MOST_BITS { Err(UNKNOWN) } else { Ok(result) }
}

fn fractions(name: &str, a: RBig, b: RBig) -> Result<RBig, Fault> {
    Ok(match name {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if b.is_zero() => return Err(DIVISION_BY_ZERO),
        "/" => a / b,
        _ => panic!("no function {name} of fractions"),
    })
}
