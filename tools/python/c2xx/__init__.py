"""The c2xx simulator, for closed-loop tests of firmware. docs/python.md describes it."""

from .simulator import CanFrame, Ended, Error, Simulator, SimulatorWarning, Timeout

__all__ = ["CanFrame", "Ended", "Error", "Simulator", "SimulatorWarning", "Timeout"]
