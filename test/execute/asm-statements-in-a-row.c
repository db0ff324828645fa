// Nothing comes between asm() statements that no code separates, even when macros wrap them.
// RUN: %run-all-levels %s
#include <assert.h>

#define ASM(text)                                                                                  \
  do {                                                                                             \
    __asm__(text);                                                                                 \
  } while (0)

int words[4];

int main(void) {
  ASM(" LAR AR3,#_words");
  ASM(" LACL #7");
  ASM(" MAR *,AR3");
  ASM(" RPT #3");
  ASM(" SACL *+");
  ASM(" MAR *,AR1");
  assert(words[3] == 7);
}
