// Start-up code does not undo what a stimulus or the debugger has set.
// RUN: c2xx-cc -g %s -o %t.out && printf 'set initialized 4\nset zeroed 2\n' > %t.stim
// RUN: c2xx-sim --stimulus=%t.stim %t.out
// RUN: c2xx-sim --batch --ex='set zeroed = 2' --ex=start --ex='print zeroed' %t.out | grep '= 2'
volatile int initialized = 1, zeroed;

int main(void) {
  return initialized != 4 || zeroed != 2;
}
