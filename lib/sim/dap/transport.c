/* Messages of the Debug Adapter Protocol: a header with their length, an empty line, and JSON. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */

#include "dap/dap.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define LENGTH_FIELD "Content-Length:"
#define HEADER_END "\r\n\r\n"

enum { MAX_HEADER_BYTES = 4096, MAX_MESSAGE_BYTES = 16 << 20 };

static void send_message(struct adapter *adapter, json_t *message, json_t *body) {
  json_object_set_new(message, "seq", json_integer(++adapter->sequence));
  if (body)
    json_object_set_new(message, "body", body);
  char *text = json_dumps(message, JSON_COMPACT);
  fprintf(adapter->output, LENGTH_FIELD " %zu" HEADER_END "%s", strlen(text), text);
  fflush(adapter->output);
  free(text);
  json_decref(message);
}

void transport_respond(struct adapter *adapter, const json_t *request, const char *error,
                       json_t *body) {
  json_t *message = json_pack("{ss si ss sb}", "type", "response", "request_seq",
                              integer_argument(request, "seq", 0), "command",
                              text_argument(request, "command"), "success", !error);
  if (error) {
    json_object_set_new(message, "message", json_text(error));
    json_decref(body);
    body = json_object();
  }
  send_message(adapter, message, body);
}

void transport_event(struct adapter *adapter, const char *name, json_t *body) {
  send_message(adapter, json_pack("{ss ss}", "type", "event", "event", name), body);
}

/* Returns whether there is more. */
static bool read_more(struct adapter *adapter, bool waits) {
  char bytes[BUFSIZ];
  int ready = poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, waits ? -1 : 0);
  ssize_t count = ready > 0 ? read(STDIN_FILENO, bytes, sizeof bytes) : ready;
  if (count > 0)
    g_string_append_len(adapter->input, bytes, count);
  else if (ready && (count == 0 || errno != EINTR))
    adapter->input_has_ended = true;
  return ready && !adapter->input_has_ended;
}

/* Whatever stands before the field is the rest of a message that was refused. */
static bool parse_length(const char *header, size_t header_bytes, uint64_t *length) {
  g_autofree char *text = g_strndup(header, header_bytes);
  char *field = g_strrstr(text, LENGTH_FIELD);
  if (!field)
    return false;
  field += strlen(LENGTH_FIELD);
  field[strcspn(field, "\r")] = '\0';
  return g_ascii_string_to_unsigned(g_strstrip(field), 10, 0, MAX_MESSAGE_BYTES, length, NULL);
}

static json_t *parse_request(struct adapter *adapter, const char *text, size_t size_bytes) {
  json_error_t error;
  json_t *message = json_loadb(text, size_bytes, 0, &error);
  if (g_str_equal(text_argument(message, "type"), "request"))
    return message;
  g_autofree char *reason = message ? g_strdup("the message is not a request")
                                    : g_strdup_printf("the message is not JSON: %s", error.text);
  transport_respond(adapter, message, reason, NULL);
  json_decref(message);
  return NULL;
}

/* Returns false if the input does not yet hold a whole message. */
static bool take_message(struct adapter *adapter, json_t **request) {
  GString *input = adapter->input;
  size_t searched_bytes = MIN(input->len, MAX_HEADER_BYTES);
  const char *end = memmem(input->str, searched_bytes, HEADER_END, strlen(HEADER_END));
  size_t header_bytes = end ? end - input->str + strlen(HEADER_END) : searched_bytes / 2;
  uint64_t length = 0;
  if (!end && searched_bytes < MAX_HEADER_BYTES)
    return false;
  if (!end || !parse_length(input->str, header_bytes, &length))
    transport_respond(adapter, NULL, "expected a header with a Content-Length of at most 16 MiB",
                      NULL);
  else if (input->len < header_bytes + length)
    return false;
  else
    *request = parse_request(adapter, input->str + header_bytes, length);
  g_string_erase(input, 0, (gssize)(header_bytes + length));
  return true;
}

json_t *transport_receive(struct adapter *adapter, bool waits) {
  json_t *request = NULL;
  while (!request && (take_message(adapter, &request) || read_more(adapter, waits)))
    ;
  return request;
}
