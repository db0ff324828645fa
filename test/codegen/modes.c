// SXM, DP and OVM are set before a loop, not in it, and OVM is clear again on return.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
int samples[40], gain;
void boost(void) {
  for (int i = 0; i < 40; i++)
    samples[i] = __sadd(samples[i] >> 3, gain);
}
// CHECK-DAG:  SETC SXM
// CHECK-DAG:  SETC OVM
// CHECK-DAG:  LDP #_gain
// CHECK:      [[LOOP:L\$[0-9]+]]:
// CHECK-NOT:  {{SETC|CLRC|LDP}}
// CHECK:      BANZ [[LOOP]]
// CHECK:      CLRC OVM
// CHECK:      RET
