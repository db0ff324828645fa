// Masking interrupts and waiting are operations of the machine, which keep their order.
// RUN: c2xx-cc -O1 -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @_critical
// CHECK: [[STATE:%[0-9]+]] = call i16 asm sideeffect "c2xx.disable"
// CHECK: asm sideeffect "c2xx.delay 70000"
// CHECK: asm sideeffect "c2xx.restore", {{.*}}(i16 [[STATE]])
void critical(void) {
  unsigned state = __disable_interrupts();
  __delay_cycles(70000);
  __restore_interrupts(state);
}
