// The functions of <ctype.h>, and the table that TI-built objects index, agree with lists.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <ctype.h>

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define PUNCTUATION "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

extern unsigned char _ctypes_[];

static const struct {
  int (*function)(int);
  const char *members;
  unsigned ti_bits;
} classes[] = {
    {isupper, UPPER, 0x01},
    {islower, LOWER, 0x02},
    {isdigit, DIGITS, 0x04},
    {isspace, " \t\n\v\f\r", 0x08},
    {ispunct, PUNCTUATION, 0x10},
    {isxdigit, DIGITS "abcdefABCDEF", 0x40},
    {isalpha, UPPER LOWER, 0x03},
    {isalnum, UPPER LOWER DIGITS, 0x07},
    {isgraph, UPPER LOWER DIGITS PUNCTUATION, 0x17},
    {isprint, UPPER LOWER DIGITS PUNCTUATION " ", 0x97},
};

int main(void) {
  for (int c = EOF; c < 131; c++) {
    for (size_t i = 0; i < sizeof classes / sizeof classes[0]; i++) {
      int member = c > 0 && strchr(classes[i].members, c);
      EXPECT(!classes[i].function(c) == !member);
      EXPECT(!(_ctypes_[c + 1] & classes[i].ti_bits) == !member);
    }
    EXPECT(!iscntrl(c) == !(isascii(c) && !isprint(c)));
    EXPECT(!isblank(c) == !(c == ' ' || c == '\t'));
    EXPECT(toupper(c) == (islower(c) ? c - 32 : c) && tolower(c) == (isupper(c) ? c + 32 : c));
  }
  EXPECT(!isalpha('a' + 256) && !isdigit('0' + 256) && toascii('a' + 128) == 'a');
}
