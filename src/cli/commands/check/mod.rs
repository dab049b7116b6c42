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
    let class = args.class.class();
    if class.is_none() && args.player.is_none() && args.listeners.is_empty() {
        output::check(args.out.as_deref())?;
        return rules::run(registry, &game, args, context);
    }
    output::check_games(args.out.as_deref(), None)?;
    match &class {
        Some(class) => class::run(&game, class, args, context),
        None => player::run(registry, &game, args, context),
    }
}
