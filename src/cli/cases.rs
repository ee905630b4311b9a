//! Finds a judge's cases: inputs with their answers beside them, or in folders called `in` and `out`.

use std::path::{Path, PathBuf};

use super::{Console, files};
use crate::api::{Error, Input};

/// The input of each case in and below a folder, in order.
pub(super) fn inputs(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    files::below(folder, &|path| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        files::has_extension(path, &["in"])
            || out_folder(path).is_some() && !is_hidden && !files::has_extension(path, &["ans", "out"])
    })
}

/// The folder `out` beside the folder `in` that holds this file.
fn out_folder(input: &Path) -> Option<PathBuf> {
    input.parent().filter(|folder| folder.ends_with("in")).map(|folder| folder.with_file_name("out"))
}

/// An input, and its answer.
pub(super) fn open(path: &Path, console: &'static Console) -> Result<(Input<'static>, String), Error> {
    // `NAME.ans` comes first, since where there are both, `NAME.out` is what some program once printed.
    let beside = |path: &Path| ["ans", "out"].map(|extension| path.with_extension(extension));
    let mut answers = Vec::new();
    if let Some(twin) = out_folder(path).zip(path.file_name()).map(|(folder, name)| folder.join(name)) {
        answers.extend(beside(&twin));
        answers.push(twin);
    }
    answers.extend(beside(path));

    let Some(answer) = answers.iter().find(|answer| answer.is_file()) else {
        let help = format!("add `{}` or `{}`", answers[0].display(), answers[1].display());
        return Err(Error::file(format!("`{}` has no answer beside it", path.display())).help(help));
    };
    let expected = files::open(answer, "answer", console)?.into_text()?;
    Ok((files::open(path, "input", console)?, expected))
}
