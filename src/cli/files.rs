//! Specs and inputs by the names that the command line gives them: a path, `-`, or `@NAME`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::built_in::BuiltIn;
use super::console::Console;
use crate::bind::Input;
use crate::diagnostic::{Code, Diagnostic, Fallible, nearest};
use crate::syntax::{MAX_SPEC_SIZE, check_size};

pub(super) const STANDARD_INPUT: &str = "-";

/// The name and bytes of a spec.
pub(super) fn read_spec(path: &Path, console: &'static Console) -> Fallible<(String, Vec<u8>)> {
    if let Some(name) = path.to_str().filter(|name| name.starts_with('@') && !path.exists()) {
        let spec = BuiltIn::find(name)?;
        return Ok((format!("@{}", spec.file), spec.text.into()));
    }
    let Input { name, bytes: source, size } =
        open(path, "spec", console).map_err(|mistake| match BuiltIn::find(&path.to_string_lossy()) {
            Ok(spec) => mistake.help(format!("for the built-in spec, write `@{}`", spec.name())),
            Err(_) => mistake,
        })?;
    check_size(size.unwrap_or(0))?;
    let mut bytes = Vec::with_capacity(size.unwrap_or(0) as usize);
    source.take(MAX_SPEC_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(|error| failure("read", path, &error))?;
    check_size(bytes.len() as u64)?;
    Ok((name, bytes))
}

/// Opens a file, or standard input. `what` it holds is for the prompt on a terminal.
pub(super) fn open(path: &Path, what: &'static str, console: &'static Console) -> Fallible<Input<'static>> {
    if path == STANDARD_INPUT {
        let name = "<stdin>".to_owned();
        return Ok(match io::stdin().is_terminal() {
            true => Input { name, bytes: Box::new(Keyboard { console, prompt: Some(what) }), size: None },
            false => Input { name, bytes: Box::new(io::stdin()), size: size_of_standard_input() },
        });
    }
    let cannot = |error| failure("read", path, &error);
    let file = File::open(path).map_err(cannot)?;
    let metadata = file.metadata().map_err(cannot)?;
    if metadata.is_dir() {
        return Err(cannot(io::ErrorKind::IsADirectory.into()));
    }
    Ok(Input {
        name: path.display().to_string(),
        bytes: Box::new(file),
        size: metadata.is_file().then_some(metadata.len()),
    })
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

/// The files in and below a folder that have one of these extensions, in order. Links to folders are not followed.
pub(super) fn below(folder: &Path, extensions: &[&str]) -> Fallible<Vec<PathBuf>> {
    let (mut files, cannot) = (Vec::new(), |error| failure("read", folder, &error));
    for entry in fs::read_dir(folder).map_err(cannot)? {
        let entry = entry.map_err(cannot)?;
        let path = entry.path();
        if entry.file_type().map_err(cannot)?.is_dir() {
            files.extend(below(&path, extensions)?);
        } else if path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted)) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The report for a file that cannot be read or written, as `verb` says.
pub(super) fn failure(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::PermissionDenied => "permission is denied".to_owned(),
        _ => error.to_string(),
    };
    let mistake = Diagnostic::new(Code::File, format!("cannot {verb} `{}`: {cause}", path.display()));
    match similar_file(path).filter(|_| verb == "read" && error.kind() == io::ErrorKind::NotFound) {
        Some(meant) => mistake.help(format!("did you mean `{}`?", meant.display())),
        None if path.to_string_lossy().contains('=') => {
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
