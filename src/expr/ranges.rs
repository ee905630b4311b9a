//! What values an expression can take, and whether it can fail, given ranges for what it reads.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use super::interval::INFINITY;
use super::{
    Arithmetic, Comparison, Expr, Function, Interval, Linear, List, MAX_AXES, Op, Region, Type, Value, Variable,
};

/// Conditions with more nodes than this narrow nothing, which keeps the analysis linear.
const MAX_NARROWING: u32 = 400;

/// A range for everything that an expression can read. Every answer errs on the safe side: too wide a range, or a
/// failure that cannot happen.
#[derive(Clone, Debug)]
pub(crate) struct Ranges {
    pub here: [Interval; MAX_AXES],
    pub next: [Interval; MAX_AXES],
    pub step: [Interval; MAX_AXES],
    pub steps: Interval,
    pub registers: Vec<Interval>,
    pub variables: Vec<(Variable, Interval)>,
    axes: usize,
    /// What assumed conditions say of other expressions.
    known: Vec<(Expr, Interval)>,
}

impl Ranges {
    /// `here` and `next` are anywhere in `region`, and nothing else is known.
    pub fn on(region: &Region) -> Self {
        let (all, steps) = ([Interval::ALL; MAX_AXES], Interval::new(0, i64::MAX));
        let (registers, variables, known) = (Vec::new(), Vec::new(), Vec::new());
        let anywhere =
            Self { here: all, next: all, step: all, steps, registers, variables, axes: region.low.len(), known };
        let ranges = anywhere.at(region);
        Self { next: ranges.here, ..ranges }
    }

    /// The same, with `here` anywhere in `region`.
    pub fn at(mut self, region: &Region) -> Self {
        for axis in 0..self.axes {
            self.here[axis] = Interval::new(region.low[axis], region.high[axis]);
        }
        self
    }

    /// Bounds on the true value, even where a run would overflow: on every part of a tuple or list, and around a fraction.
    pub fn of(&self, expr: &Expr) -> Interval {
        self.bounds(expr, true, &mut false)
    }

    /// Whether it may have no value, or may meet the least integer, which vector lanes take for a failure.
    pub fn can_fail(&self, expr: &Expr) -> bool {
        let mut fails = false;
        self.bounds(expr, true, &mut fails);
        fails
    }

    /// The value, if it is always the same one and never an error.
    pub fn certain(&self, expr: &Expr) -> Option<i64> {
        let mut fails = false;
        self.bounds(expr, true, &mut fails).single().filter(|_| !fails && expr.ty.is_scalar())
    }

    /// A box around the values of `here` for which the test can hold.
    pub fn cells_passing(&self, test: &Expr) -> Region {
        self.assuming(test).map_or(Region::empty(self.axes), |ranges| ranges.region())
    }

    fn region(&self) -> Region {
        let (low, high) = self.here[..self.axes].iter().map(|range| (range.low, range.high)).unzip();
        Region { low, high }
    }

    /// The ranges where `condition` holds; `None` if it cannot.
    pub fn assuming(&self, condition: &Expr) -> Option<Self> {
        let mut narrowed = self.clone();
        // A second round carries a later part's bounds into an earlier one, as in `x <= y and y <= 5`.
        let rounds = if condition.op == Op::And { 2 } else { 1 };
        (0..rounds).all(|_| narrowed.assume(condition)).then_some(narrowed)
    }

    /// Narrows the ranges to where the condition holds, and returns whether it can.
    fn assume(&mut self, condition: &Expr) -> bool {
        match &condition.op {
            Op::And => condition.args.iter().all(|part| self.assume(part)),
            Op::Or => self.assume_one_of(&condition.args, Self::assume),
            Op::Member(set) => {
                let (low, high) = condition
                    .args
                    .iter()
                    .map(|arg| self.rough_bounds(arg))
                    .map(|range| (range.low, range.high))
                    .unzip();
                let hull = set.hull_within(&Region { low, high });
                let mut coordinates = condition.args.iter().enumerate();
                coordinates.all(|(axis, arg)| self.narrow(arg, Interval::new(hull.low[axis], hull.high[axis])))
            }
            _ if !self.rough_bounds(condition).contains(1) => false,
            _ if condition.size > MAX_NARROWING => true,
            _ if let Some((linear, comparison)) = Linear::of_comparison(condition) => {
                self.assume_linear(&linear, comparison)
            }
            Op::In if condition.args[0].ty.is_scalar() => {
                let elements = self.rough_bounds(&condition.args[1]);
                self.narrow(condition, Interval::point(1)) && self.narrow(&condition.args[0], elements)
            }
            Op::Not => self.narrow(&condition.args[0], Interval::point(0)),
            _ => self.narrow(condition, Interval::point(1)),
        }
    }

    /// Keeps what holds in every case that `assume` finds possible, and returns whether there is one.
    fn assume_one_of<T>(&mut self, cases: &[T], assume: impl Fn(&mut Self, &T) -> bool) -> bool {
        let possible = cases.iter().filter_map(|case| {
            let mut ranges = self.clone();
            assume(&mut ranges, case).then_some(ranges)
        });
        possible.reduce(Self::hull).map(|either| *self = either).is_some()
    }

    /// As [`Self::assume`], for a linear form that is compared with 0.
    fn assume_linear(&mut self, linear: &Linear, comparison: Comparison) -> bool {
        // Small factors keep every sum below far within 128 bits.
        if linear.terms.iter().any(|(_, factor)| factor.unsigned_abs() > 1 << 48) {
            return true;
        }
        let scaled = |(term, factor): &(Expr, i64)| {
            let ends = self.rough_bounds(term).ends();
            let [a, b] = ends.map(|end| (end.abs() < INFINITY).then(|| end * i128::from(*factor)));
            if *factor > 0 { [a, b] } else { [b, a] }
        };
        let parts: Vec<_> = linear.terms.iter().map(scaled).collect();

        // One end of the sum without one of its parts, which is open if that of any other part is.
        let open = [0, 1].map(|end| parts.iter().filter(|part| part[end].is_none()).count());
        let finite = [0, 1].map(|end| parts.iter().filter_map(|part| part[end]).sum::<i128>());
        let without = |part: [Option<i128>; 2], end: usize| {
            (open[end] == usize::from(part[end].is_none()))
                .then(|| i128::from(linear.constant) + finite[end] - part[end].unwrap_or(0))
        };
        let total = [0, 1].map(|end| without([Some(0); 2], end));
        let allowed = match comparison {
            Comparison::Equal => [Some(0), Some(0)],
            Comparison::NotEqual => [(total[0] == Some(0)).then_some(1), (total[1] == Some(0)).then_some(-1)],
            Comparison::Less => [None, Some(-1)],
            Comparison::LessOrEqual => [None, Some(0)],
            Comparison::Greater => [Some(1), None],
            Comparison::GreaterOrEqual => [Some(0), None],
        };
        let is_above = |low: Option<i128>, high: Option<i128>| low.zip(high).is_some_and(|(low, high)| low > high);
        if is_above(allowed[0], total[1]) || is_above(total[0], allowed[1]) {
            return false;
        }

        // Each term must make up what the others, at their extremes, leave to be made up.
        linear.terms.iter().zip(&parts).all(|((term, factor), part)| {
            let [least, most] = [0, 1].map(|end| Some(allowed[end]? - without(*part, 1 - end)?));
            let [least, most] = if *factor > 0 { [least, most] } else { [most, least].map(|end| Some(-end?)) };
            let factor = i128::from(*factor).abs();
            let low = least.map_or(-INFINITY, |least| -(-least).div_euclid(factor));
            self.narrow(term, Interval::clamped(low, most.map_or(INFINITY, |most| most.div_euclid(factor))))
        })
    }

    /// Narrows the ranges to where the expression lies in `allowed`, and returns whether it can.
    fn narrow(&mut self, expr: &Expr, allowed: Interval) -> bool {
        let before = self.rough_bounds(expr);
        let range = before.intersection(allowed);
        match expr.op {
            _ if range == before || range.is_empty() => {}
            Op::Here(axis) => self.here[axis] = range,
            Op::Next(axis) => self.next[axis] = range,
            Op::Step(axis) => self.step[axis] = range,
            Op::Steps => self.steps = range,
            Op::Register(register) if register < self.registers.len() => self.registers[register] = range,

            // These pass the bound on to their arguments.
            Op::Call(Function::Abs) if expr.args[0].ty.is_scalar() && range.high < i64::MAX => {
                let side = |comparison, bound| expr.args[0].clone().compare(comparison, Expr::integer(bound));
                return self.assume(&side(Comparison::LessOrEqual, range.high))
                    && self.assume(&side(Comparison::GreaterOrEqual, -range.high));
            }
            Op::If if expr.size <= MAX_NARROWING / 8 => {
                let cases = [(expr.args[0].clone(), &expr.args[1]), (expr.args[0].negated(), &expr.args[2])];
                let possible = self.assume_one_of(&cases, |ranges, (condition, branch)| {
                    ranges.assume(condition) && ranges.narrow(branch, range)
                });
                self.known.push((expr.clone(), range));
                return possible;
            }
            Op::Call(Function::Max) if expr.args.iter().all(|arg| arg.ty.is_scalar()) => {
                return expr.args.iter().all(|arg| self.narrow(arg, Interval::clamped(-INFINITY, range.ends()[1])));
            }
            Op::Arithmetic(Arithmetic::Multiply | Arithmetic::Power)
                if let Some(base) = squared(expr)
                    && range.high < i64::MAX =>
            {
                let root = range.high.max(0).isqrt();
                return self.narrow(base, Interval::new(-root, root));
            }
            _ if self.known.len() < 32 => self.known.push((expr.clone(), range)),
            _ => {}
        }
        !range.is_empty()
    }

    /// Ranges that hold in either case.
    fn hull(mut self, other: Self) -> Self {
        let join =
            |ours: &mut [Interval], theirs: &[Interval]| ours.iter_mut().zip(theirs).for_each(|(a, b)| *a = a.hull(*b));
        join(&mut self.here, &other.here);
        join(&mut self.next, &other.next);
        join(&mut self.step, &other.step);
        join(&mut self.registers, &other.registers);
        self.steps = self.steps.hull(other.steps);
        self.known.retain(|entry| other.known.contains(entry));
        self
    }

    /// Bounds that do not follow the conditions inside the expression.
    fn rough_bounds(&self, expr: &Expr) -> Interval {
        self.bounds(expr, false, &mut false)
    }

    /// The range of the expression; sets `fails` if it may have no value. With `narrowing`, each branch is bounded
    /// under its condition.
    pub(super) fn bounds(&self, expr: &Expr, narrowing: bool, fails: &mut bool) -> Interval {
        let narrowing_here = narrowing && expr.size <= MAX_NARROWING;
        let args = &expr.args[..];
        // Whether the least integer can only come from an argument, or is only the end of an open range.
        let mut passes_the_least_on = true;
        let range = match &expr.op {
            Op::Constant(value) => {
                passes_the_least_on = !matches!(value, Value::Int(_) | Value::Big(_) | Value::Tuple(_));
                *fails |= matches!(value, Value::Big(_)) && expr.ty.is_scalar();
                bounds_of_value(value)
            }
            Op::Here(axis) => self.here[*axis],
            Op::Next(axis) => self.next[*axis],
            Op::Step(axis) => self.step[*axis],
            Op::Steps => self.steps,
            Op::Register(register) => self.registers.get(*register).copied().unwrap_or(Interval::ALL),
            Op::Variable(wanted) => self
                .variables
                .iter()
                .rev()
                .find(|(variable, _)| variable == wanted)
                .map_or(Interval::ALL, |entry| entry.1),

            Op::And | Op::Or => {
                let deciding = i64::from(expr.op == Op::Or);
                let (mut ranges, mut results) = (std::borrow::Cow::Borrowed(self), Interval::EMPTY);
                let undecided = args.iter().all(|arg| {
                    let range = ranges.bounds(arg, narrowing, fails);
                    results = if range.contains(deciding) { Interval::point(deciding) } else { results };
                    let onward = || if deciding == 0 { arg.clone() } else { arg.negated() };
                    range.contains(1 - deciding) && (!narrowing_here || ranges.to_mut().assume(&onward()))
                });
                if undecided { results.hull(Interval::point(1 - deciding)) } else { Interval::point(deciding) }
            }
            Op::If => {
                let condition = self.bounds(&args[0], narrowing, fails);
                [(1, &args[1]), (0, &args[2])].into_iter().filter(|(holds, _)| condition.contains(*holds)).fold(
                    Interval::EMPTY,
                    |hull, (holds, branch)| {
                        if !narrowing_here {
                            return hull.hull(self.bounds(branch, narrowing, fails));
                        }
                        let case = self.assuming(&if holds == 1 { args[0].clone() } else { args[0].negated() });
                        case.map_or(hull, |case| hull.hull(case.bounds(branch, narrowing, fails)))
                    },
                )
            }

            Op::Comprehension(_) | Op::Where(_) | Op::Pending(_) => {
                *fails = true;
                Interval::ALL
            }
            _ => {
                let operands: Vec<_> = args.iter().map(|arg| self.bounds(arg, narrowing, fails)).collect();
                passes_the_least_on = match expr.op {
                    Op::Layer(_) | Op::Index => matches!(expr.ty, Type::List(_)),
                    Op::Call(Function::Xor | Function::BitAnd | Function::BitOr) => {
                        operands.iter().any(|operand| operand.low == i64::MIN)
                    }
                    _ => true,
                };
                super::operation_ranges::of_operation(expr, &operands, fails)
            }
        };

        let range = if expr.ty == Type::Truth { range.intersection(Interval::TRUTH) } else { range };
        let known = self.known.iter().filter(|(known, _)| known == expr);
        let range = known.fold(range, |range, (_, known)| range.intersection(*known));
        if range.low == i64::MIN {
            // A range that stays so far below 0 is no open one.
            *fails |= !passes_the_least_on || matches!(expr.op, Op::Variable(_)) || range.high < i64::MIN / 2;
        }
        range
    }
}

/// The `x` of `x * x` or `x ^ 2`.
pub(super) fn squared(expr: &Expr) -> Option<&Expr> {
    let square = match expr.op {
        Op::Arithmetic(Arithmetic::Multiply) => expr.args[0] == expr.args[1],
        Op::Arithmetic(Arithmetic::Power) => expr.args[1].as_integer() == Some(2),
        _ => false,
    };
    (square && expr.ty.is_scalar()).then(|| &expr.args[0])
}

/// The bounds of a list. Those of the latest long ones are kept, since every rule that reads one asks again.
fn remembered(list: &Arc<List>, search: &dyn Fn() -> Interval) -> Interval {
    const LONG: u128 = 1 << 10;
    const KEPT: usize = 16;
    // A weak reference keeps another list from getting the same address.
    thread_local!(static KNOWN: RefCell<Vec<(Weak<List>, Interval)>> = const { RefCell::new(Vec::new()) });

    if list.len() < LONG || matches!(**list, List::Box(_)) {
        return search();
    }
    let is_this = |entry: &&(Weak<List>, Interval)| entry.0.as_ptr() == Arc::as_ptr(list);
    KNOWN.with_borrow(|known| known.iter().find(is_this).map(|entry| entry.1)).unwrap_or_else(|| {
        let bounds = search();
        KNOWN.with_borrow_mut(|known| {
            known.truncate(KEPT);
            known.insert(0, (Arc::downgrade(list), bounds));
        });
        bounds
    })
}

fn bounds_of_value(value: &Value) -> Interval {
    let hull = |values: &[Value]| values.iter().fold(Interval::EMPTY, |hull, value| hull.hull(bounds_of_value(value)));
    let span = |integers: &mut dyn Iterator<Item = &i64>| {
        integers.fold(Interval::EMPTY, |hull, at| hull.hull(Interval::point(*at)))
    };
    match value {
        Value::Int(integer) => Interval::point(*integer),
        Value::Big(number) if i64::try_from(number.numerator()) == Ok(i64::MIN) => Interval::ALL,
        Value::Big(number) => match (i64::try_from(number.floor()), i64::try_from(number.ceil())) {
            (Ok(low), Ok(high)) => Interval::new(low, high),
            _ => Interval::ALL,
        },
        Value::Tuple(parts) => hull(parts),
        Value::List(list) => remembered(list, &|| match &**list {
            List::Box(region) => span(&mut region.low.iter().chain(&region.high)),
            List::Packed { data, .. } | List::Rows { data, .. } => span(&mut data.iter()),
            List::Items(items) => hull(items),
        }),
        _ => Interval::ALL,
    }
}
