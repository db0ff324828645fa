/* Section names of the form BASE:NAME. */
#include "c2xx/coff.h"

#include <string.h>

bool coff_section_name_matches(const char *name, const char *base) {
  size_t length = strlen(base);
  return !strncmp(name, base, length) && (!name[length] || name[length] == ':');
}

const char *coff_section_subject(const char *name) {
  const char *colon = strrchr(name, ':');
  return colon ? colon + 1 : NULL;
}
