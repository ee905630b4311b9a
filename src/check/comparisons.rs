//! `== != < <= > >=`, `in` and `not in`.

use super::checker::{Checker, mistaken};
use super::types::{Operand, clash_report, common, describe, holds_residues, is_ordered};
use crate::diagnostic::Span;
use crate::expr::{Comparison, Expr, List, Op, Type, Value};
use crate::syntax::tree::{Relation, Term, TermKind};

impl<'a> Checker<'a> {
    pub fn comparison(&mut self, first: &'a Term, rest: &'a [(Relation, Span, Term)], span: Span) -> Expr {
        let mut left = self.operand(first);
        let mut pairs = Vec::new();
        for (relation, _, term) in rest {
            // The text after `in` is a set of characters, braces included.
            let printing = self.scope.printing;
            self.scope.printing &= !matches!(term.kind, TermKind::Text { .. });
            let right = self.operand(term);
            self.scope.printing = printing;
            pairs.push(self.relate(*relation, &left, &right));
            left = right;
        }
        if pairs.len() == 1 { pairs.remove(0) } else { Expr::new(Op::And, pairs, Type::Truth, span) }
    }

    fn relate(&mut self, relation: Relation, left: &Operand<'a>, right: &Operand<'a>) -> Expr {
        let span = left.span.to(right.span);
        if let Some(residue) = [left, right].into_iter().find(|side| holds_residues(side.ty())) {
            return self.misused_residue(residue.span, "a comparison");
        }

        let comparison = match relation {
            Relation::In => return self.membership(left, right),
            Relation::NotIn => return Expr::new(Op::Not, vec![self.membership(left, right)], Type::Truth, span),
            Relation::Equal => Comparison::Equal,
            Relation::NotEqual => Comparison::NotEqual,
            Relation::Less => Comparison::Less,
            Relation::LessOrEqual => Comparison::LessOrEqual,
            Relation::Greater => Comparison::Greater,
            Relation::GreaterOrEqual => Comparison::GreaterOrEqual,
        };

        let equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let help = match common(left.ty(), right.ty()) {
            Some(ty) if is_ordered(&ty) || (equality && ty != Type::Text) => {
                let args = vec![left.expr.clone(), right.expr.clone()];
                return Expr::new(Op::Compare(comparison), args, Type::Truth, span);
            }
            Some(Type::Text) => Some("text is only for printing; a character has single quotes: `'a'`".into()),
            Some(_) => Some("these can be equal or not, but neither is less than the other".into()),
            None => self.comparable(left, right).or_else(|| self.comparable(right, left)),
        };
        let message = format!("cannot compare {} with {}", describe(left.ty()), describe(right.ty()));
        self.report(Self::with_character(clash_report(message, left, right, help), [left, right]));
        mistaken(left.span.to(right.span))
    }

    /// How to make `other` comparable with `one`.
    fn comparable(&self, one: &Operand<'a>, other: &Operand<'a>) -> Option<String> {
        match (one.ty(), other.ty()) {
            (value, Type::List(element)) if common(value, element).is_some() => {
                Some("to ask whether a list holds a value, write `in` or `not in`".into())
            }
            (Type::Character, _) | (Type::Integer, Type::Tuple(_) | Type::List(_)) => self.conversion(other, one.ty()),
            (_, Type::Text) => self.conversion(other, one.ty()),
            _ => None,
        }
    }

    fn membership(&mut self, value: &Operand<'a>, among: &Operand<'a>) -> Expr {
        let list = characters(&among.expr).unwrap_or_else(|| among.expr.clone());
        let list = self.list(Operand { expr: list, ..among.clone() }, "`in`");
        let element = list.ty.element();
        if common(value.ty(), &element).is_none_or(|ty| ty == Type::Text) {
            let help = match (value.ty(), &element) {
                (Type::Character, Type::Text) => Some("write the characters together: `c in \"RD\"`".into()),
                (_, Type::Tuple(_)) => Some("the cell stood on is `here`".into()),
                _ => self.conversion(value, &element),
            };
            let message = format!("cannot look for {} in {}", describe(value.ty()), describe(&list.ty));
            return self.clash(message, value, among, help);
        }
        Expr::new(Op::In, vec![value.expr.clone(), list], Type::Truth, value.span.to(among.span))
    }
}

/// A text, or a choice between texts, as a list of characters.
fn characters(text: &Expr) -> Option<Expr> {
    let ty = Type::list(Type::Character);
    match &text.op {
        Op::Constant(Value::Text(words)) => {
            let codes = words.chars().map(|one| u32::from(one).into()).collect();
            Some(Expr::constant(Value::list(List::integers(codes)), ty, text.span))
        }
        Op::If => {
            let args = vec![text.args[0].clone(), characters(&text.args[1])?, characters(&text.args[2])?];
            Some(Expr::new(Op::If, args, ty, text.span))
        }
        _ => None,
    }
}
