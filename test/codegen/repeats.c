// Fills, copies and sums are one repeated instruction, in runs no longer than --max-repeat.
// RUN: c2xx-cc -S --max-repeat=256 %s -o - | FileCheck %s
// RUN: c2xx-cc -S %s -o - | FileCheck %s --check-prefix=SHORT
// RUN: c2xx-cc -S --max-repeat=0 %s -o - | not grep RPT
int from[100], to[100];

void fill(void) {
  for (int i = 0; i < 100; i++)
    to[i] = 7;
}
// CHECK-LABEL: _fill:
// CHECK:      RPT #99
// CHECK-NEXT: SACL *+
// SHORT-LABEL: _fill:
// SHORT:      RPT #63
// SHORT-NEXT: SACL *+
// SHORT-NEXT: RPT #35
// SHORT-NEXT: SACL *+

void copy(void) {
  for (int i = 0; i < 100; i++)
    to[i] = from[i];
}
// CHECK-LABEL: _copy:
// CHECK:      RPT #99
// CHECK-NEXT: BLDD #_from,*+

long energy(void) {
  long sum = 0;
  for (int i = 0; i < 100; i++)
    sum += (long)from[i] * from[i];
  return sum;
}
// CHECK-LABEL: _energy:
// CHECK:      RPT #99
// CHECK-NEXT: SQRA *+
