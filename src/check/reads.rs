//! `read`, `repeat` and `until`.

use super::checker::Checker;
use super::model::{InputStep, Read, Repeat};
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Type};
use crate::syntax::tree::{Provides, ReadItem, Shape, StatementKind, Term};

impl<'a> Checker<'a> {
    pub fn check_reads(&mut self) {
        let mut targets = std::mem::take(&mut self.names.read_targets).into_iter();
        let mut early_ends = Vec::new();
        for statement in &self.spec.statements {
            match &statement.kind {
                StatementKind::Read(items) => {
                    for (item, target) in items.iter().zip(&mut targets) {
                        let read = InputStep::Read(Box::new(self.read(item, target, statement.span)));
                        self.model
                            .repeat
                            .as_mut()
                            .map_or(&mut self.model.header, |repeat| &mut repeat.steps)
                            .push(read);
                    }
                }
                StatementKind::Repeat(times) => {
                    let times = times.as_ref().map(|times| self.constant_integer(times, Site::Repeat));
                    self.model.repeat.get_or_insert(Repeat { times, steps: Vec::new(), span: statement.span });
                }
                StatementKind::Until { condition, early } => {
                    let condition = self.typed_in(condition, Site::Until, &Type::Truth);
                    let repeat = self.find_statement(|kind| matches!(kind, StatementKind::Repeat(_)));
                    let repeat_is_broken = self.may_be_broken(Provides::REPEAT);
                    match &mut self.model.repeat {
                        _ if *early && repeat.is_some() => early_ends.push(condition),
                        Some(repeat) => repeat.steps.push(InputStep::Until(condition)),
                        None if repeat_is_broken => {}
                        None => self.report(
                            Diagnostic::new(Code::MissingStatement, "`until` needs a `repeat` above it")
                                .at(statement.span, "this ends a run of cases")
                                .at(repeat.unwrap_or_default(), "they begin only here")
                                .help("write `repeat`, then the `read` of the closing values, then `until`")
                                .help("to end a path on some cells, write `stop` and `end`"),
                        ),
                    }
                }
                _ => {}
            }
        }

        self.check_order(early_ends);
    }

    fn read(&mut self, item: &'a ReadItem, target: usize, statement: Span) -> Read {
        let mut count = |term: &'a Term| -> Expr { self.constant_integer(term, Site::ReadCount) };
        let shape = match &item.shape {
            Shape::Integer => Shape::Integer,
            Shape::Cell => Shape::Cell,
            Shape::Cells { count: term, distinct } => {
                Shape::Cells { count: term.as_ref().map(count), distinct: *distinct }
            }
            Shape::Edges { count: term } => Shape::Edges { count: term.as_ref().map(count) },
            Shape::Ints { count: term } => Shape::Ints { count: term.as_ref().map(count) },
            Shape::Table { rows, columns } => Shape::Table { rows: count(rows), columns: count(columns) },
            Shape::Word => Shape::Word,
            Shape::Map => Shape::Map,
            Shape::Layer => Shape::Layer,
            Shape::Digits => Shape::Digits,
            Shape::Entries { count: term } => Shape::Entries { count: count(term) },
        };

        Read {
            name: item.name.text.clone(),
            target,
            shape,
            range: item.range.as_ref().map(|range| self.bounds(range, Site::ReadRange)),
            alphabet: item.alphabet.as_ref().map(|(alphabet, _)| alphabet.chars().collect()),
            span: item.span,
            statement,
        }
    }
}
