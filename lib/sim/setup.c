/* The inputs of a run: its options, image, device and stimulus. */
#include "session.h"

#include "host/stimulus.h"

#include "c2xx/files.h"

static struct device *device_for(struct diagnostics *diag, const char *name,
                                 const struct coff_object *image) {
  const struct coff_blob *stored =
      name ? NULL : coff_get_blob(diag, image, COFF_BLOB_DEVICE, DEVICE_FORMAT_VERSION);
  if (stored)
    return device_parse(diag, image->name, stored->data, stored->size_bytes);
  return diag->errors ? NULL : device_load(diag, name);
}

bool setup_read_inputs(struct setup *setup) {
  struct diagnostics *diag = setup->diag;
  const struct options *options = &setup->options;
  struct coff_object *image = options->boot_rom
                                  ? coff_object_new("boot ROM")
                                  : hex_read_image(diag, options->image, &options->hex);
  if (!image)
    return false;
  setup->program = program_new(image);
  if (!image->executable && !options->boot_rom) {
    diag_error(diag, IN_FILE(options->image), "this is an object file; link it first");
    return false;
  }
  setup->device = device_for(diag, options->device, image);
  g_autofree char *text =
      options->stimulus ? file_read_text(diag, NOWHERE, options->stimulus) : NULL;
  if (text)
    setup->stimulus = stimulus_parse(options->arena, diag, options->stimulus, text);
  return diag->errors == 0;
}

bool setup_init(struct setup *setup, struct diagnostics *diag, char **argv, int *status) {
  *setup = (struct setup){.diag = diag, .console = stdout};
  bool goes_on = options_parse(&setup->options, arena_new(), diag, argv, status);
  diag->no_warnings = setup->options.quiet;
  return goes_on;
}

void setup_release(struct setup *setup) {
  if (setup->device)
    device_free(setup->device);
  program_free(setup->program);
  arena_free(setup->options.arena);
}
