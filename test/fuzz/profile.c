/* Profiles. What parses is also written again. */
#include "fuzz.h"

#include "c2xx/profile.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  struct profile *profile =
      profile_parse(diag, "input.prof", g_bytes_get_data(input, NULL), g_bytes_get_size(input));
  if (!profile)
    return false;
  g_free(profile_format(profile));
  profile_free(profile);
  return true;
}
