//! Connect Four, a game too large to list. Try `play connect-four` and `solve connect-four:columns=6,rows=4 --search`.

use serde::{Deserialize, Serialize};
use tabletop::{Dice, Entry, Game, Outcome, Picture, Playable, Seat, SpecError, Status};

/// Counted from 1.
type Column = u8;

/// A set of cells has a byte for each column, whose top bit stays empty so that no line wraps round.
type Cells = u64;

/// The steps to the next cell up, across, and along each diagonal.
const DIRECTIONS: [u32; 4] = [1, 8, 7, 9];

#[derive(Clone, Copy)]
pub(crate) struct ConnectFour {
    columns: Column,
    rows: u8,
    board: Cells,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct State {
    discs: [Cells; 2],
    mover: u8,
}

fn cell(column: Column, row: u8) -> Cells {
    1 << (8 * (column - 1) + row)
}

/// The first cell of each line of four, in one direction, that lies wholly in `cells`.
fn lines(cells: Cells, step: u32) -> Cells {
    let pairs = cells & cells >> step;
    pairs & pairs >> (2 * step)
}

impl State {
    fn filled(&self) -> Cells {
        self.discs[0] | self.discs[1]
    }

    /// Whether the last disc made four in a line.
    fn is_won(&self) -> bool {
        let discs = self.discs[usize::from(self.mover == 0)];
        DIRECTIONS
            .iter()
            .fold(0, |any, &step| any | lines(discs, step))
            != 0
    }
}

impl ConnectFour {
    pub(crate) fn new(columns: Column, rows: u8) -> Self {
        let board = (1..=columns)
            .map(|column| cell(column, rows) - cell(column, 0))
            .sum();
        Self {
            columns,
            rows,
            board,
        }
    }

    fn owner(&self, state: &State, column: Column, row: u8) -> Option<Seat> {
        state
            .discs
            .iter()
            .position(|discs| discs & cell(column, row) != 0)
    }
}

impl Game for ConnectFour {
    type State = State;
    type Action = Column;
    type View = State;

    fn seats(&self) -> usize {
        2
    }

    fn initial_state(&self, _: &mut impl Dice) -> State {
        State::default()
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        if state.is_won() {
            Status::Over(Outcome::winners(2, [usize::from(state.mover == 0)]))
        } else if state.filled() == self.board {
            Status::Over(Outcome::draw(2))
        } else {
            Status::ToMove(state.mover.into())
        }
    }

    #[inline]
    fn legal_actions(&self, state: &State, out: &mut Vec<Column>) {
        let has_room = |&column: &Column| state.filled() & cell(column, self.rows - 1) == 0;
        if !state.is_won() {
            out.extend((1..self.columns + 1).filter(has_room));
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, column: Column, _: &mut impl Dice) {
        // Adding the bottom cell carries up to the first empty one.
        let lowest = (state.filled() + cell(column, 0)) & !state.filled();
        state.discs[usize::from(state.mover != 0)] |= lowest;
        state.mover ^= 1;
    }

    fn view(&self, state: &State, _: Seat) -> State {
        *state
    }
}

/// Counts the lines that each seat has begun and can still finish, and those that lack one disc far more.
pub(crate) fn evaluate(game: &ConnectFour, state: &State, seat: Seat) -> f64 {
    let promise = |seat: Seat| -> u32 {
        let (own, free) = (state.discs[seat], game.board & !state.discs[1 - seat]);
        let in_direction = |step| {
            let (a, b, c, d) = (own, own >> step, own >> (2 * step), own >> (3 * step));
            let open = lines(free, step);
            let three = a & b & (c | d) | c & d & (a | b);
            ((a | b | c | d) & open).count_ones() + 6 * (three & open).count_ones()
        };
        DIRECTIONS.into_iter().map(in_direction).sum()
    };
    let lead = f64::from(promise(seat)) - f64::from(promise(1 - seat));
    0.5 + 0.5 * lead / (lead.abs() + 20.0)
}

/// For a learner: a number for each cell, which is 1 for the mover's discs, and then the same for the other's.
fn features(game: &ConnectFour, state: &State, out: &mut Vec<f32>) {
    let (rows, mover) = (usize::from(game.rows), usize::from(state.mover));
    let cells = usize::from(game.columns) * rows;
    out.resize(2 * cells, 0.0);
    let mut filled = state.filled();
    while filled != 0 {
        let bit = filled.trailing_zeros() as usize;
        let side = (state.discs[1 - mover] >> bit & 1) as usize;
        out[side * cells + bit / 8 * rows + bit % 8] = 1.0;
        filled &= filled - 1;
    }
}

impl Playable for ConnectFour {
    fn show(&self, state: &State, names: &[String]) -> String {
        let mut text = format!("X is {}, O is {}\n", names[0], names[1]);
        for row in (0..self.rows).rev() {
            let owners = (1..=self.columns).map(|column| self.owner(state, column, row));
            text.extend(owners.map(|owner| owner.map_or(" .", |seat| [" X", " O"][seat])));
            text += "\n";
        }
        text.extend((1..=self.columns).map(|column| format!(" {column}")));
        text
    }
}

impl Picture for ConnectFour {
    fn picture(&self, state: &State, names: &[String]) -> String {
        let (width, height) = (10 * self.columns, 10 * self.rows);
        let mut shapes =
            format!("<rect width='{width}' height='{height}' rx='2' fill='royalblue'/>");
        for column in 1..=self.columns {
            let x = 10 * column - 5;
            for row in 0..self.rows {
                let (y, owner) = (height - 10 * row - 5, self.owner(state, column, row));
                let fill = owner.map_or("white", |seat| ["crimson", "gold"][seat]);
                shapes += &format!("<circle cx='{x}' cy='{y}' r='4' fill='{fill}'/>");
            }
            shapes += &format!("<text x='{x}' y='{height}' dy='5'>{column}</text>");
            // The page takes a click on this shape for the action that it names.
            let area = format!("x='{}' width='10' height='{height}'", x - 5);
            shapes += &format!("<rect data-action='{column}' {area} fill='none'/>");
        }
        for (seat, color) in ["crimson", "goldenrod"].into_iter().enumerate() {
            let (x, name) = (
                f64::from(width) * [0.25, 0.75][seat],
                tabletop::text::markup(&names[seat]),
            );
            shapes += &format!("<text x='{x}' y='{height}' dy='11' fill='{color}'>● {name}</text>");
        }
        let style = "font-family='sans-serif' font-size='4' text-anchor='middle' fill='gray'";
        let frame = format!("viewBox='0 0 {width} {}' {style}", height + 13);
        format!("<svg xmlns='http://www.w3.org/2000/svg' {frame}>{shapes}</svg>")
    }
}

/// Reads the columns that have been played, as in `4453`.
fn position(game: &ConnectFour, typed: &str) -> Result<State, SpecError> {
    let mut table = tabletop::Table::new(*game, 0);
    for digit in typed.trim().chars() {
        let played = digit
            .to_digit(10)
            .and_then(|column| table.act(column as Column).ok());
        let problem = format!(
            "a position is the columns played, as in 4453, but {digit:?} is not legal there"
        );
        played.ok_or(SpecError::Invalid(problem))?;
    }
    Ok(*table.state())
}

pub(crate) fn entry() -> Entry<ConnectFour> {
    Entry::new("connect-four", |options| {
        let columns = options.number("columns", 7, 1..=8)?;
        let rows = options.number("rows", 6, 1..=7)?;
        Ok(ConnectFour::new(columns, rows))
    })
    .about("Drop a disc into a column. Four in a line win: across, up or slanting.")
    .solvable()
    .evaluation(evaluate)
    .features(features)
    .action_numbers(
        |game| game.columns.into(),
        |_, _, column| usize::from(column - 1),
    )
    .picture()
    .positions(position)
    .opponent("minimax:depth=8")
}

fn main() -> std::process::ExitCode {
    tabletop::cli::Cli::new("connect-four").game(entry()).run()
}

#[test]
fn the_laws_hold() {
    let laws = tabletop::laws::Laws::new(entry()).vary("columns", 1..=8);
    laws.vary("rows", 1..=7).deny("warnings").assert();
}
