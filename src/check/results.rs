//! `print`, and the types of what it can ask.

use super::checker::{Checker, mistaken};
use super::rules::Print;
use super::sites::Site;
use super::types::{common, counted, describe};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Outcome, Type};
use crate::syntax::tree::{Provides, StatementKind, Term};

impl<'a> Checker<'a> {
    /// The type of a weighted sum of such terms. It is unknown until `print`, which alone may use it, is checked.
    pub fn sum_type(&self, term: &Type) -> Type {
        match self.fractional_weights {
            None => Type::Unknown,
            Some(_) if self.modulus_span().is_some() => Type::Residue,
            Some(fractional) if fractional || *term == Type::Fraction => Type::Fraction,
            Some(_) => Type::Integer,
        }
    }

    pub fn best(&mut self, span: Span) -> Expr {
        if self.find_statement(|kind| matches!(kind, StatementKind::Objective { .. })).is_none() {
            if self.may_be_broken(Provides::OBJECTIVE) {
                return mistaken(span);
            }
            let report = Diagnostic::new(Code::MissingStatement, "`best` needs a `minimize` or a `maximize`")
                .at(span, "nothing says which paths are best")
                .help("add a line such as `minimize steps` or `maximize path_sum(…)`");
            return self.reject(report);
        }
        let ty = self.model.rules.objective.as_ref().map_or(Type::Unknown, |objective| counted(&objective.value.ty));
        self.leaf(Op::Outcome(Outcome::Best), ty, "best", span)
    }

    pub fn check_prints(&mut self) {
        let starts = self.model.starts.iter().map(|(_, weight)| weight);
        let mut weights = self.model.rules.moves.iter().map(|rule| &rule.weight).chain(starts);
        self.fractional_weights = Some(weights.any(|weight| weight.ty == Type::Fraction));

        for statement in &self.spec.statements {
            if let StatementKind::Print { items, key, over } = &statement.kind {
                let print = self.print(items, key.as_ref(), over.as_ref(), statement.span);
                self.model.rules.prints.push(print);
            }
        }
        if self.model.rules.prints.is_empty() {
            let word = if self.model.rules.objective.is_some() { "best" } else { "count" };
            let items = self.built_in(word, Span::default()).into_iter().collect();
            self.model.rules.prints.push(Print { items, key: None, over: None, span: Span::default() });
        }
    }

    fn print(&mut self, items: &'a [Term], key: Option<&'a Term>, over: Option<&'a Term>, span: Span) -> Print {
        self.scope.printing = true;
        let items = items.iter().map(|item| self.placed(item, Site::Print)).collect();
        self.scope.printing = false;

        let key = key.map(|key| {
            let mut key = self.placed_operand(key, Site::By);
            key.expr = self.ordered(key.clone(), "`by`");
            key
        });
        let over = over.map(|over| {
            let keys = self.placed_operand(over, Site::Over);
            let list = self.list(keys.clone(), "`over`");
            match &key {
                Some(key) if common(key.ty(), &list.ty.element()).is_none() => {
                    let message = format!("`over` lists keys, and each must be {}", describe(key.ty()));
                    let help = "list values of the key, or remove `over` to get a line for each key that has paths";
                    self.clash(message, &keys, key, Some(help.into()))
                }
                _ => list,
            }
        });
        Print { items, key: key.map(|key| key.expr), over, span }
    }
}
