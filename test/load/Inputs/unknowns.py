"""unknowns.py CONTROLLER.out [--all]: starts the controller through the ROM, with its unknowns set
in four ways, or in all 32."""

import binascii
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor

from rig import board, load

SWITCHES = ("low-first", "plus-one", "no-40mhz", "other-ack", "dirty")
SOME = ((0, 0, 0, 0, 0), (0, 1, 1, 1, 1), (1, 0, 1, 0, 1), (1, 1, 0, 1, 0))
STATUS, MEASUREMENTS = b"\xa5\x01", b"\xa5\x02"


def start(settings):
    rom = ",".join(["sci", *itertools.compress(SWITCHES, settings)])
    clock = 20_000_000 if "no-40mhz" in rom else 40_000_000
    with board("--device=ezdsp2407", f"--boot-rom={rom}", f"--clock={clock}") as port:
        status, sent, messages = load(port, b"--until=" + MEASUREMENTS, "--baud=115200", sys.argv[1])
    frame = sent[sent.find(STATUS) + 1 :][:20]
    is_sound = status == 0 and STATUS in sent and binascii.crc_hqx(frame, 0xFFFF) == 0
    return f"{rom}: " + ("the controller reports" if is_sound else f"FAILED\n{messages}{sent!r}")


ways = itertools.product((0, 1), repeat=len(SWITCHES)) if "--all" in sys.argv else SOME
with ThreadPoolExecutor(2) as pool:
    for line in pool.map(start, ways):
        print(line, flush=True)
