//! Finds a judge's cases: inputs with their answers beside them, or in folders called `in` and `out`.

use std::path::{self, Path, PathBuf};

use super::{Console, files};
use crate::api::{Error, Input};

/// The input of each case in and below a folder, in order.
pub(super) fn inputs(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    files::below(folder, &|path| {
        let is_an_answer = files::has_extension(path, &["ans", "out"]);
        files::has_extension(path, &["in"]) || !is_an_answer && answers_in_out(path).iter().any(|it| it.is_file())
    })
}

/// `NAME.ans` comes first, since where there are both, `NAME.out` is what some program once printed.
fn answers_beside(path: &Path) -> [PathBuf; 2] {
    ["ans", "out"].map(|extension| path.with_extension(extension))
}

/// Where the answer may be if the input is in a folder `in`.
fn answers_in_out(input: &Path) -> Vec<PathBuf> {
    let twin = || {
        let input = path::absolute(input).ok()?;
        Some(input.parent().filter(|folder| folder.ends_with("in"))?.with_file_name("out").join(input.file_name()?))
    };
    let is_hidden = |twin: &PathBuf| twin.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    twin()
        .filter(|twin| !is_hidden(twin))
        .map_or(Vec::new(), |twin| answers_beside(&twin).into_iter().chain([twin]).collect())
}

/// An input, and its answer.
pub(super) fn open(path: &Path, console: &'static Console) -> Result<(Input<'static>, String), Error> {
    let answers = [answers_beside(path).to_vec(), answers_in_out(path)].concat();
    let Some(answer) = answers.iter().find(|answer| answer.is_file()) else {
        let help = format!("add `{}` or `{}`", answers[0].display(), answers[1].display());
        return Err(Error::file(format!("`{}` has no answer beside it", path.display())).help(help));
    };
    let expected = files::open(answer, "answer", console)?.into_text()?;
    Ok((files::open(path, "input", console)?, expected))
}
