// A value within its limits passes a single test.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
int clamp(long x) {
  return x > 32767 ? 32767 : x < -32768 ? -32768 : (int)x;
}
// CHECK-LABEL: _clamp:
// CHECK:       {{BCND|RETC}}
// CHECK-NOT:   BCND
// CHECK:       RET
