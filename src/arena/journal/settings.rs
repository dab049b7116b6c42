//! A journal's first line, and how two of them differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use crate::erased::AnyGame;
use crate::players::after_exec;
use crate::record::{Body, FormatHeader};
use crate::scoring::Scoring;
use crate::teams::Teams;
use crate::{Game, Outcome, options, text};

pub(crate) const FORMAT: &str = "tabletop-journal";
pub(crate) const VERSION: u32 = 3;
pub(crate) const MAX_GAMES: u64 = 100_000_000;
pub(crate) const MAX_ENTRANTS: usize = 500;
pub(crate) const MAX_LEFT_OUT: usize = 1000;
pub(crate) const MAX_SHARDS: u64 = 100_000;
/// Why a submission that came after the start is left out. It says nothing about the submission itself.
pub(crate) const CAME_LATE: &str = "the tournament began without it";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) format: String,
    pub(crate) version: u32,
    pub(crate) game: String,
    pub(crate) rules: u32,
    pub(crate) options: options::Values,
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) move_time_ms: u64,
    /// This and `scoring` are missing in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) bank_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scoring: Option<Scoring>,
    /// The challengers, if it is a gauntlet, in the order of their names. One of them is in every game.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "one_or_several")]
    pub(crate) gauntlet: Vec<String>,
    /// How many random actions begin each game. There are none before format 3.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) opening: usize,
    /// After how many actions a game is declared a draw, if any is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) draw_after: Option<usize>,
    /// Whether local players also partner themselves, as they do from format 3 on if all the seats are partners.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) own_tables: bool,
    /// How many remote players were asked for.
    pub(crate) remote: usize,
    pub(crate) players: Vec<Entrant>,
    /// Which shard of how many, from 1.
    pub(crate) shard: [u64; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sandbox: Option<SandboxSettings>,
    /// Whether remote players need tokens.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) tokens: bool,
    /// Those who were expected and have no games, each with the reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) left_out: BTreeMap<String, String>,
    /// The command whose `--out` kept these games, unless they are a tournament's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    /// If there are outside players, when it began, in milliseconds since 1970. That orders the versions of a player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) began: Option<u64>,
}

/// One name stands alone, as it did in format 2.
mod one_or_several {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(names: &[String], out: S) -> Result<S::Ok, S::Error> {
        if let [only] = names { only.serialize(out) } else { names.serialize(out) }
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "`gauntlet` is not a name or a list of names")]
        enum Names {
            One(Option<String>),
            Several(Vec<String>),
        }
        Names::deserialize(input).map(|names| match names {
            Names::One(name) => Vec::from_iter(name),
            Names::Several(names) => names,
        })
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Which programs run in the sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sandboxed {
    None,
    /// Those from a folder of entrants. Any other is the user's own.
    #[default]
    Entrants,
    All,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SandboxSettings {
    pub(crate) players: Sandboxed,
    pub(crate) memory: u64,
    pub(crate) read: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: String,
    /// `None` for a remote player.
    pub(crate) spec: Option<String>,
    /// Of a submission's files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) digest: Option<Digest>,
    /// Whether it did not start when the tournament began. Not starting is then its own fault, and not a machine's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) broken: bool,
    /// Whether it is a remote player who has a token.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) token: bool,
    /// Where a remote player was, if only that tells it from a namesake.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) address: Option<IpAddr>,
}

impl Entrant {
    /// Says so if the two are different versions of a submission.
    pub(crate) fn conflict(&self, other: &Self) -> Option<String> {
        let file = self.digest.as_ref()?.conflict(other.digest.as_ref()?)?;
        let (name, file) = (text::excerpt(&self.name), text::excerpt(file));
        Some(format!("it has another version of {name}, in which {file} differs"))
    }

    /// Whether it is a program, local or remote.
    pub(crate) fn is_outside(&self) -> bool {
        self.spec.as_ref().is_none_or(|spec| after_exec(spec).is_some())
    }

    fn describe(&self) -> String {
        self.spec.as_ref().map_or("a remote player".into(), |spec| format!("`{}`", text::shorten(spec, 200)))
    }
}

impl Settings {
    /// Those of a whole tournament with no players yet, and none of the options.
    pub(crate) fn new(game: &AnyGame, games: u64, seed: u64, [move_time, bank]: [Duration; 2]) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            game: game.name().into(),
            rules: game.meta().rules_version,
            options: game.settings().values(),
            games,
            seed,
            move_time_ms: move_time.as_millis() as u64,
            bank_ms: Some(bank.as_millis() as u64),
            scoring: Some(Scoring::Redistribute),
            own_tables: game.seats() > 1 && !Teams::of(game).has_rivals(game.seats()),
            shard: [1, 1],
            ..Self::default()
        }
    }

    /// In words, the first setting that would make `other` play or count a game differently.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let differ = |what: &str, show: &dyn Fn(&Self) -> String| {
            let [ours, theirs] = [self, other].map(show);
            let shorten = |value| text::shorten(value, 300);
            (ours != theirs).then(|| format!("it has {what} {}, not {}", shorten(&ours), shorten(&theirs)))
        };
        let time = |milliseconds| format!("{:?}", Duration::from_millis(milliseconds));
        let rule =
            |it: &Self| if it.scoring() == Scoring::StandIn { "of format 1" } else { "of today" }.into();
        differ("the games of", &|it| it.command.clone().unwrap_or("a tournament".into()))
            .or_else(|| differ("the game", &|it| it.game.clone()))
            .or_else(|| differ("the rules of version", &|it| it.rules.to_string()))
            .or_else(|| self.option_difference(other))
            .or_else(|| (self.seed != other.seed).then(|| "it has another seed".into()))
            .or_else(|| differ("--move-time", &|it| time(it.move_time_ms)))
            .or_else(|| differ("--bank", &|it| time(it.bank_ms.unwrap_or(0))))
            .or_else(|| differ("the rule for fouls", &rule))
            .or_else(|| {
                differ("--gauntlet", &|it| or_none((!it.gauntlet.is_empty()).then(|| it.gauntlet.join(", "))))
            })
            .or_else(|| differ("--opening", &|it| it.opening.to_string()))
            .or_else(|| differ("`own_tables`", &|it| it.own_tables.to_string()))
            .or_else(|| differ("--draw-after", &|it| or_none(it.draw_after)))
            .or_else(|| differ("--remote", &|it| it.remote.to_string()))
            .or_else(|| self.player_difference(other))
            .or_else(|| differ("shard", &|it| text::joined(it.shard, "/")))
    }

    fn option_difference(&self, other: &Self) -> Option<String> {
        let mut keys = self.options.keys().chain(other.options.keys());
        let key = keys.find(|&key| self.options.get(key) != other.options.get(key))?;
        let [ours, theirs] = [self, other].map(|it| text::excerpt(&or_none(it.options.get(key))));
        Some(format!("it has options with {} {ours}, not {theirs}", text::excerpt(key)))
    }

    fn player_difference(&self, other: &Self) -> Option<String> {
        let only_in = |these: &Self, those: &Self| {
            let names =
                these.players.iter().map(|player| &player.name).filter(|name| those.player(name).is_none());
            Some(text::shorten(&text::joined(names, ", "), 300)).filter(|names| !names.is_empty())
        };
        if let Some(names) = only_in(self, other) {
            return Some(format!("it has players who are missing here: {names}"));
        }
        if let Some(names) = only_in(other, self) {
            return Some(format!("it lacks these players: {names}"));
        }
        let mut pairs = self.players.iter().zip(&other.players);
        let (ours, theirs) =
            pairs.find(|(ours, theirs)| (&ours.name, &ours.spec) != (&theirs.name, &theirs.spec))?;
        Some(if ours.name == theirs.name {
            let name = text::excerpt(&ours.name);
            format!("its player {name} is {}, not {}", ours.describe(), theirs.describe())
        } else {
            let (ours, theirs) = (text::excerpt(&ours.name), text::excerpt(&theirs.name));
            format!("it has players in another order: {ours} where {theirs} is here")
        })
    }

    pub(crate) fn player(&self, name: &str) -> Option<&Entrant> {
        self.players.iter().find(|player| player.name == name)
    }

    /// The same tournament, as if these players had never been in it.
    pub(crate) fn without(&self, names: &BTreeSet<String>) -> Self {
        let mut rest = self.clone();
        rest.players.retain(|player| !names.contains(&player.name));
        rest.left_out.retain(|name, _| !names.contains(name));
        rest
    }

    /// The indices of the players who have tables to themselves. The host cannot keep a remote player's seats apart.
    pub(crate) fn self_partners(&self) -> Vec<usize> {
        let has_table = |player: &Entrant| {
            self.own_tables
                && player.spec.is_some()
                && (self.gauntlet.is_empty() || self.gauntlet.contains(&player.name))
        };
        (0..self.players.len()).filter(|&index| has_table(&self.players[index])).collect()
    }

    /// Raises the version if the settings hold something that an older program would pass over.
    pub(crate) fn upgrade_if_needed(&mut self) {
        let has_digest = self.players.iter().any(|player| player.digest.is_some());
        if self.sandbox.is_some()
            || self.draw_after.is_some()
            || self.tokens
            || has_digest
            || !self.left_out.is_empty()
        {
            (self.version, self.scoring) = (VERSION, Some(self.scoring()));
            self.bank_ms.get_or_insert(0);
        }
    }

    pub(crate) fn scoring(&self) -> Scoring {
        self.scoring.unwrap_or(Scoring::StandIn)
    }

    /// A game's outcome as the tournament counts it, if the game was finished.
    pub(crate) fn outcome<S>(&self, game: &Body<S>) -> Option<Outcome> {
        Some(self.scoring().apply(game.outcome.as_ref()?, &game.fouls, &game.teams))
    }

    /// How many games belong to this shard.
    pub(crate) fn games_in_shard(&self) -> u64 {
        (self.games + self.shard[1] - self.shard[0]) / self.shard[1]
    }

    /// Whether a game belongs to this shard.
    pub(crate) fn includes(&self, number: u64) -> bool {
        (1..=self.games).contains(&number) && (number - 1) % self.shard[1] + 1 == self.shard[0]
    }

    pub(super) fn parse(line: &str) -> Result<Self, String> {
        match serde_json::from_str::<FormatHeader>(line) {
            Ok(header) if header.format == FORMAT && header.version <= VERSION.into() => {}
            Ok(header) if header.format == FORMAT => {
                let newer = format!(
                    "this journal is in format {}, newer than this program's {VERSION}",
                    header.version
                );
                return Err(newer + "; upgrade to open it");
            }
            _ => return Err("this is not a tournament's journal".into()),
        }
        let settings: Self =
            serde_json::from_str(line).map_err(|error| text::shorten(&error.to_string(), 300))?;
        if settings.version > 1 && (settings.bank_ms.is_none() || settings.scoring.is_none()) {
            return Err("it lacks `bank_ms` or `scoring`".into());
        }
        let [shard, shards] = settings.shard;
        let fits = settings.games <= MAX_GAMES
            && settings.players.len() <= MAX_ENTRANTS
            && settings.left_out.len() <= MAX_LEFT_OUT
            && shards <= MAX_SHARDS;
        let is_valid = fits && (1..=shards).contains(&shard);
        if is_valid { Ok(settings) } else { Err("its games, players or shard are out of range".into()) }
    }
}

fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}
