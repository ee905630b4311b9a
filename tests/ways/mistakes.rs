//! The mistakes in `tests/mistakes/`: what each report must hold, and a snapshot of its wording.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;

use crate::support::{Folder, Run, repository};

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

/// The head of `cases.toml` says what each key means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    format: Option<String>,
    spec: String,
    input: Option<String>,
    #[serde(default)]
    args: Vec<String>,
    exit: i32,
    #[serde(default)]
    at: Vec<String>,
    #[serde(default)]
    says: Vec<String>,
    prints: Option<String>,
    warns: Option<BTreeSet<String>>,
}

impl Case {
    fn run(&self) -> Run {
        let spec = format!("spec.{}", self.format.as_deref().unwrap_or("ways"));
        let (mut folder, mut arguments) = (Folder::new().with(&spec, &self.spec), vec!["run", &spec]);
        if let Some(input) = &self.input {
            folder = folder.with("input.txt", input);
            arguments.push("input.txt");
        }
        arguments.extend(self.args.iter().map(String::as_str));
        folder.ways(&arguments)
    }

    fn check(&self, run: &Run) {
        let context = format!("{}:\n{}", self.name, run.stderr);
        assert_eq!(run.status, Some(self.exit), "{context}");
        assert_eq!(run.stdout, self.prints.as_ref().map_or(String::new(), |line| format!("{line}\n")), "{context}");
        let mut wording = run.stderr.to_lowercase();
        if let Some(warnings) = &self.warns {
            assert_eq!(&codes(&run.stderr), warnings, "{context}");
            assert_eq!(run.stderr.is_empty(), warnings.is_empty(), "{context}");
            wording = warnings.iter().fold(wording, |wording, code| wording.replace(&format!("ways::{code}"), ""));
        }
        let shown = lines_shown(&run.stderr);
        for line in &self.at {
            assert!(shown.contains(line), "does not point at {line}; {context}");
        }
        for word in &self.says {
            assert!(wording.contains(word), "does not say {word}; {context}");
        }
    }
}

fn codes(report: &str) -> BTreeSet<String> {
    let code = |rest: &str| rest.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
    report.split("ways::").skip(1).map(code).collect()
}

/// The lines that a report quotes, each as `spec:LINE` or `input:LINE`.
fn lines_shown(report: &str) -> BTreeSet<String> {
    let (mut source, mut shown) = ("", BTreeSet::new());
    for line in report.lines() {
        match line.split_once(['│', '|']).and_then(|(gutter, _)| gutter.trim().parse::<usize>().ok()) {
            Some(number) => drop(shown.insert(format!("{source}:{number}"))),
            None => {
                source =
                    ["spec", "input"].into_iter().find(|name| line.contains(&format!("[{name}."))).unwrap_or(source)
            }
        }
    }
    shown
}

fn check_cases(file: &str) {
    let folder = repository("tests/mistakes");
    let cases: Cases = toml::from_str(&fs::read_to_string(folder.join(file)).unwrap()).unwrap();
    assert!(!cases.case.is_empty(), "{file} holds no case");

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(folder.join("reports"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();

    for case in cases.case {
        let run = case.run();
        case.check(&run);
        if run.stderr.is_empty() {
            let snapshot = folder.join("reports").join(format!("{}.snap", case.name));
            assert!(!snapshot.exists(), "{} has a snapshot, but gives no report", case.name);
        } else {
            insta::assert_snapshot!(case.name, run.stderr);
        }
    }
}

#[test]
fn common_mistakes_are_explained() {
    check_cases("cases.toml");
}

#[test]
fn mistakes_in_whole_problems_are_explained() {
    check_cases("problems.toml");
}

#[test]
fn mistakes_with_functions_results_and_walkers_are_explained() {
    check_cases("values.toml");
}
