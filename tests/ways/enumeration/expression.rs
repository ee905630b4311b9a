//! Expressions and their parser.

use super::tokens::Tokens;
use super::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Constant(Value),
    Name(String),
    /// An operator, a function, or one of `tuple`, `list`, `item`, `negate`, `if`, `where` and `by`.
    Apply(String, Vec<Expr>),
    /// A comprehension: its variables, then its element and its condition, if it has one.
    Each(Bindings, Vec<Expr>),
}

/// Names, each with the expression that follows its `=` or `in`.
pub type Bindings = Vec<(String, Expr)>;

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

    /// The expressions that it is made of.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Apply(_, operands) => operands.iter().collect(),
            Self::Each(variables, body) => variables.iter().map(|(_, list)| list).chain(body).collect(),
            _ => Vec::new(),
        }
    }

    /// The name that it is, or that it applies.
    pub fn head(&self) -> &str {
        if let Self::Name(name) | Self::Apply(name, _) = self { name } else { "" }
    }

    pub fn is_name(&self, wanted: &str) -> bool {
        matches!(self, Self::Name(name) if name == wanted)
    }
}

/// The expression after `word`, if that comes next.
pub fn clause(tokens: &mut Tokens, word: &str) -> Option<Expr> {
    tokens.eat(word).then(|| Expr::parse(tokens))
}

/// The names and expressions after `word`, if that comes next.
pub fn bindings(tokens: &mut Tokens, word: &str, link: &str) -> Bindings {
    let binding = |tokens: &mut Tokens| {
        let name = tokens.take().to_owned();
        tokens.expect(link);
        (name, Expr::parse(tokens))
    };
    if tokens.eat(word) { tokens.separated(binding) } else { Vec::new() }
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
            let mut parts = enclosed(tokens);
            if parts.len() == 1 { parts.remove(0) } else { apply("tuple", parts) }
        }
        "[" => list(tokens),
        "true" | "false" => Expr::Constant(Value::Truth(token == "true")),
        _ if token.starts_with('\'') => Expr::Constant(Value::Character(token.chars().nth(1).unwrap())),
        _ if token.starts_with('"') => {
            Expr::Constant(Value::List(token.trim_matches('"').chars().map(Value::Character).collect()))
        }
        _ if token.starts_with(|c: char| c.is_ascii_digit()) => number(token),
        _ if tokens.eat("(") => apply(token, enclosed(tokens)),
        _ => Expr::Name(token.to_owned()),
    };
    while tokens.eat("[") {
        expr = apply("item", [expr, Expr::parse(tokens)]);
        tokens.expect("]");
    }
    expr
}

fn number(token: &str) -> Expr {
    let decimals = token.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let fraction = format!("{}/1{}", token.replace('.', ""), "0".repeat(decimals));
    Expr::Constant(Value::of_number(fraction.parse().unwrap()))
}

fn list(tokens: &mut Tokens) -> Expr {
    let mut items = if tokens.peek() == "]" { Vec::new() } else { tokens.separated(Expr::parse) };
    let variables = bindings(tokens, "for", "in");
    let name = if tokens.peek() == "by" { "by" } else { "list" };
    items.extend(["if", "by", "over"].map(|word| clause(tokens, word)).into_iter().flatten());
    tokens.expect("]");
    if variables.is_empty() { apply(name, items) } else { Expr::Each(variables, items) }
}

/// What stands between round brackets. The condition of `path_list(e if c)` is its second operand.
fn enclosed(tokens: &mut Tokens) -> Vec<Expr> {
    let mut items = tokens.separated(Expr::parse);
    items.extend(clause(tokens, "if"));
    tokens.expect(")");
    items
}
