//! Words what the chooser has to say: that a run will be long, or that there will be none.

use super::blame::digits_without_mod;
use super::offers::SELF_AVOIDING;
use crate::diagnostic::{Code, Diagnostic, Fallible, show_bytes, show_seconds};
use crate::engine::common::costs::chooser as cost;
use crate::engine::common::job::Job;
use crate::host::Budget;
use crate::plan::Plan;

/// The notice before a run whose estimate is long.
pub(super) fn will_be_long(job: &Job<'_>, plan: &Plan) -> String {
    format!("this will take about {}: {}{}", show_seconds(job.seconds), job.method, hint_at_mod(plan))
}

/// The notice before a run of which only a high upper bound is known.
pub(super) fn may_be_long(job: &Job<'_>, plan: &Plan) -> String {
    format!("this may take long: {}{}", job.method, hint_at_mod(plan))
}

fn hint_at_mod(plan: &Plan) -> String {
    digits_without_mod(plan)
        .map_or(String::new(), |digits| format!("; without `mod`, the count may have {digits} digits"))
}

/// The warning for a job whose estimate is very long. It "will" take that, or "may" while others are still tried.
pub(super) fn is_long(verb: &str, engine: &str, job: &Job<'_>) -> Diagnostic {
    Diagnostic::new(Code::LongRun, format!("this {verb} take about {}", show_seconds(job.seconds)))
        .help(format!("the quickest way is the `{engine}` engine: {}", job.method))
}

/// The warning during work that nothing has promised an end of.
pub(super) fn has_no_bound() -> Diagnostic {
    Diagnostic::new(Code::LongRun, "this may take very long: no way is known that is sure to take under a minute")
        .help("the run goes on; `--timeout` sets a limit, and `ways explain` shows what each engine asks")
}

/// The warning during a run that is far past its estimate.
pub(super) fn overrun(engine: &str, seconds: f64) -> Diagnostic {
    let message =
        format!("this is far past its estimate: the `{engine}` engine expected about {}", show_seconds(seconds));
    Diagnostic::new(Code::LongRun, message).help(
        "the run goes on; `--timeout` sets a limit, and `ways explain` shows what other engines `--engine` could force",
    )
}

/// The error when the forced engine declines.
pub(super) fn declined(engine: &str, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::Declined, declines(engine, reason)).help("leave out `--engine`, and one that can is chosen")
}

fn declines(engine: &str, reason: &str) -> String {
    format!("the `{engine}` engine declines because {reason}")
}

/// The error when even the quickest job does not fit the limits.
pub(super) fn too_large(engine: &str, job: &Job<'_>, budget: &Budget) -> Diagnostic {
    let (code, needs, repair) = if job.seconds > cost::LONGEST_RUN {
        let needs = format!("about {}, past the limit of 10^13 updates", show_seconds(job.seconds));
        (Code::Work, needs, "make the puzzle smaller")
    } else {
        let (wanted, left) = (show_bytes(job.bytes), show_bytes(budget.memory_left() as f64));
        let needs = format!("about {wanted}, and the memory limit leaves {left}");
        (Code::Memory, needs, "raise `--max-memory`, or make the puzzle smaller")
    };

    Diagnostic::new(code, format!("this puzzle is too large: it would take {needs}"))
        .help(format!("the quickest way is the `{engine}` engine: {}", job.method))
        .help(repair)
}

/// Adds why the engines for this kind of plan declined, since a small change to the spec may win one over.
pub(super) fn with_reasons(error: Diagnostic, reasons: &[(&str, String)], plan: &Plan) -> Diagnostic {
    let relevant = reasons.iter().filter(|(engine, _)| plan.history.is_some() == SELF_AVOIDING.contains(engine));
    relevant.fold(error, |error, (engine, reason)| error.help(declines(engine, reason)))
}

/// Fails if every self-avoiding path must be listed, and they can go on for ever. Unless it `is_too_large`
/// for the engines, those paths must count.
pub(super) fn refuse_an_endless_ray(plan: &Plan, is_too_large: bool) -> Fallible<()> {
    let needs_all = plan.history.is_some()
        && !plan.region.is_bounded()
        && !plan.goal.sums.is_empty()
        && plan.goal.objective.is_empty();
    let Some((rule, counts)) = needs_all.then(|| plan.endless_ray()).flatten() else { return Ok(()) };
    let error = match counts {
        true => Diagnostic::new(Code::InfinitePaths, "infinitely many paths count"),
        false if !is_too_large => return Ok(()),
        false => {
            Diagnostic::new(Code::States, "there are endlessly many paths to try, and this question needs them all")
        }
    };
    Err(error
        .at(rule.span, "these moves can go on for ever")
        .help("bound the path with `length`, or give each axis two ends"))
}
