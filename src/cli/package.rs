//! `ways package`

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::generate::Seeded;
use super::options::Judging;
use super::package_folder::Folder;
use super::{Console, Outcome, compile, files, program};
use crate::api::{Error, Submission, printable};

const EXAMPLES: &str = "\
Examples:
  ways package puzzle.ways --out puzzle --accepted right.cpp --wrong greedy.py
  ways package @boj-1890 --out jumps --count 40 --where 'count < 2^63'";

/// Write a problem in the ICPC package format, for Kattis or DOMjudge; what you have edited in it is kept
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("seed", |seed| seed.default_value("0").help("The same seed gives the same tests")))]
pub(super) struct Package {
    #[command(flatten)]
    seeded: Seeded,
    /// The folder of the package
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many secret tests to generate
    #[arg(long, value_name = "N", default_value = "30")]
    count: NonZeroU32,
    /// The source of a program that must pass every test; may be repeated
    #[arg(long, value_name = "FILE")]
    accepted: Vec<PathBuf>,
    /// The source of a program that some test must fail; may be repeated
    #[arg(long, value_name = "FILE")]
    wrong: Vec<PathBuf>,
    #[command(flatten)]
    judging: Judging,
}

impl Package {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let (session, seed) = self.seeded.open(self.judging.tolerance.apply(console.start()), console)?;
        let scratch =
            tempfile::tempdir().map_err(|why| Error::file(format!("cannot make a temporary folder: {why}")))?;
        let mut submissions = Vec::new();
        for (index, source) in self.accepted.iter().chain(&self.wrong).enumerate() {
            let binary = scratch.path().join(format!("{index}{EXE_SUFFIX}"));
            submissions.push(submission(source, &binary, index < self.accepted.len())?);
        }

        let (folder, count) = (Folder::open(&self.out)?, self.count.get().into());
        let package = session.package(seed, count, self.judging.time_limit, &folder.kept_tests()?, &mut submissions)?;
        let changes = folder.update(&package.files)?;
        let name = self.out.file_name().unwrap_or_default().as_encoded_bytes();
        if !name.iter().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit()) {
            console.note("note: a judge wants the folder's name in lower-case letters and digits");
        }

        let verdicts = package.verdicts.iter().map(|(path, test)| json!({"path": path, "fails": test}));
        console.set("submissions", verdicts.collect::<Vec<_>>());
        console.set("written", &changes.written[..]);
        console.set("kept", &changes.kept[..]);
        console.set("removed", &changes.removed[..]);

        for (path, test) in &package.verdicts {
            console.line(
                test.as_ref().map_or(format!("{path} passes every test"), |test| format!("{path} fails {test}")),
            )?;
        }
        for (verb, paths) in [("kept your", &changes.kept), ("removed", &changes.removed)] {
            paths.iter().try_for_each(|path| console.line(format_args!("{verb} {}", printable(path, 200))))?;
        }
        let (written, all) = (changes.written.len(), package.files.len());
        console
            .line(format_args!("wrote {written} of {all} files in {}", printable(&self.out.to_string_lossy(), 200)))?;
        package.failure.map_or(Ok(()), |failure| Err(failure.into()))
    }
}

fn submission(path: &Path, binary: &Path, is_accepted: bool) -> Result<Submission<'static>, Error> {
    let source = fs::read(path).map_err(|error| files::failure("read", path, &error))?;
    let (command, file_name) = (compile::command(path, binary)?, path.file_name().unwrap_or_default());
    let run =
        Box::new(move |input: &str, time_limit, most_output| program::run(&command, input, time_limit, most_output));
    Ok(Submission { file_name: file_name.to_string_lossy().into_owned(), source, is_accepted, run })
}
