//! The imports go one way, and engines stand side by side.

use std::fs;
use std::path::Path;

use crate::support::{files_below, repository};

/// From the bottom up: a folder may import only from those before it.
const LAYERS: [&str; 12] =
    ["diagnostic", "host", "number", "expr", "syntax", "check", "bind", "plan", "engine", "solve", "tools", "api"];

/// The first name of each path in the text that begins with `prefix`, those of a group in braces included.
fn names_after(prefix: &str, text: &str) -> Vec<String> {
    let name = |path: &str| path.trim_start().chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
    let mut names = Vec::new();
    for rest in text.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(group) => names.extend(group.split(';').next().unwrap().split(',').map(name)),
            None => names.push(name(rest)),
        }
    }
    names
}

/// The code of a file, without its comments and its unit tests, which may use any stage.
fn code(file: &Path) -> String {
    if file.iter().rev().take(2).any(|part| part == "tests" || part == "tests.rs") {
        return String::new();
    }
    let text = fs::read_to_string(file).unwrap();
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn imports(folder: &str, prefix: &str) -> Vec<(String, String)> {
    let files = files_below(format!("src/{folder}"), &["rs"]);
    assert!(!files.is_empty(), "{folder}");
    let of_file = |file: &Path| {
        let name = file.display().to_string();
        names_after(prefix, &code(file)).into_iter().map(move |import| (name.clone(), import))
    };
    files.iter().flat_map(|file| of_file(file)).collect()
}

#[test]
fn a_folder_imports_only_from_those_below_it() {
    for (place, layer) in LAYERS.iter().enumerate() {
        for (file, import) in imports(layer, "crate::") {
            assert!(LAYERS[..=place].contains(&import.as_str()), "{file} imports `{import}`");
        }
    }
}

#[test]
fn the_command_and_the_language_server_use_only_the_public_api() {
    for (folder, allowed) in [("cli", &["api", "lsp"][..]), ("lsp", &["api"])] {
        let imports = imports(folder, "crate::");
        assert!(imports.len() > 5);
        for (file, import) in imports {
            assert!(allowed.contains(&import.as_str()), "{file} imports `{import}`");
        }
    }
}

#[test]
fn no_engine_or_tool_imports_another_engine() {
    let mut checked = 0;
    for file in files_below("src/engine", &["rs"]).into_iter().chain(files_below("src/tools", &["rs"])) {
        let below_src: Vec<_> = file
            .strip_prefix(repository("src"))
            .unwrap()
            .with_extension("")
            .iter()
            .map(|part| part.to_owned())
            .collect();
        let parts: Vec<_> = below_src.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        let text = code(&file);

        let mut imported = names_after("engine::", &text);
        if parts[0] == "engine" && parts.len() > 1 {
            imported.extend(names_after(&format!("use {}", "super::".repeat(parts.len() - 1)), &text));
        }
        for engine in imported.iter().filter(|name| ways::ENGINES.contains(&name.as_str())) {
            assert_eq!(Some(&engine.as_str()), parts.get(1), "{} imports `{engine}`", file.display());
        }
        checked += 1;
    }
    assert!(checked > ways::ENGINES.len());
}
