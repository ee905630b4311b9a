//! Statements: the opening words choose a rule of the grammar for the rest.

use super::layer::Rows;
use super::lexer::tokens;
use super::parser::{Pair, Parser, Parts, Rule};
use super::tree::{Axis, Example, Moves, Name, Statement, StatementKind, Term, TermKind};
use super::words::openings;
use super::{mistake, syntax_error};
use crate::diagnostic::Fallible;

impl<'a> Parser<'a> {
    /// Parses the text as one statement.
    pub(super) fn statement(self) -> Fallible<Statement> {
        let first = tokens(self.text).next().map_or("", |token| token.text);
        for opening in openings(first) {
            let mut written = tokens(self.text);
            let end = opening
                .split(' ')
                .try_fold(0, |_, word| Some(written.next().filter(|token| token.text == word)?.end()));
            if let Some(end) = end {
                let kind = self.part(end..self.text.len()).rest_of(opening)?;
                return Ok(Statement { kind, span: self.span(0..self.text.len()) });
            }
        }
        Err(mistake::unknown_statement(self))
    }

    /// Parses the text as what follows `opening`, which is one of `words::STATEMENTS`.
    pub(super) fn rest_of(self, opening: &str) -> Fallible<StatementKind> {
        use StatementKind as Kind;
        let parse = |rule| self.parse(rule, opening);
        let kind = match opening {
            "param" => self.definition(opening).map(|(name, value)| Kind::Param(name, value))?,
            "let" => self.definition(opening).map(|(name, value)| Kind::Let(name, value))?,
            "map" | "layer" => self.drawing(parse(Rule::drawing)?, opening == "map")?,
            "grid" => Kind::Grid(self.axes()?),
            "start" => {
                let mut parts = parse(Rule::start)?;
                let cells = self.expressions(parts.required())?;
                Kind::Start { cells, weight: self.clause(&mut parts, Rule::weight_clause)? }
            }
            "end" => Kind::End(self.several(opening)?),
            "block" => Kind::Block(self.several(opening)?),
            "stop" => Kind::Stop(self.several(opening)?),
            "avoid" => Kind::Avoid(self.several(opening)?),
            "must visit" | "may visit" => self.visit(opening)?,
            "moves" => self.moves(parse(Rule::moves)?, false)?,
            "slide" => self.moves(parse(Rule::slide)?, true)?,
            "length" => Kind::Length(self.bounds(parse(Rule::length)?.required())?),
            "no revisits" => parse(Rule::nothing).map(|_| Kind::NoRevisits)?,
            "no retracing" => parse(Rule::nothing).map(|_| Kind::NoRetracing)?,
            "closed" => parse(Rule::nothing).map(|_| Kind::Closed)?,
            "track" => {
                let mut parts = parse(Rule::track)?;
                let name = self.name(&parts.required());
                parts.required();
                self.track(name, parts)?
            }
            "print" => {
                let mut parts = parse(Rule::print)?;
                let items = self.expressions(parts.required())?;
                let key = self.optional_expression(parts.after(Rule::by))?;
                Kind::Print { items, key, over: self.optional_expression(parts.after(Rule::over))? }
            }
            "read" => Kind::Read(parse(Rule::read)?.each(Rule::item, |item| self.read_item(item))?),
            "repeat" => Kind::Repeat(self.optional_expression(parse(Rule::repeat)?.optional(Rule::expression))?),
            "example" => self.example(parse(Rule::example)?)?,
            "allow" => Kind::Allow(parse(Rule::allow)?.each(Rule::name, |name| Ok(self.name(&name)))?),
            _ => of_one_value(opening, self.single(opening)?),
        };
        mistake::refuse_prose(opening, &kind).map(|()| kind)
    }

    pub(super) fn single(self, opening: &str) -> Fallible<Term> {
        self.expression(self.parse(Rule::single, opening)?.required())
    }

    pub(super) fn several(self, opening: &str) -> Fallible<Vec<Term>> {
        self.expressions(self.parse(Rule::several, opening)?.required())
    }

    pub(super) fn definition(self, opening: &str) -> Fallible<(Name, Term)> {
        let mut parts = self.parse(Rule::definition, opening)?;
        Ok((self.name(&parts.required()), self.expression(parts.after_token())?))
    }

    pub(super) fn track(self, name: Name, mut parts: Parts<'a>) -> Fallible<StatementKind> {
        let first = self.expression(parts.required())?;
        Ok(StatementKind::Track { name, first, then: self.optional_expression(parts.after(Rule::then))? })
    }

    pub(super) fn axes(self) -> Fallible<Vec<Axis>> {
        let mut parts = self.parse(Rule::grid, "grid")?;
        match parts.optional(Rule::expression) {
            Some(rows) => Ok(rows_by_columns(self.expression(rows)?, self.expression(parts.after_token())?)),
            None => parts.each(Rule::axis, |axis| self.axis(axis)),
        }
    }

    fn axis(self, pair: Pair<'a>) -> Fallible<Axis> {
        let span = self.extent(&pair);
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let range = self.bounds(parts.after_token())?;
        let TermKind::Range(low, high) = range.kind else {
            let name = name.text;
            return Err(syntax_error(format!("the axis `{name}` needs a range"), range.span, "expected LOW..HIGH")
                .help(format!("give both ends, which are included, as in `{name} in 0..5`")));
        };
        let going = parts.after(Rule::going).map(|way| self.name(&way));
        let wrapping = parts.optional(Rule::wrapping).is_some();
        Ok(Axis { name, low: low.map(|low| *low), high: high.map(|high| *high), going, wrapping, span })
    }

    fn drawing(self, mut parts: Parts<'a>, characters: bool) -> Fallible<StatementKind> {
        let (name, text) = (self.name(&parts.required()), parts.required());
        let mut rows = Rows::new(characters, self.span_of(&text));
        rows.add_lines(self.inside(&self.unquote(&text)?))?;
        Ok(StatementKind::Layer(name, rows.finish()?))
    }

    fn visit(self, opening: &str) -> Fallible<StatementKind> {
        let last_two = tokens(self.text).fold([None, None], |[_, last], token| [last, Some(token)]);
        let in_order = match last_two {
            [Some(first), Some(second)] if (first.text, second.text) == ("in", "order") => Some(first.start),
            _ => None,
        };
        let cells = self.part(0..in_order.unwrap_or(self.text.len())).several(opening)?;
        let (mandatory, ordered) = (opening == "must visit", in_order.is_some());
        if !mandatory && !ordered {
            let end = self.text.len();
            return Err(syntax_error("`may visit` needs `in order`", self.span(end..end), "expected `in order` here")
                .help("a path may visit any cell already, so without an order this says nothing")
                .help("add `in order`, or write `must visit`, or count the visits with `visited(…)`"));
        }
        Ok(StatementKind::Visit { cells, mandatory, ordered })
    }

    fn moves(self, mut parts: Parts<'a>, slide: bool) -> Fallible<StatementKind> {
        Ok(StatementKind::Moves(Moves {
            slide,
            offsets: self.expressions(parts.required())?,
            loops: self.bindings(&mut parts, Rule::for_clause)?,
            guard: self.clause(&mut parts, Rule::if_clause)?,
            weight: self.clause(&mut parts, Rule::weight_clause)?,
            sets: self.bindings(&mut parts, Rule::set_clause)?,
        }))
    }

    fn example(self, mut parts: Parts<'a>) -> Fallible<StatementKind> {
        let input = parts.optional(Rule::text).or_else(|| parts.optional(Rule::raw_text));
        Ok(StatementKind::Example(Example {
            input: input.map(|input| self.unquote(&input)).transpose()?.map(|input| input.text),
            settings: self.bindings(&mut parts, Rule::with_clause)?,
            output: self.unquote(&parts.after_token())?.text,
        }))
    }
}

/// The statement that consists of `opening` and one value.
pub(super) fn of_one_value(opening: &str, value: Term) -> StatementKind {
    match opening {
        "forbid" => StatementKind::Forbid(value),
        "keep" => StatementKind::Keep(value),
        "require" => StatementKind::Require(value),
        "length" => StatementKind::Length(value),
        "minimize" | "maximize" => StatementKind::Objective { maximize: opening == "maximize", value },
        "mod" => StatementKind::Mod(value),
        "assume" => StatementKind::Assume(value),
        "repeat" => StatementKind::Repeat(Some(value)),
        "until" => StatementKind::Until { condition: value, early: false },
        _ => StatementKind::Print { items: vec![value], key: None, over: None },
    }
}

pub(super) fn rows_by_columns(rows: Term, columns: Term) -> Vec<Axis> {
    let axis = |name: &str, size: Term| {
        let span = size.span;
        let (name, low) = (Name { text: name.to_owned(), span }, Term { kind: TermKind::Integer(1), span });
        Axis { name, low: Some(low), high: Some(size), going: None, wrapping: false, span }
    };
    vec![axis("row", rows), axis("col", columns)]
}
