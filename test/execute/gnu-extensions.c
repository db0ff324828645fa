// The GNU constructs that the front end rewrites into plain C keep their meaning.
// RUN: %run-all-levels %s
#include <assert.h>
#include <stdarg.h>

static int calls;

static int next(void) {
  return ++calls;
}

static int interpret(const int *code) {
  static const void *const operations[] = {&&stop, &&increment, &&twice};
  int value = 0;
  goto *operations[*code++];
increment:
  value++;
  goto *operations[*code++];
twice:
  value *= 2;
  goto *operations[*code++];
stop:
  return value;
}

static int classify(unsigned long n) {
  switch (n) {
  case 0 ... 9:
    return 1;
  case 0x7FFFFFF0 ... 0x8000000F:
    return 2;
  default:
    return 0;
  }
}

struct pair {
  int first;
  long second;
};

static long add_up(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  long sum = va_arg(list, long);
  sum += va_arg(list, struct pair).second;
  sum += va_arg(copy, long);
  va_end(list);
  va_end(copy);
  return sum;
}

int main(void) {
  assert(interpret((const int[]){1, 2, 1, 2, 0}) == 6);
  assert(classify(9) == 1 && classify(10) == 0 && classify(0x80000000) == 2);
  assert(add_up(2, 100000L, (struct pair){1, 70000}) == 270000);

  int chosen = next() ?: 9;
  assert(chosen == 1 && calls == 1);
  int filled[4] = {[0 ... 3] = next(), [0] = 7};
  assert(filled[0] == 7 && filled[1] == 2 && filled[3] == 2 && calls == 2);
  int position = __builtin_ffs(next() << 4);
  assert(position == 5 && calls == 3);

  int found = ({
    __label__ done;
    int i = 0;
    for (; i < 4; i++)
      if (filled[i] == 2)
        goto done;
  done:
    i;
  });
  assert(found == 1);

  volatile struct { unsigned long long wide : 40; } field = {0xFFFFFFFFFF};
  assert(field.wide + 1 == 0 && field.wide + 1ULL == 0x10000000000 && field.wide == -1);
  assert(~field.wide == 0 && (field.wide << 8) + 0x100 == 0 && field.wide * 2.0 > 2e12);

  volatile float tiny = 1e-40F, zero = 0;
  assert(!__builtin_isnormal(tiny) && __builtin_isnan(zero / zero) && __builtin_signbit(-zero));
  assert(__builtin_isunordered(tiny, zero / zero) && __builtin_islessgreater(tiny, zero));
}
