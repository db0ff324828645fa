// The range of a table's words reaches the back end: SUBC can take each of them as it is.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
static const unsigned gains[] = {3, 10, 40, 7};

// CHECK-LABEL: _by_table:
// CHECK-NOT:   {{BCND|CALL}}
// CHECK:       SUBC
// CHECK-NOT:   BCND
// CHECK:       RET
unsigned by_table(unsigned i, unsigned x) {
  return x / gains[i & 3];
}
