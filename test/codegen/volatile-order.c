// Each volatile access happens once and in order, though the other order would be cheaper.
// RUN: c2xx-cc -S %s -o - | grep -v note | FileCheck %s --implicit-check-not=_first
// --implicit-check-not=_second
extern volatile int first, second;
int result;
void read_both(void) {
  int a = first, b = second;
  result = (b << 2) - a * 3;
}
// CHECK:      .global _first
// CHECK:      .global _second
// CHECK:      LDP #_first
// CHECK-NEXT: _first
// CHECK:      LDP #_second
// CHECK-NEXT: _second
