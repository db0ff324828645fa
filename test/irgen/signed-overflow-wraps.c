// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @_grows
// CHECK: icmp ne i16 %0, 32767
int grows(int x) {
  return x + 1 > x;
}
