// Where nothing shows a bound there is no figure, and the report names the loop and the cure.
// A counter that a pointer or an interrupt can change proves nothing.
// RUN: c2xx-cc -O0 -g %s -o %t.out --timing-report=%t.txt && FileCheck %s < %t.txt
// RUN: c2xx-cc -O2 -g %s -o %t.out --timing-report=%t.txt && FileCheck %s < %t.txt
// RUN: not c2xx-cc -g %s -o %t.out --deadline=until_zero:1000 2>&1 | FileCheck %s --check-prefix=DEADLINE
#include <c2xx.h>

volatile int port, shared;
int *volatile somewhere;

// CHECK-DAG: _until_zero none _until_zero{{.*}} (no-bound.c:[[@LINE+3]]): nothing shows how often a loop repeats; state it with #pragma MUST_ITERATE
// DEADLINE: no-bound.c:[[@LINE+2]]: error: until_zero has a deadline of 1000 cycles, but no bound
__attribute__((noinline)) void until_zero(void) {
  while (port) {
  }
}

// CHECK-DAG: _any_count none _any_count{{.*}} nothing shows
__attribute__((noinline)) void any_count(int count) {
  for (int i = 0; i < count; i++)
    port = i;
}

// CHECK-DAG: _aliased none _aliased{{.*}} nothing shows
__attribute__((noinline)) void aliased(void) {
  int i;
  somewhere = &i;
  for (i = 0; i < 10; i++)
    *somewhere = port;
}

// CHECK-DAG: _reset_by_handler none _reset_by_handler{{.*}} nothing shows
__attribute__((noinline)) void reset_by_handler(void) {
  for (shared = 0; shared < 10; shared++)
    port = 1;
}

// CHECK-DAG: _recursive none _recursive{{.*}}: it is recursive
__attribute__((noinline)) void recursive(int depth) {
  if (depth)
    recursive(depth - 1);
  port = depth;
}

// CHECK-DAG: _sleeps none _sleeps{{.*}}: it waits in IDLE
__attribute__((noinline)) void sleeps(void) {
  __idle();
}

// CHECK-DAG: _c_int2 {{[0-9]+}}
interrupt void c_int2(void) {
  shared = 0;
}

int main(void) {
  __enable_interrupts();
  until_zero();
  any_count(port);
  aliased();
  reset_by_handler();
  recursive(port);
  sleeps();
  return 0;
}
