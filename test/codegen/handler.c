// A handler goes through I$$SAVE, which must see the ARP that was interrupted, and I$$REST. In a
// whole program, one that calls nothing saves for itself.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 -Ospace --whole-program -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s --check-prefix=LIGHT
volatile int ticks;
__attribute__((interrupt)) void on_timer(void) {
  ticks++;
}
// CHECK-LABEL: _on_timer:
// CHECK-NEXT: CALL I$$SAVE{{$}}
// CHECK:      SACL _ticks
// CHECK-NEXT: B I$$REST
// LIGHT-LABEL: _on_timer:
// LIGHT-NOT:  {{CALL|SAR|SPH}}
// LIGHT:      CLRC INTM
// LIGHT-NEXT: RET
