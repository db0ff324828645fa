// For size, a short arm runs before its branch, which saves the jump out of it.
// RUN: c2xx-cc -Ospace -S %s -o - | FileCheck %s
volatile int port;
void choose(unsigned x) {
  port = (x < 100 ? 17 : 90) + port;
  port = 0;
}
// CHECK-LABEL: _choose:
// CHECK:       SUB #100
// CHECK-NEXT:  LACL #{{17|90}}
// CHECK:       BCND {{.*}},{{N?C$}}
// CHECK-NEXT:  LACL #{{17|90}}
// CHECK-NOT:   {{^.B.L}}

int next_key(void);
void menu(void) {
  int done = 0;
  while (!done) {
    int key = next_key();
    if (key == 1)
      port++;
    if (key == 4)
      done = 1;
  }
}
// A flag that ends a loop leaves no trace.
// CHECK-LABEL: _menu:
// CHECK-NEXT:  POPD
// CHECK-NOT:   {{LACL.#0|SPLK}}
// CHECK:       RET
