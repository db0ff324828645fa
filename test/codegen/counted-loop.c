// Pointers walk in address registers, BANZ counts, and the sum stays in ACC around the loop.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
long dot(const int *x, const int *y, int count) {
  long sum = 0;
#pragma UNROLL(1)
  for (int i = 0; i < count; i++)
    sum += (long)x[i] * y[i];
  return sum;
}
// CHECK:      MPY #0
// CHECK:      [[LOOP:L\$[0-9]+]]:
// CHECK-NEXT: LTA *+,AR
// CHECK-NEXT: MPY *+,AR
// CHECK-NEXT: BANZ [[LOOP]],*-,AR
// CHECK-NEXT: APAC
