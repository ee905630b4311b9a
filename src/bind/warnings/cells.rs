//! A start or a blocked cell that is not where its author thinks.

use crate::bind::binder::{Binder, Bound};
use crate::bind::cells::joins_lists;
use crate::bind::grid::{outside_help, why_outside};
use crate::check::model::CellsItem;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Function, Op, Type, show_cell};

pub(super) fn default_start(binder: &mut Binder) -> Bound<Vec<Diagnostic>> {
    if !binder.model.starts.is_empty() {
        return Ok(Vec::new());
    }
    let grid = binder.grid()?;
    let region = grid.region();
    let crossing = (0..grid.axes.len()).find(|&axis| region.low[axis] < 0 && region.high[axis] > 0);
    let warning = crossing.map(|axis| {
        let centre: Vec<_> = region.low.iter().zip(&region.high).map(|(&low, &high)| 0.clamp(low, high)).collect();
        let (lowest, centre) = (show_cell(&region.low), show_cell(&centre));
        Diagnostic::new(Code::DefaultStart, format!("without a `start`, paths begin at {lowest}, not at {centre}"))
            .at(grid.axes[axis].span, format!("the default is the lowest value, {}", region.low[axis]))
            .help(format!("add `start {centre}`, or `start {lowest}` if that is what you mean"))
            .add_statement(grid.axes[grid.axes.len() - 1].span, format!("start {centre}"))
    });
    Ok(warning.into_iter().collect())
}

pub(super) fn outside(binder: &mut Binder) -> Bound<Vec<Diagnostic>> {
    let model = binder.model;
    let mut written = Vec::new();
    for cells in model.blocks.iter().chain(&model.stops).map(|&set| &model.cell_sets[set]) {
        for item in &cells.items {
            if let CellsItem::Listed { value, direct: true } = item {
                written_cells(value, cells.span, &mut written);
            }
        }
    }

    let mut warnings = Vec::new();
    for expr in written {
        let (grid, Ok(cell)) = (binder.grid()?, binder.value(expr)) else { continue };
        let cell = cell.coordinates();
        if !grid.region().contains(&cell) {
            let message = format!("{} is outside the grid, so it has no effect", show_cell(&cell));
            let warning = Diagnostic::new(Code::Outside, message).at(expr.span, why_outside(&grid, &cell));
            warnings.push(warning.help(outside_help(&grid, &cell)));
        }
    }
    Ok(warnings)
}

/// Collects the cells that stand in `statement` itself, with numbers only.
fn written_cells<'a>(expr: &'a Expr, statement: Span, into: &mut Vec<&'a Expr>) {
    if expr.op == Op::List || expr.op == Op::Call(Function::Edge) || joins_lists(expr) {
        expr.args.iter().for_each(|part| written_cells(part, statement, into));
    } else if matches!(expr.ty, Type::Integer | Type::Tuple(_)) && is_numbers(expr, statement) {
        into.push(expr);
    }
}

/// Whether the expression is made of numbers written in the statement itself. What a name stands for has its span
/// elsewhere.
fn is_numbers(expr: &Expr, statement: Span) -> bool {
    let Span { source, start, end } = expr.span;
    (source == statement.source && statement.start <= start && end <= statement.end && expr.reads.is_empty())
        && expr.args.iter().all(|part| is_numbers(part, statement))
}
