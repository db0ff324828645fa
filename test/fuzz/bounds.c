/* Files of --loop-bounds, and the timing analysis that takes them. */
#include "fuzz.h"

#include "linking.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  fuzz_store("input.bounds", input);
  return link_with_program(diag, NULL, NULL, "--loop-bounds=input.bounds");
}
