//! The built-in names that are no functions.

use super::checker::{Checker, mistaken};
use super::grid::DIRECTIONS;
use super::rules::FactKind;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Going, List, Op, Outcome, Pending, Region, Type, Value};
use crate::syntax::tree::{Provides, StatementKind};

pub(crate) const NAMES: [&str; 27] = [
    "right",
    "left",
    "up",
    "down",
    "stay",
    "orthogonal",
    "king",
    "diagonal",
    "knight",
    "here",
    "next",
    "step",
    "steps",
    "origin",
    "last",
    "turns",
    "count",
    "exists",
    "best",
    "path",
    "covered",
    "infinite",
    "rows",
    "columns",
    "case",
    "anywhere",
    "everywhere",
];

impl<'a> Checker<'a> {
    pub fn built_in(&mut self, name: &'a str, span: Span) -> Option<Expr> {
        if let Some(&(_, way)) = DIRECTIONS.iter().find(|(word, _)| *word == name) {
            return Some(self.direction(name, way, span));
        }

        let length = |offset: &[i64]| offset.iter().map(|part| part * part).sum::<i64>();
        Some(match name {
            "stay" => Expr::constant(Value::cell(&vec![0; self.axes()]), self.cell_type(), span),
            "diagonal" | "knight" if self.axes() != 2 => {
                self.no_such_offset(name, span, "needs a grid of two axes".into())
            }
            "orthogonal" => self.offsets_within(1, |offset| length(offset) == 1, span),
            "king" => self.offsets_within(1, |offset| length(offset) > 0, span),
            "diagonal" => self.offsets_within(1, |offset| length(offset) == 2, span),
            "knight" => self.offsets_within(2, |offset| length(offset) == 5, span),

            "here" => Expr::cell(self.coordinates(Op::Here, name, span), span),
            "next" => Expr::cell(self.coordinates(Op::Next, name, span), span),
            "step" => Expr::cell(self.coordinates(Op::Step, name, span), span),
            "steps" => self.leaf(Op::Steps, Type::Integer, name, span),
            "origin" => self.fact(name, Vec::new(), FactKind::Origin, self.cell_type(), span),
            "last" => self.fact(name, Vec::new(), FactKind::Last, self.cell_type(), span),
            "turns" => self.fact(name, Vec::new(), FactKind::Turns, Type::Integer, span),

            "count" => self.leaf(Op::Outcome(Outcome::Count), self.sum_type(&Type::Integer), name, span),
            "exists" => self.leaf(Op::Outcome(Outcome::Exists), Type::Truth, name, span),
            "best" => self.best(span),
            "path" => self.first_path(span),
            "covered" => self.of_single_paths(Outcome::Covered, Vec::new(), Type::list(self.cell_type()), name, span),
            "infinite" => self.leaf(Op::Outcome(Outcome::Infinite), Type::Truth, name, span),
            "rows" => self.drawn_size(Pending::Rows, name, span),
            "columns" => self.drawn_size(Pending::Columns, name, span),
            "case" => self.case(span),
            "anywhere" | "everywhere" => {
                let here = self.coordinates(Op::Here, name, span);
                let blocked = Expr::new(Op::Pending(Pending::Blocked), here, Type::Truth, span);
                Expr::new(Op::Pending(Pending::Where), vec![blocked.negated()], Type::list(self.cell_type()), span)
            }
            _ => return None,
        })
    }

    /// `Op::Here`, `Op::Next` or `Op::Step` of every axis, as `word` reads them.
    pub fn coordinates(&mut self, op: fn(usize) -> Op, word: &'a str, span: Span) -> Vec<Expr> {
        (0..self.axes()).map(|axis| self.leaf(op(axis), Type::Integer, word, span)).collect()
    }

    fn direction(&mut self, name: &str, way: Going, span: Span) -> Expr {
        let along = |going: Option<Going>| match going {
            Some(going) if going == way => 1,
            Some(going) if going.is_vertical() == way.is_vertical() => -1,
            _ => 0,
        };
        let offset: Vec<i64> = self.model.axes.iter().map(|axis| along(axis.going)).collect();
        if offset.iter().any(|&part| part != 0) {
            return Expr::constant(Value::cell(&offset), self.cell_type(), span);
        }
        let reason = match self.axes() {
            1 if way.is_vertical() => "needs an axis that goes up or down".into(),
            1 => "needs an axis that goes left or right".into(),
            axes => format!("has no meaning on a grid of {axes} axes"),
        };
        self.no_such_offset(name, span, reason)
    }

    fn no_such_offset(&mut self, name: &str, span: Span, reason: String) -> Expr {
        let help = match &self.model.axes[..] {
            [only] => format!(
                "on one axis an offset is an integer, such as `1` or `-2`; `going` after the axis `{}` turns it",
                only.name
            ),
            axes => {
                format!("write one number an axis, as in `(1{})`, or use `orthogonal`", ", 0".repeat(axes.len() - 1))
            }
        };
        let report = Diagnostic::new(Code::Grid, format!("`{name}` {reason}"));
        self.reject(report.at(span, format!("a cell of this grid is `{}`", self.cell_pattern())).help(help))
    }

    /// The wanted offsets that go no further than `reach` on any axis, in rising order.
    fn offsets_within(&self, reach: i64, wanted: impl Fn(&[i64]) -> bool, span: Span) -> Expr {
        let around = Region { low: vec![-reach; self.axes()], high: vec![reach; self.axes()] };
        let offsets = (0..around.cells()).map(|place| around.cell_at(place)).filter(|offset| wanted(offset));
        let list = List::Packed { width: self.axes(), data: offsets.flatten().collect() };
        Expr::constant(Value::list(list), Type::list(self.cell_type()), span)
    }

    fn drawn_size(&mut self, size: Pending, name: &'a str, span: Span) -> Expr {
        let report = Diagnostic::new(Code::Grid, format!("`{name}` needs a bounded grid of two axes"));
        let report = match self.open_axis() {
            _ if self.axes() != 2 => report.at(span, format!("a cell of this grid is `{}`", self.cell_pattern())),
            Some(open) => report.at(span, "the size of the grid as drawn").at(open.span, "this axis is open"),
            None => return self.leaf(Op::Pending(size), Type::Integer, name, span),
        };
        self.reject(report.help("write the number itself, or give it a name with `param`"))
    }

    fn case(&mut self, span: Span) -> Expr {
        if self.find_statement(|kind| matches!(kind, StatementKind::Repeat(_))).is_some() {
            return self.leaf(Op::Pending(Pending::Case), Type::Integer, "case", span);
        }
        if self.may_be_broken(Provides::REPEAT) {
            return mistaken(span);
        }
        let report = Diagnostic::new(Code::MissingStatement, "`case` needs a `repeat`")
            .at(span, "this counts the rounds of `repeat`")
            .help("write `repeat T`, or `repeat` alone, above the reads of one case");
        self.reject(report)
    }
}
