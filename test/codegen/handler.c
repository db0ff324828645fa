// A handler whose callees are known saves for itself. Any other goes through I$$SAVE, which must
// see the ARP that was interrupted, and I$$REST.
// RUN: c2xx-cc -O0 -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O2 --legacy -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O4 -Ospace --whole-program -DUNKNOWN_CALLEE -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O1 -S %s -o - | FileCheck %s --check-prefix=LIGHT
// RUN: c2xx-cc -O4 --whole-program -S %s -o - | FileCheck %s --check-prefix=LIGHT
volatile int ticks;
void elsewhere(void);
__attribute__((interrupt)) void on_timer(void) {
#ifdef UNKNOWN_CALLEE
  elsewhere();
#endif
  ticks++;
}
// CHECK-LABEL: _on_timer:
// CHECK-NEXT: CALL I$$SAVE{{$}}
// CHECK:      SACL _ticks
// CHECK-NOT:  RET
// CHECK:      B I$$REST
// LIGHT-LABEL: _on_timer:
// LIGHT-NOT:  {{CALL|SAR|SPH}}
// LIGHT:      CLRC INTM
// LIGHT-NEXT: RET
