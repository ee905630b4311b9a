//! `walkers` and `no meetings`, and what they rule out.

use super::checker::{Checker, find_span};
use super::model::WalkersModel;
use super::sites::Site;
use super::types::{Operand, describe, fits, is_number};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Type};
use crate::syntax::tree::{Provides, StatementKind, Term};

impl<'a> Checker<'a> {
    pub fn check_walkers(&mut self, from: &'a [Term], to: &'a [Term], span: Span) {
        let [from, to] = [from, to].map(|cells| self.cell_set(cells, Site::Walkers, span));
        self.model.starts.push((from, Expr::integer(1)));
        self.model.ends.push(to);
        self.model.walkers.push(WalkersModel { from, to, span });
    }

    /// Refuses the statements that do not go with `walkers`, or that need them.
    pub fn check_family(&mut self) {
        let Some(walkers) = self.walkers_span else { return self.refuse_lone_no_meetings() };
        let is_for_one = |kind: &StatementKind| {
            matches!(kind, StatementKind::Start { .. } | StatementKind::End(_) | StatementKind::Closed)
        };
        if let Some(statement) = find_span(self.spec, is_for_one) {
            let report = Diagnostic::new(Code::Walkers, "`walkers` takes the place of `start`, `end` and `closed`")
                .at(statement, "this is for a single path")
                .at(walkers, "this says where each walker begins and ends")
                .help("remove it; a walker that is to come back has the same cell after `from` and after `to`");
            self.report(report);
        }

        if let Some(objective) = &self.model.rules.objective
            && !is_number(&objective.value.ty)
            && !matches!(objective.value.ty, Type::Tuple(_))
        {
            let report = cannot_add("the objective", &objective.value.ty, objective.span, walkers);
            self.report(report.help("rank the families by a number, or by a tuple of integers"));
        }
    }

    fn refuse_lone_no_meetings(&mut self) {
        if let Some(span) = self.model.no_meetings.filter(|_| !self.may_be_broken(Provides::WALKERS)) {
            let report = Diagnostic::new(Code::MissingStatement, "`no meetings` needs `walkers`")
                .at(span, "there is only one walker")
                .help("in place of `start` and `end`, write `walkers from CELLS to CELLS`")
                .help("to keep one path off its own cells, write `no revisits`");
            self.report(report);
        }
    }

    /// The key of a `by`, which is added up over the walkers.
    pub fn family_key(&mut self, key: &Operand<'a>) -> Expr {
        match key.ty() {
            Type::Truth => key.expr.clone().plus(Expr::integer(0)),
            ty if fits(ty, &Type::Integer) => key.expr.clone(),
            ty => {
                let report = cannot_add("a key", ty, key.span, self.walkers_span.unwrap_or_default());
                self.reject(report.help("group the families by an integer, such as `steps` or `path_sum(…)`"))
            }
        }
    }
}

fn cannot_add(what: &str, ty: &Type, span: Span, walkers: Span) -> Diagnostic {
    Diagnostic::new(Code::Walkers, format!("with `walkers`, {what} cannot be {}", describe(ty)))
        .at(span, "this is added up over the walkers")
        .at(walkers, "what counts is a family of paths")
}
