/* File names as old projects spell them: in the wrong case, with backslashes, and often under a
 * drive and folder that exist only on the machine where the project was last built. Such a name is
 * tried with ever fewer of its leading folders. */
#include "input.h"

#include "c2xx/files.h"

#include <string.h>

/* `name` without its drive or first folder, or NULL if it has neither. */
static const char *shorter_tail(const char *name) {
  const char *end = file_name_has_drive(name) ? name + 1 : strpbrk(name, "/\\");
  return end ? end + 1 + strspn(end + 1, "/\\") : NULL;
}

static const char *find_file(struct link *link, const char *folder, const char *name) {
  g_autofree char *path = file_find(folder, name);
  return path && !g_file_test(path, G_FILE_TEST_IS_DIR) ? arena_strdup(link->arena, path) : NULL;
}

static const char *find_folder(struct link *link, const char *name) {
  bool may_be_stale = file_name_has_drive(name);
  for (; name; name = may_be_stale ? shorter_tail(name) : NULL) {
    g_autofree char *path = file_find(link->request->base_folder, name);
    if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
      return arena_strdup(link->arena, path);
  }
  return NULL;
}

static const char *find_in_folders(struct link *link, const char *name, const char *near) {
  const char *path = find_file(link, link->request->base_folder, name);
  if (!path && near) {
    g_autofree char *folder = g_path_get_dirname(near);
    path = find_file(link, folder, name);
  }
  const GPtrArray *folders = link->settings.search_folders;
  for (guint i = 0; !path && i < folders->len; i++) {
    const char *folder = find_folder(link, folders->pdata[i]);
    path = folder ? find_file(link, folder, name) : NULL;
  }
  return path;
}

const char *path_find_input(struct link *link, const char *name, const char *near) {
  bool may_be_stale = file_name_has_drive(name) || strchr(name, '\\');
  const char *path = NULL;
  for (; name && !path; name = may_be_stale ? shorter_tail(name) : NULL)
    path = find_in_folders(link, name, near);
  return path;
}

const char *path_for_output(struct link *link, const char *name) {
  const char *base_name = file_base_name(name);
  char *written = arena_strndup(link->arena, name, base_name - name);
  const char *folder = find_folder(link, written);
  const char *base_folder = link->request->base_folder;
  if (!folder && *written && !file_name_has_drive(written)) {
    /* Version control keeps no empty Debug folder. */
    g_strdelimit(written, "\\", '/');
    bool is_whole = g_path_is_absolute(written) || !base_folder;
    folder = is_whole ? written : arena_printf(link->arena, "%s/%s", base_folder, written);
    g_mkdir_with_parents(folder, 0777);
  }
  if (!folder)
    folder = base_folder ? base_folder : "";
  return arena_own(link->arena, g_build_filename(folder, base_name, NULL), g_free);
}
