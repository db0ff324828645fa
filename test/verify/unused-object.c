// A local whose address goes only to a parameter that is never read gets no room in the frame.
// RUN: c2xx-cc -O1 -S %s -o %t.asm --verify=- | FileCheck %s
// CHECK-NOT: "tested"
// CHECK:     "_run"
// CHECK-NEXT: "proved"
struct sample {
  int words[12];
};

extern void report(long first, long second);
volatile int port;

static __attribute__((noinline)) void poll(struct sample *unused) {
  (void)unused;
  port = 1;
}

void run(long value) {
  struct sample sample;
  poll(&sample);
  report(value, port);
  report(port, value);
}
