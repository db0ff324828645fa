/* The drive's hardware: a three-phase inverter on event manager A, two current sensors and a
 * potentiometer on the ADC, an encoder, and an over-current comparator on PDPINTA. */
#ifndef BOARD_H
#define BOARD_H

#include <c2xx/fixed.h>

/* What 1 stands for in Q15. */
#define FULL_AMPERES 10.0
#define FULL_RPM 4000.0

enum { PWM_HZ = 20000, POLE_PAIRS = 4, ENCODER_COUNTS = 8192 };

struct inputs {
  q15_t current_a, current_b, knob;
  unsigned position; /* in counts of the encoder, modulo 65,536 */
};

/* Starts the PWM with no voltage, and from then on calls control_step() once in each period. */
void board_start(void);
void board_set_duty(struct q15_abc duty);
void board_show_running(void);

void control_step(const struct inputs *inputs);

#endif
