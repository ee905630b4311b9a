//! The axes, and how they are drawn.

use super::value::Cell;

#[derive(Default)]
pub struct Axis {
    pub name: String,
    pub low: Option<i128>,
    pub high: Option<i128>,
    pub going: String,
    pub wrapping: bool,
}

impl Axis {
    fn is_vertical(&self) -> bool {
        self.going == "up" || self.going == "down"
    }
}

#[derive(Default)]
pub struct Grid {
    pub axes: Vec<Axis>,
}

impl Grid {
    /// Gives a direction to each axis that was written without one.
    pub fn new(mut axes: Vec<Axis>) -> Self {
        match &mut axes[..] {
            [only] if only.going.is_empty() => only.going = "right".into(),
            [first, second] => {
                let plane = first.name == "x" && second.name == "y";
                if first.going.is_empty() {
                    let sideways = if second.going.is_empty() { plane } else { second.is_vertical() };
                    first.going = if sideways { "right" } else { "down" }.into();
                }
                if second.going.is_empty() {
                    let vertical = if plane { "up" } else { "down" };
                    second.going = if first.is_vertical() { "right" } else { vertical }.into();
                }
            }
            _ => {}
        }
        Self { axes }
    }

    pub fn lowest(&self) -> Option<Cell> {
        self.axes.iter().map(|axis| axis.low).collect()
    }

    pub fn highest(&self) -> Option<Cell> {
        self.axes.iter().map(|axis| axis.high).collect()
    }

    pub fn cells(&self) -> Vec<Cell> {
        cells_between(&self.lowest().unwrap(), &self.highest().unwrap())
    }

    pub fn contains(&self, cell: &[i128]) -> bool {
        let holds = |(axis, &v): (&Axis, &i128)| axis.low.unwrap_or(v) <= v && v <= axis.high.unwrap_or(v);
        self.axes.iter().zip(cell).all(holds)
    }

    /// Where an offset lands, if inside.
    pub fn landing(&self, from: &[i128], offset: &[i128]) -> Option<Cell> {
        let along = |((axis, v), d): ((&Axis, &i128), &i128)| match (axis.low, axis.high) {
            (Some(low), Some(high)) if axis.wrapping => low + (v + d - low).rem_euclid(high - low + 1),
            _ => v + d,
        };
        Some(self.axes.iter().zip(from).zip(offset).map(along).collect::<Cell>()).filter(|cell| self.contains(cell))
    }

    pub fn direction(&self, name: &str) -> Cell {
        let vertical = name == "up" || name == "down";
        let part = |axis: &Axis| if axis.going == name { 1 } else { -i128::from(axis.is_vertical() == vertical) };
        self.axes.iter().map(part).collect()
    }

    /// One of the built-in lists of offsets.
    pub fn offsets(&self, name: &str) -> Vec<Cell> {
        let mut offsets = cells_between(&vec![-2; self.axes.len()], &vec![2; self.axes.len()]);
        offsets.retain(|offset| {
            let squared: i128 = offset.iter().map(|d| d * d).sum();
            match name {
                "orthogonal" => squared == 1,
                "diagonal" => squared == 2,
                "knight" => squared == 5,
                "king" => offset.iter().map(|d| d.abs()).max() == Some(1),
                _ => panic!("no name {name}"),
            }
        });
        offsets
    }

    /// The line and column of a cell in a layer's text, from 0.
    pub fn drawn(&self, cell: &[i128]) -> (usize, usize) {
        let mut place = (0, 0);
        for (axis, v) in self.axes.iter().zip(cell) {
            let forwards = axis.going == "right" || axis.going == "down";
            let index = if forwards { v - axis.low.unwrap() } else { axis.high.unwrap() - v } as usize;
            *(if axis.is_vertical() { &mut place.0 } else { &mut place.1 }) = index;
        }
        place
    }
}

/// The cells from one corner to the other, in rising order.
pub fn cells_between(a: &[i128], b: &[i128]) -> Vec<Cell> {
    a.iter().zip(b).fold(vec![vec![]], |cells: Vec<Cell>, (&a, &b)| {
        cells.iter().flat_map(|cell| (a.min(b)..=a.max(b)).map(move |v| [cell, &[v][..]].concat())).collect()
    })
}
