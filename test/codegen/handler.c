// A handler goes through I$$SAVE, which must see the ARP that was interrupted, and I$$REST.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
int ticks;
__attribute__((interrupt)) void on_timer(void) {
  ticks++;
}
// CHECK-LABEL: _on_timer:
// CHECK-NEXT: CALL I$$SAVE{{$}}
// CHECK:      SACL _ticks
// CHECK-NEXT: B I$$REST
