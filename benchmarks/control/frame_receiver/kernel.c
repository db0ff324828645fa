#include "kernel.h"

struct frame frame;
uint16_t errors;
static enum { IDLE, LENGTH, PAYLOAD, CHECKSUM } state;
static uint16_t received, sum;

bool kernel(uint16_t byte) {
  switch (state) {
  case IDLE:
    if (byte == START)
      state = LENGTH;
    break;
  case LENGTH:
    if (byte == 0 || byte > LONGEST) {
      errors++;
      state = IDLE;
      break;
    }
    frame.length = byte;
    received = 0;
    sum = byte;
    state = PAYLOAD;
    break;
  case PAYLOAD:
    frame.data[received++] = byte;
    sum += byte;
    if (received == frame.length)
      state = CHECKSUM;
    break;
  case CHECKSUM:
    state = IDLE;
    if ((sum & 0xFF) == byte)
      return true;
    errors++;
    break;
  }
  return false;
}
