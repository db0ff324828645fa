#include "kernel.h"

__attribute__((section("device"))) volatile struct device adc;
volatile struct shared isr;

interrupt void kernel(void) {
  isr.ticks++;
  if (isr.timeout)
    isr.timeout--;
  uint16_t head = isr.head;
  isr.head = (head + 1) & 15;
  isr.samples[head] = adc.result >> 6;
  adc.flags = 0x80;
}
