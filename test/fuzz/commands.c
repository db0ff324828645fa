/* Linker command files, and the link that they describe. */
#include "fuzz.h"

#include "linking.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  return link_with_program(diag, "input.cmd", input, "--spm=off");
}
