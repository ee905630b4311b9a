//! `ways example`

use serde_json::json;

use super::{Console, Outcome};
use crate::api::BuiltIn;

const EXAMPLES: &str = "\
Examples:
  ways example                          list them
  ways example boj-1513 > mine.ways     start a spec of your own from one
  ways example boj-1513.toml            its TOML form";

/// List the specs built into the binary, or print one; `ways run @NAME` runs it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Example {
    /// The spec to print
    name: Option<String>,
}

impl Example {
    pub fn execute(self, console: &Console) -> Outcome {
        if let Some(name) = self.name {
            let spec = BuiltIn::find(&name)?;
            console.set("name", spec.name());
            console.set("text", spec.text());
            return console.text(spec.text());
        }
        let entry = |spec: BuiltIn| json!({"name": spec.name(), "title": spec.title()});
        console.set("examples", BuiltIn::all().map(entry).collect::<Vec<_>>());
        let width = BuiltIn::all().map(|spec| spec.name().len()).max().unwrap_or(0);
        BuiltIn::all().try_for_each(|spec| console.line(format_args!("{:width$}  {}", spec.name(), spec.title())))
    }
}
