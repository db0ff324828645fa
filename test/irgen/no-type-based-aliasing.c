// RUN: c2xx-cc -O2 -emit-llvm %s -o - | FileCheck %s

// CHECK: store i16
// CHECK: store float
// CHECK: load i16
int punned(int *word, float *real) {
  *word = 1;
  *real = 2;
  return *word;
}
