// Scaling is done by the shifters on the way into and out of ACC, and a bit is tested in place.
// RUN: c2xx-cc -S %s -o - | FileCheck %s --implicit-check-not=SFR --implicit-check-not=CALL
int a, b, result;

void q15(void) {
  result = (int)((long)a * b >> 15);
}
// CHECK-LABEL: _q15:
// CHECK:      PAC
// CHECK-NEXT: SACH _result,1

void bit(void) {
  if (a & 0x20)
    result = 1;
}
// CHECK-LABEL: _bit:
// CHECK:      BIT _a,10
// CHECK-NEXT: RETC NTC

void tenth(void) {
  result = a / 10;
}
// CHECK-LABEL: _tenth:
// CHECK: MPY
