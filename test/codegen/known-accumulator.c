// What a test or a load has shown of ACC takes the place of a constant.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
unsigned count, ticks;

unsigned take(void) {
  return count ? --count + 5 : 0;
}
// CHECK-LABEL: _take:
// CHECK:       LACL _count
// CHECK-NEXT:  RETC EQ

void tick(void) {
  if (++ticks >= 60)
    ticks = 0;
}
// CHECK-LABEL: _tick:
// CHECK-NOT:   SPLK
// CHECK:       RET
