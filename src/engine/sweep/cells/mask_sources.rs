//! Finds the quickest way to work out each test of the cell for a whole tile.

use super::layer_test::LayerTest;
use super::listed_test::ListedTest;
use super::masks::TileShape;
use super::program::Test;
use crate::engine::common::costs::{sweep as cost, work};
use crate::engine::common::job::Stop;
use crate::engine::sweep::lookup::Lookup;
use crate::expr::{Expr, Linear, Op, Region, Storage};
use crate::host::Budget;

/// A larger `and` or `or` is evaluated whole, and not part by part.
const MAX_SPLIT_SIZE: u32 = 200;

/// Where the bits of a mask come from.
pub(super) enum MaskSource {
    /// All of the parts must hold if the flag is set, and else any.
    Joined(bool, Vec<MaskSource>),
    Inside(Region),
    Layer(Box<LayerTest>),
    Listed(ListedTest),
    /// The test at this place of `evaluated`. The flag says that it is a plain shape, which ranges may decide.
    Evaluated(usize, bool),
}

pub(super) struct MaskSources<'a> {
    pub tile_shape: TileShape<'a>,
    /// There is one for each of the program's tests.
    pub sources: Vec<MaskSource>,
    pub evaluated: Vec<Test>,
    /// The work that the average test takes for one tile.
    pub test_work: u64,
}

impl<'a> MaskSources<'a> {
    pub fn new(tests: &[Test], tile_shape: TileShape<'a>, region: &Region, budget: &Budget) -> Result<Self, Stop> {
        let tile_seconds =
            Self::cost(tests, tile_shape.wavefront.axes) * (tile_shape.height() * tile_shape.length) as f64;
        let test_work = work(tile_seconds / tests.len() as f64);
        let mut all = Self { tile_shape, sources: Vec::new(), evaluated: Vec::new(), test_work };

        for test in tests {
            let test = Test { region: test.region.intersection(region), ..test.clone() };
            let source = if test.may_fail {
                all.evaluated(&test.expr, &test)
            } else {
                all.source_of(&test.expr, &test, budget)?
            };
            let inside = (!test.may_hold_outside).then_some(MaskSource::Inside(test.region));
            all.sources.push(MaskSource::Joined(true, inside.into_iter().chain([source]).collect()));
        }
        Ok(all)
    }

    /// The seconds that these tests take for a cell of the grid.
    pub fn cost(tests: &[Test], axes: usize) -> f64 {
        fn of(expr: &Expr, axes: usize) -> f64 {
            match (Lookup::of(expr, axes).map(|lookup| lookup.source.op.clone()), &expr.op) {
                (Some(Op::Layer(layer)), _) if matches!(layer.storage, Storage::Narrow(_) | Storage::Wide(_)) => {
                    cost::MASK_WIDE_LAYER
                }
                (Some(Op::Layer(layer)), _) if !matches!(layer.storage, Storage::Sparse { .. }) => {
                    cost::MASK_BYTE_LAYER
                }
                (Some(_), _) => cost::MASK_PLAIN,
                (_, Op::And | Op::Or) if expr.size < MAX_SPLIT_SIZE => expr.args.iter().map(|arg| of(arg, axes)).sum(),
                _ if expr.args.is_empty() || is_geometric(expr, axes) => cost::MASK_PLAIN,
                _ => evaluation_cost(expr),
            }
        }

        let largest = tests.iter().map(|test| test.region.cells()).max().unwrap_or(1).max(1) as f64;
        let each = |test: &Test| if test.may_fail { evaluation_cost(&test.expr) } else { of(&test.expr, axes) };
        tests.iter().map(|test| each(test) * test.region.cells() as f64 / largest).sum()
    }

    fn source_of(&mut self, expr: &Expr, test: &Test, budget: &Budget) -> Result<MaskSource, Stop> {
        let axes = self.tile_shape.wavefront.axes;
        if let Some(holds) = expr.as_integer() {
            return Ok(MaskSource::Joined(holds != 0, Vec::new()));
        }
        if let Some(lookup) = Lookup::of(expr, axes) {
            if let Some(tabulated) = lookup.tabulated(budget) {
                return Ok(MaskSource::Layer(Box::new(LayerTest::new(tabulated))));
            }
            if let Some(points) = ListedTest::new(&lookup, &test.region, &self.tile_shape, budget)? {
                return Ok(MaskSource::Listed(points));
            }
        }
        if !matches!(expr.op, Op::And | Op::Or) || expr.size >= MAX_SPLIT_SIZE {
            return Ok(self.evaluated(expr, test));
        }

        // Questions about the same lookup are answered together.
        let mut groups: Vec<(Option<Expr>, Vec<Expr>)> = Vec::new();
        for part in &expr.args {
            let source = Lookup::of(part, axes).map(|lookup| lookup.source);
            match groups
                .iter_mut()
                .find(|(known, parts)| source.is_some() && *known == source && parts.len() + 1 < expr.args.len())
            {
                Some((_, parts)) => parts.push(part.clone()),
                None => groups.push((source, vec![part.clone()])),
            }
        }

        let all = expr.op == Op::And;
        let joined = groups.into_iter().map(|(_, parts)| if all { Expr::all(parts) } else { Expr::any(parts) });
        Ok(MaskSource::Joined(all, joined.map(|part| self.source_of(&part, test, budget)).collect::<Result<_, _>>()?))
    }

    fn evaluated(&mut self, expr: &Expr, test: &Test) -> MaskSource {
        self.evaluated.push(Test { expr: expr.clone(), ..test.clone() });
        MaskSource::Evaluated(self.evaluated.len() - 1, is_geometric(expr, self.tile_shape.wavefront.axes))
    }
}

/// Whether the test is a half-plane or a few boxes, so that ranges decide it on most tiles.
fn is_geometric(expr: &Expr, axes: usize) -> bool {
    match &expr.op {
        Op::Not => is_geometric(&expr.args[0], axes),
        Op::Member(set) => set.points().len() + set.boxes.len() <= 16,
        _ => Linear::of_comparison(expr).is_some_and(|(linear, _)| linear.factors_of(Op::Here, axes).is_some()),
    }
}

/// The seconds that a test takes for one cell when it is evaluated in batches.
pub(super) fn evaluation_cost(test: &Expr) -> f64 {
    cost::MASK_EVALUATED + cost::MASK_NODE * f64::from(test.size)
}
