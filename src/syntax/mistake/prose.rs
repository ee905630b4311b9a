//! Statements that read well as English or Python, and parse, but as something that can have no meaning.

use crate::diagnostic::{Diagnostic, Fallible, nearest};
use crate::syntax::syntax_error;
use crate::syntax::tree::{Relation, StatementKind, Term, TermKind};

const DIRECTIONS: [&str; 9] = ["right", "left", "up", "down", "stay", "orthogonal", "diagonal", "king", "knight"];

pub(in crate::syntax) fn refuse_prose(statement: &StatementKind) -> Fallible<()> {
    let among = |opening, items: &[Term]| items.iter().find_map(|item| in_a_list(opening, item));
    let mistake = match statement {
        StatementKind::Start { cells, .. } => among("start", cells),
        StatementKind::End(cells) => among("end", cells),
        StatementKind::Block(cells) => among("block", cells),
        StatementKind::Stop(cells) => among("stop", cells),
        StatementKind::Avoid(offsets) => among("avoid", offsets),
        StatementKind::Moves(moves) => among(if moves.slide { "slide" } else { "moves" }, &moves.offsets),
        StatementKind::Visit { cells, mandatory, .. } => {
            among(if *mandatory { "must visit" } else { "may visit" }, cells)
                .or_else(|| cells.iter().find_map(misplaced_order))
        }
        StatementKind::Print(print) => print.items.first().and_then(print_as_a_call),
        _ => None,
    };
    mistake.map_or(Ok(()), Err)
}

/// `moves right and down`, `start at (1, 1)`.
fn in_a_list(opening: &str, item: &Term) -> Option<Diagnostic> {
    let is_a_place = |term: &Term| match &term.kind {
        TermKind::Name(name) => DIRECTIONS.contains(&name.as_str()),
        kind => matches!(kind, TermKind::Tuple(_) | TermKind::List(_)),
    };
    match &item.kind {
        TermKind::And(parts) | TermKind::Or(parts) if parts.iter().any(is_a_place) => {
            let word = if matches!(item.kind, TermKind::And(_)) { "and" } else { "or" };
            let message = format!("`{word}` joins conditions, not the items of `{opening}`");
            let gaps = parts.windows(2).map(|pair| (pair[0].span.after().to(pair[1].span.before()), ", "));
            Some(
                syntax_error(message, item.span, "expected commas")
                    .help(format!("write a comma, `,`, in place of each `{word}`"))
                    .rewrite("Write commas", gaps),
            )
        }
        TermKind::Call(name, _) if matches!(name.text.as_str(), "at" | "on" | "from" | "to" | "cell" | "cells") => {
            let message = format!("`{opening}` takes no `{}`", name.text);
            Some(
                syntax_error(message, name.span, "remove this")
                    .help(format!("the cells follow directly: `{opening} (1, 2)`"))
                    .remove(),
            )
        }
        _ => None,
    }
}

/// An `in order` that is misspelt or not last, and so was taken for the operator `in`.
fn misplaced_order(item: &Term) -> Option<Diagnostic> {
    let TermKind::Comparison(_, links) = &item.kind else { return None };
    let [(Relation::In, word, Term { kind: TermKind::Name(name), span })] = &links[..] else { return None };
    (name == "order" || name == "sequence" || nearest(name, ["order", "ordered"]).is_some()).then(|| {
        syntax_error(format!("`in {name}` orders nothing here"), word.to(*span), "unexpected")
            .help("write `in order` once, after the last cell")
            .write((name != "order").then_some("in order"))
    })
}

/// `print("paths:", count)`.
fn print_as_a_call(item: &Term) -> Option<Diagnostic> {
    let TermKind::Tuple(parts) = &item.kind else { return None };
    parts.iter().any(|part| matches!(part.kind, TermKind::Text { .. })).then(|| {
        syntax_error("`print` takes its items without parentheses", item.span, "a tuple, which holds only integers")
            .help("write it like `print \"paths:\", count`")
    })
}
