/* The simulator's stimulus files. */
#include "fuzz.h"

#include "c2xx/files.h"
#include "c2xx/sim.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autofree char *text = file_text_of(diag, NOWHERE, "input.stim", input);
  return text && sim_check_stimulus(diag, "input.stim", text);
}
