//! The course's XML: the turn filter, and the player's side of the protocol.

use crate::Workdir;

/// A tile from its paths, as in `03 16 25 47`.
fn tile(paths: &str) -> String {
    let connect = |path: &str| format!("<connect><n>{}</n><n>{}</n></connect>", &path[..1], &path[1..]);
    format!("<tile>{}</tile>", paths.split(' ').map(connect).collect::<String>())
}

fn pawn(color: &str, line: &str, number: u8, along: u8) -> String {
    format!(
        "<ent><color>{color}</color><pawn-loc><{line}></{line}><n>{number}</n><n>{along}</n></pawn-loc></ent>"
    )
}

fn splayer(kind: &str, color: &str, hand: &str) -> String {
    format!("<splayer-{kind}><color>{color}</color><set>{hand}</set></splayer-{kind}>")
}

/// Red, at `h 0 4` and with one more tile in hand, lays `laid`. The pile has one tile.
fn turn(laid: &str) -> String {
    let players =
        splayer("nodragon", "red", &tile("05 14 27 36")) + &splayer("nodragon", "blue", &tile("02 13 46 57"));
    let pawns = pawn("red", "h", 0, 4) + &pawn("blue", "v", 0, 9);
    format!(
        "<list>{}</list>\n<list>{players}</list>\n<list></list>\n<board><map></map><map>{pawns}</map></board>\n{}\n",
        tile("07 12 34 56"),
        tile(laid)
    )
}

#[test]
fn a_turn_moves_the_pawn_draws_and_hands_on_the_dragon() {
    let answer = [
        "<list></list>".to_owned(),
        format!(
            "<list>{}{}</list>",
            splayer("dragon", "blue", &tile("02 13 46 57")),
            splayer("nodragon", "red", &(tile("05 14 27 36") + &tile("07 12 34 56")))
        ),
        "<list></list>".to_owned(),
        format!(
            "<board><map><ent><xy><x>2</x><y>0</y></xy>{}</ent></map><map>{}{}</map></board>",
            tile("03 16 25 47"),
            pawn("blue", "v", 0, 9),
            pawn("red", "v", 3, 1)
        ),
        "<false></false>\n".to_owned(),
    ];
    let turn = turn("74 30 16 52");
    let lenient = format!("\u{feff}<?xml version='1.0'?>\n{turn}")
        .replace("<h></h>", "<h/>")
        .replace("><", "> <")
        .replace("<n>", "<n> ")
        .replace('\n', "\r\n\r\n");
    assert_eq!(
        Workdir::new().run_with_input("play-a-turn", turn + &lenient).ok(),
        answer.join("\n").repeat(2)
    );
}

#[test]
fn a_malformed_turn_names_its_line() {
    let (dir, good) = (Workdir::new(), turn("03 16 25 47"));
    for (bad, cause) in [
        (turn("01 23 45 67"), "line 10: this tile sends the mover off the board"),
        (turn("00 16 25 47"), "line 10: [[0, 0], [1, 6], [2, 5], [4, 7]] is no tile"),
        (turn("05 14 27 36"), "line 10: the tile 05 14 27 36 is in two places"),
        (turn("07 12 34 56"), "line 6: the tile 07 12 34 56 is in two places"),
        (good.replacen("red", "pink", 1), "line 7: `pink` is not one of the colors"),
        (good.replacen("blue", "red", 1), "line 7: red comes twice"),
        (good.replace("<n>0</n><n>9</n>", "<n>3</n><n>9</n>"), "no pawn can have come to v 3 9"),
        (good.replace("<n>9</n>", "<n>12</n>"), "line 9: v 0 12 is not on the board"),
        (good.replace("<n>9</n>", "<n>-1</n>"), "line 9: <n> holds `-1`"),
        (good.replace("</board>", ""), "line 9: malformed XML"),
        (
            good.replace("<list></list>", "<!DOCTYPE a [<!ENTITY b 'c'>]><list></list>"),
            "line 8: malformed XML: XML with DTD detected",
        ),
        (good.replace("red", "&red;"), "line 7: malformed XML: unknown entity reference 'red'"),
        (good.replace("<list></list>", &"<a>".repeat(100_000)), "line 8: malformed XML: nodes limit reached"),
        (good.replace("<list></list>", &" ".repeat(2 << 20)), "line 8 is longer than 1048576 bytes"),
        ("<list></list>\n".into(), "line 6: the input ended after 1 of"),
    ] {
        assert_eq!(
            dir.run_with_input("play-a-turn", good.clone() + &bad).fails(1, cause).out.lines().count(),
            5
        );
    }
}

#[test]
fn a_client_answers_a_host_that_seats_the_colours_in_any_order() {
    let board = |pawns: &str| format!("<board><map></map><map>{pawns}</map></board>");
    let both = board(&(pawn("blue", "h", 0, 4) + &pawn("purple", "h", 6, 4)));
    let requests = [
        "<get-name/>".to_owned(),
        "<initialize><color>blue</color><list><color>purple</color><color>blue</color></list></initialize>"
            .into(),
        format!("<place-pawn>{}</place-pawn>", board(&pawn("purple", "h", 0, 4))),
        format!(
            "<play-turn>{both}<set>{}</set><n>29</n></play-turn>",
            ["01 23 45 67", "07 12 34 56", "05 14 27 36"].map(tile).concat()
        ),
        format!("<end-game>{both}<set></set></end-game>"),
    ];
    insta::assert_snapshot!(
        Workdir::new().run_with_input("join tsuro 'A<&>=simple' --xml", requests.join("\n")).ok()
    );
    Workdir::new()
        .run_with_input("join tsuro simple --xml", &requests[2])
        .fails(1, "line 1 from the host: expected <initialize> first");
}
