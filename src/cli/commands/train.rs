//! The `train` command.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::simulate::report::share_json;
use crate::analysis::reports::chart::{Estimate, Page};
use crate::analysis::{ModelError, Share, Simulation, Workers};
use crate::cli::outside::{LaunchArgs, TimeArgs, lineup};
use crate::cli::progress::note;
use crate::cli::registry::Registry;
use crate::cli::{Context, Error, interrupt, output, parse};
use crate::erased::{AnyGame, AnyTrainer};
use crate::players::{Contender, split_label};
use crate::teams::Teams;
use crate::{Game, opening, panics};

/// The model is saved and tested after this long, and then at intervals that double up to the second.
const INTERVALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(60)];
/// A test plays this number of games, or a tenth or a hundredth of it if the games are slow.
const TEST_GAMES: u64 = 2400;

/// Learn to play a game by self-play, and save the player for learned:file=FILE
#[derive(clap::Args)]
pub(crate) struct Args {
    /// name[:key=value,...]
    game: String,
    /// The model's file; if it exists, training goes on from it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop after this long [default: 1min, unless --games is given]
    #[arg(long, value_name = "TIME", value_parser = parse::duration)]
    time: Option<Duration>,
    /// Stop once the model has played N games in all; with a seed, that gives the same file every time
    #[arg(long, value_name = "N", value_parser = Context::count::<u64>(1, 1_000_000_000_000))]
    games: Option<u64>,
    /// Show its results with this player in the other seats, which does not change what it learns [default: random or, if all are partners, itself]
    #[arg(long, value_name = "PLAYER")]
    against: Option<String>,
    /// Draw those results, as training went on
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    times: TimeArgs,
    #[command(flatten)]
    launch: LaunchArgs,
}

/// The result of one test, and the number of games that the model had been trained on.
struct Point {
    games: u64,
    share: Share,
}

struct Session<'a> {
    args: &'a Args,
    game: AnyGame,
    /// The model takes any seats that these leave.
    others: Vec<Contender<AnyGame>>,
    /// How many threads train, and how many play a test.
    threads: [usize; 2],
    trainer: Box<dyn AnyTrainer>,
    curve: Vec<Point>,
}

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    let (game, asked_seed) = (registry.build(&args.game, 0)?, context.seed_only("train")?);
    output::check_model(&args.out, args.svg.as_deref())?;
    let trainer =
        match game.training().open(&args.out) {
            Err(ModelError::Io(error)) if error.kind() == io::ErrorKind::NotFound => None,
            Err(ModelError::Foreign) if args.out.metadata().is_ok_and(|file| file.len() == 0) => None,
            opened => Some(opened.map_err(|error| {
                Error::in_file(&args.out, format!("{error}. Name another file with --out"))
            })?),
        };
    let launcher = args.launch.launcher(args.times.limits(), &[])?;
    let against = args.against.as_deref().unwrap_or("random");
    // A label may be given only once.
    let mut specs = vec![split_label(against).1; game.seats()];
    specs[0] = against;
    let (mut others, test_threads) = lineup(&game, &specs, &context.solutions(), &launcher)?;
    let is_with_itself = args.against.is_none() && !Teams::of(&game).has_rivals(game.seats());
    others.truncate(if is_with_itself { 0 } else { game.seats() - 1 });
    let trainer = match trainer {
        Some(trainer) if asked_seed.is_some_and(|seed| seed != trainer.course().seed) => {
            let problem =
                format!("this model was begun with seed {}; give that one or none", trainer.course().seed);
            return Err(Error::in_file(&args.out, problem));
        }
        Some(trainer) => {
            note(&format!("going on from {} games", trainer.course().games));
            trainer
        }
        None => {
            let seed = context.seed()?;
            panics::catch(|| game.training().begin(seed)).map_err(broken_rules)?
        }
    };
    let (earlier, threads) = (trainer.course().games, context.threads());
    let threads = [threads, threads.min(test_threads)];
    let mut session = Session { args, game, others, threads, trainer, curve: Vec::new() };

    let Some(spent) = interrupt::guard(|| session.train())?.transpose()? else {
        let kept = format!(
            "interrupted; {} has what was learnt, so repeat the command to go on",
            args.out.display()
        );
        return Error::first([session.save(), session.draw(), Err(Error::failed(kept))]);
    };
    let printed = session.report(earlier, spent, context);
    // A run that had nothing left to do keeps the chart of the run that did it.
    let has_learnt = session.trainer.course().games > earlier;
    Error::first([printed, if has_learnt { session.draw() } else { Ok(()) }])
}

fn broken_rules(panic: String) -> Error {
    Error::failed(format!("the game's rules panicked: {panic}; `check` can find a short game that shows why"))
}

impl Session<'_> {
    /// Gives the time that went into training itself.
    fn train(&mut self) -> Result<Duration, Error> {
        let (began, goal) = (Instant::now(), self.args.games.unwrap_or(u64::MAX));
        let time = self.args.time.unwrap_or(if self.args.games.is_some() {
            Duration::MAX
        } else {
            Duration::from_secs(60)
        });
        let (mut spent, mut interval) = (Duration::ZERO, INTERVALS[0]);
        loop {
            let (resumed, mut is_done) = (Instant::now(), false);
            while !is_done && resumed.elapsed() < interval {
                let trainer = &mut self.trainer;
                let course = *trainer.course();
                let games = course.games_to_next_step().min(goal.saturating_sub(course.games));
                panics::catch(|| trainer.train(games, self.threads[0])).map_err(broken_rules)?;
                is_done = course.games + games >= goal || spent + resumed.elapsed() >= time;
            }
            spent += resumed.elapsed();
            self.save()?;
            let point = self.test(if is_done { Duration::from_secs(5) } else { interval / 5 })?;
            let line = format!(
                "{:.1} s, {} games: {}",
                began.elapsed().as_secs_f64(),
                point.games,
                self.describe(&point)
            );
            self.curve.push(point);
            if is_done {
                return Ok(spent);
            }
            note(&line);
            interval = spent.min(INTERVALS[1]);
        }
    }

    fn save(&self) -> Result<(), Error> {
        output::write_model(
            &self.args.out,
            &self.trainer.to_bytes().map_err(|error| Error::in_file(&self.args.out, error))?,
        )
    }

    /// Plays as many games as fit in about that time.
    fn test(&self, time: Duration) -> Result<Point, Error> {
        let (course, learned) = (*self.trainer.course(), self.trainer.contender());
        let copies = vec![learned; self.game.seats() - self.others.len()];
        let (players, mut games) = ([copies, self.others.clone()].concat(), TEST_GAMES / 100);
        let opening = opening::length(&self.game, None)?;
        loop {
            let (began, draws) = (Instant::now(), self.game.draws().after(course.max_steps as usize));
            let plan = Simulation::new(self.game.clone(), games).rotate(true).opening(opening).draws(draws);
            // These games must not have the dice of the games that it has learnt from.
            let shares = self.game.tools().simulate(
                &plan.workers(Workers::new(self.threads[1])),
                &players,
                !course.seed,
                None,
            );
            let share = shares.map_err(|error| Error::failed(format!("in a test, {error}")))?[0];
            if games == TEST_GAMES || 10 * began.elapsed() > time {
                return Ok(Point { games: course.games, share });
            }
            games *= 10;
        }
    }

    /// The figure that the game is played for, and its name.
    fn estimate(&self, point: &Point) -> (Estimate, &'static str) {
        let score = Estimate::score(&point.share).filter(|_| self.trainer.course().is_for_scores());
        score.map_or(((&point.share).into(), "share"), |score| (score, "score"))
    }

    fn company(&self) -> String {
        match self.others.first().map(Contender::name) {
            None => String::new(),
            Some(name) if Teams::of(&self.game).has_rivals(self.game.seats()) => format!(" against {name}"),
            Some(name) => format!(" with {name}"),
        }
    }

    fn describe(&self, point: &Point) -> String {
        let (estimate, unit) = self.estimate(point);
        format!("a {unit} of {}{}", estimate.describe(4), self.company())
    }

    fn draw(&self) -> Result<(), Error> {
        let curve = &self.curve;
        let Some((path, last)) = self.args.svg.as_ref().zip(curve.last()) else { return Ok(()) };
        let games = Vec::from_iter(curve.iter().map(|point| point.games.to_string()));
        let (figures, unit) =
            (curve.iter().map(|point| Some(self.estimate(point).0)).collect(), self.estimate(last).1);
        let mut page = Page::new(&self.game.to_string());
        page.lines(
            (&format!("The learned player{}", self.company()), "games of self-play", unit),
            &games,
            &[("", figures)],
        );
        output::write(path, &page.finish())
    }

    fn report(&self, earlier: u64, spent: Duration, context: &Context) -> Result<(), Error> {
        let (curve, course) = (&self.curve, self.trainer.course());
        let (last, out) = (curve.last().expect("training ends with a test"), self.args.out.display());
        let point = |Point { games, share }: &Point| {
            let mut json = share_json(share);
            (json["games"], json["test_games"]) = (json!(games), json!(share.games()));
            json
        };
        let json = json!({
            "game": self.game.to_string(), "seed": course.seed, "games": course.games, "new_games": course.games - earlier,
            "seconds": spent.as_secs_f64(), "against": self.others.first().map(Contender::name),
            "curve": Value::from_iter(curve.iter().map(point)),
        });
        let (game, games, seconds) = (&self.game, course.games - earlier, spent.as_secs_f64());
        let in_all = if earlier > 0 { format!(", and {} in all", course.games) } else { String::new() };
        let result = format!("In {} games it has {}.", last.share.games(), self.describe(last));
        context.print(&json, format!("{game}: {games} games of self-play in {seconds:.1} s{in_all}\n\n{result}\nSeat it as learned:file={out}\n"))
    }
}
