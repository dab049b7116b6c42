//! Opening a table: a new one, a rematch, or one that was saved.

use std::sync::Arc;

use super::Site;
use super::error::HttpError;
use super::ids::Ids;
use super::open_table::OpenTable;
use super::role::Role;
use super::session::Session;
use super::settings::Settings;
use super::store::{Saved, damaged};
use crate::analysis::simulation::rotation::Rotation;
use crate::options::split_spec;
use crate::sync::lock;
use crate::teams::Teams;
use crate::{Record, Seat, Table};

const NO_SUCH_GAME: &str =
    "there is no such game; the link may be cut short, or the game may have been ended or have expired";

impl Site {
    pub(super) fn open_table(&self, settings: Settings) -> Result<Arc<OpenTable>, HttpError> {
        let (name, options) = split_spec(&settings.game);
        let (served, seed, stream) = (self.served_game(&name)?, self.dice_seed()?, self.tables.next_stream());
        let game = served.build(options, &settings.players)?;
        let session =
            Session::begin(Table::on_stream(game.clone(), seed, stream), &settings, &self.resources)?;
        let mut table = OpenTable::new(settings, Ids::new(session.roles())?, session);
        if let Some(store) = &self.store {
            store.prune();
            (table.file, table.digest) = (Some(store.claim(table.ids.first())?), served.digest(&game));
        }
        let table = Arc::new(table);
        let discard = |_: &_| table.file.iter().for_each(|file| file.delete());
        self.tables.add(&table).inspect_err(discard)?;
        table.start(OpenTable::after_change);
        Ok(table)
    }

    /// Opens a table at which each player has moved on by a seat, and gives the id there of each role here.
    pub(super) fn open_rematch(&self, table: &OpenTable, session: &Session) -> Result<Ids, HttpError> {
        let mut seating = Vec::from_iter(0..session.names.len());
        Rotation::new(seating.len(), &Teams::of(session.game()), 0).move_on(&mut seating);
        // A person who has left is not waited for, and may watch.
        let gone =
            Vec::from_iter(session.left.iter().copied().filter(|&seat| !session.machines.is_program(seat)));
        let player = |old: &Seat| match gone.contains(old) {
            true => format!("{}=random", session.names[*old]),
            false => table.settings.players[*old].clone(),
        };
        let players = seating.iter().map(player).collect();
        let next = self.open_table(Settings { players, ..table.settings.clone() })?;
        let before = |role| if let Role::Seat(seat) = role { Role::Seat(seating[seat]) } else { role };
        let watchers =
            gone.iter().filter_map(|&seat| Some((Role::Seat(seat), next.ids.of(Role::Onlooker)?.into())));
        Ok(Ids(next.ids.0.iter().map(|(role, id)| (before(*role), id.clone())).chain(watchers).collect()))
    }

    /// The table that an id leads to, which is read from its file if need be.
    pub(super) fn load_table(&self, id: &str) -> Result<(Arc<OpenTable>, Role), HttpError> {
        let _one_at_a_time = lock(&self.loading);
        if self.tables.get(id)?.is_none()
            && let Some(store) = &self.store
            && let Some(saved) = store.read(id)?
        {
            let (file, mut table) = (store.claim(id)?, self.restore(saved)?);
            table.file = Some(file);
            let table = Arc::new(table);
            self.tables.add(&table)?;
            table.start(OpenTable::go_on);
        }
        self.tables.get(id)?.ok_or_else(|| HttpError::not_found(NO_SUCH_GAME))
    }

    /// Lets a fuzzer open a saved table, and look at it through every link.
    #[cfg(fuzzing)]
    #[doc(hidden)]
    pub fn fuzz_table(&self, json: &str) {
        let Ok(table) = Saved::parse(json).and_then(|saved| self.restore(saved)) else { return };
        Arc::new(table).start(|table, session| {
            table.ids.0.iter().for_each(|(role, _)| _ = table.show(session, *role, true));
        });
    }

    fn restore(&self, saved: Saved) -> Result<OpenTable, HttpError> {
        let Saved { settings, ids, digest, left, rematch, record } = saved;
        let record = Record::from_json(&record.to_string()).map_err(|_| damaged())?;
        let (name, options) = split_spec(&settings.game);
        let changed = || {
            HttpError::gone(format!(
                "the rules of {name} have changed since this game began, so it cannot go on"
            ))
        };
        let served = self.served_game(&name).map_err(|error| HttpError::gone(error.1))?;
        let game = served.build(options, &settings.players).map_err(|_| changed())?;
        // A finished game needs only to replay.
        let is_same = record.check_rules(game.meta()).is_ok()
            && record.body.options == game.settings().values()
            && (record.outcome().is_some() || served.digest(&game) == digest);
        // Why a step does not replay could show a hand.
        let earlier = game.replay(&record, &mut |_| {}).ok().filter(|_| is_same).ok_or_else(changed)?;
        let session = Session::resume(&earlier, &record, left, &settings, &self.resources)?;
        if !session.roles().eq(ids.0.iter().map(|(role, _)| *role))
            || record.players().len() != session.names.len()
        {
            return Err(damaged());
        }
        let mut table = OpenTable::new(settings, ids, session);
        (table.digest, table.rematch) = (served.digest(&game), rematch.into());
        Ok(table)
    }
}
