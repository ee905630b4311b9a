//! Parts of a statement that are in the wrong place, doubled, or another statement's.

use super::ErrorContext;
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::{Kind, tokens};
use crate::syntax::matcher::Rule;
use crate::syntax::syntax_error;
use crate::syntax::words::{CONTINUING, opens_a_statement};

/// The clauses of each statement that has any, in their order.
const CLAUSES: [(&str, &[&str]); 7] = [
    ("moves", &["for", "if", "weight", "set"]),
    ("slide", &["if", "weight", "set"]),
    ("start", &["weight"]),
    ("print", &["by", "over", "for", "if"]),
    ("example", &["with", "gives"]),
    ("track", &["then"]),
    ("grid", &["going", "wrapping"]),
];

/// A mark, or nothing, directly after the statement's opening words.
pub(super) fn after_the_opening(context: &ErrorContext) -> Option<Diagnostic> {
    let (opening, found) = (context.opening, context.text());
    if let [word] = context.earlier[..]
        && word.text == opening
        && context.found.is_some_and(|token| token.is_value())
    {
        let report = syntax_error(format!("`{opening}` is written twice"), context.span_of(word), "the second");
        return Some(
            report.help("remove it; in TOML, the string holds only what follows the statement's word").remove(),
        );
    }

    if !context.earlier.is_empty() || opening.is_empty() {
        return None;
    }
    let limit = if context.next.is_some_and(|next| next.is_value()) { context.next_text() } else { "10" };
    Some(match (opening, found) {
        ("length", "<=" | "<" | ">=" | ">") => {
            let range = match found {
                "<=" => format!("..{limit}"),
                "<" => format!("..{limit} - 1"),
                ">=" => format!("{limit}.."),
                _ => format!("{limit} + 1.."),
            };
            let report = context
                .report("`length` takes a number or a range, not a comparison", "expected a range")
                .help(format!("write `length {range}`"));
            // A longer limit would not stay in one piece.
            let is_one_token = tokens(context.parser.text).count() == 2 && context.next_text() == limit;
            if is_one_token { report.replace(context.span_with_next(), range) } else { report }
        }
        (_, "=" | ":" | "==" | ":=" | "is") if !context.expects(Rule::name) || opening == "grid" => {
            let report = context.report(format!("`{opening}` is not followed by `{found}`"), "remove this");
            let toml = found == "=" && context.next.is_some_and(|next| next.text == "[" || next.kind == Kind::Quoted);
            let report = context.with_sample(report);
            if toml {
                report.help("if this spec is TOML, its file's name must end in `.toml`")
            } else {
                report.remove()
            }
        }
        ("end" | "block" | "stop" | "start" | "must visit" | "may visit", "for") => {
            context.with_sample(context.report(format!("`{opening}` needs its cells first"), "expected cells"))
        }
        _ => return None,
    })
}

pub(super) fn missing_order(context: &ErrorContext) -> Option<Diagnostic> {
    (context.found.is_none() && context.expects(Rule::in_order)).then(|| {
        context
            .report("`may visit` needs `in order`", "expected `in order` here")
            .help("a path may visit any cell already, so without an order this says nothing")
            .help("add `in order`, or write `must visit`, or count the visits with `visited(…)`")
            .write(" in order")
    })
}

/// A comma where the statement takes one value.
pub(super) fn one_too_many(context: &ErrorContext) -> Option<Diagnostic> {
    if context.text() == ","
        && context.bracket.is_none()
        && opens_a_statement(context.next_text())
        && context.expects(Rule::EOI)
        && !context.expects(Rule::operator)
    {
        return Some(
            context.report("statements are not joined with commas", "unexpected").help("write one statement a line"),
        );
    }
    if context.text() != "," || context.bracket.is_some() || !context.follows_a_value() {
        return None;
    }
    let opening = context.opening;
    let report = context.report("a comma follows, but only one value can stand here", "unexpected comma");
    let help = match opening {
        _ if context.next.is_none() => return Some(report.help("remove the comma").remove()),
        "keep" | "require" | "forbid" | "assume" | "until" => {
            return Some(report.help("join conditions with `and` or `or`").write("and").write("or"));
        }
        "minimize" | "maximize" => format!("to rank by several values, write a tuple: `{opening} (steps, turns)`"),
        "print" => {
            "to group by several values, write a tuple: `print count by (steps, turns)`; the items come before `by`"
                .to_owned()
        }
        "let" | "param" | "track" if context.expects(Rule::equals) || is_followed_by_equals(context) => {
            format!("write a `{opening}` for each name, one a line")
        }
        "let" | "param" | "" => {
            "a list goes in square brackets, as in `[(1, 2), (3, 4)]`, and a cell in parentheses".to_owned()
        }

        _ if CONTINUING.contains(&context.next_text()) => return Some(report.help("remove the comma").remove()),
        "length" => "for a range of lengths, write `length 2..10`; for others, `require steps in [2, 5]`".to_owned(),
        "moves" | "slide" | "start" if !context.expects(Rule::in_) && !context.expects(Rule::equals) => {
            format!(
                "a clause applies to all that comes before it; \
                 write another `{opening}` for the rest, and no comma between clauses"
            )
        }
        _ => return None,
    };

    Some(report.help(help))
}

fn is_followed_by_equals(context: &ErrorContext) -> bool {
    context.next.is_some_and(|next| context.parser.text[next.end()..].trim_start().starts_with('='))
}

pub(super) fn misplaced(context: &ErrorContext) -> Option<Diagnostic> {
    let opening = context.opening;
    // After a comma, a move's `if` reads as the start of a choice, which then lacks its `then`.
    let guard = context.earlier.windows(2).find(|pair| pair[0].text == "if").filter(|pair| pair[1].text == ",");
    if let Some(pair) = guard.filter(|_| matches!(opening, "moves" | "slide") && context.expects(Rule::then)) {
        return Some(
            syntax_error("no comma comes before `if`", context.span_of(pair[1]), "unexpected")
                .help("remove the comma")
                .remove(),
        );
    }

    let takes_cells = matches!(opening, "start" | "end" | "block" | "stop" | "must visit" | "may visit");
    if takes_cells && let Some(report) = word_before_cells(context) {
        return Some(report);
    }

    let word = context.found?.text;
    let own = CLAUSES.iter().find(|(statement, _)| *statement == opening).map_or(&[][..], |(_, clauses)| clauses);
    if context.back(1) == "," && own.contains(&word) {
        return Some(
            context
                .report(format!("no comma comes before `{word}`"), "a clause, not an item")
                .help("remove the comma")
                .replace(context.span_back(), ""),
        );
    }
    if context.bracket.is_some() || !(context.expects(Rule::EOI) || opening == "print" && word == "over") {
        return None;
    }

    let help = match (opening, word) {
        (_, "for") if context.found?.begins_a_line && !own.contains(&word) && !takes_cells => {
            "`for` follows the offsets of a move, as in `moves (k, 0) for k in 1..3`".to_owned()
        }
        ("grid", "wrapping" | "going")
            if context.back(2) == "by" || !context.earlier.iter().any(|token| token.text == "in") =>
        {
            format!("`{word}` follows a named axis, as in `grid row in 1..3 going up, col in 1..4 wrapping`")
        }
        ("must visit" | "may visit", _) if matches!(word, "ordered" | "order" | "then") => {
            format!("list the cells with commas, and end with `in order`: `{opening} (1, 2), (2, 2) in order`")
        }
        ("walkers", "weight") => {
            "a walker's start has no weight; give one to its first move: `weight if steps == 0 then 2 else 1`"
                .to_owned()
        }
        ("repeat", "times") => "write `repeat T`, without `times`".to_owned(),
        ("length", "most" | "least" | "than") => {
            "at most 5 moves is `length ..5`, and at least 5 is `length 5..`".to_owned()
        }
        ("repeat", _) if context.back(1) == "until" => {
            "write `repeat`, then the `read`, then `until` and its condition, each on its own line".to_owned()
        }
        ("grid", "by") => "for any number of axes, name them: `grid x in 1..3, y in 1..3, z in 1..3`".to_owned(),
        ("print", "over") if !context.earlier.iter().any(|token| token.text == "by") => {
            "`over` lists the keys of a `by`, as in `print count by turns over 0..4`".to_owned()
        }

        _ if own.contains(&word) => {
            let order = own.iter().map(|clause| format!("`{clause}`")).collect::<Vec<_>>().join(", ");
            let report =
                context.report(format!("this `{word}` is out of order, or the second of its kind"), "too late here");
            let several = match word {
                "if" => "; join conditions with `and`",
                "for" | "set" | "with" => "; one takes several names, with commas between",
                _ => "",
            };
            return Some(context.with_sample(
                report.help(format!("the clauses of `{opening}` come once each, in the order {order}{several}")),
            ));
        }

        ("moves" | "slide", "where" | "when" | "while" | "unless") => {
            "a move's condition follows `if`, as in `moves right if row > 1`".to_owned()
        }
        ("slide", "for") => format!("list the offsets with a comprehension: `{opening} [(1, k) for k in 1..3]`"),
        (_, "for") if takes_cells => {
            format!("put a comprehension in square brackets: `{opening} [(k, k) for k in 1..3]`")
        }
        (_, "if" | "where") if takes_cells => {
            format!("choose cells by one condition, as in `{opening} where row == col and row > 1`")
        }
        ("keep" | "require", "if") => format!("for \"a if c\", write `{opening} not c or a`"),
        ("forbid", "if") => "join conditions with `and`".to_owned(),
        ("print", "where" | "when") => {
            "choose the paths with `require`, the lines with `if`, or the item with `if c then a else b`".to_owned()
        }
        ("let" | "param", "then") => "a value that changes along the path is a `track`".to_owned(),

        (_, "weight" | "set" | "for" | "if" | "by" | "over" | "with" | "gives") if !opening.is_empty() => {
            let owners =
                CLAUSES.iter().filter(|(_, clauses)| clauses.contains(&word)).map(|(owner, _)| format!("`{owner}`"));
            format!("`{word}` is a clause of {}", owners.collect::<Vec<_>>().join(", "))
        }
        _ if opens_a_statement(word)
            && context.next.is_some_and(|next| next.is_value() || matches!(next.text, "(" | "where")) =>
        {
            let report = context.report(format!("`{word}` begins another statement"), "expected the end of the line");
            return Some(report.help("write one statement a line"));
        }
        _ => return None,
    };
    let meant = match (opening, word) {
        ("moves" | "slide", "where" | "when" | "while") => Some("if"),
        ("must visit" | "may visit", "ordered") => Some("in order"),
        ("forbid", "if") => Some("and"),
        ("repeat", "times") => Some(""),
        _ => None,
    };
    Some(context.report(format!("`{opening}` takes no `{word}` here"), "unexpected").help(help).write(meant))
}

/// `block if …`, `start at s`.
fn word_before_cells(context: &ErrorContext) -> Option<Diagnostic> {
    let (opening, first) = (context.opening, tokens(context.parser.text).next()?);
    let (label, help) = match first.text {
        "if" if context.expects(Rule::then) => {
            ("expected `where`", format!("choose cells by a condition with `where`: `{opening} where row == col`"))
        }
        "at" | "on" | "from" | "to" if context.earlier.len() == 1 && context.found.is_some() => {
            ("remove this", format!("the cells follow directly: `{opening} (1, 2)`"))
        }
        _ => return None,
    };
    let report = syntax_error(format!("`{opening}` takes no `{}`", first.text), context.span_of(first), label);
    Some(report.help(help).write(if first.text == "if" { "where" } else { "" }))
}

/// Says so if the mistake is on a line that its author may have meant as a statement.
pub(super) fn note_continuation(context: &ErrorContext, report: Diagnostic) -> Diagnostic {
    match context
        .found
        .filter(|token| token.begins_a_line && !context.earlier.is_empty() && CONTINUING.contains(&token.text))
    {
        Some(token) => {
            report.help(format!("a line that begins with `{}` goes on with the statement above it", token.text))
        }
        None => report,
    }
}
