//! Gives the grammar's flat run of operands and operators its precedence.

use super::literal::decimal;
use super::matcher::{Pair, Rule};
use super::parser::{Parser, Parts};
use super::syntax_error;
use super::tree::{Grouping, Name, Operator, Relation, Term, TermKind};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};

const MAX_CHAIN: usize = 100_000;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Power,
}

impl Level {
    fn of(operator: &str) -> Self {
        match operator {
            "or" => Self::Or,
            "and" => Self::And,
            ".." => Self::Range,
            "+" | "-" => Self::Sum,
            "*" | "/" | "//" | "%" => Self::Product,
            "^" => Self::Power,
            _ => Self::Comparison,
        }
    }

    fn tighter(self) -> Self {
        match self {
            Self::Or => Self::And,
            Self::And => Self::Comparison,
            Self::Comparison => Self::Range,
            Self::Range => Self::Sum,
            Self::Sum => Self::Product,
            Self::Product | Self::Power => Self::Power,
        }
    }
}

/// A term, and the text that it takes up with any parentheses around it.
struct Operand {
    term: Term,
    extent: Span,
}

impl Operand {
    fn new(kind: TermKind, span: Span) -> Self {
        Self { term: Term { kind, span }, extent: span }
    }

    fn boxed(self) -> Box<Term> {
        Box::new(self.term)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn expression(self, pair: Pair<'a>) -> Fallible<Term> {
        Ok(self.whole(pair)?.term)
    }

    pub(super) fn optional_expression(self, pair: Option<Pair<'a>>) -> Fallible<Option<Term>> {
        pair.map(|pair| self.expression(pair)).transpose()
    }

    pub(super) fn expressions(self, pair: Pair<'a>) -> Fallible<Vec<Term>> {
        self.each(&mut Parts::of(pair), Rule::expression, Self::expression)
    }

    /// The expression of an `if` or `weight` clause, if that comes next.
    pub(super) fn clause(self, parts: &mut Parts<'a>, rule: Rule) -> Fallible<Option<Term>> {
        self.optional_expression(parts.optional(rule).map(|clause| Parts::of(clause).after_token()))
    }

    /// The names and values of a `for`, `set` or `with` clause, if that comes next.
    pub(super) fn bindings(self, parts: &mut Parts<'a>, rule: Rule) -> Fallible<Vec<(Name, Term)>> {
        let mut bindings = Vec::new();
        if let Some(mut clause) = parts.optional(rule).map(Parts::of) {
            clause.required();
            while clause.peek().is_some() {
                bindings.push(self.definition(&mut clause)?);
            }
        }
        Ok(bindings)
    }

    /// A `by` and its `over`, if that comes next.
    pub(super) fn grouping(self, parts: &mut Parts<'a>) -> Fallible<Option<Grouping>> {
        let Some(key) = self.optional_expression(parts.after(Rule::by))? else { return Ok(None) };
        Ok(Some(Grouping { key, over: self.optional_expression(parts.after(Rule::over))? }))
    }

    /// An expression, or a range that lacks an end.
    pub(super) fn bounds(self, pair: Pair<'a>) -> Fallible<Term> {
        let mut parts = Parts::of(pair);
        let low = parts.optional(Rule::expression).map(|pair| self.whole(pair)).transpose()?;
        let (low, dots) = match (low, parts.optional(Rule::dots)) {
            (Some(whole), None) => return Ok(whole.term),
            (low, dots) => (low, dots.map(|dots| self.span_of(&dots)).unwrap_or_default()),
        };
        let high = parts.optional(Rule::expression).map(|pair| self.whole(pair)).transpose()?;
        let extent = |end: &Option<Operand>| end.as_ref().map_or(dots, |end| end.extent);
        let span = extent(&low).to(extent(&high));
        Ok(Term { kind: TermKind::Range(low.map(Operand::boxed), high.map(Operand::boxed)), span })
    }

    fn whole(self, pair: Pair<'a>) -> Fallible<Operand> {
        self.binary(&mut Parts::of(pair), Level::Or)
    }

    /// Takes an operand and every operator from `loosest` up.
    fn binary(self, parts: &mut Parts<'a>, loosest: Level) -> Fallible<Operand> {
        let mut left = self.unary(parts, loosest)?;
        while let Some(level) = next_level(parts).filter(|level| *level >= loosest) {
            left = if level == Level::Power {
                let exponent = self.deeper(&parts.required())?.binary(parts, Level::Power)?;
                let span = left.extent.to(exponent.extent);
                Operand::new(TermKind::Power(left.boxed(), exponent.boxed()), span)
            } else {
                self.chain(left, parts, level)?
            };
        }
        Ok(left)
    }

    fn chain(self, first: Operand, parts: &mut Parts<'a>, level: Level) -> Fallible<Operand> {
        let (mut links, mut span) = (Vec::with_capacity(1), first.extent);
        while next_level(parts) == Some(level) {
            let operator = parts.required();
            let place = self.span_of(&operator);
            if links.len() + 1 == MAX_CHAIN {
                return Err(Diagnostic::new(Code::ChainLength, "this chain has more than 100,000 operands")
                    .at(place, "the limit is reached here")
                    .help("put them in a list, and use `sum([…])`, `all([…])`, `any([…])` or `x in […]`"));
            }
            if level == Level::Range && !links.is_empty() {
                return Err(syntax_error("a range has two ends, and no step", place, "a second `..`")
                    .help("for every second number, write `[2 * k for k in 0..5]`"));
            }
            let operand = self.binary(parts, level.tighter())?;
            span = span.to(operand.extent);
            links.push((operator.as_str(), place, operand.term));
        }

        let links = links.into_iter();
        let kind = match level {
            Level::Or | Level::And => {
                let terms = std::iter::once(first.term).chain(links.map(|(_, _, term)| term)).collect();
                if level == Level::Or { TermKind::Or(terms) } else { TermKind::And(terms) }
            }
            Level::Comparison => {
                TermKind::Comparison(first.boxed(), links.map(|(text, at, term)| (relation(text), at, term)).collect())
            }
            Level::Range => TermKind::Range(Some(first.boxed()), links.map(|(_, _, term)| Box::new(term)).next()),
            _ => TermKind::Chain(first.boxed(), links.map(|(text, at, term)| (operator(text), at, term)).collect()),
        };
        Ok(Operand::new(kind, span))
    }

    fn unary(self, parts: &mut Parts<'a>, loosest: Level) -> Fallible<Operand> {
        let Some(prefix) = parts.optional(Rule::prefix) else { return self.indexed(parts) };
        let (place, minus) = (self.span_of(&prefix), prefix.as_str() == "-");
        if !minus && loosest > Level::Comparison {
            return Err(syntax_error(
                "`not` needs parentheses here",
                place,
                "binds more loosely than what is before it",
            )
            .help("put `not` and its condition in parentheses, as in `a == (not b)`"));
        }
        let operand = self.deeper(&prefix)?.binary(parts, if minus { Level::Power } else { Level::Comparison })?;
        let span = place.to(operand.extent);
        let kind = match &operand.term.kind {
            _ if !minus => TermKind::Not(operand.boxed()),
            TermKind::Integer(value) if *value >= 0 => TermKind::Integer(-value),
            TermKind::WideInteger { digits, exponent: 0 } if digits.parse() == Ok(i64::MIN.unsigned_abs()) => {
                TermKind::Integer(i64::MIN)
            }
            _ => TermKind::Negate(operand.boxed()),
        };
        Ok(Operand::new(kind, span))
    }

    fn indexed(self, parts: &mut Parts<'a>) -> Fallible<Operand> {
        let primary = parts.required();
        let arguments = parts.optional(Rule::arguments);
        let indices: Vec<_> = std::iter::from_fn(|| parts.optional(Rule::index)).collect();
        // In `a[i][j]`, `a` lies below both indices in the tree.
        let innermost = indices.iter().skip(1).try_fold(self, Parser::deeper)?;
        let mut operand = match arguments {
            Some(arguments) => {
                let span = self.span_of(&primary).to(self.span_of(&arguments));
                let arguments = innermost.deeper(&arguments)?.arguments(Parts::of(arguments))?;
                Operand::new(TermKind::Call(self.name(&primary), arguments), span)
            }
            None => innermost.operand(primary)?,
        };
        for index in indices {
            let span = operand.extent.to(self.span_of(&index));
            let position = innermost.deeper(&index)?.whole(Parts::of(index).required())?;
            operand = Operand::new(TermKind::Index(operand.boxed(), position.boxed()), span);
        }
        Ok(operand)
    }

    fn arguments(self, mut parts: Parts<'a>) -> Fallible<Vec<Term>> {
        let mut arguments = self.each(&mut parts, Rule::expression, Self::expression)?;
        if let Some(condition) = self.clause(&mut parts, Rule::if_clause)?
            && let Some(element) = arguments.pop()
        {
            let span = element.span.to(condition.span);
            let kind = TermKind::Filtered { element: Box::new(element), condition: Box::new(condition) };
            arguments.push(Term { kind, span });
        }
        Ok(arguments)
    }

    /// A name, a number or an expression in parentheses.
    pub(super) fn primary(self, pair: Pair<'a>) -> Fallible<Term> {
        Ok(self.operand(pair)?.term)
    }

    fn operand(self, pair: Pair<'a>) -> Fallible<Operand> {
        let span = self.span_of(&pair);
        let kind = match pair.as_rule() {
            Rule::name => TermKind::Name(pair.as_str().to_owned()),
            Rule::integer => self.integer(&pair)?,
            Rule::decimal => decimal(pair.as_str()),
            Rule::truth => TermKind::Truth(pair.as_str() == "true"),
            Rule::character => self.character(&pair)?,
            Rule::text | Rule::raw_text => self.text_with_pieces(&pair)?,
            Rule::list => self.deeper(&pair)?.list(Parts::of(pair))?,
            Rule::group => match <[Term; 1]>::try_from(self.deeper(&pair)?.expressions(pair)?) {
                Ok([term]) => return Ok(Operand { term, extent: span }),
                Err(terms) => TermKind::Tuple(terms),
            },
            _ => return self.deeper(&pair)?.open_ended(pair),
        };
        Ok(Operand::new(kind, span))
    }

    fn list(self, mut parts: Parts<'a>) -> Fallible<TermKind> {
        let mut elements = self.each(&mut parts, Rule::expression, Self::expression)?;
        if let Some(grouping) = self.grouping(&mut parts)? {
            return Ok(TermKind::Groups(Box::new(elements.remove(0)), Box::new(grouping)));
        }

        let loops = self.bindings(&mut parts, Rule::for_clause)?;
        Ok(match elements.pop_if(|_| !loops.is_empty()) {
            Some(element) => {
                let condition = self.clause(&mut parts, Rule::if_clause)?.map(Box::new);
                TermKind::Comprehension { element: Box::new(element), loops, condition }
            }
            None => TermKind::List(elements),
        })
    }

    /// An `if` or a `where`.
    fn open_ended(self, pair: Pair<'a>) -> Fallible<Operand> {
        let (rule, opening) = (pair.as_rule(), pair.as_span().start());
        let mut span = self.span(opening..opening);
        let mut parts = Parts::of(pair);
        let mut next = |parts: &mut Parts<'a>| {
            let operand = self.whole(parts.after_token())?;
            span = span.to(operand.extent);
            Fallible::Ok(operand.boxed())
        };
        let condition = next(&mut parts)?;
        let kind = if rule == Rule::conditional {
            TermKind::If { condition, then: next(&mut parts)?, otherwise: next(&mut parts)? }
        } else {
            let sorted_by = parts.optional(Rule::sorted).map(|_| next(&mut parts)).transpose()?;
            TermKind::Where { condition, sorted_by }
        };
        Ok(Operand::new(kind, span))
    }
}

fn next_level(parts: &Parts) -> Option<Level> {
    parts.peek().map(|operator| Level::of(operator.as_str()))
}

fn operator(text: &str) -> Operator {
    match text {
        "+" => Operator::Add,
        "-" => Operator::Subtract,
        "*" => Operator::Multiply,
        "/" => Operator::Divide,
        "//" => Operator::FloorDivide,
        _ => Operator::Remainder,
    }
}

fn relation(text: &str) -> Relation {
    match text {
        "==" => Relation::Equal,
        "!=" => Relation::NotEqual,
        "<" => Relation::Less,
        "<=" => Relation::LessOrEqual,
        ">" => Relation::Greater,
        ">=" => Relation::GreaterOrEqual,
        "in" => Relation::In,
        _ => Relation::NotIn,
    }
}
