//! Players by name: `[label=]kind[:options]`.

use std::sync::Arc;

use super::names::{split_label, unique_names};
use super::solutions::{Solutions, Solved};
use super::specs::{
    Budget, MctsOptions, PlayerListing, blame, list, read_mcts, read_minimax, read_spec, unknown,
};
use super::{Contender, Mcts, Minimax, Random};
use crate::options::split_spec;
use crate::strategy::{Evaluation, PlayerKind, PlayoutPolicy, Policy};
use crate::{Game, Options, Setup, SpecError, masking, text};

/// Every player that a game has, by the names that the command line uses.
///
/// Clones share one solution, so `optimal` and hints solve the game once.
///
/// ```
/// use tabletop::{Table, games::pig, players::Roster};
///
/// let setup = pig::entry().setup("goal=30")?;
/// let lineup = Roster::new(&setup).lineup(["Ann=optimal", "hold:10"])?;
/// let mut players = [lineup[0].player()?, lineup[1].player()?];
/// let outcome = Table::new(*setup.game(), 1).play(&mut players)?;
/// assert_eq!((lineup[0].name(), outcome.shares().len()), ("Ann", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roster<G: Game> {
    pub(crate) setup: Setup<G>,
    pub(crate) solutions: Solutions,
}

impl<G: Game> Roster<G> {
    /// The players of this game.
    pub fn new(setup: &Setup<G>) -> Self {
        Self::with_solutions(setup, &Solutions::new(1))
    }

    /// As [`new`](Self::new), with `optimal` taken from a cache that other rosters can share.
    pub fn with_solutions(setup: &Setup<G>, solutions: &Solutions) -> Self {
        Self { setup: setup.clone(), solutions: solutions.clone() }
    }

    /// Parses several players. Those that would share a name are numbered: `random`, `random#2`.
    ///
    /// # Errors
    ///
    /// If a kind or an option is unknown, the game cannot have that kind, or a label comes twice.
    pub fn lineup(&self, specs: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Contender<G>>, SpecError> {
        let specs: Vec<_> = specs.into_iter().collect();
        let specs = Vec::from_iter(specs.iter().map(AsRef::as_ref));
        let kind = |spec: &str| self.kind(spec, &|| self.players());
        name_each(&specs, &|name, spec| Contender::of_kind(name, spec, kind(spec)?).ready())
    }

    /// Every kind of player that is worth offering.
    pub fn players(&self) -> Vec<PlayerListing> {
        self.list(self.solutions.seems_solvable(&self.setup.entry.meta, &self.setup.game))
    }

    #[inline(never)]
    pub(crate) fn list(&self, has_optimal: bool) -> Vec<PlayerListing> {
        let mut own = Vec::new();
        for player in &self.setup.entry.players.own {
            let mut asked = Options::default();
            let _ = (player.make)(&self.setup, &mut asked);
            own.push((format!("{}:{}", player.name, asked.settings), &*player.about));
        }
        #[cfg(feature = "learning")]
        own.push(match self.solutions.model_for(&self.setup).filter(|_| self.solutions.prefers_files) {
            Some(_) => ("learned".into(), "a player that has learnt by self-play"),
            None => ("learned:file=FILE".into(), "what `train` has learnt by self-play"),
        });
        list(&self.setup.entry.meta, &own, has_optimal)
    }

    /// Parses `kind[:options]`. A person and a program have no kind.
    pub(crate) fn kind(&self, spec: &str, known: Known) -> Result<Option<PlayerKind<G>>, SpecError> {
        let Setup { entry, game, settings } = &self.setup;
        let Some((name, mut options)) = read_spec(spec, settings.forbids_paths)? else { return Ok(None) };
        let kind = match (entry.players.own.iter().find(|own| own.name == name), name.as_str()) {
            (Some(own), _) => {
                Some((own.make)(&self.setup, &mut options).map_err(|error| blame(&name, error))?)
            }
            (_, "human") => None,
            (_, "random") => Some(PlayerKind::new(Random, Some(Policy::Random))),
            (_, "mcts" | "minimax") if entry.meta.is_searchable && masking::shows_in_samples(game) => {
                return Err(blame(&name, SpecError::Invalid(masking::MASKED.into())));
            }
            (_, "mcts") => Some(self.mcts(&read_mcts(&mut options, &entry.meta)?, known)?),
            (_, "minimax") => Some(self.minimax(&read_minimax(&mut options, &entry.meta)?, known)?),
            #[cfg(feature = "learning")]
            (_, "learned") => Some(self.solutions.learned(&self.setup, options.path("file")?)?.kind()),
            #[cfg(feature = "files")]
            (_, "optimal") => Some(match options.path("file")? {
                Some(path) => self.solutions.player_from(&self.setup, &path)?,
                None => self.optimal(),
            }),
            #[cfg(not(feature = "files"))]
            (_, "optimal") => Some(self.optimal()),
            _ => return Err(unknown(&name, &entry.meta, known())),
        };
        options.finish(&name).map(|_| kind)
    }

    fn mcts(&self, options: &MctsOptions, known: Known) -> Result<PlayerKind<G>, SpecError> {
        let (entry, (playouts, time)) = (&self.setup.entry, options.budget);
        let policy = match &*text::fold(&options.policy) {
            "on" => entry.search.playout_policy.clone(),
            "off" => None,
            _ => Some(
                self.playout_policy(&options.policy, known)
                    .map_err(|error| blame("the policy of mcts", error))?,
            ),
        };
        let evaluation = self
            .evaluation(&options.evaluation, known)
            .map_err(|error| blame("the evaluation of mcts", error))?;
        let player = Mcts::for_entry(entry, evaluation, policy).expect("the game is searchable");
        Ok(PlayerKind::new(player.budget(playouts, time).exploration(options.exploration), None))
    }

    /// A strategy that is quick enough for playouts.
    pub(super) fn playout_policy(&self, spec: &str, known: Known) -> Result<PlayoutPolicy<G>, SpecError> {
        let is_unfit =
            |spec: &str| matches!(&*split_spec(spec).0, "human" | "mcts" | "minimax" | "optimal" | "exec");
        let known = || known().into_iter().filter(|player| !is_unfit(&player.spec)).collect();
        let kind = if is_unfit(spec) { None } else { self.kind(spec, &known)? };
        let problem = "is not a strategy; give on, off, random, learned:file=FILE or one of the game's own";
        let refuse = || SpecError::Invalid(format!("`{}` {problem}", text::excerpt(spec)));
        kind.and_then(|kind| kind.policy?.for_playouts()).ok_or_else(refuse)
    }

    fn evaluation(&self, spec: &str, known: Known) -> Result<Option<Evaluation<G>>, SpecError> {
        match &*text::fold(spec) {
            "on" => Ok(self.setup.entry.search.evaluation.clone()),
            "off" => Ok(None),
            _ if split_spec(spec).0 == "learned" => {
                Ok(self.kind(spec, known)?.and_then(|kind| kind.evaluation))
            }
            _ => Err(SpecError::Invalid(format!(
                "`{}` is not on, off or learned:file=FILE",
                text::excerpt(spec)
            ))),
        }
    }

    fn minimax(
        &self,
        ((depth, time), evaluation): &(Budget<u16>, String),
        known: Known,
    ) -> Result<PlayerKind<G>, SpecError> {
        let as_state = self.setup.entry.search.as_state.expect("the game is solvable");
        let evaluation =
            self.evaluation(evaluation, known).map_err(|error| blame("the evaluation of minimax", error))?;
        let player = Minimax::with(as_state, *depth, *time, evaluation);
        let for_solver = player.clone();
        let policy = Policy::Pure(Arc::new(move |game, view| for_solver.strategy(game, view)));
        // Under a rule of repetition its choice depends on the earlier positions too.
        let is_fixed = time.is_none() && self.setup.entry.meta.repetition.is_none();
        Ok(PlayerKind::new(player, is_fixed.then_some(policy)))
    }

    fn optimal(&self) -> PlayerKind<G> {
        let lease = self.solutions.lease(&self.setup);
        let refuse = |why| SpecError::Invalid(format!("there is no optimal player: {why}"));
        let make = move || lease.solved().map(Solved::player).map_err(refuse);
        PlayerKind { make: Arc::new(make), policy: Some(Policy::Optimal), evaluation: None }
    }
}

type Known<'a> = &'a dyn Fn() -> Vec<PlayerListing>;
/// Makes a player from its name and its description without the label.
pub(crate) type Make<'a, G> = &'a dyn Fn(String, &str) -> Result<Contender<G>, SpecError>;

pub(crate) fn name_each<G: Game>(specs: &[&str], make: Make<G>) -> Result<Vec<Contender<G>>, SpecError> {
    unique_names(specs)?.into_iter().zip(specs).map(|(name, spec)| make(name, split_label(spec).1)).collect()
}
