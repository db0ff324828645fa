// For space, a counted loop is rotated, so that it can get BANZ. Another keeps its one test.
// RUN: c2xx-cc -Ospace -emit-llvm %s -o - | FileCheck %s

int more(void);

// CHECK-LABEL: @_counted
// CHECK: call {{.*}}@_more
// CHECK: icmp
void counted(void) {
  for (int i = 0; i < 10; i++)
    more();
}

// CHECK-LABEL: @_open_ended
// CHECK: call {{.*}}@_more
// CHECK-NOT: call {{.*}}@_more
void open_ended(volatile int *out) {
  while (more())
    *out = 1;
}
