//! The `games` command.

use serde_json::json;

use crate::cli::registry::Registry;
use crate::cli::{Context, Error};
use crate::erased::AnyGame;
use crate::players::{PlayerListing, Solutions};
use crate::{Options, text};

pub(crate) fn run(registry: &Registry, context: &Context) -> Result<(), Error> {
    let (mut listings, mut pages) = (Vec::new(), Vec::new());
    for registered in &registry.0 {
        let game = registered.entry.setup(Options::default(), None)?;
        let players = game.tools().players(&Solutions::new(1));
        listings.push(game.listing(&players));
        pages.push(describe(&game, &players));
    }
    context.print(&json!({ "games": listings }), pages.join("\n"))
}

fn describe(game: &AnyGame, players: &[PlayerListing]) -> String {
    let mut page = game.name().to_owned();
    game.meta().aliases.iter().for_each(|alias| page += &format!(", or {alias}"));
    let mut column = usize::MAX / 2;
    for word in game.meta().about.split(' ') {
        let gap = if column + word.len() > 88 { "\n  " } else { " " };
        column = word.len() + if gap == " " { column + 1 } else { 2 };
        page.extend([gap, word]);
    }
    let mut rows = vec![vec!["  Options:".into()]];
    for option in &game.settings().list {
        rows.push(vec![format!("    {}={}", option.key, option.value), option.allowed.clone()]);
    }
    rows.push(vec!["  Players:".into()]);
    rows.extend(players.iter().map(|player| vec![format!("    {}", player.spec), player.about.clone()]));
    page + "\n" + &text::table(&rows)
}
