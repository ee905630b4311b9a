//! Habits from C, Python, Rust, Java and mathematics, each with its translation.

use super::Scene;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::lexer::{Kind, Token};
use crate::syntax::parser::Rule;
use crate::syntax::{literal, syntax_error};

/// What other languages write between two values, and what this one does.
const OPERATORS: [(&[&str], &str); 15] = [
    (&["&&", "AND", "And"], "and"),
    (&["||", "OR", "Or"], "or"),
    (&["**", "pow"], "^"),
    (&["=", "===", "is", "equals", "eq"], "=="),
    (&["!==", "<>", "/=", "~=", "ne"], "!="),
    (&["=<"], "<="),
    (&["=>"], ">="),
    (&["...", "..=", "to", "through", "upto"], ".."),
    (&["mod", "modulo", "MOD", "rem"], "%"),
    (&["div"], "//"),
    (&["times", "x"], "*"),
    (&["plus"], "+"),
    (&["minus"], "-"),
    (&["IN", "In"], "in"),
    (&["notin"], "not in"),
];

/// What has no operator here at all, and what to do about it.
const FOREIGN: [(&[&str], &str); 16] = [
    (&["&"], "for two conditions, write `and`; for bits, `bit_and(a, b)`"),
    (&["|"], "for two conditions, write `or`; for bits, `bit_or(a, b)`; for an absolute value, `abs(a)`"),
    (&["xor", "XOR"], "for bits, write `xor(a, b)`; for two conditions, `a != b`"),
    (&["<<"], "for `a << k`, write `a * 2^k`"),
    (&[">>"], "for `a >> k`, write `a // 2^k`"),
    (&["~"], "for a range, write `a..b`; to flip every bit, `-a - 1`; for a condition, `not`"),
    (&["..<"], "a range includes both ends: for `a..<b`, write `a..b - 1`"),
    (&["?"], "for `c ? a : b`, write `if c then a else b`"),
    (&["->"], "for \"a implies b\", write `not a or b`; cells in a row are separated by commas"),
    (&["{", "}"], "a list goes in `[…]` and a cell in `(…)`; statements stand one a line, without braces"),
    (&["+=", "-=", "*=", "%=", "++"], "give the whole new value, as in `set t = t + 1` or `track t = 0 then t + 1`"),
    (&["elif", "elsif", "elseif"], "write `else if`"),
    (&["\\"], "to go on to the next line, end this one with a comma or an operator, or stay inside brackets"),
    (&["`"], "a character goes in single quotes, as in `'#'`, and text in double quotes"),
    (&["$", "@"], "a name is written bare, as in `n`"),
    (&["between"], "write a chain, as in `1 <= x <= 5`, or `x in 1..5`"),
];

pub(super) fn comment(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found?;
    let (marker, span) = match found.text {
        "//" | "/*" => (found.text, scene.span()),
        _ => marker_before_prose(scene)?,
    };
    let division = if marker == "//" { "; `//` divides, rounding down" } else { " and runs to the end of its line" };
    let report = syntax_error(format!("`{marker}` does not begin a comment"), span, "expected `#`");
    Some(report.help(format!("a comment begins with `#`{division}")))
}

/// Words after `//` or `--` read as arithmetic, until the first that cannot.
fn marker_before_prose(scene: &Scene) -> Option<(&'static str, Span)> {
    let is_prose =
        |token: &Token| !token.begins_a_line && (token.kind != Kind::Symbol || matches!(token.text, "." | ":" | ","));
    let found = scene
        .found
        .filter(|found| is_prose(found) && found.kind != Kind::Close && translation(found.text).is_none())?;
    let count = scene.earlier.iter().take_while(|token| is_prose(token)).count();
    let first = count.checked_sub(1).map_or(found, |index| scene.earlier[index]);
    if literal::integer(first.text).is_some() && count > 1
        || first.kind == Kind::Open
        || count == 0 && first.kind != Kind::Number
    {
        return None;
    }
    match scene.earlier[count..] {
        [marker, ..] if marker.text == "//" => Some(("//", scene.span_of(marker))),
        [second, first, ..] if (first.text, second.text) == ("-", "-") && first.end() == second.start => {
            Some(("--", scene.span_of(first).to(scene.span_of(second))))
        }
        _ => None,
    }
}

fn translation(text: &str) -> Option<&'static str> {
    OPERATORS.iter().find(|(foreign, _)| foreign.contains(&text)).map(|(_, ours)| *ours)
}

pub(super) fn operator(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found?.text;
    let replace = |ours: &str| {
        scene
            .report(format!("`{found}` is written `{ours}` here"), format!("expected `{ours}`"))
            .help(format!("write `{ours}` in its place"))
    };
    // pest may have taken the first half of `**` for an operator.
    let between_values = scene.follows_a_value()
        && (scene.expects(Rule::operator) || scene.expects_a_value())
        && (scene.found?.kind == Kind::Symbol || scene.next.is_some_and(|next| !matches!(next.text, "," | ":")));
    let spaced = |first: &str| {
        scene.report(format!("`{first}=` has a blank inside it"), "unexpected").help(format!("write `{first}=`"))
    };
    Some(match (found, translation(found)) {
        ("=", _) if matches!(scene.back(1), "<" | ">") => spaced(scene.back(1)),
        ("=" | "!", _) if scene.next_text() == "=" => spaced(found),
        ("is", _) if between_values && scene.next_text() == "not" => {
            scene.report("`is not` is written `!=` here", "expected `!=`").help("write `!=` in its place")
        }
        ("is", _) if between_values && scene.next_text() == "in" => {
            scene.report("`is in` is written `in` here", "remove this").help("write `a in list`")
        }
        ("not", _) if between_values => scene
            .report("`not` does not compare two values", "expected `!=` or `not in`")
            .help("write `a != b`, or `a not in list`"),
        ("==" | ":=" | ":", _) if scene.expects(Rule::equals) => {
            scene.with_sample(scene.report(format!("a name gets its value with `=`, not `{found}`"), "expected `=`"))
        }
        ("=" | ":" | "of" | "from", _) if scene.expects(Rule::in_) => {
            scene.with_sample(scene.report(format!("expected `in`, but found `{found}`"), "expected `in`"))
        }
        ("=", _)
            if between_values
                && matches!(scene.opening, "moves" | "slide")
                && !scene.earlier.iter().any(|token| matches!(token.text, "if" | "set" | "weight")) =>
        {
            scene
                .report("a move changes a track with `set`", "unexpected")
                .help("write `set` before it, as in `moves right set t = t + 1`")
        }
        ("=", _) if between_values => scene
            .report("`=` does not compare", "expected `==`")
            .help("write `==` to test whether two values are equal"),
        ("..=", _) if scene.expects_a_value() => replace("..").help("a range already includes both of its ends"),

        (_, Some(ours)) if between_values => replace(ours),
        ("!", _) if scene.next_text() == "in" => replace("not"),
        ("!", _) if scene.expects_a_value() => replace("not"),
        ("!", _) => {
            scene.report("`!` is not an operator", "unexpected").help("\"not equal\" is `!=`; there is no factorial")
        }
        ("+", _) if scene.expects_a_value() => {
            scene.report("a value cannot begin with `+`", "unexpected").help("remove it: a positive number has no sign")
        }
        (";", _) if scene.bracket.is_some() => replace(","),
        (";", _) => scene.report("a statement does not end with `;`", "unexpected").help(match scene.next {
            Some(_) => "write one statement a line, and commas between the items of one",
            None => "remove the `;`",
        }),
        _ => {
            let (_, help) = FOREIGN.iter().find(|(foreign, _)| foreign.contains(&found))?;
            scene.report(format!("`{found}` has no meaning here"), "unexpected").help(*help)
        }
    })
}

/// Whole forms of other languages, which show in more than one token.
pub(super) fn form(scene: &Scene) -> Option<Diagnostic> {
    let found = scene.found?;
    let (before, inside) = (scene.back(1), scene.bracket.map(|(open, after_a_value)| (open.text, after_a_value)));
    let touches = scene.earlier.first().is_some_and(|last| last.end() == found.start);
    let in_grid = scene.opening == "grid" && scene.expects(Rule::by) && inside.is_none();
    let (message, help) = match (found.text, inside) {
        ("x" | "X" | "," | "times", _) if in_grid => {
            return Some(scene.with_sample(scene.report("the sizes of a grid are joined with `by`", "expected `by`")));
        }
        _ if found.kind == Kind::Quoted && touches && matches!(before, "f" | "r") => {
            (format!("a text takes no `{before}` before it"), "remove it; in `print`, braces already show values: `\"paths: {count}\"`".into())
        }
        (",", Some(("[", true))) => ("an index is one value".into(), "a cell is a tuple, so write `a[(row, col)]`; for a list of rows, `a[i][j]`".into()),
        (":", Some(("[", true))) => ("a list cannot be sliced".into(), "write `[a[i] for i in 2..4]`; lists count from 1".into()),
        ("for", Some(("(", _))) => ("a comprehension goes in square brackets".into(), "write it like `sum([k * k for k in 1..n])`".into()),
        ("for", Some(("[", false))) if scene.earlier.iter().any(|token| token.text == "for") => {
            ("a comprehension has one `for`".into(), "separate its variables with commas: `[(a, b) for a in 1..3, b in 1..3 if a < b]`".into())
        }
        ("(", _) if before == "for" => ("`for` takes one name at a time, without parentheses".into(), "write `for k in 1..3`, or `for a in 1..3, b in 1..3`; the parts of a cell `c` are `c[1]` and `c[2]`".into()),
        ("(", _) if scene.expects(Rule::equals) => (format!("`{before}` cannot take arguments"), "a `let` may use the cell and the path directly, as in `let cost = row + col`, and then `cost[next]`".into()),
        ("(", _) if scene.follows_a_value() && touches && !before.ends_with(')') => ("a value cannot be followed by `(`".into(), format!("to multiply, write `{before} * (…)`")),
        ("." | "::", _) if scene.follows_a_value() && scene.next.is_some_and(|next| next.kind == Kind::Word) => (
            "values have no fields or methods".into(),
            "call a function by its name alone, as in `abs(x)` or `len(list)`; a coordinate of a cell is `c[1]`, or `row[c]`".into(),
        ),
        (".", _) if scene.next.is_some_and(|next| next.kind == Kind::Number) => ("a number has no decimal point".into(), "write a fraction, as in `1 / 2`; a range has two dots, as in `0..5`".into()),
        (":" | "{", _) if scene.earlier.iter().any(|token| token.begins_a_line && matches!(token.text, "for" | "if" | "else")) => (
"there are no loops or blocks of statements".into(),
"write a comprehension, as in `block [(k, k) for k in 1..3]`, or a condition, as in `block where row == col`".into()),
(":", None) if scene.opening.is_empty() && scene.next.is_some_and(|next| next.kind == Kind::Number || next.text == ".") => ("a value takes no format".into(), "to round a fraction, write `decimal(x, digits)`".into()),
(":" | "{", _) if scene.expects(Rule::then) && scene.opening != "track" => (format!("a condition is followed by `then`, not `{}`", found.text), "write `if c then a else b`".into()),
        ("if" | "else", _) if scene.follows_a_value() && is_python_conditional(scene) => {
            ("the condition comes first in a choice between two values".into(), "for `a if c else b`, write `if c then a else b`".into())
        }
        _ if found.kind == Kind::Word && scene.follows_a_value() && matches!(before, "NOT" | "Not") => (format!("`{before}` is written `not` here"), "the words of the language are in lower case".into()),
        _ => return None,
    };
    Some(scene.report(message, "unexpected").help(help))
}

/// Whether an `if` with an `else` and no `then` stands here.
fn is_python_conditional(scene: &Scene) -> bool {
    let is_a_part = |text: &&str| matches!(*text, "if" | "then" | "else");
    if scene.text() == "else" {
        return !scene.expects(Rule::then)
            && scene.earlier.iter().map(|token| token.text).find(is_a_part) == Some("if");
    }
    let rest = &scene.parser.text[scene.found.map_or(0, |token| token.end())..];
    crate::syntax::lexer::tokens(rest).map(|token| token.text).find(is_a_part) == Some("else")
}
