"""The timer of Inputs/firmware.h, and the masking of interrupts.

Time is counted in turns of loops and in calls, so the handler runs at other moments than on the
chip. A program must check only what is the same however often it runs.
"""

from .library import Function
from .values import UNSIGNED, VOID, require

PERIOD_TURNS = 40
MIN_PERIOD_CYCLES = 130  # longer than the return from an interrupt


class Timer:
    def __init__(self, functions):
        """Adds its functions to `functions`, where it later looks for `on_tick`."""
        self.functions, self.is_masked, self.turns = functions, True, 0
        functions.update({
            "start_timer": Function(VOID, [UNSIGNED], self.start),
            "__disable_interrupts": Function(UNSIGNED, [], lambda: self.mask(True)),
            "__restore_interrupts": Function(VOID, [UNSIGNED], self.mask),
        })

    def start(self, period_cycles):
        require(period_cycles >= MIN_PERIOD_CYCLES, "no time between interrupts")
        self.mask(False)

    def mask(self, is_masked):
        was_masked, self.is_masked = self.is_masked, bool(is_masked)
        return int(was_masked)

    def take_turn(self):
        if self.is_masked:
            return
        self.turns += 1
        if self.turns % PERIOD_TURNS == 0:
            self.mask(True)
            self.functions["on_tick"].call()
            self.mask(False)
