//! An expression of the cell that reads just one layer or set, at a fixed offset. Its few values can be tabulated.

use std::sync::Arc;

use super::wavefront::{Point, point};
use crate::expr::{Batch, Expr, LANES, Layer, Linear, Op, Reads, Storage};
use crate::host::Budget;

pub(super) struct Lookup {
    /// What is read: an `Op::Layer`, `Op::Member` or `Op::Rank`.
    pub source: Expr,
    /// The offset from the cell to where the source is read.
    pub shift: Point,
    /// The expression, with `Register(0)` for what is read.
    template: Expr,
}

/// A look-up in a layer of bits or bytes, with its result tabulated for each of them.
pub(super) struct ByteLookup {
    pub layer: Arc<Layer>,
    shift: Point,
    /// The result for each bit or byte, up to the largest that the layer has.
    pub table: Vec<i64>,
}

impl Lookup {
    /// `None` if the expression reads the cell in any other way.
    pub fn of(expr: &Expr, axes: usize) -> Option<Self> {
        let mut source: Option<Expr> = None;
        let template = expr.replace(Reads::HERE, &mut |node| {
            let reads = matches!(node.op, Op::Layer(_) | Op::Member(_) | Op::Rank(_));
            let read = Expr::new(Op::Register(0), Vec::new(), node.ty.clone(), node.span);
            (reads && source.get_or_insert_with(|| node.clone()) == node).then_some(read)
        });
        let source = source.filter(|source| source.args.len() == axes && template.reads == Reads::REGISTERS)?;

        let shift = source.args.iter().enumerate().map(|(axis, arg)| {
            let Linear { constant, terms } = Linear::of(arg);
            (terms == [(Expr::leaf(Op::Here(axis)), 1)] && constant.unsigned_abs() < 1 << 40).then_some(constant)
        });
        let shift = point(&shift.collect::<Option<Vec<_>>>()?);
        Some(Self { source, shift, template })
    }

    /// What the expression makes of each of these values of the source; that may be a fault.
    pub fn map(&self, values: &[i64], budget: &Budget) -> Vec<i64> {
        let (mut batch, mut results) = (Batch::new([&self.template], budget), Vec::new());
        for values in values.chunks(LANES) {
            batch.load(&Op::Register(0), values);
            batch.run(values.len());
            results.extend(batch.values(0));
        }
        results
    }

    /// Tabulates it, if the source is a layer of bits or bytes.
    pub fn tabulated(&self, budget: &Budget) -> Option<ByteLookup> {
        let Op::Layer(layer) = &self.source.op else { return None };
        let values: Vec<i64> = match &layer.storage {
            Storage::Bits { values, .. } => values.to_vec(),
            Storage::Bytes { base, .. } => (*base..=layer.bounds.1.max(*base)).take(256).collect(),
            _ => return None,
        };
        Some(ByteLookup { layer: layer.clone(), shift: self.shift, table: self.map(&values, budget) })
    }
}

impl ByteLookup {
    /// The place that is read for a cell. For a cell outside the layer it is some other cell's, or none's.
    #[inline]
    pub fn place(&self, cell: Point) -> i64 {
        let Layer { region, origin, .. } = &*self.layer;
        let offset =
            [0, 1].map(|axis| cell[axis].wrapping_add(self.shift[axis]).wrapping_sub(point(&region.low)[axis]));
        self.stride(offset).wrapping_add(*origin as i64)
    }

    /// How far the place moves when the cell moves by `offset`.
    #[inline]
    pub fn stride(&self, offset: Point) -> i64 {
        let parts = self.layer.strides.iter().zip(offset);
        parts.fold(0, |sum: i64, (&stride, by)| sum.wrapping_add(by.wrapping_mul(stride as i64)))
    }

    /// The bit or byte at a place, or 0 outside the storage.
    #[inline]
    pub fn code(&self, place: i64) -> usize {
        let place = usize::try_from(place).unwrap_or(usize::MAX);
        match &self.layer.storage {
            Storage::Bits { words, .. } => words.get(place / 64).map_or(0, |word| (word >> (place % 64) & 1) as usize),
            Storage::Bytes { bytes, .. } => bytes.get(place).map_or(0, |byte| usize::from(*byte)),
            _ => 0,
        }
    }
}

/// Whether the expressions read a dense layer across its rows when the cell goes `along`, which is slow.
pub(super) fn crosses_a_layer<'a>(exprs: impl IntoIterator<Item = &'a Expr>, along: Point) -> bool {
    let mut crosses = false;
    for expr in exprs {
        expr.walk(|node| {
            if let Op::Layer(layer) = &node.op {
                crosses |= layer.strides.iter().zip(along).any(|(stride, by)| by != 0 && stride.abs() > 1);
            }
            true
        });
    }
    crosses
}
