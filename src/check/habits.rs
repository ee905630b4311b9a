//! What the author most likely meant: near spellings, and the habits of other languages.

use super::builtins::NAMES;
use super::checker::{Checker, mistaken};
use super::declarations::Meaning;
use super::definitions::parts;
use super::foreign_words::{FOREIGN_FUNCTIONS, FOREIGN_NAMES, translated, translation};
use super::functions::{function_names, signature};
use super::types::Operand;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::expr::{Expr, Type, Value};
use crate::syntax::tree::{Name, StatementKind, Term, TermKind};

pub(crate) fn is_built_in(name: &str) -> bool {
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
        let report = if self.may_suggest() { self.with_what_is_meant(report, name) } else { report.help("") };
        self.reject(report)
    }

    pub fn needs_arguments(&mut self, function: &str, span: Span, help: String) -> Expr {
        let report = Diagnostic::new(Code::Arguments, format!("`{function}` is a function, and needs arguments"));
        self.reject(report.at(span, "expected `(…)` after this").help(help))
    }

    fn with_what_is_meant(&self, report: Diagnostic, name: &str) -> Diagnostic {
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
            return report.help(format!("`{name}` is known only in {scope}"));
        }

        if let Some(meant) = all().find(|known| known.to_lowercase() == name.to_lowercase()) {
            return report.help(format!("did you mean `{meant}`? Upper and lower case differ")).write(meant);
        }
        if ["x", "y", "z", "i", "j", "r", "c", "row", "col", "column"].contains(&name) {
            return report
                .help(format!("a cell of this grid is `{}`: use those names, or {declare}", self.cell_pattern()));
        }
        if let Some(&(_, direction)) =
            [("U", "up"), ("D", "down"), ("L", "left"), ("R", "right")].iter().find(|(letter, _)| *letter == name)
        {
            return report.help(format!("write `{direction}`, or {declare}")).write(direction);
        }

        let layer = self.names.of_kind(|meaning| matches!(meaning, Meaning::Layer { .. })).first().copied();
        let of_the_cell = layer.filter(|_| ["grid", "board", "map", "layer", "cell", "value"].contains(&name));
        let is_nearest = nearest(name, all()).is_some_and(|meant| own.contains(&meant));
        if let Some(meant) = nearest(name, own.iter().copied()).filter(|_| is_nearest) {
            return report.did_you_mean(meant);
        }
        if let Some(layer) = of_the_cell {
            return report
                .help(format!("a layer goes by its own name, which is its value here: `{layer}`"))
                .write(layer);
        }
        if let Some(help) = translation(FOREIGN_NAMES, name) {
            return translated(report, name, help);
        }
        match nearest(name, all().chain(function_names().filter(|function| function.len() > 5))) {
            Some(meant) => report.did_you_mean(meant),
            None => report.help(declare),
        }
    }

    pub fn unknown_function(&mut self, name: &Name) -> Expr {
        let word = name.text.as_str();
        let foreign = translation(FOREIGN_FUNCTIONS, word);
        if !self.is_declared(word) && !NAMES.contains(&word) {
            let own = || self.names.of_kind(|meaning| matches!(meaning, Meaning::Function(_)));
            let near = || nearest(word, self.may_suggest().then(own).into_iter().flatten().chain(function_names()));
            let report = Diagnostic::new(Code::UnknownName, format!("unknown function `{word}`"))
                .at(name.span, "not a function");
            let report = if let Some(help) = foreign {
                translated(report, word, help)
            } else if let Some(meant) = near() {
                report.did_you_mean(meant)
            } else {
                let built_in = function_names().collect::<Vec<_>>().join(", ");
                report.help(format!("define it, as in `let {word}(a, b) = …`\nthe built-in functions are {built_in}"))
            };
            return self.reject(report);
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

    /// Offers the character that `"#"` or `1` was meant as, where it meets a character.
    pub fn with_character(report: Diagnostic, operands: [&Operand<'a>; 2]) -> Diagnostic {
        let as_a_character = |operand: &&Operand| match &operand.term?.kind {
            TermKind::Text { plain, .. } => Some((operand.span, plain.parse::<char>().ok()?)),
            TermKind::Integer(digit) => Some((operand.span, char::from_digit(u32::try_from(*digit).ok()?, 10)?)),
            _ => None,
        };
        let meets_one = operands.iter().any(|operand| *operand.ty() == Type::Character);
        match operands.iter().find_map(as_a_character) {
            Some((span, character)) if meets_one && character.is_ascii_graphic() => {
                report.replace(span, format!("{character:?}"))
            }
            _ => report,
        }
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
