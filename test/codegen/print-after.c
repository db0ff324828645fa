// The code can be printed after any pass: as nodes before selection, as instructions after it.
// RUN: c2xx-cc -S --print-after=all %s -o /dev/null 2>&1 | FileCheck %s
int total;
void add(int x) {
  total += x;
}
// CHECK-LABEL: *** _add after import
// CHECK: LOAD _total
// CHECK-LABEL: *** _add after select
// CHECK: SAC{{[LH]}} [_total]
// CHECK-LABEL: *** _add after modes
// CHECK: LDP #_total
