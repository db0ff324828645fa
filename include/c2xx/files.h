/* Reading inputs as people save and name them, and writing outputs whole or not at all. */
#ifndef C2XX_FILES_H
#define C2XX_FILES_H

#include "c2xx/diag.h"

/* No input may be larger. */
enum { FILE_MAX_BYTES = 64 << 20 };

/* Each reader reports a failure at `wanted_at` and returns NULL. The caller frees the result. */
GBytes *file_read(struct diagnostics *diag, struct location wanted_at, const char *path);

/* A text file, NUL-terminated: without byte-order mark and final Ctrl-Z, and with every line
 * ending in "\n". Other bytes are left as they are, so comments may be in any code page. */
char *file_read_text(struct diagnostics *diag, struct location wanted_at, const char *path);
/* The same, for contents that have been read already. */
char *file_text_of(struct diagnostics *diag, struct location wanted_at, const char *path,
                   GBytes *bytes);

/* Replaces `path` in one step, so that a failure leaves the old file. "-" is standard output. */
bool file_write(struct diagnostics *diag, const char *path, const void *data, size_t size_bytes);

/* The existing file or folder that `name` means, seen from `folder` (NULL: the current one), or
 * NULL. `name` may have backslashes and the wrong letter case. The caller frees the result. */
char *file_find(const char *folder, const char *name);

/* Whether `name` starts with a drive letter, and so is a place on another machine. */
bool file_name_has_drive(const char *name);

/* As file_find, but a name with a drive letter means the longest end of it that exists. */
char *file_find_moved(const char *folder, const char *name);

/* A name from a DOS command line as a path, for a file that need not exist yet: `extension` is
 * added if it has none, and as much of it as exists is spelled as on disk. The caller frees it. */
char *file_dos_path(const char *name, const char *extension);

/* The last part of a name written with either kind of slash, and its extension (".obj", or "").
 * Both point into `name`. */
const char *file_base_name(const char *name);
const char *file_extension(const char *name);

/* The folders in an environment variable of TI's tools, such as A_DIR, which has ';' between them.
 * The caller frees the list. */
char **file_folders_in_variable(const char *variable);

/* `path` with `extension` (".obj") in place of its own, if it has one. The caller frees it. */
char *file_with_extension(const char *path, const char *extension);

/* Whether both paths lead to one existing, regular file. */
bool file_is_same(const char *path, const char *other_path);

#endif
