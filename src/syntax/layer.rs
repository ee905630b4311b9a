//! A `map` or `layer` that is written in the spec.

use super::parser::Parser;
use super::tree::{TermKind, WrittenLayer};
use super::words::opens_a_statement;
use super::{literal, syntax_error};
use crate::diagnostic::{Code, Diagnostic, Fallible, Span};

/// Gathers the rows of a layer, and sees that they are equally long.
pub(super) struct Rows {
    layer: WrittenLayer,
    first_row: Span,
    /// A row that reads like a statement, which tells of a missing closing quote.
    statement: Option<Span>,
}

impl Rows {
    pub fn new(characters: bool, span: Span) -> Self {
        Self {
            layer: WrittenLayer { characters, columns: 0, values: Vec::new(), span },
            first_row: span,
            statement: None,
        }
    }

    /// Adds a row for each line of the text that is not blank.
    pub fn add_lines(&mut self, parser: Parser) -> Fallible<()> {
        self.add_each_line(parser).map_err(|mistake| match self.statement {
            Some(row) if mistake.code == Code::Syntax => syntax_error(
                format!("this {} is not closed after its last row", self.noun()),
                self.layer.span,
                "opened here",
            )
            .at(row, "this is still inside it")
            .help("put `\"\"\"` on a line of its own after the last row"),
            _ => mistake,
        })
    }

    fn add_each_line(&mut self, parser: Parser) -> Fallible<()> {
        let mut start = 0;
        for line in parser.text.split('\n') {
            let indentation = line.len() - line.trim_start().len();
            let row = parser.part(start + indentation..start + indentation + line.trim().len());
            start += line.len() + 1;
            if row
                .text
                .split_once(' ')
                .is_some_and(|(word, rest)| word.len() > 2 && opens_a_statement(word) && rest.len() > 1)
            {
                self.statement.get_or_insert(row.span(0..row.text.len()));
            }
            let most = if self.layer.characters { row.text.len() } else { row.text.len().div_ceil(2) };
            parser.matcher.keep((most * size_of::<i64>()) as u64)?;
            let values = if self.layer.characters { code_points(row.text) } else { integers(row)? };
            if !values.is_empty() {
                self.add_row(&values, row.span(0..row.text.len()))?;
            }
        }
        Ok(())
    }

    pub fn add_row(&mut self, values: &[i64], span: Span) -> Fallible<()> {
        if self.layer.values.is_empty() {
            (self.layer.columns, self.first_row) = (values.len(), span);
        }
        let (columns, found) = (self.layer.columns, values.len());
        if found != columns || found == 0 {
            let cells = |count: usize| format!("{count} cell{}", if count == 1 { "" } else { "s" });
            let advice = if self.layer.characters {
                "a blank is never a cell; draw an empty cell as `.`"
            } else {
                "give every cell a number, with blanks between the numbers"
            };
            return Err(syntax_error(
                format!("the rows of this {} are not equally long", self.noun()),
                span,
                format!("this row has {}", cells(found)),
            )
            .at(self.first_row, format!("the first row has {}", cells(columns)))
            .help(advice));
        }
        self.layer.values.extend(values);
        Ok(())
    }

    pub fn finish(self) -> Fallible<WrittenLayer> {
        if self.layer.values.is_empty() {
            return Err(syntax_error(format!("this {} has no cells", self.noun()), self.layer.span, "empty")
                .help("write a line for each row of the grid, top row first"));
        }
        Ok(self.layer)
    }

    fn noun(&self) -> &'static str {
        if self.layer.characters { "map" } else { "layer" }
    }
}

pub(super) fn code_points(row: &str) -> Vec<i64> {
    row.chars().filter(|c| !c.is_whitespace()).map(|c| i64::from(u32::from(c))).collect()
}

/// The integers of a row, separated as in an input.
fn integers(row: Parser) -> Fallible<Vec<i64>> {
    let (mut values, mut position, mut open_field) = (Vec::new(), 0, false);
    let separates = |c: char| c.is_whitespace() || ",;()[]".contains(c);
    while let Some(first) = row.text[position..].chars().next() {
        let rest = &row.text[position..];
        let length = if separates(first) { first.len_utf8() } else { rest.find(separates).unwrap_or(rest.len()) };
        let span = || row.span(position..position + length);
        if matches!(first, ',' | ';') {
            if open_field {
                return Err(syntax_error("this row has an empty field", span(), "no number comes before this")
                    .help("give every cell a number; write 0 for none"));
            }
            open_field = true;
        } else if !separates(first) {
            values.push(signed(&rest[..length], span)?);
            open_field = false;
        }
        position += length;
    }
    Ok(values)
}

fn signed(word: &str, span: impl Fn() -> Span) -> Fallible<i64> {
    if let Ok(value) = word.parse() {
        return Ok(value);
    }
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |digits| (-1, digits));
    match literal::number(digits) {
        Some(TermKind::Integer(value)) => Ok(sign * value),
        Some(TermKind::WideInteger { .. }) => {
            Err(Diagnostic::new(Code::Overflow, format!("`{word}` overflows the 64 bits of a layer's values"))
                .at(span(), "too large"))
        }
        _ => {
            let help = match super::mistake::in_ascii(word).filter(|plain| plain.parse::<i64>().is_ok()) {
                Some(plain) => format!("write it with plain characters: `{plain}`"),
                None if word.parse::<f64>().is_ok() => "scale the values so that all are whole numbers".to_owned(),
                None => "a `layer` holds integers; for characters, write `map` in its place".to_owned(),
            };
            Err(syntax_error(format!("`{word}` in this layer is not an integer"), span(), "expected an integer")
                .help(help))
        }
    }
}
