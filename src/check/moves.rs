//! `moves` and `slide`.

use super::checker::Checker;
use super::declarations::Meaning;
use super::rules::MoveRule;
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::expr::{Expr, Op, Reads, Type, Value};
use crate::syntax::tree::{Moves, Name, Term};

/// The `and`-parts of a condition, however they are grouped or named.
fn and_parts(condition: Expr) -> Vec<Expr> {
    let (mut parts, mut waiting) = (Vec::new(), vec![condition]);
    while let Some(part) = waiting.pop() {
        match part.op {
            Op::And => waiting.extend(part.args.iter().rev().cloned()),
            _ => parts.push(part),
        }
    }
    parts
}

impl<'a> Checker<'a> {
    pub fn check_moves(&mut self, moves: &'a Moves, span: Span) {
        let loops = self.declare_loops(&moves.loops, Site::For);
        let offsets = self.offsets(&moves.offsets, Site::Offset);

        let guard = moves.guard.as_ref().map(|guard| self.typed_in(guard, Site::Guard, &Type::Truth));
        let mut early = guard.map(and_parts).unwrap_or_default();
        let late = early.split_off(early.iter().take_while(|part| !part.reads.intersects(Reads::MOVE)).count());
        let early_guard = match (Expr::all(early), &moves.guard) {
            // An `if` that always holds keeps its place, so that it can be told from none.
            (always, Some(written)) if always.is_true() => Expr::constant(Value::Int(1), Type::Truth, written.span),
            (guard, _) => guard,
        };

        let rule = MoveRule {
            slide: moves.slide,
            offsets: Expr::integer(0),
            loops,
            early_guard,
            late_guard: Expr::all(late),
            weight: self.weight(moves.weight.as_ref(), Site::MoveWeight),
            sets: self.sets(&moves.sets),
            span,
        };
        self.scope.variables.clear();
        self.model.rules.moves.extend(offsets.into_iter().map(|offsets| MoveRule { offsets, ..rule.clone() }));
    }

    pub fn weight(&mut self, weight: Option<&'a Term>, site: Site) -> Expr {
        weight.map_or(Expr::integer(1), |weight| self.typed_in(weight, site, &Type::Fraction))
    }

    fn sets(&mut self, sets: &'a [(Name, Term)]) -> Vec<(usize, Expr)> {
        let mut spans = rustc_hash::FxHashMap::default();
        let mut updates = Vec::new();
        for (name, term) in sets {
            let found = self.names.find(&name.text).map(|found| (found, self.names.all[found].meaning));
            let Some((declaration, Meaning::Track { fact, .. })) = found else {
                if !self.is_broken(&name.text) {
                    self.refuse_set(name);
                }
                self.term(term);
                continue;
            };
            if let Some(earlier) = spans.insert(fact, name.span) {
                let report = Diagnostic::new(Code::DuplicateName, format!("this move sets `{}` twice", name.text))
                    .at(name.span, "set again here")
                    .at(earlier, "first set here")
                    .help("all tracks change at once: give it one new value");
                self.report(report);
            }
            updates.push((fact, self.update(declaration, fact, term)));
        }
        updates
    }

    fn refuse_set(&mut self, name: &Name) {
        let text = &name.text;
        let report = match self.names.get(text) {
            Some(known) => Diagnostic::new(Code::Type, format!("`set` changes only tracks, and `{text}` is none"))
                .at(name.span, "this cannot change")
                .at(known.name.span, format!("it is {}", known.meaning.noun()))
                .help(format!("a value that changes along the path is declared as `track {text} = FIRST`")),
            None => {
                let tracks = || self.names.of_kind(|meaning| matches!(meaning, Meaning::Track { .. }));
                let meant = self.may_suggest().then(|| nearest(text, tracks())).flatten();
                let help = match meant {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("declare it with its first value: `track {text} = 0`"),
                };
                Diagnostic::new(Code::UnknownName, format!("there is no track `{text}`"))
                    .at(name.span, "not declared")
                    .help(help)
                    .write(meant)
            }
        };
        self.report(report);
    }
}
