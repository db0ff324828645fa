/* What the IR records beside plain code: handlers, ports, flash, intrinsics, lines and types. */
#include <c2xx.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

int wrong_helper(void), day_of_year(int month), twice(int x);

ioport unsigned portFFFF;
static const __flash int squares[] = {0, 1, 4, 9};
static volatile int three = 3, ticks;
static volatile float half = 0.5F;

interrupt void tick(void) { ticks += day_of_year(three); }

int main(void) {
  char text[] = "abcd";
  __disable_interrupts();
  __delay_cycles(20);
  portFFFF = 0;
  memmove(text + 1, text, three);
  fprintf(stdout, "%d %d %d %d %s %.2f %d\n", wrong_helper(), day_of_year(three), twice(three),
          squares[three], text, half, isfinite(half) && !signbit(half) && isless(half, 1));
  return ticks;
}
