//! Finds the rule that drives a plan's cost.

use super::offers::{GRAPH, offers};
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::common::costs::{chooser, work};
use crate::expr::{Expr, Reads};
use crate::host::Budget;
use crate::number::Modulus;
use crate::plan::Plan;

/// A count that may have so many digits suggests a forgotten `mod`.
const MANY_DIGITS: f64 = 100.0;
/// A rule is blamed if the plan is so many times cheaper without it.
const LEAST_SAVING: f64 = 10.0;
/// So many rules are tried, each for at most these seconds.
const MOST_SUSPECTS: usize = 8;
const PRICING: f64 = 0.05;

/// A place that may drive the cost, with what to say of it.
struct Cause {
    span: Span,
    label: String,
    help: Option<String>,
}

impl Cause {
    fn new(span: Span, label: impl Into<String>) -> Self {
        Self { span, label: label.into(), help: None }
    }

    fn added_to(self, report: Diagnostic) -> Diagnostic {
        let mut report = report.at(self.span, self.label);
        let later = report.help.take();
        self.help.into_iter().chain(later).fold(report, Diagnostic::help)
    }
}

/// Points at the rule without which the engines ask least, unless the report already has a place and `mod` is no cure.
pub(super) fn by_prices(report: Diagnostic, plan: &Plan, budget: &Budget) -> Diagnostic {
    let Some(seconds) = price(plan, budget) else { return at_first_sight(report, plan) };
    let with_mod = long_digits(plan).and_then(|cause| {
        let with_mod = Plan { modulus: Some(Modulus::new(1_000_000_007)), ..plan.clone() };
        let seconds = price(&with_mod, budget).filter(|less| *less <= seconds / LEAST_SAVING)?;
        Some((with_mod, seconds, cause))
    });

    match with_mod {
        Some((_, seconds, cause)) if seconds <= chooser::LEAST_TO_WARN => cause.added_to(report),
        // With a `mod` it would still be long, so a rule may be to blame as well.
        Some((with_mod, seconds, cause)) => match dearest_rule(&with_mod, seconds, budget) {
            Some(rule) => Cause { help: cause.help, ..rule }.added_to(report),
            None if seconds > chooser::LONGEST_RUN => at_first_sight(report, plan),
            None => cause.added_to(report),
        },
        None if !report.labels.is_empty() => report,
        None => match dearest_rule(plan, seconds, budget) {
            Some(cause) => cause.added_to(report),
            None => at_first_sight(report, plan),
        },
    }
}

/// The rule without which the plan takes least, if that is far less than its `seconds`.
fn dearest_rule(plan: &Plan, seconds: f64, budget: &Budget) -> Option<Cause> {
    plan.history.is_none().then_some(())?;
    let priced = suspects(plan).into_iter().take(MOST_SUSPECTS);
    let priced = priced.filter_map(|(without, cause)| Some((price(&without, budget)?, cause)));
    priced.filter(|(less, _)| *less < seconds / LEAST_SAVING).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cause)| cause)
}

/// Points at the part of the state, or the `for` of a move, that may have the most values.
pub(super) fn at_first_sight(report: Diagnostic, plan: &Plan) -> Diagnostic {
    if let Some(history) = &plan.history {
        return report.at(history.span, "this rule allows no shortcut");
    }
    let axes = plan.grid.axes.iter().enumerate();
    let axes = axes.map(|(index, axis)| (plan.region.side(index), format!("the axis `{}`", axis.name), axis.span));
    let steps = plan.length.map(|length| (length.most.max(0) as u128 + 1, "`steps`".into(), length.span));
    let registers = plan.registers.iter().map(|register| (register.range.size(), register.name.clone(), register.span));
    let loops = plan.moves.iter().filter(|rule| !rule.loops.is_empty());
    let loops = loops.map(|rule| (plan.choices_in_loops(rule) as u128, "this `for`".into(), rule.span));
    let parts = loops.chain(axes).chain(steps).chain(registers);
    let Some((values, name, span)) = parts.max_by_key(|(values, ..)| *values) else {
        return report;
    };

    let label =
        if values >= 1 << 63 { format!("nothing bounds {name}") } else { format!("{name} may have {values} values") };
    Cause { span, label, help: long_digits(plan).and_then(|cause| cause.help) }.added_to(report)
}

/// About how many digits the exact count may have, if that is many.
pub(super) fn digits_without_mod(plan: &Plan) -> Option<String> {
    let digits = plan.counts_exactly().then(|| plan.weight_bits() * std::f64::consts::LOG10_2)?;
    let shown = || if digits < 1e6 { format!("{digits:.0}") } else { format!("{digits:.0e}") };
    (MANY_DIGITS..f64::INFINITY).contains(&digits).then(shown)
}

fn long_digits(plan: &Plan) -> Option<Cause> {
    let digits = digits_without_mod(plan).filter(|_| plan.history.is_none())?;
    let widest = (0..plan.axes()).max_by_key(|axis| plan.region.side(*axis))?;
    let span = plan.length.map_or(plan.grid.axes[widest].span, |length| length.span);
    let help = "without `mod` the count is exact, and its digits drive the cost: add a line such as `mod 10^9 + 7`";
    Some(Cause { span, label: format!("the count may have {digits} digits"), help: Some(help.into()) })
}

/// The plan without each register or rule in turn.
fn suspects(plan: &Plan) -> Vec<(Plan, Cause)> {
    let mut suspects = Vec::new();
    for (index, register) in plan.registers.iter().enumerate().take(MOST_SUSPECTS / 2) {
        let mut dropped: Vec<_> = (0..plan.registers.len()).map(|other| other == index).collect();
        let cause = Cause::new(register.span, format!("every state must remember {}", register.name));
        suspects.extend(plan.without(&mut dropped).map(|relaxed| (relaxed.plan, cause)));
    }

    let mut free = |rule: &Expr, without: Plan| {
        if rule.reads.intersects(Reads::HERE | Reads::NEXT) && !rule.reads.intersects(Reads::PATH) {
            let written =
                [rule].into_iter().chain(rule.args.iter()).map(|part| part.span).find(|span| !span.is_nowhere());
            suspects.push((without, Cause::new(written.unwrap_or_default(), "this rule allows no shortcut")));
        }
    };
    free(&plan.blocked, Plan { blocked: Expr::truth(false), ..plan.clone() });
    free(&plan.keep, Plan { keep: Expr::truth(true), ..plan.clone() });

    let mut plain = plan.clone();
    for rule in &mut plain.moves {
        (rule.early_guard, rule.late_guard, rule.weight) = (Expr::truth(true), Expr::truth(true), Expr::integer(1));
    }
    let mut of_moves = plan.moves.iter().flat_map(|rule| [&rule.early_guard, &rule.late_guard, &rule.weight]);
    if let Some(rule) = of_moves.find(|rule| !rule.reads.is_empty()) {
        free(rule, plain);
    }
    suspects
}

/// The seconds of the quickest offer, where those that need too much memory count as far slower.
fn price(plan: &Plan, budget: &Budget) -> Option<f64> {
    let portion = budget.portion(work(PRICING), u64::MAX);
    let offers = offers(plan, plan.is_family.then_some(GRAPH), &portion).ok()?;
    let jobs = offers.iter().filter_map(|offer| offer.job.as_ref().ok());
    jobs.map(|job| job.seconds * (job.bytes / budget.memory_left() as f64).max(1.0)).reduce(f64::min)
}
