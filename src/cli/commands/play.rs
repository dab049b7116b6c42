//! The `play` command.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::cli::narrator::Narrator;
use crate::cli::outside::{LaunchArgs, MoveTimeArgs};
use crate::cli::progress::note;
use crate::cli::recorded::FromArgs;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, output};
use crate::dice::{Glibc, Seeded};
use crate::erased::AnyGame;
use crate::history::History;
use crate::narration::{Narration, describe_outcome};
use crate::players::{Console, Human};
use crate::teams::Teams;
use crate::{Dice, Fault, Game, PlayError, Player, Table, game_number};

/// Play one game, narrated
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    #[arg(required_unless_present = "from", default_value = "", hide_default_value = true)]
    game: String,
    /// [label=]kind[:options], one for each seat [default: you against a good player]
    players: Vec<String>,
    /// Save the game here, even if it is left unfinished
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    time: MoveTimeArgs,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let start = args.from.start(registry, &args.game, &args.players)?;
    let (game, specs) = match &start {
        Some(start) => (start.game.clone(), start.seated("human", &start.game.opponent())),
        None => (registry.build(&args.game, args.players.len())?, args.players.clone()),
    };
    let (seats, solutions) = (game.seats(), &context.solutions());
    let by_default =
        || (0..seats).map(|seat| if seat == 0 { "human".into() } else { game.opponent() }).collect();
    let mut lineup = game.lineup(&if specs.is_empty() { by_default() } else { specs }, solutions)?;
    let names: Vec<_> = lineup.iter().map(|contender| contender.name.clone()).collect();
    let humans: Vec<_> = (0..seats).filter(|&seat| lineup[seat].is_human()).collect();

    // Under --json the result has standard output to itself.
    let screen = || -> Box<dyn Write + Send> {
        match context.is_json() {
            false => Box::new(io::stdout()),
            true if humans.is_empty() => Box::new(io::sink()),
            true => Box::new(io::stderr()),
        }
    };
    let console = Console::stdin(screen());
    let launcher =
        args.launch.launcher(args.time.limits(), &[args.record.as_ref(), args.from.from.as_ref()])?;
    let mut players = Vec::<Box<dyn Player<AnyGame> + Send>>::new();
    for contender in &mut lineup {
        launcher.enlist(&game, contender)?;
        let human = || Ok(Box::new(Human::for_any(console.clone(), &game, solutions, &names)) as _);
        players.push(if contender.is_human() { human() } else { contender.player() }?);
    }

    args.record.iter().try_for_each(|path| Context::check_output(path))?;
    let record = |table: &Table<AnyGame, &mut dyn Dice>| {
        let mut record = table.record(&names).map_err(Error::failed)?;
        record.body.run = launcher.run();
        Ok::<_, Error>(record)
    };
    // A game that people were to play, and none has moved in, is not worth an earlier record.
    let has_earlier = args.record.as_ref().is_some_and(|path| path.is_file());
    let new_from = start.as_ref().map(|start| start.history.len());
    let record_path = |table: &Table<AnyGame, &mut dyn Dice>| {
        let mut new_steps = table.history.steps().skip(new_from.unwrap_or(0));
        let has_begun = new_steps.any(|(seat, ..)| humans.is_empty() || humans.contains(&seat));
        args.record.as_ref().filter(|_| !has_earlier || has_begun || table.outcome().is_some())
    };
    let save = |table: &Table<AnyGame, &mut dyn Dice>| {
        record_path(table).map_or(Ok(()), |path| Context::write_file(path, &record(table)?.to_json()))
    };

    let seed = context.seed()?;
    let dice: &mut dyn Dice = match context.srand() {
        Some(srand) => &mut Glibc::new(srand),
        None => &mut Seeded::new(seed),
    };
    let (table, earlier) = match start {
        Some(start) => (Table::set_up_as(game.clone(), &start.history, dice, seed), Some(start.history)),
        None => (Table::with_dice(game.clone(), dice, seed), None),
    };
    let mut table = table.draws(game.draws());
    table.is_watched = !humans.is_empty();
    game_number::set(1);
    let mut narrator = Narrator::new(screen(), &names, Narration::for_seats(&humans, seats), false);
    narrator.console = Some(console);
    let ended = table.play_after(&earlier.unwrap_or(History::new()), &mut players, |table| {
        narrator.observe(table);
        if let Some(step) = new_from.filter(|&step| step == table.steps()) {
            narrator.say(&format!("The record's moves end here, at step {step}. What follows is new."));
        }
        // Save before each person's move, since a person may press Ctrl-C or close the window.
        if table.mover().is_some_and(|seat| humans.contains(&seat))
            && args.record.as_deref().is_some_and(output::is_replaceable)
        {
            let _ = save(table);
        }
    });
    let saved = save(&table);

    let played = match ended {
        Ok(outcome) => {
            let verdict = describe_outcome(&outcome, &names, &Teams::of(&game));
            narrator.conclude(&table, humans.first().copied(), Some(verdict));
            Ok(())
        }
        Err(PlayError::Player { seat, error }) if error.fault == Fault::Quit => {
            narrator.say(&format!("{} has quit.", names[seat]));
            Ok(())
        }
        Err(PlayError::Player { seat, error }) => {
            Err(Error::failed(format!("{} could not move: {error}", names[seat])))
        }
        Err(error) => Err(Error::failed(format!("{error}{}", error.advice()))),
    };
    if let Some(path) = record_path(&table).filter(|_| !humans.is_empty() && saved.is_ok()) {
        note(&format!("The record is in {}.", path.display()));
    }
    let narrated = narrator.finish().map_err(Error::from);
    let print = || context.print(&record(&table)?.body, "");
    let printed = if context.is_json() && played.is_ok() { print() } else { Ok(()) };
    Error::first([saved, played, narrated, printed])
}
