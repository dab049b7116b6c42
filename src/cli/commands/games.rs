//! The `games` command.

use std::fmt::Write;

use serde_json::json;

use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::erased::Listing;
use crate::{Options, text};

pub(crate) fn run(registry: &Registry, context: &Context) -> Result<(), Error> {
    let games = registry.0.iter().map(|game| game.entry.build(Options::default(), None));
    let listings = games.map(|game| game.map(|game| game.listing())).collect::<Result<Vec<_>, _>>()?;
    context.print(&json!({ "games": listings }), text::joined(listings.iter().map(describe), "\n"))
}

fn describe(game: &Listing) -> String {
    let mut page = game.name.to_owned();
    game.aliases.iter().for_each(|alias| page += &format!(", or {alias}"));
    let mut column = usize::MAX / 2;
    for word in game.about.split(' ') {
        let gap = if column + word.len() > 88 { "\n  " } else { " " };
        column = word.len() + if gap == " " { column + 1 } else { 2 };
        page.extend([gap, word]);
    }
    page += "\n  Options:\n";
    for option in &game.options.0 {
        let _ = writeln!(page, "    {:22}{}", format!("{}={}", option.key, option.value), option.allowed());
    }
    page += "  Players:\n";
    for player in &game.players {
        let _ = writeln!(page, "    {:21} {}", player.spec, player.about);
    }
    page
}
