// The bounds hold for compiled handlers too. Main and the outer handler wait at their deepest for
// the next interrupt, so the run comes to the worst case.
// RUN: %python %S/compare_stacks.py %t --cc="-O0" %s
// RUN: %python %S/compare_stacks.py %t --cc="-O2 -Ospace" %s
// RUN: %python %S/compare_stacks.py %t --cc="-O4" %s
// RUN: c2xx-sim --check=stack,hardware-stack --max-cycles=1000000 %t/a.out
#include <c2xx.h>

#define REGISTER(address) (*(volatile unsigned *)(address))
#define IMR REGISTER(0x0004)
#define SCSR1 REGISTER(0x7018)
#define T1PR REGISTER(0x7403)
#define T1CON REGISTER(0x7404)
#define T2PR REGISTER(0x7407)
#define T2CON REGISTER(0x7408)
#define EVAIMRA REGISTER(0x742C)
#define EVAIMRB REGISTER(0x742D)
#define EVAIFRA REGISTER(0x742F)
#define EVAIFRB REGISTER(0x7430)

enum { EVA_CLOCK = 4, COUNT_UP = 0x1040, T1_PERIOD = 0x80, T2_PERIOD = 1, INT2 = 2, INT3 = 4 };

static volatile unsigned slow_ticks, fast_ticks;
static volatile float level = 1.5F;

__attribute__((noinline)) static int wait_for(const volatile unsigned *ticks) {
  volatile int room[40];
  unsigned before = *ticks;
  room[before % 32] = 1;
  while (*ticks == before)
    continue;
  return room[before % 32];
}

static int (*volatile wait)(const volatile unsigned *) = wait_for;

interrupt void c_int3(void) {
  EVAIFRB = T2_PERIOD;
  level = level / 3 + (float)fast_ticks++;
}

interrupt void c_int2(void) {
  EVAIFRA = T1_PERIOD;
  IMR = INT3;
  __enable_interrupts();
  slow_ticks += wait(&fast_ticks);
  __disable_interrupts();
  IMR = INT2 | INT3;
}

int main(void) {
  SCSR1 |= EVA_CLOCK;
  T1PR = 9001;
  T2PR = 2503;
  T1CON = T2CON = COUNT_UP;
  EVAIMRA = T1_PERIOD;
  EVAIMRB = T2_PERIOD;
  IMR = INT2 | INT3;
  __enable_interrupts();
  while (slow_ticks < 5)
    wait(&slow_ticks);
  __disable_interrupts();
  return 0;
}
