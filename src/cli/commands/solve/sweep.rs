//! `solve --vary`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::args::{Args, is_best};
use super::report::Report;
use crate::analysis::Sweep;
use crate::cli::output::Files;
use crate::cli::registry::Registry;
use crate::cli::vary::{Call, Vary};
use crate::cli::{Context, Error};
use crate::text;

pub(super) fn run(
    registry: &Registry,
    args: &Args,
    vary: &Vary,
    solve: impl Fn(&Args) -> Result<Report, Error>,
    files: &Files<'_>,
    context: &Context,
) -> Result<(), Error> {
    let call = Call { game: args.game.clone(), players: args.players.clone() };
    let calls = vary.calls(registry, &call, Registry::build, is_best)?;
    let (mut first_shortfall, shows_shares) = (None, AtomicBool::new(false));
    let run = |Call { game, players }| {
        let Report { json, shortfall, has_idle_shares, .. } =
            solve(&Args { game, players, csv: None, svg: None, ..args.clone() })?;
        first_shortfall = first_shortfall.take().or(shortfall);
        shows_shares.fetch_or(!has_idle_shares, Relaxed);
        Ok((json.clone(), move |row: &mut Sweep| fill_row(row, &json, args, has_idle_shares)))
    };
    let title = format!("{}: solved", text::trim(&args.game));
    let swept = vary
        .run(calls, &title, files, context, run, |runs| peaks(args, vary, runs, shows_shares.load(Relaxed)));
    Error::first([swept, first_shortfall.map_or(Ok(()), Err)])
}

fn fill_row(row: &mut Sweep, json: &serde_json::Value, args: &Args, has_idle_shares: bool) {
    for (key, quantity) in [("values", "share"), ("scores", "score")] {
        let figures = json[key].as_array().map_or(&[][..], Vec::as_slice);
        for (seat, (name, figure)) in (1..).zip(args.names(figures.len()).iter().zip(figures)) {
            let (series, figure) = (format!("seat {seat}: {name}"), figure.as_f64().unwrap_or(f64::NAN));
            match quantity {
                "share" if has_idle_shares => row.idle_figure(quantity, &series, figure),
                _ => _ = row.figure(quantity, &series, figure, None),
            }
        }
    }
    // An equilibrium is only approached, so its last digits mean less.
    if let Some(bound) = json["error_bound"].as_f64().filter(|_| json["iterations"].as_u64() > Some(0)) {
        row.figure("error bound", "", bound, None);
    }
}

/// A sentence for each player whose option varies, on the value that serves it best.
fn peaks(args: &Args, vary: &Vary, runs: &[serde_json::Value], shows_shares: bool) -> String {
    let mut text = String::new();
    for (seat, name) in args.names(args.players.len()).iter().enumerate() {
        for (key, quantity) in
            [("values", "share"), ("scores", "score")].into_iter().skip((!shows_shares).into())
        {
            let figures = runs.iter().filter_map(|run| Some((run[key][seat].as_f64()?, &run["value"])));
            let best = figures.reduce(|best, next| if next.0 > best.0 + 1e-9 { next } else { best });
            if let Some((figure, value)) = best.filter(|_| vary.is_in_player(&args.players[seat])) {
                let value = value.as_str().map_or(value.to_string(), text::plain);
                text += &format!(
                    "\nOf these values, {}={value} gives {name} in seat {} its highest {quantity}, {figure:.9}.",
                    vary.name(),
                    seat + 1
                );
            }
        }
    }
    if text.is_empty() { text } else { text + "\n" }
}
