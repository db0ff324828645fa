/* File access. Projects for this chip come from DOS and Windows, and so do their names and texts.
 */
#include "c2xx/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

enum { CONTROL_Z = 0x1A };

GBytes *file_read(struct diagnostics *diag, struct location wanted_at, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    diag_error(diag, wanted_at, "cannot read '%s': %s", path, g_strerror(errno));
    return NULL;
  }
  /* Read in pieces: a device or a pipe has no size to check first, and may never end. */
  g_autoptr(GByteArray) data = g_byte_array_new();
  guint8 piece[BUFSIZ];
  size_t count;
  while (data->len <= FILE_MAX_BYTES && (count = fread(piece, 1, sizeof piece, file)) > 0)
    g_byte_array_append(data, piece, count);
  int error = ferror(file) ? errno : 0;
  fclose(file);
  if (error)
    diag_error(diag, wanted_at, "cannot read '%s': %s", path, g_strerror(error));
  else if (data->len > FILE_MAX_BYTES)
    diag_error(diag, wanted_at, "'%s' is larger than %d MiB", path, FILE_MAX_BYTES >> 20);
  else
    return g_byte_array_free_to_bytes(g_steal_pointer(&data));
  return NULL;
}

char *file_read_text(struct diagnostics *diag, struct location wanted_at, const char *path) {
  g_autoptr(GBytes) bytes = file_read(diag, wanted_at, path);
  return bytes ? file_text_of(diag, wanted_at, path, bytes) : NULL;
}

/* A file that has been converted to DOS twice has two CRs before each LF. */
static bool leads_to_newline(const char *carriage_return, size_t size) {
  return (size >= 2 && !memcmp(carriage_return, "\r\n", 2)) ||
         (size >= 3 && !memcmp(carriage_return, "\r\r\n", 3));
}

char *file_text_of(struct diagnostics *diag, struct location wanted_at, const char *path,
                   GBytes *bytes) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  size_t size;
  const char *data = g_bytes_get_data(bytes, &size);
  /* An editor may have put a line end after the Ctrl-Z. */
  for (size_t i = size; i-- > 0 && (data[i] == CONTROL_Z || g_ascii_isspace(data[i]));)
    if (data[i] == CONTROL_Z)
      size = i;
  if (size && memchr(data, 0, size)) {
    diag_error(diag, wanted_at, "'%s' holds NUL bytes: it is not text, or was saved as UTF-16",
               path);
    return NULL;
  }
  size_t mark_size = strlen(byte_order_mark);
  bool has_mark = size >= mark_size && !memcmp(data, byte_order_mark, mark_size);
  GString *text = g_string_sized_new(size + 1);
  bool is_quoted = false; /* there a Ctrl-Z is data; elsewhere it is left from joining files */
  for (size_t i = has_mark ? mark_size : 0; i < size; i++) {
    is_quoted = data[i] != '\n' && data[i] != '\r' && is_quoted != (data[i] == '"');
    if (data[i] == CONTROL_Z && !is_quoted)
      continue;
    if (data[i] != '\r')
      g_string_append_c(text, data[i]);
    else if (!leads_to_newline(data + i, size - i))
      g_string_append_c(text, '\n');
  }
  if (text->len && text->str[text->len - 1] != '\n')
    g_string_append_c(text, '\n');
  return g_string_free(text, FALSE);
}

/* These two return NULL, or else the cause of the failure, for the caller to free. */

static char *write_stream(FILE *stream, const void *data, size_t size_bytes) {
  bool written =
      stream && (!size_bytes || fwrite(data, size_bytes, 1, stream) == 1) && !fflush(stream);
  return written ? NULL : g_strdup(g_strerror(errno));
}

/* Through a symbolic link, it is the file that is replaced and not the link. */
static char *replace_file(const char *path, const void *data, size_t size_bytes) {
  g_autofree char *real_path = realpath(path, NULL);
  g_autoptr(GError) error = NULL;
  if (g_file_set_contents_full(real_path ? real_path : path, data, (gssize)size_bytes,
                               G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
    return NULL;
  /* GLib's message names its temporary file, and ends with the cause. */
  const char *cause = g_strrstr(error->message, ": ");
  return g_strdup(cause ? cause + strlen(": ") : error->message);
}

bool file_write(struct diagnostics *diag, const char *path, const void *data, size_t size_bytes) {
  g_autofree char *failure = NULL;
  GStatBuf status;
  if (!strcmp(path, "-")) {
    failure = write_stream(stdout, data, size_bytes);
  } else if (!g_stat(path, &status) && !S_ISREG(status.st_mode)) {
    /* Renaming would replace /dev/null or a pipe by a plain file. */
    FILE *stream = fopen(path, "wb");
    failure = write_stream(stream, data, size_bytes);
    if (stream)
      fclose(stream);
  } else {
    failure = replace_file(path, data, size_bytes);
  }
  if (failure)
    diag_error(diag, NOWHERE, "cannot write '%s': %s", path, failure);
  return !failure;
}

/* `folder`/`name` in any letter case. Among several, the first in ASCII order, for repeatability.
 */
static char *find_entry(const char *folder, const char *name) {
  char *exact = g_build_filename(folder, name, NULL);
  if (g_file_test(exact, G_FILE_TEST_EXISTS))
    return exact;
  g_free(exact);
  g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
  g_autofree char *best = NULL;
  for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
    if (!g_ascii_strcasecmp(entry, name) && (!best || strcmp(entry, best) < 0)) {
      g_free(best);
      best = g_strdup(entry);
    }
  }
  return best ? g_build_filename(folder, best, NULL) : NULL;
}

char *file_find(const char *folder, const char *name) {
  if (!*name)
    return NULL;
  g_auto(GStrv) parts = g_strsplit_set(name, "/\\", -1);
  char *path = g_strdup(!*parts[0] ? "/" : folder ? folder : "");
  for (char **part = parts; path && *part; part++) {
    if (!**part)
      continue;
    g_autofree char *parent = path;
    path = find_entry(parent, *part);
  }
  return path;
}

bool file_name_has_drive(const char *name) {
  return g_ascii_isalpha(name[0]) && name[1] == ':';
}

char *file_find_moved(const char *folder, const char *name) {
  char *found = file_find(folder, name);
  for (const char *rest = file_name_has_drive(name) ? name + 2 : NULL; rest && !found;
       rest = strpbrk(rest, "/\\")) {
    rest += strspn(rest, "/\\");
    found = file_find(folder, rest);
  }
  return found;
}

const char *file_base_name(const char *name) {
  const char *part = name + strlen(name);
  while (part > name && !strchr("/\\", part[-1]))
    part--;
  return part;
}

const char *file_extension(const char *name) {
  const char *dot = strrchr(file_base_name(name), '.');
  return dot ? dot : name + strlen(name);
}

char **file_folders_in_variable(const char *variable) {
  const char *list = g_getenv(variable);
  char **folders = g_strsplit(list ? list : "", ";", -1);
  for (char **folder = folders; *folder; folder++)
    g_strstrip(*folder);
  return folders;
}

char *file_dos_path(const char *name, const char *extension) {
  g_autofree char *plain = g_strdelimit(g_strdup(name), "\\", '/');
  g_autofree char *whole = g_strconcat(plain, *file_extension(plain) ? "" : extension, NULL);
  char *found = file_find(NULL, whole);
  if (found)
    return found;
  g_autofree char *folder = g_path_get_dirname(whole), *base_name = g_path_get_basename(whole);
  g_autofree char *found_folder = strchr(whole, '/') ? file_find(NULL, folder) : NULL;
  return found_folder ? g_build_filename(found_folder, base_name, NULL) : g_steal_pointer(&whole);
}

char *file_with_extension(const char *path, const char *extension) {
  return g_strdup_printf("%.*s%s", (int)(file_extension(path) - path), path, extension);
}

bool file_is_same(const char *path, const char *other_path) {
  GStatBuf one, other;
  return !g_stat(path, &one) && !g_stat(other_path, &other) && S_ISREG(one.st_mode) &&
         one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}
