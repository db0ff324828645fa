// A leaf keeps its return address on the hardware stack and saves nothing; a last call is a jump.
// RUN: c2xx-cc -S %s -o - | FileCheck %s --implicit-check-not=POPD --implicit-check-not=AR0
void elsewhere(int);
int difference(int a, int b) {
  return a - b;
}
// CHECK-LABEL: _difference:
// CHECK: SUB
// CHECK: RET

void forward(int a) {
  elsewhere(a);
}
// CHECK-LABEL: _forward:
// CHECK-NEXT: B _elsewhere
