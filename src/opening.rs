//! Beginning each game with random actions, so that fixed players do not play one game again and again.

use crate::dice::Seeded;
use crate::history::History;
use crate::samples::random_action;
use crate::{Game, SpecError, Status, panics};

/// The most random actions that can be asked for.
pub(crate) const MAX_OPENING: usize = 1000;
/// How many random games show what a game is like. Seeded results depend on this and on `VARIETY`.
const TRIALS: u64 = 64;
/// How many different openings are enough.
const VARIETY: f64 = 1000.0;

/// The start of one random game.
struct Trial {
    /// The number of legal actions at each step.
    choices: Vec<usize>,
    has_chance_or_secrets: bool,
}

/// The number of random actions with which each game begins: that `asked` for, or else the game's default.
pub(crate) fn length(game: &impl Game, asked: Option<usize>) -> Result<usize, SpecError> {
    choose(game.seats(), asked, &|seed, steps| play(game, seed, steps))
}

/// Whether some random game has chance or secrets.
pub(crate) fn has_chance(game: &impl Game) -> bool {
    (0..TRIALS).any(|seed| play(game, seed, MAX_OPENING).has_chance_or_secrets)
}

fn choose(
    seats: usize,
    asked: Option<usize>,
    play: &dyn Fn(u64, usize) -> Trial,
) -> Result<usize, SpecError> {
    // The first real game will report a rule that panics.
    let trials = |steps| (0..TRIALS).map_while(move |seed| panics::catch(|| play(seed, steps)).ok());
    let Some(asked) = asked else {
        let plain: Vec<_> = trials(MAX_OPENING).take_while(|trial| !trial.has_chance_or_secrets).collect();
        return Ok(if plain.len() as u64 == TRIALS { default_length(&plain, seats) } else { 0 });
    };
    if asked > MAX_OPENING {
        return Err(SpecError::Invalid(format!("an opening has at most {MAX_OPENING} actions")));
    }
    let ends_within = |trial: &Trial| trial.choices.len() <= asked;
    if asked > 0 && 2 * trials(asked + 1).filter(ends_within).count() as u64 > TRIALS {
        return Err(SpecError::Invalid(format!(
            "most games end within an opening of {asked} random actions, before any player moves; choose a shorter one"
        )));
    }
    Ok(asked)
}

/// The shortest opening with enough variety, unless that would take much of a short game from the players.
fn default_length(trials: &[Trial], seats: usize) -> usize {
    let mut lengths: Vec<_> = trials.iter().map(|trial| trial.choices.len()).collect();
    lengths.sort_unstable();
    let short_game = lengths[lengths.len() / 4];
    let longest = (short_game / 3).min(short_game.saturating_sub(2 * seats));
    // The mean of these products estimates the number of different openings (Knuth's estimator).
    let openings =
        |trial: &Trial, length| trial.choices.iter().take(length).map(|&count| count as f64).product::<f64>();
    let has_variety = |&length: &usize| {
        trials.iter().map(|trial| openings(trial, length)).sum::<f64>() >= VARIETY * TRIALS as f64
    };
    (0..longest).find(has_variety).unwrap_or(longest)
}

fn play<G: Game>(game: &G, seed: u64, steps: usize) -> Trial {
    let (mut history, dice, mut legal, mut choices) =
        (History::new(), &mut Seeded::new(seed), Vec::new(), Vec::new());
    let mut state = history.begin(game, dice);
    while let Status::ToMove(seat) = game.status(&state)
        && choices.len() < steps
    {
        legal.clear();
        game.legal_actions(&state, &mut legal);
        choices.push(legal.len());
        let action = random_action(&legal, dice);
        history.apply(game, &mut state, seat, action, dice);
    }
    Trial { choices, has_chance_or_secrets: history.has_chance() || history.has_secrets() }
}

/// The words that follow a number of games, to say how they began.
pub(crate) fn describe(length: usize) -> String {
    match length {
        0 => String::new(),
        1 => ", each with a random opening of 1 action".into(),
        _ => format!(", each with a random opening of {length} actions"),
    }
}
