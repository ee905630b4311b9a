//! A line that does not begin with a statement's words.

use super::{ErrorContext, characters, foreign_operators, in_ascii};
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::lexer::{Kind, LINE_ENDS, tokens};
use crate::syntax::parser::Parser;
use crate::syntax::syntax_error;
use crate::syntax::words::{STATEMENTS, is_reserved, openings, sample};

/// Words that people reach for, and the statement that they mean.
const OTHER_WORDS: [(&[&str], &str); 23] = [
    (&["const", "var", "val", "def", "define", "int", "long", "auto", "final", "static", "fn", "function"], "let"),
    (&["parameter"], "param"),
    (&["board", "size", "lattice", "dimensions"], "grid"),
    (&["move", "step", "steps", "directions", "go", "walk", "jump"], "moves"),
    (&["begin", "from", "source", "origin"], "start"),
    (&["finish", "goal", "target", "to", "destination", "exit"], "end"),
    (&["blocked", "wall", "walls", "obstacle", "obstacles", "exclude", "hole", "holes"], "block"),
    (&["visit", "through", "via", "waypoint", "waypoints", "collect", "must_visit"], "must visit"),
    (&["never", "disallow", "ban", "prohibit", "deny"], "forbid"),
    (&["always", "while", "invariant", "stay"], "keep"),
    (&["ensure", "constraint", "condition", "finally"], "require"),
    (&["assert"], "assume"),
    (&["min", "shortest", "minimum"], "minimize"),
    (&["max", "longest", "maximum"], "maximize"),
    (&["modulo", "modulus"], "mod"),
    (&["count", "output", "return", "show", "echo", "printf", "println", "cout", "write", "answer"], "print"),
    (&["input", "scanf", "cin", "scan"], "read"),
    (&["state", "counter", "variable"], "track"),
    (&["test", "expect", "sample"], "example"),
    (&["robots", "players", "agents"], "walkers"),
    (&["disjoint", "nonintersecting", "no_meetings"], "no meetings"),
    (&["cycle", "loop", "tour"], "closed"),
    (&["self", "simple", "no_revisits", "self_avoiding"], "no revisits"),
];

pub(in crate::syntax) fn unknown_statement(parser: Parser) -> Diagnostic {
    let context = ErrorContext::new(parser, "", 0, &[]);
    let (word, next) = (context.text(), context.next_text());
    if let Some(report) = foreign_operators::comment(&context).or_else(|| characters::pasted(&context)) {
        return report;
    }
    if context.found.is_none_or(|token| token.kind != Kind::Word) || is_reserved(word) && next != "=" {
        return no_word(&context);
    }
    if let Some(second) = context.next.filter(|second| second.start == word.len() && second.kind == Kind::Symbol)
        && let Some(report) = characters::pasted(&ErrorContext::new(parser, "", second.start, &[]))
    {
        return report;
    }
    if openings(word).next().is_some() && next != "=" {
        return half_an_opening(&context);
    }

    let lower = in_ascii(word).unwrap_or_else(|| word.to_owned()).to_lowercase();
    let first_words = || STATEMENTS.iter().filter_map(|(opening, _)| opening.split(' ').next());
    let other_word = OTHER_WORDS.iter().find(|(words, _)| words.contains(&lower.as_str())).map(|(_, opening)| *opening);
    let meant = openings(&lower).next().or(other_word).or_else(|| openings(nearest(&lower, first_words())?).next());
    if matches!(next, "=" | ":=") {
        let value = parser.text[context.next.map_or(0, |token| token.end())..].trim();
        let value = if value.len() > 40 || value.contains(LINE_ENDS) { "…" } else { value };
        let report = context
            .report(format!("a statement cannot begin with the name `{word}`"), "expected `let` before this")
            .help(format!(
                "write `let {word} = {value}`, or `param {word} = {value}` for a value that `--set` can change"
            ))
            .replace(context.span().before(), "let ")
            .replace(context.span().before(), "param ");
        return match meant.filter(|_| word.len() > 2).and_then(sample) {
            Some(sample) => report.help(format!("or did you mean a statement like {sample}?")),
            None => report,
        };
    }

    if meant.is_none() && next == "(" && tokens(parser.text).any(|token| token.text == "=") {
        return context
            .report(format!("a statement cannot begin with the name `{word}`"), "expected `let` before this")
            .help(format!("a function is defined like `let {word}(a, b) = a + b`"))
            .replace(context.span().before(), "let ");
    }

    let report = context.report(format!("there is no statement `{word}`"), "expected a statement");
    match meant {
        Some(opening) => report
            .help(format!("did you mean `{opening}`? Write it like {}", sample(opening).unwrap_or(opening)))
            .write(opening),
        None => report.help(all_statements()),
    }
}

fn all_statements() -> String {
    format!(
        "a comment begins with `#`, and a statement with one of: {}",
        STATEMENTS.map(|(opening, _)| opening).join(", ")
    )
}

/// `must`, `may` or `no`, without the word that completes it.
fn half_an_opening(context: &ErrorContext) -> Diagnostic {
    let second = context.next.filter(|next| next.kind == Kind::Word);
    let (word, next) = (context.text(), second.map_or("", |next| next.text));
    let span = second.map_or(context.span(), |next| context.span().to(context.span_of(next)));
    let written = format!("{word} {next}");
    let choices = openings(word).map(|opening| format!("`{opening}`")).collect::<Vec<_>>().join(" or ");
    let meant = nearest(&written, openings(word)).filter(|_| next != "not");
    let help = match (meant, next) {
        (_, "not") => "to keep paths off some cells, write `block`; to bar a move, `forbid`".to_owned(),
        (Some(opening), _) => format!("did you mean `{opening}`?"),
        _ if word == "no" => "`no revisits` stands on no cell twice, `no retracing` takes no edge twice, \
                              and `no meetings` keeps `walkers` apart; \
                              for other rules, see `forbid` and `avoid`"
            .to_owned(),
        _ => format!("write {choices}, then the cells; a condition on the path is `keep` or `require`"),
    };
    syntax_error(format!("there is no statement `{}`", written.trim_end()), span, format!("expected {choices}"))
        .help(help)
        .write(meant)
}

fn no_word(context: &ErrorContext) -> Diagnostic {
    let word = context.text();
    let help = match word {
        "[" if context.next.is_some_and(|next| next.is_name() || next.text == "[") => {
            "if this spec is TOML, its file's name must end in `.toml`".to_owned()
        }
        "`" => "remove the lines of backquotes around the spec".to_owned(),
        "{" | "}" | ";" => format!("remove the `{word}`: statements stand one a line, with nothing around them"),
        ")" | "]" => "remove it, or add the bracket that it closes".to_owned(),
        "%" => "a comment begins with `#`".to_owned(),
        "-" if context.next_text() == "-" => "a comment begins with `#`".to_owned(),
        "if" | "for" => format!(
            "`{word}` is a clause of `moves` and `print`; a condition on the path is `keep`, \
             `require` or `forbid`"
        ),
        "(" => "to go on with the statement above, end its line with a comma".to_owned(),
        _ if is_reserved(word) => format!("if this belongs to the statement above, put `{word}` on that line"),
        _ if context.found.is_some_and(|token| token.asks_for_more()) => {
            format!("to go on with the statement above, put the `{word}` at the end of its line")
        }
        _ if context.found.is_some_and(|token| token.kind == Kind::Number) || word.starts_with('.') => {
            "the rows of a `map` or `layer` go between two `\"\"\"`; \
             a puzzle's input goes in a file of its own, named after the spec on the command line"
                .to_owned()
        }
        _ => all_statements(),
    };

    let found = if context.found.is_some_and(|token| matches!(token.kind, Kind::Quoted | Kind::Unclosed)) {
        "a quote".to_owned()
    } else {
        format!("`{word}`")
    };
    let report = context.report(format!("a statement cannot begin with {found}"), "expected a statement").help(help);
    match word {
        "{" | "}" | ";" | ")" | "]" => report.remove(),
        "%" => report.write("#"),
        "-" if context.next_text() == "-" => report.replace(context.span_with_next(), "#"),
        _ => report,
    }
}
