//! `ways seq`

use std::io::{Cursor, Read};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::json;

use super::target::{Target, load};
use super::{Console, Outcome, files};
use crate::api::Session;
use crate::bind::Input;
use crate::diagnostic::Fallible;
use crate::host::Reservation;

const EXAMPLES: &str = "\
Examples:
  ways seq @A000108 n=0..30            a line `n answer` for each value
  ways seq @A000108 n=0..30 --join     1,1,2,5,14,…
  ways seq puzzle.ways n=1.. --timeout 1m";

/// Print the answer for each value of a `param`, as in an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Seq {
    /// A `.ways` or `.toml` file, `@NAME` for a built-in spec, or `-` for standard input
    spec: PathBuf,
    /// The `param` and its values, both ends included; without the last, it goes on until it is stopped
    #[arg(value_name = "NAME=FIRST..LAST", value_parser = values)]
    values: (String, RangeInclusive<i64>),
    /// What the spec reads, the same for every value
    input: Option<PathBuf>,
    /// Print one comma-separated line
    #[arg(long)]
    join: bool,
}

fn values(text: &str) -> Result<(String, RangeInclusive<i64>), &'static str> {
    let form = "expected a param and a range of integers, as in `n=0..30`";
    let (name, range) = text.split_once('=').ok_or(form)?;
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    let number = |text: &str| text.trim().replace('_', "").parse::<i64>().map_err(|_| form);
    let (first, last) = (number(first)?, if last.is_empty() { i64::MAX } else { number(last)? });
    if last < first {
        Err("the range is empty: write its lower end first")
    } else {
        Ok((name.trim().to_owned(), first..=last))
    }
}

impl Seq {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let mut has_terms = false;
        let outcome = self.print_terms(&mut has_terms, console);
        let ended = if self.join && has_terms { console.line("") } else { Ok(()) };
        outcome.and(ended)
    }

    fn print_terms(&self, has_terms: &mut bool, console: &'static Console) -> Outcome {
        let (budget, (name, values)) = (console.start_budget(), &self.values);
        let spec = load(&self.spec, &budget, console)?;
        let target = Target { spec: self.spec.clone(), input: self.input.clone() };
        let (mut kept, mut memory) = (None, budget.empty_reservation("the input"));
        let mut options = console.run_options();
        options.settings.retain(|setting| setting.split('=').next().map(str::trim) != Some(name));
        for value in values.clone() {
            let session = Session::new(&spec, &options.clone().set(name, &value.to_string()), &[], &budget)?;
            let (file, bytes) = match &kept {
                Some(kept) => kept,
                None => kept.insert(read_whole(target.input(&session, console)?, &mut memory)?),
            };
            let input =
                Input { name: file.clone(), bytes: Box::new(Cursor::new(bytes)), size: Some(bytes.len() as u64) };
            let answer = session.answer(input)?;
            answer.warnings().iter().for_each(|warning| console.report(warning.clone()));
            let items = answer.lines().concat();
            match (self.join, std::mem::replace(has_terms, true)) {
                (false, _) => console.line(format_args!("{value} {}", items.join(" ")))?,
                (true, later) => console.text(format_args!("{}{}", if later { "," } else { "" }, items.join(",")))?,
            }
            console.object(&json!({"name": name, "value": value.to_string(), "lines": answer.lines()}))?;
            console.flush()?;
        }
        Ok(())
    }
}

/// The name and bytes of an input, since a pipe can be read only once.
fn read_whole(Input { name, bytes: mut source, .. }: Input, memory: &mut Reservation) -> Fallible<(String, Vec<u8>)> {
    const PIECE: usize = 1 << 16;
    let mut bytes = Vec::new();
    loop {
        memory.make_room(&mut bytes, PIECE)?;
        match source.by_ref().take(PIECE as u64).read_to_end(&mut bytes) {
            Ok(PIECE) => {}
            Ok(_) => return Ok((name, bytes)),
            Err(error) => return Err(files::failure("read", name.as_ref(), &error)),
        }
    }
}
