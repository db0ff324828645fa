// A store to a bit-field reads its word once, or not at all if it fills it, and writes it once.
// RUN: c2xx-cc -O1 -emit-llvm %s -o - | FileCheck %s

struct control {
  unsigned enable : 1, mode : 3;
  int trim : 4;
  unsigned whole : 16;
};
extern volatile struct control device;

// CHECK-LABEL: @_set_mode
// CHECK: load volatile i16
// CHECK: store volatile i16
// CHECK-NEXT: ret i16 3
int set_mode(void) {
  return device.mode = 3;
}

// CHECK-LABEL: @_set_whole
// CHECK-NOT: load
// CHECK: store volatile i16 9
void set_whole(void) {
  device.whole = 9;
}
