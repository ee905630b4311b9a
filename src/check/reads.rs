//! `read`, `repeat` and `until`.

use super::checker::Checker;
use super::model::{Bounds, InputStep, Read, Repeat};
use super::sites::Site;
use super::statements::RANGE_HELP;
use super::types::{describe, fits};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::Type;
use crate::syntax::tree::{Provides, ReadItem, StatementKind};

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
        let mut read = Read {
            name: item.name.text.clone(),
            target,
            shape: item.shape.map_counts(|count| self.constant_integer(count, Site::ReadCount)),
            range: None,
            among: None,
            alphabet: item.alphabet.as_ref().map(|(alphabet, _)| alphabet.chars().collect()),
            with_spaces: item.with_spaces,
            span: item.span,
            statement,
        };

        let Some(allowed) = &item.range else { return read };
        let number = if item.shape.holds_fractions() { Type::Fraction } else { Type::Integer };
        let list = Type::list(number.clone());
        match self.ends_or_value(allowed, Site::ReadRange, &number) {
            Ok([low, high]) => read.range = Some(Bounds { low, high, span: allowed.span }),
            Err(values) if fits(values.ty(), &list) => read.among = Some(values.expr),
            Err(other) => {
                let help = format!("{RANGE_HELP}\na list of the values that are allowed is written `[-1, 1]`");
                self.mismatch(&other, "a `read`'s `in`", &format!("a range or {}", describe(&list)), Some(help));
            }
        }
        read
    }
}
