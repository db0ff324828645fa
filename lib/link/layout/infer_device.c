/* TI's commands and project files never name a chip, so the memory map has to tell which it may be.
 *
 * What counts is where the sections lie, as ranges are often declared larger than the memory is.
 * Many maps suit several chips. The first that suits is taken, and start-up then does nothing that
 * would harm another (boot.c). */
#include "layout.h"

/* With the default device, these have all the addresses that any chip of the family has. */
static const char *const other_chips[] = {"f206", "c203"};

static bool suits(struct link *link, const struct device *device) {
  link->device = device;
  return device && link_layout(link, false) && layout_has_memory(link) &&
         !layout_overlaps_itself(link, false);
}

void device_infer(struct link *link) {
  const struct device *usual = link->device, *chosen = NULL;
  bool may_be_usual = layout_has_memory(link);
  link->lockable_device = usual;
  if (may_be_usual && !layout_overlaps_itself(link, false))
    return;
  for (size_t i = 0; !chosen && i < G_N_ELEMENTS(other_chips); i++) {
    const struct device *chip = arena_own(link->arena, device_load(link->diag, other_chips[i]),
                                          (GDestroyNotify)device_free);
    chosen = suits(link, chip) ? chip : NULL;
  }
  link->device = usual;
  link_layout(link, false);
  if (!chosen)
    return;
  if (may_be_usual)
    layout_overlaps_itself(link, true);
  else
    link->lockable_device = NULL;
  link->device = chosen;
  link_layout(link, false);
}
