//! Playing one game against oneself, and drawing lessons from it.
//!
//! Without secrets that is TD(λ), with a look one action ahead. With secrets a player must mix its actions, so it is an
//! actor-critic. That would go round in circles, so the policy is drawn to its own running mean, as in magnetic mirror descent.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::model::{Payoffs, Reader, Worth};
use super::network::{Lessons, Network};
use crate::analysis::Fingerprint;
use crate::dice::Seeded;
use crate::draws::{STALL, without_totals};
use crate::strategy::sample;
use crate::{Dice, Draws, Game, Seat, Status};

/// How much of a later surprise a position learns from.
const LAMBDA: f32 = 0.7;
/// Without secrets, one choice in this many is made at random.
const EXPLORATION: u32 = 20;
/// With secrets, this part of the choices is.
const SLIPS: f32 = 0.08;
/// How strongly the policy is drawn to the magnet's, in proportion to the spread of the payoffs.
const MAGNETISM: f32 = 0.3;

/// A position of the game, with the network's payoffs for it.
struct Step {
    mover: Seat,
    inputs: Range<usize>,
    payoffs: Payoffs,
    choice: Choice,
}

enum Choice {
    Forced,
    Best(Worth),
    /// An action that was taken only to learn where it leads.
    Tried(Worth),
    /// The part of the game's list of chances that is this step's, and the index in it of the action that was drawn.
    Drawn(Range<usize>, usize),
}

/// What stays the same through a batch of games.
pub(super) struct Plan<'a> {
    /// A game that reaches this length is a draw.
    pub(super) max_steps: usize,
    pub(super) draws: &'a Draws,
    /// The bonus for entropy, in proportion to the spread of the payoffs.
    pub(super) entropy: f32,
    /// The network to whose policy the current one is drawn.
    pub(super) magnet: &'a Network,
}

pub(super) fn play<G: Game>(
    reader: &mut Reader<'_, G>,
    plan: &Plan<'_>,
    seed: [u64; 2],
    lessons: &mut Lessons,
) {
    let (game, dice, picks) =
        (reader.game(), &mut Seeded::stream(seed[0], seed[1]), &mut Seeded::for_seat(seed[0], seed[1], 0));
    let (mut state, mut legal, mut steps, mut chances) =
        (game.initial_state(dice), Vec::new(), Vec::new(), Vec::new());
    // For each of `chances`, what its action is charged for being likely, and for being likelier than under the magnet.
    let mut costs = Vec::new();
    // Going round in a circle seems as good as going on, unless it ends in a draw.
    let mut times = FxHashMap::<u64, u32>::with_capacity_and_hasher(100, FxBuildHasher);
    let rule = reader.encoding.setup.entry.meta.repetition;
    let outcome = loop {
        let mover = match game.status(&state) {
            Status::Over(outcome) => break outcome,
            Status::ToMove(mover) => mover,
        };
        let position = rule.map(|_| without_totals(game, &state));
        let times = times.entry(Fingerprint::of(position.as_ref().unwrap_or(&state)).mixed).or_default();
        *times += 1;
        if *times == rule.unwrap_or(STALL) || steps.len() == plan.max_steps {
            break plan.draws.outcome(game, &state);
        }
        legal.clear();
        game.legal_actions(&state, &mut legal);
        assert!(!legal.is_empty(), "a running game has no legal action");
        let (reading, first) = (reader.read(&state, mover), lessons.inputs.len());
        lessons.inputs.extend(reader.inputs());
        let (index, choice) = if legal.len() == 1 {
            (0, Choice::Forced)
        } else if !reader.is_open() {
            let first = chances.len();
            reader.add_chances(&reading, &legal, &mut chances);
            let hidden = plan.magnet.hidden(reader.inputs());
            for &(row, chance) in &chances[first..] {
                let log = libm::logf(chance);
                costs.push(plan.entropy * log + MAGNETISM * (log - plan.magnet.output(&hidden, row)));
            }
            let index = sample(
                chances[first..].iter().map(|&(_, chance)| trembled(chance, legal.len()).into()),
                picks,
            );
            (index, Choice::Drawn(first..chances.len(), index))
        } else if picks.draw(EXPLORATION) == 0 {
            let index = picks.draw(legal.len() as u32) as usize;
            (index, Choice::Tried(reader.worth(&state, &reading, &legal[index])))
        } else {
            reader
                .best(&state, &reading, &legal)
                .map_or((0, Choice::Forced), |(index, worth)| (index, Choice::Best(worth)))
        };
        steps.push(Step {
            mover,
            inputs: first..lessons.inputs.len(),
            payoffs: reader.payoffs(&reading),
            choice,
        });
        game.apply(&mut state, legal.swap_remove(index), dice);
    };
    let target: Payoffs = outcome.payoffs().iter().map(|&payoff| payoff as f32).collect();
    // A look ahead has not foreseen a draw that the rules know nothing of.
    let guess = if reader.is_open() { reader.value(&state) } else { target.clone() };
    let teacher =
        Teacher { first_row: reader.row(0), spread: reader.scale.spread(), chances: &chances, costs: &costs };
    teacher.teach(steps, &Later { guess, target }, reader.is_open(), lessons);
}

/// The chance of an action in self-play. Slips lead to the positions that a rival could otherwise exploit.
fn trembled(chance: f32, actions: usize) -> f32 {
    (1.0 - SLIPS) * chance + SLIPS / actions as f32
}

struct Teacher<'a> {
    first_row: u32,
    spread: f32,
    chances: &'a [(u32, f32)],
    costs: &'a [f32],
}

/// A later step's payoffs as the network gave them, and as they should have been.
#[derive(Clone)]
struct Later {
    guess: Payoffs,
    target: Payoffs,
}

impl Teacher<'_> {
    /// Goes back through a game. With secrets a step learns from its mover's next step, since other seats' views show other things.
    fn teach(&self, steps: Vec<Step>, ending: &Later, is_open: bool, lessons: &mut Lessons) {
        let mut later = vec![ending.clone(); ending.target.len()];
        for Step { mover, inputs, payoffs, choice } in steps.into_iter().rev() {
            let (later, first) = (&mut later[if is_open { 0 } else { mover }], lessons.errors.len());
            // The mean over the dice has less noise than the one position that they led to.
            let base = if let Choice::Best(Worth::Ahead(means)) = &choice { means } else { &later.guess };
            let surprises = later.target.iter().zip(&later.guess).map(|(target, guess)| target - guess);
            let mut target: Payoffs =
                base.iter().zip(surprises).map(|(base, surprise)| base + LAMBDA * surprise).collect();
            match &choice {
                Choice::Best(Worth::Own(payoff, row)) | Choice::Tried(Worth::Own(payoff, row)) => {
                    lessons.errors.push((*row, self.error(target[mover], *payoff)));
                }
                Choice::Drawn(span, index) => {
                    self.favour(span.clone(), *index, self.error(target[mover], payoffs[mover]), lessons);
                }
                _ => {}
            }
            if let Choice::Tried(_) = choice {
                target.clone_from(&payoffs);
            }
            let errors = target.iter().zip(&payoffs).map(|(&target, &guess)| self.error(target, guess));
            lessons.errors.extend((self.first_row..).zip(errors));
            lessons.spans.push([inputs, first..lessons.errors.len()]);
            *later = Later { guess: payoffs, target };
        }
    }

    /// The limit keeps one freak payoff from undoing what has been learnt.
    fn error(&self, target: f32, guess: f32) -> f32 {
        let error = (target - guess) / self.spread;
        if error.is_nan() { 0.0 } else { error.clamp(-100.0, 100.0) }
    }

    /// The policy gradient of the action that was drawn, and of the costs.
    fn favour(&self, span: Range<usize>, drawn: usize, advantage: f32, lessons: &mut Lessons) {
        let chance = self.chances[span.start + drawn].1;
        let weight = chance / trembled(chance, span.len());
        let actions = self.chances[span.clone()].iter().zip(&self.costs[span]);
        let mean_cost: f32 = actions.clone().map(|((_, chance), cost)| chance * cost).sum();
        for (index, (&(row, chance), cost)) in actions.enumerate() {
            let error =
                weight * advantage * (f32::from(index == drawn) - chance) - chance * (cost - mean_cost);
            lessons.errors.push((row, error));
        }
    }
}
