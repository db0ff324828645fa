/* A timer interrupt: count ticks, store a sample, count down a timeout, acknowledge. */
#include "../common.h"

struct device {
  uint16_t result, flags;
};
struct shared {
  uint32_t ticks;
  uint16_t timeout, head, samples[16];
};
extern volatile struct device adc; /* on another data page, as a peripheral is */
extern volatile struct shared isr;
MEASURED interrupt void kernel(void);
