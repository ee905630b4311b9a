//! The words of the grammar, for reports. A test holds them to `grammar/ways.pest`.

use super::lexer::tokens;

pub(crate) const RESERVED: [&str; 21] = [
    "and", "by", "else", "false", "for", "gives", "going", "if", "in", "not", "of", "or", "over", "set", "sorted",
    "then", "true", "weight", "where", "with", "wrapping",
];

/// A line that begins with one of these goes on with the statement above.
pub(crate) const CONTINUING: [&str; 12] =
    ["for", "if", "weight", "set", "then", "else", "and", "or", "by", "over", "with", "gives"];

/// A line that ends with one of these goes on with the line below.
pub(crate) const ASKING_FOR_MORE: [&str; 20] =
    [",", "=", "then", "else", "and", "or", "in", "+", "-", "*", "/", "//", "%", "^", "==", "!=", "<", "<=", ">", ">="];

/// The opening words of each statement, and a sample of it for reports.
pub(crate) const STATEMENTS: [(&str, &str); 34] = [
    ("grid", "`grid 3 by 4` or `grid x in 0..5, y in 0..5`"),
    ("moves", "`moves right, down` or `moves (k, 0) for k in 1..3 if x < 5 weight 2 set t = 0`"),
    ("slide", "`slide right, down` or `slide diagonal if x < 5 weight 2 set t = 0`"),
    ("start", "`start (1, 1)` or `start where row == 1 weight 2`"),
    ("end", "`end (3, 3)` or `end anywhere`"),
    ("walkers", "`walkers from (1, 2), (2, 1) to (3, 4), (4, 3)`"),
    ("block", "`block (2, 2), (1, 3)` or `block where row == col`"),
    ("stop", "`stop (2, 2), (1, 3)` or `stop where row == col`"),
    ("must visit", "`must visit (2, 2), (3, 4)` or `must visit stops in order`"),
    ("may visit", "`may visit (2, 2), (3, 4) in order`"),
    ("param", "`param n = 8`"),
    ("let", "`let half = n // 2` or `let gap(a, b) = abs(a - b)`"),
    ("map", "`map board \"\"\"`, then a line for each row, then `\"\"\"`"),
    ("layer", "`layer cost \"\"\"`, then a line of integers for each row, then `\"\"\"`"),
    ("forbid", "`forbid step == down and col == 2`"),
    ("keep", "`keep y <= x`"),
    ("require", "`require turns == 2`"),
    ("length", "`length 6` or `length 2..10`"),
    ("avoid", "`avoid up, up, down`"),
    ("no revisits", "`no revisits`"),
    ("no retracing", "`no retracing`"),
    ("no meetings", "`no meetings`"),
    ("closed", "`closed`"),
    ("track", "`track fuel = 5 then fuel - 1` or `track side in [1, -1] then -side`"),
    ("minimize", "`minimize steps` or `minimize (steps, turns)`"),
    ("maximize", "`maximize path_sum(gold)`"),
    ("mod", "`mod 10^9 + 7`"),
    ("print", "`print count`, `print count by turns over 0..4` or `print through(c) for c in cells if exists`"),
    ("read", "`read N in 1..100, K` or `read walls: K cells`"),
    ("assume", "`assume K <= N`"),
    ("repeat", "`repeat T` or `repeat`"),
    ("until", "`until N == 0`"),
    ("example", "`example gives \"6\"` or `example \"3 3\" with n = 5 gives \"6\"`"),
    ("allow", "`allow unused, outside`"),
];

pub(crate) fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

/// The openings of the statements whose first word this is.
pub(crate) fn openings(word: &str) -> impl Iterator<Item = &'static str> {
    let begins =
        move |opening: &&str| opening.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    STATEMENTS.iter().map(|(opening, _)| *opening).filter(begins)
}

/// The opening words that a text begins with, and where they end.
pub(crate) fn opening_of(text: &str) -> Option<(&'static str, usize)> {
    openings(tokens(text).next()?.text).find_map(|opening| {
        let mut written = tokens(text);
        let end =
            opening.split(' ').try_fold(0, |_, word| Some(written.next().filter(|token| token.text == word)?.end()));
        Some((opening, end?))
    })
}

pub(crate) fn opens_a_statement(word: &str) -> bool {
    openings(word).next().is_some()
}

pub(crate) fn sample(opening: &str) -> Option<&'static str> {
    STATEMENTS.iter().find(|(known, _)| *known == opening).map(|(_, sample)| *sample)
}
