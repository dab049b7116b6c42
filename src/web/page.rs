//! The files of the page, which are built into the program.

macro_rules! page_files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),*] };
}

/// Each by its address.
pub(super) const FILES: &[(&str, &str)] = &page_files![
    "style.css",
    "icon.svg",
    "address.js",
    "api.js",
    "app.js",
    "company.js",
    "controls.js",
    "dom.js",
    "figures.js",
    "games.js",
    "hints.js",
    "home.js",
    "input.js",
    "invitations.js",
    "open-games.js",
    "options.js",
    "picture.js",
    "replay.js",
    "report.js",
    "stage.js",
    "standings.js",
    "table.js"
];

pub(super) const INDEX: &str = include_str!("page/index.html");
