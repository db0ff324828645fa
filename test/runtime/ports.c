// <ioports.h> reaches the ports 0 to 15, and no other.
// RUN: c2xx-cc --device=flat %s -o %t.out && c2xx-sim --check=all --trace-writes=%t %t.out
// RUN: FileCheck --implicit-check-not=' io ' %s <%t
#include <ioports.h>

int main(void) {
  outport(0, 0x11);  // CHECK: io 0000 0011
  outport(15, -2);   // CHECK: io 000f fffe
  _outport7(0x77);   // CHECK: io 0007 0077
  outport(16, 0x99); // no such port
  int value;
  inport(15, &value);
  return value != -2 || _inport7() != 0x77 || _inport(0) != 0x11 || _inport(16) != 0;
}
