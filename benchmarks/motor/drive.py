"""A permanent-magnet motor with its inverter and sensors, wired to the pins of a simulated chip."""

import math
from dataclasses import dataclass

import c2xx

PERIOD = 50e-6  # of the PWM, in seconds
BUS_VOLTS = 24.0
ADC_VOLTS = 3.3
FULL_AMPERES = 10.0  # at either end of the ADC's range
FULL_RPM = 4000.0  # at the end of the knob
TRIP_AMPERES = 8.0
ENCODER_COUNTS = 8192
LEGS = (("PWM1", "PWM2"), ("PWM3", "PWM4"), ("PWM5", "PWM6"))  # the upper and lower gates
ROOT_3 = math.sqrt(3)


@dataclass
class Motor:
    """With surface magnets, in the stator's frame. All is in SI units."""

    resistance: float = 0.6
    inductance: float = 1.2e-3
    flux: float = 0.0075
    pole_pairs: int = 4
    inertia: float = 5e-5
    friction: float = 1e-5
    load: float = 0.0
    angle: float = 0.3  # of the shaft
    speed: float = 0.0
    alpha: float = 0.0  # the two components of the current
    beta: float = 0.0

    @property
    def rpm(self) -> float:
        return self.speed * 30 / math.pi

    @property
    def amperes(self) -> float:
        """Of the phase that has most."""
        return max(abs(current) for current in self.currents())

    def currents(self) -> tuple[float, float, float]:
        across = self.beta * ROOT_3 / 2
        return self.alpha, across - self.alpha / 2, -across - self.alpha / 2

    def step(self, volts: list[float] | None, seconds: float) -> None:
        """Without voltages the windings are open, and their current ends within the step."""
        middle = self.pole_pairs * (self.angle + self.speed * seconds / 2)
        cos, sin = math.cos(middle), math.sin(middle)
        if volts is None:
            self.alpha = self.beta = 0.0
        else:
            a, b, c = volts
            induced = self.pole_pairs * self.speed * self.flux
            share = 1 - math.exp(-self.resistance / self.inductance * seconds)
            along, across = (2 * a - b - c) / 3 + induced * sin, (b - c) / ROOT_3 - induced * cos
            self.alpha += share * (along / self.resistance - self.alpha)
            self.beta += share * (across / self.resistance - self.beta)
        torque = 1.5 * self.pole_pairs * self.flux * (self.beta * cos - self.alpha * sin)
        self.speed += (torque - self.load - self.friction * self.speed) / self.inertia * seconds
        self.angle += self.speed * seconds


class Drive:
    """It reaches the firmware through pins alone, so the image needs no symbols."""

    def __init__(self, sim: c2xx.Simulator) -> None:
        self.sim, self.motor = sim, Motor()
        self.counts = self.encoder_counts()
        self.is_switching = self.has_overcurrent = False
        for pin in (*sum(LEGS, ()), "IOPC4", "IOPC5", "IOPC6"):
            sim.set_pin(pin, False)  # the resistors that hold gates and lamps off
        self.sense()
        sim.run_to_timer(1, "underflow")

    def turn_knob(self, rpm: float) -> None:
        self.sim.set_adc(2, ADC_VOLTS * rpm / FULL_RPM)

    def encoder_counts(self) -> int:
        return math.floor(self.motor.angle / math.tau * ENCODER_COUNTS)

    def leg_volts(self) -> list[float] | None:
        """The mean over the last period. In the dead band a diode conducts."""
        duties = [(self.sim.duty(upper), self.sim.duty(lower)) for upper, lower in LEGS]
        if any(upper + lower > 1.001 for upper, lower in duties):
            raise c2xx.Error("both switches of a leg conduct at once")
        self.is_switching = any(map(any, duties))
        if not self.is_switching:
            return None
        return [
            BUS_VOLTS * (upper if current > 0 else 1 - lower)
            for (upper, lower), current in zip(duties, self.motor.currents())
        ]

    def sense(self) -> None:
        currents = self.motor.currents()
        for channel in (0, 1):
            self.sim.set_adc(channel, ADC_VOLTS / 2 * (1 + currents[channel] / FULL_AMPERES))
        if (self.motor.amperes > TRIP_AMPERES) != self.has_overcurrent:
            self.has_overcurrent = not self.has_overcurrent
            self.sim.set_pin("PDPINTA", not self.has_overcurrent)
        counts = self.encoder_counts()
        self.sim.turn_encoder(counts - self.counts)
        self.counts = counts

    def step(self) -> None:
        """One PWM period, up to the moment at which the ADC samples."""
        self.sim.run(seconds=PERIOD)
        self.motor.step(self.leg_volts(), PERIOD)
        self.sense()
