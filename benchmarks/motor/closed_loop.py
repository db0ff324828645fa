"""Runs an image of the motor firmware against the model for one second, and checks what it does."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import c2xx
from chart import chart
from drive import PERIOD, Drive

TOLERANCE = 0.02
SETTLING_SECONDS = 0.1
RUNNING_LAMP, TRIPPED_LAMP, LATE_LAMP = "IOPC4", "IOPC5", "IOPC6"


class Step(NamedTuple):
    name: str
    seconds: float
    rpm: float
    load: float  # in newton metres


STEPS = (
    Step("start to 1000 rpm", 0.21, 1000, 0),
    Step("step to 2500 rpm", 0.45, 2500, 0),
    Step("step of load", 0.70, 2500, 0.1),
)
SHORT_SECONDS = 0.95
END_SECONDS = 1.0


class Sample(NamedTuple):
    seconds: float
    wanted_rpm: float
    rpm: float
    amperes: float
    is_switching: bool
    has_overcurrent: bool


def run_until(drive: Drive, seconds: float, rpm: float) -> list[Sample]:
    samples = []
    for _ in range(round((seconds - drive.sim.seconds) / PERIOD)):
        drive.step()
        state = drive.motor.rpm, drive.motor.amperes, drive.is_switching, drive.has_overcurrent
        samples.append(Sample(drive.sim.seconds, rpm, *state))
    return samples


def check_step(step: Step, samples: list[Sample]) -> tuple[bool, str]:
    errors = [abs(sample.rpm / step.rpm - 1) for sample in samples]
    outside = [it.seconds for it, error in zip(samples, errors) if error > TOLERANCE]
    settling = max(outside, default=step.seconds) - step.seconds
    return settling <= SETTLING_SECONDS, (
        f"{step.name}: within {TOLERANCE:.0%} after {settling * 1000:.0f} ms, "
        f"and {errors[-1]:.2%} off at the end"
    )


def check_trip(sim: c2xx.Simulator, samples: list[Sample]) -> tuple[bool, str]:
    first = next((i for i, sample in enumerate(samples) if sample.has_overcurrent), None)
    if first is None or any(sample.is_switching for sample in samples[first + 1 :]):
        return False, "short circuit: the inverter did not stay off"
    after = (samples[first].seconds - SHORT_SECONDS) * 1e6
    return sim.pin(TRIPPED_LAMP), f"short circuit: trips after {after:.0f} us, and stays off"


def scenario(drive: Drive, record: list[Sample]) -> Iterator[tuple[bool, str]]:
    sim, motor = drive.sim, drive.motor
    record += run_until(drive, STEPS[0].seconds, 0)
    for step, end in zip(STEPS, [*(step.seconds for step in STEPS[1:]), SHORT_SECONDS]):
        drive.turn_knob(step.rpm)
        motor.load = step.load
        samples = run_until(drive, end, step.rpm)
        record += samples
        yield check_step(step, samples)
    is_in_time = sim.pin(RUNNING_LAMP) and not sim.pin(LATE_LAMP)
    yield is_in_time, f"deadline: {'met in every period' if is_in_time else 'missed'}"
    motor.resistance /= 10  # most turns of the windings are shorted
    motor.inductance /= 20
    samples = run_until(drive, END_SECONDS, STEPS[-1].rpm)
    record += samples
    yield check_trip(sim, samples)


def plot(path: Path, record: list[Sample]) -> None:
    speeds = {"speed, rpm": [it.rpm for it in record], "wanted": [it.wanted_rpm for it in record]}
    currents = {"largest phase current, A": [it.amperes for it in record]}
    path.write_text(chart([it.seconds for it in record], [speeds, currents]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to c2xx-sim.")
    parser.add_argument("image")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw speed and current")
    arguments, options = parser.parse_known_args()
    record: list[Sample] = []
    try:
        with c2xx.Simulator(arguments.image, "--watchdog=reset", *options) as sim:
            with warnings.catch_warnings(record=True) as caught:
                results = list(scenario(Drive(sim), record))
        results += [(False, str(warning.message)) for warning in caught]
        if arguments.plot:
            plot(arguments.plot, record)
    except (c2xx.Error, OSError) as error:
        results = [(False, str(error))]
    for passed, text in results:
        print("ok    " if passed else "FAILED", text)
    return 0 if all(passed for passed, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
