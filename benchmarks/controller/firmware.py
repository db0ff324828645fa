"""Builds the controller, runs it through a scenario, and decodes what it sends on the bus."""

import binascii
import json
import struct
import subprocess
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).resolve().parent
TOOLS = FOLDER.parent.parent / "build" / "bin"
SYNC = 0xA5
CLOCK_HZ = 40_000_000

# How often each handler, and one round of each task, may be due. That is its deadline too.
RATES_HZ = {
    "on_samples": 16 * 480,
    "OSTickISR": 1000,
    "on_zero_crossing": 480,
    "on_serial": 115_200 // 10,
    "measure_task@loop": 480,
    "discretes_task@loop": 500,
    "bus_command_task@loop": 10,
    "bus_report_task@loop": 10,
    "self_test_task@loop": 100,
}
DEADLINES = {name: CLOCK_HZ // hertz for name, hertz in RATES_HZ.items()}

Frame = IntEnum("Frame", "STATUS MEASUREMENTS HISTORY DONE REFUSED")


class Fault(IntEnum):
    OVER_VOLTAGE, UNDER_VOLTAGE, FREQUENCY, NEUTRAL_CURRENT, OVERLOAD = range(5)
    SHORT_CIRCUIT, SENSOR, SELF_TEST, BUS, WATCHDOG = range(5, 10)


class Failure(Exception):
    """The firmware did not build, or did not do what it should."""


class Status(NamedTuple):
    closed: int
    tripped: int = 0
    supply_faults: int = 0
    failed_sensors: int = 0
    failed_tests: int = 0
    inputs: int = 0
    bad_frames: int = 0


class Measurements(NamedTuple):
    hertz: float
    rms: list[float]  # volts or amperes, by channel
    watts: list[float]  # by load


class Event(NamedTuple):
    time_ms: int
    fault: Fault
    source: int


@dataclass
class Run:
    stats: dict[str, Any]
    statuses: dict[int, Status]  # by time in milliseconds
    measurements: dict[int, Measurements]
    history: list[Event]
    answers: list[tuple[Frame, int]]


def sources(assembly: bool = False) -> list[Path]:
    common = [path for path in sorted(FOLDER.glob("*.c")) if path.stem != "dsp"]
    return [*common, FOLDER / "port.asm", FOLDER / ("dsp.asm" if assembly else "dsp.c")]


def stimulus(scenario: str) -> str:
    return "".join((FOLDER / "scenarios" / f"{n}.stim").read_text() for n in ("mains", scenario))


def call(*command: str | Path) -> str:
    """A warning is a failure too."""
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode or result.stderr:
        line = " ".join(map(str, command))
        raise Failure(f"status {result.returncode} from {line}\n{result.stderr}")
    return result.stdout


def build(
    tools: Path, image: Path, options: list[str], assembly: bool = False, deadlines: bool = True
) -> int:
    """Returns the words of program memory, and leaves the timing report beside the image."""
    link = ["--stack=160", "--print-size", f"--timing-report={image}.json", "-o", str(image)]
    if deadlines:
        link += [f"--deadline={name}:{cycles}" for name, cycles in DEADLINES.items()]
    return int(call(tools / "c2xx-cc", *options, *sources(assembly), *link).split()[1])


def bounds(image: Path) -> dict[str, int]:
    """The worst-case cycles of all that has a deadline."""
    report = json.loads(Path(f"{image}.json").read_text())
    return {
        name: function["worst_iteration_cycles" if "@" in name else "worst_cycles"]
        for name in DEADLINES
        for function in report["functions"]
        if function["name"] == symbol(name)
    }


def symbol(deadline: str) -> str:
    return f"_{deadline.removesuffix('@loop')}"


def frames(line: bytes) -> list[tuple[Frame, tuple[int, ...]]]:
    """The last frame may be cut off by the end of the run."""
    found = []
    while len(line) >= 3 and len(line) >= (size := 2 * line[2] + 5):
        if line[0] != SYNC or binascii.crc_hqx(line[1:size], 0xFFFF):
            raise Failure(f"a damaged frame was sent: {line[:size].hex(' ')}")
        found.append((Frame(line[1]), struct.unpack_from(f">{line[2]}H", line, 3)))
        line = line[size:]
    return found


def decode(run: Run, kind: Frame, words: tuple[int, ...]) -> None:
    if kind == Frame.STATUS:
        run.statuses[words[0]] = Status(*words[1:])
    elif kind == Frame.MEASUREMENTS:
        rms = [word / 10 for word in words[2:5]] + [word / 100 for word in words[5:18]]
        watts = [float((word ^ 0x8000) - 0x8000) for word in words[18:]]
        run.measurements[words[0]] = Measurements(words[1] / 10, rms, watts)
    elif kind == Frame.HISTORY:
        events = (words[start : start + 5] for start in range(0, len(words), 5))
        run.history = [Event(e[0] | e[1] << 16, Fault(e[2]), e[3]) for e in events]
    else:
        run.answers.append((kind, words[0]))


def simulate(tools: Path, image: Path, scenario: str, *options: str) -> Run:
    """Leaves its files beside the image."""
    inputs, line, stats = (image.with_suffix(suffix) for suffix in (".stim", ".bus", ".json"))
    inputs.write_text(stimulus(scenario))
    files = (f"--stimulus={inputs}", f"--serial={line}", f"--stats={stats}")
    call(tools / "c2xx-sim", "--watchdog=reset", *files, *options, image)
    run = Run(json.loads(stats.read_text()), {}, {}, [], [])
    for kind, words in frames(line.read_bytes()):
        decode(run, kind, words)
    return run
