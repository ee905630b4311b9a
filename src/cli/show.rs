//! `ways show`

use std::path::PathBuf;

use super::target::OneCase;
use super::{Console, Outcome, files};

/// The width of a picture where standard output is no terminal.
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
    /// Draw the path over these cells on top, as in "(1,1) (1,2) (2,2)"; `|` separates walkers
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    path: Option<String>,
}

impl Show {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, input, case) = self.case.open(console)?;
        let picture = session.show(input, case, self.path.as_deref())?;
        console.set_all(&picture);

        match &self.svg {
            None => {
                let width = ::console::Term::stdout().size_checked().map_or(FILE_WIDTH, |(_, columns)| columns.into());
                console.text(picture.to_text(width))
            }
            Some(file) if file == files::STANDARD_INPUT => {
                let svg = picture.to_svg();
                console.set("svg", svg.as_str());
                console.text(svg)
            }
            Some(file) => {
                std::fs::write(file, picture.to_svg()).map_err(|error| files::failure("write", file, &error).into())
            }
        }
    }
}
