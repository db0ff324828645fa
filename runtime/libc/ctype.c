/* <ctype.h>, by comparisons. A table would be no faster, and would take RAM. */
#include <ctype.h>

enum { LOWER_CASE_BIT = 'a' - 'A', LAST_ASCII = 0x7F };

static inline int within(int c, int first, int last) {
  return (unsigned)(c - first) <= (unsigned)(last - first);
}

int isalpha(int c) {
  return within(c | LOWER_CASE_BIT, 'a', 'z');
}

int isdigit(int c) {
  return within(c, '0', '9');
}

int isalnum(int c) {
  return isalpha(c) || isdigit(c);
}

int isxdigit(int c) {
  return isdigit(c) || within(c | LOWER_CASE_BIT, 'a', 'f');
}

int islower(int c) {
  return within(c, 'a', 'z');
}

int isupper(int c) {
  return within(c, 'A', 'Z');
}

int isblank(int c) {
  return c == ' ' || c == '\t';
}

int isspace(int c) {
  return c == ' ' || within(c, '\t', '\r');
}

int iscntrl(int c) {
  return within(c, 0, ' ' - 1) || c == LAST_ASCII;
}

int isprint(int c) {
  return within(c, ' ', '~');
}

int isgraph(int c) {
  return within(c, '!', '~');
}

int ispunct(int c) {
  return isgraph(c) && !isalnum(c);
}

int tolower(int c) {
  return isupper(c) ? c + LOWER_CASE_BIT : c;
}

int toupper(int c) {
  return islower(c) ? c - LOWER_CASE_BIT : c;
}

int isascii(int c) {
  return within(c, 0, LAST_ASCII);
}

int toascii(int c) {
  return c & LAST_ASCII;
}
