// A delay takes the same time without a profile, with one in which it is all of the run, and with
// one in which it never runs.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{setting} =
// DEFINE: %{cc} = c2xx-cc -w %{setting} %s
// DEFINE: %{times} = c2xx-sim a.out --watchdog=off
// DEFINE: %{check} = %{cc} && %{times} --profile=cold.prof > /dev/null && \
// DEFINE:   %{cc} -DWAITS=1 && %{times} --profile=hot.prof > plain && FileCheck %s < plain && \
// DEFINE:   %{cc} -DWAITS=1 --profile-use=hot.prof && %{times} | diff plain - && \
// DEFINE:   %{cc} -DWAITS=1 --profile-use=cold.prof && %{times} | diff plain -
// REDEFINE: %{setting} = -O2
// RUN: %{check}
// REDEFINE: %{setting} = -O2 --legacy
// RUN: %{check}
// REDEFINE: %{setting} = -O4
// RUN: %{check}
// REDEFINE: %{setting} = -O4 --legacy
// RUN: %{check}
// CHECK-COUNT-7: {{^[1-9][0-9]*$}}
#include <lf2407a.h>
#include <stdio.h>

#ifndef WAITS
#define WAITS 0
#endif

enum { TURNS = 400 };

volatile int waits = WAITS, turns = TURNS;

static void counted(void) {
  for (int i = 0; i < TURNS; i++)
    ;
}

static void nested(void) {
  for (int i = 0; i < 20; i++)
    for (long j = 0; j < TURNS / 20; j++)
      ;
}

static void in_memory(void) {
  for (volatile int i = 0; i < TURNS; i++)
    ;
}

static void of_nops(void) {
  for (int i = 0; i < TURNS; i++)
    asm(" NOP");
}

static void exact(void) {
  __delay_cycles(5 * TURNS);
}

static void pause(int count) {
  while (count--)
    ;
}

static void by_argument(void) {
  pause(turns);
}

static void by_calls(void) {
  for (int i = 0; i < TURNS; i++)
    pause(2);
}

static void (*const volatile delays[])(void) = {counted, nested,      in_memory, of_nops,
                                                exact,   by_argument, by_calls};

/* Prints hundreds of cycles. The few of the call itself are free to change. */
int main(void) {
  SCSR1 = SCSR1_PLL_TIMES_4 | SCSR1_EVA_CLOCK;
  T1PR = 0xFFFF;
  T1CON = TCON_COUNT_UP | TCON_ENABLE;
  for (unsigned i = 0; i < sizeof delays / sizeof *delays; i++) {
    T1CNT = 0;
    if (waits)
      delays[i]();
    printf("%u\n", T1CNT / 100);
  }
}
