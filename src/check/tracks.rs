//! Tracks: their first values and their updates.

use super::checker::{Checker, mistaken};
use super::declarations::{Meaning, Progress};
use super::rules::FactKind;
use super::sites::Site;
use super::types::{Operand, describe, fits};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Expr, Op, Type};
use crate::syntax::tree::{Name, Term};

impl<'a> Checker<'a> {
    /// Checks what a track begins with, and gives an expression of the track's type.
    pub fn first_value(&mut self, fact: usize, term: &'a Term) -> Expr {
        let is_choice = matches!(self.model.rules.facts[fact].kind, FactKind::Track { is_choice: true, .. });
        let counts = self.counting_tracks.contains(&fact);
        let operand = self.placed_operand(term, Site::FirstValue);
        let value =
            if is_choice { self.first_choices(operand, counts) } else { self.only_first_value(operand, counts) };

        if let FactKind::Track { first, .. } = &mut self.model.rules.facts[fact].kind {
            *first = value.clone();
        }
        let ty = if is_choice { value.ty.element() } else { value.ty.clone() };
        Expr::new(Op::Fact(fact), Vec::new(), ty, value.span)
    }

    fn only_first_value(&mut self, operand: Operand<'a>, counts: bool) -> Expr {
        let help = match operand.ty() {
            Type::Truth if counts => return operand.expr.plus(Expr::integer(0)),
            ty if can_be_tracked(ty) => return operand.expr,
            Type::List(_) => Some(
                "`path_list(…)` keeps a list, and `visited(…)` and `path_distinct(…)` keep sets; so do an integer's bits\n\
                 to begin with any one element of a list, write `track NAME in LIST`"
                    .into(),
            ),
            _ => self.conversion(&operand, &Type::Integer),
        };
        self.mismatch(&operand, "a track", "an integer, a truth value, a character or a tuple", help)
    }

    fn first_choices(&mut self, operand: Operand<'a>, counts: bool) -> Expr {
        let list = self.list(operand.clone(), "a track's `in`");
        let of_integers = || Expr::new(list.op.clone(), list.args.clone(), Type::list(Type::Integer), list.span);
        match list.ty.element() {
            Type::Unknown if list.ty != Type::Unknown => of_integers(),
            Type::Truth if counts => of_integers(),
            element if can_be_tracked(&element) => list,
            _ => {
                let help = "choose a place in the list instead, as in `track k in 1..len(LIST)`, and use `LIST[k]`";
                let needed = "a list of integers, truth values, characters or tuples";
                self.mismatch(&operand, "a track's `in`", needed, Some(help.into()))
            }
        }
    }

    pub fn check_track(&mut self, name: &Name, then: Option<&'a Term>) {
        let Some(declaration) = self.names.find(&name.text) else { return };
        let known = &self.names.all[declaration];
        let (Meaning::Track { fact, .. }, true) = (known.meaning, known.name.span == name.span) else { return };
        self.definition(declaration);
        let update = then.map(|term| self.update(declaration, fact, term));
        if let FactKind::Track { then, .. } = &mut self.model.rules.facts[fact].kind {
            *then = update;
        }
    }

    /// A track's `then`, or a `set` of it.
    pub fn update(&mut self, declaration: usize, fact: usize, term: &'a Term) -> Expr {
        let first = self.definition(declaration);
        let outer = self.scope.owner.replace(declaration);
        let operand = self.placed_operand(term, Site::NewValue);
        self.scope.owner = outer;
        if fits(operand.ty(), &first.ty) {
            return operand.expr;
        }
        if (&first.ty, operand.ty()) == (&Type::Truth, &Type::Integer) {
            self.counting_tracks.insert(fact);
        }

        let known = &self.names.all[declaration];
        let (held, found) = (describe(&first.ty), describe(operand.ty()));
        let report = Diagnostic::new(Code::Type, format!("the track `{}` holds {held}, not {found}", known.name.text))
            .at(term.span, format!("this is {found}"))
            .at(known.meaning.term().map(|first| first.span).unwrap_or_default(), format!("it begins as {held}"));
        let help = match (&first.ty, operand.ty()) {
            (Type::Truth, Type::Integer) => Some("write `true` or `false` here, or begin the track at `0`".into()),
            (Type::Integer, Type::Tuple(_)) => Some("to hold a cell or an offset, begin at `here` or `stay`".into()),
            _ => self.conversion(&operand, &first.ty),
        };

        // Either type may be the intended one, so the uses of the track are not judged.
        self.names.all[declaration].progress = Progress::Done { value: mistaken(term.span), chain: (0, declaration) };
        self.reject(help.into_iter().fold(report, Diagnostic::help))
    }
}

fn can_be_tracked(ty: &Type) -> bool {
    ty.is_scalar() || matches!(ty, Type::Tuple(_) | Type::Unknown)
}
