//! What pest expected, in the language's own words.

use super::ErrorContext;
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::lexer::Kind;
use crate::syntax::matcher::Rule;

/// The word or mark that a rule begins with, if it is always the same.
fn token_of(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::equals => "=",
        Rule::colon => ":",
        Rule::by => "by",
        Rule::else_ => "else",
        Rule::for_ | Rule::for_clause => "for",
        Rule::from => "from",
        Rule::gives => "gives",
        Rule::going => "going",
        Rule::if_ | Rule::if_clause => "if",
        Rule::in_ => "in",
        Rule::of => "of",
        Rule::over => "over",
        Rule::set | Rule::set_clause => "set",
        Rule::sorted => "sorted",
        Rule::spaces => "spaces",
        Rule::then => "then",
        Rule::to => "to",
        Rule::weight | Rule::weight_clause => "weight",
        Rule::with | Rule::with_clause => "with",
        Rule::wrapping => "wrapping",
        _ => return None,
    })
}

fn tokens_expected<'a>(context: &'a ErrorContext) -> impl Iterator<Item = &'static str> + 'a {
    context.expected.iter().filter_map(|rule| token_of(*rule))
}

/// A word that is misspelt, or that other languages use for the expected one.
pub(super) fn wrong_word(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?;
    let (text, before) = (found.text, context.back(1));
    let operators = ["and", "or"].into_iter().filter(|_| context.expects(Rule::operator));
    let other_word = match text {
        "wrap" | "wraps" | "wrapped" | "cyclic" | "circular" => Some("wrapping"),
        "expect" | "expects" | "outputs" | "prints" | "returns" | "is" | "=" | "==" | "=>" => Some("gives"),
        "sort" | "order" | "ordered" => Some("sorted"),
        "per" | "group" | "grouped" => Some("by"),
        "cost" | "probability" => Some("weight"),
        "otherwise" => Some("else"),
        "next" | "update" | "do" => Some("then"),
        _ => None,
    };

    let other_word = other_word.filter(|word| tokens_expected(context).any(|expected| expected == *word));
    let near = || nearest(text, tokens_expected(context).chain(operators)).filter(|_| found.is_name());
    // Without a value after it, the word is more likely an item that lacks its comma.
    let takes_more =
        context.next.is_some_and(|next| next.is_value() || matches!(next.text, "(" | "[" | "-" | "not" | "by" | ".."));
    if let Some(word) = other_word.or_else(near).filter(|word| takes_more || *word == "wrapping") {
        let report = context.report(format!("expected `{word}`, but found `{text}`"), format!("expected `{word}`"));
        return Some(report.did_you_mean(word));
    }

    if context.expects(Rule::text)
        && !context.expects_a_value()
        && found.is_value()
        && matches!(context.opening, "example" | "read")
    {
        let quoted = format!("\"{}\"", text.trim_matches('\''));
        let report = context.report("this needs double quotes", "expected a text").help(format!("write `{quoted}`"));
        // Of several bare values, the first alone is not the text.
        let is_whole = context.next.is_none_or(|next| !next.is_value());
        return Some(context.with_sample(report).write(is_whole.then_some(&*quoted)));
    }

    if let Some(word) = nearest(before, ["where", "not", "if"])
        .filter(|_| found.is_value() && context.earlier[0].is_name() && before.len() > 2)
    {
        let report = crate::syntax::syntax_error(
            format!("`{before}` cannot be followed by `{text}`"),
            context.span_of(context.earlier[0]),
            "taken for a name",
        );
        return Some(report.did_you_mean(word));
    }
    None
}

/// Two values in a row, without the comma, operator or bracket between them.
pub(super) fn missing_link(context: &ErrorContext) -> Option<Diagnostic> {
    let found = context.found?;
    let (text, before) = (found.text, context.back(1));
    let in_a_list = context.bracket.is_some()
        || context.next_text() == "in" && context.opening == "grid"
        || matches!(
            context.opening,
            "moves"
                | "slide"
                | "start"
                | "end"
                | "walkers"
                | "block"
                | "stop"
                | "avoid"
                | "print"
                | "read"
                | "allow"
                | "must visit"
                | "may visit"
        );

    let complete = context.bracket.is_some() || context.expects(Rule::EOI);
    let needs_a_word =
        [Rule::then, Rule::else_].into_iter().any(|rule| context.expects(rule)) && context.opening != "track";
    if !(context.follows_a_value() && (found.is_value() || found.kind == Kind::Open) && complete) || needs_a_word {
        return None;
    }

    let report = |missing: &str| {
        context.report(
            format!("{missing} is missing between `{before}` and `{text}`"),
            format!("expected {missing} before this"),
        )
    };
    let is_function = matches!(
        before,
        "abs" | "len" | "sum" | "min" | "max" | "visited" | "total" | "path_sum" | "path_min" | "path_max" | "move_sum"
    );
    Some(match () {
        () if is_function => {
            let report = report("a `(`").help(format!("a function's arguments go in parentheses: `{before}({text})`"));
            let is_whole = found.is_value() && !matches!(context.next_text(), "(" | "[");
            if is_whole {
                report.replace(context.span_back().to(context.span()), format!("{before}({text})"))
            } else {
                report
            }
        }
        () if in_a_list => report("a comma")
            .help("put `,` between the items, or an operator if they are one value")
            .replace(context.span_back().after(), ","),
        () => context.with_sample(report("an operator")),
    })
}

pub(super) fn in_general(context: &ErrorContext) -> Diagnostic {
    let mut choices: Vec<String> = Vec::new();
    if context.expects_a_value() {
        choices.push("a value".to_owned());
    } else {
        let nouns = [
            (Rule::name, "a name"),
            (Rule::item, "a name"),
            (Rule::axis, "an axis"),
            (Rule::text, "a text in double quotes"),
        ];
        choices.extend(nouns.into_iter().filter(|(rule, _)| context.expects(*rule)).map(|(_, noun)| noun.to_owned()));
        choices.extend(tokens_expected(context).map(|token| format!("`{token}`")));
        match context.bracket {
            Some((open, _)) if choices.is_empty() => {
                choices.push(if open.text == "(" { "`,` or `)`" } else { "`,` or `]`" }.to_owned())
            }
            _ if context.expects(Rule::EOI) => choices.push("the end of the statement".to_owned()),
            _ => {}
        }
    }

    choices.dedup();
    let last = choices.pop().unwrap_or_else(|| "something else".to_owned());
    let expected = if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) };
    let found = match context.found {
        Some(token) if token.kind == Kind::Quoted => "this text".to_owned(),
        Some(token) => format!("`{}`", token.text),
        None => "nothing more".to_owned(),
    };

    let report = context.report(format!("expected {expected}, but found {found}"), format!("expected {expected}"));
    let report = with_the_missing_word(context, report);
    let in_a_choice = context.expects(Rule::else_) || context.expects(Rule::then) && !context.expects(Rule::EOI);
    match context.text() {
        _ if in_a_choice => report.help("a choice has all three parts: `if c then a else b`"),
        "in" if context.next_text() == "order" => report.help("`in order` comes after the last cell"),
        ".." if context.expects_a_value() => report.help("a range may lack an end only in `grid`, `read` and `length`"),
        ")" if context.back(1) == "(" => {
            report.help("a cell has its coordinates inside, as in `(1, 2)`; an empty list is `[]`")
        }
        _ if context.opening.is_empty() => {
            report.help("this takes one expression, such as `5`, `n + 1` or `[(1, 2), (3, 4)]`")
        }
        _ => context.with_sample(report),
    }
}

/// Offers the one word that must come next, if a value stands in its place.
fn with_the_missing_word(context: &ErrorContext, report: Diagnostic) -> Diagnostic {
    let mut words = tokens_expected(context)
        .filter(|word| matches!(*word, "=" | "by" | "in" | "then" | "else" | "gives" | "from" | "to"));
    let begins_a_value = context.found.is_some_and(|token| token.is_value() || token.kind == Kind::Open);
    match (words.next(), words.next()) {
        (Some(word), None) if begins_a_value && !context.expects_a_value() => {
            report.replace(context.span().before(), format!("{word} "))
        }
        _ => report,
    }
}
