//! `ways explain`

use super::listeners::Printing;
use super::target::Target;
use super::{Console, Outcome};
use crate::bind::Input;
use crate::diagnostic::show_bytes;
use crate::diagnostic::show_seconds;
use crate::solve::ENGINES;
use crate::solve::why_no_paths;
use crate::tools::explain::{Explanation, Verdict, explain};
use crate::tools::generate::largest_input;

const EXAMPLES: &str = "\
Examples:
  ways explain @boj-1513                  for the largest input that the spec allows
  ways explain puzzle.ways input.txt      for this input, and why it has no path if it has none";

/// Say how the answer would be found: the state, the recurrence, the rewrites, the engine and its cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Explain {
    #[command(flatten)]
    target: Target,
}

impl Explain {
    pub fn execute(self, console: &'static Console) -> Outcome {
        let session = self.target.session(console)?;
        let generated = self.target.input.is_none() && session.reads_input();
        let draft = generated.then(|| largest_input(&session.model, 0, &session.budget)).transpose();
        let draft = draft.map_err(|error| session.error(error))?;
        let input = match &draft {
            Some(draft) => {
                console.note("note: with no input given, this explains what `ways gen --size max --seed 0` prints");
                draft.notes.iter().take(10).for_each(|note| console.note(&format!("note: {note}")));
                Input::of_text("generated input", &draft.text)
            }
            None => self.target.input(&session, console)?,
        };
        let mut explanations = Vec::new();
        session.each_case(input, &mut Printing::new(console), &mut |puzzle, listener| {
            explanations = explain(puzzle, session.solver())?;
            if let Some(warning) = why_no_paths(puzzle, false, &session.budget) {
                listener.warning(session.report(warning));
            }
            Ok(false)
        })?;
        console.set("plans", serde_json::to_value(&explanations).unwrap_or_default());
        if explanations.is_empty() {
            return console.line("Nothing that is printed depends on the paths, so nothing is walked.");
        }
        console.text(explanations.iter().map(as_text).collect::<Vec<_>>().join("\n"))
    }
}

fn as_text(explanation: &Explanation) -> String {
    let Explanation { question, grid, state, order, recurrence, rewrites, engines } = explanation;
    let verdict = |(index, Verdict { name, text, seconds, bytes }): (usize, &Verdict)| match seconds.zip(*bytes) {
        Some((seconds, bytes)) if index == 0 => {
            // That engine knows only how many states there could be.
            let about = if *name == ENGINES[0] { "at most" } else { "about" };
            format!("{name}: {text}\nestimated: {about} {} and {}", show_seconds(seconds), show_bytes(bytes))
        }
        Some((seconds, bytes)) => format!("{name} could take {} and {}", show_seconds(seconds), show_bytes(bytes)),
        None => format!("{name} declines because {text}"),
    };
    let verdicts: Vec<_> = engines.iter().enumerate().map(verdict).collect();
    let rewrites: Vec<_> = rewrites.iter().map(|rewrite| format!("{}: {}", rewrite.name, rewrite.text)).collect();
    let sections = [
        ("question", question.clone()),
        ("grid", grid.clone()),
        ("state", state.join("\n")),
        ("order", order.clone()),
        ("recurrence", recurrence.join("\n")),
        ("rewrites", if rewrites.is_empty() { "none".into() } else { rewrites.join("\n") }),
        ("engine", verdicts[0].clone()),
        ("others", verdicts[1..].join("\n")),
    ];
    let section =
        |(title, text): &(&str, String)| format!("{title:12}{}\n", text.replace('\n', &format!("\n{:12}", "")));
    sections.iter().filter(|(_, text)| !text.is_empty()).map(section).collect()
}
