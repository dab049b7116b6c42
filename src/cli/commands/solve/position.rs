//! The plain forms of `--at`, which every game has: JSON, or the actions from the start.

use crate::analysis::{initial_states, successors};
use crate::cli::Error;
use crate::erased::{AnyAction, AnyGame, AnyState, AnyView};
use crate::{Game, Status, panics, text};

/// The most positions that one list of actions may lead to, as the dice fall.
const MAX_POSITIONS: usize = 100_000;

pub(super) enum Position {
    View(AnyView),
    /// The actions, and every state that they can lead to.
    Played(Vec<AnyAction>, Vec<AnyState>),
}

/// A position of a game without secrets, in the game's own notation if it has one.
pub(super) fn state(game: &AnyGame, typed: &str) -> Result<AnyState, Error> {
    let own = game.read_position(typed);
    let is_json = typed.trim_start().starts_with(['{', '[']) && game.read_view(typed).is_ok();
    if let Some(own) = own.filter(|own| own.is_ok() || !is_json) {
        return Ok(own?);
    }
    match read(game, typed)? {
        Position::View(view) => {
            let state =
                game.as_state(&view).ok_or_else(|| Error::usage("--at: a view is not a whole position"))?;
            let is_sound = panics::catch(|| is_playable(game, &state)) == Ok(true);
            if is_sound {
                Ok(state)
            } else {
                Err(Error::usage("--at: the rules cannot play on from that position"))
            }
        }
        Position::Played(_, mut states) if states.len() == 1 => Ok(states.remove(0)),
        Position::Played(_, states) => Err(Error::usage(format!(
            "--at: those actions lead to {} positions, as the dice fall; write one as JSON, such as {}",
            states.len(),
            text::plain(&json(game, &states[0]))
        ))),
    }
}

fn is_playable(game: &AnyGame, state: &AnyState) -> bool {
    let Status::ToMove(mover) = game.status(state) else { return true };
    let legal = legal_actions(game, state);
    mover < game.seats()
        && !legal.is_empty()
        && legal.iter().all(|action| successors(game, state, action).is_ok())
}

/// A position of a game without secrets, as `--at` reads it.
pub(super) fn json(game: &AnyGame, state: &AnyState) -> String {
    serde_json::to_string(&game.view(state, 0)).unwrap_or_default()
}

pub(super) fn read(game: &AnyGame, typed: &str) -> Result<Position, Error> {
    match game.read_view(typed) {
        Ok(view) => Ok(Position::View(view)),
        Err(error) => {
            play(game, typed).map_err(|unplayed| match typed.trim_start().starts_with(['{', '[']) {
                true => Error::usage(format!("--at: {}", text::plain(&error.to_string()))),
                false => unplayed,
            })
        }
    }
}

fn legal_actions(game: &AnyGame, state: &AnyState) -> Vec<AnyAction> {
    let mut legal = Vec::new();
    if !game.is_terminal(state) {
        game.legal_actions(state, &mut legal);
    }
    legal
}

/// Plays actions that have commas between them. An action's own text may hold commas too, so the longest that fits is taken.
fn play(game: &AnyGame, typed: &str) -> Result<Position, Error> {
    let parts = |list: &str| Vec::from_iter(list.split(',').map(text::fold));
    let failed = |problem: &dyn std::fmt::Display| Error::failed(format!("--at: {problem}"));
    let words = if text::trim(typed).is_empty() { Vec::new() } else { parts(typed) };
    let starts = initial_states(game).map_err(|limit| failed(&limit))?;
    let (mut rest, mut actions) = (&words[..], Vec::new());
    let mut states = Vec::from_iter(starts.into_iter().map(|(state, _)| state));
    while let Some(word) = rest.first() {
        let mut legal = Vec::new();
        for action in states.iter().flat_map(|state| legal_actions(game, state)) {
            legal.extend((!legal.contains(&action)).then_some(action));
        }
        let spelt = legal.iter().map(|action| (action, parts(&action.to_string())));
        let Some((action, spelling)) =
            spelt.filter(|(_, own)| rest.starts_with(own)).max_by_key(|(_, own)| own.len())
        else {
            let choices = match &legal[..] {
                [] => "the game is over by then".into(),
                legal => format!(
                    "the legal ones are {}",
                    text::shorten(&text::plain(&text::joined(legal, ", ")), 300)
                ),
            };
            let (number, word) = (actions.len() + 1, text::excerpt(word));
            return Err(Error::usage(format!("--at: action {number}, `{word}`, is not legal; {choices}")));
        };
        let (mut next, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for state in states.iter().filter(|state| legal_actions(game, state).contains(action)) {
            let after = successors(game, state, action).map_err(|limit| failed(&limit))?;
            next.extend(after.into_iter().map(|(state, _)| state).filter(|state| seen.insert(state.clone())));
            if next.len() > MAX_POSITIONS {
                return Err(failed(&"those actions lead to too many positions; write one as JSON"));
            }
        }
        (states, rest) = (next, &rest[spelling.len()..]);
        actions.push(action.clone());
    }
    Ok(Position::Played(actions, states))
}
