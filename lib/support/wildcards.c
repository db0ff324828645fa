/* GLib's own patterns will not do: they read past the end of a name that is not UTF-8. */
#include "c2xx/wildcards.h"

#include <fnmatch.h>
#include <glib.h>
#include <string.h>

bool wildcards_match(const char *pattern, const char *name) {
  /* '[' and '\' are second bytes in GBK and Shift JIS. */
  g_autoptr(GString) quoted = g_string_new(pattern);
  g_string_replace(quoted, "[", "[[]", 0);
  return !fnmatch(quoted->str, name, FNM_NOESCAPE);
}

bool wildcards_occur(const char *pattern) {
  return strpbrk(pattern, "*?");
}
