// A copy through a temporary keeps the address spaces of the pointers that were loaded for it.
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s

struct record {
  int words[14];
};
struct record *target;
const __flash struct record *source;
void show(struct record *record);

// CHECK: call void @llvm.memcpy.p0.p2
// CHECK-NOT: memcpy.{{.*}}p1
void copy(void) {
  struct record temporary = *source;
  *target = temporary;
  show(&temporary);
}
