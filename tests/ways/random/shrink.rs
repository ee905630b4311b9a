//! Makes a failing spec as small as it can be while it fails in the same way.

use std::mem::discriminant;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::draft::{Draft, split_outside_brackets};
use super::trial::{Failure, Trial};
use crate::enumeration::HORIZON;

/// These clocks decide only how small a failure gets, never whether a test fails.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_FOR_A_RUN: Duration = Duration::from_secs(2);

pub fn shrink(mut trial: Trial, mut failure: Failure) -> Failure {
    let started = Instant::now();
    trial.timeout = PATIENCE_FOR_A_RUN;
    loop {
        let mut candidates = smaller(&trial.draft).into_iter().take_while(|_| started.elapsed() < PATIENCE);
        let Some((smaller, again)) = candidates.find_map(|draft| fails_alike(trial.with(draft), &failure)) else {
            return failure;
        };
        (trial, failure) = (smaller, again);
    }
}

fn fails_alike(trial: Trial, failure: &Failure) -> Option<(Trial, Failure)> {
    // The product goes first: it rejects the candidates that are no specs.
    let outcome = trial.attempt(failure.setup)?;
    if discriminant(&outcome) != discriminant(&failure.outcome) || outcome.code() != failure.outcome.code() {
        return None;
    }
    let truth = catch_unwind(AssertUnwindSafe(|| trial.truth())).ok()??;

    // A smaller spec may have lost the rule that made its horizon true.
    if trial.draft.text().contains(HORIZON) {
        let farther = |line: &String| match line.strip_prefix(HORIZON) {
            Some(moves) => format!("{HORIZON} {}", moves.trim().parse::<u32>().unwrap() + 2),
            None => line.clone(),
        };
        let draft = trial.draft.with(trial.draft.statements.iter().map(farther).collect());
        trial.with(draft).truth().filter(|beyond| beyond.answer == truth.answer)?;
    }

    let failure = trial.judge(failure.setup, outcome, &truth).err()?;
    Some((trial, *failure))
}

/// The drafts that one edit gives, the boldest edits first.
fn smaller(draft: &Draft) -> Vec<Draft> {
    let mut drafts = Vec::new();
    for edit in [|_: &str| vec![String::new()], shorter, lower] {
        for (place, statement) in draft.statements.iter().enumerate() {
            for replacement in edit(statement).into_iter().filter(|_| !statement.starts_with(HORIZON)) {
                let mut statements = draft.statements.clone();
                statements[place] = replacement;
                statements.retain(|statement| !statement.is_empty());
                if statement.starts_with("grid") {
                    let cropped = |crop: fn(&str) -> String| draft.with(statements.iter().map(|s| crop(s)).collect());
                    drafts.extend([cropped(without_a_line), cropped(without_a_column)]);
                }
                drafts.push(draft.with(statements));
            }
        }
    }
    drafts.retain(|draft| draft.tail("grid").is_some());
    drafts
}

/// Without a clause, an item of a list or one side of an operator.
fn shorter(statement: &str) -> Vec<String> {
    let (word, tail) = statement.split_once(' ').unwrap_or_default();
    let mut tails: Vec<String> = Vec::new();
    for link in [" if ", " weight ", " by ", " over ", " in order", " and ", " or ", " + ", " wrapping"] {
        tails.extend(tail.split_once(link).into_iter().flat_map(|(before, after)| [before.into(), after.into()]));
    }
    let items = split_outside_brackets(tail, ',');
    tails.extend((0..items.len()).map(|place| [&items[..place], &items[place + 1..]].concat().join(",")));
    tails.iter().filter(|tail| !tail.is_empty()).map(|tail| format!("{word} {}", tail.trim())).collect()
}

/// With one number halved, or less by one.
fn lower(statement: &str) -> Vec<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts = statement.match_indices(is_digit).filter(|(at, _)| !statement[..*at].ends_with(is_digit));
    let lowered = starts.filter(|_| !statement.contains('\n')).flat_map(|(at, _)| {
        let after = statement[at..].trim_start_matches(is_digit);
        let number: u64 = statement[at..statement.len() - after.len()].parse().unwrap();
        let numbers = [number / 2, number.saturating_sub(1)].into_iter().filter(move |&less| less < number.min(2_000));
        numbers.map(move |less| format!("{}{less}{after}", &statement[..at]))
    });
    lowered.collect()
}

fn without_a_line(statement: &str) -> String {
    let lines = statement.lines().enumerate();
    lines.filter(|(number, _)| *number != 1).map(|(_, line)| line).collect::<Vec<_>>().join("\n")
}

fn without_a_column(statement: &str) -> String {
    let cropped = statement.lines().map(|line| match line.rfind(' ') {
        _ if line.ends_with('"') || !statement.contains('\n') => line,
        last_blank => &line[..last_blank.unwrap_or(line.len().saturating_sub(1))],
    });
    cropped.collect::<Vec<_>>().join("\n")
}
