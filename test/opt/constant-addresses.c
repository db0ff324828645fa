// An access through an address made from an integer is volatile, however the address arrives.
// RUN: c2xx-cc -O1 -emit-llvm %s -o - | FileCheck %s
// RUN: c2xx-cc -O3 -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @_through_local
// CHECK-COUNT-2: store volatile
void through_local(void) {
  unsigned *key = (unsigned *)0x7025;
  *key = 0x55;
  *key = 0xAA;
}

unsigned *key_register = (unsigned *)0x7025;
// CHECK-LABEL: @_through_global
// CHECK-COUNT-2: store volatile
void through_global(void) {
  unsigned *key = key_register;
  *key = 0x55;
  *key = 0xAA;
}

// CHECK-LABEL: @_through_parameter
// CHECK-COUNT-2: store volatile
void through_parameter(unsigned *key) {
  *key = 0x55;
  *key = 0xAA;
}

// CHECK-LABEL: @_discarded_read
// CHECK: load volatile
void discarded_read(int index) {
  (void)((unsigned *)0)[index];
  through_parameter((unsigned *)0x7025);
}

struct driver {
  unsigned *key;
};
__attribute__((noinline)) static void open_driver(struct driver *driver, unsigned *key) {
  driver->key = key;
}
// CHECK-LABEL: @_through_handle
// CHECK-COUNT-2: store volatile
void through_handle(void) {
  struct driver driver;
  open_driver(&driver, (unsigned *)0x7025);
  unsigned *key = driver.key;
  *key = 0x55;
  *key = 0xAA;
}

// CHECK-LABEL: @_ordinary
// CHECK-NOT: volatile
// CHECK: store i16 2
void ordinary(unsigned *word) {
  *word = 1;
  *word = 2;
}
