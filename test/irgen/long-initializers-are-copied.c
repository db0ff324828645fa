// A long initializer of a local is copied from program space; a short one is stored.
// RUN: c2xx-cc -O0 -emit-llvm %s -o - | FileCheck %s

// CHECK: @image = private unnamed_addr addrspace(2) constant [11 x i16]
// CHECK-NOT: constant
void show(char *text);

// CHECK-LABEL: @_long_text
// CHECK: call void @llvm.memset{{.*}} i8 0, i32 18,
// CHECK: call void @llvm.memcpy.p0.p2.i32({{.*}}@image, i32 22,
void long_text(void) {
  char text[20] = "0123456789";
  show(text);
}

// CHECK-LABEL: @_short_text
// CHECK-NOT: call void @llvm.mem
// CHECK: store i16 79
void short_text(void) {
  char text[] = "OK";
  show(text);
}
