/* The serial port, by interrupts, with a ring of bytes for each direction. Damaged bytes are
 * left to the frames' CRC. */
#include "controller.h"

#include <c2xx.h>

#define BAUD 115200
enum { RING_BYTES = 32 };

struct ring {
  volatile unsigned bytes[RING_BYTES];
  volatile unsigned written, read; /* counts, which wrap */
};

static struct ring received, to_send;
static OS_EVENT *byte_is_ready;
static volatile bool is_sending;

static bool is_full(const struct ring *ring) {
  return ring->written - ring->read == RING_BYTES;
}

static void put(struct ring *ring, unsigned byte) {
  ring->bytes[ring->written % RING_BYTES] = byte;
  ring->written++;
}

static unsigned take(struct ring *ring) {
  unsigned byte = ring->bytes[ring->read % RING_BYTES];
  ring->read++;
  return byte;
}

void serial_start(void) {
  byte_is_ready = OSSemCreate(0);
  SCICCR = SCICCR_BITS(8);
  SCIHBAUD = SCI_DIVISOR(BAUD) >> 8;
  SCILBAUD = SCI_DIVISOR(BAUD) & 0xFF;
  SCIPRI = SCIPRI_TX_LOW | SCIPRI_RX_LOW;
  SCICTL2 = SCICTL2_RX_INTERRUPT | SCICTL2_TX_INTERRUPT;
  SCICTL1 = SCICTL1_RUN | SCICTL1_TRANSMIT | SCICTL1_RECEIVE;
  IMR |= INT_LEVEL(5);
}

static void send_next(void) {
  is_sending = to_send.read != to_send.written;
  if (is_sending)
    SCITXBUF = take(&to_send);
}

interrupt void on_serial(void) {
  unsigned vector = PIVR;
  if (vector == PIVR_SCI_TRANSMIT) {
    send_next();
  } else if (vector == PIVR_SCI_RECEIVE) {
    unsigned byte = SCIRXBUF & 0xFF;
    if (!is_full(&received)) {
      put(&received, byte);
      post_from_isr(byte_is_ready);
    }
  }
}

/* Only a reset of the port clears a line error, and it would cut a byte that is being sent. */
static void clear_line_error(void) {
  if (SCIRXST & SCIRXST_ERROR && SCICTL2 & SCICTL2_TX_EMPTY) {
    SCICTL1 &= ~SCICTL1_RUN;
    SCICTL1 |= SCICTL1_RUN;
  }
}

void serial_put(unsigned byte) {
#pragma MUST_ITERATE(0, 2) /* a whole tick sends several bytes */
  while (is_full(&to_send))
    OSTimeDly(1);
  unsigned state = __disable_interrupts();
  put(&to_send, byte);
  if (!is_sending) {
    clear_line_error();
    send_next();
  }
  __restore_interrupts(state);
}

int serial_get(unsigned timeout_ms) {
  return wait_for(byte_is_ready, timeout_ms) ? (int)take(&received) : -1;
}
