/* Messages to the debug adapter. A line that starts with a brace gets its header, and any other is
 * sent as it is. The program is launched first, so that no input can name a file to write. */
#include "fuzz.h"

#include "c2xx/sim.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void append_line(GString *messages, const char *line, size_t size_bytes) {
  if (*line == '{')
    g_string_append_printf(messages, "Content-Length: %zu\r\n\r\n", size_bytes);
  g_string_append_len(messages, line, (gssize)size_bytes);
}

static GBytes *messages_of(GBytes *input) {
  static const char launch[] =
      "{\"type\": \"request\", \"command\": \"launch\", \"arguments\": {\"stopOnEntry\": true}}";
  GString *messages = g_string_new(NULL);
  append_line(messages, launch, strlen(launch));
  size_t left_bytes;
  for (const char *line = g_bytes_get_data(input, &left_bytes); left_bytes;) {
    const char *end = memchr(line, '\n', left_bytes);
    size_t size_bytes = end ? (size_t)(end - line) + 1 : left_bytes;
    append_line(messages, line, size_bytes);
    line += size_bytes;
    left_bytes -= size_bytes;
  }
  return g_string_free_to_bytes(messages);
}

bool fuzz(struct diagnostics *diag, GBytes *input) {
  (void)diag; /* refusals are messages too */
  g_autoptr(GBytes) messages = messages_of(input);
  fuzz_store("input.dap", messages);
  close(STDIN_FILENO);
  g_assert(open("input.dap", O_RDONLY) == STDIN_FILENO);
  return !sim_command((char *[]){"c2xx-sim", "--dap", "--max-cycles=2000", "made/debug.out", NULL});
}
