// A counter that an ISR reloads proves nothing, also where it shares a section with static frames.
// The counters in those frames still bound their loops.
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s --check-prefix=SECTION
// RUN: c2xx-cc -O4 %s -o %t.out --timing-report=%t.txt && FileCheck %s < %t.txt
// RUN: c2xx-cc -O4 -DLABELLED %s -o %t.out --timing-report=%t.txt && FileCheck %s < %t.txt
// SECTION: _left .usect ".bss:frames$
#include <c2xx.h>

#ifdef LABELLED
static volatile int left __asm__("left");
#else
static volatile int left;
#endif
volatile int port;

interrupt void c_int2(void) {
  if (port)
    left = 100;
}

// CHECK-DAG: _until_silent none _until_silent{{.*}} nothing shows
__attribute__((noinline)) void until_silent(void) {
  int a = port, b = port;
  for (left = 100; left > 0; left--) {
    port = a * b;
    a ^= port;
    b += port;
  }
}

// CHECK-DAG: _counts_in_frame {{[0-9]+}}
__attribute__((noinline)) void counts_in_frame(void) {
  for (volatile int i = 0; i < 100; i++)
    port = left;
}

int main(void) {
  __enable_interrupts();
  until_silent();
  counts_in_frame();
  return 0;
}
