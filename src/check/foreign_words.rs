//! Names and functions of other languages, each with its translation.

use crate::diagnostic::Diagnostic;

/// Words that people bring along, and what this language says for them.
pub(super) const FOREIGN_NAMES: &[(&[&str], &str)] = &[
    (&["north", "upward", "upwards", "top"], "write `up`"),
    (&["south", "downward", "downwards", "bottom"], "write `down`"),
    (&["east"], "write `right`"),
    (&["west"], "write `left`"),
    (&["northeast", "upright", "up_right"], "directions add up: `up + right`"),
    (&["northwest", "upleft", "up_left"], "directions add up: `up + left`"),
    (&["southeast", "downright", "down_right"], "directions add up: `down + right`"),
    (&["southwest", "downleft", "down_left"], "directions add up: `down + left`"),
    (&["rook"], "a rook is `slide orthogonal`"),
    (&["bishop"], "a bishop is `slide diagonal`"),
    (&["queen"], "a queen is `slide king`"),
    (
        &["adjacent", "neighbors", "neighbours", "cardinal"],
        "the four neighbours are `orthogonal`, and all eight `king`",
    ),
    (&["wait"], "the move that goes nowhere is `stay`"),
    (&["true", "yes"], "write `true`"),
    (&["false", "no"], "write `false`"),
    (&["none", "null", "nil"], "to ask whether there is a path, and so a `best`, write `exists`"),
    (&["inf", "infinity", "int_max"], "leave the end of the range out, as in `0..`, or write a large number: `1e18`"),
    (&["length", "distance", "moves", "time", "path_length"], "the number of moves made is `steps`"),
    (&["position", "pos", "current", "cell"], "the cell stood on is `here`"),
    (&["start", "source"], "the cell where the path began is `origin`"),
    (&["end", "goal", "target", "finish"], "give the end cell a name, as in `let goal = (3, 3)`, and write `end goal`"),
    (&["prev", "previous"], "the latest offset is `last`, so the cell before is `here - last`"),
    (&["direction", "dir", "move", "offset"], "a move's own offset is `step`, and that of the move before is `last`"),
    (&["dx", "dy", "dr", "dc"], "a move's offset is the tuple `step`, with the parts `step[1]` and `step[2]`"),
    (&["answer", "ans", "result", "paths", "ways"], "the number of paths is `count`, and the optimum `best`"),
    (&["width", "cols"], "the width of the grid is `columns`"),
    (&["height"], "the height of the grid is `rows`"),
    (&["route", "trail", "history"], "the cells so far are `path_list(here)`, and in `print` the first path is `path`"),
    (&["even", "odd"], "test the remainder: `n % 2 == 0`"),
];

pub(super) const FOREIGN_FUNCTIONS: &[(&[&str], &str)] = &[
    (
        &["range", "xrange"],
        "a range is `a..b` and includes both ends: `range(1, 4)` is `1..3`, and `range(n)` is `0..n - 1`",
    ),
    (&["pow", "power"], "a power is `a ^ b`"),
    (&["sqrt"], "the square root, rounded down, is `isqrt(n)`"),
    (&["floor", "int", "div"], "`a // b` divides and rounds down; `digit(c)` is the value of a digit character"),
    (&["ceil"], "`(a + b - 1) // b` divides and rounds up"),
    (&["round", "float"], "`decimal(x, digits)` prints a fraction rounded"),
    (&["mod", "rem"], "a remainder is `a % b`; the statement `mod M` reduces the count"),
    (&["lcm"], "define it: `let lcm(a, b) = a * b // gcd(a, b)`"),
    (&["size", "length"], "the length of a list is `len(list)`, and the number of moves `steps`"),
    (&["str", "format"], "text takes values in braces: `\"paths: {count}\"`"),
    (&["comb", "choose", "ncr", "binom", "combinations"], "write `binomial(n, k)`"),
    (&["fact", "fac"], "write `factorial(n)`"),
    (&["prod"], "write `product(list)`"),
    (&["reversed", "rev"], "write `reverse(list)`"),
    (&["concat"], "`+` joins two lists, and `join(list)` prints one without spaces"),
    (&["unique", "uniq"], "over all paths it is `distinct(e)`, and along one path `path_distinct(e)`"),
    (&["contains", "member"], "write `x in list`"),
    (&["find", "index_of"], "write `index(list, x)`"),
    (&["even", "odd", "is_even", "is_odd"], "test the remainder: `n % 2 == 0`"),
    (&["distance", "dist", "manhattan"], "define it: `let distance(a, b) = abs(a[1] - b[1]) + abs(a[2] - b[2])`"),
    (&["rect", "rectangle"], "the cells between two corners are `box(a, b)`"),
    (&["avg", "average", "mean", "expected"], "the mean over all paths is `total(e) / count`"),
    (&["path_xor"], "carry it in a track: `track bits = a then xor(bits, a[next])`"),
    (&["path_product", "path_prod"], "carry it in a track: `track p = a then p * a[next]`"),
    (
        &["path_count", "count"],
        "`path_sum(condition)` counts the cells stood on where it holds, and `move_sum` the moves",
    ),
    (&["move_min", "move_max"], "carry it in a track: `track most = 0 then max(most, …)`"),
    (&["visits", "seen"], "`visited(cells)` is how many of these cells were stood on"),
];

/// Those of the words above that have a word of the same use here.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["north", "upward", "upwards", "top"], "up"),
    (&["south", "downward", "downwards", "bottom"], "down"),
    (&["east"], "right"),
    (&["west"], "left"),
    (&["adjacent", "neighbors", "neighbours", "cardinal"], "orthogonal"),
    (&["northeast", "upright", "up_right"], "(up + right)"),
    (&["northwest", "upleft", "up_left"], "(up + left)"),
    (&["southeast", "downright", "down_right"], "(down + right)"),
    (&["southwest", "downleft", "down_left"], "(down + left)"),
    (&["wait"], "stay"),
    (&["true", "yes"], "true"),
    (&["false", "no"], "false"),
    (&["moves", "time", "path_length"], "steps"),
    (&["position", "pos", "current", "cell"], "here"),
    (&["start", "source"], "origin"),
    (&["answer", "ans", "result", "paths", "ways"], "count"),
    (&["width", "cols"], "columns"),
    (&["height"], "rows"),
    (&["sqrt"], "isqrt"),
    (&["size"], "len"),
    (&["comb", "choose", "ncr", "binom", "combinations"], "binomial"),
    (&["fact", "fac"], "factorial"),
    (&["prod"], "product"),
    (&["reversed", "rev"], "reverse"),
    (&["find", "index_of"], "index"),
    (&["rect", "rectangle"], "box"),
    (&["visits", "seen"], "visited"),
];

pub(super) fn translation(table: &[(&[&str], &'static str)], word: &str) -> Option<String> {
    let word = word.to_lowercase();
    table.iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, help)| help.to_string())
}

/// Adds a help from the tables, and offers the word that it names if that can stand in the other's place.
pub(super) fn translated(report: Diagnostic, word: &str, help: String) -> Diagnostic {
    let word = word.to_lowercase();
    let meant = SYNONYMS.iter().find(|(foreign, _)| foreign.contains(&word.as_str())).map(|(_, ours)| *ours);
    report.help(help).write(meant)
}
