//! `ways gen`

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::ValueEnum;

use super::target::open_spec;
use super::{Console, Outcome, files};
use crate::api::{self, Options, Session, printable};

const EXAMPLES: &str = "\
Examples:
  ways gen @boj-1890 --seed 7
  ways gen puzzle.ways --size max > largest.in
  ways gen puzzle.ways --where 'best >= 3'
  ways gen puzzle.ways --count 30 --out tests";

/// Print a random input that the spec's `read`s and `assume`s accept, or write a set of tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Generate {
    #[command(flatten)]
    seeded: Seeded,
    /// A few cells a side, or as large as the spec allows [default: small; with --out, rising]
    #[arg(long)]
    size: Option<Size>,
    /// How many tests to write [default: 1]
    #[arg(long, value_name = "N", requires = "out")]
    count: Option<NonZeroU32>,
    /// Write each test to this folder, as NAME.in with NAME.ans
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    Small,
    Max,
}

/// A spec to draw inputs for.
#[derive(clap::Args)]
pub(super) struct Seeded {
    /// A `.ways` or `.toml` file, `@NAME` for a built-in spec, or `-` for standard input
    spec: PathBuf,
    /// The same seed gives the same inputs; without one, each run differs
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Only inputs for which this holds, as in 'best >= 3 and N > 5'
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
}

impl Seeded {
    /// Opens the spec, and settles the seed.
    pub fn open(&self, options: Options, console: &'static Console) -> Outcome<(Session, u64)> {
        let mut session = open_spec(&self.spec, &options, console)?;
        if let Some(condition) = &self.condition {
            session = session.only_where(condition)?;
        }
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
        // The seed is worth knowing after an error too.
        console.set("seed", seed.to_string());
        Ok((session, seed))
    }
}

impl Generate {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.open(console.start(), console)?;
        let size = self.size.map(|size| match size {
            Size::Small => api::Size::Small,
            Size::Max => api::Size::Max,
        });
        let Some(folder) = self.out else {
            let generated = session.generate(size.unwrap_or(api::Size::Small), seed)?;
            console.set_all(&generated);
            return console.text(generated);
        };

        let count = self.count.map_or(1, NonZeroU32::get);
        let (tests, mut inputs) = (session.generate_tests(size, seed, count.into())?, Vec::new());
        for (test, number) in tests.iter().zip(1..) {
            let input = folder.join(format!("{number:0width$}.in", width = count.to_string().len().max(2)));
            files::write(&input, test.input.as_bytes())?;
            files::write(&input.with_extension("ans"), test.answer.as_bytes())?;
            inputs.push(input.to_string_lossy().into_owned());
        }
        if files::below(&folder, &|path| files::has_extension(path, &["in"]))?.len() > inputs.len() {
            console.note("note: the folder holds other tests too, which were left as they are");
        }
        console.set("files", inputs);

        let (plural, folder) = (if tests.len() == 1 { "" } else { "s" }, printable(&folder.to_string_lossy(), 200));
        console.line(format_args!("wrote {} test{plural} in {folder}, with `--seed {seed}`", tests.len()))
    }
}
