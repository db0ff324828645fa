// A function that only compiled code calls takes its arguments in registers, and sets its own DP,
// as the linker may overlay its data. One that others can see keeps TI's convention.
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s
// RUN: c2xx-cc -O2 -g -S %s -o - | FileCheck %s
int total;

__attribute__((noinline)) static void add(const int *from) {
  total += *from;
}

void add_two(const int *first, const int *second) {
  add(first);
  add(second);
}
// CHECK-LABEL: {{^}}_add:
// CHECK-NOT:   {{SBRK|LAR}}
// CHECK:       LDP #_total
// CHECK:       RET
// CHECK-LABEL: {{^}}_add_two:
// CHECK-NOT:   SACL
// CHECK:       LAR [[ARGUMENT:AR[3-5]]],*
// CHECK:       CALL _add
// CHECK-NOT:   SACL
// CHECK:       LAR [[ARGUMENT]],*
