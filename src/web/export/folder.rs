//! The files of an exported site.
//!
//! From a disk, a browser loads neither modules nor JSON. So the modules go into the page as `data:` addresses, and each
//! of the server's answers becomes a plain script.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

use crate::arena::in_path;
use crate::web::page;

/// The element that lists the answers. It also marks a folder as an earlier export.
const LIST: &str = r#"<script type="application/json" id="exported">"#;
const ENTRY: &str = r#"<script type="module" src="app.js"></script>"#;
const ANSWERS: &str = "answers";

pub(super) struct Folder {
    path: PathBuf,
    /// By the address of each request, the number of its file.
    answers: BTreeMap<String, usize>,
}

impl Folder {
    /// Refuses a folder whose files could be lost, and one that holds a file which must not be published with it.
    pub(super) fn check<'a>(path: &Path, mut private: impl Iterator<Item = &'a PathBuf>) -> io::Result<()> {
        let is_empty = fs::read_dir(path).map_or(true, |mut entries| entries.next().is_none());
        let is_export = fs::read_to_string(path.join("index.html")).is_ok_and(|page| page.contains(LIST));
        let is_inside = |file: &&PathBuf| {
            file.canonicalize().is_ok_and(|file| path.canonicalize().is_ok_and(|path| file.starts_with(path)))
        };
        let problem = match private.find(is_inside) {
            Some(file) => {
                format!("it holds {}, which must stay private; name another folder", file.display())
            }
            None if !is_empty && !is_export => {
                "it is neither empty nor an earlier export; name a new folder".into()
            }
            None => return Ok(()),
        };
        Err(in_path(path, problem))
    }

    /// An earlier export's answers are removed, since they may have names that are now to be hidden.
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let (folder, answers) = (Self { path: path.into(), answers: BTreeMap::new() }, path.join(ANSWERS));
        let cleared = if answers.exists() { fs::remove_dir_all(&answers) } else { Ok(()) };
        cleared.and_then(|()| fs::create_dir_all(&answers)).map_err(|error| folder.blame(&error))?;
        // If this export is stopped, the folder is still known for one.
        folder.write("index.html", LIST).map(|()| folder)
    }

    pub(super) fn answer(&mut self, address: &str, json: Vec<u8>) -> io::Result<()> {
        let (number, json) = (self.answers.len(), Value::from(String::from_utf8_lossy(&json)));
        self.answers.insert(address.into(), number);
        self.write(
            &format!("{ANSWERS}/{number}.js"),
            &format!("document.currentScript.dataset.json = {json};\n"),
        )
    }

    /// Writes the page itself, with each game's name and script.
    pub(super) fn finish<'a>(self, scenes: impl Iterator<Item = (&'a str, &'a str)>) -> io::Result<()> {
        // A module at a `data:` address has no folder, so the others are imported by their bare names.
        let module = |source: &str| {
            let source = source.replace("from \"./", "from \"").replace("import(`./", "import(`");
            format!("data:text/javascript;charset=utf-8,{}", percent_encoded(&source))
        };
        let scenes =
            scenes.map(|(game, script)| (format!("scenes/{}", percent_encoded(game)), module(script)));
        let mut imports = BTreeMap::from_iter(scenes);
        for (address, content) in page::FILES {
            match &address[1..] {
                name if name.ends_with(".js") => _ = imports.insert(name.into(), module(content)),
                name => self.write(name, content)?,
            }
        }
        let (answers, imports) =
            (json!(self.answers).to_string().replace('<', "\\u003c"), json!({ "imports": imports }));
        let scripts = format!(
            "{LIST}{answers}</script>\n<script type=\"importmap\">{imports}</script>\n<script type=\"module\">import \"app.js\";</script>"
        );
        self.write("index.html", &page::INDEX.replace(ENTRY, &scripts))
    }

    fn write(&self, name: &str, content: &str) -> io::Result<()> {
        fs::write(self.path.join(name), content).map_err(|error| self.blame(&error))
    }

    fn blame(&self, error: &io::Error) -> io::Error {
        in_path(&self.path, error)
    }
}

/// As JavaScript's `encodeURIComponent`.
fn percent_encoded(text: &str) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte);
    text.bytes()
        .map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}
