//! Builds a statement from what its rule matched.

use super::layer::Rows;
use super::matcher::{Pair, Rule};
use super::parser::{Parser, Parts};
use super::tree::{Axis, Example, Function, Moves, Name, Print, StatementKind, Term, TermKind, Track};
use super::{mistake, syntax_error};
use crate::diagnostic::Fallible;

/// What stands before the `=` of a `let`.
pub(super) struct Head {
    name: Name,
    parameters: Option<Vec<Name>>,
}

impl Head {
    pub fn defined_as(self, body: Term) -> StatementKind {
        match self.parameters {
            Some(parameters) => StatementKind::Function(self.name, Function { parameters, body }),
            None => StatementKind::Let(self.name, body),
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn statement(self, pair: Pair<'a>) -> Fallible<StatementKind> {
        use StatementKind as Kind;
        let rule = pair.as_rule();
        let parts = &mut Parts::of(pair);
        let one = |parts: &mut Parts<'a>| self.expression(parts.required());
        let several = |parts: &mut Parts<'a>| self.expressions(parts.required());

        let kind = match rule {
            Rule::param_statement => self.definition(parts).map(|(name, value)| Kind::Param(name, value))?,
            Rule::let_statement => self.head(parts).defined_as(self.expression(parts.after_token())?),
            Rule::map_statement | Rule::layer_statement => self.drawing(parts, rule == Rule::map_statement)?,

            Rule::grid_statement => Kind::Grid(self.axes(parts)?),
            Rule::start_statement => {
                Kind::Start { cells: several(parts)?, weight: self.clause(parts, Rule::weight_clause)? }
            }
            Rule::end_statement => Kind::End(several(parts)?),
            Rule::walkers_statement => Kind::Walkers {
                from: self.expressions(parts.after_token())?,
                to: self.expressions(parts.after_token())?,
            },
            Rule::block_statement => Kind::Block(several(parts)?),
            Rule::stop_statement => Kind::Stop(several(parts)?),
            Rule::must_visit_statement | Rule::may_visit_statement => Kind::Visit {
                cells: self.expressions(parts.after_token())?,
                mandatory: rule == Rule::must_visit_statement,
                ordered: parts.optional(Rule::in_order).is_some(),
            },
            Rule::moves_statement | Rule::slide_statement => self.moves(parts, rule == Rule::slide_statement)?,

            Rule::forbid_statement => Kind::Forbid(one(parts)?),
            Rule::keep_statement => Kind::Keep(one(parts)?),
            Rule::require_statement => Kind::Require(one(parts)?),
            Rule::length_statement => Kind::Length(self.bounds(parts.required())?),
            Rule::avoid_statement => Kind::Avoid(several(parts)?),
            Rule::no_revisits_statement => Kind::NoRevisits,
            Rule::no_retracing_statement => Kind::NoRetracing,
            Rule::no_meetings_statement => Kind::NoMeetings,
            Rule::closed_statement => Kind::Closed,
            Rule::track_statement => Kind::Track(self.name(&parts.required()), self.track(parts)?),
            Rule::minimize_statement => Kind::Objective { maximize: false, value: one(parts)? },
            Rule::maximize_statement => Kind::Objective { maximize: true, value: one(parts)? },
            Rule::mod_statement => Kind::Mod(one(parts)?),
            Rule::print_statement => Kind::Print(Print {
                items: several(parts)?,
                grouping: self.grouping(parts)?,
                loops: self.bindings(parts, Rule::for_clause)?,
                condition: self.clause(parts, Rule::if_clause)?,
            }),

            Rule::read_statement => Kind::Read(self.each(parts, Rule::item, Self::read_item)?),
            Rule::assume_statement => Kind::Assume(one(parts)?),
            Rule::repeat_statement => Kind::Repeat(self.optional_expression(parts.next())?),
            Rule::until_statement => Kind::Until { condition: one(parts)?, early: false },
            Rule::example_statement => self.example(parts)?,
            Rule::allow_statement => Kind::Allow(parts.map(|name| self.name(&name)).collect()),
            _ => unreachable!("`{rule:?}` is not a statement"),
        };
        mistake::refuse_prose(&kind).map(|()| kind)
    }

    pub(super) fn definition(self, parts: &mut Parts<'a>) -> Fallible<(Name, Term)> {
        Ok((self.name(&parts.required()), self.expression(parts.after_token())?))
    }

    pub(super) fn head(self, parts: &mut Parts<'a>) -> Head {
        let name = self.name(&parts.required());
        let names = |parameters| {
            Parts::of(parameters).filter(|part| part.as_rule() == Rule::name).map(|name| self.name(&name)).collect()
        };
        Head { name, parameters: parts.optional(Rule::parameters).map(names) }
    }

    /// What follows a track's name. In TOML it has no `=`.
    pub(super) fn track(self, parts: &mut Parts<'a>) -> Fallible<Track> {
        let is_choice = parts.optional(Rule::equals).is_none() && parts.optional(Rule::in_).is_some();
        let first = self.expression(parts.required())?;
        Ok(Track { first, is_choice, then: self.optional_expression(parts.after(Rule::then))? })
    }

    fn axes(self, parts: &mut Parts<'a>) -> Fallible<Vec<Axis>> {
        match parts.optional(Rule::expression) {
            Some(rows) => Ok(rows_by_columns(self.expression(rows)?, self.expression(parts.after_token())?)),
            None => self.each(parts, Rule::axis, Self::axis),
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

    fn drawing(self, parts: &mut Parts<'a>, characters: bool) -> Fallible<StatementKind> {
        let (name, text) = (self.name(&parts.required()), parts.required());
        let mut rows = Rows::new(characters, self.span_of(&text));
        rows.add_lines(self.inside(&self.unquote(&text)?))?;
        Ok(StatementKind::Layer(name, rows.finish()?))
    }

    fn moves(self, parts: &mut Parts<'a>, slide: bool) -> Fallible<StatementKind> {
        Ok(StatementKind::Moves(Moves {
            slide,
            offsets: self.expressions(parts.required())?,
            loops: self.bindings(parts, Rule::for_clause)?,
            guard: self.clause(parts, Rule::if_clause)?,
            weight: self.clause(parts, Rule::weight_clause)?,
            sets: self.bindings(parts, Rule::set_clause)?,
        }))
    }

    fn example(self, parts: &mut Parts<'a>) -> Fallible<StatementKind> {
        let input = parts.optional(Rule::text).or_else(|| parts.optional(Rule::raw_text));
        Ok(StatementKind::Example(Example {
            input: input.map(|input| self.unquote(&input)).transpose()?.map(|input| input.text),
            settings: self.bindings(parts, Rule::with_clause)?,
            output: self.unquote(&parts.after_token())?.text,
            other_output: None,
        }))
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
