/* Code Composer's project files. */
#include "fuzz.h"

#include "c2xx/driver.h"
#include "c2xx/files.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  g_autofree char *text = file_text_of(diag, NOWHERE, "input.pjt", input);
  return text && driver_check_project(diag, "input.pjt", text);
}
