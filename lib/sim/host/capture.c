#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for fopencookie */

#include "host/capture.h"

static ssize_t append(void *cookie, const char *bytes, size_t size_bytes) {
  g_string_append_len(((struct capture *)cookie)->text, bytes, (gssize)size_bytes);
  return (ssize_t)size_bytes;
}

void capture_open(struct capture *capture) {
  *capture = (struct capture){fopencookie(capture, "w", (cookie_io_functions_t){.write = append}),
                              g_string_new(NULL), g_string_new(NULL)};
}

void capture_close(struct capture *capture) {
  fclose(capture->stream);
  g_string_free(capture->text, true);
  g_string_free(capture->taken, true);
}

const GString *capture_take(struct capture *capture) {
  fflush(capture->stream);
  GString *emptied = g_string_truncate(capture->taken, 0);
  capture->taken = capture->text;
  capture->text = emptied;
  return capture->taken;
}
