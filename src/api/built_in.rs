//! The specs that the library carries: all of `specs/`.

use super::{Error, Input, nearest};

/// Each file's name and text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/specs.rs"));

/// One of the specs that come with `ways`.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    file: &'static str,
    text: &'static str,
}

impl BuiltIn {
    /// Every one of them.
    pub fn all() -> impl Iterator<Item = Self> {
        FILES.iter().map(|&(file, text)| Self { file, text })
    }

    /// The one with this name, with or without its `@`.
    ///
    /// # Errors
    /// There is none.
    pub fn find(name: &str) -> Result<Self, Error> {
        let name = name.strip_prefix('@').unwrap_or(name);
        let is_named = |spec: &Self| spec.name().eq_ignore_ascii_case(name) || spec.file.eq_ignore_ascii_case(name);
        let has_the_stem = |spec: &Self| spec.file.strip_suffix(".toml") == Some(name);
        Self::all().find(is_named).or_else(|| Self::all().find(has_the_stem)).ok_or_else(|| {
            let mistake = Error::usage(format!("there is no built-in spec `{name}`"));
            match nearest(name, Self::all().map(Self::name)) {
                Some(meant) => mistake.help(format!("did you mean `{meant}`? `ways example` lists them all")),
                None => mistake.help("`ways example` lists them"),
            }
        })
    }

    /// The file's stem, or for a TOML form its whole name.
    pub fn name(self) -> &'static str {
        self.file.strip_suffix(".ways").unwrap_or(self.file)
    }

    /// The comment on its first line.
    pub fn title(self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
    }

    /// The whole spec.
    pub fn text(self) -> &'static str {
        self.text
    }

    /// The spec, to be [opened](super::Session::open).
    pub fn to_input(self) -> Input<'static> {
        Input::text(&format!("@{}", self.file), self.text)
    }
}
