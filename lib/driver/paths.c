/* Names of inputs and outputs. They may come from Windows, with backslashes, the wrong letter case,
 * and a drive and folders that exist only on the machine that they were written on. */
#include "plan.h"

#include <limits.h>
#include <string.h>

const char *path_with_extension(struct plan *plan, const char *path, const char *extension) {
  return arena_own(plan->arena, file_with_extension(path, extension), g_free);
}

const char *path_derive(struct plan *plan, const char *folder, const char *name,
                        const char *extension) {
  const char *file = path_with_extension(plan, file_base_name(name), extension);
  return arena_own(plan->arena, g_build_filename(folder ? folder : "", file, NULL), g_free);
}

const char *path_find(struct plan *plan, const char *name) {
  if (strlen(name) >= PATH_MAX)
    return NULL;
  return arena_own(plan->arena, file_find_moved(plan->link.base_folder, name), g_free);
}

const char *path_to_create(struct plan *plan, const char *name) {
  const char *found = path_find(plan, name);
  if (found || strlen(name) >= PATH_MAX)
    return found ? found : name;
  const char *last = file_base_name(name);
  const char *parent = plan->link.base_folder ? plan->link.base_folder : "";
  if (last > name) {
    const char *head = arena_strndup(plan->arena, name, MAX(last - name - 1, 1));
    if (!file_name_has_drive(name) || !*last || path_find(plan, head))
      parent = path_to_create(plan, head);
  }
  return arena_own(plan->arena, g_build_filename(parent, last, NULL), g_free);
}
