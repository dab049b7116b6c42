//! `play-a-turn`: one turn of Tsuro as a filter, under the game's own rules.

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};

use super::element::{Element, group, is_declaration, parse, tag};
use super::encoding::{self, Color, Pawns, add_new, read_tile};
use crate::arena::MAX_LINE_BYTES;
use crate::games::tsuro::{Action, Board, Pile, PositionError, State, Tile, Tiles, Tsuro};
use crate::{Game, Lines};

/// Why [`play_turns`] stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TurnError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A line is malformed, or does not fit the rest of its turn.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Line {
        /// Which, from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
}

/// Reads five lines, plays the turn that they describe, and writes five, until the input ends.
///
/// # Errors
///
/// At the first turn that is malformed, impossible or illegal. Those before it have been written.
pub fn play_turns(input: impl BufRead, mut output: impl Write) -> Result<(), TurnError> {
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    let mut turn = Vec::new();
    while let Some(line) = lines.read()? {
        if line.trim().is_empty() || is_declaration(&line) {
            continue;
        }
        turn.push((lines.number(), line));
        on(&turn[turn.len() - 1], |_| Ok(()))?;
        if let Ok(five) = turn.as_slice().try_into() {
            output.write_all((play_turn(five)?.join("\n") + "\n").as_bytes())?;
            output.flush()?;
            turn.clear();
        }
    }
    match turn.len() {
        0 => Ok(()),
        count => Err(TurnError::Line {
            line: lines.number(),
            problem: format!("the input ended after {count} of a turn's five lines"),
        }),
    }
}

/// The course's pile has an order: tiles come off the top, and go back underneath.
struct Queue(VecDeque<Tile>);

impl Pile for Queue {
    fn take(&mut self) -> Option<Tile> {
        self.0.pop_front()
    }

    fn put_back(&mut self, hand: Tiles) {
        self.0.extend(hand.iter());
    }
}

#[derive(Clone, Copy)]
struct Splayer {
    color: Color,
    hand: Tiles,
    has_dragon: bool,
}

type Line = (usize, String);

/// Calls `read` on a line's element, and puts the line's number in any error.
fn on<T>((number, line): &Line, read: impl FnOnce(Element<'_>) -> Result<T, String>) -> Result<T, TurnError> {
    parse(line, read).map_err(|problem| TurnError::Line { line: *number, problem })
}

fn play_turn(
    [pile_line, in_line, out_line, board_line, tile_line]: &[Line; 5],
) -> Result<[String; 5], TurnError> {
    let mut pile = Queue(on(pile_line, |list| list.all("list")?.into_iter().map(read_tile).collect())?);
    let (mut players, out) = (on(in_line, read_splayers)?, on(out_line, read_splayers)?);
    let (board, mut pawns) = on(board_line, encoding::read_board)?;
    let tile = on(tile_line, read_tile)?;

    on(out_line, |_| match out.iter().all(|player| player.hand.is_empty()) {
        true => encoding::require_distinct(players.iter().chain(&out).map(|player| player.color)),
        false => Err("a player who is out still holds tiles".into()),
    })?;
    on(tile_line, |_| players.first_mut().map_or(Ok(()), |mover| add_new(&mut mover.hand, tile)))?;
    let mut state = on(in_line, |_| set_table(board, &pawns, &players))?;
    on(pile_line, |_| {
        let mut seen: Tiles = Tiles::ALL.iter().filter(|&tile| !state.pile().contains(tile)).collect();
        pile.0.iter().try_for_each(|&tile| add_new(&mut seen, tile))
    })?;
    on(tile_line, |_| match Tsuro::default().view(&state, 0).legal_actions().contains(&Action::Lay(tile)) {
        true => Ok(()),
        false => Err("this tile sends the mover off the board, though another placement would not".into()),
    })?;

    state.take_turn(tile, &mut pile);

    let layout = state.layout();
    let now = |seat: usize| {
        let has_dragon = layout.dragon() == Some(seat);
        Splayer { color: players[seat].color, hand: state.hand(seat), has_dragon }
    };
    let out = out.into_iter().map(|player| Splayer { has_dragon: false, ..player });
    let is_over = layout.winners().next().is_some();
    let (survivors, eliminated): (Vec<_>, Vec<_>) =
        (1..players.len()).chain([0]).partition(|&seat| layout.is_in(seat));
    for (seat, player) in players.iter().enumerate() {
        pawns[player.color] = layout.pawn(seat);
    }
    Ok([
        group("list", pile.0.into_iter().map(encoding::write_tile)),
        write_splayers(survivors.into_iter().map(now)),
        write_splayers(eliminated.into_iter().map(now).chain(out)),
        encoding::write_board(layout.board(), &pawns),
        if is_over { write_splayers(layout.winners().map(now)) } else { tag("false", "") },
    ])
}

fn set_table(board: Board, pawns: &Pawns, players: &[Splayer]) -> Result<State, String> {
    if players.iter().filter(|player| player.has_dragon).count() > 1 {
        return Err("two players have the dragon".into());
    }
    let seated = players.iter().map(|player| Ok((encoding::pawn_of(pawns, player.color)?, player.hand)));
    let seated = seated.collect::<Result<Vec<_>, String>>()?;
    State::new(board, &seated, players.iter().position(|player| player.has_dragon))
        .map_err(|error: PositionError| error.to_string())
}

fn read_splayers(list: Element<'_>) -> Result<Vec<Splayer>, String> {
    let read = |element: Element<'_>| {
        let has_dragon = element.name() == "splayer-dragon";
        let [color, hand] = element.exactly(splayer_tag(has_dragon))?;
        Ok(Splayer { color: encoding::read_color(color)?, hand: encoding::read_hand(hand)?, has_dragon })
    };
    let players = list.all("list")?.into_iter().map(read).collect::<Result<Vec<_>, String>>()?;
    encoding::require_distinct(players.iter().map(|player| player.color))?;
    Ok(players)
}

fn write_splayers(players: impl Iterator<Item = Splayer>) -> String {
    let write = |Splayer { color, hand, has_dragon }| {
        group(splayer_tag(has_dragon), [encoding::write_color(color), encoding::write_hand(hand)])
    };
    group("list", players.map(write))
}

fn splayer_tag(has_dragon: bool) -> &'static str {
    if has_dragon { "splayer-dragon" } else { "splayer-nodragon" }
}
