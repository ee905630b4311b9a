//! What the author most likely meant: near spellings, and the habits of other languages.

use super::builtins::NAMES;
use super::checker::{Checker, mistaken};
use super::declarations::Meaning;
use super::definitions::parts;
use super::functions::{function_names, signature};
use super::types::Operand;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::expr::{Expr, Type, Value};
use crate::syntax::tree::{Name, StatementKind, Term, TermKind};

/// Words that people bring along, and what this language says for them.
const FOREIGN_NAMES: &[(&[&str], &str)] = &[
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

const FOREIGN_FUNCTIONS: &[(&[&str], &str)] = &[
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

fn translation(table: &[(&[&str], &'static str)], word: &str) -> Option<String> {
    let word = word.to_lowercase();
    table.iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, help)| help.to_string())
}

pub(super) fn is_built_in(name: &str) -> bool {
    NAMES.contains(&name) || signature(name).is_some()
}

/// How to get an integer in place of this fraction.
pub(super) fn whole_number_help(fraction: &Operand) -> &'static str {
    if fraction.term.is_some_and(has_a_decimal) {
        "a number with a decimal point is a fraction: write a whole number, without the point"
    } else {
        "`/` gives an exact fraction; `//` divides and rounds down"
    }
}

fn has_a_decimal(term: &Term) -> bool {
    matches!(term.kind, TermKind::Decimal { .. }) || parts(term).into_iter().any(has_a_decimal)
}

fn did_you_mean(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

impl<'a> Checker<'a> {
    pub fn is_declared(&self, name: &str) -> bool {
        self.variable(name).is_some() || self.names.find(name).is_some()
    }

    pub fn unknown_name(&mut self, name: &str, span: Span) -> Expr {
        if self.grid_is_a_guess && ["x", "y", "z"].contains(&name) {
            // The grid that is lacking would most likely declare it.
            return mistaken(span);
        }
        if let Some((usage, ..)) = signature(name) {
            let help = match name {
                "sum" | "min" | "max" => format!("write `{usage}`, or for the cells stood on, `path_{name}(value)`"),
                "all" | "any" => format!("every cell is `everywhere` or `anywhere`; the function is `{usage}`"),
                "first" => format!("write `{usage}`; the cell where a path begins is `origin`"),
                "visited" => format!("write `{usage}`; the number of different cells stood on is `visited(anywhere)`"),
                _ => format!("write it as `{usage}`"),
            };
            return self.needs_arguments(name, span, help);
        }

        let report = Diagnostic::new(Code::UnknownName, format!("unknown name `{name}`")).at(span, "not declared");
        let help = if self.may_suggest() { self.meant_by(name) } else { String::new() };
        self.reject(report.help(help))
    }

    pub fn needs_arguments(&mut self, function: &str, span: Span, help: String) -> Expr {
        let report = Diagnostic::new(Code::Arguments, format!("`{function}` is a function, and needs arguments"));
        self.reject(report.at(span, "expected `(…)` after this").help(help))
    }

    fn meant_by(&self, name: &str) -> String {
        let mut own = self.names.of_kind(|meaning| !matches!(meaning, Meaning::Broken));
        own.extend(self.scope.variables.iter().map(|(name, _)| *name));
        let all = || own.iter().copied().chain(NAMES);
        let declare = format!("declare it with `let {name} = …`, `param {name} = …` or `read {name}`");

        let binds = |kind: &StatementKind| match kind {
            StatementKind::Moves(moves) if moves.loops.iter().any(|(variable, _)| variable.text == name) => {
                Some("its own `moves` statement; elsewhere, a move's offset is `step`".into())
            }
            StatementKind::Function(owner, function) if function.parameters.iter().any(|one| one.text == name) => {
                Some(format!("the function `{}`; pass it on as an argument, or {declare}", owner.text))
            }
            _ => None,
        };
        if let Some(scope) = self.spec.statements.iter().find_map(|statement| binds(&statement.kind)) {
            return format!("`{name}` is known only in {scope}");
        }

        if let Some(meant) = all().find(|known| known.to_lowercase() == name.to_lowercase()) {
            return format!("{} Upper and lower case differ", did_you_mean(meant));
        }
        if ["x", "y", "z", "i", "j", "r", "c", "row", "col", "column"].contains(&name) {
            return format!("a cell of this grid is `{}`: use those names, or {declare}", self.cell_pattern());
        }
        if let Some(&(_, direction)) =
            [("U", "up"), ("D", "down"), ("L", "left"), ("R", "right")].iter().find(|(letter, _)| *letter == name)
        {
            return format!("write `{direction}`, or {declare}");
        }

        let layer = self.names.of_kind(|meaning| matches!(meaning, Meaning::Layer { .. })).first().copied();
        let of_the_cell = layer.filter(|_| ["grid", "board", "map", "layer", "cell", "value"].contains(&name));
        nearest(name, own.iter().copied())
            .filter(|_| nearest(name, all()).is_some_and(|meant| own.contains(&meant)))
            .map(did_you_mean)
            .or_else(|| {
                of_the_cell.map(|layer| format!("a layer goes by its own name, which is its value here: `{layer}`"))
            })
            .or_else(|| translation(FOREIGN_NAMES, name))
            .or_else(|| {
                nearest(name, all().chain(function_names().filter(|function| function.len() > 5))).map(did_you_mean)
            })
            .unwrap_or(declare)
    }

    pub fn unknown_function(&mut self, name: &Name) -> Expr {
        let word = name.text.as_str();
        let foreign = translation(FOREIGN_FUNCTIONS, word);
        if !self.is_declared(word) && !NAMES.contains(&word) {
            let own = || self.names.of_kind(|meaning| matches!(meaning, Meaning::Function(_)));
            let near = || nearest(word, self.may_suggest().then(own).into_iter().flatten().chain(function_names()));
            let help = foreign.or_else(|| near().map(did_you_mean)).unwrap_or_else(|| {
                let built_in = function_names().collect::<Vec<_>>().join(", ");
                format!("define it, as in `let {word}(a, b) = …`\nthe built-in functions are {built_in}")
            });
            let report = Diagnostic::new(Code::UnknownName, format!("unknown function `{word}`"));
            return self.reject(report.at(name.span, "not a function").help(help));
        }

        let mut report =
            Diagnostic::new(Code::Type, format!("`{word}` is not a function")).at(name.span, "this takes no `(…)`");
        let known = self.names.get(word).filter(|_| self.variable(word).is_none());
        if let Some(known) = known {
            report = report.at(known.name.span, format!("it is {}", known.meaning.noun()));
        }
        let help = match known.map(|known| known.meaning) {
            _ if signature(word).is_some() => format!("your `{word}` hides the built-in function: rename it"),
            Some(Meaning::Let(_)) => format!(
                "to make it a function, give it parameters: `let {word}(a) = …`\n\
                 its value on another cell takes square brackets, as in `{word}[next]`; a product needs `*`"
            ),
            Some(Meaning::Layer { .. } | Meaning::Axis(_)) => {
                format!("its value on another cell takes square brackets, as in `{word}[next]`; a product needs `*`")
            }
            Some(_) => format!("an element takes square brackets, as in `{word}[1]`; a product needs `*`"),
            None => foreign.unwrap_or(format!("write `{word}` alone; a product needs `*`, as in `2 * right`")),
        };
        self.reject(report.help(help))
    }

    /// How to get a value of the `wanted` type from this operand.
    pub fn conversion(&self, operand: &Operand<'a>, wanted: &Type) -> Option<String> {
        use Type::*;
        let it = operand.name().unwrap_or("(…)");
        let is_layer = matches!(self.names.get(it).map(|known| known.meaning), Some(Meaning::Layer { .. }));
        let words = match operand.expr.as_constant() {
            Some(Value::Text(words)) => words.chars().take(6).collect(),
            _ => Vec::new(),
        };
        let quoted: Vec<_> = words.iter().map(|one| format!("{one:?}")).collect();

        Some(match (operand.ty(), wanted) {
            (Text, Character) if words.len() == 1 => format!("a character has single quotes: `{}`", quoted[0]),
            (Text, Character) => "to test for any of several characters, write `c in \"RD\"`".into(),
            (Text, List(_)) => format!("text is only for printing; a list of characters is `[{}]`", quoted.join(", ")),
            (Text, _) => "text is only for printing: remove the quotes".into(),
            (Integer, Character) => match operand.expr.as_integer() {
                Some(digit @ 0..=9) => format!(
                    "a map holds characters: write `'{digit}'`, or take its numbers as `layer` or `digits` instead"
                ),
                _ => "`digit(c)` is the value of a digit character, and `ord(c)` any character's code".into(),
            },
            (Character, Integer | Fraction) => {
                let it = operand.name().unwrap_or("c");
                format!(
                    "`digit({it})` is the value of a digit, and `ord({it})` any character's code\n\
                     to read a map of digits as numbers, write `digits` in place of `map`"
                )
            }

            (Character, Truth) => format!("compare it, as in `{it} == '#'`"),
            (Integer | Fraction, Truth) => format!("a number is never a condition: compare it, as in `{it} != 0`"),
            (Tuple(_), Truth) => format!("compare it, as in `here == {it}` or `step == {it}`"),
            (List(element), Truth) if **element == Truth => "write `all([…])` or `any([…])`".into(),
            (List(_), Truth) => format!("ask whether it holds something, as in `here in {it}`"),

            (Fraction, Integer) => whole_number_help(operand).into(),
            (Tuple(_), Integer | Fraction) => format!("take one part of it: `{it}[1]` is the first"),
            (List(_), Integer | Fraction) => format!(
                "take an element, as in `{it}[1]`, or its `len` or `sum`\n\
                 if it has a value for each cell, make it a `layer`: its name is then its value here"
            ),

            (_, List(_)) if is_layer => format!(
                "a layer's name is its value on one cell: along the path, use `path_sum({it})` and its like\n\
                 the grid's size is `rows` by `columns`, and all values are `[{it}[c] for c in where true]`"
            ),
            (Tuple(_), List(_)) => "a list has square brackets, as in `[1, 2]`; a range is `1..5`".into(),
            (Integer, List(_)) => {
                let last = operand.name().map(String::from).or(operand.expr.as_integer().map(|n| n.to_string()));
                format!("the integers up to it are `1..{}`", last.unwrap_or("n".into()))
            }
            (List(_), List(element)) if **element == Truth => "compare each element: `[v > 0 for v in LIST]`".into(),
            _ => return None,
        })
    }
}
