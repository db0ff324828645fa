// A function's attribute overrides the file's goal.
// RUN: c2xx-cc -Ospace -emit-llvm %s -o - | FileCheck %s

// CHECK: Function Attrs: minsize
// CHECK-NEXT: @_small
int small(int x) {
  return x + 1;
}

// CHECK-NOT: minsize
// CHECK: @_fast
__attribute__((optimize("Otime"))) int fast(int x) {
  return x + 2;
}
