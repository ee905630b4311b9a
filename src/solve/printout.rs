//! Printed lines that are kept.

use serde::{Deserialize, Serialize};

/// Each line as its items, and which of those are text. What any other item is shows in how it is written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Printout {
    pub lines: Vec<Vec<String>>,
    /// The line of each text and its place there, rising.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    texts: Vec<(usize, usize)>,
}

impl Printout {
    pub fn of_item(item: String, is_text: bool) -> Self {
        Self { lines: vec![vec![item]], texts: if is_text { vec![(0, 0)] } else { Vec::new() } }
    }

    pub fn push(&mut self, items: &[String], is_text: &[bool]) {
        debug_assert_eq!(items.len(), is_text.len());
        let places = is_text.iter().enumerate().filter(|(_, is_text)| **is_text);
        self.texts.extend(places.map(|(place, _)| (self.lines.len(), place)));
        self.lines.push(items.to_vec());
    }

    /// The lines as they were pushed.
    pub fn each_line(&self) -> impl Iterator<Item = (&[String], Vec<bool>)> {
        let mut texts = self.texts.iter().peekable();
        self.lines.iter().enumerate().map(move |(line, items)| {
            let is_text = (0..items.len()).map(|place| texts.next_if_eq(&&(line, place)).is_some());
            (items.as_slice(), is_text.collect())
        })
    }

    pub fn into_single_items(self) -> impl Iterator<Item = Self> {
        let is_text: Vec<_> = self.each_line().flat_map(|(_, is_text)| is_text).collect();
        self.lines.into_iter().flatten().zip(is_text).map(|(item, is_text)| Self::of_item(item, is_text))
    }
}
