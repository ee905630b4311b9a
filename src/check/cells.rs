//! Cells and offsets, as the statements list them.

use super::checker::Checker;
use super::habits::whole_number_help;
use super::model::{Cells, CellsItem};
use super::rules::Pattern;
use super::sites::Site;
use super::types::{Operand, fits, innermost};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Type};
use crate::syntax::tree::{Term, TermKind};

fn is_numbers(term: &Term) -> bool {
    match &term.kind {
        TermKind::Integer(_) => true,
        TermKind::Call(name, ends) => name.text == "edge" && ends.iter().all(is_numbers),
        TermKind::Tuple(parts) | TermKind::Numbers(parts) => parts.iter().all(is_numbers),
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// "a cell of 2 coordinates".
    pub fn describe_cell(&self, noun: &str) -> String {
        match self.axes() {
            1 => format!("{noun} (one integer)"),
            axes => format!("{noun} of {axes} coordinates"),
        }
    }

    /// Adds the `CELLS` of this site to the model, and gives their number there.
    pub fn cell_set(&mut self, terms: &'a [Term], site: Site, span: Span) -> usize {
        let mut items = Vec::new();
        self.gather_cells(terms, site, &mut items);
        self.model.cell_sets.push(Cells { items, span });
        self.model.cell_sets.len() - 1
    }

    fn gather_cells(&mut self, terms: &'a [Term], site: Site, items: &mut Vec<CellsItem>) {
        let mut loose = Vec::new();
        for term in terms {
            match &term.kind {
                TermKind::List(inner) => self.gather_cells(inner, site, items),
                TermKind::Numbers(inner) if self.axes() == 1 => self.gather_cells(inner, site, items),
                TermKind::Name(name) if ["anywhere", "everywhere"].contains(&&**name) && !self.is_declared(name) => {
                    items.push(CellsItem::Anywhere(term.span));
                }
                _ => {
                    let operand = self.placed_operand(term, site);
                    if *operand.ty() == Type::Integer && self.axes() > 1 {
                        loose.push(operand);
                    } else {
                        items.push(CellsItem::Listed { value: self.cells(operand, site), direct: is_numbers(term) });
                    }
                }
            }
        }
        self.refuse_loose_numbers(&loose, site.name(), "a cell");
    }

    fn cells(&mut self, operand: Operand<'a>, site: Site) -> Expr {
        let inner = innermost(operand.ty());
        let help = match inner {
            Type::Edge if site == Site::Block => return operand.expr,
            Type::Edge => "only `block` takes edges".into(),
            Type::Truth => "to choose cells by a condition, put `where` before it".into(),
            _ if fits(inner, &self.cell_type()) => return operand.expr,
            Type::Character | Type::Text => "to choose cells by a character of a map, write `where NAME == '#'`".into(),
            _ => self.cell_help(&operand),
        };
        self.mismatch(
            &operand,
            site.name(),
            &format!("{}, or a list of them", self.describe_cell("a cell")),
            Some(help),
        )
    }

    fn cell_help(&self, operand: &Operand<'a>) -> String {
        let form = format!("on this grid, write `{}`", self.cell_pattern());
        match operand.ty() {
            Type::List(element) if **element == Type::Integer => {
                format!("{form}, in parentheses; to read cells from the input, write `read NAME: K cells`")
            }
            Type::Fraction => whole_number_help(operand).into(),
            _ => form,
        }
    }

    /// Reports integers that stand where tuples belong, all at once: they are most likely the parts of one.
    fn refuse_loose_numbers(&mut self, loose: &[Operand<'a>], user: &str, noun: &str) {
        let (Some(first), Some(last)) = (loose.first(), loose.last()) else { return };
        let shown = |part: &Operand| part.name().map(String::from).or(part.expr.as_integer().map(|n| n.to_string()));
        let parts = loose.iter().map(shown).collect::<Option<Vec<_>>>().filter(|parts| parts.len() == self.axes());
        let form = parts.map_or(self.cell_pattern(), |parts| format!("({})", parts.join(", ")));
        let found = if loose.len() == 1 { "this is one integer" } else { "these are separate integers" };
        let report = Diagnostic::new(Code::Type, format!("{user} needs {}, but {found}", self.describe_cell(noun)))
            .at(first.span.to(last.span), format!("expected {noun}"))
            .help(format!("put its coordinates in parentheses: `{form}`"));
        let is_one_cell = loose.len() == self.axes() && loose.iter().all(|part| part.term.is_some());
        let parentheses = [(first.span.before(), "("), (last.span.after(), ")")];
        self.report(if is_one_cell { report.rewrite("Put it in `(…)`", parentheses) } else { report });
    }

    pub fn one_cell(&mut self, operand: Operand<'a>, user: &str) -> Expr {
        if fits(operand.ty(), &self.cell_type()) {
            return operand.expr;
        }
        self.mismatch(&operand, user, &self.describe_cell("a cell"), Some(self.cell_help(&operand)))
    }

    /// Each of these terms as one offset, or a list of them.
    pub fn offsets(&mut self, terms: &'a [Term], site: Site) -> Vec<Expr> {
        let subject = if site == Site::Offset { "a move" } else { site.name() };
        let (mut offsets, mut loose, one) = (Vec::new(), Vec::new(), self.cell_type());

        for term in terms {
            let operand = self.placed_operand(term, site);
            let help = match operand.ty() {
                ty if fits(ty, &one) || fits(ty, &Type::list(one.clone())) => {
                    offsets.push(operand.expr);
                    continue;
                }
                Type::Integer => {
                    loose.push(operand);
                    continue;
                }
                Type::Character | Type::Text => "directions have no quotes: `right, down`".into(),
                Type::List(inner) if matches!(**inner, Type::List(_)) => {
                    "offsets take parentheses, as in `[(0, 1), (1, 0)]`, and `+` joins lists of them".into()
                }
                Type::Fraction => self.cell_help(&operand),
                _ if self.axes() == 1 => "on one axis an offset is a plain integer, as in `moves 1, 2`".into(),
                _ => format!("an offset says how much each of `{}` changes", self.cell_pattern()),
            };
            offsets.push(self.mismatch(&operand, subject, &self.describe_cell("an offset"), Some(help)));
        }

        self.refuse_loose_numbers(&loose, subject, "an offset");
        offsets
    }

    pub fn pattern(&mut self, terms: &'a [Term], site: Site, span: Span) -> Pattern {
        Pattern { offsets: self.offsets(terms, site), span }
    }
}
