"""A legal player for any game: python3 player.py [HOST:PORT [NAME [TOKEN]]]"""

import json
import random
import socket
import sys
from typing import Any, TextIO


def choose(turn: dict[str, Any]) -> Any:
    """Your strategy goes here: read turn["view"], and return one of turn["legal"]."""
    return random.choice(turn["legal"])


def play(source: TextIO, sink: TextIO, name: str = "python", token: str = "") -> None:
    for line in source:
        message = json.loads(line)
        if message["type"] == "hello":
            print(json.dumps({"name": name, "token": token}), file=sink, flush=True)
        elif message["type"] == "turn":
            print(json.dumps({"id": message["id"], "action": choose(message)}), file=sink, flush=True)
        elif message["type"] in ("foul", "refused"):
            print(message["reason"], file=sys.stderr)


if len(sys.argv) == 1:
    play(sys.stdin, sys.stdout)
else:
    host, port = sys.argv[1].rsplit(":", 1)
    with socket.create_connection((host, int(port))) as link:
        play(link.makefile("r", encoding="utf-8"), link.makefile("w"), *sys.argv[2:])
