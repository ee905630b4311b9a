//! A plan in the author's words: its state, its recurrence, the rewrites, and what each engine says of it.

use crate::bind::puzzle::Puzzle;
use crate::diagnostic::{Fallible, printable};
use crate::expr::{Expr, Interval, Linear, Names, Op, show_cell};
use crate::plan::{self, Move, Order, Plan};
use crate::solve::{Solver, questions};

const MOST_MOVES: usize = 12;
const MOST_CHARACTERS: usize = 300;

/// How one question is answered.
#[derive(serde::Serialize)]
pub(crate) struct Explanation {
    pub question: String,
    pub grid: String,
    pub state: Vec<String>,
    pub order: String,
    pub recurrence: Vec<String>,
    pub rewrites: Vec<Rewrite>,
    /// The chosen one first.
    pub engines: Vec<Verdict>,
}

#[derive(serde::Serialize)]
pub(crate) struct Rewrite {
    pub name: &'static str,
    pub text: String,
}

#[derive(serde::Serialize)]
pub(crate) struct Verdict {
    pub name: &'static str,
    /// Its method, or why it declines.
    pub text: String,
    /// `None` if it declines.
    pub seconds: Option<f64>,
    pub bytes: Option<f64>,
}

pub(crate) fn explain(puzzle: &Puzzle, solver: Solver<'_>) -> Fallible<Vec<Explanation>> {
    let explained = questions(puzzle).into_iter().map(|question| {
        let legs = plan::plan(puzzle, &question, solver.skipped, solver.budget)?.legs;
        let largest = legs.iter().max_by_key(|leg| leg.region.cells()).unwrap_or(&legs[0]);
        // Each leg is taken to cost its share of the cells.
        let share = legs.iter().map(|leg| leg.region.cells() as f64).sum::<f64>().max(1.0)
            / (largest.region.cells() as f64).max(1.0);
        let verdict = |offer: crate::solve::Offer<'_>| match offer.job {
            Ok(job) => Verdict {
                name: offer.engine,
                text: job.method,
                seconds: Some(job.seconds * share),
                bytes: Some(job.bytes),
            },
            Err(reason) => Verdict { name: offer.engine, text: reason, seconds: None, bytes: None },
        };
        let offers = crate::solve::offers(largest, solver.engine, solver.budget)?;
        let chosen = offers.first().and_then(|offer| offer.job.as_ref().ok());
        let of_engine = chosen.map_or(Vec::new(), |job| job.rewrites.clone());
        let mut engines: Vec<_> = offers.into_iter().map(verdict).collect();
        engines.truncate(if largest.is_hopeless() { 1 } else { usize::MAX });
        let (names, leg) = (
            names(largest),
            if legs.len() > 1 {
                format!("; what follows is the largest of its {} boxes", legs.len())
            } else {
                String::new()
            },
        );
        Ok(Explanation {
            question: asked(&question, largest),
            grid: puzzle.grid.show() + &leg,
            state: state(largest, &names),
            order: order(largest, &names),
            recurrence: recurrence(largest, &names).iter().map(|line| printable(line, MOST_CHARACTERS)).collect(),
            rewrites: largest
                .reasons
                .iter()
                .chain(&of_engine)
                .map(|reason| Rewrite { name: reason.pass, text: reason.text.clone() })
                .collect(),
            engines,
        })
    });
    explained.collect()
}

fn asked(question: &plan::Question, plan: &Plan) -> String {
    let counts = question.sums.iter().any(Expr::is_true);
    let wanted = [
        (!plan.goal.objective.is_empty(), "the best value"),
        (counts, "the number of paths"),
        (question.sums.len() > usize::from(counts), "a total over the paths"),
        (question.sums.is_empty() && plan.goal.objective.is_empty(), "whether there is a path"),
    ];
    let mut text = wanted.iter().filter(|(is, _)| *is).map(|(_, words)| *words).collect::<Vec<_>>().join(" and ");
    if question.key.is_some() {
        text += ", for each key";
    }
    match plan.modulus {
        _ if question.sums.is_empty() => text,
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
    for (register, name) in plan.registers.iter().zip(&names.registers) {
        let meaning =
            if register.name.trim_matches('`') == name { String::new() } else { format!(": {}", register.name) };
        parts.push(within(name, register.range) + &meaning);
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

fn recurrence(plan: &Plan, names: &Names) -> Vec<String> {
    let ways = |cell: Vec<String>, steps: &str, registers: Vec<String>| {
        format!(
            "ways({})",
            [cell, plan.length.map(|_| steps.to_string()).into_iter().collect(), registers].concat().join(", ")
        )
    };
    let show = |exprs: &mut dyn Iterator<Item = &Expr>| exprs.map(|expr| names.show(expr)).collect::<Vec<_>>();
    let clause = |words: &str, expr: &Expr, needless: bool| {
        if needless { String::new() } else { format!("{words}{}", names.show(expr)) }
    };
    let costs = |costs: &[Expr]| {
        if costs.is_empty() {
            String::new()
        } else {
            format!(", at the cost {}", show(&mut costs.iter()).join(", then "))
        }
    };
    let now = ways(names.axes.clone(), "steps", names.registers.clone());

    let (first_cell, on) = match plan.starts.single() {
        Some(cell) => (cell.iter().map(i64::to_string).collect(), String::new()),
        None => (names.axes.clone(), clause(" where ", &plan.start, plan.start.is_true())),
    };
    let number = |first: &Expr| first.as_integer().map_or_else(|| names.show(first), |value| value.to_string());
    let first = ways(first_cell, "0", plan.registers.iter().map(|register| number(&register.first)).collect());
    let mut lines = vec![format!("{first} = {}{on}{}", names.show(&plan.start_weight), costs(&plan.start_costs))];
    for rule in plan.moves.iter().take(MOST_MOVES) {
        let after = ways(landing(rule, names), "steps + 1", show(&mut rule.updates.iter()));
        let weight = if rule.weight.is_true() { String::new() } else { format!("({}) * ", names.show(&rule.weight)) };
        let lists = rule.loops.iter().map(|(variable, list)| {
            format!(" for {} in {}", names.show(&Expr::leaf(Op::Variable(*variable))), names.show(list))
        });
        let (guard, lists) =
            (Expr::all([rule.early_guard.clone(), rule.late_guard.clone()]), lists.collect::<String>());
        let slide = if rule.slide { " for k in 1.. up to a blocked cell" } else { "" };
        lines.push(format!(
            "{after} += {weight}{now}{lists}{slide}{}{}",
            clause(" if ", &guard, guard.is_true()),
            costs(&rule.costs)
        ));
    }
    lines
        .extend((plan.moves.len() > MOST_MOVES).then(|| format!("… and {} more moves", plan.moves.len() - MOST_MOVES)));
    let shut = Expr::any([plan.blocked.clone(), plan.keep.negated()]);
    lines.extend((!shut.is_false()).then(|| format!("{now} = 0 if {}", names.show(&shut))));
    lines.extend(
        plan.barred.as_ref().map(|edges| format!("no move takes one of the {} blocked edges", edges.points().len())),
    );

    let end = match &plan.ends {
        ends if ends.single().is_some() => Expr::truth(true),
        ends if *ends == plan.region || !plan.end.is_true() => plan.end.clone(),
        ends => Expr::within(&Expr::coordinates_of(Op::Here, plan.axes()), ends),
    };
    let least = plan.length.filter(|length| length.least > 0).map(|length| {
        Expr::leaf(Op::Steps).compare(crate::expr::Comparison::GreaterOrEqual, Expr::integer(length.least))
    });
    let last = Expr::all([end].into_iter().chain(least).chain([plan.require.clone()]));
    let place = plan.ends.single().map(|cell| format!(" on {}", show_cell(cell))).unwrap_or_default();
    let key = plan.goal.key.as_ref().map(|key| clause(", by ", key, false)).unwrap_or_default();
    lines.push(format!("a path counts{place}{}{key}", clause(" where ", &last, last.is_true())));
    lines
}

fn landing(rule: &Move, names: &Names) -> Vec<String> {
    let moved = |(axis, offset): (usize, &Expr)| match offset.as_integer() {
        Some(0) => names.axes[axis].clone(),
        Some(by @ (1 | -1)) if rule.slide => format!("{} {} k", names.axes[axis], if by > 0 { '+' } else { '-' }),
        _ if rule.slide => format!("{} + k * ({})", names.axes[axis], names.show(offset)),
        _ => names.show(&Expr::leaf(Op::Here(axis)).plus(offset.clone())),
    };
    rule.offset.iter().enumerate().map(moved).collect()
}
