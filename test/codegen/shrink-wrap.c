// Only the path that calls saves the return address, and no path sets up AR0.
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s --implicit-check-not=AR0
extern volatile int fault;
int report(int code);

int poll(void) {
  if (!fault)
    return 0;
  return report(1) + report(2);
}
// CHECK-LABEL: _poll:
// CHECK-NOT:   POPD
// CHECK:       _fault
// CHECK-NOT:   POPD
// CHECK:       {{BCND|RETC}}
// CHECK:       POPD
// CHECK:       CALL _report
