//! Finds the cells that pass a test, without looking at those that plainly cannot.

use super::sifting::SPEEDUP;
use super::{Batch, Evaluator, Expr, LANES, MAX_AXES, Op, Ranges, Region};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};
use crate::host::sorted_order;

/// The most cells that are tested one by one.
const MAX_TESTED: u128 = 4_000_000_000;

/// A box of so few cells is not split further.
const SMALL_BOX: u128 = 1024;

/// A shorter line of cells is tested one by one.
const FEWEST_LANES: usize = 8;

/// A test, and the same for many cells at once if that is worth it.
struct CellTest<'a> {
    expr: &'a Expr,
    batch: Option<Batch>,
}

type Visit<'a, 'r> = dyn FnMut(&mut Evaluator<'r>, &[i64]) -> Fallible<()> + 'a;

impl<'r> Evaluator<'r> {
    /// Visits, in rising order and with `here` set to it, each cell of `region` for which `test` holds.
    pub fn each_cell(&mut self, test: &Expr, region: &Region, span: Span, visit: &mut Visit<'_, 'r>) -> Fallible<()> {
        if let Some(mut cells) = listed_cells(test) {
            cells.retain(|cell| region.contains(cell));
            let mut order = sorted_order(cells.len(), &|a, b| cells[a].cmp(cells[b]), &self.budget)?;
            order.dedup_by_key(|place| cells[*place]);
            return order.into_iter().try_for_each(|place| self.test_cell(test, cells[place], visit));
        }

        let narrowed = Ranges::on(region).cells_passing(test);
        let spread = |axis| narrowed.side(axis) > 1 << 62;
        if !narrowed.is_empty() && (0..region.low.len()).any(spread) {
            return Err(Diagnostic::new(
                Code::ListSize,
                "these cells cannot be listed, because they lie along an open axis",
            )
            .at(span, "nothing here bounds every axis")
            .help("bound each open axis in the condition, as in `where x in 0..9 and y == 0`"));
        }

        // Where the test can fail, every cell must get its chance to.
        let fails = region.cells() <= 1 << 24 && Ranges::on(region).can_fail(test);
        let region = if fails { region } else { &narrowed };
        let test = &mut CellTest { expr: test, batch: self.sieve_of_cells(test, region.cells()) };
        if fails { self.test_cells(test, region, visit) } else { self.bisect(test, region, span, &mut 0, visit) }
    }

    /// How many cells of `region` pass `test`, counted whole boxes at a time. The count saturates.
    pub fn count_cells(&mut self, test: &Expr, region: &Region, span: Span) -> Fallible<u128> {
        let mut count = 0_u128;
        if listed_cells(test).is_some() {
            self.each_cell(test, region, span, &mut |_, _| {
                count += 1;
                Ok(())
            })?;
            return Ok(count);
        }
        if listed_cells(&test.negated()).is_some() {
            return Ok(region.cells() - self.count_cells(&test.negated(), region, span)?);
        }

        let (mut waiting, mut tested) = (vec![Ranges::on(region).cells_passing(test)], 0);
        // Along an open axis, a test that the ranges cannot decide would never be done.
        let most = if waiting[0].is_bounded() { MAX_TESTED } else { 1 << 24 };
        let mut in_lanes = CellTest { expr: test, batch: self.sieve_of_cells(test, waiting[0].cells()) };
        while let Some(part) = waiting.pop() {
            tested += part.cells().min(SMALL_BOX);
            if tested > most {
                return Err(too_many_to_test(span));
            }
            if part.cells() <= SMALL_BOX {
                self.test_cells(&mut in_lanes, &part, &mut |_, _| {
                    count = count.saturating_add(1);
                    Ok(())
                })?;
            } else if Ranges::on(&part).certain(test) == Some(1) {
                count = count.saturating_add(part.cells());
            } else {
                let longest = (0..part.low.len()).max_by_key(|&axis| part.side(axis)).unwrap_or(0);
                waiting.extend(self.halves(test, &part, longest)?);
            }
        }
        Ok(count)
    }

    /// For each half of the region along this axis, a box around the cells that can pass the test.
    fn halves(&mut self, test: &Expr, region: &Region, axis: usize) -> Fallible<[Region; 2]> {
        self.tick(test.size.saturating_mul(64))?;
        let middle = region.low[axis].wrapping_add(((region.side(axis) - 1) / 2) as i64);
        let (mut lower, mut upper) = (region.clone(), region.clone());
        (lower.high[axis], upper.low[axis]) = (middle, middle + 1);
        Ok([lower, upper].map(|half| Ranges::on(&half).cells_passing(test)))
    }

    /// Visits the passing cells in rising order, halving the region to skip the parts in which none can pass.
    fn bisect(
        &mut self,
        test: &mut CellTest<'_>,
        region: &Region,
        span: Span,
        tested: &mut u128,
        visit: &mut Visit<'_, 'r>,
    ) -> Fallible<()> {
        if region.is_empty() {
            return Ok(());
        }
        let axis = (0..region.low.len()).find(|&axis| region.side(axis) > 1).unwrap_or(0);
        *tested += region.cells().min(SMALL_BOX);
        if *tested > MAX_TESTED {
            return Err(too_many_to_test(span));
        }
        if region.cells() <= SMALL_BOX {
            return self.test_cells(test, region, visit);
        }
        self.halves(test.expr, region, axis)?.iter().try_for_each(|half| self.bisect(test, half, span, tested, visit))
    }

    fn test_cells(&mut self, test: &mut CellTest<'_>, region: &Region, visit: &mut Visit<'_, 'r>) -> Fallible<()> {
        let (mut cell, mut more, last) = (region.low.clone(), !region.is_empty(), region.low.len() - 1);
        let mut along = [0; MAX_AXES];
        along[last] = 1;
        while more {
            let (first, left) = (cell[last], region.high[last].abs_diff(cell[last]).min(LANES as u64 - 1) as usize);
            match &mut test.batch {
                // A lane that fails is tested alone too, for its report.
                Some(batch) if left >= FEWEST_LANES => {
                    batch.run_line(&cell, &along, left + 1);
                    self.tick(test.expr.size * left as u32 / SPEEDUP)?;
                    for (_, lane) in batch.values(0).iter().zip(0..).filter(|(holds, _)| **holds != 0) {
                        cell[last] = first + lane;
                        self.test_cell(test.expr, &cell, visit)?;
                    }
                    cell[last] = first + left as i64;
                }
                _ => self.test_cell(test.expr, &cell, visit)?,
            }
            more = region.advance(&mut cell);
        }
        Ok(())
    }

    fn test_cell(&mut self, test: &Expr, cell: &[i64], visit: &mut Visit<'_, 'r>) -> Fallible<()> {
        self.here[..cell.len()].copy_from_slice(cell);
        self.tick(test.size)?;
        let located = |error: Diagnostic| error.help(format!("this happens on the cell {}", super::show_cell(cell)));
        if self.holds(test).map_err(located)? { visit(self, cell) } else { Ok(()) }
    }
}

/// Cells among which are all that pass the test, if it names them one by one.
fn listed_cells(test: &Expr) -> Option<Vec<&[i64]>> {
    match &test.op {
        Op::Member(set) if set.boxes.is_empty() && test.is_of(Op::Here) => Some(set.points().collect()),
        Op::Or => Some(test.args.iter().map(listed_cells).collect::<Option<Vec<_>>>()?.concat()),
        Op::And => listed_cells(&test.args[0]),
        _ => None,
    }
}

fn too_many_to_test(span: Span) -> Diagnostic {
    Diagnostic::new(Code::Work, "there are too many cells to test one by one")
        .at(span, "these must be listed or counted")
        .help("bound the axes in the condition, or list the cells with a comprehension")
}
