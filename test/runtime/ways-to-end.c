// Each way to end a program has its status, and runs what it should first.
// RUN: for way in RETURN EXIT QUICK ABORT ASSERT CAUGHT RAISE; do \
// RUN:   echo $way; c2xx-cc --device=flat -D$way %s -o %t.out; \
// RUN:   c2xx-sim --check=all %t.out 2>&1 || echo "status $?"; done >%t
// RUN: FileCheck --match-full-lines %s <%t
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void first(void) {
  puts("first");
}

static void second(void) {
  puts("second");
}

static void caught(int number) {
  printf("signal %d\n", number); // NOLINT(bugprone-signal-handler): only raise calls it
}

int main(void) {
  atexit(first);
  atexit(second);
#if RETURN
  return 3;
  // CHECK:      RETURN
  // CHECK-NEXT: second
  // CHECK-NEXT: first
  // CHECK-NEXT: status 3
#elif EXIT
  exit(4);
  // CHECK-NEXT: EXIT
  // CHECK-NEXT: second
  // CHECK-NEXT: first
  // CHECK-NEXT: status 4
#elif QUICK
  _Exit(5);
  // CHECK-NEXT: QUICK
  // CHECK-NEXT: status 5
#elif ABORT
  abort();
  // CHECK-NEXT: ABORT
  // CHECK-NEXT: status 134
#elif ASSERT
  assert(1 + 1 == 3);
  // CHECK-NEXT: ASSERT
  // CHECK-NEXT: {{.*}}ways-to-end.c:[[@LINE-2]]: failed: 1 + 1 == 3
  // CHECK-NEXT: status 134
#elif CAUGHT
  signal(SIGABRT, caught);
  abort();
  // CHECK-NEXT: CAUGHT
  // CHECK-NEXT: signal 6
  // CHECK-NEXT: status 134
#else
  signal(SIGINT, SIG_IGN);
  signal(SIGTERM, caught);
  raise(SIGINT);
  raise(SIGTERM);
  raise(SIGTERM);
  // CHECK-NEXT: RAISE
  // CHECK-NEXT: signal 15
  // CHECK-NEXT: status 143
#endif
}
