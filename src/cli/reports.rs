//! Keeps a command's reports, and chooses those that fit on standard error.

use serde_json::{Map, Value, json};

use crate::api::{Error, Report};

/// How much may be shown.
#[derive(Clone, Copy)]
pub(super) struct Room {
    reports: usize,
    bytes: usize,
}

impl Room {
    /// Leaves a little of 8 KB for notes and for the count of the rest.
    pub const ALL: Self = Self { reports: 10, bytes: 7000 };
    /// While the command is still at work, room is kept for the error that may end it.
    pub const HALF: Self = Self { reports: 5, bytes: 3000 };
}

/// This many errors are kept, and as many warnings.
const MOST_KEPT: usize = 100;

#[derive(Default)]
pub(super) struct Reports {
    warnings: Vec<Report>,
    errors: Vec<Report>,
    /// How many were added and not yet shown, kept or not.
    waiting: usize,
    shown_reports: usize,
    shown_bytes: usize,
    status: u8,
}

impl Reports {
    pub fn add(&mut self, report: Report) {
        self.waiting += 1;
        let list = if report.is_warning() { &mut self.warnings } else { &mut self.errors };
        if list.len() < MOST_KEPT {
            list.push(report);
        }
    }

    pub fn add_error(&mut self, error: &Error) {
        error.reports().iter().for_each(|report| self.add(report.clone()));
        self.status = self.status.max(error.exit_status());
    }

    /// The exit status: the highest that any report calls for.
    pub fn status(&self) -> u8 {
        self.status
    }

    /// The text of the waiting reports that fit. Errors have the first claim, and come last, where the eye is.
    pub fn take_text(&mut self, room: Room, color: bool) -> String {
        let mut fitting = |list: &mut Vec<Report>| {
            let mut text = String::new();
            while self.shown_reports < room.reports && !list.is_empty() {
                let mut rendered = list[0].render(color);
                if rendered.len() > Room::ALL.bytes - Room::HALF.bytes {
                    rendered.truncate(rendered.floor_char_boundary(Room::ALL.bytes - Room::HALF.bytes - 16));
                    rendered.push_str(if color { "\u{1b}[0m…\n" } else { "…\n" });
                }
                rendered.push('\n');
                if self.shown_bytes + rendered.len() > room.bytes {
                    break;
                }
                list.remove(0);
                (self.shown_reports, self.waiting) = (self.shown_reports + 1, self.waiting - 1);
                self.shown_bytes += rendered.len();
                text.push_str(&rendered);
            }
            text
        };
        let errors = fitting(&mut self.errors);
        fitting(&mut self.warnings) + &errors
    }

    /// All that is left to show, and how many more there were.
    pub fn take_last_text(&mut self, color: bool) -> String {
        let text = self.take_text(Room::ALL, color);
        match std::mem::take(&mut self.waiting) {
            0 => text.strip_suffix('\n').unwrap_or_default().to_owned(),
            1 => format!("{text}… and 1 more report\n"),
            more => format!("{text}… and {more} more reports\n"),
        }
    }

    /// Adds the key `reports`, and `omitted` if some were not kept.
    pub fn write_json(&self, object: &mut Map<String, Value>) {
        let kept: Vec<_> = self.warnings.iter().chain(&self.errors).map(|report| json!(report)).collect();
        if self.waiting > kept.len() {
            object.insert("omitted".to_owned(), (self.waiting - kept.len()).into());
        }
        object.insert("reports".to_owned(), kept.into());
    }

    pub fn is_empty(&self) -> bool {
        self.waiting == 0
    }
}
