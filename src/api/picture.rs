//! The grid, drawn.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Error, Input, Session};
use crate::tools::family::parse_paths;
use crate::tools::picture;

/// The grid with its special cells and the count on each. It serialises as `ways show --json` does.
pub struct Picture(picture::Picture);

impl Picture {
    /// As lines of at most `width` columns where that can be done: with whole counts, rounded ones, or a heat map.
    pub fn to_text(&self, width: usize) -> String {
        format!("{}\n", self.0.to_text(width).trim_end())
    }

    /// As an SVG document, shaded by the counts.
    pub fn to_svg(&self) -> String {
        self.0.to_svg(false)
    }

    /// As SVG for a web page to style and to take clicks on. It has no background, and its captions are `desc`s.
    ///
    /// Its groups have the classes `rulers`, `cells`, `walls`, `paths`, `lettering` and `legend`. Each cell is a `rect`
    /// with the role `button`, which is pressed if the cell is blocked, and these attributes:
    ///
    /// | attribute | value |
    /// |---|---|
    /// | `data-cell` | the cell, for [`Session::toggle_block`] |
    /// | `data-place` | its slice, row and column as drawn, from 0 |
    /// | `data-heat` | from 0 to 1, where it has a count |
    /// | `data-marked` | there if it is too small for a letter, so that its `fill` tells its role |
    pub fn to_interactive_svg(&self) -> String {
        self.0.to_svg(true)
    }

    /// How many cells are drawn.
    pub fn cells(&self) -> usize {
        self.0.cells()
    }
}

impl Session {
    /// Draws one case of the input, counted from 1. A `path`, as in `(1,1) (1,2)`, goes on top;
    /// with walkers it may be several, with `|` between them.
    ///
    /// # Errors
    /// A mistake in the input or in the path, a case that is not there, a grid too large to draw, or another limit.
    pub fn show(&self, input: Input<'_>, case: u64, path: Option<&str>) -> Result<Picture, Error> {
        self.attempt(|runner| {
            runner.with_case(input.0, case, |puzzle| {
                let paths = path.map(|path| parse_paths("--path", path, puzzle)).transpose()?;
                picture::Picture::new(puzzle, paths.unwrap_or_default(), runner.solver).map(Picture)
            })
        })
    }
}

impl Serialize for Picture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.to_json().serialize(serializer)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Picture").finish_non_exhaustive()
    }
}
