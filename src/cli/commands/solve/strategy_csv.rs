//! The strategies of a game with secrets, as a table.

use std::collections::HashSet;

use crate::analysis::{HiddenSolution, InformationSet};
use crate::cli::Error;
use crate::erased::{AnyGame, AnyView};
use crate::narration::describe_event;
use crate::strategy::Mix;
use crate::{Game, Seat, text};

/// The text of a long game's information sets grows with the square of its length.
pub(super) const MAX_BYTES: usize = 256 << 20;

pub(super) fn too_large() -> Error {
    Error::failed(format!("the table for --csv would have more than {} MiB", MAX_BYTES >> 20))
}

/// A seat, and the text of one of its information sets.
type Label = (Seat, String);

/// A row for each action of each information set, in the order of their text.
pub(super) fn write(game: &AnyGame, solution: &HiddenSolution<AnyGame>) -> Result<String, Error> {
    let sets = labelled(game, solution, &|_| true)?;
    let mut rows = vec![["seat", "information_set", "action", "chance"].map(String::from)];
    for same_label in sets.chunk_by(|a, b| a.0 == b.0) {
        // A game's text may leave out part of its view.
        for (number, ((seat, label), mix)) in (1..).zip(same_label) {
            let label = if number > 1 { format!("{label} #{number}") } else { label.clone() };
            for (action, chance) in mix {
                let action = text::plain(&action.to_string());
                rows.push([(seat + 1).to_string(), label.clone(), action, format!("{chance:.9}")]);
            }
        }
    }
    Ok(text::csv(rows))
}

type Wanted<'a> = &'a dyn Fn(&InformationSet<AnyGame>) -> bool;

/// The information sets that are wanted, each with its mix, in the order of their labels.
pub(super) fn labelled(
    game: &AnyGame,
    solution: &HiddenSolution<AnyGame>,
    is_wanted: Wanted,
) -> Result<Vec<(Label, Mix<AnyGame>)>, Error> {
    let sets = label_sets(game, solution, is_wanted, &HashSet::new())?;
    let alike: HashSet<_> =
        sets.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[0].0.clone()).collect();
    if alike.is_empty() { Ok(sets) } else { label_sets(game, solution, is_wanted, &alike) }
}

/// Labels each set by its view and events. A label in `alike` gets the seat's earlier views too.
fn label_sets(
    game: &AnyGame,
    solution: &HiddenSolution<AnyGame>,
    is_wanted: Wanted,
    alike: &HashSet<Label>,
) -> Result<Vec<(Label, Mix<AnyGame>)>, Error> {
    let names: Vec<_> = (1..=game.seats()).map(|seat| format!("seat {seat}")).collect();
    let show = |view: &AnyView| text::joined(game.show(view, &names).split_whitespace(), " ");
    let describe = |known: &InformationSet<AnyGame>| {
        let events = known.events().iter().filter_map(|event| describe_event(event, &names));
        text::joined(known.views().next_back().map(show).into_iter().chain(events), " | ")
    };
    let (mut sets, mut bytes) = (Vec::new(), 0);
    for (known, mix) in solution.strategies().filter(|(known, _)| is_wanted(known)) {
        let mut label = (known.seat(), text::plain(&describe(&known)));
        if alike.contains(&label) {
            for view in known.views().rev().skip(1) {
                label.1 += &format!(" | earlier: {}", text::plain(&show(view)));
            }
        }
        bytes += label.1.len() * mix.len();
        if bytes > MAX_BYTES {
            return Err(too_large());
        }
        sets.push((label, mix));
    }
    sets.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(sets)
}
