/* Links an input with the program.obj that fuzz.py has put in the current folder. */
#ifndef FUZZ_LINKING_H
#define FUZZ_LINKING_H

#include "c2xx/link.h"

static inline bool link_with_program(struct diagnostics *diag, const char *name, GBytes *input) {
  static struct device *device;
  if (!device)
    device = device_load(diag, "./device.json");
  struct link_input inputs[] = {{LINK_FILE, .name = "program.obj"},
                                {LINK_FILE, name, .contents = input}};
  /* These paths win over any that the input names. */
  struct link_request request = {.inputs = inputs,
                                 .input_count = G_N_ELEMENTS(inputs),
                                 .device = device,
                                 .output_path = "linked.out",
                                 .map_path = "linked.map",
                                 .no_runtime = true};
  return link_run(&request, diag, NULL);
}

#endif
