//! The examples of every spec in the repository and its manual, on the default engine and on each that accepts them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use ways::{ENGINES, Options, Spec};

use crate::support::{files_below, repository};

/// A comment above an example that only a release build answers quickly.
const LARGE: &str = "# large";

/// What is wrong with the examples of one spec.
fn faults(name: &str, text: &str, may_warn: bool) -> Vec<String> {
    let spec = match Spec::parse(name, text) {
        Ok(spec) if spec.examples().is_empty() => return vec![format!("{name} has no example")],
        Ok(spec) => spec,
        Err(error) => return vec![error.to_string()],
    };
    let mut faults = Vec::new();
    for example in spec.examples() {
        if text.lines().take(example.line() - 1).last() == Some(LARGE) {
            continue;
        }
        // A forced engine may decline, or be far too slow.
        let forced = |&engine| (engine, Options::new().engine(engine).timeout(Duration::from_millis(150)));
        let default = ("default", Options::new().timeout(Duration::from_secs(120)));
        for (engine, options) in ENGINES.iter().map(forced).chain([default]) {
            let fault = match spec.run_example(&example, &options) {
                Ok(answer) if !answer.to_string().split_whitespace().eq(example.expected().split_whitespace()) => {
                    format!("gives {:?}, not {:?}", answer.to_string(), example.expected())
                }
                Ok(answer) if !may_warn && !answer.warnings().is_empty() => {
                    format!("warns of {}", answer.warnings()[0].code())
                }
                Err(error) if !error.is_limit() || engine == "default" => format!("fails:\n{error}"),
                _ => continue,
            };
            faults.push(format!("{name}:{} on the {engine} engine {fault}", example.line()));
        }
    }
    faults
}

fn name_of(path: &Path) -> String {
    path.strip_prefix(repository("")).unwrap().display().to_string()
}

fn check_folder(folder: &str, may_warn: bool) {
    let paths = files_below(folder, &["ways", "toml"]);
    let check = |path: &Path| faults(&name_of(path), &fs::read_to_string(path).unwrap(), may_warn);
    let faults: Vec<String> = paths.iter().flat_map(|path| check(path)).collect();
    assert!(!paths.is_empty() && faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn conformance() {
    check_folder("tests/conformance", true);
}

#[test]
fn judge_problems() {
    check_folder("specs/judge", false);
}

#[test]
fn oeis_sequences() {
    check_folder("specs/oeis", false);
}

/// Every block fenced as `ways` or `toml` is a whole spec with an example.
#[test]
fn specs_in_the_manual() {
    let mut pages = files_below("docs", &["md"]);
    pages.extend(Some(repository("README.md")).filter(|readme| readme.exists()));
    let (mut shown, mut found) = (0, Vec::new());
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        for (number, block) in text.split("\n```").skip(1).step_by(2).enumerate() {
            if let Some((language @ ("ways" | "toml"), spec)) = block.split_once('\n') {
                shown += 1;
                found.extend(faults(&format!("{}, block {}.{language}", name_of(&page), number + 1), spec, false));
            }
        }
    }
    assert!(shown > 0 && found.is_empty(), "\n{}", found.join("\n"));
}
