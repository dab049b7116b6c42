//! Writing the page as static files, with the server's answers about the standings and some replays.

mod folder;
mod names;

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use axum::http::StatusCode;
use serde_json::json;

use super::error::HttpError;
use super::files::{Replayable, ServedFile, read_record};
use super::pool::Pool;
use super::results::{GameList, standings_json};
use super::{Site, replay};
use crate::Outcome;
use crate::arena::{Journals, Standings};
use crate::players::shown;
use folder::Folder;
use names::Names;

pub(crate) struct Export<'a> {
    pub(crate) folder: &'a Path,
    /// How many games each player is to have. That bounds the site's size.
    pub(crate) games: usize,
    /// If the names are to be replaced, the file that says whose each alias is.
    pub(crate) key: Option<PathBuf>,
}

/// What is published of one file.
struct Chosen {
    standings: Option<Standings>,
    games: Vec<Game>,
}

struct Game {
    id: u64,
    replayable: Replayable,
    outcome: Option<Outcome>,
}

impl Site {
    /// Gives the number of replays that it has written.
    pub(crate) fn export(&self, export: &Export) -> io::Result<usize> {
        let mut chosen =
            self.files.iter().map(|file| choose(file, export.games)).collect::<io::Result<Vec<_>>>()?;
        Folder::check(export.folder, self.files.iter().flat_map(ServedFile::paths))?;
        let all = BTreeSet::from_iter(chosen.iter_mut().flat_map(Chosen::names).map(|name| shown(name)));
        let names = export
            .key
            .as_ref()
            .map_or_else(|| Ok(Names::without_paths(&all)), |key| Names::aliases(&all, key))?;
        chosen.iter_mut().flat_map(Chosen::names).for_each(|name| *name = names.of(name));
        chosen.iter_mut().flat_map(|it| &mut it.standings).for_each(sort_level_players);

        let (mut folder, mut files, mut replays) = (Folder::create(export.folder)?, Vec::new(), 0);
        for (index, (file, chosen)) in self.files.iter().zip(chosen).enumerate() {
            let mut listing = file.listing();
            // A file is often named after a player.
            if export.key.is_some() {
                listing["name"] = (index + 1).to_string().into();
            }
            files.push(listing);
            replays += self.write(&mut folder, index, chosen)?;
        }
        folder.answer("site", json!({ "games": [], "files": files }).to_string().into())?;
        let scenes = self
            .games
            .iter()
            .map(|game| game.entry.meta())
            .filter_map(|it| Some((&*it.name, it.page.script?)));
        folder.finish(scenes).map(|()| replays)
    }

    fn write(
        &self,
        folder: &mut Folder,
        file: usize,
        Chosen { standings, games }: Chosen,
    ) -> io::Result<usize> {
        let mut written = Vec::new();
        for game @ Game { id, replayable: (record, scoring), .. } in &games {
            let entry = self.served_game(record.game()).map_err(failed)?.entry.clone().with_paths(true);
            match replay::to_json(&entry, record, *scoring) {
                Err(HttpError(StatusCode::PAYLOAD_TOO_LARGE, _)) if standings.is_some() => continue,
                json => folder.answer(&format!("files/{file}/replay?game={id}"), json.map_err(failed)?)?,
            }
            written.push(game);
        }
        for (row, only_fouls) in
            standings.iter().flat_map(|it| &it.players).flat_map(|row| [(row, false), (row, true)])
        {
            let mut list = GameList::new(row.name.clone(), only_fouls, [0, usize::MAX]);
            written
                .iter()
                .for_each(|game| list.offer(game.id, &game.replayable.0.body, game.outcome.as_ref()));
            folder.answer(
                &format!("files/{file}/games?player={}&fouls={only_fouls}&skip=0", row.name),
                list.to_json(),
            )?;
        }
        if standings.is_some() {
            folder.answer(
                &format!("files/{file}/standings?brief=true"),
                standings_json(standings, true).map_err(failed)?,
            )?;
        }
        Ok(written.len())
    }
}

/// Takes each game that has a player with fewer than `each` so far.
fn choose(file: &ServedFile, each: usize) -> io::Result<Chosen> {
    let pool = match file {
        ServedFile::Record(path) => {
            let game = Game { id: 1, replayable: (read_record(path).map_err(failed)?, None), outcome: None };
            return Ok(Chosen { standings: None, games: vec![game] });
        }
        ServedFile::Journal(path, _) => {
            &Pool::new(Journals { paths: vec![path.clone()], ..Journals::default() })
        }
        ServedFile::Pool(pool) => &**pool,
    };
    let (mut games, mut counts) = (Vec::new(), HashMap::<String, usize>::new());
    let standings = pool.read(&mut |id, counted| {
        let players = BTreeSet::from_iter(&counted.game.players);
        if players.iter().any(|name| counts.get(*name).copied().unwrap_or(0) < each) {
            players.into_iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);
            let replayable = (counted.record()?, Some(counted.settings.scoring()));
            games.push(Game { id, replayable, outcome: Some(counted.outcome) });
        }
        Ok(())
    });
    let not_begun =
        || io::Error::other(format!("{}: its tournament has not begun", file.paths()[0].display()));
    Ok(Chosen { standings: Some(standings.map_err(io::Error::other)?.ok_or_else(not_begun)?), games })
}

impl Chosen {
    /// Every place where it names a player.
    fn names(&mut self) -> impl Iterator<Item = &mut String> {
        let rows = self
            .standings
            .iter_mut()
            .flat_map(|it| it.players.iter_mut().map(|row| &mut row.name).chain(&mut it.replaced));
        rows.chain(self.games.iter_mut().flat_map(|game| &mut game.replayable.0.body.players))
    }
}

/// The order of the names that were replaced would tell whose an alias is.
fn sort_level_players(Standings { players, replaced, .. }: &mut Standings) {
    fn reorder<T: Clone>(items: &mut Vec<T>, order: &[usize]) {
        *items = order.iter().filter_map(|&index| items.get(index).cloned()).collect();
    }
    let mut order = Vec::from_iter(0..players.len());
    order.sort_by_key(|&index| (players[index].rank, players[index].problem.is_some(), &players[index].name));
    reorder(players, &order);
    for row in players {
        reorder(&mut row.head_to_head, &order);
        reorder(&mut row.pairings, &order);
    }
    replaced.sort();
}

fn failed(error: HttpError) -> io::Error {
    io::Error::other(error.1)
}
