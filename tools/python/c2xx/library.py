"""The functions of libc2xx-sim, as include/c2xx/simulator.h declares them."""

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

NO_EVENT, FUNCTION, INTERRUPT, TIMER = range(4)
FAILED, AT_CYCLE, AT_EVENT, EXITED, ENDED = range(5)
MESSAGES, OUTPUT, SERIAL = range(3)


class RawCanFrame(ctypes.Structure):
    _fields_ = [
        ("identifier", ctypes.c_uint32),
        ("extended", c_bool),
        ("remote", c_bool),
        ("size_bytes", ctypes.c_uint8),
        ("data", ctypes.c_uint8 * 8),
    ]


# The result, and the parameters after the simulator.
PROTOTYPES: dict[str, list[Any]] = {
    "load": [c_bool, POINTER(c_char_p)],
    "finish": [c_bool],
    "free": [None],
    "run": [c_int, c_uint64, c_int, c_char_p],
    "cycles": [c_uint64],
    "clock_hz": [c_double],
    "exit_status": [c_int],
    "write": [c_bool, c_char_p, c_double],
    "evaluate": [c_char_p, c_char_p],
    "stimulus": [c_bool, c_char_p],
    "set_adc": [c_bool, c_int, c_double],
    "turn_encoder": [c_bool, c_char_p, c_int],
    "read_pin": [c_bool, c_char_p, POINTER(c_bool)],
    "read_duty": [c_bool, c_char_p, POINTER(c_double)],
    "restart_duty": [None],
    "take": [c_void_p, c_int, POINTER(c_size_t)],
    "take_can": [c_bool, POINTER(RawCanFrame)],
}


@cache
def load() -> ctypes.CDLL:
    """This file is PREFIX/share/c2xx/python/c2xx/library.py."""
    library = ctypes.CDLL(str(Path(__file__).resolve().parents[4] / "lib" / "libc2xx-sim.so.1"))
    library.c2xx_sim_new.restype = c_void_p
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(library, f"c2xx_sim_{name}")
        function.restype, function.argtypes = result, [c_void_p, *parameters]
    return library
