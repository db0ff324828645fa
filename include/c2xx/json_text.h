/* JSON as our files hold it. */
#ifndef C2XX_JSON_TEXT_H
#define C2XX_JSON_TEXT_H

#include <glib.h>
#include <jansson.h>

/* A string from bytes in any code page: those that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *bytes);

/* Appends `root` and a newline. `flags` are those of json_dumps. */
void json_text_append(GString *out, const json_t *root, size_t flags);

#endif
