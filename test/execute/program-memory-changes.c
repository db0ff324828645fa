// Program memory is read again after a call, and each time if it is volatile: a boot loader checks
// what it has just written.
// RUN: %run-all-levels %s
#include <assert.h>

enum { SPARE_ADDRESS = 0xF000 };

int word;

__attribute__((noinline)) static void write_spare_word(int value) {
  word = value;
  __asm__(" LACC #0F000h\n LDP #_word\n TBLW _word");
}

int main(void) {
  const __flash int *plain = (const __flash int *)SPARE_ADDRESS;
  const volatile __flash int *changing = plain;
  write_spare_word(1);
  assert(*plain == 1);
  write_spare_word(2);
  assert(*plain == 2);
  write_spare_word(3);
  assert(*changing == 3);
}
