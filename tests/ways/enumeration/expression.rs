//! Expressions and their parser.

use super::tokens::Tokens;
use super::value::Value;

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Value),
    Name(String),
    /// An operator, a function, or one of `tuple`, `list`, `item`, `negate`, `if` and `where`.
    Apply(String, Vec<Expr>),
}

impl Expr {
    pub fn parse(tokens: &mut Tokens) -> Self {
        operators(tokens, 0)
    }

    /// The operands, if this applies `wanted`.
    pub fn applying(&self, wanted: &str) -> Option<&[Self]> {
        match self {
            Self::Apply(name, operands) if name == wanted => Some(operands),
            _ => None,
        }
    }

    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(self, Self::Name(name) if name == wanted)
    }
}

/// A range whose ends may be missing; a lone value is both ends.
pub fn open_range(tokens: &mut Tokens) -> (Option<Expr>, Option<Expr>) {
    let low = (tokens.peek() != "..").then(|| operators(tokens, RANGE + 1));
    if !tokens.eat("..") {
        return (low.clone(), low);
    }
    let open = ["", ",", "going"].contains(&tokens.peek());
    (low, (!open).then(|| operators(tokens, RANGE + 1)))
}

const COMPARISON: u8 = 4;
const RANGE: u8 = 5;
const NEGATION: u8 = 8;

fn precedence(tokens: &Tokens) -> Option<u8> {
    Some(match tokens.peek() {
        "in" if tokens.rest() == "in order" => return None,
        "or" => 1,
        "and" => 2,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not" => COMPARISON,
        ".." => RANGE,
        "+" | "-" => 6,
        "*" | "/" | "//" | "%" => 7,
        "^" => 9,
        _ => return None,
    })
}

fn apply(name: &str, operands: impl Into<Vec<Expr>>) -> Expr {
    Expr::Apply(name.to_owned(), operands.into())
}

fn operators(tokens: &mut Tokens, loosest: u8) -> Expr {
    let mut left = operand(tokens);
    let mut compared: Option<Expr> = None;
    while let Some(level) = precedence(tokens).filter(|&level| level >= loosest) {
        let negated = tokens.eat("not");
        let operator = tokens.take();
        let right = operators(tokens, if operator == "^" { NEGATION } else { level + 1 });
        let middle = std::mem::replace(&mut compared, (level == COMPARISON).then(|| right.clone()));
        left = match middle {
            Some(middle) if level == COMPARISON => apply("and", [left, apply(operator, [middle, right])]),
            _ if negated => apply("not", [apply(operator, [left, right])]),
            _ => apply(operator, [left, right]),
        };
    }
    left
}

fn operand(tokens: &mut Tokens) -> Expr {
    let token = tokens.take();
    let mut expr = match token {
        "not" => return apply("not", [operators(tokens, COMPARISON)]),
        "-" => return apply("negate", [operators(tokens, NEGATION)]),
        "if" => {
            let condition = Expr::parse(tokens);
            tokens.expect("then");
            let yes = Expr::parse(tokens);
            tokens.expect("else");
            return apply("if", [condition, yes, Expr::parse(tokens)]);
        }
        "where" => {
            let mut parts = vec![Expr::parse(tokens)];
            if tokens.eat("sorted") {
                tokens.expect("by");
                parts.push(Expr::parse(tokens));
            }
            return apply("where", parts);
        }
        "(" => {
            let mut parts = enclosed(tokens, ")");
            if parts.len() == 1 { parts.remove(0) } else { apply("tuple", parts) }
        }
        "[" => apply("list", enclosed(tokens, "]")),
        "true" | "false" => Expr::Constant(Value::Truth(token == "true")),
        _ if token.starts_with('\'') => Expr::Constant(Value::Character(token.chars().nth(1).unwrap())),
        _ if token.starts_with('"') => {
            Expr::Constant(Value::List(token.trim_matches('"').chars().map(Value::Character).collect()))
        }
        _ if token.starts_with(|c: char| c.is_ascii_digit()) => Expr::Constant(Value::Integer(token.parse().unwrap())),
        _ if tokens.eat("(") => apply(token, enclosed(tokens, ")")),
        _ => Expr::Name(token.to_owned()),
    };
    while tokens.eat("[") {
        expr = apply("item", [expr, Expr::parse(tokens)]);
        tokens.expect("]");
    }
    expr
}

fn enclosed(tokens: &mut Tokens, close: &str) -> Vec<Expr> {
    let items = if tokens.peek() == close { Vec::new() } else { tokens.separated(Expr::parse) };
    tokens.expect(close);
    items
}
