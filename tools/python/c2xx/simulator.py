"""A simulated chip that runs when it is told to."""

import ctypes
import json
import math
import os
import warnings
import weakref
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import library

SLICE_CYCLES = 1 << 22  # Python looks for Ctrl-C only between two calls of the library
EXACT_IN_A_FLOAT = 1 << 53
INT_MAX = (1 << 31) - 1


class Error(Exception):
    """A bad argument, a failed check, or a program that cannot go on."""


class Timeout(Error):
    """The event that a run waited for did not come."""


class Ended(Error):
    """The program has ended. `exit_status` is None unless it did so by itself."""

    def __init__(self, exit_status: int | None) -> None:
        how = "was stopped" if exit_status is None else f"has exited with status {exit_status}"
        super().__init__(f"the program {how}")
        self.exit_status = exit_status


class SimulatorWarning(UserWarning):
    """What c2xx-sim would print as a warning."""


class CanFrame(NamedTuple):
    identifier: int
    data: bytes = b""
    extended: bool = False
    remote: bool = False


def encoded(text: str | os.PathLike[str]) -> bytes:
    data = os.fsencode(text)
    if b"\0" in data:
        raise Error(f"{text!r} holds a NUL")
    return data


def as_int(number: int) -> int:
    """ctypes would wrap a larger one into range."""
    return max(-INT_MAX, min(number, INT_MAX))


class Simulator:
    """A chip with `image` loaded, before its first instruction. `options` are c2xx-sim's."""

    def __init__(self, image: str | os.PathLike[str], *options: str) -> None:
        self._library = library.load()
        self._sim = self._library.c2xx_sim_new()
        weakref.finalize(self, self._library.c2xx_sim_free, self._sim)
        self._size = ctypes.c_size_t()
        self._number = ctypes.c_double()
        words = [*map(encoded, options), encoded(os.path.join(os.curdir, image)), None]
        arguments = (ctypes.c_char_p * len(words))(*words)
        self._check(self._library.c2xx_sim_load(self._sim, arguments))
        self.clock_hz: float = self._library.c2xx_sim_clock_hz(self._sim)
        self.exit_status: int | None = None
        self._has_ended = False
        self._due = 0.0  # the cycle at which the last run was meant to end

    def __enter__(self) -> "Simulator":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Writes the reports that the options ask for."""
        self._check(self._library.c2xx_sim_finish(self._sim))

    def _take(self, stream: int) -> bytes:
        address = self._library.c2xx_sim_take(self._sim, stream, self._size)
        return ctypes.string_at(address, self._size.value) if self._size.value else b""

    def _check(self, succeeded: object) -> None:
        messages = self._take(library.MESSAGES)
        if succeeded and not messages:
            return
        text = messages.decode(errors="replace").strip().replace("c2xx-sim: ", "")
        if not succeeded:
            raise Error(text.removeprefix("error: "))
        warnings.warn(text.removeprefix("warning: "), SimulatorWarning, stacklevel=3)

    # Time

    @property
    def cycles(self) -> int:
        """Since power-up."""
        cycles: int = self._library.c2xx_sim_cycles(self._sim)
        return cycles

    @property
    def seconds(self) -> float:
        return self.cycles / self.clock_hz

    def _run(self, due: float, event: int, name: str) -> bool:
        """Returns whether the event has come."""
        if self._has_ended:
            raise Ended(self.exit_status)
        self._library.c2xx_sim_restart_duty(self._sim)
        end, now = round(due), self.cycles
        while True:
            now = min(end, now + SLICE_CYCLES)
            stop = self._library.c2xx_sim_run(self._sim, now, event, encoded(name))
            self._check(stop != library.FAILED)
            if stop != library.AT_CYCLE or now == end:
                break
        self._due = due if stop == library.AT_CYCLE else self.cycles
        self._has_ended = stop in (library.EXITED, library.ENDED)
        if stop == library.EXITED:
            self.exit_status = self._library.c2xx_sim_exit_status(self._sim)
        return bool(stop == library.AT_EVENT)

    def _cycles_of(self, seconds: float) -> float:
        if not 0 <= seconds < math.inf:
            raise Error(f"{seconds} is not a time to run for")
        return seconds * self.clock_hz

    def run(self, *, seconds: float | None = None, cycles: int | None = None) -> None:
        """Runs for that long, or until the program ends.

        A run ends with a whole instruction. With `seconds`, the next makes up for the excess.
        """
        if seconds is not None and cycles is None:
            self._run(self._due + self._cycles_of(seconds), library.NO_EVENT, "")
        elif cycles is not None and seconds is None and cycles >= 0:
            self._run(self.cycles + cycles, library.NO_EVENT, "")
        else:
            raise Error("run() takes either seconds or cycles, and not a negative number")

    def _run_to(self, event: int, name: str, timeout: float) -> None:
        if self._run(self.cycles + self._cycles_of(timeout), event, name):
            return
        if self._has_ended:
            raise Ended(self.exit_status)
        raise Timeout(f"{name} did not come within {timeout} s of simulated time")

    def run_to_function(self, name: str, *, timeout: float = 1) -> None:
        self._run_to(library.FUNCTION, name, timeout)

    def run_to_interrupt(self, level: int, *, timeout: float = 1) -> None:
        self._run_to(library.INTERRUPT, f"INT{level}", timeout)

    def run_to_timer(self, timer: int, event: str, *, timeout: float = 1) -> None:
        """`event` is "period", "compare", "underflow" or "overflow"."""
        self._run_to(library.TIMER, f"T{timer} {event}", timeout)

    # Variables and registers

    def read(self, expression: str) -> Any:
        """An int or a float, a list for an array, a dict for a struct; None if optimized out."""
        text = self._library.c2xx_sim_evaluate(self._sim, encoded(expression))
        self._check(text)
        value = json.loads(text)
        return float(value) if isinstance(value, str) else value

    def write(self, expression: str, value: float | Iterable[Any] | Mapping[str, Any]) -> None:
        """Converts as C's assignment does. A list or dict sets elements or members."""
        if isinstance(value, Mapping):
            for name, member in value.items():
                self.write(f"({expression}).{name}", member)
        elif isinstance(value, Iterable):
            self._write_elements(expression, value)
        elif isinstance(value, int) and abs(value) > EXACT_IN_A_FLOAT:
            self.read(f"({expression}) = {value}")
        else:
            self._check(self._library.c2xx_sim_write(self._sim, encoded(expression), value))

    def _write_elements(self, expression: str, values: Iterable[Any]) -> None:
        elements = list(values.encode() if isinstance(values, str) else values)
        room = self.read(expression)
        if not isinstance(room, list) or len(elements) > len(room):
            raise Error(f"{expression} is not an array with room for {len(elements)} elements")
        for index, element in enumerate(elements):
            self.write(f"({expression})[{index}]", element)

    # The world outside

    def stimulus(self, line: str) -> None:
        """Applies lines of a stimulus file. Their times count from now."""
        self._check(self._library.c2xx_sim_stimulus(self._sim, encoded(line)))

    def set_adc(self, channel: int, volts: float) -> None:
        if not self._library.c2xx_sim_set_adc(self._sim, as_int(channel), volts):
            self._check(False)

    def turn_encoder(self, counts: int, first_pin: str = "QEP1") -> None:
        """Makes that many edges at once, backwards if it is negative."""
        pin = encoded(first_pin)
        self._check(self._library.c2xx_sim_turn_encoder(self._sim, pin, as_int(counts)))

    def pin(self, name: str) -> bool:
        level = ctypes.c_bool()
        self._check(self._library.c2xx_sim_read_pin(self._sim, encoded(name), level))
        return level.value

    def set_pin(self, name: str, level: bool) -> None:
        self.pin(name)  # so that nothing but a name goes into the line
        self.stimulus(f"pin {name} {int(bool(level))}")

    def duty(self, pin: str) -> float:
        """The share of the last run in which the pin was high."""
        if not self._library.c2xx_sim_read_duty(self._sim, encoded(pin), self._number):
            self._check(False)
        return self._number.value

    def send_serial(self, data: bytes) -> None:
        if data:
            self.stimulus("serial " + " ".join(map(str, bytes(data))))

    def receive_serial(self) -> bytes:
        """What the chip has sent since the last call."""
        return self._take(library.SERIAL)

    def send_can(self, frame: CanFrame) -> None:
        contents = "remote" if frame.remote else " ".join(map(str, bytes(frame.data)))
        self.stimulus(f"can {'extended ' * frame.extended}{frame.identifier:d} {contents}")

    def receive_can(self) -> list[CanFrame]:
        """What the chip has sent since the last call."""
        frames, raw = [], library.RawCanFrame()
        while self._library.c2xx_sim_take_can(self._sim, raw):
            data = b"" if raw.remote else bytes(raw.data[: raw.size_bytes])
            frames.append(CanFrame(raw.identifier, data, raw.extended, raw.remote))
        return frames

    def output(self) -> str:
        """What the program has printed since the last call."""
        return self._take(library.OUTPUT).decode(errors="replace")
