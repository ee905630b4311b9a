//! `ways show`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::one_case::OneCase;
use super::{Console, Outcome, files};
use crate::tools::paths::parse_path;
use crate::tools::picture::{Picture, Spot};

/// Where standard output is no terminal.
const FILE_WIDTH: usize = 240;

const EXAMPLES: &str = "\
Examples:
  ways show puzzle.ways input.txt
  ways show @A000108 --set n=5 --svg catalan.svg
  ways show puzzle.ways --path \"$(ways paths puzzle.ways --nth 1)\"";

/// Draw the grid, its special cells and the count on each cell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Show {
    #[command(flatten)]
    case: OneCase,
    /// Write the picture to this file as SVG; `-` is standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Draw the path over these cells on top, as in "(1,1) (1,2) (2,2)"
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    path: Option<String>,
}

impl Show {
    pub fn execute(self, console: &'static Console) -> Outcome {
        self.case.with_puzzle(console, |puzzle, session| {
            let path = self.path.as_ref().map(|path| parse_path("--path", path, puzzle.grid.axes.len())).transpose()?;
            let picture = Picture::new(puzzle, path.unwrap_or_default(), session.solver())?;
            if console.options.json {
                console.set("axes", Vec::from_iter(puzzle.grid.axes.iter().map(|axis| axis.name.as_str())));
                console.set("cells", Vec::from_iter(picture.spots().map(to_json)));
                console.set("notes", picture.notes.clone());
            }
            let picture = picture.without_common_marks();
            Ok(match &self.svg {
                None => {
                    let width =
                        ::console::Term::stdout().size_checked().map_or(FILE_WIDTH, |(_, columns)| columns.into());
                    console.line(picture.to_text(width).trim_end())
                }
                Some(file) if file == files::STANDARD_INPUT => {
                    let svg = picture.to_svg();
                    console.set("svg", svg.as_str());
                    console.text(svg)
                }
                Some(file) => {
                    std::fs::write(file, picture.to_svg()).map_err(|error| files::failure("write", file, &error).into())
                }
            })
        })
    }
}

fn to_json(spot: &Spot) -> Value {
    let waypoint = spot.waypoint.map(|waypoint| json!({"mandatory": waypoint.mandatory, "number": waypoint.number}));
    json!({
        "cell": Vec::from_iter(spot.cell.iter().map(i64::to_string)),
        "count": spot.count.as_ref().map(|count| &count.text),
        "best": spot.count.as_ref().and_then(|count| count.best.as_ref()),
        "start": spot.start,
        "end": spot.end,
        "blocked": spot.blocked,
        "stop": spot.stop,
        "waypoint": waypoint,
        "wall_right": spot.walls[0],
        "wall_below": spot.walls[1],
    })
}
