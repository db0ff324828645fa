// __delay_cycles takes the cycles that it is asked for, give or take the selection of a register.
// RUN: c2xx-cc --device=flat %s -o %t.out
// RUN: c2xx-sim --stats=%t.json %t.out
// RUN: %python %S/Inputs/waits.py %t.json | FileCheck %s --match-full-lines
// CHECK-DAG: 3: 0 more
// CHECK-DAG: 50: {{[012]}} more
// CHECK-DAG: 1001: {{[012]}} more
// CHECK-DAG: 700000: {{[012]}} more
#define WAIT(n)                                                                                    \
  __attribute__((noinline)) void wait_##n(void) {                                                  \
    __delay_cycles(n);                                                                             \
  }
WAIT(3)
WAIT(50)
WAIT(1001)
WAIT(700000)

int main(void) {
  wait_3();
  wait_50();
  wait_1001();
  wait_700000();
  return 0;
}
