//! The one layout of a spec. Only blanks and empty lines change: the tokens, and the lines that they are on, stay.

use super::Document;
use super::lexeme::Lexeme;
use crate::diagnostic::line_ending;
use crate::syntax::Rule;
use crate::syntax::lexer::{Kind, LINE_ENDS};

const INDENT: &str = "    ";
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// The document is in the DSL, and has no syntax mistake.
pub(crate) fn format(document: Document) -> String {
    let text = &document.source.text;
    let mut writer = Writer { ending: line_ending(text), ..Writer::default() };
    let (mut previous, mut line_ends) = (None, 0);
    for lexeme in document.lexemes() {
        match lexeme.token.kind {
            Kind::Blank => {}
            Kind::LineEnd => line_ends += 1,
            _ if lexeme.token.text == BYTE_ORDER_MARK => writer.text.push_str(BYTE_ORDER_MARK),
            _ => {
                match &previous {
                    None => {}
                    Some(_) if line_ends > 0 => writer.begin_line(&lexeme, line_ends > 1),
                    Some(previous) => writer.text.push_str(gap(previous, &lexeme)),
                }
                writer.add(&lexeme);
                (previous, line_ends) = (Some(lexeme), 0);
            }
        }
    }

    if previous.is_some() {
        writer.break_line(0);
    }
    writer.text
}

/// What stands between two tokens on one line.
fn gap(left: &Lexeme, right: &Lexeme) -> &'static str {
    let is_first = |lexeme: &Lexeme| lexeme.parent.bytes().start == lexeme.token.start;
    let is_last = |lexeme: &Lexeme| lexeme.parent.bytes().end == lexeme.token.end();
    let binds_right = match left.token.text {
        "(" | "[" | "^" => true,
        "-" => left.rule == Rule::prefix,
        ".." => !is_last(left),
        _ => false,
    };
    let binds_left = match right.token.text {
        ")" | "]" | "," | ":" | "^" => true,
        "(" | "[" => matches!(right.parent.rule(), Rule::arguments | Rule::parameters | Rule::index),
        ".." => !is_first(right),
        _ => false,
    };
    match right.token.kind {
        Kind::Comment => "  ",
        _ if binds_right || binds_left => "",
        _ => " ",
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    ending: &'static str,
    /// How deeply the line that is being written is indented.
    level: usize,
    /// The level of the line of each bracket that is open.
    brackets: Vec<usize>,
}

impl Writer {
    fn begin_line(&mut self, first: &Lexeme, follows_an_empty_line: bool) {
        let goes_on = first.statement.is_some_and(|statement| statement.bytes().start < first.token.start);
        self.level = match self.brackets.last() {
            Some(&level) if first.token.kind == Kind::Close => level,
            Some(&level) => level + 1,
            None => usize::from(goes_on),
        };
        if follows_an_empty_line && !goes_on {
            self.break_line(0);
        }
        self.break_line(self.level);
    }

    fn break_line(&mut self, level: usize) {
        self.text.push_str(self.ending);
        self.text.extend(std::iter::repeat_n(INDENT, level));
    }

    fn add(&mut self, lexeme: &Lexeme) {
        let text = lexeme.token.text;
        match lexeme.token.kind {
            _ if lexeme.rule == Rule::raw_text => return self.add_raw_text(&text[3..text.len() - 3]),
            Kind::Comment => return self.text.push_str(text.trim_end()),
            Kind::Open => self.brackets.push(self.level),
            Kind::Close => drop(self.brackets.pop()),
            _ => {}
        }
        self.text.push_str(text);
    }

    /// A text that begins on a line of its own loses its common indentation, so that can be made one level.
    fn add_raw_text(&mut self, content: &str) {
        let content = content.replace("\r\n", "\n");
        let lines: Vec<_> = content.split(LINE_ENDS).collect();
        let is_blank = |line: &str| line.trim().is_empty();
        let widths = lines
            .iter()
            .filter(|line| !is_blank(line))
            .map(|line| line.chars().take_while(|c| c.is_whitespace()).count());

        self.text.push_str("\"\"\"");
        match (widths.min(), &lines[..]) {
            (Some(common), [first, rows @ ..]) if is_blank(first) => {
                let closes_alone = rows.last().is_some_and(|last| is_blank(last));
                for row in &rows[..rows.len() - usize::from(closes_alone)] {
                    let row = row.char_indices().nth(common).map_or("", |(start, _)| &row[start..]);
                    self.break_line(if row.is_empty() { 0 } else { self.level + 1 });
                    self.text.push_str(row);
                }
                self.break_line(self.level + 1);
            }
            _ => self.text.push_str(&lines.join(self.ending)),
        }
        self.text.push_str("\"\"\"");
    }
}
