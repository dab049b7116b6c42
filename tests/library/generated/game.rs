//! A game given as a table. The fuzz target `generated` compiles this file too.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Imagine, Outcome, Playable, Seat, Status};

/// A face-down card, a secret action and a bid are all below this.
pub(crate) const VALUES: u8 = 3;
/// A share is a whole number of these parts, so that up to four can tie exactly.
pub(crate) const PARTS: u8 = 12;

#[derive(Clone, Debug)]
pub(crate) struct Tabular {
    pub(crate) seats: usize,
    pub(crate) start: Chance,
    pub(crate) nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// The seat to move, and one `Chance` for each of its actions.
    Move(Seat, Kind, Vec<Chance>),
    /// Each seat's share, in `PARTS`.
    End(Vec<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Open,
    /// As `Open`, and the mover draws a face-down card in place of its old one.
    DrawCard,
    /// The action is secret, and becomes the mover's card. Every action has the first `Chance`.
    Seal,
    /// The action plus all the cards picks the `Chance`, and the cards are cleared.
    Reveal,
    /// Every seat in turn bids in secret, and the sum of the bids picks the `Chance`.
    Simultaneous,
}

/// The nodes that can come next.
#[derive(Clone, Debug)]
pub(crate) enum Chance {
    Roll(Vec<usize>),
    Draw(Vec<usize>),
    Weighted(Vec<u32>, Vec<usize>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) node: usize,
    pub(crate) cards: [u8; 4],
    bids: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View {
    pub(crate) node: usize,
    pub(crate) card: u8,
    bids_made: usize,
    own_bid: Option<u8>,
}

impl Chance {
    fn pick(&self, dice: &mut impl Dice) -> usize {
        match self {
            Self::Roll(nodes) => nodes[dice.roll(nodes.len() as u32) as usize - 1],
            Self::Draw(nodes) => nodes[dice.draw(nodes.len() as u32) as usize],
            Self::Weighted(weights, nodes) => nodes[dice.weighted(weights)],
        }
    }
}

impl Tabular {
    /// The part of an action that needs no dice. Returns who draws a card, and what picks the next node.
    pub(crate) fn before_chance(&self, state: &mut State, action: u8) -> (Option<Seat>, Option<&Chance>) {
        let Node::Move(seat, kind, chances) = &self.nodes[state.node] else { panic!("the game is over") };
        let index = match kind {
            Kind::Open | Kind::DrawCard => action,
            Kind::Seal => {
                state.cards[*seat] = action;
                0
            }
            Kind::Reveal => action + std::mem::take(&mut state.cards).iter().sum::<u8>(),
            Kind::Simultaneous if state.bids.len() + 1 < self.seats => {
                state.bids.push(action);
                return (None, None);
            }
            Kind::Simultaneous => action + state.bids.drain(..).sum::<u8>(),
        };
        ((*kind == Kind::DrawCard).then_some(*seat), Some(&chances[usize::from(index) % chances.len()]))
    }

    /// The place of a seat's bid in a simultaneous move.
    fn place(&self, state: &State, seat: Seat) -> usize {
        match self.nodes[state.node] {
            Node::Move(first, ..) => (seat + self.seats - first) % self.seats,
            Node::End(_) => 0,
        }
    }

    /// Draws again every card and bid but those of `seat`.
    fn deal_again(&self, state: &mut State, seat: Seat, dice: &mut impl Dice) {
        for other in (0..self.seats).filter(|&other| other != seat) {
            state.cards[other] = dice.draw(VALUES.into()) as u8;
            let place = self.place(state, other);
            if let Some(bid) = state.bids.get_mut(place) {
                *bid = dice.draw(VALUES.into()) as u8;
            }
        }
    }

    pub(crate) fn entry(&self) -> Entry<Self> {
        let game = self.clone();
        let mut entry = Entry::new("tabular", move |_| Ok(game.clone())).searchable();
        if !self.has_constant_sum() {
            entry = entry.allow("share-sum");
        }
        if self.seats == 1 {
            return entry;
        }
        entry.secret("the other cards and bids", |game, state, seat, dice| game.deal_again(state, seat, dice))
    }

    pub(crate) fn has_constant_sum(&self) -> bool {
        self.nodes.iter().all(|node| !matches!(node, Node::End(parts) if parts.iter().sum::<u8>() != PARTS))
    }
}

impl Game for Tabular {
    type State = State;
    type Action = u8;
    type View = View;

    fn seats(&self) -> usize {
        self.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        State { node: self.start.pick(dice), ..State::default() }
    }

    fn status(&self, state: &State) -> Status {
        match &self.nodes[state.node] {
            Node::Move(seat, ..) => Status::ToMove((seat + state.bids.len()) % self.seats),
            Node::End(parts) => Status::Over(Outcome::from_shares(
                parts.iter().map(|&parts| f64::from(parts) / f64::from(PARTS)),
            )),
        }
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u8>) {
        if let Node::Move(_, _, chances) = &self.nodes[state.node] {
            out.extend(0..chances.len() as u8);
        }
    }

    fn apply(&self, state: &mut State, action: u8, dice: &mut impl Dice) {
        let (drawer, chance) = self.before_chance(state, action);
        if let Some(seat) = drawer {
            state.cards[seat] = dice.draw(VALUES.into()) as u8;
        }
        if let Some(chance) = chance {
            state.node = chance.pick(dice);
        }
    }

    fn view(&self, state: &State, seat: Seat) -> View {
        let own_bid = state.bids.get(self.place(state, seat)).copied();
        View { node: state.node, card: state.cards[seat], bids_made: state.bids.len(), own_bid }
    }

    fn sees(&self, state: &State, _: &u8, _: Seat) -> bool {
        !matches!(self.nodes[state.node], Node::Move(_, Kind::Seal | Kind::Simultaneous, _))
    }
}

impl Imagine for Tabular {
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let mut state = State { node: view.node, cards: [0; 4], bids: vec![0; view.bids_made] };
        if let Status::ToMove(mover) = self.status(&state) {
            state.cards[mover] = view.card;
            self.deal_again(&mut state, mover, dice);
        }
        state
    }
}

impl Playable for Tabular {
    fn show(&self, view: &View, _: &[String]) -> String {
        format!("{view:?}")
    }
}

/// The same game with everything face up, so that it can be solved.
#[derive(Clone, Debug)]
pub(crate) struct FaceUp(pub(crate) Tabular);

impl Game for FaceUp {
    type State = State;
    type Action = u8;
    type View = State;

    fn seats(&self) -> usize {
        self.0.seats
    }

    fn initial_state(&self, dice: &mut impl Dice) -> State {
        self.0.initial_state(dice)
    }

    fn status(&self, state: &State) -> Status {
        self.0.status(state)
    }

    fn legal_actions(&self, state: &State, out: &mut Vec<u8>) {
        self.0.legal_actions(state, out);
    }

    fn apply(&self, state: &mut State, action: u8, dice: &mut impl Dice) {
        self.0.apply(state, action, dice);
    }

    fn view(&self, state: &State, _: Seat) -> State {
        state.clone()
    }
}
