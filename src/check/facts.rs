//! Tracks, path facts and `total`.

use super::checker::{Checker, mistaken};
use super::declarations::{Meaning, Progress};
use super::model::CellsItem;
use super::places::first_reading;
use super::rules::{Fact, FactKind};
use super::sites::Site;
use super::types::{counted, describe, fits};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Outcome, Pending, Reads, Type};
use crate::syntax::tree::{Name, Term};

pub(super) const PATH_FUNCTIONS: [&str; 8] =
    ["visited", "occurrences", "total", "path_sum", "move_sum", "path_min", "path_max", "path_distinct"];

impl<'a> Checker<'a> {
    /// The fact that `word` makes of these arguments; it is carried once however often it is written.
    pub fn fact(&mut self, word: &'a str, arguments: Vec<Expr>, kind: FactKind, ty: Type, span: Span) -> Expr {
        let facts = &mut self.model.rules.facts;
        let fact = *self.shared.entry((word, arguments)).or_insert_with(|| {
            facts.push(Fact { name: word.into(), kind, span });
            facts.len() - 1
        });
        self.leaf(Op::Fact(fact), ty, word, span)
    }

    /// A call of a function that speaks of the path; `None` for any other.
    pub fn path_function(&mut self, word: &'a str, arguments: &'a [Term], span: Span) -> Option<Expr> {
        let (kind, site): (fn(Expr) -> FactKind, _) = match word {
            "visited" => return Some(self.visited(arguments, span)),
            "occurrences" => return Some(self.occurrences(arguments, span)),
            "total" => return Some(self.total(&arguments[0], span)),
            "path_sum" => (FactKind::PathSum, Site::PathSum),
            "move_sum" => (FactKind::MoveSum, Site::MoveSum),
            "path_min" => (FactKind::PathMin, Site::PathMin),
            "path_max" => (FactKind::PathMax, Site::PathMax),
            "path_distinct" => (FactKind::PathDistinct, Site::PathDistinct),
            _ => return None,
        };

        let operand = self.placed_operand(&arguments[0], site);
        let term = match operand.ty() {
            Type::Tuple(_) => operand.expr,
            _ if matches!(site, Site::PathSum | Site::MoveSum) => self.expect(operand, &Type::Fraction, site.name()),
            _ => self.ordered(operand, site.name()),
        };
        if !self.free_of_variables(word, [&term]) {
            return Some(mistaken(span));
        }
        let ty = if site == Site::PathDistinct { Type::Integer } else { counted(&term.ty) };
        Some(self.fact(word, vec![term.clone()], kind(term), ty, span))
    }

    fn visited(&mut self, arguments: &'a [Term], span: Span) -> Expr {
        let mistakes = self.mistakes();
        let set = self.cell_set(arguments, Site::Visited, span);
        if self.mistakes() > mistakes {
            return mistaken(span);
        }

        let listed = |item: &CellsItem| match item {
            CellsItem::Anywhere(_) => Expr::leaf(Op::Pending(Pending::Blocked)),
            CellsItem::Listed { value, .. } => value.clone(),
        };
        let key = ("visited", self.model.cell_sets[set].items.iter().map(listed).collect::<Vec<_>>());
        if !self.free_of_variables("visited", &key.1) {
            return mistaken(span);
        }
        if self.shared.contains_key(&key) {
            self.model.cell_sets.truncate(set);
        }
        let here = self.coordinates(Op::Here, "visited", span);
        let test = Expr::new(Op::Pending(Pending::InCells(set)), here, Type::Truth, span);
        self.fact(key.0, key.1, FactKind::Visited(test), Type::Integer, span)
    }

    fn occurrences(&mut self, arguments: &'a [Term], span: Span) -> Expr {
        let pattern = self.pattern(arguments, Site::Occurrences, span);
        if !self.free_of_variables("occurrences", &pattern.offsets) {
            return mistaken(span);
        }
        self.fact("occurrences", pattern.offsets.clone(), FactKind::Occurrences(pattern), Type::Integer, span)
    }

    fn total(&mut self, argument: &'a Term, span: Span) -> Expr {
        let term = self.typed_in(argument, Site::Total, &Type::Fraction);
        if !self.free_of_variables("total", [&term]) {
            return mistaken(span);
        }
        let ty = self.sum_type(&term.ty);
        let totals = &mut self.model.rules.totals;
        let total = *self.shared.entry(("total", vec![term.clone()])).or_insert_with(|| {
            totals.push(term);
            totals.len() - 1
        });
        self.leaf(Op::Outcome(Outcome::Total(total)), ty, "total", span)
    }

    fn free_of_variables<'e>(&mut self, word: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> bool {
        let Some(bound) = arguments.into_iter().find(|argument| argument.reads.contains(Reads::VARIABLE)) else {
            return true;
        };
        let outer = |leaf: &Expr| self.scope.variables.iter().any(|(_, variable)| variable.op == leaf.op);
        let mut leaf = first_reading(bound, Reads::VARIABLE).clone();
        bound.walk(|part| {
            if !outer(&leaf) && outer(part) {
                leaf = part.clone();
            }
            part.reads.contains(Reads::VARIABLE)
        });
        if leaf.ty == Type::Unknown {
            // Its list has a mistake, without which the comprehension might have been written out.
            return false;
        }

        let name = self.word(&leaf);
        let report = Diagnostic::new(Code::Place, format!("`{word}` cannot use the `for` variable `{name}`"))
            .at(leaf.span, format!("`{word}` is followed from the start of the path, where `{name}` has no value"))
            .help(format!("write one `{word}(…)` for each value; a list of them can be indexed: `[a, b, c][{name}]`"));
        self.report(report);
        false
    }

    pub fn first_value(&mut self, fact: usize, term: &'a Term) -> Expr {
        let operand = self.placed_operand(term, Site::FirstValue);
        let value = match operand.ty() {
            Type::Truth if self.counting_tracks.contains(&fact) => operand.expr.plus(Expr::integer(0)),
            ty if ty.is_scalar() || matches!(ty, Type::Tuple(_) | Type::Unknown) => operand.expr,
            ty => {
                let help = match ty {
                    Type::List(_) => {
                        Some("`visited(…)` and `path_distinct(…)` keep sets; so do an integer's bits".into())
                    }
                    _ => self.conversion(&operand, &Type::Integer),
                };
                self.mismatch(&operand, "a track", "an integer, a truth value, a character or a tuple", help)
            }
        };
        if let FactKind::Track { first, .. } = &mut self.model.rules.facts[fact].kind {
            *first = value.clone();
        }
        value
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
