//! What can be asked of all paths, of their groups, and of all cases.

use super::checker::{Checker, mistaken};
use super::rules::FactKind;
use super::sites::Site;
use super::types::{Operand, common, counted, describe, holds_residues};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Outcome, Pending, Type};
use crate::syntax::tree::{Grouping, Provides, StatementKind, Term};

/// One site for each list of the model in which terms are numbered.
pub(super) const NUMBERED: [Site; 4] = [Site::Total, Site::First, Site::By, Site::CaseSum];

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

    /// A call of a function that speaks of all paths or all cases; `None` for any other.
    pub fn result_function(&mut self, word: &'a str, argument: &'a Term, span: Span) -> Option<Expr> {
        let (term, site) = match word {
            "through" => return Some(self.through(argument, span)),
            "total" => (self.typed_in(argument, Site::Total, &Type::Fraction), Site::Total),
            "first" => (self.carried_value(argument, Site::First), Site::First),
            "distinct" => (self.carried_value(argument, Site::Distinct), Site::Distinct),
            "case_sum" => (self.typed_in(argument, Site::CaseSum, &Type::Fraction), Site::CaseSum),
            _ => return None,
        };
        if !self.free_of_variables(word, [&term]) {
            return Some(mistaken(span));
        }

        let (ty, number) = (term.ty.clone(), self.number_of(term, site));
        Some(match site {
            Site::Total => self.leaf(Op::Outcome(Outcome::Total(number)), self.sum_type(&ty), word, span),
            Site::First => self.of_single_paths(Outcome::First(number), Vec::new(), ty, word, span),
            Site::Distinct => {
                let ty = if self.modulus_span().is_some() { Type::Residue } else { Type::Integer };
                self.of_single_paths(Outcome::Distinct(number), Vec::new(), ty, word, span)
            }
            _ => self.leaf(Op::Pending(Pending::CaseSum(number)), counted(&ty), word, span),
        })
    }

    fn through(&mut self, cell: &'a Term, span: Span) -> Expr {
        let cell = self.operand(cell);
        let cell = self.one_cell(cell, "`through`");
        self.of_single_paths(Outcome::Through, vec![cell], self.sum_type(&Type::Integer), "through", span)
    }

    /// `path`, which is `first(path_list(here))` whatever hides those names.
    pub fn first_path(&mut self, span: Span) -> Expr {
        let (element, condition) = (Expr::cell(self.coordinates(Op::Here, "path", span), span), Expr::truth(true));
        let (arguments, ty) = (vec![element.clone(), condition.clone()], Type::list(self.cell_type()));
        let cells = self.fact("path_list", arguments, FactKind::PathList { element, condition }, ty.clone(), span);
        let number = self.number_of(cells, Site::First);
        self.of_single_paths(Outcome::First(number), Vec::new(), ty, "path", span)
    }

    /// A result that has no meaning for a family of paths.
    pub fn of_single_paths(&mut self, outcome: Outcome, args: Vec<Expr>, ty: Type, word: &'a str, span: Span) -> Expr {
        let Some(walkers) = self.walkers_span else {
            return self.named_node(Op::Outcome(outcome), args, ty, word, span);
        };
        let report = Diagnostic::new(Code::Walkers, format!("`{word}` cannot be used with `walkers`"))
            .at(span, "this speaks of single paths")
            .at(walkers, "but what counts is a family of them")
            .help("families have `count`, `exists`, `best`, `total(…)` and `infinite`; `ways paths` lists them");
        self.reject(report)
    }

    /// `[ITEM by KEY]`.
    pub fn groups(&mut self, item: &'a Term, grouping: &'a Grouping, span: Span) -> Expr {
        let item = self.term(item);
        let Some((key, over)) = self.grouping(grouping) else { return mistaken(span) };
        let ty = Type::list(item.ty.clone());
        self.named_node(Op::Groups(key), [item].into_iter().chain(over).collect(), ty, "[… by …]", span)
    }

    /// The number of the key, and the list after `over`; `None` if the key cannot be followed along a path.
    pub fn grouping(&mut self, grouping: &'a Grouping) -> Option<(usize, Option<Expr>)> {
        let printing = std::mem::take(&mut self.scope.printing);
        let mut key = self.placed_operand(&grouping.key, Site::By);
        key.expr = if self.walkers_span.is_some() { self.family_key(&key) } else { self.ordered(key.clone(), "`by`") };
        let over = grouping.over.as_ref().map(|over| self.listed_keys(over, &key));
        self.scope.printing = printing;
        self.free_of_variables("by", [&key.expr]).then(|| (self.number_of(key.expr, Site::By), over))
    }

    fn listed_keys(&mut self, over: &'a Term, key: &Operand<'a>) -> Expr {
        let keys = self.placed_operand(over, Site::Over);
        let list = self.list(keys.clone(), "`over`");
        if holds_residues(&list.ty) {
            return self.misused_residue(keys.span, "`over`");
        }
        if common(key.ty(), &list.ty.element()).is_some() {
            return list;
        }
        let message = format!("`over` lists keys, and each must be {}", describe(key.ty()));
        let help = "list values of the key, or remove `over` to get a line for each key that has paths";
        self.clash(message, &keys, key, Some(help.into()))
    }

    /// The model's list of the terms at this site.
    pub fn terms_at(&mut self, site: Site) -> &mut Vec<Expr> {
        match site {
            Site::Total => &mut self.model.rules.totals,
            Site::By => &mut self.model.rules.keys,
            Site::CaseSum => &mut self.model.case_sums,
            _ => &mut self.model.rules.observed,
        }
    }

    /// The place of a term in that list, which holds it once however often it is written.
    fn number_of(&mut self, term: Expr, site: Site) -> usize {
        let next = self.terms_at(site).len();
        let number = *self.numbered.entry((site, term.clone(), term.ty.clone())).or_insert(next);
        if number == next {
            self.terms_at(site).push(term);
        }
        number
    }
}
