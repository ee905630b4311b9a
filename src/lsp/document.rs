//! One version of an open spec, and all that is known of it so far.

use std::ops;
use std::sync::OnceLock;
use std::time::Duration;

use gen_lsp_types::{Position, Range, TextEdit, Uri};
use lsp_server::{ErrorCode, RequestId};

use super::background::{Finding, Run};
use super::positions::IndexedText;
use super::{Reply, refusal};
use crate::api::{Analysis, Edit, Example, Options, Report, Trial};

/// The main loop waits for an analysis, so even the oddest text gets no more than this.
const ANALYSIS_TIME: Duration = Duration::from_secs(10);
const ANALYSIS_MEMORY: u64 = 1 << 30;

pub(super) struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: IndexedText,
    /// Made when it is first needed, so that a burst of edits costs one.
    analysis: OnceLock<Analysis>,
    /// Set once the first reports are published.
    pub run: Option<Run>,
    /// The reports of `ways check`, which take the place of those of the analysis.
    checked: Option<Vec<Report>>,
    pub trials: Vec<(Example, Trial)>,
    pub is_finished: bool,
    /// The requests for hints, which wait for the examples.
    pub waiting: Vec<(RequestId, ops::Range<usize>)>,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: String) -> Self {
        Self {
            uri,
            version,
            text: IndexedText::new(text),
            analysis: OnceLock::new(),
            run: None,
            checked: None,
            trials: Vec::new(),
            is_finished: false,
            waiting: Vec::new(),
        }
    }

    /// What reports call it. Its ending tells TOML from the language.
    pub fn name(&self) -> &str {
        self.uri.as_ref().split(['?', '#']).next().unwrap_or_default()
    }

    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let options = Options::new().threads(1).timeout(ANALYSIS_TIME).max_memory(ANALYSIS_MEMORY);
            Analysis::new(self.name(), self.text.as_str(), &options)
        })
    }

    pub fn reports(&self) -> &[Report] {
        self.checked.as_deref().unwrap_or_else(|| self.analysis().reports())
    }

    /// Takes in what the background found, and says whether the diagnostics have changed.
    pub fn learn(&mut self, finding: Finding) -> bool {
        match finding {
            Finding::Checked(reports) => {
                let is_new = reports.len() != self.reports().len();
                self.checked = Some(reports);
                is_new
            }
            Finding::Tried(tried) => {
                let has_failed = tried.1.failure().is_some_and(|error| !error.is_limit());
                self.trials.push(*tried);
                has_failed
            }
            Finding::Finished => {
                self.is_finished = true;
                false
            }
        }
    }

    pub fn offset(&self, position: Position) -> Reply<usize> {
        let outside = || refusal(ErrorCode::InvalidParams, format!("line {} is outside the document", position.line));
        self.text.offset(position).ok_or_else(outside)
    }

    pub fn bytes(&self, range: Range) -> Reply<ops::Range<usize>> {
        let outside = || refusal(ErrorCode::InvalidParams, "the range is backwards, or outside the document");
        self.text.bytes(range).ok_or_else(outside)
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        edits
            .iter()
            .map(|edit| TextEdit { range: self.text.range(edit.bytes()), new_text: edit.text().into() })
            .collect()
    }
}

impl Drop for Document {
    /// An edit replaces the document, and so stops the work on the old text.
    fn drop(&mut self) {
        self.run.iter().for_each(Run::cancel);
    }
}
