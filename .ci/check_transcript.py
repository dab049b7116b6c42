"""Holds both sides of our XML against games recorded under the course's referee.

check_transcript.py TRANSCRIPT.xz PROGRAM
"""

import lzma
import re
import socket
import subprocess
import sys
import tempfile
from xml.etree.ElementTree import Element, fromstring

N = r"<n>\d+</n>"
COLOR = r"<color>(blue|red|green|orange|sienna|hotpink|darkgreen|purple)</color>"
TILE = rf"<tile>(<connect>{N}{N}</connect>){{4}}</tile>"
POINT = rf"<pawn-loc>(<h></h>|<v></v>){N}{N}</pawn-loc>"
LAID = rf"<ent><xy><x>\d</x><y>\d</y></xy>{TILE}</ent>"
BOARD = rf"<board><map>({LAID})*</map><map>(<ent>{COLOR}{POINT}</ent>)*</map></board>"
# Each request, with a letter for it and the form of its reply.
FORMS = [
    ("n", "<get-name></get-name>", "<player-name>[^<]+</player-name>"),
    ("i", f"<initialize>{COLOR}<list>({COLOR})+</list></initialize>", "<void></void>"),
    ("p", f"<place-pawn>{BOARD}</place-pawn>", POINT),
    ("t", f"<play-turn>{BOARD}<set>({TILE})+</set>{N}</play-turn>", TILE),
    ("e", f"<end-game>{BOARD}<set>({COLOR})+</set></end-game>", "<void></void>"),
]

Point = tuple[str, int, int]
Square = tuple[int, int]
Tile = tuple[int, ...]


def number(element: Element) -> int:
    return int(element.text or "")


def point(element: Element) -> Point:
    return element[0].tag, number(element[1]), number(element[2])


def tile(element: Element, turns: int = 0) -> Tile:
    """For each port, the other end of its path."""
    paths = [[(number(port) + 2 * turns) % 8 for port in connect] for connect in element]
    exits = {a: b for a, b in paths} | {b: a for a, b in paths}
    return tuple(exits[port] for port in range(8))


def ports(x: int, y: int) -> list[Point]:
    top, right = [("h", y, 2 * x + i) for i in (0, 1)], [("v", x + 1, 2 * y + i) for i in (0, 1)]
    return top + right + [("h", y + 1, 2 * x + i) for i in (1, 0)] + [("v", x, 2 * y + i) for i in (1, 0)]


def beside(place: Point) -> list[Square]:
    return [(x, y) for x in range(6) for y in range(6) if place in ports(x, y)]


def survives(board: dict[Square, Tile], place: Point, laid: Tile) -> bool:
    [square] = [square for square in beside(place) if square not in board]
    board = board | {square: laid}
    while square in board:
        place = ports(*square)[board[square][ports(*square).index(place)]]
        onward = [other for other in beside(place) if other != square]
        if not onward:
            return False
        [square] = onward
    return True


def check(who: str, requests: list[str], replies: list[str]) -> None:
    """Checks the form and the order of every message, and that every reply is legal."""
    order, color = "", None
    for request, reply in zip(requests, replies, strict=True):
        letter, _, answer = next(form for form in FORMS if re.fullmatch(form[1], request))
        assert re.fullmatch(answer, reply), reply
        order += letter
        asked, given = fromstring(request), fromstring(reply)
        if letter == "i":
            color = asked[0].text
        elif letter == "p":
            taken = [point(entry[1]) for entry in asked[0][1]]
            assert len(beside(point(given))) == 1 and point(given) not in taken, reply
        elif letter == "t":
            board = {(number(entry[0][0]), number(entry[0][1])): tile(entry[1]) for entry in asked[0][0]}
            [place] = [point(entry[1]) for entry in asked[0][1] if entry[0].text == color]
            hand = [tile(held, turns) for held in asked[1] for turns in range(4)]
            assert tile(given) in ([laid for laid in hand if survives(board, place, laid)] or hand), reply
    assert re.fullmatch("n(ipt*e)+", order), order
    print(f"{who}: {len(requests)} requests and their replies are in form, and legal")


def our_host(program: str) -> tuple[list[str], list[str]]:
    """What passes between our host and our player, through a relay."""
    requests, replies, pipe = [], [], subprocess.PIPE
    cup = (
        "tournament tsuro simple random random --table 4 --games 30 --listen-xml 0 --remote 1 --move-time 30s"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([program, *cup.split(), "--out", f"{folder}/j"], stdout=pipe, stderr=pipe) as host,
        subprocess.Popen([program, *["join", "tsuro", "random", "--xml"]], stdin=pipe, stdout=pipe) as guest,
    ):
        assert host.stderr and guest.stdin and guest.stdout
        with socket.create_connection(("127.0.0.1", int(host.stderr.readline().split(b":")[-1]))) as link:
            for request in link.makefile("rb"):
                guest.stdin.write(request)
                guest.stdin.flush()
                link.sendall(reply := guest.stdout.readline())
                requests.append(request.decode().removesuffix("\n"))
                replies.append(reply.decode().removesuffix("\n"))
        host.communicate()
    return requests, replies


def main(transcript: str, program: str) -> None:
    with lzma.open(transcript, "rt") as file:
        lines = file.read().splitlines()
    requests, replies = ([line[3:] for line in lines if line.startswith(mark)] for mark in ("S> ", "C> "))
    check("the recording", requests, replies)
    for player in ("random", "simple", "mcts:playouts=50", "strong:playouts=50"):
        command = [program, "join", "tsuro", player, "--xml", "--seed", "1"]
        check(
            player,
            requests,
            subprocess.check_output(command, input="\n".join(requests), text=True).splitlines(),
        )
    check("our host", *our_host(program))


if __name__ == "__main__":
    main(*sys.argv[1:])
