//! What tells a judge how to run the problem: `problem.yaml`, and the input validator.

use serde_json::Value;

use super::{PackageFile, Problem};
use crate::syntax::Form;

const VALIDATOR: &str = "input_validators/ways";

const BUILD: &str = r#"#!/bin/sh
# There is nothing to build, but the validator needs the `ways` command.
command -v "${WAYS:-ways}" >/dev/null && exit 0
echo 'Put `ways` on the PATH, or its path in the variable WAYS.' >&2
exit 1
"#;

pub(super) fn files(problem: &Problem<'_>) -> Vec<PackageFile> {
    let spec = if Form::of_file(&problem.spec.name) == Form::Toml { "spec.toml" } else { "spec.ways" };
    let script =
        |name, text: &str| PackageFile { is_executable: true, ..PackageFile::new(format!("{VALIDATOR}/{name}"), text) };
    vec![
        PackageFile::new("problem.yaml", configuration(problem)),
        PackageFile::new(format!("{VALIDATOR}/{spec}"), problem.spec.text.as_str()),
        script("build", BUILD),
        script("run", &run_script(spec, problem)),
    ]
}

fn configuration(problem: &Problem<'_>) -> String {
    // A string of JSON is one of YAML too.
    let name = Value::from(problem.title());
    let tolerance = problem.tolerance.map(|tolerance| format!(" float_tolerance {tolerance:e}")).unwrap_or_default();
    format!(
        "# Add `author`, `source` and `license` before you publish the problem.\n\
         name: {name}\n\
         validation: default\n\
         validator_flags: case_sensitive{tolerance}\n"
    )
}

fn run_script(spec: &str, problem: &Problem<'_>) -> String {
    let quoted = |option: &str, value: &str| format!(" --{option}='{}'", value.replace('\'', r"'\''"));
    let settings = problem.settings.iter().map(|setting| quoted("set", setting));
    let options: String = settings.chain(problem.condition.map(|condition| quoted("where", condition))).collect();
    format!(
        r#"#!/bin/sh
# The format wants the status 42 for a valid input, and 43 for one that is not.
"${{WAYS:-ways}}" check --strict --quiet{options} "$(dirname "$0")/{spec}" --input - && exit 42
exit 43
"#
    )
}
