/* Octets, stated loop bounds and optimized variables, with input from the ADC. */
#include <lf2407a.h>
#include <stdint.h>
#include <stdio.h>

void pause(void);

uint8_t readings[8];
volatile int count = 4;

__attribute__((noinline)) unsigned sum(int length) {
  unsigned total = 0;
#pragma MUST_ITERATE(0, 8)
  for (int i = 0; i < length; i++)
    total += readings[i];
  return total;
}

__attribute__((noinline)) uint8_t convert(void) {
  ADCTRL2 = ADCTRL2_SEQ1_RESET | ADCTRL2_SEQ1_DONE;
  ADCTRL2 = ADCTRL2_SEQ1_START;
  while (!(ADCTRL2 & ADCTRL2_SEQ1_DONE))
    continue;
  return RESULT(0) >> 8;
}

int main(void) {
  SCSR1 = SCSR1_PLL_TIMES_4 | SCSR1_ADC_CLOCK;
  for (int i = 0; i < count; i++) {
    readings[i] = convert();
    pause();
  }
  printf("%u\n", sum(count));
  return 0;
}
