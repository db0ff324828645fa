// What LLVM makes of a static variable still gets a .cinit record, for start-up code that zeroes
// nothing; and one with only two values holds those values.
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s

static int state = 5, is_ready = 0;
static struct { int count, total; } sums = {0, 0};

void set(int x) {
  state = 7;
  is_ready = 1;
  sums.count += 1;
  sums.total += x;
}

int get(void) {
  return state + is_ready + sums.count + sums.total;
}

// CHECK-LABEL: _get:
// CHECK-NOT:   BCND
// CHECK:       RET
// CHECK-DAG:   .word 1,_state{{[[:space:]]+}}.word 5
// CHECK-DAG:   .word 1,_is_ready
// CHECK-DAG:   .word 1,_sums$0
// CHECK-DAG:   .word 1,_sums$1
