//! What an editor offers, for a text that may have mistakes.

use std::ops::Range;

use super::{Analysis, Completion, Edit, Error};
use crate::host::parallel::on_large_stack;
use crate::tools::editing::{self, Document};

impl Analysis {
    /// The class of each token, in the order of the text: `keyword`, `builtin`, `name`, `number`, `string`, `comment`,
    /// `operator` or `punctuation`. A string may span lines.
    pub fn highlights(&self) -> Vec<(Range<usize>, &'static str)> {
        editing::highlights(self.document())
    }

    /// The words that may stand at this offset. They are not narrowed to the letters typed so far.
    pub fn completions(&self, offset: usize) -> Vec<Completion> {
        editing::completions(self.document(), offset)
    }

    /// The word that holds this offset or ends at it, with its type or the manual's lines on it.
    ///
    /// The text is paragraphs with code in backquotes, so it reads both as Markdown and as it is.
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        editing::hover(self.document(), offset)
    }

    /// The edits, in the order of the text, that give the name at this offset another spelling.
    ///
    /// # Errors
    /// The text has a syntax mistake, no declared name is there, or the new one is a word of the language, a built-in,
    /// or would change the meaning.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Edit>, Error> {
        let refused = |refusal| Error::new(vec![refusal], std::slice::from_ref(&self.source));
        if let Some(mistake) = self.syntax_mistakes.first() {
            return Err(refused(editing::refuse_to_rename_past(mistake)));
        }
        let errors = self.reports().iter().filter(|report| !report.is_warning()).count();
        on_large_stack(|| editing::rename(self.document(), errors, offset, name, &self.options.budget()))
            .map_err(refused)
    }

    /// The text in the layout of `ways fmt`. A TOML spec stays as it is.
    ///
    /// ```
    /// let analysis = ways::Analysis::new("a.ways", "grid 3  by 3\n  moves right ,down", &ways::Options::new());
    /// assert_eq!(analysis.format()?, "grid 3 by 3\nmoves right, down\n");
    /// # Ok::<(), ways::Error>(())
    /// ```
    ///
    /// # Errors
    /// Its syntax mistakes. Those of names and types do not matter.
    pub fn format(&self) -> Result<String, Error> {
        if !self.syntax_mistakes.is_empty() {
            return Err(Error::new(self.syntax_mistakes.clone(), std::slice::from_ref(&self.source)));
        }
        Ok(if self.source.is_toml() { self.source.text.clone() } else { editing::format(self.document()) })
    }

    fn document(&self) -> Document<'_> {
        Document { source: &self.source, tree: self.tree(), index: &self.index }
    }
}
