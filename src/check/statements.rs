//! The statements that describe the paths, and which of them a spec must have, or may have only once.

use super::checker::{Checker, STATEMENT_WORK};
use super::model::{Bounds, WaypointsModel};
use super::rules::{Objective, Rule};
use super::sites::Site;
use super::types::{Operand, is_number};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Type};
use crate::syntax::tree::{Provides, Statement, StatementKind, Term, TermKind};

pub(super) const RANGE_HELP: &str = "a range is written `1..9`, and may lack an end: `1..` or `..9`";

impl<'a> Checker<'a> {
    /// The place of the `grid`, `mod`, `repeat` or objective.
    pub fn find_statement(&self, wanted: impl Fn(&StatementKind) -> bool) -> Option<Span> {
        self.singles.iter().find(|statement| wanted(&statement.kind)).map(|statement| statement.span)
    }

    pub fn modulus_span(&self) -> Option<Span> {
        self.find_statement(|kind| matches!(kind, StatementKind::Mod(_)))
    }

    pub fn refuse_second_statements(&mut self) {
        for statement in &self.spec.statements {
            let (what, help) = match statement.kind {
                StatementKind::Grid(_) => ("`grid`", "give all axes in one: `grid x in 0..3, y in 0..3`"),
                StatementKind::Mod(_) => ("`mod`", "remove one of them"),
                StatementKind::Repeat(_) => ("`repeat`", "for several values in one case, write `read a: K ints`"),
                StatementKind::Objective { .. } => (
                    "`minimize` or `maximize`",
                    "to rank by one value and then by another, use a tuple; a minus sign turns a part round: \
                     `minimize (a, -b)`",
                ),
                _ => continue,
            };

            let kind = std::mem::discriminant(&statement.kind);
            match self.find_statement(|earlier| std::mem::discriminant(earlier) == kind) {
                None => self.singles.push(statement),
                Some(first) => self.report(
                    Diagnostic::new(Code::DuplicateStatement, format!("a spec has at most one {what}"))
                        .at(statement.span, "this is the second")
                        .at(first, "this is the first")
                        .help(help),
                ),
            }
        }
    }

    pub fn require_statements(&mut self) {
        let has = |wanted: fn(&StatementKind) -> bool| self.spec.statements.iter().any(|one| wanted(&one.kind));
        let starts = self.may_be_broken(Provides::START)
            || has(|kind| matches!(kind, StatementKind::Start { .. } | StatementKind::Walkers { .. }));
        let ends = self.may_be_broken(Provides::END)
            || has(|kind| {
                matches!(kind, StatementKind::End(_) | StatementKind::Closed | StatementKind::Walkers { .. })
            });
        if !self.may_be_broken(Provides::MOVES) && !has(|kind| matches!(kind, StatementKind::Moves(_))) {
            let report = Diagnostic::new(Code::MissingStatement, "this spec has no `moves`")
                .help("say how a path goes on, as in `moves right, down` or `slide orthogonal`");
            self.report(report);
        }

        let axes = self.written_axes();
        let cell = if axes.len() == 1 { "0".into() } else { format!("({})", vec!["0"; axes.len()].join(", ")) };
        if let Some(axis) = axes.iter().find(|axis| !starts && axis.low.is_none()) {
            let report = Diagnostic::new(Code::NoDefault, "this spec needs a `start`")
                .at(axis.span, format!("`{}` has no lowest value for paths to start at", axis.name.text))
                .help(format!("name the cell, as in `start {cell}`"))
                .add_statement(self.last_rule(), format!("start {cell}"));
            self.report(report);
        }
        if let Some(axis) = axes.iter().find(|axis| !ends && axis.high.is_none()) {
            let report = Diagnostic::new(Code::NoDefault, "this spec needs an `end`")
                .at(axis.span, format!("`{}` has no highest value for paths to end at", axis.name.text))
                .help(format!("name the cell, as in `end {}`", cell.replace('0', "5")))
                .help("or write `end anywhere`, or `closed` for paths that return to their start")
                .add_statement(self.last_rule(), "end anywhere")
                .add_statement(self.last_rule(), "closed");
            self.report(report);
        }
    }

    /// Tracks come first, since a mistake in one would show again in each rule that uses it.
    pub fn check_statements(&mut self) {
        let (tracks, others): (Vec<_>, Vec<_>) =
            self.spec.statements.iter().partition(|statement| matches!(statement.kind, StatementKind::Track(..)));
        for statement in tracks.into_iter().chain(others) {
            if self.is_stopped_after(STATEMENT_WORK) {
                return;
            }
            self.check_statement(statement);
        }
    }

    fn check_statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Start { cells, weight } => {
                let cells = self.cell_set(cells, Site::Start, span);
                let weight = self.weight(weight.as_ref(), Site::StartWeight);
                self.model.starts.push((cells, weight));
            }
            StatementKind::End(cells) => {
                let cells = self.cell_set(cells, Site::End, span);
                self.model.ends.push(cells);
            }
            StatementKind::Walkers { from, to } => self.check_walkers(from, to, span),
            StatementKind::Block(cells) => {
                let cells = self.cell_set(cells, Site::Block, span);
                self.model.blocks.push(cells);
            }
            StatementKind::Stop(cells) => {
                let cells = self.cell_set(cells, Site::Stop, span);
                self.model.stops.push(cells);
            }
            &StatementKind::Visit { ref cells, mandatory, ordered } => {
                let cells = self.cell_set(cells, Site::Visit, span);
                self.model.waypoints.push(WaypointsModel { cells, mandatory, ordered });
            }

            StatementKind::Moves(moves) => self.check_moves(moves, span),
            StatementKind::Forbid(condition) => {
                let rule = self.rule(condition, Site::Forbid, span);
                self.model.rules.forbids.push(rule);
            }
            StatementKind::Keep(condition) => {
                let rule = self.rule(condition, Site::Keep, span);
                self.model.rules.keeps.push(rule);
            }
            StatementKind::Require(condition) => {
                let rule = self.rule(condition, Site::Require, span);
                self.model.rules.requires.push(rule);
            }
            StatementKind::Length(length) => {
                let [low, high] = self.length(length);
                self.model.lengths.push(Bounds { low, high, span });
            }
            StatementKind::Avoid(offsets) => {
                let pattern = self.pattern(offsets, Site::Avoid, span);
                self.model.rules.avoids.push(pattern);
            }
            StatementKind::NoRevisits => self.model.rules.no_revisits = Some(span),
            StatementKind::NoRetracing => self.model.rules.no_retracing = Some(span),
            StatementKind::NoMeetings => self.model.no_meetings = Some(span),
            StatementKind::Closed => self.model.rules.closed = Some(span),
            StatementKind::Track(name, track) => self.check_track(name, track.then.as_ref()),
            &StatementKind::Objective { maximize, ref value } => {
                let site = if maximize { Site::Maximize } else { Site::Minimize };
                let operand = self.placed_operand(value, site);
                let value = self.ordered(operand, site.name());
                self.model.rules.objective.get_or_insert(Objective { maximize, value, span });
            }

            StatementKind::Mod(modulus) => self.model.modulus = Some(self.constant_integer(modulus, Site::Mod)),
            StatementKind::Assume(promise) => {
                let promise = self.typed_in(promise, Site::Assume, &Type::Truth);
                self.model.assumes.push(promise);
            }
            StatementKind::Example(example) => self.check_example(example),
            StatementKind::Allow(codes) => codes.iter().for_each(|code| self.allow(code)),
            _ => {}
        }
    }

    fn rule(&mut self, condition: &'a Term, site: Site, span: Span) -> Rule {
        Rule { condition: self.typed_in(condition, site, &Type::Truth), span }
    }

    /// The ends of a `length`: a range, the name of one, or one integer.
    fn length(&mut self, term: &'a Term) -> [Option<Expr>; 2] {
        let operand = match self.ends_or_value(term, Site::Length, &Type::Integer) {
            Ok(ends) => return ends,
            Err(operand) => operand,
        };
        if is_number(operand.ty()) {
            let only = self.expect(operand, &Type::Integer, "`length`");
            return [Some(only.clone()), Some(only)];
        }
        self.mismatch(&operand, "`length`", "a number or a range", Some(RANGE_HELP.into()));
        [None, None]
    }

    /// The ends of a range, which may be open, or of the name of one. Any other term is handed back.
    pub fn ends_or_value(&mut self, term: &'a Term, site: Site, ty: &Type) -> Result<[Option<Expr>; 2], Operand<'a>> {
        if let TermKind::Range(low, high) = &term.kind {
            return Ok([low, high].map(|end| end.as_ref().map(|end| self.typed_in(end, site, ty))));
        }
        let operand = self.placed_operand(term, site);
        match operand.ty() {
            _ if operand.expr.op == Op::Range => Ok([0, 1].map(|end| Some(operand.expr.args[end].clone()))),
            Type::Unknown => Ok([None, None]),
            _ => Err(operand),
        }
    }
}
