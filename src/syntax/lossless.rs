//! A spec exactly as it is written, for tools: what the grammar matched, with every byte in one leaf.

use std::ops::Range;

use super::lexer::{Kind, all_tokens, tokens};
use super::matcher::{BUILDING_WORK, Pair, Rule};
use super::parser::Parts;
use crate::diagnostic::{Fallible, Span};
use crate::host::{Budget, Meter, Reservation};

/// A node for each rule of `grammar/ways.pest` that is not silent, below a `spec`.
///
/// Blanks, line ends and comments are leaves (`blank`, `line_end`, `COMMENT`) of the innermost node that has tokens on
/// both sides of them. A `token` is a leaf without a rule of its own: a bracket, a comma, an opening word, or a part of
/// a `broken_statement`. A TOML spec is one `token`, and so is whatever follows a limit.
pub(crate) struct SyntaxTree {
    /// Each node comes before its descendants.
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    rule: Rule,
    span: Span,
    descendants: u32,
}

/// A part of a spec as it is written, with all that is below it. Blanks, line ends and comments are nodes too.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a>(&'a [Entry]);

impl SyntaxTree {
    pub fn root(&self) -> Node<'_> {
        Node(&self.entries)
    }
}

impl<'a> Node<'a> {
    /// The name of its rule in `grammar/ways.pest`, such as `moves_statement`, `name` or `COMMENT`. The names follow the
    /// grammar, and may change with it.
    pub fn kind(self) -> String {
        format!("{:?}", self.rule())
    }

    pub(crate) fn rule(self) -> Rule {
        self.0[0].rule
    }

    /// Its place in the text.
    pub fn bytes(self) -> Range<usize> {
        self.0[0].span.bytes()
    }

    /// The nodes just below it, in the order of the text.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..1 + rest.first()?.descendants as usize).map(Node))
    }

    /// The nodes that have none below them, in the order of the text, which they cover without a gap.
    pub fn leaves(self) -> impl Iterator<Item = Node<'a>> {
        self.0.chunks(1).filter(|entry| entry[0].descendants == 0).map(Node)
    }
}

pub(super) struct TreeBuilder<'a> {
    text: &'a str,
    entries: Vec<Entry>,
    /// How much of the text the leaves so far cover.
    covered: usize,
    memory: Reservation,
    meter: Meter<'a>,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(text: &'a str, budget: &'a Budget) -> Self {
        let root = Entry { rule: Rule::spec, span: Span::new(0, 0..text.len()), descendants: 0 };
        let memory = budget.empty_reservation("the syntax tree");
        Self { text, entries: vec![root], covered: 0, memory, meter: budget.meter() }
    }

    /// Adds a statement of the window that begins at `offset`. At a limit it adds nothing.
    pub fn add_statement(&mut self, pair: Pair, offset: usize) -> Fallible<()> {
        let (entries, covered) = (self.entries.len(), self.covered);
        self.add_node(pair, offset).inspect_err(|_| {
            self.entries.truncate(entries);
            self.covered = covered;
        })
    }

    fn add_node(&mut self, pair: Pair, offset: usize) -> Fallible<()> {
        let (start, end) = (offset + pair.as_span().start(), offset + pair.as_span().end());
        self.add_tokens(start)?;
        let place = self.entries.len();
        self.push(pair.as_rule(), start..start)?;

        for child in Parts::of(pair) {
            let start = offset + child.as_span().start();
            match tokens(child.as_str()).next() {
                Some(only) if only.text == child.as_str() && child.clone().into_inner().next().is_none() => {
                    self.add_tokens(start)?;
                    self.push(child.as_rule(), start..start + only.end())?;
                }
                _ => self.add_node(child, offset)?,
            }
        }

        // pest's match takes in the blanks and comments after its last token, which belong further out.
        let closing = tokens(&self.text[self.covered..end]).last().map_or(0, |last| last.end());
        self.add_tokens(self.covered + closing)?;
        self.entries[place].span = Span::new(0, start..self.covered);
        self.entries[place].descendants = (self.entries.len() - place - 1) as u32;
        Ok(())
    }

    /// Adds leaves for the text up to `end`, which no rule has claimed.
    pub fn add_tokens(&mut self, end: usize) -> Fallible<()> {
        for token in all_tokens(&self.text[self.covered..end]) {
            let rule = match token.kind {
                Kind::Blank => Rule::blank,
                Kind::LineEnd => Rule::line_end,
                Kind::Comment => Rule::COMMENT,
                _ => Rule::token,
            };
            self.push(rule, self.covered..self.covered + token.text.len())?;
        }
        Ok(())
    }

    fn push(&mut self, rule: Rule, bytes: Range<usize>) -> Fallible<()> {
        self.meter.spend(BUILDING_WORK)?;
        self.memory.make_room(&mut self.entries, 1)?;
        self.covered = bytes.end;
        self.entries.push(Entry { rule, span: Span::new(0, bytes), descendants: 0 });
        Ok(())
    }

    pub fn finish(mut self) -> SyntaxTree {
        if self.covered < self.text.len() {
            let span = Span::new(0, self.covered..self.text.len());
            self.entries.push(Entry { rule: Rule::token, span, descendants: 0 });
        }
        self.entries[0].descendants = self.entries.len() as u32 - 1;
        SyntaxTree { entries: self.entries }
    }
}
