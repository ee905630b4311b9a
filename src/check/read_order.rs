//! Nothing may need what is read later, and neither the grid nor `block` may need itself.

use rustc_hash::FxHashSet;

use super::checker::{Checker, STATEMENT_WORK};
use super::declarations::is_layer;
use super::model::{CellsItem, InputStep, Model, Read};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Op, Pending, Reads};
use crate::syntax::tree::Shape;

/// The latest thing that an expression waits for.
#[derive(Clone, Copy, Default)]
struct Wait {
    /// How many steps of the input, `repeat` being one, must be over.
    steps: usize,
    /// The use that makes it wait.
    used: Span,
    /// Whether it waits by way of the grid's size.
    for_grid: bool,
}

impl Wait {
    fn or(self, other: Self) -> Self {
        if other.steps > self.steps { other } else { self }
    }
}

/// For each thing that is known only with the input, after how many steps.
#[derive(Default)]
struct Timeline {
    /// The name and place of each step.
    steps: Vec<(String, Span)>,
    inputs: Vec<usize>,
    layers: Vec<usize>,
    case: usize,
    grid: usize,
    blocks: usize,
}

impl Timeline {
    fn new(model: &Model) -> Self {
        let mut timeline =
            Self { inputs: vec![0; model.inputs], layers: vec![0; model.layers.len()], ..Self::default() };
        model.header.iter().for_each(|step| timeline.add(step));
        if let Some(repeat) = &model.repeat {
            timeline.steps.push(("case".into(), repeat.span));
            timeline.case = timeline.steps.len();
            repeat.steps.iter().for_each(|step| timeline.add(step));
        }
        let sizing = model.sizing_layer.map(|layer| timeline.layers[layer]);
        timeline.grid = sizing.unwrap_or_else(|| timeline.wait(grid_bounds(model)).steps);
        timeline.blocks = timeline.wait(blocked_lists(model)).steps;
        timeline
    }

    fn add(&mut self, step: &InputStep) {
        let InputStep::Read(read) = step else { return self.steps.push(Default::default()) };
        self.steps.push((read.name.clone(), read.span));
        (if is_layer(&read.shape) { &mut self.layers } else { &mut self.inputs })[read.target] = self.steps.len();
    }

    fn wait<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Wait {
        let mut latest = Wait::default();
        each_pending(exprs, |pending, expr| {
            let own = match *pending {
                Pending::Input(input) => self.inputs[input],
                Pending::Layer(layer) => self.layers[layer],
                Pending::Case => self.case,
                Pending::Blocked => self.blocks,
                _ => 0,
            };
            let grid = if needs_grid(pending) { self.grid } else { 0 };
            latest = latest.or(Wait { steps: own.max(grid), used: expr.span, for_grid: grid > own });
        });
        latest
    }

    fn wait_of_read(&self, read: &Read, model: &Model) -> Wait {
        let on_grid = match read.shape {
            Shape::Cell | Shape::Cells { .. } | Shape::Edges { .. } | Shape::Entries { .. } => true,
            Shape::Map | Shape::Layer | Shape::Digits => model.sizing_layer != Some(read.target),
            _ => false,
        };
        let ends = read.range.iter().flat_map(|range| range.low.iter().chain(&range.high));
        let grid = Wait { steps: if on_grid { self.grid } else { 0 }, used: read.span, for_grid: true };
        self.wait(read.shape.counts().into_iter().chain(ends).chain(&read.among)).or(grid)
    }

    fn too_early(&self, wait: Wait, step: usize) -> Diagnostic {
        let (name, source) = &self.steps[wait.steps - 1];
        let (reader, place) = &self.steps[step];
        if wait.steps == self.case {
            return Diagnostic::new(Code::ReadOrder, "`case` has no value above `repeat`")
                .at(wait.used, "this needs it")
                .at(*source, "the cases begin here")
                .help("move this `read` below `repeat`");
        }
        let report = if wait.for_grid {
            Diagnostic::new(Code::ReadOrder, "the size of the grid is needed before it is read")
                .at(wait.used, "this needs the grid")
                .at(*source, format!("the size depends on `{name}`"))
        } else {
            Diagnostic::new(Code::ReadOrder, format!("`{name}` is needed before it is read"))
                .at(wait.used, "needed here")
                .at(*source, "read only here")
        };
        report.help(match () {
            () if place == source => "use only what is read before it".into(),
            () if wait.for_grid && !reader.is_empty() => {
                format!("read `{name}` first, or take `{reader}` as plain numbers, with `K ints` or `K by 2 ints`")
            }
            () => format!("the input is taken in the order of the reads: read `{name}` first"),
        })
    }
}

fn needs_grid(pending: &Pending) -> bool {
    !matches!(pending, Pending::Input(_) | Pending::Case)
}

fn each_pending<'e>(exprs: impl IntoIterator<Item = &'e Expr>, mut visit: impl FnMut(&Pending, &Expr)) {
    for expr in exprs {
        expr.walk(|part| {
            if let Op::Pending(pending) = &part.op {
                visit(pending, part);
            }
            part.reads.contains(Reads::PENDING)
        });
    }
}

fn grid_bounds(model: &Model) -> impl Iterator<Item = &Expr> {
    model.axes.iter().flat_map(|axis| axis.bounds.low.iter().chain(&axis.bounds.high))
}

fn blocked_items(model: &Model) -> impl Iterator<Item = &CellsItem> {
    model.blocks.iter().flat_map(|&set| &model.cell_sets[set].items)
}

fn blocked_lists(model: &Model) -> impl Iterator<Item = &Expr> {
    blocked_items(model).filter_map(|item| match item {
        CellsItem::Listed { value, .. } => Some(value),
        CellsItem::Anywhere(_) => None,
    })
}

fn circles(model: &Model) -> Vec<Diagnostic> {
    let mut reports = Vec::new();
    each_pending(grid_bounds(model), |pending, expr| {
        if needs_grid(pending) {
            let report = Diagnostic::new(Code::Circular, "the size of the grid is defined through the grid itself")
                .at(expr.span, "this is known only once the grid is")
                .help("use numbers, `param`s or values that are read; or remove `grid`, and a layer gives the size");
            reports.push(report);
        }
    });

    let through_itself = |span, label| {
        Diagnostic::new(Code::Circular, "`block` is defined through itself")
            .at(span, label)
            .help("test what makes a cell blocked instead, or write the rule as `keep …`")
    };
    for item in blocked_items(model) {
        match item {
            CellsItem::Anywhere(span) => {
                reports.push(through_itself(*span, "this means every cell that is not blocked"))
            }
            CellsItem::Listed { value, .. } => each_pending([value], |pending, expr| {
                if *pending == Pending::Blocked {
                    reports.push(through_itself(expr.span, "this asks which cells are blocked"));
                }
            }),
        }
    }
    reports
}

impl Checker<'_> {
    /// Also puts each of these `until`s, which have no place of their own, behind the last read that it needs.
    pub fn check_order(&mut self, early_ends: Vec<Expr>) {
        let mut reports = circles(&self.model);
        let (model, timeline) = (&self.model, Timeline::new(&self.model));
        let wait_of = |step: &InputStep| match step {
            InputStep::Read(read) => timeline.wait_of_read(read, model),
            InputStep::Until(condition) => timeline.wait([condition]),
        };
        let repeated = model
            .repeat
            .iter()
            .flat_map(|repeat| [timeline.wait(&repeat.times)].into_iter().chain(repeat.steps.iter().map(wait_of)));
        let waits = model.header.iter().map(wait_of).chain(repeated).enumerate();

        let mut awaited = FxHashSet::default();
        for (step, wait) in waits {
            // One step can wait for an expression of any size, so each looks at the clock.
            if let Err(limit) = self.budget.spend(STATEMENT_WORK) {
                reports.push(limit);
                break;
            }
            if wait.steps > step && awaited.insert(wait.steps) {
                reports.push(timeline.too_early(wait, step));
            }
        }
        reports.into_iter().for_each(|report| self.report(report));

        let Some(repeat) = &mut self.model.repeat else { return };
        let place = |condition: Expr| (timeline.wait([&condition]).steps.saturating_sub(timeline.case), condition);
        let mut placed: Vec<_> = early_ends.into_iter().map(place).collect();
        placed.sort_by_key(|(place, _)| *place);
        for (place, condition) in placed.into_iter().rev() {
            repeat.steps.insert(place, InputStep::Until(condition));
        }
    }
}
