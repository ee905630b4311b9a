//! Habits from C, Python, Rust, Java and mathematics, each with its translation.

use super::Scene;
use crate::diagnostic::Diagnostic;
use crate::syntax::lexer::Kind;
use crate::syntax::parser::Rule;
use crate::syntax::syntax_error;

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
    // Words after `//` read as a division until the first that cannot.
    let prose = scene.found.is_none_or(|token| {
        !token.begins_a_line && (token.kind != Kind::Symbol || matches!(token.text, "." | ":" | ","))
    });
    let words = scene
        .earlier
        .iter()
        .take_while(|token| !token.begins_a_line && (token.kind == Kind::Word || token.text == ","));
    let count = words.count();
    let marker = scene.earlier.get(count).copied().filter(|token| {
        let before_prose = token.text == "//" && count > 0 && prose && scene.bracket.is_none();
        before_prose && translation(scene.text()).is_none() && scene.found.is_some()
    });
    let marker = marker.or(scene.found.filter(|token| matches!(token.text, "//" | "/*")))?;
    let division =
        if marker.text == "//" { "; `//` divides, rounding down" } else { " and runs to the end of its line" };
    let report =
        syntax_error(format!("`{}` does not begin a comment", marker.text), scene.span_of(marker), "expected `#`");
    Some(report.help(format!("a comment begins with `#`{division}")))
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
        && scene.next.is_some_and(|next| next.text != ",");
    Some(match (found, translation(found)) {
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
