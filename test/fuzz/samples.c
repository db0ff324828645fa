/* Samples in a CSV file, as a stimulus uses them. */
#include "fuzz.h"

#include "c2xx/sim.h"

bool fuzz(struct diagnostics *diag, GBytes *input) {
  static const char *const uses[] = {
      "adc 0 csv input.csv 1kHz", "adc 0-1 csv input.csv 1kHz repeat",
      "adc 0 csv input.csv 1kHz column 2", "adc 0 csv input.csv 1kHz column volts"};
  fuzz_store("input.csv", input);
  return sim_check_stimulus(diag, "input.stim", uses[g_bytes_get_size(input) % G_N_ELEMENTS(uses)]);
}
