//! A written term becomes a typed expression.

use dashu_ratio::RBig;

use super::checker::{Checker, mistaken};
use super::declarations::Meaning;
use super::expansion::usage;
use super::types::{common, describe, fits};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Arithmetic, Expr, Op, Pending, Type, Value};
use crate::syntax::exact_value;
use crate::syntax::tree::{Piece, ReadItem, Shape, Term, TermKind};

const MAX_SIZE: u32 = 1_000_000;
const MAX_DEPTH: u32 = 50_000;

pub(super) fn integer(value: i64, span: Span) -> Expr {
    Expr::constant(Value::Int(value), Type::Integer, span)
}

fn text(words: &str, span: Span) -> Expr {
    Expr::constant(Value::Text(words.into()), Type::Text, span)
}

impl<'a> Checker<'a> {
    pub fn term(&mut self, term: &'a Term) -> Expr {
        self.count_terms(1);
        self.count_expanded_term();
        let expr = if self.past_a_limit() { mistaken(term.span) } else { self.term_of_any_size(term) };
        self.note_type(term.span, &expr.ty);
        // What is done with an expression may walk through all of it, however short its term is.
        if self.is_stopped_after(expr.size.into()) {
            return mistaken(term.span);
        }
        if expr.size <= MAX_SIZE && expr.depth <= MAX_DEPTH {
            return expr;
        }

        let owner = self.scope.owner.map(|owner| self.names.all[owner].name);
        let subject = owner.map_or("this expression".into(), |name| format!("`{}`", name.text));
        let (code, excess) = if expr.size > MAX_SIZE {
            (Code::ExpressionSize, "has more than 1,000,000 parts")
        } else {
            (Code::Nesting, "is nested more than 50,000 deep")
        };
        let report = Diagnostic::new(code, format!("{subject} {excess} once its `let`s and calls are written out"))
            .at(term.span, "each name here stands for its whole definition")
            .help("name each `let` fewer times, or carry the value along the path in a `track`");
        self.reject(report)
    }

    fn term_of_any_size(&mut self, term: &'a Term) -> Expr {
        let span = term.span;
        match &term.kind {
            TermKind::Integer(value) => integer(*value, span),
            TermKind::WideInteger { digits, exponent } => scaled(term, digits, Arithmetic::Multiply, *exponent),
            TermKind::Decimal { digits, places } => scaled(term, digits, Arithmetic::Divide, *places),
            TermKind::Truth(holds) => Expr::constant(Value::Int((*holds).into()), Type::Truth, span),
            TermKind::Character(one) => Expr::constant(Value::Int(u32::from(*one).into()), Type::Character, span),
            TermKind::Text { pieces, .. } if self.scope.printing => self.formatted(pieces, span),
            TermKind::Text { plain, .. } => text(plain, span),
            TermKind::Name(name) => self.name(name, span),

            TermKind::Tuple(parts) => self.tuple(parts, span),
            TermKind::Numbers(parts) if self.axes() > 1 && parts.len() > 1 => self.tuple(parts, span),
            TermKind::List(elements) | TermKind::Numbers(elements) => self.written_list(elements, span),
            TermKind::Comprehension { element, loops, condition } => {
                self.comprehension(element, loops, condition.as_deref(), span)
            }
            TermKind::Groups(item, grouping) => self.groups(item, grouping, span),

            TermKind::Call(name, arguments) => self.call(name, arguments, span),
            TermKind::Filtered { condition, .. } => self.reject(
                Diagnostic::new(Code::Arguments, "only `path_list` and `move_list` take an `if` after their value")
                    .at(condition.span, "this condition has no `then` and `else`")
                    .help("choose between two values with `if c then a else 0`, or pick from a list: `[v for v in LIST if c]`"),
            ),
            TermKind::Index(base, index) => self.index(base, index, span),
            TermKind::Negate(operand) => self.negate(operand, span),
            TermKind::Power(base, exponent) => self.power(base, exponent, span),
            TermKind::Chain(first, rest) => self.chain(first, rest),
            TermKind::Range(low, high) => self.range(low.as_deref(), high.as_deref(), span),
            TermKind::Comparison(first, rest) => self.comparison(first, rest, span),
            TermKind::Not(operand) => self.logic(Op::Not, "`not`", std::slice::from_ref(operand), span),
            TermKind::And(operands) => self.logic(Op::And, "`and`", operands, span),
            TermKind::Or(operands) => self.logic(Op::Or, "`or`", operands, span),
            TermKind::If { condition, then, otherwise } => self.choice(condition, then, otherwise, span),
            TermKind::Where { condition, sorted_by } => self.cells_where(condition, sorted_by.as_deref(), span),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Expr> {
        self.scope.variables.iter().rev().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    fn name(&mut self, name: &'a str, span: Span) -> Expr {
        if let Some(value) = self.variable(name).cloned() {
            return match value.op {
                Op::Variable(_) => self.leaf(value.op.clone(), value.ty.clone(), name, span),
                _ => value,
            };
        }
        let Some(found) = self.names.find(name) else {
            return self.built_in(name, span).unwrap_or_else(|| self.unknown_name(name, span));
        };

        self.names.all[found].used |= self.scope.owner != Some(found);
        match self.names.all[found].meaning {
            Meaning::Param(_) | Meaning::Let(_) => self.definition(found),
            Meaning::Function(function) => {
                let help = format!("write it as `{}`", usage(self.names.all[found].name, function));
                self.needs_arguments(name, span, help)
            }
            Meaning::Track { fact, .. } => {
                let ty = self.definition(found).ty.clone();
                self.leaf(Op::Fact(fact), ty, name, span)
            }
            Meaning::Axis(axis) => self.leaf(Op::Here(axis), Type::Integer, name, span),
            Meaning::Layer { layer, characters } => {
                let here = self.coordinates(Op::Here, name, span);
                let ty = if characters { Type::Character } else { Type::Integer };
                Expr::new(Op::Pending(Pending::Layer(layer)), here, ty, span)
            }
            Meaning::Input { input, item } => {
                self.leaf(Op::Pending(Pending::Input(input)), self.input_type(item), name, span)
            }
            Meaning::Broken => mistaken(span),
        }
    }

    pub fn input_type(&self, item: &ReadItem) -> Type {
        match item.shape {
            Shape::Cell => self.cell_type(),
            Shape::Cells { .. } => Type::list(self.cell_type()),
            Shape::Edges { .. } => Type::list(Type::Edge),
            Shape::Ints { .. } => Type::list(Type::Integer),
            Shape::Table { .. } | Shape::Lines { .. } => Type::list(Type::list(Type::Integer)),
            Shape::Word => Type::list(Type::Character),
            Shape::Words { .. } => Type::list(Type::list(Type::Character)),
            Shape::Fraction => Type::Fraction,
            Shape::Fractions { .. } => Type::list(Type::Fraction),
            Shape::FractionTable { .. } => Type::list(Type::list(Type::Fraction)),
            _ => Type::Integer,
        }
    }

    fn formatted(&mut self, pieces: &'a Result<Vec<Piece>, Diagnostic>, span: Span) -> Expr {
        let pieces = match pieces {
            Ok(pieces) => pieces,
            Err(report) => return self.reject(report.clone()),
        };
        if let [Piece::Words(words)] = &pieces[..] {
            return text(words, span);
        }
        let piece = |piece: &'a Piece| match piece {
            Piece::Words(words) => text(words, span),
            Piece::Value(term) => self.term(term),
        };
        Expr::new(Op::Text, pieces.iter().map(piece).collect(), Type::Text, span)
    }

    fn logic(&mut self, op: Op, user: &str, operands: &'a [Term], span: Span) -> Expr {
        let goes_on_comparing = matches!(operands[0].kind, TermKind::Comparison(..));
        let condition = |term| {
            let operand = self.operand(term);
            if goes_on_comparing && operand.expr.as_constant().is_some() && !fits(operand.ty(), &Type::Truth) {
                let help = "each side is a whole comparison, as in `a == 1 or a == 2`; shorter is `a in [1, 2]`, \
                            or `c in \"RD\"`";
                return self.mismatch(&operand, user, "a condition", Some(help.into()));
            }
            self.expect(operand, &Type::Truth, user)
        };
        let args = operands.iter().map(condition).collect();
        Expr::new(op, args, Type::Truth, span)
    }

    fn choice(&mut self, condition: &'a Term, then: &'a Term, otherwise: &'a Term, span: Span) -> Expr {
        let condition = self.typed(condition, &Type::Truth, "`if`");
        let (then, otherwise) = (self.operand(then), self.operand(otherwise));
        let ty = match (then.ty(), otherwise.ty()) {
            (Type::Text, _) | (_, Type::Text) => Some(Type::Text),
            (a, b) => common(a, b),
        };
        let Some(ty) = ty else {
            let message = format!("this `if` gives either {} or {}", describe(then.ty()), describe(otherwise.ty()));
            let help = if self.scope.printing {
                "both branches need one type; to print either, put one in text: `\"{…}\"`"
            } else {
                "both branches need one type"
            };
            return self.clash(message, &then, &otherwise, Some(help.into()));
        };
        let [then, otherwise] = [then, otherwise].map(|branch| match (&ty, branch.ty()) {
            (Type::Text, other) if *other != Type::Text => Expr::new(Op::Text, vec![branch.expr], Type::Text, span),
            _ => branch.expr,
        });
        Expr::new(Op::If, vec![condition, then, otherwise], ty, span)
    }
}

/// `digits` times or over a power of ten. A huge one is left to the evaluator, which knows when it may be built.
fn scaled(number: &Term, digits: &str, operator: Arithmetic, exponent: u64) -> Expr {
    let constant = |value: RBig, ty| Expr::constant(Value::number(value), ty, number.span);
    if let Some(value) = exact_value(&number.kind) {
        return constant(value, if operator == Arithmetic::Divide { Type::Fraction } else { Type::Integer });
    }
    let [leading, ten, exponent] =
        [digits.parse().unwrap_or_default(), 10.into(), exponent.into()].map(|value| constant(value, Type::Integer));
    Expr::arithmetic(operator, leading, Expr::arithmetic(Arithmetic::Power, ten, exponent, number.span), number.span)
}
