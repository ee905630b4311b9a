//! A plan in the author's words: its state, its recurrence, the rewrites, and what each engine says of it.

mod recurrence;

use std::fmt;

use serde::Serialize;

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Fallible, printable, show_bytes, show_seconds};
use crate::expr::{Expr, Interval, Linear, Names, Op};
use crate::plan::{self, Order, Plan};
use crate::solve::{Foreseen, GRAPH, Method, Offer, Outline, Rehearsal, Solver, Walks, outlines};
use recurrence::recurrence;

/// The longest line of a recurrence, in characters.
const LONGEST_LINE: usize = 300;

/// How one question is answered.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct PlanSummary {
    question: String,
    /// How the results are found that need more than this plan's tally.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    results: Vec<Method>,
    grid: String,
    state: Vec<String>,
    order: String,
    recurrence: Vec<String>,
    rewrites: Vec<Rewrite>,
    /// The chosen engine comes first.
    engines: Vec<Estimate>,
    /// Whether the chosen engine's price is only an upper bound.
    upper_bound: bool,
    /// Whether it leaves out work that follows the walk, as for loops that add up or for several walkers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lower_bound: bool,
    /// Why the run would stop at a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Rewrite {
    name: &'static str,
    text: String,
}

/// What one engine says of the plan.
#[derive(Clone, Debug, Serialize)]
struct Estimate {
    name: &'static str,
    /// Its method, or why it declines.
    text: String,
    /// These are `None` if it declines.
    seconds: Option<f64>,
    bytes: Option<f64>,
}

pub(crate) fn explain(puzzle: &Puzzle, solver: Solver<'_>) -> Fallible<Vec<PlanSummary>> {
    outlines(puzzle, solver.budget)?.iter().map(|outline| summarize(outline, solver)).collect()
}

fn summarize(outline: &Outline, solver: Solver<'_>) -> Fallible<PlanSummary> {
    let Outline { puzzle, question, methods, .. } = outline;
    let Walks { legs, needs_graph } = solver.outline(puzzle, question)?;
    let largest = legs.iter().max_by_key(|leg| leg.region.cells()).unwrap_or(&legs[0]);
    let needs_graph = needs_graph || (outline.needs_graph() && largest.history.is_none() && solver.engine.is_none());
    let mut grid = puzzle.grid.show();
    if legs.len() > 1 {
        grid += &format!("; what follows is the largest of its {} boxes", legs.len());
    }

    let Foreseen { mut offers, is_bound, refusal } =
        Rehearsal::foresee(largest, needs_graph.then_some(GRAPH).or(solver.engine), solver.budget)?;
    if largest.is_hopeless() {
        offers.truncate(1);
    }
    let chosen = offers.first().and_then(|offer| offer.job.as_ref().ok());
    let reasons = largest.reasons.iter().chain(chosen.into_iter().flat_map(|job| &job.rewrites));
    let rewrites = reasons.map(|reason| Rewrite { name: reason.pass, text: reason.text.clone() }).collect();

    // Each leg is taken to cost in proportion to its cells.
    let cells = |leg: &Plan| leg.region.cells() as f64;
    let scale = legs.iter().map(cells).sum::<f64>().max(1.0) / cells(largest).max(1.0);
    let estimate = |Offer { engine: name, job, .. }| match job {
        Ok(job) => Estimate { name, text: job.method, seconds: Some(job.seconds * scale), bytes: Some(job.bytes) },
        Err(reason) => Estimate { name, text: reason, seconds: None, bytes: None },
    };

    let names = names(largest);
    Ok(PlanSummary {
        question: asked(outline, largest),
        results: methods.clone(),
        grid,
        state: state(largest, &names),
        order: order(largest, &names),
        recurrence: recurrence(largest, &names).iter().map(|line| printable(line, LONGEST_LINE)).collect(),
        rewrites,
        engines: offers.into_iter().map(estimate).collect(),
        upper_bound: is_bound,
        lower_bound: needs_graph && !is_bound,
        refusal,
    })
}

impl fmt::Display for PlanSummary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = match (self.lower_bound, self.upper_bound) {
            (true, _) => "at least",
            (_, true) => "at most",
            _ => "about",
        };
        let engines: Vec<_> =
            self.engines.iter().enumerate().map(|(place, it)| it.to_text(place == 0, about)).collect();
        let rewrites: Vec<_> = self.rewrites.iter().map(|it| format!("{}: {}", it.name, it.text)).collect();
        let mut results: Vec<_> = self.results.iter().map(|it| format!("{}: {}", it.name, it.text)).collect();
        if !results.is_empty() && self.engines[0].name != GRAPH {
            results
                .push(format!("the chosen engine only counts; to follow the states costs about what `{GRAPH}` asks"));
        }
        let sections = [
            ("question", self.question.clone()),
            ("results", results.join("\n")),
            ("grid", self.grid.clone()),
            ("state", self.state.join("\n")),
            ("order", self.order.clone()),
            ("recurrence", self.recurrence.join("\n")),
            ("rewrites", if rewrites.is_empty() { "none".into() } else { rewrites.join("\n") }),
            ("engine", engines[0].clone()),
            ("refused", self.refusal.clone().unwrap_or_default()),
            ("others", engines[1..].join("\n")),
        ];

        for (title, text) in sections.iter().filter(|(_, text)| !text.is_empty()) {
            writeln!(formatter, "{title:12}{}", text.replace('\n', &format!("\n{:12}", "")))?;
        }
        Ok(())
    }
}

impl Estimate {
    fn to_text(&self, is_chosen: bool, about: &str) -> String {
        let Self { name, text, seconds, bytes } = self;
        let Some((seconds, bytes)) = seconds.zip(*bytes) else { return format!("{name} declines because {text}") };
        let cost = format!("{} and {}", show_seconds(seconds), show_bytes(bytes));
        if is_chosen {
            format!("{name}: {text}\nestimated: {about} {cost}")
        } else {
            format!("{name} could take {cost}")
        }
    }
}

fn asked(outline: &Outline, plan: &Plan) -> String {
    let Outline { puzzle, question, borrows_the_count, .. } = outline;
    let is_family = puzzle.walkers.is_some();
    let counts = question.sums.iter().any(Expr::is_true);
    let wanted = [
        (!plan.goal.objective.is_empty(), "the best value"),
        (*borrows_the_count, if is_family { "the families that count" } else { "the paths that count" }),
        (counts && !borrows_the_count, if is_family { "the number of families" } else { "the number of paths" }),
        (question.sums.len() > usize::from(counts), "a total over the paths"),
        (question.sums.is_empty() && plan.goal.objective.is_empty(), "whether there is a path"),
    ];
    let mut text = wanted.iter().filter(|(is, _)| *is).map(|(_, words)| *words).collect::<Vec<_>>().join(" and ");
    if question.key.is_some() {
        text += ", for each key";
    }
    match plan.modulus {
        _ if question.sums.len() == usize::from(*borrows_the_count) => text,
        Some(modulus) => format!("{text}, modulo {}", modulus.get()),
        None => text + ", exactly",
    }
}

/// A register goes by its own name where that is a word that no other has, and otherwise by a number.
fn names(plan: &Plan) -> Names {
    let word = |(index, register): (usize, &plan::Register)| {
        let alone = plan.registers.iter().filter(|other| other.name == register.name).count() == 1;
        let word = register.name.strip_prefix('`').and_then(|name| name.strip_suffix('`')).filter(|_| alone);
        word.map_or_else(|| format!("s{}", index + 1), String::from)
    };
    Names {
        axes: plan.grid.axes.iter().map(|axis| axis.name.clone()).collect(),
        registers: plan.registers.iter().enumerate().map(word).collect(),
    }
}

fn state(plan: &Plan, names: &Names) -> Vec<String> {
    let within = |name: &str, range: Interval| {
        if range.is_empty() { format!("{name}, with no value") } else { format!("{name} in {range}") }
    };
    let mut parts: Vec<_> =
        names.axes.iter().zip(plan.ranges().here).map(|(name, range)| within(name, range)).collect();
    parts.extend(plan.length.map(|length| within("steps", Interval::new(0, length.most))));
    for (index, (register, name)) in plan.registers.iter().zip(&names.registers).enumerate() {
        let meaning =
            if register.name.trim_matches('`') == name { String::new() } else { format!(": {}", register.name) };
        let values = if plan.holds_list(index) { format!("{name}, a list") } else { within(name, register.range) };
        parts.push(values + &meaning);
    }
    parts.extend(
        plan.history
            .as_ref()
            .map(|history| format!("the {} used so far", if history.no_revisits { "cells" } else { "edges" })),
    );
    parts
}

fn order(plan: &Plan, names: &Names) -> String {
    match &plan.order {
        Order::Rising(factors) => {
            let terms = Expr::coordinates_of(Op::Here, plan.axes()).into_iter().zip(factors.iter().copied());
            let level = Linear { constant: 0, terms: terms.filter(|(_, factor)| *factor != 0).collect() };
            format!("every move raises {}, so there are no loops", names.show(&level.to_expr()))
        }
        Order::Ranked(rank) => format!("every move raises {}, so there are no loops", names.show(rank)),
        _ if plan.history.is_some() => "moves can turn back, but the path cannot use again what it has used".into(),
        Order::Steps => "moves can turn back, but the number of moves is bounded".into(),
        Order::Cyclic => "moves can loop, so loops are looked for on the paths that count".into(),
    }
}
