//! Both sides of the course's network protocol.

use super::element::{Element, group, is_declaration, parse, tag};
use super::encoding::{self, Color, read_color, write_color};
use crate::arena::{Dialect, GuestError, Visit};
use crate::games::tsuro::{Action, Board, Tiles, Tsuro, View};
use crate::{Game, Seat, text};

/// The course's protocol, for [hosting](crate::arena::Tournament::listen_in) its players and for
/// [joining](crate::arena::Guest::visit_in) its hosts.
#[derive(Clone, Copy, Debug, Default)]
pub struct CourseXml;

/// As a host we give out the colours in seat order.
fn board(view: &View) -> String {
    encoding::write_board(view.layout().board(), &std::array::from_fn(|seat| view.layout().pawn(seat)))
}

impl Dialect<Tsuro> for CourseXml {
    fn ask_name(&self) -> String {
        tag("get-name", "")
    }

    fn read_name(&self, reply: &str) -> Result<String, String> {
        parse(reply, |reply| reply.text("player-name"))
    }

    fn begin(&self, game: &Tsuro, seat: Seat) -> String {
        group("initialize", [write_color(seat), group("list", (0..game.seats()).map(write_color))])
    }

    fn ask_action(&self, _: &Tsuro, view: &View) -> String {
        match view.layout().pawn(view.seat()) {
            None => tag("place-pawn", board(view)),
            Some(_) => group(
                "play-turn",
                [board(view), encoding::write_hand(view.hand()), tag("n", view.layout().pile_size())],
            ),
        }
    }

    fn read_action(&self, reply: &str) -> Result<Action, String> {
        parse(reply, |reply| match reply.name() {
            "pawn-loc" => encoding::read_point(reply).map(Action::Start),
            "tile" => encoding::read_tile(reply).map(Action::Lay),
            _ => Err(reply.unexpected("<pawn-loc> or <tile>")),
        })
    }

    /// Real players stop with an error at an `end-game` that no `place-pawn` came before.
    fn before_end(&self, _: &Tsuro, actions_asked: usize) -> Vec<String> {
        let empty_board = || encoding::write_board(&Board::default(), &[None; 8]);
        Vec::from_iter((actions_asked == 0).then(|| tag("place-pawn", empty_board())))
    }

    fn end(&self, _: &Tsuro, view: &View) -> String {
        group("end-game", [board(view), group("set", view.layout().winners().map(write_color))])
    }

    fn read_consent(&self, reply: &str) -> Result<(), String> {
        parse(reply, |reply| reply.text("void").map(drop))
    }

    fn is_filler(&self, line: &str) -> bool {
        is_declaration(line)
    }

    fn visit(&self, visit: &mut Visit<'_, Tsuro>) -> Result<(), GuestError> {
        let mut table = None;
        while let Some(line) = visit.receive()? {
            if is_declaration(&line) {
                continue;
            }
            let reply = match parse(&line, |request| read_request(request, &mut table))
                .map_err(|problem| visit.bad_request(problem))?
            {
                Request::Name => tag("player-name", text::markup(visit.name())),
                Request::Begin { seats, seat } => visit.begin(seats, seat).map(|()| tag("void", ""))?,
                Request::Move(view) => match visit.choose(&view, &view.legal_actions())? {
                    Some(Action::Start(point)) => encoding::write_point(point),
                    Some(Action::Lay(tile)) => encoding::write_tile(tile),
                    None => tag("void", ""),
                },
                Request::End => tag("void", ""),
            };
            visit.send(&reply)?;
        }
        Ok(())
    }
}

enum Request {
    Name,
    Begin { seats: usize, seat: Seat },
    Move(Box<View>),
    End,
}

/// `table` remembers the colours in turn order, and which of them is ours.
fn read_request(request: Element<'_>, table: &mut Option<(Vec<Color>, Seat)>) -> Result<Request, String> {
    let view = match (request.name(), &*table) {
        ("get-name", _) => return Ok(Request::Name),
        ("end-game", _) => return Ok(Request::End),
        ("initialize", _) => {
            let [ours, all] = request.exactly("initialize")?;
            let ours = read_color(ours)?;
            let all = all.all("list")?.into_iter().map(read_color).collect::<Result<Vec<_>, _>>()?;
            encoding::require_distinct(all.iter().copied())?;
            let seat = all.iter().position(|&color| color == ours).ok_or("our color is not in the list")?;
            let seats = all.len();
            *table = Some((all, seat));
            return Ok(Request::Begin { seats, seat });
        }
        ("place-pawn", Some((colors, _))) => {
            let [board] = request.exactly("place-pawn")?;
            let (board, pawns) = encoding::read_board(board)?;
            let placed: Vec<_> = colors.iter().filter_map(|&color| pawns[color]).collect();
            View::deduce(colors.len(), board, &placed, placed.len(), Tiles::default())
        }
        ("play-turn", Some((colors, seat))) => {
            let [board, hand, pile] = request.exactly("play-turn")?;
            pile.number("n")?;
            let (board, pawns) = encoding::read_board(board)?;
            let pawns: Result<Vec<_>, _> =
                colors.iter().map(|&color| encoding::pawn_of(&pawns, color)).collect();
            let pawns = pawns?;
            View::deduce(colors.len(), board, &pawns, *seat, encoding::read_hand(hand)?)
        }
        ("place-pawn" | "play-turn", None) => return Err(request.unexpected("<initialize> first")),
        _ => return Err(request.unexpected("a request")),
    };
    view.map(|view| Request::Move(view.into())).map_err(|error| error.to_string())
}
