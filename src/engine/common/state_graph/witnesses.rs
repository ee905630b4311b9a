//! Words the errors of a walk with their witness: the path or the loop that shows them.

use rustc_hash::FxHashSet;

use super::{ROOT, StateGraph};
use crate::diagnostic::{Class, Code, Diagnostic, Span};
use crate::engine::common::states::States;
use crate::expr::show_cell;
use crate::plan::Plan;

/// A longer path is shown without its middle.
const MOST_CELLS: usize = 16;

fn show_path(plan: &Plan, graph: &StateGraph, nodes: &[u32]) -> String {
    let show = |nodes: &[u32]| {
        nodes.iter().map(|node| show_cell(&graph.state(*node)[..plan.axes()])).collect::<Vec<_>>().join(" → ")
    };
    match nodes.len().checked_sub(MOST_CELLS) {
        Some(hidden @ 2..) => format!(
            "{} → … {hidden} more … → {}",
            show(&nodes[..MOST_CELLS / 2]),
            show(&nodes[nodes.len() - MOST_CELLS / 2..])
        ),
        _ => show(nodes),
    }
}

/// Adds the path to `node`, and the cell that a move from there was landing on.
pub(super) fn with_path(
    mut error: Diagnostic,
    plan: &Plan,
    graph: &StateGraph,
    node: u32,
    landing: Option<&[i64]>,
) -> Diagnostic {
    if error.code.class() == Class::Limit || node == ROOT {
        return error;
    }

    let path = show_path(plan, graph, &graph.path_to(node));
    let witness = match landing {
        Some(cell) => format!("this happens on the last move of the path {path} → {}", show_cell(cell)),
        None => format!("this happens at the end of the path {path}"),
    };

    // What happened is told before how to mend it.
    let repair = error.help.take();
    repair.into_iter().fold(error.help(witness), Diagnostic::help)
}

/// If the error is a limit on states, adds which part of the state has the most values.
pub(crate) fn with_widest_part(error: Diagnostic, plan: &Plan, states: &States) -> Diagnostic {
    let is_on_states = matches!(error.code, Code::Memory | Code::States | Code::Work);
    if is_on_states && error.labels.is_empty() { at_widest_part(error, plan, states) } else { error }
}

/// Adds which part of the state has the most values.
pub(crate) fn at_widest_part(error: Diagnostic, plan: &Plan, states: &States) -> Diagnostic {
    if states.len() == 0 {
        return error;
    }

    // A sample is enough, and an odd stride keeps it from falling in step with a part that has two values.
    let sample = (0..states.len()).step_by((states.len() / 50_000) | 1);
    let values =
        |part: usize| sample.clone().map(|number| states.get(number as u32)[part]).collect::<FxHashSet<_>>().len();
    let Some((values, (name, span))) =
        parts_of_a_state(plan).enumerate().map(|(part, named)| (values(part), named)).max_by_key(|(values, _)| *values)
    else {
        return error;
    };
    let remedy = match plan.length.is_some() || plan.longest.is_some() {
        true => "bound it with `keep`, or make the puzzle smaller",
        false => "bound it with `keep`, or the path with `length`",
    };
    error.at(span, format!("{values} different values or more")).help(format!("{name} has the most values: {remedy}"))
}

/// The statement of a move that can make the loop's first step.
fn looping_move(plan: &Plan, graph: &StateGraph, from: u32, to: u32) -> Span {
    let (from, to) = (graph.state(from), graph.state(to));
    let fits = |rule: &&crate::plan::Move| {
        rule.fixed_offset()
            .is_none_or(|offset| (0..offset.len()).all(|axis| to[axis].wrapping_sub(from[axis]) == offset[axis]))
    };
    plan.moves.iter().find(fits).or(plan.moves.first()).map(|rule| rule.span).unwrap_or_default()
}

fn show_loop(plan: &Plan, graph: &StateGraph, cycle: &[u32]) -> (String, Span) {
    let span = looping_move(plan, graph, cycle[0], cycle[1 % cycle.len()]);
    (show_path(plan, graph, &[cycle, &cycle[..1]].concat()), span)
}

/// The error for a loop that lies on a path that counts.
pub(super) fn endless_paths(plan: &Plan, graph: &StateGraph, cycle: &[u32]) -> Diagnostic {
    let (shown, span) = show_loop(plan, graph, cycle);
    let repair = match cycle.len() {
        _ if !plan.goal.objective.is_empty() => {
            "that loop leaves the objective as it is; rank by the moves too, as in `minimize (cost, steps)`"
        }
        1 => {
            "a move of length zero is a move: drop it with a guard such as `if jump > 0`, or bound the path with `length`"
        }
        _ => "bound the path with `length` or `no revisits`, or count the shortest with `minimize steps`",
    };
    Diagnostic::new(Code::InfinitePaths, "infinitely many paths count")
        .at(span, "these moves make a loop")
        .help(format!("a path can go round {shown} any number of times, and still finish"))
        .help(repair)
}

/// The error for a loop that improves the objective.
pub(super) fn endless_gain(plan: &Plan, graph: &StateGraph, cycle: &[u32]) -> Diagnostic {
    let (shown, span) = show_loop(plan, graph, cycle);
    Diagnostic::new(Code::UnboundedOptimum, "there is no best path: a loop improves the objective without end")
        .at(plan.goal.objective_span, "every round of the loop makes this better")
        .at(span, "these moves make the loop")
        .help(format!("the loop is {shown}"))
        .help("bound the path with `length` or `no revisits`")
}

/// The error for moves that can be repeated though no state comes again, and each time count again or improve the objective.
pub(super) fn endless_drift(plan: &Plan, graph: &StateGraph, run: &[u32], improving: bool) -> Diagnostic {
    let error = if improving {
        Diagnostic::new(
            Code::UnboundedOptimum,
            "there is no best path: a loop of moves improves the objective without end",
        )
        .at(plan.goal.objective_span, "every round makes this better")
    } else {
        Diagnostic::new(Code::InfinitePaths, "infinitely many paths count")
    };
    error
        .at(looping_move(plan, graph, run[0], run[1]), "these moves can go on for ever")
        .help(format!(
            "a path can repeat the moves of {} any number of times, and still finish",
            show_path(plan, graph, run)
        ))
        .help(if graph.state(run[0])[..plan.axes()] == graph.state(run[run.len() - 1])[..plan.axes()] {
            "bound the path with `length` or `no revisits`"
        } else {
            "bound the path with `length`, or give it an `end` that it cannot pass"
        })
}

/// The error for moves that can be repeated, each time to a new state, where the question needs every state.
pub(super) fn endless_states(plan: &Plan, graph: &StateGraph, run: &[u32]) -> Diagnostic {
    let (first, last) = (graph.state(run[0]), graph.state(run[run.len() - 1]));
    let moved = parts_of_a_state(plan).zip(first.iter().zip(last)).filter(|(_, (first, last))| first != last);
    let (name, span) = moved.last().map(|(named, _)| named).unwrap_or_default();
    Diagnostic::new(Code::States, "paths reach endlessly many states, and this question needs them all")
        .at(span, "nothing bounds this")
        .help(format!("a path can repeat the moves of {}, and {name} is new each time", show_path(plan, graph, run)))
        .help("bound it with `keep`, or the path with `length`")
}

/// The name and the place of each integer of a state.
fn parts_of_a_state(plan: &Plan) -> impl Iterator<Item = (String, Span)> {
    let axes = plan.grid.axes.iter().map(|axis| (format!("the axis `{}`", axis.name), axis.span));
    let steps = ("`steps`".to_string(), plan.length.map(|length| length.span).unwrap_or_default());
    axes.chain([steps]).chain(plan.registers.iter().map(|register| (register.name.clone(), register.span)))
}
