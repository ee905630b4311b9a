//! A `path_list` or `move_list`, and the sums along the path that can stand in for it.

use crate::check::rules::{Fact, FactKind};
use crate::diagnostic::Span;
use crate::expr::{Comparison, Expr, Op, Type};

pub(crate) struct ListFact {
    /// Its place among the facts.
    pub index: usize,
    pub element: Expr,
    pub condition: Expr,
    /// Whether it has an element for each move, and not for each cell.
    pub of_moves: bool,
    pub span: Span,
}

impl ListFact {
    /// The fact that the expression reads as it is, if that is a list.
    pub fn of(expr: &Expr, facts: &[Fact]) -> Option<Self> {
        if let Op::Fact(index) = expr.op { Self::at(index, facts) } else { None }
    }

    /// The fact in this place, if it is a list.
    pub fn at(index: usize, facts: &[Fact]) -> Option<Self> {
        let Fact { kind, span, .. } = &facts[index];
        let (FactKind::PathList { element, condition } | FactKind::MoveList { element, condition }) = kind else {
            return None;
        };
        let of_moves = matches!(kind, FactKind::MoveList { .. });
        Some(Self { index, element: element.clone(), condition: condition.clone(), of_moves, span: *span })
    }

    /// The sum of a term over the same cells or moves.
    pub fn sum_of(&self, term: Expr) -> FactKind {
        if self.of_moves { FactKind::MoveSum(term) } else { FactKind::PathSum(term) }
    }

    /// Adds that sum to the facts, and reads it.
    pub fn add_sum(&self, term: Expr, facts: &mut Vec<Fact>) -> Expr {
        facts.push(Fact { name: facts[self.index].name.clone(), kind: self.sum_of(term), span: self.span });
        Expr::new(Op::Fact(facts.len() - 1), Vec::new(), Type::Integer, self.span)
    }

    /// The element where one is listed, and elsewhere `otherwise`.
    pub fn element_or(&self, otherwise: Expr) -> Expr {
        if self.condition.is_true() {
            return self.element.clone();
        }
        let ty = otherwise.ty.clone();
        Expr::new(Op::If, vec![self.condition.clone(), self.element.clone(), otherwise], ty, self.span)
    }

    /// The term that holds where the element is not the one in its place in `other`, which has `other_length` of them.
    /// `length` reads the sum that counts this list's elements.
    pub fn departs_from(&self, other: &Expr, other_length: Expr, length: Expr) -> Expr {
        // On a cell the length includes the new element, and on a move it is as it was before.
        let place = if self.of_moves { length.plus(Expr::integer(1)) } else { length };
        let expected = Expr::new(Op::Index, vec![other.clone(), place.clone()], other.ty.element(), other.span);
        let is_beyond = place.compare(Comparison::Greater, other_length);
        Expr::any([is_beyond, self.element.clone().compare(Comparison::NotEqual, expected)])
    }
}
