// Without a profile, tasks and their stacks are hot. Error paths and main's stack are not.
// RUN: c2xx-cc --device=ezdsp2407 -O2 --spm=static --spm-size=140 --stack=96 %s -o %t.out \
// RUN:   --spm-report=- | sed -n '/^Moved/,/^$/p' > %t.moved
// RUN: grep -w task_stack %t.moved && grep -w filter %t.moved
// RUN: not grep -w -e complain -e '(stack)' %t.moved
volatile int input, output;
int task_stack[96];
void *volatile first_task, *volatile first_stack;

__attribute__((noinline)) _Noreturn void complain(int code) {
  for (int i = 0; i < 3000; i++)
    output = code + input;
  __builtin_trap();
}

__attribute__((noinline)) int filter(int sample) {
  volatile int copy = sample;
  return copy * 3 + copy;
}

void task(void) {
  for (;;) {
    if (input < 0)
      complain(1);
    output = filter(input);
  }
}

int main(void) {
  first_task = task;
  first_stack = task_stack;
  return 0;
}
