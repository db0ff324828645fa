// Dense cases go through a table in .switch, and few through a chain of subtractions.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
void act(int);
void other(void);
#define CASE(n)                                                                                    \
  case n:                                                                                          \
    act(n);                                                                                        \
    if ((n) % 3)                                                                                   \
      break;                                                                                       \
    other();                                                                                       \
    break;

void dense(int x) {
  switch (x) { CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(9) }
}
// CHECK-LABEL: _dense:
// CHECK: TBLR
// CHECK: BACC
// CHECK: .sect ".switch:_dense"

void sparse(int x) {
  switch (x) { CASE(10) CASE(30) CASE(100) }
}
// CHECK-LABEL: _sparse:
// CHECK:      SUB #10
// CHECK:      BCND
// CHECK-NEXT: SUB #20
// CHECK-NEXT: BCND
