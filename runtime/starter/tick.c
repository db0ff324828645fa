/* Timer 1 interrupts once a millisecond, on level 2. */
#include "tick.h"

#include <c2xx.h>
#include <lf2407a.h>

/* It is volatile because the handler changes it while the main program waits. */
static volatile unsigned now_ms;

/* vectors.asm branches here. */
interrupt void tick_handler(void) {
  EVAIFRA = EV_TIMER_PERIOD;
  now_ms++;
}

void tick_start(void) {
  T1PR = CPU_HZ / 1000 - 1;
  T1CNT = 0;
  T1CON = TCON_COUNT_UP | TCON_ENABLE;
  EVAIMRA = EV_TIMER_PERIOD;
  IMR = INT_LEVEL(2);
  __enable_interrupts();
}

void tick_wait_ms(unsigned duration_ms) {
  unsigned start_ms = now_ms;
  while (now_ms - start_ms < duration_ms)
    continue;
}
