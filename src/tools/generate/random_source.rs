//! Chooses the sizes and ranges of a random input.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashSet;

use super::case_sums::CaseSums;
use super::item::{Item, Symbols};
use super::quantities::{Quantity, Target, dimensions, satisfy};
use super::random_values::{self, Ends, Filling, favouring_ends, near_zero, stream};
use super::write::{MOST_VALUES, Position, ValueSource, too_large};
use super::{Extent, Recipe, Values, unfit};
use crate::bind::binder::{Binder, Bound};
use crate::bind::input::Limits;
use crate::check::model::Model;
use crate::expr::{Layer, Storage};
use crate::syntax::tree::Shape;

/// How far a range goes where the spec leaves it open.
const OPEN_REACH: i64 = 100;
/// How many cases a large input has where nothing counts them.
const OPEN_CASES: u64 = 10;
/// What an `assume` must refuse to count as a bound.
const FAR: i64 = 1 << 40;

/// The outlines of rows that may differ in length. Any other is a rectangle.
const TRIANGLE: u32 = 0;
const UNEVEN: u32 = 1;
const AS_READ: u32 = 2;

pub(super) struct RandomSource {
    recipe: Recipe,
    /// That of the case in hand, which is small if the input has no room for more large ones.
    extent: Extent,
    /// Whether cases as large as the first would make too many values.
    is_crowded: bool,
    thin: Option<Quantity>,
    /// The sizes to which a `case_sum` has cut earlier cases. Later ones start there, which spares them the search.
    ceilings: Vec<(Quantity, i64)>,
    /// Whether cells that are read by themselves lie in opposite corners.
    is_far_apart: bool,
    /// Whether small sizes keep to the top of their reach, which long paths need.
    is_roomy: bool,
    rng: Pcg64Mcg,
    attempt: u64,
    /// How often the case in hand has failed.
    failures: u64,
    /// The values drawn in all attempts.
    drawn: u64,
    notes: BTreeSet<String>,
    /// The cells that the case in hand has listed so far.
    listed: FxHashSet<Vec<i64>>,
    /// Those of them that were read by themselves.
    spots: Vec<Vec<i64>>,
}

impl RandomSource {
    pub fn new(recipe: Recipe, model: &Model) -> Self {
        let (dimensions, mut style) = (dimensions(model), stream(recipe.style, u64::MAX - 1));
        let thin = recipe.thin.and_then(|thin| thin.checked_rem(dimensions.len() as u64));
        Self {
            recipe,
            extent: recipe.extent,
            is_crowded: false,
            thin: thin.map(|thin| dimensions[thin as usize].quantity),
            ceilings: Vec::new(),
            is_far_apart: style.random_ratio(1, 2),
            is_roomy: style.random_ratio(1, 3),
            rng: stream(recipe.seed, u64::MAX),
            attempt: 0,
            failures: 0,
            drawn: 0,
            notes: BTreeSet::new(),
            listed: FxHashSet::default(),
            spots: Vec::new(),
        }
    }

    pub fn begin_attempt(&mut self, attempt: u64) {
        (self.attempt, self.failures) = (attempt, 0);
        self.notes.clear();
        self.ceilings.clear();
    }

    fn begin_round(&mut self, at: Position<'_>) {
        self.listed.clear();
        self.spots.clear();

        let used = MOST_VALUES - at.room;
        if at.round == 2 {
            self.is_crowded = used.saturating_mul(at.sums.cases) > MOST_VALUES;
        }
        let is_full = at.round > 1 && self.is_crowded && used > MOST_VALUES / 10;
        self.extent = if is_full { Extent::Reach(2) } else { self.recipe.extent };
    }

    pub fn has_drawn_too_much(&self) -> bool {
        self.drawn > 20 * MOST_VALUES
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes.into_iter().collect()
    }

    /// The range with both ends; one that is open lies about `reach` away.
    fn closed(&mut self, limits: Limits, reach: i64, symbols: &Symbols, what: &str) -> Ends {
        let low = limits
            .low
            .unwrap_or_else(|| limits.high.filter(|high| *high <= 0).map_or(0, |it| it.saturating_sub(reach)));
        let high = limits.high.unwrap_or(if low < reach / 2 { reach } else { low.saturating_add(reach) });
        if limits.high.is_none() || limits.low.is_none() {
            let (low, high) = (symbols.number(low), symbols.number(high));
            self.notes.insert(format!("the spec leaves {what} open, so it is kept within {low}..{high}"));
        }
        (low, high)
    }

    /// Whether so few attempts have failed that a fixed choice is not yet to blame.
    fn is_early(&self) -> bool {
        self.attempt + self.failures < 4
    }

    /// The value to aim for. It strays further from the plain choice the more attempts have failed.
    fn target(&mut self, (low, high): Ends) -> i64 {
        let (failures, span) = (self.attempt + self.failures, high.abs_diff(low));
        let halvings = match self.extent {
            Extent::Reach(reach) => {
                let (low, high) = near_zero((low, high), reach + failures as i64 / 8);
                let low = if self.is_roomy && failures == 0 { high.saturating_sub(reach / 4).max(low) } else { low };
                return favouring_ends(&mut self.rng, (low, high));
            }
            Extent::LARGEST if self.is_early() || self.rng.random_ratio(1, 2 + failures as u32 / 8) => return high,
            // Sizes that are too large are so by a factor, so each failure may bring one more halving.
            Extent::Percent(percent) => {
                (u64::BITS - span.leading_zeros()) * (100 - percent) / 100
                    + self.rng.random_range(0..=(failures / 4).min(63) as u32)
            }
        };
        let span = span.checked_shr(halvings).unwrap_or(0);
        low.wrapping_add_unsigned(self.rng.random_range(span / 2..=span))
    }

    /// The same for a size, which may be the thin one, or have been cut short by a `case_sum` in an earlier case.
    fn target_for(&mut self, quantity: Quantity, ends: Ends) -> i64 {
        let target = self.target(ends);
        if self.thin == Some(quantity) && self.is_early() {
            return if self.extent.reach().is_some() { near_zero(ends, 0).0 } else { ends.0 };
        }
        let ceiling = self.ceilings.iter().rfind(|(cut, _)| *cut == quantity);
        ceiling.map_or(target, |(_, ceiling)| target.min(*ceiling).max(ends.0))
    }

    /// Values for quantities, each with its range and its name.
    fn choose(
        &mut self,
        wanted: &[(Quantity, Limits, String)],
        form: &Item,
        sums: &CaseSums,
        binder: &mut Binder,
    ) -> Bound<Vec<i64>> {
        let mut targets = Vec::new();
        for (quantity, limits, name) in wanted {
            let (quantity, ends) = (*quantity, limits.ends());
            if ends.0 > ends.1 {
                return Err(unfit(format!("the range of {name} is empty"), form.read.span).into());
            }

            // An `assume` may bound what the `read` leaves open.
            let mut furthest = |target: i64| {
                let least = |(quantity, limits, _): &(Quantity, Limits, String)| Target {
                    quantity: *quantity,
                    value: limits.ends().0,
                    ends: limits.ends(),
                };
                let target = target.clamp(ends.0, ends.1);
                let others = wanted.iter().filter(|other| other.0 != quantity).map(least);
                let targets: Vec<_> = [Target { quantity, value: target, ends }].into_iter().chain(others).collect();
                satisfy(&targets, sums, binder).map(|it| it[0]).filter(|it| it.abs_diff(target) > 1 << 20)
            };
            let limits =
                Limits { low: limits.low.or_else(|| furthest(-FAR)), high: limits.high.or_else(|| furthest(FAR)) };

            let usual = self.closed(limits, OPEN_REACH, &Symbols::Themselves, name);
            targets.push(Target { quantity, value: self.target_for(quantity, (usual.0, usual.1.max(usual.0))), ends });
        }
        let assumption = binder.model.assumes.last().map_or(form.read.span, |assume| assume.span);
        let values = satisfy(&targets, sums, binder).ok_or_else(|| unfit("an `assume` is broken", assumption))?;
        if !sums.finished.is_empty() && self.extent.reach().is_none() {
            let cut = targets.iter().zip(&values).filter(|(target, value)| **value < target.value);
            self.ceilings.extend(cut.map(|(target, value)| (target.quantity, *value)));
        }
        Ok(values)
    }

    /// The rows and the columns of a table; the columns of one with rows of any length are still open.
    fn size(&mut self, form: &Item, sums: &CaseSums, binder: &mut Binder) -> Bound<(u64, u64)> {
        let (name, from) = (&form.read.name, |low| Limits { low: Some(low), high: None });
        let wanted = match (form.rows, form.columns) {
            (Some(rows), columns) => return Ok((rows, columns.unwrap_or(0))),
            (None, None) if !form.is_ragged() => vec![
                (Quantity::Rows, from(1), format!("the number of rows of `{name}`")),
                (Quantity::Columns, from(1), format!("the number of columns of `{name}`")),
            ],
            _ => {
                let least = (matches!(form.read.shape, Shape::Word) || form.is_ragged()).into();
                vec![(Quantity::Length(form.read.target), from(least), format!("the length of `{name}`"))]
            }
        };
        let chosen = self.choose(&wanted, form, sums, binder)?;
        Ok((chosen[0] as u64, form.columns.unwrap_or(chosen[chosen.len() - 1] as u64)))
    }

    /// Rows of any length often make a triangle, or are as long as an integer read before them says.
    fn longest_row(&mut self, outline: u32, rows: u64, form: &Item, binder: &Binder) -> u64 {
        let known = binder.inputs.iter().flatten().filter_map(|known| known.value.as_integer());
        let earlier: Vec<_> =
            known.filter(|length| (1..=self.extent.reach().map_or(5000, |_| 50)).contains(length)).collect();
        match outline {
            TRIANGLE => rows,
            AS_READ if !earlier.is_empty() => earlier[self.rng.random_range(0..earlier.len())] as u64,
            _ => {
                let limits = Limits { low: Some(1), high: None };
                let ends =
                    self.closed(limits, OPEN_REACH, &Symbols::Themselves, &format!("the rows of `{}`", form.read.name));
                self.target(ends) as u64
            }
        }
    }

    /// Draws the values that are no coordinates.
    fn fill(&mut self, table: &mut Values, form: &Item, style: &mut Pcg64Mcg, binder: &mut Binder) -> Bound<()> {
        let (read, range) = (form.read, format!("the range of `{}`", form.read.name));
        let ends = self.closed(form.values, OPEN_REACH, &form.symbols, &range);
        if ends.0 > ends.1 {
            return Err(unfit(format!("{range} is empty"), read.span).into());
        }
        if matches!(read.shape, Shape::Integer) {
            table.values.push(self.target(ends));
            return Ok(());
        }

        let (size, large) =
            ((table.rows, table.columns - form.coordinates.len()), self.extent.reach().is_none_or(|it| it > 8));
        let Filling { values, ground } = random_values::values(size, ends, large, style, &mut self.rng);
        table.values = values;

        // A cell that was read by itself is mostly a start or an end, which is seldom meant to lie in a wall.
        if matches!(read.shape, Shape::Map | Shape::Layer | Shape::Digits)
            && !self.spots.is_empty()
            && style.random_ratio(7, 8)
        {
            let places = Layer::new(String::new(), &*binder.grid()?, Storage::Wide(Vec::new()), ends);
            self.spots.iter().for_each(|spot| table.values[places.place(spot)] = ground);
        }
        Ok(())
    }

    /// Puts a cell, or an edge, before each row's value if it has one.
    fn add_coordinates(
        &mut self,
        table: &mut Values,
        form: &Item,
        style: &mut Pcg64Mcg,
        binder: &mut Binder,
    ) -> Bound<()> {
        let (axes, is_single) = (self.axes(form, table.rows, binder)?, matches!(form.read.shape, Shape::Cell));
        let corner =
            (is_single && self.is_far_apart && self.is_early()).then(|| random_values::corner(&axes, &mut self.listed));
        let cells = match corner.flatten() {
            Some(corner) => vec![corner],
            None => random_values::cells(table.rows, &axes, &mut self.listed, style, &mut self.rng),
        };

        let mut last_column = std::mem::take(&mut table.values).into_iter();
        for cell in cells {
            table.values.extend(&cell);
            if let Shape::Edges { .. } = form.read.shape {
                table.values.extend(random_values::neighbour(&cell, &axes, &mut self.rng));
            }
            table.values.extend(last_column.next());
            self.spots.extend(is_single.then_some(cell));
        }
        Ok(())
    }

    /// The ranges in which the coordinates of a cell are drawn.
    fn axes(&mut self, form: &Item, count: usize, binder: &mut Binder) -> Bound<Vec<Ends>> {
        let mut axes = Vec::new();
        for axis in &binder.grid()?.axes {
            let reach = OPEN_REACH.max(2 * count.isqrt() as i64);
            let ends = self.closed(
                Limits::of_axis(axis),
                reach,
                &Symbols::Themselves,
                &format!("`{}` in `{}`", axis.name, form.read.name),
            );
            // On a grid that is huge even in a small input, the paths are near its origin.
            axes.push(match self.extent.reach() {
                Some(reach) if ends.1.abs_diff(ends.0) >= OPEN_REACH as u64 => near_zero(ends, reach.max(count as i64)),
                _ => ends,
            });
        }
        Ok(axes)
    }
}

impl ValueSource for RandomSource {
    fn cases(&mut self, fixed: Option<u64>) -> u64 {
        fixed.unwrap_or_else(|| {
            if self.recipe.extent.reach().is_some() { self.rng.random_range(1..=3) } else { OPEN_CASES }
        })
    }

    fn retries(&mut self, failures: u64) -> bool {
        self.failures = failures;
        failures < 40 && !self.has_drawn_too_much()
    }

    fn table(&mut self, at: Position<'_>, form: &Item, binder: &mut Binder) -> Bound<Values> {
        let read = form.read;
        if at.item == 0 {
            self.begin_round(at);
        }
        if let (Shape::Integer, false) = (&read.shape, matches!(form.symbols, Symbols::Listed(_))) {
            let wanted = [(Quantity::Input(read.target), form.values, format!("`{}`", read.name))];
            let values = self.choose(&wanted, form, at.sums, binder)?;
            return Ok(Values { rows: 1, columns: 1, values, lengths: Vec::new() });
        }

        let (rows, columns) = self.size(form, at.sums, binder)?;
        let part = (self.attempt + self.failures) << 48 | (at.round as u64) << 16 | at.item as u64;
        let mut style = stream(self.recipe.style, part);
        let outline = form.is_ragged().then(|| style.random_range(0..4));
        let columns = outline.map_or(columns, |outline| self.longest_row(outline, rows, form, binder));

        // A cell in a list costs far more than a value in a layer.
        let weight = if form.coordinates.is_empty() { 1 } else { 4 };
        if rows.saturating_mul(columns.max(1)).saturating_mul(weight) > at.room {
            return Err(too_large(read.span).into());
        }
        self.drawn += rows * columns * weight;

        let mut table = Values { rows: rows as usize, columns: columns as usize, ..Values::default() };
        if table.columns > form.coordinates.len() && rows > 0 {
            self.fill(&mut table, form, &mut style, binder)?;
        }
        if !form.coordinates.is_empty() {
            self.add_coordinates(&mut table, form, &mut style, binder)?;
        }
        table.lengths = match outline {
            None => Vec::new(),
            Some(TRIANGLE) => (1..=table.rows).collect(),
            Some(UNEVEN) => (0..rows).map(|_| self.rng.random_range(1..=table.columns)).collect(),
            Some(_) => vec![table.columns; table.rows],
        };
        Ok(table)
    }
}
