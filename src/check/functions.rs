//! Calls of the built-in functions.

use super::checker::{Checker, mistaken};
use super::types::{Operand, common, counted, describe, fits, holds_residues, is_ordered};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::{Expr, Function, Op, Pending, Reads, Type, Value};
use crate::syntax::tree::{Name, Term};

const MANY: usize = usize::MAX;

/// A use of each function, with the fewest and the most arguments that it takes.
const SIGNATURES: [(&str, usize, usize); 43] = [
    ("abs(x)", 1, 1),
    ("sign(x)", 1, 1),
    ("gcd(a, b)", 2, MANY),
    ("min(a, b)", 1, MANY),
    ("max(a, b)", 1, MANY),
    ("len(list)", 1, 1),
    ("sum([a, b])", 1, 1),
    ("product([a, b])", 1, 1),
    ("sort(list)", 1, 1),
    ("reverse(list)", 1, 1),
    ("join(list, \", \")", 1, 2),
    ("any([a, b])", 1, 1),
    ("all([a, b])", 1, 1),
    ("xor(a, b)", 2, MANY),
    ("bit_and(a, b)", 2, MANY),
    ("bit_or(a, b)", 2, MANY),
    ("popcount(n)", 1, 1),
    ("isqrt(n)", 1, 1),
    ("binomial(n, k)", 2, 2),
    ("factorial(n)", 1, 1),
    ("valuation(x, p)", 2, 2),
    ("ord('a')", 1, 1),
    ("digit('7')", 1, 1),
    ("index(list, x)", 2, 2),
    ("edge(cell, other_cell)", 2, 2),
    ("box(corner, opposite_corner)", 2, 2),
    ("inside(cell)", 1, 1),
    ("blocked(cell)", 1, 1),
    ("decimal(x, digits)", 2, 2),
    ("visited(cells)", 1, MANY),
    ("occurrences(right, down)", 1, MANY),
    ("path_sum(value)", 1, 1),
    ("path_min(value)", 1, 1),
    ("path_max(value)", 1, 1),
    ("path_distinct(value)", 1, 1),
    ("move_sum(value)", 1, 1),
    ("path_list(value)", 1, 1),
    ("move_list(value)", 1, 1),
    ("total(value)", 1, 1),
    ("first(value)", 1, 1),
    ("distinct(value)", 1, 1),
    ("through(cell)", 1, 1),
    ("case_sum(value)", 1, 1),
];

pub(crate) fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    SIGNATURES.iter().filter_map(|(usage, ..)| usage.split('(').next())
}

pub(super) fn signature(name: &str) -> Option<(&'static str, usize, usize)> {
    function_names().position(|known| known == name).map(|place| SIGNATURES[place])
}

/// What `sum`, `min` or `max` of a single value was likely meant to be.
fn of_one_value(word: &str, value: &Operand) -> String {
    let it = value.name().unwrap_or("…");
    match word {
        "product" if !value.expr.reads.is_empty() => {
            "along the path, carry it in a track, `track p = a then p * a[next]`, or make it the moves' `weight`".into()
        }
        "sum" if value.expr.reads.intersects(Reads::PATH) => format!("the sum over all paths is `print total({it})`"),
        _ if value.expr.reads.intersects(Reads::PATH) => {
            format!("for the best of all paths, write the statement `{word}imize {it}`, and `print best`")
        }
        "sum" if value.expr.reads.intersects(Reads::MOVE) => format!("over the moves made, it is `move_sum({it})`"),
        _ if value.expr.reads.contains(Reads::HERE) => {
            format!("over the cells that the path stands on, it is `path_{word}({it})`")
        }
        _ => format!("put the values in square brackets: `{word}([a, b])`"),
    }
}

impl<'a> Checker<'a> {
    pub fn call(&mut self, name: &'a Name, arguments: &'a [Term], span: Span) -> Expr {
        let word = name.text.as_str();
        if let Some((declaration, function)) = self.function_named(word).filter(|_| self.variable(word).is_none()) {
            return self.call_own(declaration, function, arguments, span);
        }
        let Some((usage, fewest, most)) = signature(word).filter(|_| !self.is_declared(word)) else {
            arguments.iter().for_each(|argument| drop(self.term(argument)));
            return if self.is_broken(word) { mistaken(span) } else { self.unknown_function(name) };
        };

        if !(fewest..=most).contains(&arguments.len()) {
            let needed = ["one argument", "two arguments"][fewest - 1];
            let more = match most {
                MANY => " or more",
                _ if most > fewest => " or two",
                _ => "",
            };
            let mut report = Diagnostic::new(Code::Arguments, format!("`{word}` takes {needed}{more}"))
                .at(span, format!("but is given {}", arguments.len()))
                .help(format!("write it as `{usage}`"));
            if ["edge", "box", "inside", "blocked", "through"].contains(&word) && self.axes() > 1 {
                report = report.help(format!("each cell has parentheses of its own: `{}`", self.cell_pattern()));
            }
            return self.reject(report);
        }

        if let Some(fact) = self.path_function(word, arguments, span) {
            return fact;
        }
        if let Some(result) = self.result_function(word, &arguments[0], span) {
            return result;
        }
        let operands = arguments.iter().map(|argument| self.operand(argument)).collect();
        self.plain_function(word, &format!("`{word}`"), operands, span)
    }

    fn plain_function(&mut self, word: &'a str, user: &str, operands: Vec<Operand<'a>>, span: Span) -> Expr {
        use Type::{Character, Fraction, Integer, Truth};
        let first = operands[0].ty().clone();
        if let ([only], "sum" | "product" | "min" | "max") = (&operands[..], word)
            && is_ordered(&first)
            && !matches!(first, Type::Unknown | Type::List(_))
        {
            return self.mismatch(
                only,
                user,
                if matches!(word, "min" | "max") { "a list, or two values or more" } else { "a list" },
                Some(of_one_value(word, only)),
            );
        }

        let (function, wanted, ty) = match word {
            "min" => return self.extreme(Function::Min, user, operands, span),
            "max" => return self.extreme(Function::Max, user, operands, span),
            "index" => return self.position(operands, span),
            "inside" | "blocked" | "edge" | "box" => return self.of_cells(word, user, operands, span),
            "len" => (Function::Len, Type::list(Type::Unknown), Integer),
            "sort" | "reverse" => return self.reordering(word, user, &operands[0], span),
            "join" => return self.joining(operands, span),
            "sum" if matches!(first.element(), Type::Tuple(_)) => (Function::Sum, first.clone(), first.element()),
            "sum" | "product" => {
                let holds = |number: &Type| fits(&first.element(), number);
                let number = [Integer, Fraction, Type::Residue].into_iter().find(holds).unwrap_or(Fraction);
                (if word == "sum" { Function::Sum } else { Function::Product }, Type::list(number.clone()), number)
            }
            "any" => (Function::Any, Type::list(Truth), Truth),
            "all" => (Function::All, Type::list(Truth), Truth),
            "abs" => (Function::Abs, Fraction, counted(&first)),
            "sign" => (Function::Sign, Fraction, Integer),
            "gcd" => (Function::Gcd, Integer, Integer),
            "xor" => (Function::Xor, Integer, Integer),
            "bit_and" => (Function::BitAnd, Integer, Integer),
            "bit_or" => (Function::BitOr, Integer, Integer),
            "popcount" => (Function::Popcount, Integer, Integer),
            "isqrt" => (Function::Isqrt, Integer, Integer),
            "binomial" => (Function::Binomial, Integer, Integer),
            "factorial" => (Function::Factorial, Integer, Integer),
            "valuation" => (Function::Valuation, Integer, Integer),
            "ord" => (Function::Ord, Character, Integer),
            "digit" => (Function::Digit, Character, Integer),
            _ => (Function::Decimal, Fraction, Type::Text),
        };

        let check = |(place, operand)| match (function, place) {
            (Function::Len, _) => self.list(operand, user),
            (Function::Abs, _) if matches!(first, Type::Tuple(_)) => {
                let help = "take each part by itself: a distance is `abs(a[1] - b[1]) + abs(a[2] - b[2])`";
                self.mismatch(&operand, user, "a number", Some(help.into()))
            }
            (Function::Decimal, 1) => self.expect(operand, &Integer, "the number of digits"),
            _ => self.expect(operand, &wanted, user),
        };
        let args: Vec<_> = operands.into_iter().enumerate().map(check).collect();
        let ty = if args[0].ty == Type::Unknown { Type::Unknown } else { ty };
        Expr::new(Op::Call(function), args, ty, span)
    }

    fn extreme(&mut self, function: Function, user: &str, mut operands: Vec<Operand<'a>>, span: Span) -> Expr {
        let ty = if let [only] = &operands[..] {
            if !matches!(only.ty(), Type::List(_) | Type::Unknown) || !is_ordered(&only.ty().element()) {
                return self.mismatch(only, user, "a list of numbers, characters, tuples or lists", None);
            }
            only.ty().element()
        } else {
            for operand in &mut operands {
                operand.expr = self.ordered(operand.clone(), user);
            }
            let Some(ty) = self.one_type(&operands, user) else { return mistaken(span) };
            ty
        };
        Expr::new(Op::Call(function), operands.into_iter().map(|operand| operand.expr).collect(), counted(&ty), span)
    }

    /// `sort` or `reverse`.
    fn reordering(&mut self, word: &str, user: &str, operand: &Operand<'a>, span: Span) -> Expr {
        let list = self.list(operand.clone(), user);
        if word == "sort" && !is_ordered(&list.ty) {
            return self.mismatch(operand, user, "a list of numbers, characters, tuples or lists", None);
        }
        let (function, ty) = (if word == "sort" { Function::Sort } else { Function::Reverse }, list.ty.clone());
        Expr::new(Op::Call(function), vec![list], ty, span)
    }

    fn joining(&mut self, operands: Vec<Operand<'a>>, span: Span) -> Expr {
        if let [first, second] = &operands[..]
            && (first.ty(), second.ty()) == (&Type::Text, &Type::list(second.ty().element()))
        {
            let help = "the list comes first: `join(list, \", \")`";
            return self.mismatch(first, "`join`", "a list", Some(help.into()));
        }

        let list = self.list(operands[0].clone(), "`join`");
        let between = match operands.get(1) {
            None => Expr::constant(Value::Text("".into()), Type::Text, span),
            Some(between) if fits(between.ty(), &Type::Text) => between.expr.clone(),
            Some(between) => {
                let help = "what goes between the elements has double quotes: `join(list, \", \")`";
                self.mismatch(between, "`join`", "text", Some(help.into()))
            }
        };
        Expr::new(Op::Call(Function::Join), vec![list, between], Type::Text, span)
    }

    fn position(&mut self, operands: Vec<Operand<'a>>, span: Span) -> Expr {
        let (among, value) = (&operands[0], &operands[1]);
        if let Some(residue) = operands.iter().find(|operand| holds_residues(operand.ty())) {
            return self.misused_residue(residue.span, "`index`");
        }
        let list = self.list(among.clone(), "`index`");
        if common(&list.ty.element(), value.ty()).is_none() {
            let message = format!("cannot look for {} in {}", describe(value.ty()), describe(&list.ty));
            return self.clash(message, among, value, self.conversion(value, &list.ty.element()));
        }
        Expr::new(Op::Call(Function::Position), vec![list, value.expr.clone()], Type::Integer, span)
    }

    fn of_cells(&mut self, word: &'a str, user: &str, operands: Vec<Operand<'a>>, span: Span) -> Expr {
        let cells: Vec<_> = operands.into_iter().map(|operand| self.one_cell(operand, user)).collect();
        let test = match word {
            "edge" => return Expr::new(Op::Call(Function::Edge), cells, Type::Edge, span),
            "box" => return Expr::new(Op::Call(Function::Box), cells, Type::list(self.cell_type()), span),
            "inside" => Pending::Inside,
            _ => Pending::Blocked,
        };
        self.words.insert(span, word);
        let coordinates =
            if cells[0].ty == Type::Unknown { vec![cells[0].clone(); self.axes()] } else { cells[0].parts() };
        Expr::new(Op::Pending(test), coordinates, Type::Truth, span)
    }
}
