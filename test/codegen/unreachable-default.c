// A switch whose default cannot happen has no branch that leads nowhere.
// RUN: c2xx-cc -S %s -o - | FileCheck %s
void a(void), b(void), c(void);
void dispatch(int x) {
  switch (x) {
  case 1:
    a();
    break;
  case 5:
    b();
    break;
  case 9:
    c();
    break;
  default:
    __builtin_unreachable();
  }
}
// CHECK-COUNT-2: BCND
// CHECK-NOT: BCND
