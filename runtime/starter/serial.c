/* The serial port, by polling. */
#include "serial.h"

#include <lf2407a.h>

#define BAUD 19200

void serial_start(void) {
  MCRA |= MCRA_SCI_PINS;
  SCICCR = SCICCR_BITS(8);
  SCIHBAUD = SCI_DIVISOR(BAUD) >> 8;
  SCILBAUD = SCI_DIVISOR(BAUD) & 0xFF;
  SCICTL1 = SCICTL1_RUN | SCICTL1_TRANSMIT | SCICTL1_RECEIVE;
}

static void wait_for(unsigned flag) {
  while (!(SCICTL2 & flag))
    continue;
}

void serial_write(const char *text) {
  for (; *text; text++) {
    wait_for(SCICTL2_TX_READY);
    SCITXBUF = *text;
  }
  wait_for(SCICTL2_TX_EMPTY);
}
