// Bit-fields are cut to their width, extended by their sign, and leave their neighbours alone.
// RUN: %run-all-levels %s
#include <assert.h>

struct fields {
  unsigned low : 3;
  int trim : 5;
  _Bool flag : 1;
  unsigned long wide : 20;
  long long huge : 40;
};

struct fields preset = {5, -3, 1, 0xABCDE, -0x123456789};
volatile int nine = 9;

int main(void) {
  struct fields local = {.trim = nine, .wide = 0xFFFFF};
  assert(preset.low == 5 && preset.trim == -3 && preset.flag && preset.wide == 0xABCDE);
  assert(preset.huge == -0x123456789);
  assert((local.low = nine) == 1 && (local.trim += nine) == -14);
  assert(local.wide++ == 0xFFFFF && local.wide == 0);
  local.flag = nine - 1;
  local.huge -= nine;
  assert(local.low == 1 && local.trim == -14 && local.flag == 1 && local.huge == -9);
  return 0;
}
