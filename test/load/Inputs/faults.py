"""faults.py IMAGE: loads it over a cable with one fault at a time, and prints how that ends."""

import sys
from concurrent.futures import ThreadPoolExecutor

from rig import board, cable, load

HEADER, WRITE, RUN, ACCEPTED = b"\x80\x80\x01\x01", b"\xc2\x02", b"\xc2\x00", b"\x06"
LOST, FLIPPED = (lambda byte: b""), (lambda byte: bytes([byte ^ 0x10]))
PACKET_BYTES = 516


def is_past_rom(history):
    return HEADER in history[:-PACKET_BYTES]


def once(change, mark, distance):
    """Changes the byte that comes so far after the first mark that follows the ROM's packet."""

    def apply(history):
        start = history.find(HEADER)
        at = start if mark == HEADER or start < 0 else history.find(mark, start + PACKET_BYTES)
        is_hit = at >= 0 and len(history) - at - len(mark) == distance
        return change(history[-1]) if is_hit else history[-1:]

    return apply


def always(change, mark, distance):
    def apply(history):
        is_hit = is_past_rom(history) and history[: len(history) - distance].endswith(mark)
        return change(history[-1]) if is_hit else history[-1:]

    return apply


def first(change):
    return lambda history: change(history[-1]) if len(history) == 1 else history[-1:]


def last_answer():
    asked = [False]

    def to_chip(history):
        asked[:] = [is_past_rom(history) and history[-8:].startswith(RUN)]
        return history[-1:]

    def to_host(history):
        is_lost, asked[0] = asked[0], False
        return b"" if is_lost else history[-1:]

    return {"to_chip": to_chip, "to_host": to_host}


FAULTS = {
    "a probe is damaged": {"to_chip": first(FLIPPED)},
    "the acknowledgement is lost": {"to_host": first(LOST)},
    "the first stage is damaged": {"to_chip": once(FLIPPED, HEADER, 100)},
    "a byte of the first stage is lost": {"to_chip": once(LOST, HEADER, 100)},
    "a request is damaged": {"to_chip": once(FLIPPED, WRITE, 1)},
    "a byte of a request is lost": {"to_chip": once(LOST, WRITE, 2)},
    "a word is damaged": {"to_chip": once(FLIPPED, WRITE, 9)},
    "a byte of a word is lost": {"to_chip": once(LOST, WRITE, 9)},
    "a byte is doubled": {"to_chip": once(lambda byte: bytes([byte, byte]), WRITE, 9)},
    "an answer is damaged": {"to_host": once(FLIPPED, ACCEPTED, 1)},
    "an answer is lost": {"to_host": once(LOST, ACCEPTED, 0)},
    "the request to run is damaged": {"to_chip": once(FLIPPED, RUN, 1)},
    "its answer is lost": last_answer(),
    "every block is damaged": {"to_chip": always(FLIPPED, WRITE, 9)},
    "the cable is pulled": {"to_chip": lambda history: history[-1:] * (len(history) < 700)},
}


def attempt(name):
    with board("--boot-rom=sci") as port, cable(port, **FAULTS[name]) as end:
        status, sent, messages = load(end, "--quiet", "--until=.", sys.argv[1], input=b"ab")
    return f"{name}: status {status} {sent.decode()} {messages}".strip()


with ThreadPoolExecutor(8) as pool:
    print(*pool.map(attempt, FAULTS), sep="\n")
