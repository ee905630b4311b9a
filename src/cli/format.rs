//! `ways fmt`

use std::fs::{self, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::files::{self, STANDARD_INPUT};
use super::{Console, Outcome};
use crate::api::Formatted;

const EXAMPLES: &str = "\
Examples:
  ways fmt puzzle.ways
  ways fmt --check specs
  ways fmt - < puzzle.ways";

/// Give specs the standard layout
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Format {
    /// Specs, folders for every `*.ways` below them, or `-` to go from standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing, and fail if a spec is not formatted
    #[arg(long)]
    check: bool,
}

impl Format {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let mut verdicts = Vec::new();
        for path in self.paths.iter().flat_map(|path| specs_at(path, console)) {
            let formatted = files::open(&path, "spec", console).and_then(|spec| Formatted::new(spec, &console.start()));
            let formatted = console.tolerate(formatted);
            let was_formatted = formatted.as_ref().map(|formatted| formatted.check().is_ok());
            verdicts.push(json!({"spec": path.to_string_lossy(), "formatted": was_formatted}));

            let Some(formatted) = formatted else { continue };
            if files::has_extension(&path, &["toml"]) {
                console.note(&format!("`{}` is TOML, and stays as it is.", path.display()));
            } else if self.check {
                console.tolerate(formatted.check());
            } else if path == Path::new(STANDARD_INPUT) {
                console.set("text", formatted.to_string());
                console.bytes(&formatted.to_bytes())?;
            } else if was_formatted == Some(false) {
                let written = overwrite(&path, &formatted.to_bytes());
                console.tolerate(written.map_err(|error| files::failure("write", &path, &error)));
            }
        }
        console.set("files", verdicts);
        Ok(())
    }
}

fn specs_at(path: &Path, console: &Console) -> Vec<PathBuf> {
    if path == Path::new(STANDARD_INPUT) || !path.is_dir() {
        return vec![path.to_owned()];
    }
    let specs = console.tolerate(files::below(path, &|path| files::has_extension(path, &["ways"])));
    if specs.as_ref().is_some_and(Vec::is_empty) {
        console.note(&format!("`{}` holds no `.ways` file.", path.display()));
    }
    specs.unwrap_or_default()
}

/// Writes into the file itself, so that its links, owner and permissions stay.
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file; `-` formats standard input"));
    }
    // The system would let an administrator write all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }

    let (old, mut file) = (fs::read(path)?, OpenOptions::new().write(true).open(path)?);
    let mut fill = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)
    };
    // The file is not emptied first, so on a full disk the old text still has its room.
    fill(content).inspect_err(|_| drop(fill(&old)))
}
