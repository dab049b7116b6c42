//! The rules of Tsuro.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::layout::{HAND, MAX_SEATS};
use super::tile::{TILES, ones};
use super::{Board, Layout, Point, PositionError, Tile, Tiles, View};
use crate::games::within;
use crate::{Bounded, Dice, Game, Imagine, Options, Outcome, Seat, SpecError, Status};

const SEATS: RangeInclusive<usize> = 2..=MAX_SEATS;

/// The rules of Tsuro. By default two play.
///
/// ```
/// use tabletop::{Table, games::Tsuro};
///
/// assert_eq!(Table::new(Tsuro::new(4)?, 1).legal_actions().len(), 48, "one start for each border point");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tsuro {
    seats: u8,
}

/// A position in Tsuro. The pile is whatever is neither down nor in a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) layout: Layout,
    pub(super) hands: [Tiles; MAX_SEATS],
}

/// A choice in Tsuro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Put the pawn on a free point of the border.
    Start(Point),
    /// Lay a tile from the hand, in this rotation, on the square that the pawn faces.
    Lay(Tile),
}

/// Where a turn draws its tiles, and where the hands of eliminated players go.
pub trait Pile {
    /// The next tile, unless there are none.
    fn take(&mut self) -> Option<Tile>;

    /// Takes a hand back.
    fn put_back(&mut self, hand: Tiles);
}

/// The game's own pile. It has no order to leak: each draw picks from the set.
struct FaceDown<'a, D> {
    tiles: Tiles,
    dice: &'a mut D,
}

impl<D: Dice> Pile for FaceDown<'_, D> {
    #[inline]
    fn take(&mut self) -> Option<Tile> {
        (!self.tiles.is_empty()).then(|| {
            let tile = self.tiles.nth(self.dice.draw(self.tiles.len() as u32));
            self.tiles.remove(tile);
            tile
        })
    }

    #[inline]
    fn put_back(&mut self, hand: Tiles) {
        self.tiles = self.tiles.with(hand);
    }
}

impl Default for Tsuro {
    fn default() -> Self {
        Self { seats: 2 }
    }
}

impl Tsuro {
    /// Tsuro for 2 to 8 `seats`.
    ///
    /// # Errors
    ///
    /// If there are too few seats or too many.
    pub fn new(seats: usize) -> Result<Self, SpecError> {
        Ok(Self { seats: within("seats", seats, SEATS)? as u8 })
    }

    pub(super) fn from_options(options: &mut Options) -> Result<Self, SpecError> {
        Self::new(options.seats(SEATS)?)
    }

    /// Puts every hand but that of `seat` back in the pile, and deals as many tiles again.
    #[inline]
    pub(super) fn deal_again(&self, state: &mut State, seat: Seat, dice: &mut impl Dice) {
        let unseen = Tiles::ALL.without(state.layout.board.laid).without(state.hands[seat]);
        let mut pile = FaceDown { tiles: unseen, dice };
        for other in (0..self.seats()).filter(|&other| other != seat) {
            state.hands[other] = (0..state.layout.hand_size(other)).filter_map(|_| pile.take()).collect();
        }
    }
}

impl State {
    /// A game under way, from each survivor's pawn and hand. Seat 0 is to move.
    ///
    /// # Errors
    ///
    /// If the pieces cannot stand so, or the game would be over.
    pub fn new(
        board: Board,
        players: &[(Point, Tiles)],
        dragon: Option<Seat>,
    ) -> Result<Self, PositionError> {
        let pawns: Vec<_> = players.iter().map(|player| player.0).collect();
        let mut state =
            Self { layout: Layout::with_pawns(players.len(), board, &pawns, 0)?, hands: Default::default() };
        if state.layout.eliminated() != 0 || dragon.is_some_and(|seat| seat >= players.len()) {
            return Err(PositionError::Impossible(
                "a survivor's pawn is off the board, or no survivor has the dragon",
            ));
        }
        state.layout.dragon = dragon.map(|seat| seat as u8);
        for (seat, (_, hand)) in players.iter().enumerate() {
            if hand.len() > HAND.into() {
                return Err(PositionError::Impossible("a hand has more than three tiles"));
            }
            if let Some(tile) = hand.without(state.pile()).iter().next() {
                return Err(PositionError::TileTwice(tile));
            }
            hand.iter().for_each(|tile| state.give(seat, tile));
        }
        state.layout.require_running()?;
        Ok(state)
    }

    /// What everybody sees.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A player's hand.
    pub fn hand(&self, seat: Seat) -> Tiles {
        self.hands.get(seat).copied().unwrap_or_default()
    }

    /// The tiles that are neither down nor in a hand.
    #[inline]
    pub fn pile(&self) -> Tiles {
        self.hands.iter().fold(Tiles::ALL.without(self.layout.board.laid), |pile, &hand| pile.without(hand))
    }

    /// One whole turn, for a legal placement: the tile, the pawns, the end or else the draws.
    #[inline]
    pub fn take_turn(&mut self, tile: Tile, pile: &mut impl Pile) {
        let layout = &mut self.layout;
        let (mover, were_in) = (layout.mover(), layout.survivors);
        self.hands[mover].remove(tile);
        layout.hand_sizes[mover] -= 1;
        layout.board.lay(layout.ahead(mover).0, tile);

        layout.survivors &= !layout.eliminated();
        for seat in ones((were_in & !layout.survivors).into()) {
            pile.put_back(std::mem::take(&mut self.hands[seat as usize]));
            layout.hand_sizes[seat as usize] = 0;
        }

        let first_to_draw = layout.dragon.take().unwrap_or(layout.mover);
        if layout.survivors == 0 {
            layout.winners = were_in;
        } else if layout.survivors.is_power_of_two() || layout.board.laid == Tiles::ALL {
            layout.winners = layout.survivors;
        } else {
            layout.mover = layout.survivor_from(layout.mover + 1);
            self.draw_round(first_to_draw, pile);
        }
    }

    /// Goes round the survivors a tile at a time, up to one who has three or finds the pile empty.
    #[inline]
    fn draw_round(&mut self, from: u8, pile: &mut impl Pile) {
        let mut seat = self.layout.survivor_from(from);
        while self.layout.hand_sizes[usize::from(seat)] < HAND {
            let Some(tile) = pile.take() else {
                self.layout.dragon = Some(seat);
                return;
            };
            self.give(seat.into(), tile);
            seat = self.layout.survivor_from(seat + 1);
        }
    }

    #[inline]
    fn give(&mut self, seat: Seat, tile: Tile) {
        self.hands[seat].insert(tile);
        self.layout.hand_sizes[seat] += 1;
    }
}

impl Game for Tsuro {
    type State = State;
    type Action = Action;
    type View = View;

    #[inline]
    fn seats(&self) -> usize {
        self.seats.into()
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State { layout: Layout::empty(self.seats), hands: Default::default() }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        match state.layout.winners {
            0 => Status::ToMove(state.layout.mover()),
            _ => Status::Over(Outcome::winners(self.seats(), state.layout.winners())),
        }
    }

    #[inline]
    fn legal_actions(&self, state: &State, out: &mut Vec<Action>) {
        state.layout.legal_actions(state.hands[state.layout.mover()], out);
    }

    #[inline]
    fn apply(&self, state: &mut State, action: Action, dice: &mut impl Dice) {
        let mut pile = FaceDown { tiles: state.pile(), dice };
        match action {
            Action::Lay(tile) => state.take_turn(tile, &mut pile),
            Action::Start(point) => {
                let layout = &mut state.layout;
                layout.starts[layout.mover()] = point;
                layout.started += 1;
                layout.mover = layout.survivor_from(layout.mover + 1);
                // The deal waits for the last pawn, so that nobody picks a start to suit a hand.
                if !layout.is_starting() {
                    state.draw_round(0, &mut pile);
                }
            }
        }
    }

    #[inline]
    fn view(&self, state: &State, seat: Seat) -> View {
        View { layout: state.layout, seat: seat as u8, hand: state.hand(seat) }
    }
}

impl Imagine for Tsuro {
    #[inline]
    fn imagine(&self, view: &View, dice: &mut impl Dice) -> State {
        let mut state = State { layout: view.layout, hands: Default::default() };
        state.hands[view.seat()] = view.hand;
        self.deal_again(&mut state, view.seat(), dice);
        state
    }
}

impl Bounded for Tsuro {
    /// Every action uses up a start or a tile.
    fn steps_left(&self, state: &State) -> Option<u64> {
        let layout = &state.layout;
        Some(u64::from(layout.seats - layout.started) + (TILES - layout.board.laid.len()) as u64)
    }
}
