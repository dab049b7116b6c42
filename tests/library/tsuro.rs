use std::collections::{HashMap, HashSet};

use tabletop::analysis::Simulation;
use tabletop::dice::{Script, Seeded};
use tabletop::games::tsuro::{
    self, Action, Board, Layout, Line, Point, Square, State, Tile, Tiles, Tsuro, View, simple,
};
use tabletop::laws::{Laws, Step};
use tabletop::players::{Random, Roster};
use tabletop::{Bounded, Game, Imagine, Playable, Player, Seat, Table, Turn};

use crate::assert_near;

/// Follows a line square by square, as the rules say and the game does not. `None` is a loop.
fn follow(board: &Board, start: Point) -> Option<Point> {
    let ports = |point| {
        Square::all().filter_map(move |square| {
            Some((square, square.ports().iter().position(|&port| port == point)? as u8))
        })
    };
    let (mut point, mut came_from) = (start, None);
    for _ in 0..=4 * 36 {
        match ports(point)
            .find(|(square, _)| Some(*square) != came_from)
            .and_then(|(square, port)| Some((square, board.tile(square)?.exit(port))))
        {
            Some((square, exit)) => (point, came_from) = (square.ports()[usize::from(exit)], Some(square)),
            None => return Some(point),
        }
    }
    None
}

fn legal_by_the_rules(state: &State) -> Vec<Action> {
    let (layout, mover) = (state.layout(), state.layout().mover());
    let (square, _) = layout.board().facing(layout.pawn(mover).unwrap()).unwrap();
    let is_safe = |&tile: &Tile| {
        let board = Board::with_tiles(layout.board().tiles().chain([(square, tile)])).unwrap();
        !follow(&board, layout.start(mover).unwrap()).unwrap().is_border()
    };
    let all = state.hand(mover).iter().flat_map(Tile::rotations);
    let any_safe = all.clone().any(|tile| is_safe(&tile));
    all.filter(|tile| !any_safe || is_safe(tile)).map(Action::Lay).collect()
}

fn is_laying(game: &Tsuro, state: &State) -> bool {
    !game.is_terminal(state) && state.layout().pawn(game.seats() - 1).is_some()
}

fn ending_is_right(game: &Tsuro, step: &Step<'_, Tsuro>) -> bool {
    let (before, after) = (step.before.layout(), step.after.layout());
    let left = |layout: &Layout| (0..game.seats()).filter(|&seat| layout.is_in(seat)).collect::<Vec<_>>();
    let winners = match left(after).len() {
        0 => left(before),
        1 => left(after),
        _ if after.board().tiles().count() == 35 => left(after),
        _ => Vec::new(),
    };
    after.winners().eq(winners)
}

#[test]
#[ignore = "slow"]
fn the_laws_hold() {
    Laws::new(tsuro::entry())
        .vary("seats", 2..=8)
        .always("each of the 35 tiles is in one place", |game, state| {
            let held = (0..game.seats()).flat_map(|seat| state.hand(seat).iter());
            let all: Vec<_> = held
                .chain(state.pile().iter())
                .chain(state.layout().board().tiles().map(|laid| laid.1))
                .collect();
            all.len() == 35
                && Tiles::from_iter(all) == Tiles::ALL
                && state.pile().len() == state.layout().pile_size()
        })
        .always("no pawn loops, and each is where its line ends", |game, state| {
            let layout = state.layout();
            (0..game.seats()).all(|seat| {
                layout.start(seat).and_then(|start| follow(layout.board(), start)) == layout.pawn(seat)
            })
        })
        .always("a pawn is out exactly when it faces no square", |game, state| {
            let layout = state.layout();
            (0..game.seats()).all(|seat| {
                layout.is_in(seat)
                    == layout.pawn(seat).is_none_or(|pawn| layout.board().facing(pawn).is_some())
            })
        })
        .always("suicide is legal only when forced", |game, state| {
            !is_laying(game, state)
                || game.view(state, state.layout().mover()).legal_actions() == legal_by_the_rules(state)
        })
        .always("the hands' sizes and the dragon follow from the board", |game, state| {
            let (layout, mover) = (state.layout(), state.layout().mover());
            let pawns: Vec<_> = (0..game.seats()).filter_map(|seat| layout.pawn(seat)).collect();
            game.is_terminal(state)
                || View::deduce(game.seats(), *layout.board(), &pawns, mover, state.hand(mover))
                    == Ok(game.view(state, mover))
        })
        .always("nobody has a tile before every pawn has a start", |game, state| {
            state.layout().pawn(game.seats() - 1).is_some() || state.pile() == Tiles::ALL
        })
        .always("the bound counts the starts and the tiles that are left", |game, state| {
            let starts = (0..game.seats()).filter(|&seat| state.layout().start(seat).is_none()).count();
            game.steps_left(state) == Some((starts + 35 - state.layout().board().tiles().count()) as u64)
        })
        .each_step("the end is tested in order", ending_is_right)
        .sometimes("somebody has the dragon", |_, state| state.layout().dragon().is_some())
        .sometimes("the last pawns go out together", |game, state| {
            game.is_terminal(state) && state.layout().survivors().count() == 0
        })
        .sometimes("two pawns face one square", |game, state| {
            let faced = |seat| Some(state.layout().board().facing(state.layout().pawn(seat)?)?.0);
            is_laying(game, state) && faced(0).is_some() && faced(0) == faced(1)
        })
        .deny("warnings")
        .assert();
}

#[test]
fn the_deck_has_each_pairing_once_up_to_rotation() {
    let with = |count| Tiles::ALL.iter().filter(|tile| tile.rotations().count() == count).count();
    assert_eq!([with(1), with(2), with(4)], [5, 10, 20]);
    let pairings: HashSet<_> = Tiles::ALL.iter().flat_map(Tile::rotations).map(Tile::paths).collect();
    assert_eq!(pairings.len(), 105);
    for tile in Tiles::ALL.iter().flat_map(Tile::rotations) {
        let turned = Tile::from_paths(tile.paths().map(|[a, b]| [(b + 2) % 8, (a + 2) % 8])).unwrap();
        assert!(Tiles::from_iter([tile]).contains(turned) && tile.rotations().any(|other| other == turned));
    }
    for paths in
        [[[0, 0], [1, 2], [3, 4], [5, 6]], [[0, 1], [1, 2], [4, 7], [6, 7]], [[0, 8], [1, 2], [3, 4], [5, 6]]]
    {
        assert_eq!(Tile::from_paths(paths), None);
    }
}

/// A record's draws are indices into this order: the snapshot must never change.
#[test]
fn the_order_of_the_deck() {
    insta::assert_snapshot!(Tiles::ALL.iter().map(|tile| format!("{tile}\n")).collect::<String>());
}

/// Seeded games among the fixed strategies are a promise: this snapshot must never change.
#[test]
fn a_few_seeded_games() {
    let play = |seats: usize| {
        let (mut table, mut actions) = (Table::new(Tsuro::new(seats).unwrap(), 1), Vec::new());
        while let Some(mover) = table.mover() {
            match mover {
                1 => table.ask(&mut Random).unwrap(),
                _ => table.ask(&mut |turn: Turn<Tsuro>| simple(turn.game, turn.view)).unwrap(),
            }
            actions.push(table.last_event(&[]).action.unwrap().to_string().replace(' ', ""));
        }
        format!("{}\n{:?}\n", actions.join(" "), table.outcome().unwrap().shares())
    };
    insta::assert_snapshot!([3, 5, 8].map(play).concat());
}

#[test]
fn a_border_pawn_is_in_until_its_square_has_a_tile() {
    let start = Point::new(Line::Horizontal, 0, 4).unwrap();
    assert_eq!(Board::default().facing(start), Some((Square::new(2, 0).unwrap(), 0)));
    let board = Board::with_tiles([(
        Square::new(2, 0).unwrap(),
        Tile::from_paths([[0, 3], [1, 6], [2, 5], [4, 7]]).unwrap(),
    )])
    .unwrap();
    assert_eq!((board.facing(start), follow(&board, start)), (None, Point::new(Line::Vertical, 3, 1)));
    assert_eq!(Table::new(Tsuro::default(), 0).legal_actions().len(), 48);
}

/// The first step of a seeded game among `simple` players that `wanted` accepts.
fn find_step(seats: usize, wanted: impl Fn(&Layout, &Layout) -> bool) -> (Layout, Layout) {
    for seed in 0..20_000 {
        let mut table = Table::new(Tsuro::new(seats).unwrap(), seed);
        (0..seats).for_each(|_| table.ask(&mut Random).unwrap());
        while table.mover().is_some() {
            let before = *table.state().layout();
            table.ask(&mut |turn: Turn<Tsuro>| simple(turn.game, turn.view)).unwrap();
            if wanted(&before, table.state().layout()) {
                return (before, *table.state().layout());
            }
        }
    }
    panic!("no game has such a step");
}

#[test]
fn the_dragon_draws_first_and_is_cleared_even_if_its_holder_is_removed() {
    // From the mover, A B C D hold 3 3 2 2 and C has the dragon. The move removes B, or C.
    for (removed, pile_after) in [(1, 0), (2, 0)] {
        let order = |layout: &Layout| layout.survivors().collect::<Vec<Seat>>();
        let (before, after) = find_step(6, |before, after| {
            let sizes: Vec<_> = before.survivors().map(|seat| before.hand_size(seat)).collect();
            sizes == [3, 3, 2, 2] && order(after).len() == 3 && !after.is_in(order(before)[removed])
        });
        assert_eq!((before.pile_size(), before.dragon()), (0, Some(order(&before)[2])));
        assert!(after.survivors().all(|seat| after.hand_size(seat) == 3));
        assert_eq!((after.pile_size(), after.dragon()), (pile_after, None));
    }
}

#[test]
fn the_survivors_of_the_35th_tile_win_together() {
    let (_, end) =
        find_step(4, |_, after| after.board().tiles().count() == 35 && after.survivors().count() > 1);
    assert_eq!(end.winners().collect::<HashSet<_>>(), end.survivors().collect());
}

#[test]
fn random_play_gives_the_reference_shares() {
    for (seats, share) in [(2, 0.503), (4, 0.246), (8, 0.122)] {
        let shares =
            Simulation::new(Tsuro::new(seats).unwrap(), 100_000).run(1, || vec![Random; seats]).unwrap();
        assert_near(shares[0].mean(), share, 0.005);
    }
}

fn share_against(player: &str, rival: &str, games: u64) -> f64 {
    let lineup = Roster::new(&tsuro::entry().setup("").unwrap()).lineup([player, rival]).unwrap();
    let players = || lineup.iter().map(|contender| contender.player().unwrap()).collect();
    Simulation::new(Tsuro::default(), games).rotate(true).run(1, players).unwrap()[0].mean()
}

#[test]
#[ignore = "slow"]
fn each_player_beats_the_one_below_it() {
    assert!(share_against("simple", "random", 10_000) >= 0.75);
    assert!(share_against("mcts:playouts=200", "random", 128) >= 0.85);
    assert!(share_against("strong:playouts=200", "simple", 128) >= 0.7);
}

#[test]
fn no_choice_changes_with_the_tiles_that_a_player_cannot_see() {
    // The deal alternates between the seats. A draw is an index into the pile, so a low draw gives
    // seat 0 the same tile whichever higher ones seat 1 has drawn.
    let dealt = |mine: u32, theirs: u32| {
        let draws = [mine, theirs, mine, theirs, mine, theirs, 0];
        let mut table = Table::with_dice(Tsuro::default(), Script::new(draws), 1);
        for along in [4, 7] {
            table.act(Action::Start(Point::new(Line::Horizontal, 0, along).unwrap())).unwrap();
        }
        table
    };
    let deals = [10, 15, 20, 25].map(|theirs| dealt(2, theirs));
    assert_eq!(deals.iter().map(|table| table.state().hand(1)).collect::<HashSet<_>>().len(), 4);

    let roster = Roster::new(&tsuro::entry().setup("").unwrap());
    for contender in roster.lineup(["simple", "mcts:playouts=30", "strong:playouts=30"]).unwrap() {
        // What the runner gives the player, and what the player then chooses.
        let play = |mut table: Table<Tsuro, Script>| {
            let mut given = String::new();
            let mut spy = |turn: Turn<Tsuro>| {
                given = format!("{turn:?} {:?}", turn.events(0).collect::<Vec<_>>());
                contender.player().unwrap().choose(turn).unwrap()
            };
            table.ask(&mut spy).unwrap();
            (given, table.last_event(&[0]).action)
        };
        assert_eq!(HashSet::from(deals.clone().map(play)).len(), 1, "{contender:?}");
        assert_ne!(play(dealt(9, 25)).1, play(dealt(2, 25)).1, "its own tiles do change its choice");
    }
}

#[test]
fn imagined_hands_hold_each_unseen_tile_equally_often() {
    let mut table = Table::new(Tsuro::default(), 1);
    (0..2).for_each(|_| table.ask(&mut Random).unwrap());
    let (dice, mut counts) = (&mut Seeded::new(1), HashMap::<Tile, u32>::new());
    for _ in 0..32_000 {
        table
            .game()
            .imagine(&table.view(0), dice)
            .hand(1)
            .iter()
            .for_each(|tile| *counts.entry(tile).or_default() += 1);
    }
    assert_eq!(counts.len(), 32);
    assert!(counts.values().all(|count| count.abs_diff(3000) < 220), "{counts:?}");
}

/// Reads a tile back from its drawing, by following the lines from each port.
fn trace(rows: &[Vec<char>]) -> Option<Tile> {
    let ports = [(2, 0, 2), (7, 0, 2), (9, 1, 3), (9, 3, 3), (7, 4, 0), (2, 4, 0), (0, 3, 1), (0, 1, 1)];
    let exit = |port: usize| {
        // Headings run up, right, down, left.
        let (mut x, mut y, mut heading): (usize, usize, usize) = ports[port];
        loop {
            let sides = ["│┃╰┗╯┛┼╂┿╋", "─━╰┗╭┏┼╂┿╋", "│┃╭┏╮┓┼╂┿╋", "─━╮┓╯┛┼╂┿╋"];
            let leaves = |side: usize| rows[y].get(x).is_some_and(|&glyph| sides[side % 4].contains(glyph));
            heading = [heading, heading + 1, heading + 3]
                .into_iter()
                .find(|&side| leaves(heading + 2) && leaves(side))?
                % 4;
            if let Some(out) = ports.iter().position(|&port| port == (x, y, (heading + 2) % 4)) {
                return Some([port as u8, out as u8]);
            }
            (x, y) = (
                x.checked_add_signed([0, 1, 0, -1][heading])?,
                y.checked_add_signed([-1, 0, 1, 0][heading])?,
            );
        }
    };
    let paths: Vec<_> =
        (0..8).map(exit).collect::<Option<Vec<_>>>()?.into_iter().filter(|[a, b]| a < b).collect();
    Tile::from_paths(paths.try_into().ok()?)
}

#[test]
fn every_tile_is_drawn_with_its_own_paths() {
    let start = |along| (Point::new(Line::Horizontal, 6, along).unwrap(), Tiles::default());
    for tile in Tiles::ALL.iter().flat_map(Tile::rotations) {
        let hand =
            Tiles::ALL.iter().filter(|&other| !tile.rotations().any(|same| same == other)).take(1).collect();
        let board = Board::with_tiles([(Square::new(0, 0).unwrap(), tile)]).unwrap();
        let state = State::new(board, &[(start(0).0, hand), start(5)], None).unwrap();
        let text = Tsuro::default().show(&Tsuro::default().view(&state, 0), &["a".into(), "b".into()]);
        let rows: Vec<Vec<_>> =
            text.lines().skip(1).take(5).map(|line| line.chars().skip(4).collect()).collect();
        assert_eq!(trace(&rows), Some(tile), "\n{text}");
    }
}
