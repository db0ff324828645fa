// __delay_cycles takes the cycles that it is asked for, give or take the selection of a register.
// RUN: c2xx-cc --device=flat %s -o %t.out
// RUN: c2xx-sim --stats=%t.json %t.out
// RUN: %python -c "import json, sys; \
// RUN:   extra = [f['cycles'] - 4 - int(f['name'][6:]) \
// RUN:            for f in json.load(open(sys.argv[1]))['functions'] if f['name'][:6] == '_wait_'];
// \ RUN:   assert len(extra) == 4 and all(0 <= e <= 2 for e in extra), extra" %t.json
#define WAIT(n)                                                                                    \
  __attribute__((noinline)) void wait_##n(void) {                                                  \
    __delay_cycles(n);                                                                             \
  }
WAIT(3)
WAIT(50)
WAIT(1001)
WAIT(700000)

int main(void) {
  wait_3();
  wait_50();
  wait_1001();
  wait_700000();
  return 0;
}
