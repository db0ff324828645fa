// A pointer is twice the word address as a value, and one word in memory.
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s

struct registers {
  unsigned a, b, c;
};
int array[4];
// CHECK: @_cursor = {{.*}} ptr addrspace(1) addrspacecast ({{.*}}@_array, i32 6)
int *cursor = &array[3];
// CHECK: @_none = {{.*}} ptr addrspace(1) null
int *none = 0;

// CHECK-LABEL: @_member_address
// CHECK: ret i16 29698
unsigned member_address(void) {
  return (unsigned)&((struct registers *)0x7400)->c;
}

// CHECK-LABEL: @_distance
// CHECK: ret i16 3
int distance(void) {
  static long values[5];
  long *first = values, *last = &values[3];
  return last - first;
}

// CHECK-LABEL: @_wrapping_index
// CHECK: ret i16 2
int wrapping_index(void) {
  unsigned back = 65535;
  array[2] = 1;
  (array + 3)[back] = 2;
  return array[2];
}
