//! A spec that has been read and checked.

use std::fmt;
use std::sync::Arc;

use super::{Answer, Error, Input, Options, Session};
use crate::bind;
use crate::check::{self, model::Model};
use crate::diagnostic::{Diagnostic, Fallible, Source};
use crate::host::Budget;
use crate::host::parallel::on_large_stack;
use crate::syntax::{Form, MAX_SPEC_SIZE, check_size, tree};

/// The rules of a puzzle, free of mistakes as far as can be told without its input. It is cheap to clone.
#[derive(Clone)]
pub struct Spec {
    pub(super) source: Arc<Source>,
    pub(super) tree: Arc<tree::Spec>,
    pub(super) model: Arc<Model>,
}

impl Spec {
    /// Reads and checks a spec. Reports call it `name`; it is TOML if that ends in `.toml`, and otherwise the DSL.
    ///
    /// # Errors
    /// Every mistake that it finds, or the limit that the text passes.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        on_large_stack(|| Self::load(Input::text(name, text), &Options::new().threads(1).budget()))
    }

    /// The same from the bytes of a file, on this thread, whose stack must be large.
    pub(super) fn load(mut input: Input<'_>, budget: &Budget) -> Result<Self, Error> {
        let failed = |errors: Vec<Diagnostic>, source: &Arc<Source>| Error::new(errors, std::slice::from_ref(source));
        let text = read_bytes(&mut input).and_then(bind::decode).map_err(Error::plain)?;
        let name = input.0.name.as_str();
        let source = Arc::new(Source::new(name, text));
        let loaded = check::load(&source.text, Form::of_file(name), budget);
        let (tree, model) = loaded.map_err(|errors| failed(errors, &source))?;
        Ok(Self { source, tree: Arc::new(tree), model: Arc::new(model) })
    }

    /// Answers the spec for this input, which is empty for a spec that reads nothing. A [`Session`] does more.
    ///
    /// # Errors
    /// A mistake in the options or the input, an error on a path, or a limit.
    pub fn run(&self, input: &str, options: &Options) -> Result<Answer, Error> {
        on_large_stack(|| Session::new(self, options)?.answer(input.into()))
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Whether it has any `read`.
    pub fn reads_input(&self) -> bool {
        self.model.reads_input()
    }

    /// Whether it has a `repeat`, and so answers several cases.
    pub fn has_cases(&self) -> bool {
        self.model.repeat.is_some()
    }
}

/// The bytes of a spec, of which no more are read than its limit allows.
pub(super) fn read_bytes(input: &mut Input<'_>) -> Fallible<Vec<u8>> {
    let size = input.0.size.unwrap_or(0);
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    input.read_more(&mut bytes, MAX_SPEC_SIZE as u64 + 1)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

impl fmt::Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Spec").field("name", &self.source.name).finish_non_exhaustive()
    }
}
