/* Links an input, which may be NULL, with the program.obj that fuzz.py has put in the current
 * folder. `option` is one of placement or timing. */
#ifndef FUZZ_LINKING_H
#define FUZZ_LINKING_H

#include "c2xx/link.h"
#include "c2xx/place.h"

static inline bool link_with_program(struct diagnostics *diag, const char *name, GBytes *input,
                                     const char *option) {
  static struct device *device;
  if (!device)
    device = device_load(diag, "./device.json");
  struct place_options placement = {0};
  place_options_parse(&placement, diag, option);
  struct link_input inputs[] = {{LINK_FILE, .name = "program.obj"},
                                {LINK_FILE, name, .contents = input}};
  /* These paths win over any that the input names. */
  struct link_request request = {.inputs = inputs,
                                 .input_count = input ? 2 : 1,
                                 .device = device,
                                 .output_path = "linked.out",
                                 .map_path = "linked.map",
                                 .no_runtime = true,
                                 .placement = &placement};
  bool is_linked = link_run(&request, diag, NULL);
  place_options_clear(&placement);
  return is_linked;
}

#endif
