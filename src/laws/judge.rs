//! Playing one case under the laws, and the laws of a step. `position.rs` has those of a position.

use super::breach::{Breach, guard, require};
use super::case::{Case, Digits, Followers, Move};
use super::position::{KnownActions, Position};
use super::strategies::Strategies;
use super::suite::{Step, Suite};
use super::summary::Coverage;
use super::trace::Trace;
use super::trial::Trial;
use super::warnings::{Memory, Warning};
use super::{channels, symmetry, told, totals};
use crate::dice::{Logged, Roll, Seeded};
use crate::draws::Repetitions;
use crate::erased::{AnyGame, AnyState};
use crate::teams::Teams;
use crate::{Dice, Game, Outcome, Record, SpecError, panics};

pub(super) struct Judge<'a> {
    pub(super) suite: &'a Suite,
    /// The warnings to look for. One is removed when it has been found.
    watched: Vec<Warning>,
    /// While a failure is being shrunk, its law or warning.
    pub(super) target: Option<&'static str>,
    /// The first case that gave each warning.
    pub(super) findings: Vec<(Case, Breach)>,
    /// The first case in which a made-up state broke a law. A real game that breaks one is the better report.
    pub(super) bad_guess: Option<(Case, Breach)>,
    /// Whether the state under the laws is a made-up one.
    pub(super) is_guessing: bool,
    memory: Memory,
    actions: KnownActions,
    pub(super) strategies: Strategies,
    /// Those of the current case.
    followers: Option<Followers>,
    pub(super) coverage: Coverage,
    pub(super) steps_checked: u64,
    /// The latest reason why the game refused some options.
    pub(super) refusal: Option<SpecError>,
    pub(super) trial: Option<Trial>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(suite: &'a Suite, watched: Vec<Warning>) -> Self {
        Self {
            suite,
            watched,
            target: None,
            findings: Vec::new(),
            memory: Memory::default(),
            bad_guess: None,
            is_guessing: false,
            actions: KnownActions::default(),
            strategies: Strategies::default(),
            followers: None,
            coverage: Coverage::new(suite),
            steps_checked: 0,
            refusal: None,
            trial: None,
        }
    }

    /// From now on, treats this law or warning as the failure, and skips the slow checks for others.
    pub(super) fn focus_on(&mut self, law: &'static str) {
        self.target = Some(law);
        self.watched = Warning::named(law).into_iter().collect();
    }

    /// Plays a case under the laws, and leaves its course in `self.trial`.
    pub(super) fn try_case(&mut self, case: &Case) -> Result<(), Breach> {
        crate::interrupt::check();
        (self.trial, self.followers) = (None, case.followers);
        let game = match guard(|| Ok(self.suite.build(&case.options)))? {
            Ok(game) => game,
            Err(refusal) => {
                self.refusal = Some(refusal);
                return Ok(());
            }
        };
        let mut trial = Trial::new(game);
        let verdict = guard(|| self.play(case, &mut trial));
        self.trial = Some(trial);
        verdict
    }

    fn play(&mut self, case: &Case, trial: &mut Trial) -> Result<(), Breach> {
        let mut position = self.begin(trial, &mut Digits::new(case.opening))?;
        let mut states = vec![position.state.clone()];
        let mut seen = Repetitions::under(&trial.game.draws());
        seen.iter_mut().for_each(|seen| _ = seen.add(&trial.game, &position.state));
        for &next in &case.moves {
            if position.outcome.is_some() {
                break;
            }
            position = self.step(trial, &position, next, &mut Digits::new(next.dice))?;
            states.push(position.state.clone());
            if let Some(seen) = seen.as_mut().filter(|_| position.outcome.is_none())
                && seen.add(&trial.game, &position.state)
            {
                position.outcome = Some(seen.draws.outcome(&trial.game, &position.state));
                trial.draw.clone_from(&position.outcome);
            }
        }
        trial.is_played_out = true;
        self.coverage.add_game(&case.options, &states, position.outcome.as_ref());
        if matches!(self.target, None | Some("replay" | "panic")) {
            check_replay(self.suite, trial, &position.state)?;
        }

        let trace = Trace::new(&trial.game, &trial.history, &states);
        if matches!(self.target, None | Some("secret")) {
            told::check_rolls(&trace)?;
        }
        if self.target.is_some() {
            self.check_guesses(&trace, case.opening)?;
        } else if self.bad_guess.is_none() {
            self.bad_guess =
                self.check_guesses(&trace, case.opening).err().map(|breach| (case.clone(), breach));
        }
        for warning in self.watched.clone() {
            let Some(detail) = (warning.find)(&trace, &mut self.memory) else { continue };
            let breach = Breach { law: warning.name, detail };
            if self.target.is_some() || self.suite.denies(warning) {
                return Err(breach);
            }
            self.watched.retain(|other| other.name != warning.name);
            self.findings.push((case.clone(), breach));
        }
        Ok(())
    }

    pub(super) fn begin(&mut self, trial: &mut Trial, dice: &mut Digits) -> Result<Position, Breach> {
        let (game, mut same_dice) = (&trial.game, dice.restarted());
        (trial.state, trial.is_up_to_date) = (None, false);
        let state = trial.history.begin(game, dice);
        (trial.state, trial.is_up_to_date) = (Some(state.clone()), true);

        let log = &mut Vec::new();
        let again = game.initial_state(&mut Logged { dice: &mut same_dice, log });
        check_repeated((&state, trial.history.rolls(0)), (&again, log))?;
        let position = self.check_position(game, state, dice.seed())?;
        self.check_real_position(game, None, position, dice.seed())
    }

    pub(super) fn step(
        &mut self,
        trial: &mut Trial,
        from: &Position,
        next: Move,
        dice: &mut Digits,
    ) -> Result<Position, Breach> {
        let position = self.check_step(trial, from, next, dice)?;
        self.check_real_position(&trial.game, Some(&from.state), position, dice.seed())
    }

    /// The laws of any step, from a real position or a made-up one.
    pub(super) fn check_step(
        &mut self,
        trial: &mut Trial,
        from: &Position,
        next: Move,
        dice: &mut Digits,
    ) -> Result<Position, Breach> {
        let (game, mut same_dice) = (&trial.game, dice.restarted());
        let (before, seat) = (&from.state, from.mover);
        let action = next.pick(&from.legal);
        let mut after = before.clone();
        (trial.is_up_to_date, self.steps_checked) = (false, self.steps_checked + 1);
        trial.history.apply(game, &mut after, seat, action.clone(), dice);
        (trial.state, trial.is_up_to_date) = (Some(after.clone()), true);

        let rolls = trial.history.rolls(trial.history.len());
        let (mut again, log) = (before.clone(), &mut Vec::new());
        game.apply(&mut again, action.clone(), &mut Logged { dice: &mut same_dice, log });
        check_repeated((&after, rolls), (&again, log))?;
        check_bound(game, before, &after)?;
        totals::check_step(game, [before, &after], action, &mut dice.restarted())?;

        let rolls: Vec<_> = rolls.iter().map(|roll| roll.value).collect();
        let position = self.check_position(game, after, dice.seed())?;
        let step = Step { before, seat, action, rolls: &rolls, after: &position.state };
        for (name, holds) in &self.suite.each_step {
            check_invariant(name, if self.is_guessing { "that step" } else { "the last step" }, || {
                holds(game, &step)
            })?;
        }
        Ok(position)
    }

    /// The laws of any position, real or made up. `seed` seeds any dice that they need.
    pub(super) fn check_position(
        &mut self,
        game: &AnyGame,
        state: AnyState,
        seed: u64,
    ) -> Result<Position, Breach> {
        let (position, endings) =
            (Position::check(game, state, &mut self.actions)?, &mut self.memory.endings);
        let is_share = || endings.get(&game.to_string()).is_some_and(|ending| !ending.plays_for_scores());
        position.check_knowledge(game, is_share, &mut Seeded::new(seed))?;
        totals::check_position(game, &position)?;
        symmetry::check(game, &position.state, seed)?;
        if let Some(outcome) = &position.outcome {
            let first = endings.entry(game.to_string()).or_insert_with(|| outcome.clone());
            let (this, other) = (outcome.describe(), first.describe());
            let endings = format_args!("this game ends with {this}, and another with {other}");
            let are_alike = first.scoring() == outcome.scoring();
            require!(are_alike, "outcome", "{endings}; make every ending's scores in one way");
            check_ending(game, outcome)?;
        }
        for (name, holds) in &self.suite.always {
            check_invariant(name, if self.is_guessing { "the state" } else { "the last position" }, || {
                holds(game, &position.state)
            })?;
        }
        Ok(position)
    }

    /// The laws of what players are given, and of what they make of it. `seed` picks one seat to look at besides the mover.
    ///
    /// If the mover follows a strategy, that strategy's choice is the only action that is left in the position.
    fn check_real_position(
        &mut self,
        game: &AnyGame,
        before: Option<&AnyState>,
        mut position: Position,
        seed: u64,
    ) -> Result<Position, Breach> {
        let (state, dice) = (&position.state, &mut Seeded::new(seed));
        position.check_unmasked(game)?;
        position.check_imagine(game, dice)?;
        position.check_encoding(game, &mut Seeded::new(seed))?;

        let mut seats = vec![position.mover, seed as usize % game.seats().max(1)];
        seats.dedup();
        seats.iter().try_for_each(|&seat| position.check_view(game, seat))?;
        // Texts and drawings are slow, so the search makes them for only one of these seats.
        match self.target {
            None => seats = vec![seats[dice.draw(seats.len() as u32) as usize]],
            Some("panic" | "json" | "secret") => {}
            Some(_) => seats.clear(),
        }
        for seat in seats {
            let shown = channels::Shown::to(seat, game, before, state)?;
            // A finished game may show its secrets.
            let secrets = self.coverage.secrets.iter_mut().filter(|_| position.outcome.is_none());
            for (secret, count) in secrets.enumerate() {
                *count += u64::from(shown.check_secret(secret, game, state, dice)?);
            }
        }

        for ((_, holds), reached) in self.suite.sometimes.iter().zip(&mut self.coverage.reached) {
            *reached = *reached || holds(game, state);
        }
        let turn = (state, position.mover, &position.legal[..]);
        if let Some(choice) = self.strategies.choice(game, self.followers, turn, seed)? {
            position.legal = vec![position.legal.swap_remove(choice)];
        }
        Ok(position)
    }
}

/// A user's closure may also fail by an assertion, whose message is then reported.
fn check_invariant(name: &'static str, subject: &str, holds: impl FnOnce() -> bool) -> Result<(), Breach> {
    let holds = panics::catch(holds).map_err(|detail| Breach { law: name, detail })?;
    require!(holds, name, "it does not hold of {subject}");
    Ok(())
}

/// Checks that partners have the same result, and that the scores are in any range that the entry declares.
fn check_ending(game: &AnyGame, outcome: &Outcome) -> Result<(), Breach> {
    let (teams, payoffs, ending) = (Teams::of(game), outcome.payoffs(), outcome.describe());
    for (a, b) in (0..payoffs.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let are_alike = !teams.are_together(a, b) || payoffs[a] == payoffs[b];
        let seats = format_args!("seats {} and {}", a + 1, b + 1);
        require!(are_alike, "outcome", "{seats} are partners, but the game ends with {ending}");
    }
    if let Some([low, high]) = game.score_range() {
        let declared = format_args!("the entry declares scores from {low} to {high}");
        let is_within = outcome.is_within([low, high]);
        require!(is_within, "score-range", "{declared}, but the game ends with {ending}");
    }
    Ok(())
}

/// Each of the two runs of one step is the state that it gave, with its rolls.
fn check_repeated(first: (&AnyState, &[Roll]), (again, rolls): (&AnyState, &[Roll])) -> Result<(), Breach> {
    require!(first.0 == again, "determinism", "done again with the same dice, it gave {again:?}");
    require!(first.1 == rolls, "determinism", "done again, it asked for other dice");
    Ok(())
}

fn check_bound(game: &AnyGame, before: &AnyState, after: &AnyState) -> Result<(), Breach> {
    let Some(was) = game.steps_left(before) else { return Ok(()) };
    let is = game.steps_left(after);
    let shown = is.map_or("none".into(), |is| is.to_string());
    let has_fallen = is.is_some_and(|is| is < was);
    require!(has_fallen, "bound", "the bound on the steps left went from {was} to {shown}");
    Ok(())
}

fn check_replay(suite: &Suite, trial: &Trial, end: &AnyState) -> Result<(), Breach> {
    let replay = || -> Result<_, Box<dyn std::error::Error>> {
        let written = trial.record().ok_or("no record could be written")?.to_json();
        Ok(suite.entry.replay(&Record::from_json(&written)?, &mut |_| {})?)
    };
    let table = replay().map_err(|error| Breach { law: "replay", detail: error.to_string() })?;
    require!(table.state() == end, "replay", "its record replays to {:?}", table.state());
    Ok(())
}
