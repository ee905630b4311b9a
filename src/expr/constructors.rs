//! Constructors that leave out what is plainly needless, and views of common shapes.

use super::{Arithmetic, Comparison, Expr, Function, Op, Region, Type, Value};
use crate::diagnostic::Span;

impl Expr {
    pub fn constant(value: Value, ty: Type, span: Span) -> Self {
        Self::new(Op::Constant(value), Vec::new(), ty, span)
    }

    pub fn integer(integer: i64) -> Self {
        Self::constant(Value::Int(integer), Type::Integer, Span::default())
    }

    pub fn truth(holds: bool) -> Self {
        Self::constant(Value::Int(holds.into()), Type::Truth, Span::default())
    }

    /// An integer that takes no arguments, such as `Op::Steps`.
    pub fn leaf(op: Op) -> Self {
        Self::new(op, Vec::new(), Type::Integer, Span::default())
    }

    /// `Op::Here`, `Op::Next` or `Op::Step` of every axis.
    pub fn coordinates_of(op: fn(usize) -> Op, axes: usize) -> Vec<Self> {
        (0..axes).map(|axis| Self::leaf(op(axis))).collect()
    }

    /// The tuple of these integers, or the one integer.
    pub fn cell(mut coordinates: Vec<Self>, span: Span) -> Self {
        match coordinates.len() {
            1 => coordinates.remove(0),
            axes => Self::new(Op::Tuple, coordinates, Type::Tuple(axes), span),
        }
    }

    /// The parts of a tuple, or the one value of any other type.
    pub fn parts(&self) -> Vec<Self> {
        let Some(width) = self.ty.width() else { return vec![self.clone()] };
        match &self.op {
            Op::Tuple => self.args.clone(),
            Op::Constant(Value::Tuple(parts)) => {
                let constant = |place: usize| Self::constant(parts[place].clone(), self.ty.part(place), self.span);
                (0..width).map(constant).collect()
            }
            _ => (0..width)
                .map(|part| Self::new(Op::Part(part), vec![self.clone()], self.ty.part(part), self.span))
                .collect(),
        }
    }

    /// Arithmetic on numbers.
    pub fn arithmetic(operator: Arithmetic, left: Self, right: Self, span: Span) -> Self {
        let fraction = operator == Arithmetic::Divide || left.ty == Type::Fraction || right.ty == Type::Fraction;
        let ty = if fraction { Type::Fraction } else { Type::Integer };
        Self::new(Op::Arithmetic(operator), vec![left, right], ty, span)
    }

    pub fn plus(self, other: Self) -> Self {
        let span = self.span.max(other.span);
        Self::arithmetic(Arithmetic::Add, self, other, span)
    }

    pub fn times(self, other: Self) -> Self {
        let span = self.span.max(other.span);
        Self::arithmetic(Arithmetic::Multiply, self, other, span)
    }

    pub fn compare(self, comparison: Comparison, other: Self) -> Self {
        let span = self.span;
        Self::new(Op::Compare(comparison), vec![self, other], Type::Truth, span)
    }

    /// A function that gives an integer.
    pub fn call(function: Function, args: Vec<Self>) -> Self {
        let span = args.first().map(|arg| arg.span).unwrap_or_default();
        Self::new(Op::Call(function), args, Type::Integer, span)
    }

    pub fn if_else(condition: Self, then: Self, otherwise: Self) -> Self {
        let (ty, span) = (
            if then.ty.is_scalar() && then.ty != otherwise.ty { &otherwise } else { &then }.ty.clone(),
            condition.span,
        );
        let ty = if ty == Type::Truth && then.ty != Type::Truth { Type::Integer } else { ty };
        Self::new(Op::If, vec![condition, then, otherwise], ty, span)
    }

    /// The opposite condition, with the `not` pushed inward.
    pub fn negated(&self) -> Self {
        match &self.op {
            Op::Constant(Value::Int(holds)) => Self::truth(*holds == 0),
            Op::Not => self.args[0].clone(),
            Op::Compare(comparison) => {
                Self::new(Op::Compare(comparison.negated()), self.args.clone(), Type::Truth, self.span)
            }
            Op::And => Self::any(self.args.iter().map(Self::negated)),
            Op::Or => Self::all(self.args.iter().map(Self::negated)),
            _ => Self::new(Op::Not, vec![self.clone()], Type::Truth, self.span),
        }
    }

    /// The `and` of these conditions, in order.
    pub fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Op::And, conditions)
    }

    /// The `or` of these conditions, in order.
    pub fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(Op::Or, conditions)
    }

    /// The `and` or `or` of the conditions, flattened and without those that are constant and decide nothing.
    fn joined(op: Op, conditions: impl IntoIterator<Item = Self>) -> Self {
        let neutral = op == Op::And;
        let mut args = Vec::new();
        for condition in conditions {
            match condition.as_integer() {
                Some(holds) if (holds != 0) == neutral => {}
                // What stands before it is still evaluated, and may fail.
                Some(_) => {
                    args.push(condition);
                    break;
                }
                None if condition.op == op => args.extend(condition.args.iter().cloned()),
                None => args.push(condition),
            }
        }

        match args.len() {
            0 => Self::truth(neutral),
            1 => args.remove(0),
            _ => {
                let span = args[0].span;
                Self::new(op, args, Type::Truth, span)
            }
        }
    }

    /// Whether the coordinates lie in the region.
    pub fn within(coordinates: &[Self], region: &Region) -> Self {
        Self::all(coordinates.iter().enumerate().flat_map(|(axis, coordinate)| {
            let side = |comparison, bound, open| {
                (bound != open).then(|| coordinate.clone().compare(comparison, Self::integer(bound)))
            };
            let low = side(Comparison::GreaterOrEqual, region.low[axis], i64::MIN);
            low.into_iter().chain(side(Comparison::LessOrEqual, region.high[axis], i64::MAX))
        }))
    }

    /// The operators between the arguments of arithmetic or of a chain.
    pub fn operators(&self) -> &[Arithmetic] {
        match &self.op {
            Op::Arithmetic(operator) => std::slice::from_ref(operator),
            Op::Chain(operators) => operators,
            _ => &[],
        }
    }

    /// Whether its arguments are just the coordinates of `cell`, which is `Op::Here`, `Op::Next` or `Op::Step`.
    pub fn is_of(&self, cell: fn(usize) -> Op) -> bool {
        self.args.iter().enumerate().all(|(axis, arg)| arg.op == cell(axis))
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match &self.op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant integer, truth value or character.
    pub fn as_integer(&self) -> Option<i64> {
        self.as_constant()?.as_integer()
    }

    pub fn is_true(&self) -> bool {
        self.as_integer() == Some(1)
    }

    pub fn is_false(&self) -> bool {
        self.as_integer() == Some(0)
    }

    /// The parts that must all hold, in order; none for `true`.
    pub fn conjuncts(&self) -> &[Self] {
        match self.op {
            Op::And => &self.args,
            _ if self.is_true() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The parts of which one must hold, in order; none for `false`.
    pub fn disjuncts(&self) -> &[Self] {
        match self.op {
            Op::Or => &self.args,
            _ if self.is_false() => &[],
            _ => std::slice::from_ref(self),
        }
    }
}
