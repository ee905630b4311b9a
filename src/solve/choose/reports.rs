//! Words what the chooser has to say: that a run will be long, or that there will be none.

use super::offers::SELF_AVOIDING;
use crate::diagnostic::{Code, Diagnostic, show_bytes, show_seconds};
use crate::engine::common::costs::chooser as cost;
use crate::engine::common::job::Job;
use crate::host::Budget;
use crate::plan::Plan;

/// A count that may have so many digits suggests a forgotten `mod`.
const MANY_DIGITS: f64 = 100.0;

/// The notice before a run whose estimate is long.
pub(super) fn will_be_long(job: &Job<'_>, plan: &Plan) -> String {
    format!("this will take about {}: {}{}", show_seconds(job.seconds), job.method, hint_at_mod(plan))
}

/// The notice before a run of which only a high upper bound is known.
pub(super) fn may_be_long(job: &Job<'_>, plan: &Plan) -> String {
    format!("this may take long: {}{}", job.method, hint_at_mod(plan))
}

fn hint_at_mod(plan: &Plan) -> String {
    let digits = plan.weight_bits() * std::f64::consts::LOG10_2;
    if plan.counts_exactly() && (MANY_DIGITS..f64::INFINITY).contains(&digits) {
        format!("; without `mod`, the count may have {digits:.0} digits")
    } else {
        String::new()
    }
}

/// The error when the forced engine declines.
pub(super) fn declined(engine: &str, reason: &str) -> Diagnostic {
    Diagnostic::new(Code::Declined, declines(engine, reason)).help("leave out `--engine`, and one that can is chosen")
}

fn declines(engine: &str, reason: &str) -> String {
    format!("the `{engine}` engine declines because {reason}")
}

/// The error when even the quickest job does not fit the limits.
pub(super) fn too_large(engine: &str, job: &Job<'_>, plan: &Plan, budget: &Budget) -> Diagnostic {
    let (code, needs, repair) = if job.seconds > cost::LONGEST_RUN {
        let needs = format!("about {}, past the limit of 10^13 updates", show_seconds(job.seconds));
        (Code::Work, needs, "make the puzzle smaller")
    } else {
        let (wanted, left) = (show_bytes(job.bytes), show_bytes(budget.memory_left() as f64));
        let needs = format!("about {wanted}, and the memory limit leaves {left}");
        (Code::Memory, needs, "raise `--max-memory`, or make the puzzle smaller")
    };

    Diagnostic::new(code, format!("this puzzle is too large: it would take {needs}"))
        .at(plan.history.as_ref().map_or(plan.blocked.span, |history| history.span), "this rule allows no shortcut")
        .help(format!("the quickest way is the `{engine}` engine: {}", job.method))
        .help(repair)
}

/// Adds why the engines for this kind of plan declined, since a small change to the spec may win one over.
pub(super) fn with_reasons(error: Diagnostic, reasons: &[(&str, String)], plan: &Plan) -> Diagnostic {
    let relevant = reasons.iter().filter(|(engine, _)| plan.history.is_some() == SELF_AVOIDING.contains(engine));
    relevant.fold(error, |error, (engine, reason)| error.help(declines(engine, reason)))
}
