//! Antoine Bauza's Hanabi, scored as in the Hanabi Learning Environment: losing the last life scores 0.
//!
//! The small game is `colours=2,hand=2,hints=3,lives=1`.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabletop::{Bounded, Dice, Entry, Game, Imagine, Outcome, Pile, Playable, Seat, SpecError, Status};

const COLOURS: [char; 5] = ['r', 'y', 'g', 'w', 'b'];

/// Five times the colour plus the rank, both from 0.
type Card = u8;
/// A bit for each card.
type Mask = u32;

#[derive(Clone)]
pub(crate) struct Hanabi {
    seats: usize,
    colours: u8,
    hand: usize,
    hints: u8,
    lives: u8,
    deck: Pile<25>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Open {
    fireworks: [u8; 5],
    /// The cards that have been played or discarded.
    gone: Pile<25>,
    /// For each card of each hand, what the hints allow it to be.
    allowed: Vec<Vec<Mask>>,
    left: usize,
    hints: u8,
    lives: u8,
    last_turns: usize,
    mover: Seat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    open: Open,
    hands: Vec<Vec<Card>>,
    pile: Pile<25>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View {
    open: Open,
    /// The seat's own is empty.
    hands: Vec<Vec<Card>>,
    seat: Seat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Play(usize),
    Discard(usize),
    Colour(Seat, u8),
    Rank(Seat, u8),
}

fn of_colour(colour: u8) -> Mask {
    0b11111 << (5 * colour)
}

fn of_rank(rank: u8) -> Mask {
    0x0010_8421 << rank
}

fn has(mask: Mask, card: Card) -> bool {
    mask >> card & 1 == 1
}

impl Hanabi {
    fn deal(&self, state: &mut State, seat: Seat, dice: &mut impl Dice) {
        state.hands[seat].push(state.pile.draw(dice));
        state.open.allowed[seat].push((1 << (5 * self.colours)) - 1);
        state.open.left -= 1;
    }

    fn unseen(&self, view: &View) -> Pile<25> {
        self.deck.without(view.open.gone.cards()).without(view.hands.concat())
    }

    fn is_over(&self, open: &Open) -> bool {
        open.lives == 0 || open.last_turns == 0 || open.fireworks.iter().sum::<u8>() == 5 * self.colours
    }
}

impl Game for Hanabi {
    type State = State;
    type Action = Action;
    type View = View;

    fn seats(&self) -> usize {
        self.seats
    }

    fn team(&self, _: Seat) -> usize {
        0
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        let Self { seats, hints, lives, deck, .. } = *self;
        let allowed = vec![Vec::new(); seats];
        let open = Open { allowed, left: deck.len(), hints, lives, last_turns: seats, ..Open::default() };
        let mut state = State { open, hands: vec![Vec::new(); seats], pile: deck };
        (0..seats * self.hand).for_each(|card| self.deal(&mut state, card / self.hand, dice));
        state
    }

    fn status(&self, State { open, .. }: &State) -> Status {
        if !self.is_over(open) {
            return Status::ToMove(open.mover);
        }
        let score = if open.lives == 0 { 0 } else { open.fireworks.iter().sum::<u8>() };
        Status::Over(Outcome::from_scores(vec![score; self.seats]))
    }

    fn legal_actions(&self, State { open, hands, .. }: &State, out: &mut Vec<Action>) {
        if self.is_over(open) {
            return;
        }
        out.extend((0..self.hand).map(Action::Play));
        out.extend((0..self.hand).filter(|_| open.hints < self.hints).map(Action::Discard));
        for to in (0..self.seats).filter(|&to| to != open.mover && open.hints > 0) {
            let holds = |mask| hands[to].iter().any(|&card| has(mask, card));
            out.extend(
                (0..5).filter(|&colour| holds(of_colour(colour))).map(|colour| Action::Colour(to, colour)),
            );
            out.extend((0..5).filter(|&rank| holds(of_rank(rank))).map(|rank| Action::Rank(to, rank)));
        }
    }

    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let State { open, hands, .. } = state;
        let me = open.mover;
        open.mover = (me + 1) % self.seats;
        open.last_turns -= usize::from(open.left == 0);
        match action {
            Action::Colour(to, told) | Action::Rank(to, told) => {
                let mask = if action == Action::Rank(to, told) { of_rank(told) } else { of_colour(told) };
                for (allowed, &card) in open.allowed[to].iter_mut().zip(&hands[to]) {
                    *allowed &= if has(mask, card) { mask } else { !mask };
                }
                open.hints -= 1;
            }
            Action::Play(slot) | Action::Discard(slot) => {
                let card = hands[me].remove(slot);
                open.allowed[me].remove(slot);
                open.gone.add(card);
                let firework = &mut open.fireworks[usize::from(card / 5)];
                if action == Action::Discard(slot) {
                    open.hints += 1;
                } else if *firework == card % 5 {
                    *firework += 1;
                    open.hints = self.hints.min(open.hints + u8::from(*firework == 5));
                } else {
                    open.lives -= 1;
                }
                if open.left > 0 && !self.is_over(open) {
                    self.deal(state, me, dice);
                }
            }
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let mut hands = state.hands.clone();
        hands[seat].clear();
        View { open: state.open.clone(), hands, seat }
    }
}

impl Imagine for Hanabi {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let (View { open, mut hands, seat }, mut pile) = (view.clone(), self.unseen(view));
        let slots = &open.allowed[seat];
        hands[seat] =
            pile.deal_fitting(&vec![1; slots.len()], |slot, card| has(slots[slot], card), dice).concat();
        State { open, hands, pile }
    }
}

impl Bounded for Hanabi {
    fn steps_left(&self, State { open, .. }: &State) -> Option<u64> {
        Some(if self.is_over(open) {
            0
        } else {
            2 * (open.left + open.last_turns) as u64 + u64::from(open.hints)
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Play(slot) => write!(f, "play {}", slot + 1),
            Self::Discard(slot) => write!(f, "discard {}", slot + 1),
            Self::Colour(to, colour) => write!(f, "tell {} {}", to + 1, COLOURS[usize::from(colour)]),
            Self::Rank(to, rank) => write!(f, "tell {} {}", to + 1, rank + 1),
        }
    }
}

impl Playable for Hanabi {
    fn show(&self, View { open, hands, .. }: &View, names: &[String]) -> String {
        let face = |card: &Card| format!(" {}{}", COLOURS[usize::from(card / 5)], card % 5 + 1);
        let hand = |(name, hand): (&String, &Vec<Card>)| {
            format!("{name}:{}\n", String::from_iter(hand.iter().map(face)))
        };
        let Open { fireworks, hints, lives, left, .. } = open;
        String::from_iter(names.iter().zip(hands).map(hand))
            + &format!("Fireworks {fireworks:?}, {hints} hints, {lives} lives, {left} to draw\n")
    }
}

/// Plays what is likely to fit, or else tells of a card that fits, or else discards. It has no conventions.
fn careful(game: &Hanabi, view @ View { open, hands, seat }: &View) -> Action {
    let heights = || (0..game.colours).zip(open.fireworks);
    let playable: Mask =
        heights().map(|(colour, height)| of_colour(colour) & 1 << (5 * colour + height)).sum();
    let dead: Mask = heights().map(|(colour, height)| ((1 << height) - 1) << (5 * colour)).sum();
    let unseen = game.unseen(view);
    let count = |mask: Mask| unseen.cards().filter(|&card| has(mask, card)).count() as f64;
    let likeliest = |mask: Mask| {
        let chances = open.allowed[*seat].iter().map(|&allowed| count(allowed & mask) / count(allowed));
        chances.enumerate().rev().max_by(|a, b| a.1.total_cmp(&b.1)).expect("the mover has a card")
    };
    let (slot, chance) = likeliest(playable);
    if chance >= if open.lives > 1 { 0.6 } else { 1.0 } {
        return Action::Play(slot);
    }
    for to in (1..game.seats).map(|step| (seat + step) % game.seats).filter(|_| open.hints > 0) {
        for (&card, &allowed) in hands[to].iter().zip(&open.allowed[to]) {
            if has(playable, card) && allowed & !playable != 0 {
                let needs_rank = allowed & !of_rank(card % 5) != 0;
                return if needs_rank { Action::Rank(to, card % 5) } else { Action::Colour(to, card / 5) };
            }
        }
    }
    let next = (seat + 1) % game.seats;
    match hands[next].first() {
        _ if open.hints < game.hints => Action::Discard(likeliest(dead).0),
        Some(card) => Action::Rank(next, card % 5),
        None => Action::Play(slot),
    }
}

fn without_strategies() -> Entry<Hanabi> {
    Entry::new("hanabi", |options| {
        let seats = options.seats(2..=5)?;
        let colours = options.number("colours", 5, 1..=5)?;
        let hand = options.number("hand", if seats < 4 { 5 } else { 4 }, 1..=5)?;
        let hints = options.number("hints", 8, 1..=8)?;
        let lives = options.number("lives", 3, 1..=3)?;
        let deck: Pile<25> = (0..colours)
            .flat_map(|colour: u8| [0, 0, 0, 1, 1, 2, 2, 3, 3, 4].map(|rank| 5 * colour + rank))
            .collect();
        if deck.len() < hand * seats {
            return Err(SpecError::Invalid("the deck is too small for the hands".into()));
        }
        Ok(Hanabi { seats, colours, hand, hints, lives, deck })
    })
    .about("Build fireworks together. You see every hand but your own.")
    .searchable()
    .bounded()
    .score_range(|game| 0.0..=5.0 * f64::from(game.colours))
    .secret("the own hand", |game, state, seat, dice| {
        let mut view = game.view(state, seat);
        view.hands[seat].clear();
        *state = game.imagine(&view, dice);
    })
}

pub(crate) fn entry() -> Entry<Hanabi> {
    without_strategies().strategy("careful", "plays what is likely to fit", |_| Ok(careful))
}

#[cfg(test)]
mod tests {
    use tabletop::analysis::Simulation;
    use tabletop::laws::Laws;
    use tabletop::players::Roster;
    use tabletop::{Record, Turn};

    use super::*;

    #[test]
    #[ignore = "slow"]
    fn a_fifth_of_the_laws_games_empty_the_deck_with_or_without_a_strategy() {
        for (entry, options) in [(entry(), ""), (without_strategies(), ""), (without_strategies(), "seats=5")]
        {
            let laws = Laws::new(entry).options(options).deny("warnings");
            let summary = laws.sometimes("an empty deck", |_, state| state.pile.is_empty()).run().unwrap();
            assert!(5 * summary.sometimes[0].1 >= summary.games, "{summary}");
        }
    }

    #[test]
    #[ignore = "slow"]
    fn a_failure_in_the_last_round_is_found_shrunk_and_replayed() {
        let laws = Laws::new(without_strategies()).options("colours=2");
        let failure = laws.always("no last turn", |_, state| state.open.last_turns > 1).run().unwrap_err();
        // Ten cards must be drawn and one more turn taken. Discarding them all would take ten hints as well.
        assert!(failure.law() == "no last turn" && (11..=16).contains(&failure.moves()), "{failure}");
        let record = Record::from_json(&failure.record().unwrap().to_json()).unwrap();
        assert_eq!(record.replay(&entry(), |_| {}).unwrap().state().open.last_turns, 1);
    }

    #[test]
    #[ignore = "slow"]
    fn a_strategys_late_mistake_is_shown_with_its_action_and_position() {
        let hasty = |game: &Hanabi, view: &View| match view.open.left {
            0 => Action::Play(9),
            _ => careful(game, view),
        };
        let laws = Laws::new(entry().strategy("hasty", "", move |_| Ok(hasty))).options("colours=2");
        let failure = laws.run().unwrap_err();
        assert!(
            failure.law() == "strategy" && failure.to_string().contains("chooses `play 10`"),
            "{failure}"
        );
        assert_eq!(failure.record().unwrap().replay(&entry(), |_| {}).unwrap().state().open.left, 0);
    }

    #[test]
    fn careful_has_its_known_score_in_the_small_game() {
        let setup = entry().setup("colours=2,hand=2,hints=3,lives=1").unwrap();
        let players = || vec![|turn: Turn<Hanabi>| careful(turn.game, turn.view); 2];
        let score = Simulation::new(setup.game().clone(), 4000).run(1, players).unwrap()[0].score().unwrap();
        assert!((score - 5.08).abs() < 0.15, "{score}");
    }

    #[test]
    #[ignore = "slow"]
    fn search_improves_on_careful() {
        let setup = entry().setup("colours=2,hand=2,hints=3,lives=1").unwrap();
        let lineup = Roster::new(&setup).lineup(["mcts:300,policy=careful", "careful"]).unwrap();
        let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
        let score = Simulation::new(setup.game().clone(), 40).run(1, players).unwrap()[0].score().unwrap();
        assert!(score > 6.0, "{score}");
    }
}
