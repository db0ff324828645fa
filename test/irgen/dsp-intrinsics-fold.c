// The DSP intrinsics are LLVM's own operations, so they fold.
// RUN: c2xx-cc -O1 -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @_add
// CHECK: @llvm.sadd.sat.i16
int add(int a, int b) {
  return __sadd(a, b);
}

// CHECK-LABEL: @_edges
// CHECK: ret i16 1
int edges(void) {
  int lowest = -32767 - 1;
  return __smpy(lowest, lowest) == 32767 && __smpy(0x4000, -0x4000) == -0x2000 &&
         __lsmpy(lowest, lowest) == 0x7FFFFFFF && __sabs(lowest) == 32767 &&
         __ssub(lowest, 1) == lowest && __sat16(-70000) == lowest && __sat16(70000) == 32767 &&
         __norm(1) == 14 && __norm(-1) == 15 && __lnorm(0x10000) == 14;
}
