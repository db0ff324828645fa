// The reads of a jump table count its cases, so the frequent one is tested before the table.
// RUN: c2xx-cc -O2 %s -o %t.out && c2xx-sim %t.out --profile=%t.prof
// RUN: c2xx-cc -O2 -S %s -o - | FileCheck %s --check-prefix=PLAIN
// RUN: c2xx-cc -O2 -Werror -S %s --profile-use=%t.prof -o - | FileCheck %s
volatile int port, commands[4] = {27, 27, 27, 27};

#define CASE(n)                                                                                    \
  case n:                                                                                          \
    port = port * (n) + command;                                                                   \
    break;
#define FOUR(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3)

// PLAIN-LABEL: {{^}}_obey:
// PLAIN-NOT:   SUB #27
// PLAIN:       BACC
// CHECK-LABEL: {{^}}_obey:
// CHECK-NOT:   BACC
// CHECK:       SUB #27
__attribute__((noinline)) void obey(int command) {
  switch (command) {
    FOUR(20)
    FOUR(24)
    FOUR(28)
    FOUR(32)
  default:
    break;
  }
}

int main(void) {
  for (int i = 0; i < 100; i++)
    obey(commands[i % 4] + (i == 50));
  return 0;
}
