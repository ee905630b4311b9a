//! `x[i]`: an element of a list, a part of a tuple, or the value of something on another cell.

use super::checker::{Checker, mistaken};
use super::declarations::Meaning;
use super::places::first_reading;
use super::types::{Operand, describe, fits};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Reads, Type};
use crate::syntax::tree::{Term, TermKind};

impl<'a> Checker<'a> {
    pub fn index(&mut self, base: &'a Term, index: &'a Term, span: Span) -> Expr {
        let (base, index) = (self.operand(base), self.operand(index));
        let declared = base.name().filter(|name| self.variable(name).is_none()).and_then(|name| self.names.get(name));
        let has_elements =
            matches!(base.ty(), Type::List(_) | Type::Tuple(_) | Type::Mixed(_) | Type::Text | Type::Unknown);
        let on_a_cell = matches!(index.ty(), Type::Tuple(_)) || !has_elements;
        match (declared.map(|known| known.meaning), base.ty()) {
            (Some(Meaning::Axis(_) | Meaning::Layer { .. }), _) => self.on_other_cell(&base, index, span),
            (Some(Meaning::Let(_)), _) if on_a_cell && (base.expr.reads.contains(Reads::HERE) || !has_elements) => {
                self.on_other_cell(&base, index, span)
            }
            (_, Type::List(_) | Type::Tuple(_) | Type::Mixed(_)) => self.element_at(base, index, span),
            (_, Type::Unknown) => Expr::new(Op::Index, vec![base.expr, index.expr], Type::Unknown, span),
            (_, ty) => {
                let help = match ty {
                    Type::Text => self.conversion(&base, &Type::list(Type::Character)),
                    Type::Integer if self.axes() == 1 => Some("on one axis a cell is itself an integer".into()),
                    _ => Some("only layers, axes and `let`s of the cell have a value on another cell".into()),
                };
                self.mismatch(&base, "`[…]`", "a list, a tuple or a layer", help)
            }
        }
    }

    fn on_other_cell(&mut self, base: &Operand<'a>, index: Operand<'a>, span: Span) -> Expr {
        let name = base.name().unwrap_or_default();
        if !base.expr.reads_only(Reads::HERE | Reads::PENDING) {
            let leaf = first_reading(&base.expr, !(Reads::HERE | Reads::PENDING));
            let report = Diagnostic::new(Code::Place, format!("`{name}` has no value on another cell"))
                .at(span, "only what depends on the cell alone takes `[…]`")
                .at(leaf.span, format!("`{name}` uses `{}`", self.word(leaf)))
                .help("write the expression out here, with `[…]` after each layer and axis in it");
            return self.reject(report);
        }
        if !fits(index.ty(), &self.cell_type()) {
            let help = format!("write the whole cell in one pair of brackets: `{name}[{}]`", self.cell_pattern());
            return self.mismatch(&index, &format!("`{name}[…]`"), &self.describe_cell("a cell"), Some(help));
        }
        if *index.ty() == Type::Unknown || self.past_a_limit() {
            return Expr::new(Op::Index, vec![mistaken(span), index.expr], Type::Unknown, span);
        }

        let coordinates = index.expr.parts();
        match self.names.get(name).map(|known| known.meaning) {
            Some(Meaning::Layer { .. }) => Expr::new(base.expr.op.clone(), coordinates, base.ty().clone(), span),
            _ => {
                let mut copied = 0;
                base.expr.walk(|part| {
                    copied += 1;
                    part.reads.contains(Reads::HERE)
                });
                self.count_terms(copied);
                base.expr.on_cell(&coordinates)
            }
        }
    }

    fn element_at(&mut self, base: Operand<'a>, index: Operand<'a>, span: Span) -> Expr {
        if matches!((base.ty().element(), index.ty()), (Type::List(_), Type::Tuple(_))) {
            let help = "a list of rows takes one index at a time: `t[i][j]`";
            return self.mismatch(&index, "an index", "an integer", Some(help.into()));
        }

        let written = index.term.is_some_and(|term| !matches!(term.kind, TermKind::Name(_)));
        let (index_span, position) = (index.span, self.expect(index, &Type::Integer, "an index"));
        let width = base.ty().width();
        let place = position.as_integer().filter(|_| position.ty != Type::Unknown);
        match (place, width) {
            (Some(place), Some(width)) if (1..=width as i64).contains(&place) => {
                let part = place as usize - 1;
                return match base.expr.args.get(part) {
                    Some(leaf) if base.expr.op == Op::Tuple && base.expr.depth == 2 && leaf.ty == Type::Integer => {
                        leaf.clone()
                    }
                    _ => Expr::new(Op::Part(part), vec![base.expr.clone()], base.ty().part(part), span),
                };
            }
            (Some(place), _) if written && (place < 1 || width.is_some()) => {
                let name = base.name().unwrap_or("x");
                let last = width.map_or(format!("len({name})"), |width| width.to_string());
                let report = Diagnostic::new(Code::Index, format!("{} has no element {place}", describe(base.ty())))
                    .at(index_span, "lists and tuples count from 1")
                    .help(format!("the first is `{name}[1]`, and the last `{name}[{last}]`"));
                return self.reject(report);
            }
            _ if matches!(base.ty(), Type::Mixed(_)) && position.ty != Type::Unknown => {
                let report =
                    Diagnostic::new(Code::Type, "a tuple that holds a list takes only a plain number as its index")
                        .at(index_span, "the type of the part depends on this")
                        .help("name the part, as in `best[1]` or `best[2]`");
                return self.reject(report);
            }
            _ => {}
        }

        let ty = if width.is_some() { Type::Integer } else { base.ty().element() };
        Expr::new(Op::Index, vec![base.expr, position], ty, span)
    }
}
