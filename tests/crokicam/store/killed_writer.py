"""Starts writers one after another, kills each at a random moment, and prints what each had acknowledged.

It is a program of its own so that it can fork, with everything imported and no threads running.
"""

import json
import os
import random
import signal
import sys
import time

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.store import MatchStore
from tests.crokicam.match.playing import shoot


def write_for_ever(folder, pipe):
    match = MatchStore(folder).keep(Match.start(CROKINOLE.match, play_on=True))
    while True:
        os.write(pipe, f"{match.state.id} {match.state.version}\n".encode())
        shoot(match, 20)


def main(folder, kills):
    shoot(Match.start(CROKINOLE.match), 20)
    moments, acknowledged = random.Random(0), {}
    for kill in range(kills):
        reading, writing = os.pipe()
        if not (writer := os.fork()):
            try:
                write_for_ever(folder, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            # Most kills wait for the first event. The rest land while the log is being made or opened.
            lines = [pipe.readline()] if kill % 5 else []
            time.sleep(moments.uniform(0, 0.02))
            os.kill(writer, signal.SIGKILL)
            assert os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]) == -signal.SIGKILL
            acknowledged |= dict(line.split() for line in lines + pipe.readlines())
    print(json.dumps(acknowledged))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
