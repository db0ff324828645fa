/* Questions about a device that has been read. */
#include "describe.h"

#include "c2xx/arena.h"

const char *const device_space_names[] = {"program", "data", "io", NULL};

const char *space_name(enum space space) {
  return device_space_names[space];
}

const struct device_window *device_window_at(const struct device *device, enum space space,
                                             unsigned address, unsigned switches) {
  for (unsigned i = 0; i < device->window_count; i++) {
    const struct device_window *window = &device->windows[i];
    bool is_open = !(window->needs_on & ~switches) && !(window->needs_off & switches);
    if (is_open && window->space == space && address - window->origin < window->size_words)
      return window;
  }
  return NULL;
}

bool device_has_peripheral(const struct device *device, const char *name) {
  return g_strv_contains(device->peripherals, name);
}

void device_free(struct device *device) {
  if (device)
    arena_free(device->arena);
}
