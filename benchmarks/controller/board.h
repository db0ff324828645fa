/* The chip's registers, and how the controller is wired to it. */
#ifndef BOARD_H
#define BOARD_H

#include <lf2407a.h>
#include <stdbool.h>

/* ADC channels: three phase voltages, the neutral's current, and each load's. Load n is on phase
 * n % 3. The sensors give 1 V for 125 V or 25 A, about 1.65 V. */
enum { PHASES = 3, NEUTRAL_CHANNEL = 3, FIRST_LOAD_CHANNEL = 4, LOADS = 12 };
enum { ALL_LOADS = (1 << LOADS) - 1 };

/* Port C, active low. The other six inputs are only reported. */
enum { INPUT_RESET_TRIPS = 1 << 0, INPUT_SHED_LOADS = 1 << 1, INPUTS = 8 };

/* Clocks, pins and the watchdog. */
void board_start(void);
bool board_was_reset_by_watchdog(void);

/* Loads 0 to 7 are on port B, and the others on port E, with the fault lamp on IOPE4. */
void board_drive(unsigned closed_loads, bool lamp);
/* As the pins are, whatever was asked. */
unsigned board_closed_loads(void);
unsigned board_inputs(void);

/* Drives IOPF0, and returns IOPF1, which is wired to it. */
bool board_loop_back(bool level);

#endif
