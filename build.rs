//! Lists every spec below `specs/`, so that the binary carries them for `ways example` and `@NAME`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=specs");
    let mut specs = Vec::new();
    gather(Path::new("specs"), &mut specs)?;
    specs.sort();
    let entry = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default();
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),\n")
    };
    let table = format!("&[\n{}]", specs.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("specs.rs"), table)
}

fn gather(folder: &Path, specs: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            gather(&path, specs)?;
        } else if path.extension().is_some_and(|extension| extension == "ways" || extension == "toml") {
            specs.push(path);
        }
    }
    Ok(())
}
