//! The axes: their names, the way they grow, and their bounds.

use std::sync::LazyLock;

use super::checker::Checker;
use super::declarations::Meaning;
use super::model::{AxisModel, Bounds};
use super::sites::Site;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::expr::{Expr, Going, MAX_AXES, Type};
use crate::syntax::tree::{Axis, Name, Provides, StatementKind};

pub(super) const DIRECTIONS: [(&str, Going); 4] =
    [("right", Going::Right), ("left", Going::Left), ("up", Going::Up), ("down", Going::Down)];

static DRAWN_AXES: LazyLock<[Name; 2]> =
    LazyLock::new(|| ["row", "col"].map(|text| Name { text: text.into(), span: Span::default() }));

impl<'a> Checker<'a> {
    pub fn axes(&self) -> usize {
        self.model.axes.len()
    }

    pub fn cell_type(&self) -> Type {
        Type::cell(self.axes())
    }

    /// The axes of the `grid` statement; none if a layer stands in for it.
    pub fn written_axes(&self) -> &'a [Axis] {
        let axes = self.singles.iter().find_map(|statement| match &statement.kind {
            StatementKind::Grid(axes) => Some(axes.as_slice()),
            _ => None,
        });
        axes.unwrap_or_default()
    }

    pub fn has_x_and_y(&self) -> bool {
        matches!(&self.model.axes[..], [x, y] if x.name == "x" && y.name == "y")
    }

    /// A cell with the names of the axes for coordinates: `(row, col)`.
    pub fn cell_pattern(&self) -> String {
        let names: Vec<_> = self.model.axes.iter().map(|axis| axis.name.as_str()).collect();
        if names.len() == 1 { names[0].into() } else { format!("({})", names.join(", ")) }
    }

    /// Declares the axes. False if there are too many for the check to go on.
    pub fn lay_out_grid(&mut self) -> bool {
        let written = self.written_axes();
        if let Some(ninth) = written.get(MAX_AXES) {
            let report = Diagnostic::new(Code::Grid, "a grid has at most eight axes")
                .at(ninth.span, "the ninth axis")
                .help("carry further values along the path with `track NAME = FIRST then NEXT`");
            self.report(report);
            return false;
        }

        for axis in written {
            let going = axis.going.as_ref().and_then(|word| self.going(word, written.len()));
            self.declare(&axis.name, Meaning::Axis(self.axes()));
            self.add_axis(&axis.name, axis.span, going, axis.wrapping);
        }
        if written.is_empty() {
            match self.names.first_layer {
                Some(layer) if !self.may_be_broken(Provides::GRID) => self.take_axes_of(layer),
                _ => self.guess_axes(),
            }
        }

        self.fill_in_goings();
        self.check_open_axes();
        true
    }

    fn take_axes_of(&mut self, layer: usize) {
        self.model.sizing_layer = Some(layer);
        for name in DRAWN_AXES.iter() {
            self.declare(name, Meaning::Axis(self.axes()));
            self.add_axis(name, self.model.layers[layer].span, None, false);
        }
        self.model.axes.iter_mut().for_each(|axis| axis.bounds.low = Some(Expr::integer(1)));
    }

    /// With the grid missing or broken, the rest is checked as if it had rows and columns.
    fn guess_axes(&mut self) {
        if !self.may_be_broken(Provides::GRID | Provides::LAYER) {
            let report = Diagnostic::new(Code::MissingStatement, "this spec has no `grid`")
                .help("say which cells there are, as in `grid 3 by 4` or `grid x in 0..5, y in 0..5`")
                .help("a `map`, a `layer` or `read m: map` also gives the grid its size");
            self.report(report);
        }

        self.grid_is_a_guess = true;
        for name in DRAWN_AXES.iter() {
            self.names.add_if_new(name, Meaning::Axis(self.axes()));
            self.add_axis(name, Span::default(), None, false);
        }
    }

    fn add_axis(&mut self, name: &Name, span: Span, going: Option<Going>, wrapping: bool) {
        let bounds = Bounds { low: None, high: None, span };
        self.model.axes.push(AxisModel { name: name.text.clone(), bounds, going, wrapping });
    }

    fn going(&mut self, word: &Name, axes: usize) -> Option<Going> {
        let going = DIRECTIONS.iter().find(|(name, _)| *name == word.text).map(|&(_, going)| going);
        let report = if going.is_none() {
            let report = Diagnostic::new(Code::Grid, format!("an axis cannot go `{}`", word.text))
                .at(word.span, "expected `up`, `down`, `left` or `right`");
            match nearest(&word.text, DIRECTIONS.map(|(name, _)| name)) {
                Some(meant) => report.did_you_mean(meant),
                None => report,
            }
        } else if axes > 2 {
            Diagnostic::new(Code::Grid, "`going` is for grids of one or two axes")
                .at(word.span, format!("this grid has {axes}"))
                .help("remove `going`, and write each move as a tuple with one number an axis")
        } else {
            return going;
        };
        self.report(report);
        None
    }

    fn fill_in_goings(&mut self) {
        let upward = self.has_x_and_y();
        let across = |other: Going, vertical| if other.is_vertical() { Going::Right } else { vertical };
        match &mut self.model.axes[..] {
            [only] => only.going = only.going.or(Some(Going::Right)),
            [first, second] => {
                let by_name = if upward { Going::Right } else { Going::Down };
                let one = first.going.unwrap_or(second.going.map_or(by_name, |other| across(other, Going::Down)));
                let two = second.going.unwrap_or(across(one, if upward { Going::Up } else { Going::Down }));
                let clash = one.is_vertical() == two.is_vertical();
                (first.going, second.going) = (Some(one), Some(if clash { across(one, Going::Down) } else { two }));
                if clash {
                    let way = if one.is_vertical() { "up or down" } else { "left or right" };
                    let report = Diagnostic::new(Code::Grid, format!("both axes go {way}"))
                        .at(second.bounds.span, format!("this axis goes {way}"))
                        .at(first.bounds.span, "and so does this one")
                        .help("one axis goes `up` or `down`, and the other `left` or `right`");
                    self.report(report);
                }
            }
            _ => {}
        }
    }

    pub fn open_axis(&self) -> Option<&'a Axis> {
        self.written_axes().iter().find(|axis| axis.low.is_none() || axis.high.is_none())
    }

    fn check_open_axes(&mut self) {
        for axis in self.written_axes() {
            if axis.wrapping && (axis.low.is_none() || axis.high.is_none()) {
                let name = &axis.name.text;
                let report = Diagnostic::new(Code::Grid, format!("`{name}` cannot wrap, because it is open"))
                    .at(axis.span, "a wrapping axis needs both ends")
                    .help(format!("give it both, as in `{name} in 0..9 wrapping`"));
                self.report(report);
            }
        }

        let Some(layer) = self.model.layers.first() else { return };
        let message = format!("the layer `{}` needs a bounded grid of one or two axes", layer.name);
        let report = Diagnostic::new(Code::Grid, message).at(layer.span, "this holds a value for each cell");
        if let Some(third) = self.written_axes().get(2) {
            let help = "use a list, such as `read a: K ints`, and index it with the axes";
            self.report(report.at(third.span, "this is a third axis").help(help));
        } else if let Some(open) = self.open_axis() {
            let help = format!("give `{}` both ends, or remove `grid` and let the layer give the size", open.name.text);
            self.report(report.at(open.span, "this axis is open").help(help));
        }
    }

    pub fn check_axis_bounds(&mut self) {
        for (index, axis) in self.written_axes().iter().enumerate() {
            let [low, high] =
                [&axis.low, &axis.high].map(|end| end.as_ref().map(|end| self.constant_integer(end, Site::GridSize)));
            self.model.axes[index].bounds = Bounds { low, high, span: axis.span };
        }
    }
}
