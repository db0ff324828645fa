// Results are extended by their type, structs are passed by value, and a struct result goes
// through a first parameter that may be null.
// RUN: c2xx-cc -O1 -emit-llvm %s -o - | FileCheck %s

struct triple {
  int a, b, c;
};

// CHECK: define signext i16 @_narrow(i32
signed char narrow(long value) {
  return value;
}

// CHECK: define zeroext i16 @_first(ptr byval([3 x i16]) align 2
unsigned first(struct triple triple) {
  return triple.a;
}

// CHECK: define void @_make(ptr [[RESULT:%[0-9]+]], i16
// CHECK: icmp eq ptr [[RESULT]], null
struct triple make(int a) {
  return (struct triple){a, a, a};
}

// CHECK-LABEL: @_discard
// CHECK: call void @_make(ptr null, i16 1)
void discard(void) {
  make(1);
}
