//! Turns a program's source into a command that runs it, by the extension of its file.

use std::ffi::OsString;
use std::path::{self, Path};
use std::process::{Command, Stdio};

use super::files;
use crate::api::{Error, printable};

/// The extensions of a language, and the command that takes such a file.
type Language = (&'static [&'static str], &'static [&'static str]);

const COMPILED: [Language; 3] = [
    (&["cc", "cpp", "cxx", "c++", "C"], &["g++", "-O2", "-std=gnu++20"]),
    (&["c"], &["gcc", "-O2", "-Wl,--no-as-needed", "-lm"]),
    (&["rs"], &["rustc", "-O", "--edition=2021", "--crate-name=program"]),
];
const INTERPRETED: [Language; 3] = [(&["py", "py3"], &["python3"]), (&["java"], &["java"]), (&["js"], &["node"])];

/// A compiled program is written to `binary`. A file of any other language is run as it is.
pub(super) fn command(source: &Path, binary: &Path) -> Result<Vec<OsString>, Error> {
    // An absolute path is never taken for an option, or looked up as a command.
    let path = path::absolute(source).map_err(|error| files::failure("read", source, &error))?;
    let extension = source.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let find = |languages: &[Language]| Some(languages.iter().find(|(known, _)| known.contains(&extension))?.1);

    let Some([compiler, options @ ..]) = find(&COMPILED) else {
        let interpreter = find(&INTERPRETED).unwrap_or_default().iter().map(OsString::from);
        return Ok(interpreter.chain([path.into()]).collect());
    };
    let compiled = Command::new(compiler).args(options).arg(path).arg("-o").arg(binary).stdin(Stdio::null()).output();
    let cannot = |why| Error::file(format!("cannot compile `{}` with `{compiler}`{why}", source.display()));
    match compiled {
        Ok(output) if output.status.success() => Ok(vec![binary.into()]),
        Ok(output) => Err(cannot(String::new()).help(printable(String::from_utf8_lossy(&output.stderr).trim(), 1500))),
        Err(why) => Err(cannot(format!(": {why}"))),
    }
}
