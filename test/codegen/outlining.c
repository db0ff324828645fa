// For size, a run of instructions that recurs is kept once; for time it is not.
// RUN: c2xx-cc -Ospace -S %s -o - | FileCheck %s
// RUN: c2xx-cc -Otime -S %s -o - | not grep outlined
volatile int a, b, c, which;
#define BODY(n)                                                                                    \
  which = n;                                                                                       \
  a = b + c;                                                                                       \
  b = a - c;                                                                                       \
  c = a ^ b;                                                                                       \
  which = -(n)

void one(void) {
  BODY(1);
}
void two(void) {
  BODY(2);
}
// CHECK-LABEL: _one:
// CHECK: CALL [[SHARED:outlined\$[0-9]+]]
// CHECK-LABEL: _two:
// CHECK: CALL [[SHARED]]
// CHECK: [[SHARED]]:
// CHECK: XOR
// CHECK: RET
