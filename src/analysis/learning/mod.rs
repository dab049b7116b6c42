//! Learning to play a game by self-play, from its rules alone.

mod file;
mod model;
mod network;
mod player;
mod self_play;

use serde::{Deserialize, Serialize};

use crate::analysis::crew::share;
use crate::dice::Seeded;
use crate::encoding::Encoding;
use crate::samples::play_samples;
use crate::{Draws, Game, Setup, Status};
pub use file::ModelError;
#[cfg(feature = "web")]
pub(crate) use file::game_of;
#[cfg(feature = "cli")]
pub(crate) use file::is_model;
use model::{Reader, Scale};
use network::{Learner, Lessons, Network, Pace};
pub use player::Learned;
use self_play::Plan;

/// The network takes a step after about this number of positions.
const BATCH_POSITIONS: u64 = 512;

/// Trains a [`Learned`] player by self-play.
///
/// With one seed, the same calls give the same model on any number of threads and on any platform.
///
/// ```
/// use tabletop::analysis::{Simulation, Trainer};
/// use tabletop::{Player, games::pig, players::Random};
///
/// let setup = pig::entry().setup("goal=20")?;
/// let mut trainer = Trainer::new(&setup, 1);
/// trainer.train(5000, 2);
/// let players = || -> Vec<Box<dyn Player<pig::Pig>>> { vec![Box::new(trainer.player()), Box::new(Random)] };
/// assert!(Simulation::new(*setup.game(), 1000).rotate(true).run(1, players)?[0].mean() > 0.65);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer<G: Game> {
    encoding: Encoding<G>,
    pub(crate) course: Course,
    learner: Learner,
    draws: Draws,
    lessons: Vec<Lessons>,
}

/// How a game is being learnt, and how far that has come.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Course {
    pub(crate) seed: u64,
    pub(crate) games: u64,
    /// The network takes a step after this number of games.
    pub(crate) batch: u64,
    /// A game of self-play that reaches this number of actions is a draw.
    pub(crate) max_steps: u32,
    scale: Scale,
}

impl Course {
    /// Suits the settings to the lengths and payoffs of random games.
    fn of<G: Game>(game: &G, seed: u64) -> Self {
        let (mut steps, mut lengths, mut scores, mut rests) = (0, Vec::new(), Vec::new(), Vec::new());
        play_samples(game, &mut |state, status, legal| {
            steps += 1;
            lengths.extend(legal.is_empty().then(|| std::mem::take(&mut steps)));
            if let Status::Over(outcome) = status
                && outcome.plays_for_scores()
            {
                let mut state = state.clone();
                scores.extend(outcome.payoffs());
                for (seat, score) in outcome.payoffs().iter().enumerate() {
                    rests.push(score - game.take_total(&mut state, seat));
                }
            }
        });
        Self::from_samples(seed, &lengths, &scores, &rests)
    }

    /// `rests` are the scores without their running totals.
    fn from_samples(seed: u64, lengths: &[u64], scores: &[f64], rests: &[f64]) -> Self {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let (centre, mean_score) = (mean(rests) as f32, mean(scores));
        let squares = Vec::from_iter(scores.iter().map(|score| (score - mean_score) * (score - mean_score)));
        let spread = Some(mean(&squares).sqrt() as f32).filter(|spread| spread.is_normal()).unwrap_or(1.0);
        let (longest, total) = (lengths.iter().copied().max().unwrap_or(0), lengths.iter().sum::<u64>());
        Self {
            seed,
            games: 0,
            batch: (BATCH_POSITIONS * lengths.len() as u64 / total).clamp(8, 256),
            max_steps: (4 * longest as u32).max(300),
            scale: if centre.is_finite() { Scale::Scores { centre, spread } } else { Scale::Shares },
        }
    }

    pub(crate) fn games_to_next_step(&self) -> u64 {
        self.batch - self.games % self.batch
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_for_scores(&self) -> bool {
        matches!(self.scale, Scale::Scores { .. })
    }

    /// The pace and the bonus for entropy. They depend only on the games so far, so training can stop and go on at any time.
    fn schedule(&self) -> (Pace, f32) {
        let steps = (self.games / self.batch + 1) as f32;
        let fading = |scale: f32| (1.0 + steps / scale).sqrt().recip();
        // Adam's first steps are too long, since its moments begin at 0.
        let rate = 0.003 * (steps / 100.0).min(1.0) * fading(2000.0);
        (Pace { rate, mixing: 1.0 / (1.0 + steps / 20.0) }, 0.05 * fading(30_000.0))
    }
}

impl<G: Game> Trainer<G> {
    /// A trainer that has learnt nothing yet.
    pub fn new(setup: &Setup<G>, seed: u64) -> Self {
        let encoding = Encoding::new(setup);
        let [inputs, outputs] = model::size(&encoding);
        let (network, zeros) = (
            Network::random(inputs, outputs, &mut Seeded::for_seat(seed, 0, 1)),
            Network::zeros(inputs + outputs),
        );
        Self::with(encoding, Course::of(&setup.game, seed), [network.clone(), network, zeros.clone(), zeros])
    }

    fn with(encoding: Encoding<G>, course: Course, networks: [Network; 4]) -> Self {
        Self {
            encoding,
            course,
            learner: Learner::new(networks),
            draws: Draws::default(),
            lessons: Vec::new(),
        }
    }

    /// How many games it has played in all.
    pub fn games(&self) -> u64 {
        self.course.games
    }

    /// Plays this number of further games, and learns from them.
    pub fn train(&mut self, games: u64, threads: usize) {
        let (Self { encoding, course, learner, draws, lessons }, threads) = (self, threads.max(1));
        let end = course.games.saturating_add(games);
        while course.games < end {
            crate::interrupt::check();
            let (pace, entropy) = course.schedule();
            let plan = &Plan { max_steps: course.max_steps as usize, draws, entropy, magnet: &learner.mean };
            let (first, count) = (course.games, course.games_to_next_step().min(end - course.games));
            let parts = count.min(8 * threads as u64 - 7);
            lessons.resize_with(parts as usize, Lessons::default);
            share(threads.min(lessons.len()), (0..).zip(&mut *lessons).collect(), |(part, lessons)| {
                let reader = &mut Reader::new(encoding, &learner.current, course.scale);
                lessons.clear();
                for number in count * part / parts..count * (part + 1) / parts {
                    self_play::play(reader, plan, [course.seed, first + number], lessons);
                }
            });
            // An interruption can unwind from `learn` once its step is taken, so the games are counted first.
            course.games += count;
            learner.learn(lessons, pace, threads);
        }
    }

    /// The player that it has learnt so far.
    pub fn player(&self) -> Learned<G> {
        Learned::new(self.encoding.clone(), self.learner.mean.clone(), self.course.scale)
    }
}

debug_fields!(<G> Trainer<G>, encoding);
