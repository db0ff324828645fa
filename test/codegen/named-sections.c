// Variables in a named section may lie over a device. They keep their order, and only a long asks
// the linker to keep it within a page.
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s
#define DEVICE __attribute__((section("device")))

DEVICE volatile int first;
DEVICE static volatile struct { int words[32]; } registers;
DEVICE volatile long last;

void start(void) {
  registers.words[1] = first;
  last = 1;
}
// CHECK: _first .usect "device:_first",1{{$}}
// CHECK: _registers .usect "device:_registers",32{{$}}
// CHECK: _last .usect "device:_last",2,1
