// A pointer variable in SSA form is a plain pointer, and a stored null is known to be null.
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s --implicit-check-not=addrspacecast

// CHECK-LABEL: @_find
// CHECK: phi ptr [
const int *find(const int *p, int key) {
  const int *found = 0;
  for (; *p; p++)
    if (*p == key)
      found = p;
  return found;
}

// CHECK-LABEL: @_is_null
// CHECK: ret i16 1
int is_null(void) {
  static int *const table[2];
  return table[1] == 0;
}
