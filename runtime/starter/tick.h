/* Time in milliseconds, from timer 1. */
#ifndef TICK_H
#define TICK_H

/* Also enables interrupts. */
void tick_start(void);

void tick_wait_ms(unsigned duration_ms);

#endif
