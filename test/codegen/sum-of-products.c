// A sum of products stays in P and ACC, and its variables share one LDP.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
int a, b, c, d;
long dot2(void) {
  return (long)a * b + (long)c * d;
}
// CHECK-LABEL: _dot2:
// CHECK-NEXT: LDP
// CHECK-NEXT: LT
// CHECK-NEXT: MPY
// CHECK-NEXT: LTP
// CHECK-NEXT: MPY
// CHECK-NEXT: APAC
// CHECK-NEXT: RET
