//! Promises about the source and the docs that the compiler cannot keep.

use std::fs;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

/// Each source file's top-level module, and its code without comments.
fn sources() -> Vec<(String, PathBuf, String)> {
    let source = |path: PathBuf| {
        let module = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs").to_owned();
        let text = fs::read_to_string(&path).unwrap();
        (
            module,
            path,
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
        )
    };
    files(Path::new("src"))
        .into_iter()
        .map(source)
        .filter(|(module, ..)| !["lib", "main"].contains(&module.as_str()))
        .collect()
}

#[test]
fn imports_point_down_the_layers() {
    let layers = ["analysis", "players", "erased", "laws", "games", "arena", "web", "cli", "builtin"];
    for (module, path, code) in sources() {
        let above = layers.iter().position(|layer| *layer == module).map_or(0, |layer| layer + 1);
        let grouped: String =
            code.split("crate::{").skip(1).filter_map(|rest| rest.split(';').next()).collect();
        for layer in &layers[above..] {
            let is_grouped =
                grouped.split(|c: char| !c.is_alphanumeric() && c != '_').any(|name| name == *layer);
            assert!(
                !code.contains(&format!("crate::{layer}")) && !is_grouped,
                "{} imports {layer}",
                path.display()
            );
        }
    }
}

#[test]
fn generic_code_names_no_game() {
    for (_, path, code) in
        sources().into_iter().filter(|(module, ..)| module != "games" && module != "builtin")
    {
        for name in ["pig", "tsuro", "twenty", "circuit", "liar"] {
            assert!(!code.to_lowercase().contains(name), "{} names {name}", path.display());
        }
    }
}

#[test]
fn the_tutorial_shows_only_code_that_is_compiled_and_all_of_its_first_game() {
    let read = |path| fs::read_to_string(path).unwrap().replace('\r', "");
    let (tutorial, summit) = (read("docs/new-game.md"), read("examples/summit.rs"));
    let compiled = [summit.clone(), read("examples/duel.rs"), read("fuzz/fuzz_targets/pig.rs")].concat();
    let pages = tutorial + &read("docs/testing.md");
    let blocks: Vec<_> =
        pages.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    blocks.iter().for_each(|block| assert!(compiled.contains(block), "this is in no example:\n{block}"));
    // Summit's last test is in the page on testing.
    let program = summit.split_once("\n\n").unwrap().1.rsplit_once("#[test]").unwrap().0;
    assert!(blocks.join("\n").starts_with(program));
}
