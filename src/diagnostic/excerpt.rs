//! The few lines that a report quotes, from any number of sources, made ready for miette.
//!
//! miette takes one source a report, prints long lines whole, passes control characters on and counts columns in
//! bytes. So it is shown this excerpt, which answers for the names, lines and columns of the real sources.

use std::collections::BTreeSet;
use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::printable::{printable, push_visibly};
use super::{Place, Source, lines};

/// A line of up to this many characters is quoted whole.
const WHOLE_LINE: usize = 120;
/// How many bytes of a longer line are kept on either side of a label's start and end.
const MARGIN: usize = 32;
/// How many lines of one label are quoted.
const LABEL_LINES: usize = 4;

/// The number and first byte of each line to quote: the label's, and one on either side.
fn lines_around(place: &Place) -> Vec<(usize, usize)> {
    let text = &place.source.text;
    let first = lines::start(text, place.bytes.start);
    let mut around = vec![(place.line, first)];
    for next in lines::starts_after(text, first).take(LABEL_LINES) {
        if next < text.len() {
            around.push((place.line + around.len(), next));
        }
        if next >= place.bytes.end {
            break;
        }
    }
    around.extend(first.checked_sub(1).map(|end| (place.line - 1, lines::start(text, end))));
    around
}

#[derive(Debug, Default)]
pub(super) struct Excerpt {
    text: String,
    blocks: Vec<Block>,
    /// Each label in `text`, with its line and column in its source.
    labels: Vec<(LabeledSpan, usize, usize)>,
}

/// Neighbouring lines of one source.
#[derive(Debug)]
struct Block {
    name: String,
    bytes: Range<usize>,
    lines: Range<usize>,
}

impl Excerpt {
    pub fn new(places: &[Place]) -> Self {
        let mut excerpt = Self::default();
        for (index, place) in places.iter().enumerate() {
            let same_source = |other: &&Place| std::ptr::eq(other.source, place.source);
            if !places[..index].iter().any(|earlier| same_source(&earlier)) {
                excerpt.quote(place.source, &places.iter().filter(same_source).collect::<Vec<_>>());
            }
        }
        excerpt
    }

    pub fn labels(&self) -> impl Iterator<Item = LabeledSpan> {
        self.labels.iter().map(|(label, ..)| label.clone())
    }

    fn quote(&mut self, source: &Source, places: &[&Place]) {
        let first_block = self.blocks.len();
        for (number, start) in places.iter().flat_map(|place| lines_around(place)).collect::<BTreeSet<_>>() {
            let here: Vec<_> = places.iter().enumerate().filter(|(_, place)| place.line == number).collect();
            let line = source.text[start..].split(['\n', '\r']).next().unwrap_or_default();
            let ends = here.iter().flat_map(|(_, place)| [place.bytes.start, place.bytes.end]);
            let marks: Vec<_> = ends.map(|offset| (offset - start).min(line.len())).collect();

            let begin = self.text.len();
            if start == 0 && source.first_column > 1 {
                self.text.push('…');
            }

            let moved = self.add_line(line, &marks);
            for ((index, place), ends) in here.iter().zip(moved.chunks(2)) {
                let label = if *index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
                let text = Some(place.label.to_owned()).filter(|text| !text.is_empty());
                self.labels.push((label(text, ends[0]..ends[1]), place.line, place.column));
            }

            match self.blocks[first_block..].last_mut() {
                Some(block) if block.lines.end == number => {
                    (block.bytes.end, block.lines.end) = (self.text.len(), number + 1)
                }
                _ => self.blocks.push(Block {
                    name: printable(&source.name, WHOLE_LINE),
                    bytes: begin..self.text.len(),
                    lines: number..number + 1,
                }),
            }
        }
    }

    /// Adds a line, or its parts around the `marks`, and says where each mark went.
    fn add_line(&mut self, line: &str, marks: &[usize]) -> Vec<usize> {
        let around = |mark: &usize| {
            (line.floor_char_boundary(mark.saturating_sub(MARGIN)), line.ceil_char_boundary(mark + MARGIN))
        };
        let kept: BTreeSet<_> = match line.chars().nth(WHOLE_LINE) {
            None => [(0, line.len())].into(),
            Some(_) if marks.is_empty() => [around(&MARGIN)].into(),
            Some(_) => marks.iter().map(around).collect(),
        };

        let (mut moved, mut done) = (vec![0; marks.len()], 0);
        let mut pass = |offset: usize, at: usize| {
            marks.iter().zip(&mut moved).filter(|(mark, _)| **mark == offset).for_each(|(_, moved)| *moved = at);
        };
        for (start, end) in kept {
            if start > done {
                self.text.push('…');
                done = start;
            }
            for character in line[done..end.max(done)].chars() {
                pass(done, self.text.len());
                push_visibly(&mut self.text, character);
                done += character.len_utf8();
            }
        }
        pass(done, self.text.len());
        self.text.push_str(if done < line.len() { "…\n" } else { "\n" });
        moved
    }
}

impl SourceCode for Excerpt {
    /// With no lines of context, this gives a label's own place; with any, its block. A span over two blocks is
    /// refused, which keeps miette from joining them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let bytes = span.offset()..span.offset() + span.len();
        let holds = |block: &&Block| block.bytes.contains(&bytes.start) && block.bytes.contains(&bytes.end);
        let block = self.blocks.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let (bytes, line, column, lines) = match self.labels.iter().find(|(label, ..)| label.inner() == span) {
            Some((_, line, column)) if before + after == 0 => (bytes, *line, *column, 1),
            _ => (block.bytes.clone(), block.lines.start, 1, block.lines.len()),
        };

        let data = &self.text.as_bytes()[bytes.clone()];
        let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
        Ok(Box::new(MietteSpanContents::new_named(block.name.clone(), data, bytes.into(), line, column, lines)))
    }
}
