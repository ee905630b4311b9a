//! Takes tuples apart and drops what the ranges decide, keeping every value and every error.

use std::sync::Arc;

use super::plain_comparisons::{as_extreme, in_steps, plainer};
use super::unroll;
use super::{
    Arithmetic, CellSet, Comparison, Expr, Folder, Function, Linear, List, Memo, Op, Ranges, Reads, Type, Value,
};
use crate::number::lcm;

/// Larger nodes are not asked about their range, which keeps the work linear.
const MAX_JUDGED: u32 = 200;

impl Folder {
    /// An expression that gives the same wherever `ranges` hold.
    pub fn simplify(&mut self, expr: &Expr, ranges: &Ranges) -> Expr {
        Simplifier { folder: self, ranges, memo: Memo::default() }.simplify(expr)
    }
}

struct Simplifier<'a> {
    folder: &'a mut Folder,
    ranges: &'a Ranges,
    memo: Memo,
}

impl Simplifier<'_> {
    fn simplify(&mut self, expr: &Expr) -> Expr {
        if expr.args.is_empty() {
            return self.constant_if_certain(expr.clone());
        }
        if let Some(known) = self.memo.get(expr) {
            return known;
        }

        let new = match expr.op {
            // Inside, `here` is another cell.
            Op::Where(_) => self.folder.fold(expr),
            // Engines know a table's plain look-up by its arguments, even along an axis of one cell.
            Op::Layer(_) | Op::Member(_) | Op::Rank(_) if expr.is_of(Op::Here) || expr.is_of(Op::Next) => {
                self.constant_if_certain(expr.clone())
            }
            Op::Index if let Some(layer) = self.as_layer(expr) => self.constant_if_certain(layer),
            _ => {
                let rebuilt = expr.with_args(expr.args.iter().map(|arg| self.simplify(arg)).collect());
                let folded = self.folder.fold_node(rebuilt);
                match self.reshape(&folded) {
                    Some(reshaped) => self.simplify(&reshaped),
                    None => self.constant_if_certain(folded),
                }
            }
        };
        self.memo.set(&new, new.clone());
        self.memo.set(expr, new)
    }

    /// A look-up in a constant list of rows as one in a layer, if the cell indexes it.
    fn as_layer(&mut self, expr: &Expr) -> Option<Expr> {
        let row = &expr.args[0];
        let is_table = row.op == Op::Index && expr.ty.is_scalar() && self.folder.tables.is_some();
        let Value::List(rows) = is_table.then(|| row.args[0].as_constant())?? else { return None };
        let indices = [&row.args[1], &expr.args[1]].map(|index| self.simplify(index));
        indices.iter().all(|index| self.is_safe(index)).then_some(())?;
        self.folder.tables.as_mut()?.look_up(rows, indices, expr)
    }

    fn constant_if_certain(&self, expr: Expr) -> Expr {
        let worth_asking = expr.ty.is_scalar() && expr.size <= MAX_JUDGED && expr.as_constant().is_none();
        match worth_asking.then(|| self.ranges.certain(&expr)).flatten() {
            Some(value) => Expr::constant(Value::Int(value), expr.ty.clone(), expr.span),
            None => expr,
        }
    }

    fn is_safe(&self, expr: &Expr) -> bool {
        expr.size <= MAX_JUDGED && !self.ranges.can_fail(expr)
    }

    /// Whether it need not be evaluated: it cannot fail, or only by a sum of coordinates and registers overflowing.
    fn is_harmless(&self, expr: &Expr) -> bool {
        let plain = |part: &Expr| {
            let small = |(term, factor): &(Expr, i64)| {
                term.args.is_empty() && term.as_constant().is_none() && factor.unsigned_abs() == 1
            };
            let linear = Linear::of(part);
            part.size <= 8 && linear.constant.unsigned_abs() < 1 << 32 && linear.terms.iter().all(small)
        };
        self.is_safe(expr) || (expr.size <= MAX_JUDGED && expr.parts().iter().all(plain))
    }

    /// A plainer way to say a node whose arguments are simplified.
    fn reshape(&mut self, expr: &Expr) -> Option<Expr> {
        let args = &expr.args[..];
        if let Type::Tuple(width) = expr.ty {
            return self.tuple_by_parts(expr, width);
        }
        let is = |side: usize, value: i64| args[side].as_integer() == Some(value) && args[1 - side].ty.is_scalar();

        match &expr.op {
            Op::Part(part) if args[0].op == Op::Tuple => {
                let parts = &args[0].args;
                parts
                    .iter()
                    .enumerate()
                    .all(|(other, arg)| other == *part || self.is_harmless(arg))
                    .then(|| parts[*part].clone())
            }
            Op::Index if let Type::Tuple(width) = args[0].ty => {
                let part = usize::try_from(args[1].as_integer()?).ok()?.checked_sub(1).filter(|part| *part < width)?;
                Some(Expr::new(Op::Part(part), vec![args[0].clone()], Type::Integer, expr.span))
            }
            // Lanes can read a table, but cannot choose between its rows.
            Op::Index if args[0].op == Op::If && args[1].as_integer().is_some() && expr.ty.is_scalar() => {
                let of = |branch: usize| expr.with_args(vec![args[0].args[branch].clone(), args[1].clone()]);
                Some(Expr::if_else(args[0].args[0].clone(), of(1), of(2)))
            }

            Op::Not if matches!(args[0].op, Op::Not | Op::Compare(_) | Op::And | Op::Or) => Some(args[0].negated()),
            Op::If if let Some(holds) = args[0].as_integer() => Some(args[if holds != 0 { 1 } else { 2 }].clone()),
            Op::If if args[1] == args[2] && self.is_safe(&args[0]) => Some(args[1].clone()),
            Op::If if args[0].ty == Type::Truth && args[1].is_true() && args[2].is_false() => Some(args[0].clone()),
            Op::If if args[0].ty == Type::Truth && args[1].is_false() && args[2].is_true() => Some(args[0].negated()),
            Op::If if expr.size <= MAX_JUDGED => as_extreme(expr, &|part| self.is_safe(part)),
            Op::Compare(_) | Op::Arithmetic(Arithmetic::Subtract)
                if expr.reads.contains(Reads::HERE | Reads::NEXT)
                    && expr.ty.is_scalar()
                    && expr.size <= MAX_JUDGED
                    && let Some(plain) = in_steps(expr, &self.folder.straight_axes)
                    && self.is_safe(&plain) =>
            {
                Some(plain)
            }
            Op::Compare(Comparison::Equal | Comparison::NotEqual) if let Some(ranked) = self.by_place(expr) => {
                Some(ranked)
            }
            Op::Compare(_) if expr.size <= MAX_JUDGED && args.iter().all(|arg| arg.ty.is_scalar()) => {
                plainer(expr, &|part| self.is_safe(part))
            }
            Op::Compare(comparison) => self.comparison(*comparison, &args[0], &args[1]),
            Op::Call(Function::Position) => self.position(&args[0], &args[1]),
            Op::In => self.membership(&args[0], &args[1]),

            // A move that names the cell it lands on has an offset like `row + jump - row`.
            Op::Arithmetic(Arithmetic::Subtract)
                if matches!(args[1].op, Op::Here(_))
                    && expr.ty == Type::Integer
                    && self.is_safe(expr)
                    && let plain = Linear::of(expr).to_expr()
                    && plain.size < args[0].size + 1
                    && self.is_safe(&plain) =>
            {
                Some(plain)
            }
            Op::Arithmetic(Arithmetic::Add) if is(0, 0) => Some(args[1].clone()),
            Op::Arithmetic(Arithmetic::Multiply) if is(0, 1) => Some(args[1].clone()),
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) if is(1, 0) => Some(args[0].clone()),
            Op::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::FloorDivide) if is(1, 1) => {
                Some(args[0].clone())
            }
            Op::Arithmetic(Arithmetic::Multiply) => rounded_down(expr),
            Op::And if expr.reads.contains(Reads::REGISTERS) && expr.size <= MAX_JUDGED / 4 => self.guarded(expr),
            Op::Call(function @ (Function::Any | Function::All | Function::Sum)) if !expr.reads.is_empty() => {
                let terms = unroll::terms(*function, &args[0], self.folder)?;
                let terms: Vec<_> = terms.iter().map(|term| self.simplify(term)).collect();
                terms.iter().all(|term| self.is_safe(term)).then(|| unroll::joined(*function, terms))
            }
            Op::Call(Function::Abs) if args[0].ty.is_scalar() && expr.size <= MAX_JUDGED => {
                (self.ranges.of(&args[0]).low >= 0).then(|| args[0].clone())
            }
            Op::Call(Function::Ord) => Some(args[0].clone()),
            Op::Call(function @ (Function::Min | Function::Max))
                if args.len() == 2 && expr.ty.is_scalar() && self.is_safe(expr) =>
            {
                let [a, b] = [0, 1].map(|side| self.ranges.of(&args[side]).ends());
                let lower = if a[1] <= b[0] { 0 } else { (b[1] <= a[0]).then_some(1)? };
                Some(args[if *function == Function::Min { lower } else { 1 - lower }].clone())
            }
            _ => None,
        }
    }

    /// Turns an operation on tuples into a tuple of operations.
    fn tuple_by_parts(&self, expr: &Expr, width: usize) -> Option<Expr> {
        if !matches!(expr.op, Op::Negate | Op::Arithmetic(_) | Op::If) || expr.size > 10 * MAX_JUDGED {
            return None;
        }
        let part = |part: usize| {
            let of = |arg: &Expr| if arg.ty == expr.ty { arg.parts().swap_remove(part) } else { arg.clone() };
            Expr::new(expr.op.clone(), expr.args.iter().map(of).collect(), Type::Integer, expr.span)
        };
        Some(Expr::cell((0..width).map(part).collect(), expr.span))
    }

    /// Turns a comparison of fractions or of tuples into comparisons of integers.
    fn comparison(&self, comparison: Comparison, left: &Expr, right: &Expr) -> Option<Expr> {
        if left.ty == Type::Fraction || right.ty == Type::Fraction {
            let ((a, over_a), (b, over_b)) = (left.over_constant()?, right.over_constant()?);
            let crossed = a.times(Expr::integer(over_b)).compare(comparison, b.times(Expr::integer(over_a)));
            return self.is_safe(&crossed).then_some(crossed);
        }

        // Later parts are then evaluated only on a tie, so they must not be able to fail.
        if !matches!(left.ty, Type::Tuple(_)) || !self.is_harmless(left) || !self.is_harmless(right) {
            return None;
        }
        let pairs = left.parts().into_iter().zip(right.parts());
        let strict = match comparison {
            Comparison::Equal => return Some(Expr::all(pairs.map(|(a, b)| a.compare(comparison, b)))),
            Comparison::NotEqual => return Some(Expr::any(pairs.map(|(a, b)| a.compare(comparison, b)))),
            Comparison::Less | Comparison::LessOrEqual => Comparison::Less,
            Comparison::Greater | Comparison::GreaterOrEqual => Comparison::Greater,
        };
        pairs.rev().fold(None, |later, (a, b)| {
            let Some(later) = later else { return Some(a.compare(comparison, b)) };
            Some(Expr::any([a.clone().compare(strict, b.clone()), Expr::all([a.compare(Comparison::Equal, b), later])]))
        })
    }

    /// Turns an `in` into comparisons, or into a look-up in a set.
    fn membership(&mut self, value: &Expr, list: &Expr) -> Option<Expr> {
        let equals = |options: &mut dyn Iterator<Item = Expr>| {
            Expr::any(options.map(|option| value.clone().compare(Comparison::Equal, option)))
        };
        let is_cell = |ty: &Type| ty.is_scalar() || matches!(ty, Type::Tuple(width) if *width <= super::MAX_AXES);
        if !is_cell(&value.ty) || !is_cell(&list.ty.element()) || !self.is_harmless(value) {
            return None;
        }

        match &list.op {
            Op::List if self.is_safe(list) => Some(equals(&mut list.args.iter().cloned())),
            Op::Range if self.is_safe(list) => Some(Expr::all([
                value.clone().compare(Comparison::GreaterOrEqual, list.args[0].clone()),
                value.clone().compare(Comparison::LessOrEqual, list.args[1].clone()),
            ])),
            Op::Constant(Value::List(cells)) => Some(match &**cells {
                // A region takes an end at the limit of 64 bits for open, but a track may overflow past it.
                List::Box(region) if !region.is_bounded() && value.reads.contains(Reads::REGISTERS) => return None,
                List::Box(region) => Expr::within(&value.parts(), region),
                _ if cells.len() <= 4 => {
                    equals(&mut cells.iter().map(|option| Expr::constant(option, value.ty.clone(), list.span)))
                }
                List::Packed { width: 1, data }
                    if value.reads.intersects(Reads::PATH)
                        && let Some(test) = in_progression(value, data) =>
                {
                    test
                }
                _ => {
                    let set = self.set_of(cells, value.parts().len())?;
                    Expr::new(Op::Member(set), value.parts(), Type::Truth, value.span)
                }
            }),
            _ => None,
        }
    }

    /// Simplifies a last condition that could fail, but for those before it.
    fn guarded(&mut self, conditions: &Expr) -> Option<Expr> {
        let (last, earlier) = conditions.args.split_last().filter(|(last, _)| !self.is_safe(last))?;
        let ranges = self.ranges.assuming(&Expr::all(earlier.iter().cloned()))?;
        let plain = self.folder.simplify(last, &ranges);
        self.is_safe(&plain).then(|| Expr::all(earlier.iter().cloned().chain([plain])))
    }

    /// Turns `next == list[i]` into `index(list, next) == i`, which shows that few cells matter.
    fn by_place(&mut self, comparison: &Expr) -> Option<Expr> {
        let side =
            comparison.args.iter().position(|arg| arg.op == Op::Index && arg.reads.contains(Reads::REGISTERS))?;
        let (element, cell) = (&comparison.args[side], &comparison.args[1 - side]);
        let parts = cell.parts();
        let is_cell = [Op::Here, Op::Next].into_iter().any(|op| parts == Expr::coordinates_of(op, parts.len()));
        (is_cell && self.is_safe(element)).then_some(())?;
        Some(comparison.with_args(vec![self.position(&element.args[0], cell)?, element.args[1].clone()]))
    }

    /// Turns `index(list, value)` into a look-up in a set, if no element is there twice.
    fn position(&mut self, list: &Expr, value: &Expr) -> Option<Expr> {
        let Value::List(cells) = list.as_constant()? else { return None };
        let List::Packed { width, .. } = **cells else { return None };
        let is_cell = value.ty.is_scalar() || matches!(value.ty, Type::Tuple(_));
        (is_cell && width == value.parts().len() && width <= super::MAX_AXES).then_some(())?;
        let set = self.set_of(cells, width).filter(|set| set.points().len() as u128 == cells.len())?;
        Some(Expr::new(Op::Rank(set), value.parts(), Type::Integer, value.span))
    }

    /// The cells of a list as a set, which is built once; `None` if the time runs out, which the caller notices next.
    fn set_of(&mut self, cells: &Arc<List>, width: usize) -> Option<Arc<CellSet>> {
        if !self.folder.sets.contains_key(cells) {
            let mut set = CellSet::new(width, cells.len() as usize);
            for cell in cells.iter() {
                set.insert(&cell.coordinates());
                self.folder.env.tick(16).ok()?;
            }
            self.folder.sets.insert(cells.clone(), Arc::new(set));
        }
        self.folder.sets.get(cells).cloned()
    }
}

/// The test for being one of these integers, if they are evenly spaced. It shows that a remainder may be all that matters.
fn in_progression(value: &Expr, integers: &[i64]) -> Option<Expr> {
    let gap = integers.get(1)?.checked_sub(integers[0]).filter(|gap| *gap != 0)?;
    integers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(gap)).then_some(())?;
    let (first, last, gap) = (integers[0], integers[integers.len() - 1], gap.checked_abs()?);
    let remainder = Expr::arithmetic(Arithmetic::Remainder, value.clone(), Expr::integer(gap), value.span);
    Some(Expr::all([
        value.clone().compare(Comparison::GreaterOrEqual, Expr::integer(first.min(last))),
        value.clone().compare(Comparison::LessOrEqual, Expr::integer(first.max(last))),
        remainder.compare(Comparison::Equal, Expr::integer(first.rem_euclid(gap))),
    ]))
}

/// `x // k * k` as `x - x % k`, which shows what it shares with `x`.
fn rounded_down(product: &Expr) -> Option<Expr> {
    let side = product.args.iter().position(|arg| arg.op == Op::Arithmetic(Arithmetic::FloorDivide))?;
    let [value, divisor] = &product.args[side].args[..] else { return None };
    let is_multiple = *divisor == product.args[1 - side] && divisor.as_integer().is_some_and(|divisor| divisor > 0);
    (is_multiple && value.ty.is_scalar() && product.ty.is_scalar()).then(|| {
        let remainder = Expr::arithmetic(Arithmetic::Remainder, value.clone(), divisor.clone(), product.span);
        Expr::arithmetic(Arithmetic::Subtract, value.clone(), remainder, product.span)
    })
}

impl Expr {
    /// A number as an integer expression over a positive constant, if its denominators are all constants.
    pub fn over_constant(&self) -> Option<(Self, i64)> {
        if self.ty.is_scalar() {
            return Some((self.clone(), 1));
        }
        let scaled = |expr: Self, factor: i64| if factor == 1 { expr } else { expr.times(Self::integer(factor)) };
        let alike = |a: &Self, b: &Self| {
            let ((a, over_a), (b, over_b)) = (a.over_constant()?, b.over_constant()?);
            let common = lcm(over_a, over_b)?;
            Some((scaled(a, common / over_a), scaled(b, common / over_b), common))
        };

        let args = &self.args[..];
        match &self.op {
            _ if self.ty != Type::Fraction || self.size > 10 * MAX_JUDGED => None,
            Op::Constant(value) => {
                let (numerator, denominator) = value.to_fraction().into_parts();
                Some((Self::integer(numerator.try_into().ok()?), denominator.try_into().ok()?))
            }
            Op::Negate => args[0].over_constant().map(|(value, over)| (scaled(value, -1), over)),
            Op::If => alike(&args[1], &args[2]).map(|(a, b, over)| (Self::if_else(args[0].clone(), a, b), over)),
            Op::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract)) => {
                alike(&args[0], &args[1]).map(|(a, b, over)| (Self::arithmetic(*operator, a, b, self.span), over))
            }
            Op::Arithmetic(Arithmetic::Multiply) => {
                let ((a, over_a), (b, over_b)) = (args[0].over_constant()?, args[1].over_constant()?);
                Some((a.times(b), over_a.checked_mul(over_b)?))
            }
            Op::Arithmetic(Arithmetic::Divide) => {
                let ((a, over_a), divisor) =
                    (args[0].over_constant()?, args[1].as_integer().filter(|divisor| *divisor != 0)?);
                Some((scaled(a, divisor.signum()), over_a.checked_mul(divisor.checked_abs()?)?))
            }
            _ => None,
        }
    }
}
