// asm() finds the arguments in TI's frame, also where the compiler sees every call.
// RUN: %run-all-levels %s -Wno-return-type

volatile int three = 3;

#define LOAD_ARGUMENT(offset)                                                                      \
  asm(" LAR AR2,#" #offset);                                                                       \
  asm(" MAR *,AR2");                                                                               \
  asm(" MAR *0+");                                                                                 \
  asm(" LACL *,AR1")

static unsigned of_constants(int a, int b) {
  LOAD_ARGUMENT(-4);
}
static unsigned of_variables(int a, int b) {
  LOAD_ARGUMENT(-3);
}
unsigned global(int a, int b) {
  LOAD_ARGUMENT(-4);
}

int main(void) {
  if (of_constants(3, 9) != 9)
    return 1;
  if (of_variables(three, 0) != 3 || of_variables(three + 1, three) != 4)
    return 2;
  return global(1, three) != 3;
}
