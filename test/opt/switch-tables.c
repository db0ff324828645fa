// A switch that only picks constants becomes a table, in program space.
// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s

// CHECK: @"switch$table$_days" = {{.*}} addrspace(2) constant [6 x i16]
// CHECK: load i16, ptr addrspace(2)
int days(int month) {
  switch (month) {
  case 1:
  case 3:
  case 5:
    return 31;
  case 2:
    return 28;
  case 4:
  case 6:
    return 30;
  default:
    return 0;
  }
}

// Not for code in a named section, which may run while flash cannot be read.
// CHECK-LABEL: define {{.*}}@_sector_mask
// CHECK-NOT: load
__attribute__((section("ramfuncs"))) int sector_mask(int sector) {
  switch (sector) {
  case 0:
    return 0x11;
  case 1:
    return 0x2200;
  case 2:
    return 0x404;
  case 3:
    return 0x88;
  default:
    return 0;
  }
}
