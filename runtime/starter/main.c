/* A first program for the LF2407A: blinks an LED on pin IOPC0, and says so on the serial port. */
#include "serial.h"
#include "tick.h"

#include <lf2407a.h>

enum { LED_PIN = 0, BLINKS = 3, HALF_BLINK_MS = 100 };

static void start_chip(void) {
  WDCR = WDCR_DISABLE | WDCR_CHECK;
  SCSR1 = SCSR1_PLL_TIMES_4 | SCSR1_SCI_CLOCK | SCSR1_EVA_CLOCK | SCSR1_ILLEGAL_ADDRESS;
}

static void blink(void) {
  PCDATDIR = PIN_OUTPUT(LED_PIN) | PIN_HIGH(LED_PIN);
  tick_wait_ms(HALF_BLINK_MS);
  PCDATDIR = PIN_OUTPUT(LED_PIN);
  tick_wait_ms(HALF_BLINK_MS);
}

int main(void) {
  start_chip();
  serial_start();
  tick_start();
  serial_write("hello from the LF2407A\r\n");
  /* Real firmware loops for ever. Returning ends the simulator's run, and halts a board. */
  for (int i = 0; i < BLINKS; i++) {
    blink();
    serial_write("blink\r\n");
  }
  return 0;
}
