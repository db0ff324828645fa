// Under --legacy a counting loop takes TI's 10 cycles an iteration, and one more for each NOP.
// RUN: %run-all-levels -w --legacy %s
#include <time.h>

volatile unsigned thousand = 1000;

int main(void) {
  unsigned count = thousand;
  clock_t start = clock();
  for (unsigned i = 0; i < count; i++)
    __asm__(" NOP");
  clock_t middle = clock();
  for (unsigned i = 0; i < count; i++) {
    __asm__(" NOP");
    __asm__(" nop\n nop");
  }
  clock_t end = clock();
  return (middle - start) / 1000 != 11 || (end - middle) / 1000 != 13;
}
