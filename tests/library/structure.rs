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
    let layers =
        ["analysis", "players", "erased", "narration", "laws", "games", "arena", "web", "cli", "builtin"];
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
fn a_layers_folders_import_in_one_direction() {
    for (module, path, code) in sources() {
        let folders: &[_] = match &*module {
            "analysis" => &["listing", "search", "solvers", "simulation", "reports", "learning"],
            "arena" => &["protocol", "journal", "standings", "host", "tournament"],
            _ => continue,
        };
        let Some(own) = folders.iter().position(|folder| path.iter().nth(2).unwrap() == *folder) else {
            continue;
        };
        for folder in &folders[own + 1..] {
            assert!(!code.contains(&format!("{folder}::")), "{} imports {folder}", path.display());
        }
    }
}

/// The fragment by which a link names each heading of a page.
fn anchors(page: &str) -> Vec<String> {
    let headings = page
        .lines()
        .filter_map(|line| line.strip_prefix('#'))
        .map(|line| line.trim_start_matches('#').trim());
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    headings
        .map(|heading| String::from_iter(heading.chars().filter(is_kept)).to_lowercase().replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_in_the_manual_leads_somewhere_and_every_page_is_linked_from_the_readme() {
    let mut pages = files(Path::new("docs"));
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    let readme = fs::read_to_string("README.md").unwrap();
    for page in &pages {
        assert!(
            readme.contains(&page.to_str().unwrap().replace('\\', "/")),
            "{} is not linked",
            page.display()
        );
    }
    for page in pages.into_iter().chain(["README.md", "CHANGELOG.md"].map(PathBuf::from)) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("```").step_by(2).flat_map(|prose| prose.split("](").skip(1)) {
            let link = link.split(')').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).contains(&anchor.into());
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{}: {link}", page.display());
        }
    }
    for path in files(Path::new("src")) {
        for rest in fs::read_to_string(&path).unwrap().split("`docs/").skip(1) {
            let page = Path::new("docs").join(rest.split('`').next().unwrap());
            assert!(page.exists(), "{} names {}", path.display(), page.display());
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
fn the_guide_to_large_games_quotes_its_example() {
    let code = |path| fs::read_to_string(path).unwrap().replace([' ', '\r', '\n', ','], "");
    let (guide, example) = (code("docs/guides/large-games.md"), code("examples/ur.rs"));
    let blocks =
        Vec::from_iter(guide.split("```rustignore").skip(1).map(|rest| rest.split("```").next().unwrap()));
    assert!(blocks.len() == 2 && blocks.iter().all(|block| example.contains(block)), "{blocks:?}");
}

#[test]
fn the_tutorial_shows_only_code_that_is_compiled_and_all_of_its_first_game() {
    let read = |path| fs::read_to_string(path).unwrap().replace('\r', "");
    let (tutorial, summit) = (read("docs/tutorials/new-game.md"), read("examples/summit.rs"));
    let compiled = [summit.clone(), read("examples/duel.rs"), read("fuzz/fuzz_targets/pig.rs")].concat();
    let pages = tutorial + &read("docs/guides/testing.md");
    let blocks: Vec<_> =
        pages.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    blocks.iter().for_each(|block| assert!(compiled.contains(block), "this is in no example:\n{block}"));
    // Summit's last test is in the page on testing.
    let program = summit.split_once("\n\n").unwrap().1.rsplit_once("#[test]").unwrap().0;
    assert!(blocks.join("\n").starts_with(program));
}
