//! `solve` for a game with secrets.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::args::{Args, lacks};
use super::position::Position;
use super::report::{Report, TOO_LARGE};
use super::{saved, strategy_csv};
use crate::analysis::{HiddenError, HiddenSolution, InformationSet, Limit};
use crate::cli::Error;
use crate::erased::AnyGame;
use crate::players::Solutions;
use crate::{Game, Status, text};

pub(super) fn solve(game: &AnyGame, args: &Args, solutions: &Solutions) -> Result<Report, Error> {
    let at = args.position(game)?;
    if args.svg.is_some() {
        return Err(lacks(game, "--svg"));
    }
    let (fixed, game) = (args.fixed_players(game, solutions)?, game.clone());
    let solved = match saved::open(&game, args)? {
        Some(file) => game.files().solve_hidden(file, args.tolerance, solutions),
        None => game.tools().solve_hidden(&fixed, args.tolerance, solutions),
    };
    let solution = solved.map_err(|error| {
        let advice = match error {
            HiddenError::File(problem) => return saved::blame(args, problem),
            HiddenError::Limit(Limit::Ways | Limit::Memory(_)) => "; solve a smaller game, or simulate it",
            HiddenError::Limit(Limit::States(_) | Limit::Moves(_)) | HiddenError::Histories(_) => TOO_LARGE,
            HiddenError::Repeats => "; simulate it or, if it has no secrets, call `.solvable()` on its entry (in Python, `solvable = True`)",
            HiddenError::TooManyBest => "; give the others a fixed strategy, or `random`",
            HiddenError::SumVaries => "; give all seats but one a fixed strategy, or `random`",
            _ => "",
        };
        let cause = if error == HiddenError::Limit(Limit::Ways) { "the game is too large: " } else { "" };
        Error::failed(format!("{cause}{error}{advice}"))
    })?;

    let (Report { mut json, mut text, has_idle_shares, .. }, error_bound) =
        (Report::new(&game, args, &solution), solution.error_bound());
    let (exploitability, sets, iterations) =
        (solution.exploitability(), solution.information_sets(), solution.iterations());
    json["exploitability"] = exploitability.into();
    json["information_sets"] = sets.into();
    json["iterations"] = iterations.into();
    json["best_responses"] = json!(solution.best_responses());

    let unit = if solution.outcome().plays_for_scores() { "score" } else { "share" };
    let best_seats: Vec<_> = (0..fixed.len()).filter(|&seat| fixed[seat].is_none()).collect();
    text += &match best_seats[..] {
        [] => {
            let responses = (1..)
                .zip(solution.best_responses())
                .map(|(seat, payoff)| format!("{payoff:.9} in seat {seat}"));
            format!(
                "\nA best response to the others gets a {unit} of {}.\nThe exploitability, which is the seats' mean gain from that, is {exploitability:.9}.\n",
                text::joined(responses, ", ")
            )
        }
        // The exploitability would be mostly that of the best response itself, which nobody asked about.
        [seat] => format!(
            "\nSeat {} plays an exact best response: no strategy gets a higher {unit} against the others.\n",
            seat + 1
        ),
        _ if iterations == 0 => format!(
            "\nA matrix game was solved at each position. The exploitability is {exploitability:.9},\nand the {unit}s are within {error_bound:.1e} of an equilibrium's.\n"
        ),
        _ => format!(
            "\nAfter {iterations} iterations the exploitability is {exploitability:.9},\nand the {unit}s are within {error_bound:.1e} of an equilibrium's.\n"
        ),
    };
    text += &format!("There are {sets} information sets.\n");
    if let Some(at) = at {
        let (sets, table) = strategies_at(&game, &solution, &at)?;
        json["strategies"] = sets;
        text += &format!(
            "\nThe figures above are for the whole game. In that position, the mover plays so:\n{table}"
        );
    }
    let advice = "raise --tolerance, or --max-states, which allows more work";
    let missed =
        |reached| Error::failed(format!("{}, and is {reached:.1e}; {advice}", HiddenError::Tolerance));
    let (shortfall, policy) =
        (solution.shortfall().map(missed), move |_| strategy_csv::write(&game, &solution));
    Ok(Report { json, text, policy: Some(Box::new(policy)), shortfall, has_idle_shares })
}

/// The mix of each information set that fits a position, as JSON and as a table.
fn strategies_at(
    game: &AnyGame,
    solution: &HiddenSolution<AnyGame>,
    at: &Position,
) -> Result<(Value, String), Error> {
    let (actions, turns): (&[_], HashSet<_>) = match at {
        Position::View(view) => (&[], (0..game.seats()).map(|seat| (seat, view.clone())).collect()),
        Position::Played(actions, states) => {
            let turn = |state| match game.status(state) {
                Status::ToMove(mover) => Some((mover, game.view(state, mover))),
                Status::Over(_) => None,
            };
            (actions, states.iter().filter_map(turn).collect())
        }
    };
    let fits = |known: &InformationSet<AnyGame>| {
        // A set that is solved by position has no events, and otherwise the first is the set-up.
        let has_past = match (at, known.events()) {
            (Position::Played(..), [_, events @ ..]) => {
                let mut pairs = events.iter().zip(actions);
                events.len() == actions.len()
                    && pairs.all(|(event, action)| event.action.as_ref().is_none_or(|seen| seen == action))
            }
            _ => true,
        };
        has_past
            && known.views().next_back().is_some_and(|view| turns.contains(&(known.seat(), view.clone())))
    };
    let (mut sets, mut rows) = (Vec::new(), Vec::new());
    for ((seat, label), mix) in strategy_csv::labelled(game, solution, &fits)? {
        let played = mix.iter().filter(|(_, chance)| *chance >= 0.0005);
        let chances =
            text::joined(played.map(|(action, chance)| format!("{action} {:.1}%", 100.0 * chance)), ", ");
        rows.push(format!("Seat {}: {label}\n    {}\n", seat + 1, text::plain(&chances)));
        let actions =
            Vec::from_iter(mix.iter().map(|(action, chance)| json!({ "action": action, "chance": chance })));
        sets.push(json!({ "seat": seat, "information_set": label, "actions": actions }));
    }
    if sets.is_empty() {
        return Err(Error::usage(
            "no seat is to move in that position, or these players never reach it; with secrets, --at takes the mover's view or the actions so far, and not a state",
        ));
    }
    Ok((sets.into(), rows.concat()))
}
