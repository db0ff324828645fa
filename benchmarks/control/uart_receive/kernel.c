#include "kernel.h"

__attribute__((section("device"))) volatile struct uart uart;
volatile struct ring ring;

interrupt void kernel(void) {
  uint16_t status = uart.status;
  uint16_t byte = uart.data & 0xFF;
  if (status & ERROR) {
    ring.errors++;
    return;
  }
  uint16_t head = ring.head;
  uint16_t next = (head + 1) % SIZE;
  if (next != ring.tail) {
    ring.data[head] = byte;
    ring.head = next;
  }
}
