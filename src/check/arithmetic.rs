//! `+ - * / // % ^` and the minus sign.

use super::checker::Checker;
use super::habits::is_built_in;
use super::types::{Operand, common, counted, describe, fits, is_number};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Arithmetic, Expr, Op, Reads, Type, Value};
use crate::syntax::tree::{Name, Operator, Term, TermKind};

/// A chain of more operands than this is one flat node.
const MAX_NESTED: usize = 16;

fn arithmetic(operator: Operator) -> Arithmetic {
    match operator {
        Operator::Add => Arithmetic::Add,
        Operator::Subtract => Arithmetic::Subtract,
        Operator::Multiply => Arithmetic::Multiply,
        Operator::Divide => Arithmetic::Divide,
        Operator::FloorDivide => Arithmetic::FloorDivide,
        Operator::Remainder => Arithmetic::Remainder,
    }
}

fn result_type(operator: Arithmetic, left: &Type, right: &Type) -> Option<Type> {
    use {Arithmetic::*, Type::*};
    match (operator, left, right) {
        (_, Unknown, _) | (_, _, Unknown) => Some(Unknown),
        (FloorDivide | Remainder, Residue, _) | (FloorDivide | Remainder, _, Residue) => None,
        (_, Residue, other) | (_, other, Residue) => (is_number(other) || *other == Residue).then_some(Residue),
        (Add | Subtract, Tuple(_), Tuple(_)) | (Add, List(_), List(_)) => common(left, right),
        (Multiply, tuple @ Tuple(_), factor) | (Multiply, factor, tuple @ Tuple(_)) => {
            fits(factor, &Integer).then(|| tuple.clone())
        }
        _ if !is_number(left) || !is_number(right) => None,
        (Divide, ..) => Some(Fraction),
        (FloorDivide, ..) => Some(Integer),
        _ => common(left, right).as_ref().map(counted),
    }
}

/// The operands of a chain since its type last changed.
struct Run {
    operands: Vec<Expr>,
    operators: Vec<Arithmetic>,
    ty: Type,
    span: Span,
}

impl Run {
    fn of(first: Expr, span: Span) -> Self {
        Self { ty: first.ty.clone(), operands: vec![first], operators: Vec::new(), span }
    }

    fn close(mut self) -> Expr {
        match self.operators[..] {
            [] => self.operands.remove(0),
            [only] => Expr::new(Op::Arithmetic(only), self.operands, self.ty, self.span),
            _ => Expr::new(Op::Chain(self.operators.into()), self.operands, self.ty, self.span),
        }
    }
}

impl<'a> Checker<'a> {
    pub fn chain(&mut self, first: &'a Term, rest: &'a [(Operator, Span, Term)]) -> Expr {
        let mut run = Run::of(self.term(first), first.span);
        for (place, (operator, _, term)) in rest.iter().enumerate() {
            let mistakes = self.mistakes();
            let (operator, right, span) = (arithmetic(*operator), self.operand(term), run.span);
            let is_word = match &term.kind {
                TermKind::Name(word) | TermKind::Call(Name { text: word, .. }, _) => {
                    !self.is_declared(word) && !is_built_in(word)
                }
                _ => false,
            };
            if operator == Arithmetic::FloorDivide && is_word && self.mistakes() > mistakes {
                self.advise("`//` divides; a comment begins with `#`", !is_number(&run.ty));
            }

            let Some(ty) = result_type(operator, &run.ty, right.ty()) else {
                let left = Operand { expr: run.close(), span, term: (place == 0).then_some(first) };
                run = Run::of(self.refuse_operands(operator, &left, &right), span.to(term.span));
                continue;
            };
            if rest.len() < MAX_NESTED || ty != run.ty {
                run = Run::of(run.close(), span);
            }
            run.operands.push(right.expr);
            run.operators.push(operator);
            (run.ty, run.span) = (ty, span.to(term.span));
        }
        run.close()
    }

    fn refuse_operands(&mut self, operator: Arithmetic, left: &Operand<'a>, right: &Operand<'a>) -> Expr {
        let symbol = operator.symbol();
        let rounds = matches!(operator, Arithmetic::FloorDivide | Arithmetic::Remainder);
        if let Some(residue) = [left, right].into_iter().find(|side| rounds && *side.ty() == Type::Residue) {
            let help = match operator {
                Arithmetic::Remainder => "`mod` has already reduced it: remove the `%`, or else the `mod`",
                _ => "if the division is exact, write `/`, which multiplies by the inverse; otherwise remove `mod`",
            };
            let report = Diagnostic::new(Code::Residue, format!("`{symbol}` cannot take a count under `mod`"))
                .at(residue.span, "only its remainder is known")
                .at(self.modulus_span().unwrap_or_default(), "because of this `mod`");
            return self.reject(report.help(help));
        }

        let help = match (left.ty(), right.ty()) {
            (Type::Text, _) | (_, Type::Text) => Some(
                "to print a value inside text, write `\"paths: {count}\"`; `join(list)` makes one text of many".into(),
            ),
            (Type::Integer, Type::List(_)) if left.expr.reads.intersects(Reads::HERE | Reads::MOVE) => {
                self.conversion(right, &Type::Integer)
            }
            (Type::Tuple(_), Type::Integer) | (Type::Integer, Type::Tuple(_))
                if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) =>
            {
                Some(
                    "add an offset to a cell, as in `here + right` or `here + (0, 1)`; \
                     `here[1]` is its first coordinate"
                        .into(),
                )
            }
            (Type::List(_), _) | (_, Type::List(_)) => Some(
                "`+` joins two lists, as in `a + [x]`; to work on each element, write `[2 * v for v in LIST]`".into(),
            ),
            (Type::Tuple(_), Type::Fraction) | (Type::Fraction, Type::Tuple(_)) => {
                Some("a tuple holds integers: `//` divides and rounds down".into())
            }
            (Type::Tuple(_), _) | (_, Type::Tuple(_)) => Some(
                "tuples of one length add and subtract, and an integer scales them; `t[1]` is a tuple's first part"
                    .into(),
            ),
            (Type::Character, _) => self.conversion(left, &Type::Integer),
            _ => self.conversion(right, &Type::Integer),
        };

        let message = format!("`{symbol}` cannot combine {} with {}", describe(left.ty()), describe(right.ty()));
        self.clash(message, left, right, help)
    }

    pub fn negate(&mut self, term: &'a Term, span: Span) -> Expr {
        let operand = self.operand(term);
        let expr = match operand.ty() {
            Type::Tuple(_) | Type::Residue => operand.expr,
            _ => self.expect(operand, &Type::Fraction, "`-`"),
        };
        match (expr.as_constant(), &expr.ty) {
            (Some(value), Type::Integer) => Expr::constant(Value::number(-value.to_fraction()), Type::Integer, span),
            (_, ty) => Expr::new(Op::Negate, vec![expr.clone()], counted(ty), span),
        }
    }

    pub fn power(&mut self, base: &'a Term, exponent: &'a Term, span: Span) -> Expr {
        let operand = self.operand(base);
        let base = match operand.ty() {
            Type::Residue => operand.expr,
            _ => self.expect(operand, &Type::Fraction, "`^`"),
        };
        let raised = self.typed(exponent, &Type::Integer, "an exponent");
        if base.ty == Type::Residue && raised.reads.contains(Reads::OUTCOME) {
            let report = Diagnostic::new(Code::Residue, "a count under `mod` takes only a constant exponent")
                .at(exponent.span, "this depends on the paths")
                .help("use a constant, or remove `mod`");
            return self.reject(report);
        }
        self.warn_of_power(&base, &raised, span);
        let ty = counted(&base.ty);
        Expr::new(Op::Arithmetic(Arithmetic::Power), vec![base, raised], ty, span)
    }
}
