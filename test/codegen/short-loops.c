// For time, a short loop without a count falls through from one iteration into the next.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
// RUN: c2xx-cc -Ospace -S %s -o - | FileCheck --check-prefix=SMALL %s
const int *after_end(const int *p) {
  while (*p++)
    continue;
  return p;
}
// CHECK-COUNT-3: BCND {{.*}},EQ
// CHECK:         BCND {{.*}},NEQ
// SMALL:         BCND
// SMALL-NOT:     BCND
