//! Specs and inputs by the names that the command line gives them: a path, `-`, or `@NAME`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::console::Console;
use crate::api::{BuiltIn, Error, Input, nearest};

pub(super) const STANDARD_INPUT: &str = "-";

/// As [`open`], but `@NAME` is a built-in spec.
pub(super) fn open_spec(path: &Path, console: &'static Console) -> Result<Input<'static>, Error> {
    if let Some(name) = path.to_str().filter(|name| name.starts_with('@') && !path.exists()) {
        return Ok(BuiltIn::find(name)?.to_input());
    }
    open(path, "spec", console).map_err(|mistake| match BuiltIn::find(&path.to_string_lossy()) {
        Ok(spec) => mistake.help(format!("for the built-in spec, write `@{}`", spec.name())),
        Err(_) => mistake,
    })
}

/// Opens a file, or standard input. `what` it holds is for the prompt on a terminal.
pub(super) fn open(path: &Path, what: &'static str, console: &'static Console) -> Result<Input<'static>, Error> {
    if path == STANDARD_INPUT {
        return Ok(match io::stdin().is_terminal() {
            // A terminal gives UTF-8. Saying so spares the decoder its wait for three bytes, which a typed line may not have.
            true => {
                Input::reader("<stdin>", "\u{FEFF}".as_bytes().chain(Keyboard { console, prompt: Some(what) }), None)
            }
            false => Input::reader("<stdin>", io::stdin(), size_of_standard_input()),
        });
    }
    let cannot = |error| failure("read", path, &error);
    let file = File::open(path).map_err(cannot)?;
    let metadata = file.metadata().map_err(cannot)?;
    if metadata.is_dir() {
        return Err(cannot(io::ErrorKind::IsADirectory.into()));
    }
    Ok(Input::reader(&path.display().to_string(), file, metadata.is_file().then_some(metadata.len())))
}

fn size_of_standard_input() -> Option<u64> {
    fs::metadata("/dev/stdin").ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len())
}

/// Standard input on a terminal.
struct Keyboard {
    console: &'static Console,
    prompt: Option<&'static str>,
}

impl Read for Keyboard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(what) = self.prompt.take() {
            let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            self.console.note(&format!("reading the {what} from the terminal; end it with {end}"));
        }
        self.console.watch.typing.store(true, Relaxed);
        let read = io::stdin().read(buffer);
        self.console.watch.typing.store(false, Relaxed);
        read
    }
}

/// The files in and below a folder that are wanted, in order. Links to folders are not followed.
pub(super) fn below(folder: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Error> {
    let (mut files, cannot) = (Vec::new(), |error| failure("read", folder, &error));
    for entry in fs::read_dir(folder).map_err(cannot)? {
        let entry = entry.map_err(cannot)?;
        let path = entry.path();
        if entry.file_type().map_err(cannot)?.is_dir() {
            files.extend(below(&path, is_wanted)?);
        } else if is_wanted(&path) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// Writes a file, and makes the folders that it needs.
pub(super) fn write(path: &Path, content: &[u8]) -> Result<(), Error> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.and_then(|()| fs::write(path, content)).map_err(|error| failure("write", path, &error))
}

/// The report for a file that cannot be read or written, as `verb` says.
pub(super) fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    };
    let mistake = Error::file(format!("cannot {verb} `{}`: {cause}", path.display()));
    match similar_file(path).filter(|_| verb == "read" && error.kind() == io::ErrorKind::NotFound) {
        Some(meant) => mistake.help(format!("did you mean `{}`?", meant.display())),
        None if verb == "read" && path.to_string_lossy().contains('=') => {
            mistake.help(format!("to replace a `param`, write `--set {}`", path.display()))
        }
        None => mistake,
    }
}

fn similar_file(path: &Path) -> Option<PathBuf> {
    let (wanted, folder) = (path.file_name()?.to_str()?, Path::new(".").join(path.parent()?));
    let entries = fs::read_dir(folder).ok()?.take(10_000);
    let names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    let with_extension =
        names.iter().map(String::as_str).find(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted));
    Some(path.with_file_name(with_extension.or_else(|| nearest(wanted, names.iter().map(String::as_str)))?))
}
