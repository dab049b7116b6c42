//! Positions that come from outside, and the check of each way in which one can be impossible.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};
use tabletop::games::tsuro::{Board, Line, Point, PositionError, Square, State, Tile, Tiles, Tsuro, View};
use tabletop::players::Random;
use tabletop::{Game, Table};

fn h(line: u8, along: u8) -> Point {
    Point::new(Line::Horizontal, line, along).unwrap()
}

fn v(line: u8, along: u8) -> Point {
    Point::new(Line::Vertical, line, along).unwrap()
}

fn straight() -> Tile {
    Tile::from_paths([[0, 5], [1, 4], [2, 7], [3, 6]]).unwrap()
}

/// Turns every line straight back.
fn loops() -> Tile {
    Tile::from_paths([[0, 1], [2, 3], [4, 5], [6, 7]]).unwrap()
}

fn board(tiles: &[(u8, u8, Tile)]) -> Board {
    Board::with_tiles(tiles.iter().map(|&(x, y, tile)| (Square::new(x, y).unwrap(), tile))).unwrap()
}

/// `count` tiles from the `first`, without the two above.
fn hand(first: usize, count: usize) -> Tiles {
    Tiles::ALL.iter().filter(|&tile| tile != straight() && tile != loops()).skip(first).take(count).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let error = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(error.contains(cause), "wanted `{cause}`, got `{error}`");
}

#[test]
fn a_board_has_each_square_and_tile_once() {
    let (a, b) = (Square::new(0, 0).unwrap(), Square::new(5, 4).unwrap());
    assert_eq!(Board::with_tiles([(a, straight()), (a, loops())]), Err(PositionError::SquareTwice(a)));
    assert_eq!(Board::with_tiles([(a, loops()), (b, loops())]), Err(PositionError::TileTwice(loops())));
    assert_eq!(format!("{:?}", board(&[(5, 4, loops())])), "{(5, 4): Tile(01 23 45 67)}");
}

#[test]
fn a_square_or_a_point_off_the_board_does_not_exist() {
    assert_eq!([Square::new(6, 0), Square::new(0, 6)], [None; 2]);
    assert_eq!([Point::new(Line::Vertical, 7, 0), Point::new(Line::Vertical, 0, 12)], [None; 2]);
    for line in [Line::Horizontal, Line::Vertical] {
        for (number, along) in (0..=6).flat_map(|number| (0..12).map(move |along| (number, along))) {
            let point = Point::new(line, number, along).unwrap();
            assert_eq!((point.coordinates(), point.is_border()), ((line, number, along), number % 6 == 0));
        }
    }
    assert_eq!(format!("{} {:?}", h(0, 4), v(3, 1)), "h 0 4 Point(v 3 1)");
    assert_eq!(
        Square::new(2, 3).unwrap().ports(),
        [h(3, 4), h(3, 5), v(3, 6), v(3, 7), h(4, 5), h(4, 4), v(2, 7), v(2, 6)]
    );
}

#[test]
fn a_state_keeps_what_it_was_given() {
    let board = board(&[(2, 0, straight())]);
    let players = [(h(1, 4), hand(0, 3)), (v(0, 9), hand(3, 2)), (h(6, 0), hand(5, 0))];
    let state = State::new(board, &players, Some(2)).unwrap();
    let layout = state.layout();
    assert_eq!((layout.start(0), layout.pawn(0), layout.pawn(3)), (Some(h(0, 4)), Some(h(1, 4)), None));
    assert_eq!(
        [0, 1, 2, 8].map(|seat| (state.hand(seat).len(), layout.hand_size(seat))),
        [(3, 3), (2, 2), (0, 0), (0, 0)]
    );
    assert_eq!([0, 2, 3, 8, 99].map(|seat| layout.is_in(seat)), [true, true, false, false, false]);
    assert_eq!((layout.dragon(), layout.pile_size(), *layout.board()), (Some(2), 29, board));
    assert!(board != Board::default() && !state.hand(0).is_empty() && state.hand(2).is_empty());
    assert_eq!(format!("{:?}", Tiles::from_iter([loops(), loops()])), "{Tile(01 23 45 67)}");
    assert_eq!(board.trail(h(0, 4)).collect::<Vec<_>>(), [(Square::new(2, 0).unwrap(), 0)]);
}

#[test]
fn an_impossible_state_is_refused() {
    let new = |board, players: &[(Point, Tiles)], dragon| State::new(board, players, dragon);
    let (empty, ann, bo) = (Board::default(), (h(0, 4), hand(0, 3)), (v(0, 9), hand(3, 3)));
    let many: Vec<_> = (0..9).map(|along| (h(0, along), hand(along.into(), 1))).collect();
    assert!(new(empty, &many[..8], None).is_ok() && new(empty, &[ann, bo], Some(1)).is_ok());
    assert_refused(new(empty, &many, None), "2 to 8 players");
    assert_refused(new(empty, &[ann], None), "2 to 8 players");
    assert_refused(new(empty, &[ann, bo], Some(2)), "no survivor has the dragon");
    assert_refused(new(empty, &[ann, (bo.0, hand(3, 4))], None), "more than three tiles");
    assert_refused(new(empty, &[ann, (bo.0, hand(2, 3))], None), "is in two places");
    assert_refused(new(empty, &[(ann.0, hand(0, 0)), bo], None), "the mover has no tile");

    let turned_back = board(&[(0, 4, loops())]);
    assert_refused(
        new(turned_back, &[ann, bo, (h(6, 0), hand(6, 3))], None),
        "a survivor's pawn is off the board",
    );
    assert_refused(
        new(turned_back, &[ann, (h(6, 0), Tiles::from_iter([loops()]))], None),
        "is in two places",
    );
}

#[test]
fn a_pawn_stands_only_at_the_end_of_its_own_line_from_the_border() {
    let other = Tile::from_paths([[0, 4], [1, 5], [2, 6], [3, 7]]).unwrap();
    let stranded = |board, pawn| {
        let players = [(v(0, 9), hand(30, 1)), (pawn, hand(0, 0))];
        assert_eq!(State::new(board, &players, None), Err(PositionError::Stranded(pawn)));
    };
    stranded(Board::default(), h(3, 3));
    stranded(Board::default(), v(0, 9));
    stranded(board(&[(2, 2, straight())]), h(3, 4));
    // The middle of a line, with a tile on each side.
    stranded(board(&[(2, 0, straight()), (2, 1, other)]), h(1, 4));
}

#[test]
fn a_view_is_deduced_only_for_a_running_game() {
    let (empty, pawns, none) = (Board::default(), [h(0, 4), v(0, 9), h(6, 0)], Tiles::default());
    assert_eq!(View::deduce(3, empty, &pawns[..1], 1, none).unwrap().legal_actions().len(), 47);
    assert_refused(View::deduce(2, empty, &pawns, 0, hand(0, 3)), "with a pawn each");
    assert_refused(View::deduce(3, empty, &pawns, 3, hand(0, 3)), "with a pawn each");
    assert_refused(View::deduce(3, empty, &pawns[..1], 0, none), "in seat order");
    assert_refused(
        View::deduce(3, board(&[(3, 3, loops())]), &pawns[..1], 1, none),
        "before any tile is laid",
    );
    assert_refused(View::deduce(3, empty, &pawns, 0, hand(0, 2)), "the hand has not the size");

    let second_is_out = board(&[(0, 4, loops())]);
    assert!(View::deduce(3, second_is_out, &pawns, 0, hand(0, 3)).is_ok());
    assert_refused(
        View::deduce(3, second_is_out, &pawns, 1, hand(0, 3)),
        "the mover's pawn is off the board",
    );
    assert_refused(View::deduce(2, second_is_out, &pawns[..2], 0, hand(0, 3)), "only one pawn is left");
    let with_laid_tile = hand(0, 2).iter().chain([loops()]).collect();
    assert_refused(View::deduce(3, second_is_out, &pawns, 0, with_laid_tile), "is in two places");
}

#[test]
fn a_view_in_json_is_checked_as_it_is_read() {
    let state =
        State::new(board(&[(2, 0, straight())]), &[(h(1, 4), hand(0, 3)), (v(0, 9), hand(3, 3))], None)
            .unwrap();
    let view = Tsuro::default().view(&state, 1);
    assert!(view.legal_actions().is_empty(), "it is the other seat's move");
    let read = |changes: &[(&str, Value)]| {
        let mut json = json!(view);
        changes.iter().for_each(|(path, value)| *json.pointer_mut(path).unwrap() = value.clone());
        serde_json::from_value::<View>(json)
    };
    assert_eq!(read(&[]).unwrap(), view);
    assert_eq!(json!(view)["players"][0], json!({ "pawn": ["h", 1, 4], "out": false, "tiles": 3 }));
    assert!(read(&[("/winners", json!([1, 1]))]).unwrap().layout().winners().eq([1]));
    for (changes, cause) in [
        (&[("/board/0/x", json!(6))][..], "a tile is off the board"),
        (&[("/board/0/tile/0/0", json!(1))], "in four pairs"),
        (&[("/players/0/pawn/1", json!(7))], "a point is off the board"),
        (&[("/pile", json!(27))], "do not hold 35 tiles"),
        (&[("/players/0/tiles", json!(4)), ("/pile", json!(27))], "do not hold 35 tiles"),
        (&[("/players/0/tiles", json!(0)), ("/pile", json!(31))], "the mover has no tile"),
        (&[("/dragon", json!(2))], "at no seat"),
        (&[("/winners", json!([2]))], "at no seat"),
        (&[("/seat", json!(2)), ("/hand", json!([]))], "the hand has not the size"),
        (&[("/hand", json!([]))], "the hand has not the size"),
    ] {
        assert_refused(read(changes), cause);
    }
}

#[test]
fn the_entry_builds_a_game_with_the_seats_asked_for() {
    assert_eq!(tabletop::games::tsuro::entry().setup("seats=5").unwrap().game().seats(), 5);
}

#[test]
fn different_boards_have_different_hashes() {
    // Search tells its nodes apart by the hash of a view alone.
    let hash = |tiles: &[_]| BuildHasherDefault::<DefaultHasher>::new().hash_one(board(tiles));
    assert_ne!(hash(&[(0, 0, straight())]), hash(&[(0, 0, loops())]));
    assert_ne!(hash(&[(0, 0, straight())]), hash(&[(1, 0, straight())]));
}

#[test]
fn a_view_has_its_seats_hand() {
    let mut table = Table::new(Tsuro::default(), 1);
    (0..2).for_each(|_| table.ask(&mut Random).unwrap());
    let hands = [0, 1].map(|seat| table.view(seat).hand());
    assert_eq!(hands.map(|hand| hand.iter().count()), [3, 3]);
    assert_ne!(hands[0], hands[1]);
}

#[test]
fn inserting_a_tile_says_whether_it_was_new() {
    let mut tiles = Tiles::default();
    assert_eq!([straight(), loops(), straight()].map(|tile| tiles.insert(tile)), [true, true, false]);
}
