//! Puts a puzzle together from what is known.

use std::sync::Arc;

use super::binder::{Binder, Bound, if_known};
use super::cells::among;
use super::counted;
use super::input::Limits;
use super::puzzle::{Length, Puzzle, Route, Start, Walkers, Waypoints};
use super::rules::each_expr;
use super::warnings::WarningChecks;
use crate::check::model::{Model, WaypointsModel};
use crate::check::rules::Rule;
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::expr::{CellSet, Env, Expr, Type};
use crate::host::{Budget, MICROSECOND};
use crate::number::Modulus;

/// Finds the mistakes and warnings that need no input, whether or not the spec reads any.
pub(crate) fn without_input(model: &Model, budget: &Budget, warnings: &mut Vec<Diagnostic>) -> Fallible<()> {
    let mut binder = Binder::new(model, budget);
    if_known(binder.grid())?;
    (0..model.layers.len()).try_for_each(|layer| if_known(binder.layer(layer)).map(drop))?;
    (0..model.cell_sets.len()).try_for_each(|set| if_known(binder.cells(set)).map(drop))?;
    model.lengths.iter().try_for_each(|length| if_known(binder.limits(length)).map(drop))?;
    if_known(binder.modulus())?;
    if_known(binder.puzzle())?;
    WarningChecks::default().run(&mut binder, warnings);
    Ok(())
}

/// A determinant costs the cube of their number.
const MAX_WALKERS: usize = 1_000;

impl Binder<'_> {
    pub fn puzzle(&mut self) -> Bound<Puzzle> {
        let (model, grid) = (self.model, self.grid()?);
        (0..model.layers.len()).try_for_each(|layer| self.layer(layer).map(drop))?;
        let mut puzzle = Puzzle {
            grid,
            starts: self.starts()?,
            ends: self.ends()?,
            walkers: self.walkers()?,
            blocks: self.tests(&model.blocks)?,
            barred: self.barred()?,
            stops: self.tests(&model.stops)?,
            waypoints: model.waypoints.iter().map(|waypoints| self.waypoints(waypoints)).collect::<Bound<_>>()?,
            lengths: Vec::new(),
            modulus: self.modulus()?,
            rules: model.rules.clone(),
        };

        for length in &model.lengths {
            let Limits { low, high } = self.limits(length)?;
            puzzle.lengths.push(Length { least: low, most: high, span: length.span });
        }
        each_expr(&mut puzzle.rules, &mut |expr| self.resolve(expr).map(|resolved| *expr = resolved))?;

        // Folding keeps quiet about a part that ran out of time, so this is where that is noticed.
        self.budget.spend(5 * MICROSECOND)?;
        Ok(puzzle)
    }

    fn test(&mut self, set: usize) -> Bound<Rule> {
        Ok(Rule { condition: self.cells(set)?.test, span: self.model.cell_sets[set].span })
    }

    fn tests(&mut self, sets: &[usize]) -> Bound<Vec<Rule>> {
        sets.iter().map(|&set| self.test(set)).collect()
    }

    fn starts(&mut self) -> Bound<Vec<Start>> {
        if self.model.starts.is_empty() {
            let cells = default_cell(&self.grid()?.region().low);
            return Ok(vec![Start { cells, weight: Expr::integer(1) }]);
        }
        let starts = self.model.starts.iter();
        starts.map(|(set, weight)| Ok(Start { cells: self.test(*set)?, weight: self.resolve(weight)? })).collect()
    }

    fn ends(&mut self) -> Bound<Vec<Rule>> {
        match (&self.model.ends[..], self.model.rules.closed) {
            ([], Some(_)) => Ok(vec![Rule { condition: Expr::truth(true), span: Span::default() }]),
            ([], None) => Ok(vec![default_cell(&self.grid()?.region().high)]),
            (sets, _) => self.tests(sets),
        }
    }

    fn walkers(&mut self) -> Bound<Option<Walkers>> {
        let model = self.model;
        let Some(first) = model.walkers.first() else { return Ok(None) };
        let mut routes = Vec::new();
        for statement in &model.walkers {
            let (from, to) = (self.cells(statement.from)?.in_order, self.cells(statement.to)?.in_order);
            if from.len() != to.len() {
                let (starts, ends) = (counted(from.len(), "cell"), counted(to.len(), "cell"));
                return Err(Diagnostic::new(Code::Walkers, format!("`from` has {starts}, but `to` has {ends}"))
                    .at(statement.span, "each walker needs one of each")
                    .help("name a cell once for each walker that begins or ends on it: `from a, a to b, c`")
                    .into());
            }
            if routes.len() + from.len() > MAX_WALKERS {
                let message = format!("there are {} walkers, and the limit is 1,000", routes.len() + from.len());
                let report = Diagnostic::new(Code::ListSize, message).at(statement.span, "these are too many");
                return Err(report.help("walkers that may meet can be counted alone, as in `print count ^ k`").into());
            }
            routes.extend(from.iter().zip(to.iter()).map(|(from, to)| Route { from: from.clone(), to: to.clone() }));
        }
        Ok(Some(Walkers { routes, no_meetings: model.no_meetings, key_sums: Vec::new(), span: first.span }))
    }

    /// The blocked edges of every `block`, with the first statement that has any.
    fn barred(&mut self) -> Bound<Option<(Arc<CellSet>, Span)>> {
        let mut barred: Option<(Arc<CellSet>, Span)> = None;
        for &set in &self.model.blocks {
            match (self.cells(set)?.edges, &mut barred) {
                (None, _) => {}
                (Some(edges), None) => barred = Some((edges, self.model.cell_sets[set].span)),
                (Some(edges), Some((all, _))) => {
                    let (all, mut meter) = (Arc::make_mut(all), self.budget.meter());
                    for edge in edges.points() {
                        meter.spend(50)?;
                        all.insert(edge);
                    }
                }
            }
        }
        Ok(barred)
    }

    fn waypoints(&mut self, waypoints: &WaypointsModel) -> Bound<Waypoints> {
        let &WaypointsModel { cells, mandatory, ordered } = waypoints;
        Ok(if ordered {
            Waypoints::Ordered { cells: self.cells(cells)?.listed, mandatory, span: self.model.cell_sets[cells].span }
        } else {
            Waypoints::Unordered(self.test(cells)?)
        })
    }

    fn modulus(&mut self) -> Bound<Option<Modulus>> {
        let Some(written) = &self.model.modulus else { return Ok(None) };
        let resolved = self.resolve(written)?;
        let value = Env::exact(&self.budget).value(&resolved)?;
        if let Some(modulus @ 1..) = value.as_integer() {
            return Ok(Some(Modulus::new(modulus as u64)));
        }

        let shown = Some(value.show(&Type::Integer)).filter(|shown| shown.len() <= 40);
        let shown = shown.unwrap_or_else(|| "a number of more than 40 digits".into());
        Err(Diagnostic::new(Code::Modulus, format!("the modulus cannot be {shown}"))
            .at(written.span, format!("this is {shown}"))
            .help("`mod` takes an integer from 1 to 2^63 - 1; leave it out for the exact count")
            .into())
    }
}

/// The test for a corner of the grid. The checker has made sure that the corner exists.
fn default_cell(corner: &[i64]) -> Rule {
    let mut set = CellSet::new(corner.len(), 1);
    set.insert(corner);
    Rule { condition: among(Arc::new(set), corner.len(), Span::default()), span: Span::default() }
}
