//! The range of each operation that evaluates all of its arguments.

use super::interval::INFINITY;
use super::ranges::squared;
use super::{Arithmetic, Expr, Function, Interval, List, Op, Region, Type, Value};

/// The largest `n` for which `factorial(n)` fits 64 bits, and the largest for which every `binomial(n, k)` does.
const LAST_FACTORIAL: i64 = 20;
const LAST_BINOMIAL_ROW: i64 = 66;

/// The range of the node, whose arguments `operands` bound. Sets `fails` unless the operation is sure to have a value.
pub(super) fn of_operation(expr: &Expr, operands: &[Interval], fails: &mut bool) -> Interval {
    let args = &expr.args[..];
    let hull = || operands.iter().fold(Interval::EMPTY, |hull, range| hull.hull(*range));
    let cells = || {
        let (low, high) = operands.iter().map(|range| (range.low, range.high)).unzip();
        Region { low, high }
    };
    let mut apply = |left: Interval, operator, right: Interval| {
        let (range, failure) = left.apply(operator, right);
        *fails |= failure || (range.low == i64::MIN && left.gives_the_least_anew(operator, right));
        range
    };

    match &expr.op {
        Op::Negate => apply(Interval::point(0), Arithmetic::Subtract, operands[0]),
        Op::Arithmetic(_) | Op::Chain(_) if matches!(expr.ty, Type::List(_)) => hull(),
        // A fraction between two integers may be tiny, and its denominator may overflow.
        Op::Arithmetic(_) | Op::Chain(_) if args.iter().any(|arg| arg.ty == Type::Fraction) => match expr.op {
            Op::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply)) => {
                let range = apply(operands[0], operator, operands[1]);
                *fails = true;
                range
            }
            _ => {
                *fails = true;
                Interval::ALL
            }
        },
        Op::Chain(operators) if operators.contains(&Arithmetic::Divide) => {
            *fails = true;
            Interval::ALL
        }
        Op::Arithmetic(_) | Op::Chain(_) => {
            let steps = expr.operators().iter().zip(&operands[1..]);
            let range = steps.fold(operands[0], |left, (operator, right)| apply(left, *operator, *right));
            if squared(expr).is_some() { range.intersection(Interval::new(0, i64::MAX)) } else { range }
        }

        Op::Compare(comparison) if args.iter().all(|arg| arg.ty.is_scalar() || arg.ty == Type::Fraction) => {
            operands[0].compare(*comparison, operands[1])
        }
        Op::Not => apply(Interval::point(1), Arithmetic::Subtract, operands[0]),

        Op::Layer(layer) => {
            let cells = cells();
            *fails |= !cells.is_empty() && layer.region.intersection(&cells) != cells;
            cells
                .single()
                .and_then(|cell| layer.get(cell))
                .map_or(Interval::new(layer.bounds.0, layer.bounds.1), Interval::point)
        }
        Op::Member(set) => match cells() {
            ref cells if let Some(cell) = cells.single() => Interval::point(set.contains(cell).into()),
            cells if set.points().len() + set.boxes.len() <= 16 && set.hull_within(&cells).is_empty() => {
                Interval::point(0)
            }
            cells if set.boxes.iter().take(16).any(|part| part.intersection(&cells) == cells) => Interval::point(1),
            _ => Interval::TRUTH,
        },
        Op::Rank(set) => match cells().single() {
            Some(cell) => Interval::point(set.place(cell).map_or(0, |place| place as i64 + 1)),
            None => Interval::new(0, set.points().len() as i64),
        },

        Op::Tuple | Op::List | Op::Part(_) => hull(),
        Op::Range => Interval::clamped(operands[0].ends()[0], operands[1].ends()[1]),
        Op::Index => {
            let length = match (&args[0].ty, args[0].as_constant()) {
                (Type::Tuple(width), _) => *width as u128,
                (_, Some(Value::List(list))) => list.len(),
                _ if args[0].op == Op::List => args[0].args.len() as u128,
                _ if args[0].op == Op::Index => shortest_row(&args[0].args[0]).unwrap_or(0),
                _ => 0,
            };
            *fails |= !Interval::new(1, length.min(i64::MAX as u128) as i64).covers(operands[1]);
            match args[0].as_constant() {
                Some(Value::List(list)) if operands[1].size() <= 16 && expr.ty.is_scalar() => {
                    let places = operands[1].intersection(Interval::new(1, length.min(i64::MAX as u128) as i64));
                    let elements = (places.low..=places.high).map(|place| list.get(place as u128 - 1).as_integer());
                    let ranges = elements.map(|element| element.map_or(Interval::ALL, Interval::point));
                    ranges.reduce(Interval::hull).unwrap_or(operands[0])
                }
                _ => operands[0],
            }
        }
        Op::Call(function) => of_function(*function, args, operands, fails),
        Op::SetWith | Op::SetSize | Op::ListWith(_) => Interval::new(0, i64::MAX),
        _ => Interval::ALL,
    }
}

fn of_function(function: Function, args: &[Expr], operands: &[Interval], fails: &mut bool) -> Interval {
    let first = operands[0];
    let hull = operands.iter().fold(Interval::EMPTY, |hull, range| hull.hull(*range));
    let numbers = args.iter().all(|arg| arg.ty.is_scalar() || arg.ty == Type::Fraction);
    let both = |pick: fn(i128, i128) -> i128| {
        let ends = operands.iter().map(|range| range.ends());
        let [low, high] = ends.fold(first.ends(), |a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
        Interval::clamped(low, high)
    };
    let magnitude = hull.magnitude().min(i64::MAX as u64) as i64;

    match function {
        Function::Min if numbers => both(i128::min),
        Function::Max if numbers => both(i128::max),
        Function::Min | Function::Max => {
            *fails |= args.len() == 1;
            hull
        }
        Function::Abs | Function::Gcd => {
            *fails |= hull.low == i64::MIN;
            let [low, high] = hull.ends();
            let least = if function == Function::Abs { low.max(-high).max(0) } else { 0 };
            Interval::clamped(least, high.max(-low).max(0))
        }
        Function::Sign => Interval::new(first.low.signum(), first.high.signum()),

        Function::BitAnd
            if let Some(most) = operands.iter().filter(|range| range.low >= 0).map(|range| range.high).min() =>
        {
            Interval::new(0, most)
        }
        Function::Xor | Function::BitAnd | Function::BitOr => {
            let ones = (u64::MAX.checked_shr(magnitude.leading_zeros()).unwrap_or(0)) as i64;
            Interval::new(if hull.low >= 0 { 0 } else { -ones - 1 }, ones)
        }
        Function::Popcount if let Some(bits @ 0..) = first.single() => Interval::point(bits.count_ones().into()),
        Function::Popcount if !first.is_bounded() => Interval::new(0, i64::MAX),
        Function::Popcount => {
            Interval::new(0, if first.low >= 0 { 64 - i64::from(first.high.leading_zeros()) } else { 64 })
        }

        Function::Isqrt => {
            *fails |= first.low < 0;
            let [low, high] = first.ends().map(|end| if end == INFINITY { end } else { end.max(0).isqrt() });
            Interval::clamped(low, high)
        }
        Function::Ord => first,
        Function::Digit => {
            *fails |= !Interval::new(48, 57).covers(first);
            Interval::new(first.low.clamp(48, 57) - 48, first.high.clamp(48, 57) - 48)
        }

        Function::Position => match args[0].as_constant() {
            Some(Value::List(list)) if list.len() < 1 << 62 => Interval::new(0, list.len() as i64),
            _ => {
                *fails = true;
                Interval::new(0, i64::MAX)
            }
        },
        Function::Edge | Function::Box => hull,
        Function::Any | Function::All | Function::Numerator | Function::Denominator => Interval::ALL,
        Function::Binomial => {
            // No binomial passes 2 to the power of its first argument.
            let most = if first.high < 63 { 1 << first.high.max(0) } else { i64::MAX };
            *fails |= first.high > LAST_BINOMIAL_ROW;
            Interval::new(0, most)
        }
        Function::Factorial => {
            *fails |= !Interval::new(0, LAST_FACTORIAL).covers(first);
            Interval::new(1, if first.high > LAST_FACTORIAL { i64::MAX } else { (1..=first.high).product() })
        }
        Function::Valuation => {
            let base = operands[1].low;
            *fails |= first.contains(0) || base < 2;
            let most = first.magnitude().max(1).ilog(base.max(2).unsigned_abs());
            Interval::new(0, if first.is_bounded() { most.into() } else { i64::MAX })
        }
        Function::Sort | Function::Reverse | Function::Product | Function::Join => {
            *fails = true;
            Interval::ALL
        }
        Function::Len | Function::Sum | Function::Decimal => {
            *fails = true;
            Interval::new(if function == Function::Len || first.low >= 0 { 0 } else { i64::MIN }, i64::MAX)
        }
    }
}

/// The length of the shortest row of a constant table, unless it has too many rows to look through.
fn shortest_row(table: &Expr) -> Option<u128> {
    let Some(Value::List(rows)) = table.as_constant() else { return None };
    if let List::Rows { width, .. } = **rows {
        return Some(width as u128);
    }
    let length = |row: Value| if let Value::List(row) = row { row.len() } else { 0 };
    (rows.len() <= 1 << 14).then(|| rows.iter().map(length).min())?
}
