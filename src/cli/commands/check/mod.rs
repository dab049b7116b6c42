//! The `check` command.

mod args;
mod class;
mod player;
mod rules;
mod trial;

use crate::cli::registry::Registry;
use crate::cli::{Context, Error, output};
pub(crate) use args::Args;

pub(crate) fn run(registry: &Registry, args: &Args, context: &Context) -> Result<(), Error> {
    context.seed_only("check")?;
    let game = registry.build(&args.game, 0)?;
    output::check_games(args.out.as_deref(), None)?;
    if let Some(class) = &args.class.class() {
        class::run(&game, class, args, context)
    } else if args.player.is_none() && args.listeners.is_empty() {
        rules::run(registry, &game, args, context)
    } else {
        player::run(registry, &game, args, context)
    }
}
