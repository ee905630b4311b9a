//! `print`.

use super::checker::Checker;
use super::rules::Print;
use super::sites::Site;
use crate::diagnostic::Span;
use crate::expr::{Expr, Type};
use crate::syntax::tree::{self, Name, StatementKind, Term};

impl<'a> Checker<'a> {
    pub fn check_prints(&mut self) {
        let starts = self.model.starts.iter().map(|(_, weight)| weight);
        let mut weights = self.model.rules.moves.iter().map(|rule| &rule.weight).chain(starts);
        self.fractional_weights = Some(weights.any(|weight| weight.ty == Type::Fraction));

        let mut has_print = false;
        for statement in &self.spec.statements {
            if let StatementKind::Print(print) = &statement.kind {
                self.check_print(print, statement.span);
                has_print = true;
            }
        }

        if !has_print {
            let (word, span) = (if self.model.rules.objective.is_some() { "best" } else { "count" }, Span::default());
            let (items, condition) = (Vec::from_iter(self.built_in(word, span)), Expr::truth(true));
            self.model.rules.prints.push(Print { items, key: None, over: None, loops: Vec::new(), condition, span });
        }
    }

    /// Adds one print for each round of the loops that have to be written out.
    fn check_print(&mut self, print: &'a tree::Print, span: Span) {
        let written_out = self.loops_feeding_facts(print);
        let (rounds, loops) = match self.rounds(&print.loops[..written_out]) {
            Some(rounds) => (rounds, &print.loops[written_out..]),
            None => (vec![Vec::new()], &print.loops[..]),
        };
        for values in rounds {
            self.scope.variables = values;
            let print = self.print(print, loops, span);
            self.model.rules.prints.push(print);
        }
        self.scope.variables.clear();
    }

    /// How many loops there are up to the last one whose variable goes into a fact, a result or the key.
    fn loops_feeding_facts(&mut self, print: &'a tree::Print) -> usize {
        let lists = print.loops.iter().map(|(_, list)| list);
        let terms = print.items.iter().chain(&print.condition).chain(lists).map(|term| (term, false));
        let terms = terms.chain(print.grouping.iter().map(|grouping| (&grouping.key, true)));
        let feeds =
            |(name, _): &(Name, Term)| terms.clone().any(|(term, is_key)| self.feeds_a_fact(term, &[name], is_key));
        print.loops.iter().rposition(feeds).map_or(0, |last| last + 1)
    }

    fn print(&mut self, print: &'a tree::Print, loops: &'a [(Name, Term)], span: Span) -> Print {
        self.scope.printing = true;
        let loops = self.declare_loops(loops, Site::Print);
        let items = print.items.iter().map(|item| self.placed(item, Site::Print)).collect();
        let condition = print.condition.as_ref().map_or(Expr::truth(true), |condition| {
            let condition = self.placed_operand(condition, Site::Print);
            self.expect(condition, &Type::Truth, "`if`")
        });
        self.scope.printing = false;

        let (key, over) = print.grouping.as_ref().and_then(|grouping| self.grouping(grouping)).unzip();
        Print { items, key, over: over.flatten(), loops, condition, span }
    }
}
