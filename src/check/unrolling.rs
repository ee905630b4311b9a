//! A comprehension whose path facts use its variable, as in `[total(steps ^ k) for k in 1..3]`.
//!
//! Each value of the variable makes a fact of its own, so the comprehension is written out.

use super::checker::Checker;
use super::definitions::parts;
use super::facts::PATH_FUNCTIONS;
use super::types::common;
use crate::diagnostic::Span;
use crate::expr::{Arithmetic, Env, Expr, Op, Type, Value};
use crate::syntax::tree::{Name, Term, TermKind};

/// The most elements that are written out.
const MAX_UNROLLED: u128 = 1_000;

impl<'a> Checker<'a> {
    /// Whether a path fact, a result or a key in the term names one of the variables.
    pub fn feeds_a_fact(&mut self, term: &Term, variables: &[&Name], in_fact: bool) -> bool {
        let in_fact = match &term.kind {
            TermKind::Name(name) => return in_fact && variables.iter().any(|variable| variable.text == *name),
            TermKind::Call(name, _) => in_fact || self.passes_to_a_fact(&name.text),
            TermKind::Groups(_, grouping) if self.feeds_a_fact(&grouping.key, variables, true) => return true,
            _ => in_fact,
        };
        parts(term).into_iter().any(|part| self.feeds_a_fact(part, variables, in_fact))
    }

    fn passes_to_a_fact(&mut self, function: &str) -> bool {
        let Some((declaration, _)) = self.function_named(function) else { return PATH_FUNCTIONS.contains(&function) };
        self.definition(declaration);
        self.expansion.feeding_facts.contains(&declaration)
    }

    /// `None` if there is no need to, or if the lists are too long or wait for the input.
    pub fn unrolled(
        &mut self,
        element: &'a Term,
        loops: &'a [(Name, Term)],
        condition: Option<&'a Term>,
        span: Span,
    ) -> Option<Expr> {
        let variables: Vec<_> = loops.iter().map(|(name, _)| name).collect();
        if !condition.into_iter().chain([element]).any(|part| self.feeds_a_fact(part, &variables, false)) {
            return None;
        }

        let outer = self.scope.variables.len();
        let rounds = self.rounds(loops);
        let (mut pieces, mut ty) = (Vec::new(), Type::list(Type::Unknown));
        for values in rounds? {
            self.scope.variables.extend(values);
            let condition = condition.map(|condition| self.typed(condition, &Type::Truth, "`if`"));
            let kept = self.written_list(std::slice::from_ref(element), span);
            self.scope.variables.truncate(outer);
            ty = common(&ty, &kept.ty)?;
            let nothing = Expr::new(Op::List, Vec::new(), ty.clone(), span);
            pieces.push(match condition {
                Some(condition) => Expr::new(Op::If, vec![condition, kept, nothing], ty.clone(), span),
                None => kept,
            });
        }

        Some(match pieces.len() {
            0 => Expr::new(Op::List, pieces, ty, span),
            1 => pieces.remove(0),
            count => Expr::new(Op::Chain(vec![Arithmetic::Add; count - 1].into()), pieces, ty, span),
        })
    }

    /// The values of the variables in each round.
    pub fn rounds(&mut self, loops: &'a [(Name, Term)]) -> Option<Vec<Vec<(&'a str, Expr)>>> {
        let (outer, mut env) = (self.scope.variables.len(), Env::new(self.budget));
        let mut rounds = vec![Vec::new()];
        for (name, term) in loops {
            self.warn_if_hiding(name);
            for earlier in std::mem::take(&mut rounds) {
                self.scope.variables.extend(earlier.iter().cloned());
                let list = self.term(term);
                self.scope.variables.truncate(outer);
                self.note_type(name.span, &list.ty.element());

                let known = list.reads.is_empty() && !self.past_a_limit();
                let Some(Ok(Value::List(values))) = known.then(|| env.value(&list)) else { return None };
                if values.len().saturating_add(rounds.len() as u128) > MAX_UNROLLED {
                    return None;
                }
                rounds.extend(values.iter().map(|value| {
                    let value = (name.text.as_str(), Expr::constant(value, list.ty.element(), name.span));
                    earlier.iter().cloned().chain([value]).collect()
                }));
            }
        }
        Some(rounds)
    }
}
