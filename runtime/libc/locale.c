/* The "C" locale. Its strings are variables, since a command file need not load .const. */
#include <limits.h>
#include <locale.h>

char *setlocale(int category, const char *name) {
  static char only[] = "C";
  if (category < LC_ALL || category > LC_TIME)
    return NULL;
  return !name || !name[0] || (name[0] == 'C' && !name[1]) ? only : NULL;
}

struct lconv *localeconv(void) {
  static char point[] = ".", none[] = "";
  static struct lconv conventions = {point,    none,     none,     none,     none,     none,
                                     none,     none,     none,     none,     CHAR_MAX, CHAR_MAX,
                                     CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX};
  return &conventions;
}
