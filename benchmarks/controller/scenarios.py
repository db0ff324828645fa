#!/usr/bin/env python3
"""Runs the controller through its scenarios, and checks what it reports.

True values are computed here, in floating point, from the waves of the stimulus files.
"""

import argparse
import math
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

from firmware import TOOLS, Failure, Fault, Frame, Run, Status, build, simulate, stimulus

PHASES, FIRST_LOAD_CHANNEL, CHANNELS = 3, 4, 16
VOLTS_A_VOLT, AMPERES_A_VOLT = 125, 25
PERIOD_MS = 2.5
ALL = 0xFFF
SWITCH, RESET_TRIPS, READ_HISTORY = 0x10, 0x11, 0x12

WAVE = re.compile(
    r"^(?:at (\d+)ms )?adc (\d+) (?:sine (\d+)Hz (\S+)V .*phase (\S+)deg|constant)", re.MULTILINE
)


class Wave(NamedTuple):
    hertz: float
    rms: float
    radians: float


def true_waves(scenario: str, time_ms: int) -> list[Wave]:
    waves = {}
    lines = sorted(WAVE.findall(stimulus(scenario)), key=lambda line: int(line[0] or 0))
    for start_ms, channel, hertz, peak, degrees in lines:
        if int(start_ms or 0) <= time_ms:
            scale = VOLTS_A_VOLT if int(channel) < PHASES else AMPERES_A_VOLT
            rms = float(peak or 0) * scale / math.sqrt(2)
            waves[int(channel)] = Wave(float(hertz or 0), rms, math.radians(float(degrees or 0)))
    return [waves[channel] for channel in range(CHANNELS)]


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Failure(f"{what}: {found}, not {wanted}")


def expect_near(what: str, found: float, wanted: float, tolerance: float) -> None:
    if abs(found - wanted) > tolerance:
        raise Failure(f"{what}: {found}, not within {tolerance:.3g} of {wanted:.5g}")


def check_measurements(scenario: str, run: Run) -> float:
    """Returns the worst relative error of an RMS value."""
    expect("times of the long cycle", [*run.measurements][:2], [100, 200])
    worst = 0.0
    for time_ms, measured in run.measurements.items():
        waves = true_waves(scenario, time_ms)
        expect_near(f"frequency at {time_ms} ms", measured.hertz, waves[0].hertz, 0.1)
        for channel, (rms, wave) in enumerate(zip(measured.rms, waves, strict=True)):
            expect_near(f"channel {channel} at {time_ms} ms", rms, wave.rms, 0.01 * wave.rms)
            worst = max(worst, abs(rms / wave.rms - 1) if wave.rms else 0)
        for load, watts in enumerate(measured.watts):
            voltage, current = waves[load % PHASES], waves[FIRST_LOAD_CHANNEL + load]
            apparent = voltage.rms * current.rms
            real = apparent * math.cos(voltage.radians - current.radians)
            expect_near(f"power of load {load} at {time_ms} ms", watts, real, 0.02 * apparent + 1)
    return worst


def expect_statuses(run: Run, changes: dict[int, Status]) -> None:
    """Each status holds from its time to the next one's, at every short cycle."""
    for time_ms in range(20, max(200, *run.statuses) + 1, 20):
        wanted = changes[max(start for start in changes if start <= time_ms)]
        expect(f"status at {time_ms} ms", run.statuses.get(time_ms), wanted)


def expect_history(run: Run, *events: tuple[float, Fault, int], slack_ms: float = 4) -> None:
    """An event may come later than its time by the slack, and earlier by a period."""
    expect("history", [event[1:] for event in run.history], [event[1:] for event in events])
    for found, (time_ms, fault, _) in zip(run.history, events):
        middle, reach = time_ms + (slack_ms - PERIOD_MS) / 2, (slack_ms + PERIOD_MS) / 2
        expect_near(f"time of {fault.name}", found.time_ms, middle, reach)


def normal_load(run: Run) -> None:
    shed = {100: Status(0x0FF, inputs=2), 140: Status(0x0FE, inputs=2)}
    expect_statuses(run, {0: Status(ALL), **shed})
    expect("answers", run.answers, [(Frame.DONE, SWITCH), (Frame.DONE, READ_HISTORY)])
    expect_history(run)


def over_current(run: Run) -> None:
    overload = true_waves("over_current", 21)[FIRST_LOAD_CHANNEL + 1].rms / 10
    heating_ms = PERIOD_MS * 60 / (overload**2 - 1)
    short_circuit = (41 + 2 * PERIOD_MS, Fault.SHORT_CIRCUIT, 7)
    expect_history(run, short_circuit, (21 + heating_ms, Fault.OVERLOAD, 1))
    tripped = {60: Status(0xF7F, tripped=0x080), 80: Status(0xF7D, tripped=0x082)}
    expect_statuses(run, {0: Status(ALL), **tripped, 140: Status(ALL)})


def frequency_drift(run: Run) -> None:
    # One period more than the 8 that the fault must last: a crossing is read when the next comes.
    expect_history(run, (150 + 9 * PERIOD_MS, Fault.FREQUENCY, 0))
    opened = Status(0, supply_faults=1 << Fault.FREQUENCY)
    expect_statuses(run, {0: Status(ALL), 180: opened, 280: Status(ALL)})


def bad_voltage(run: Run) -> None:
    over, under = Fault.OVER_VOLTAGE, Fault.UNDER_VOLTAGE
    expect_history(run, (11 + 8 * PERIOD_MS, over, 0), (131 + 16 * PERIOD_MS, under, 2))
    opened = {40: Status(0, supply_faults=1 << over), 180: Status(0, supply_faults=1 << under)}
    expect_statuses(run, {0: Status(ALL), 100: Status(ALL), **opened})


def broken_frame(run: Run) -> None:
    errors = {10: 1, 33: 2, 50: 3, 70: 4}
    refusals = [(Frame.REFUSED, error) for error in errors.values()]
    expect("answers", run.answers, [*refusals, (Frame.DONE, SWITCH), (Frame.DONE, READ_HISTORY)])
    expect_history(run, *((time_ms, Fault.BUS, error) for time_ms, error in errors.items()))
    counted = {20 * count: Status(ALL, bad_frames=count) for count in errors.values()}
    expect_statuses(run, {**counted, 120: Status(0x7FF, bad_frames=4)})


def failed_self_test(run: Run) -> None:
    sensors = ((25 + 10, Fault.SENSOR, 1), (65 + 10, Fault.SENSOR, 8))
    expect_history(run, (0, Fault.SELF_TEST, 0), *sensors, slack_ms=10)
    first = Status(ALL, failed_sensors=0x002, failed_tests=1)
    second = Status(0xFEF, failed_sensors=0x102, failed_tests=1)
    expect_statuses(run, {0: Status(ALL, failed_tests=1), 60: first, 100: second})


SCENARIOS: tuple[Callable[[Run], None], ...] = (
    normal_load,
    over_current,
    frequency_drift,
    bad_voltage,
    broken_frame,
    failed_self_test,
)


def check(tools: Path, image: Path, simulator_options: list[str]) -> None:
    for scenario in SCENARIOS:
        name = scenario.__name__
        try:
            run = simulate(tools, image, name, *simulator_options)
            expect("resets", run.stats["resets"], 0)
            error = check_measurements(name, run)
            scenario(run)
        except Failure as failure:
            raise Failure(f"{name}: {failure}") from None
        print(f"{name}: passed, RMS within {error:.2%}, CPU load {run.stats['cpu_load']:.1%}")


def main() -> None:
    epilog = "Other options go to c2xx-cc, as in: scenarios.py -O4 -Ospace --device=ezdsp2407"
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog, allow_abbrev=False)
    add = parser.add_argument
    add("--assembly", action="store_true", help="signal processing in reference assembly")
    add("--no-deadlines", action="store_true", help="for a kernel that states no loop bounds")
    add("--sim", action="append", default=[], metavar="OPTION", help="an option for c2xx-sim")
    add("--tools", type=Path, default=TOOLS, help="where c2xx-cc and c2xx-sim are")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        image = Path(scratch) / "controller.out"
        build(arguments.tools, image, options, arguments.assembly, not arguments.no_deadlines)
        check(arguments.tools, image, arguments.sim)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"scenarios: error: {error}")
