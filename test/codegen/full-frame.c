// Unoptimized code has TI's frame, word for word.
// RUN: c2xx-cc -O0 -S %s -o - | FileCheck %s
int next(int);
int twice(int a) {
  return next(a) + a;
}
// CHECK-LABEL: _twice:
// CHECK:      POPD *+
// CHECK-NEXT: SAR AR0,*+
// CHECK-NEXT: SAR AR1,*
// CHECK-NEXT: LAR AR0,#[[#WORDS:]]
// CHECK-NEXT: LAR AR0,*0+
// CHECK:      LAR AR2,#-3
// CHECK:      SBRK #[[#WORDS+1]]
// CHECK-NEXT: LAR AR0,*-
// CHECK-NEXT: PSHD *
// CHECK-NEXT: RET
