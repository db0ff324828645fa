/* Finding and reading device files. A file may extend another: its objects are merged into the
 * other's key by key, anything else replaces, and null removes. */
#include "describe.h"

#include "c2xx/command.h"
#include "c2xx/files.h"
#include "c2xx/text.h"

#include <string.h>

enum { MAX_EXTENDS_DEPTH = 8 };

static const char suffix[] = ".json";

char **device_names(void) {
  g_autofree char *folder = command_data_path("devices");
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  GPtrArray *names = g_ptr_array_new();
  for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
    if (g_str_has_suffix(entry, suffix))
      g_ptr_array_add(names, g_strndup(entry, strlen(entry) - strlen(suffix)));
  }
  text_sort(names);
  g_ptr_array_add(names, NULL);
  return (char **)g_ptr_array_free(names, FALSE);
}

static char *find_device(struct diagnostics *diag, const char *from_file, const char *name) {
  g_autofree char *installed = command_data_path("devices");
  g_autofree char *file_name = g_strconcat(name, suffix, NULL);
  g_autofree char *folder = from_file ? g_path_get_dirname(from_file) : NULL;
  char *path = strchr(name, '/') ? NULL : file_find(installed, file_name);
  if (!path)
    path = file_find(folder, name);
  if (!path) {
    g_auto(GStrv) names = device_names();
    g_autofree char *list = g_strjoinv(", ", names);
    diag_error(diag, IN_FILE(from_file), "unknown device '%s': name a device file or one of %s",
               name, list);
  }
  return path;
}

static bool check_version(struct diagnostics *diag, const char *file_name, const json_t *root) {
  json_int_t version = json_integer_value(json_object_get(root, "version"));
  if (version < 1)
    diag_error(diag, IN_FILE(file_name), "not a device file: it has no \"version\": 1");
  else if (version > DEVICE_FORMAT_VERSION)
    diag_error(diag, IN_FILE(file_name),
               "the device file has version %lld; this release reads up to version %d", version,
               DEVICE_FORMAT_VERSION);
  return version >= 1 && version <= DEVICE_FORMAT_VERSION;
}

static json_t *parse_json(struct diagnostics *diag, const char *file_name, const char *text,
                          size_t size_bytes) {
  json_error_t error;
  json_auto_t *root = json_loadb(text, size_bytes, JSON_REJECT_DUPLICATES, &error);
  if (!root) {
    struct location where = {file_name, MAX(error.line, 0), MAX(error.column, 0), NULL};
    diag_error(diag, where, "%s", error.text);
  }
  return root && check_version(diag, file_name, root) ? json_incref(root) : NULL;
}

static json_t *read_json(struct diagnostics *diag, const char *path, unsigned depth) {
  g_autofree char *text = file_read_text(diag, NOWHERE, path);
  json_auto_t *root = text ? parse_json(diag, path, text, strlen(text)) : NULL;
  const char *base_name = json_string_value(json_object_get(root, "extends"));
  if (!base_name)
    return json_incref(root);
  if (depth == MAX_EXTENDS_DEPTH) {
    diag_error(diag, IN_FILE(path), "\"extends\" is nested more than %d deep", MAX_EXTENDS_DEPTH);
    return NULL;
  }
  g_autofree char *base_path = find_device(diag, path, base_name);
  json_t *base = base_path ? read_json(diag, base_path, depth + 1) : NULL;
  json_object_del(root, "extends");
  json_object_update_recursive(base, root);
  return base;
}

const char *device_named(const char *option) {
  const char *variable = g_getenv("C2XX_DEVICE");
  return option ? option : variable && *variable ? variable : NULL;
}

struct device *device_load(struct diagnostics *diag, const char *name) {
  name = device_named(name);
  g_autofree char *path = find_device(diag, NULL, name ? name : DEVICE_DEFAULT_NAME);
  json_auto_t *root = path ? read_json(diag, path, 0) : NULL;
  return root ? device_describe(diag, path, root) : NULL;
}

struct device *device_parse(struct diagnostics *diag, const char *file_name, const char *json,
                            size_t size_bytes) {
  json_auto_t *root = parse_json(diag, file_name, json, size_bytes);
  return root ? device_describe(diag, file_name, root) : NULL;
}
