//! What pest expected, in the language's own words.

use super::Scene;
use crate::diagnostic::{Diagnostic, nearest};
use crate::syntax::lexer::Kind;
use crate::syntax::parser::Rule;

/// The word or mark that a rule begins with, if it is always the same.
fn token_of(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::equals => "=",
        Rule::colon => ":",
        Rule::by => "by",
        Rule::else_ => "else",
        Rule::for_ | Rule::for_clause => "for",
        Rule::gives => "gives",
        Rule::going => "going",
        Rule::if_ | Rule::if_clause => "if",
        Rule::in_ => "in",
        Rule::of => "of",
        Rule::over => "over",
        Rule::set | Rule::set_clause => "set",
        Rule::sorted => "sorted",
        Rule::then => "then",
        Rule::weight | Rule::weight_clause => "weight",
        Rule::with | Rule::with_clause => "with",
        Rule::wrapping => "wrapping",
        _ => return None,
    })
}

fn tokens_expected<'a>(scene: &'a Scene) -> impl Iterator<Item = &'static str> + 'a {
    scene.expected.iter().filter_map(|rule| token_of(*rule))
}

/// A misspelt word, or a missing comma, operator or pair of quotes.
pub(super) fn slip(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found?;
    let (text, before) = (found.text, scene.back(1));
    let operators = ["and", "or"].into_iter().filter(|_| scene.expects(Rule::operator));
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
    let other_word = other_word.filter(|word| tokens_expected(scene).any(|expected| expected == *word));
    let near = || nearest(text, tokens_expected(scene).chain(operators)).filter(|_| found.is_name());
    // Without a value after it, the word is more likely an item that lacks its comma.
    let takes_more =
        scene.next.is_some_and(|next| next.is_value() || matches!(next.text, "(" | "[" | "-" | "not" | "by" | ".."));
    if let Some(word) = other_word.or_else(near).filter(|word| takes_more || *word == "wrapping") {
        let report = scene.report(format!("expected `{word}`, but found `{text}`"), format!("expected `{word}`"));
        return Some(report.help(format!("did you mean `{word}`?")));
    }
    if scene.expects(Rule::text)
        && !scene.expects_a_value()
        && found.is_value()
        && matches!(scene.opening, "example" | "read")
    {
        let help = format!("write `\"{}\"`", text.trim_matches('\''));
        return Some(scene.with_sample(scene.report("this needs double quotes", "expected a text").help(help)));
    }
    if let Some(word) = nearest(before, ["where", "not", "if"])
        .filter(|_| found.is_value() && scene.earlier[0].is_name() && before.len() > 2)
    {
        let report = crate::syntax::syntax_error(
            format!("`{before}` cannot be followed by `{text}`"),
            scene.span_of(scene.earlier[0]),
            "taken for a name",
        );
        return Some(report.help(format!("did you mean `{word}`?")));
    }
    let in_a_list = scene.bracket.is_some()
        || scene.next_text() == "in" && scene.opening == "grid"
        || matches!(
            scene.opening,
            "moves"
                | "slide"
                | "start"
                | "end"
                | "block"
                | "stop"
                | "avoid"
                | "print"
                | "read"
                | "allow"
                | "must visit"
                | "may visit"
        );
    let complete = scene.bracket.is_some() || scene.expects(Rule::EOI);
    let needs_a_word =
        [Rule::then, Rule::else_].into_iter().any(|rule| scene.expects(rule)) && scene.opening != "track";
    if !(scene.follows_a_value() && (found.is_value() || found.kind == Kind::Open) && complete) || needs_a_word {
        return None;
    }
    let report = |missing: &str| {
        scene.report(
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
            report("a `(`").help(format!("a function's arguments go in parentheses: `{before}({text})`"))
        }
        () if in_a_list => report("a comma").help("put `,` between the items, or an operator if they are one value"),
        () => scene.with_sample(report("an operator")),
    })
}

pub(super) fn in_general(scene: &Scene) -> Diagnostic {
    let mut choices: Vec<String> = Vec::new();
    if scene.expects_a_value() {
        choices.push("a value".to_owned());
    } else {
        let nouns = [
            (Rule::name, "a name"),
            (Rule::item, "a name"),
            (Rule::axis, "an axis"),
            (Rule::text, "a text in double quotes"),
        ];
        choices.extend(nouns.into_iter().filter(|(rule, _)| scene.expects(*rule)).map(|(_, noun)| noun.to_owned()));
        choices.extend(tokens_expected(scene).map(|token| format!("`{token}`")));
        match scene.bracket {
            Some((open, _)) if choices.is_empty() => {
                choices.push(if open.text == "(" { "`,` or `)`" } else { "`,` or `]`" }.to_owned())
            }
            _ if scene.expects(Rule::EOI) => choices.push("the end of the statement".to_owned()),
            _ => {}
        }
    }
    choices.dedup();
    let last = choices.pop().unwrap_or_else(|| "something else".to_owned());
    let expected = if choices.is_empty() { last } else { format!("{} or {last}", choices.join(", ")) };
    let found = match scene.found {
        Some(token) if token.kind == Kind::Quoted => "this text".to_owned(),
        Some(token) => format!("`{}`", token.text),
        None => "nothing more".to_owned(),
    };
    let report = scene.report(format!("expected {expected}, but found {found}"), format!("expected {expected}"));
    let in_a_choice = scene.expects(Rule::else_) || scene.expects(Rule::then) && !scene.expects(Rule::EOI);
    match scene.text() {
        _ if in_a_choice => report.help("a choice has all three parts: `if c then a else b`"),
        "in" if scene.next_text() == "order" => report.help("`in order` comes after the last cell"),
        ".." if scene.expects_a_value() => report.help("a range may lack an end only in `grid`, `read` and `length`"),
        ")" if scene.back(1) == "(" => {
            report.help("a cell has its coordinates inside, as in `(1, 2)`; an empty list is `[]`")
        }
        _ if scene.opening.is_empty() => {
            report.help("this takes one expression, such as `5`, `n + 1` or `[(1, 2), (3, 4)]`")
        }
        _ => scene.with_sample(report),
    }
}
