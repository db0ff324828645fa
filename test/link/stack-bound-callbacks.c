// A call through a pointer is no recursion if the function that makes it has another type.
// RUN: c2xx-cc -O0 %s -o %t.out 2>&1 | count 0
// RUN: c2xx-cc -O4 %s -o %t.out 2>&1 | count 0
// RUN: c2xx-cc -DSAME %s -o %t.out 2>&1 | FileCheck %s
// CHECK: cannot be bounded: {{.*}}_dispatch > (a pointer) > _dispatch: recursion
volatile int port;

static void on_timer(int a, int b) {
  port = a + b;
}
void (*volatile callback)(int, int) = on_timer;

static void task(void *argument) {
  (void)argument;
  for (;;)
    callback(1, 2);
}
void (*volatile entry)(void *) = task;

#ifdef SAME
static void dispatch(int a, int b) {
  callback(a, b);
  port = a;
}
void (*volatile hook)(int, int) = dispatch;
#define ARGUMENTS 1, 2
#else
static void dispatch(long a) {
  callback((int)a, 2);
  port = (int)a;
}
void (*volatile hook)(long) = dispatch;
#define ARGUMENTS 1
#endif

int main(void) {
  hook(ARGUMENTS);
  return entry == 0;
}
