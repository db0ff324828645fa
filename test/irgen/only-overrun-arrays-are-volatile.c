// An array that is indexed past its end keeps its accesses. One of unknown length has no such end.
// RUN: c2xx-cc -w -O1 -emit-llvm %s -o - | FileCheck %s

extern int unknown[], known[2];

// CHECK-LABEL: @_twice
// CHECK: load i16
// CHECK-NOT: load
int twice(int i) {
  return unknown[i] + unknown[i];
}

// CHECK-LABEL: @_past
// CHECK: load volatile
int past(void) {
  return known[2];
}
