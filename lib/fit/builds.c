/* Trial builds, each in a process of its own.
 *
 * Threads would not do, as LLVM's options belong to the process and some passes switch them. A
 * child also has its own copy of the unoptimized program, and need free nothing. */
#include "fitter.h"

#include <errno.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a child sends. The bounds of the deadlines and the object follow. */
struct outcome {
  bool is_compiled, has_messages, is_linked, overflows;
  unsigned program_words;
};

struct child {
  pid_t id;
  int pipe;
};

struct build *build_new(const struct fitter *fitter, enum variant least) {
  struct build *build = ARENA_NEW(fitter->arena, struct build);
  build->result.choice = variant_choice_new(fitter->arena, least);
  build->trial.bound_cycles = ARENA_ARRAY(fitter->arena, uint64_t, fitter->deadlines->len + 1);
  return build;
}

/* The link of the build, without its reports. */
static struct link_request request_for(const struct fitter *fitter, const struct build *build) {
  struct link_request request = *fitter->request->link;
  struct place_options *placement =
      arena_copy(fitter->arena, request.placement, sizeof *request.placement);
  placement->reports = placement->timing_reports = NULL;
  placement->model_path = NULL;
  placement->mode = build->result.drops_placement ? PLACE_OFF : placement->mode;
  request.placement = placement;
  request.map_path = NULL;
  request.whole_program = build->result.object;
  return request;
}

const struct assessment *build_assess(const struct fitter *fitter, const struct build *build,
                                      bool places) {
  struct link_request request = request_for(fitter, build);
  return build->is_compiled ? link_assess(&request, places, fitter->arena) : NULL;
}

static struct outcome compile_and_link(const struct fitter *fitter, struct build *build) {
  const struct fit_request *request = fitter->request;
  struct diagnostics diag = {.stream = fopen("/dev/null", "w")};
  if (!build->result.object)
    build->result.object = request->compile(request->context, &build->result.choice, &diag);
  struct outcome outcome = {.is_compiled = !diag.errors,
                            .has_messages =
                                build->result.has_messages || diag.errors || diag.warnings};
  struct link_request link = request_for(fitter, build);
  link.trial = &build->trial;
  outcome.is_linked = outcome.is_compiled && !build->needs_no_link && link_run(&link, &diag, NULL);
  outcome.overflows = build->trial.overflows;
  outcome.program_words = build->trial.program_words;
  return outcome;
}

static _Noreturn void be_child(const struct fitter *fitter, struct build *build, int pipe) {
  struct outcome outcome = compile_and_link(fitter, build);
  GBytes *object = build->result.object;
  FILE *out = fdopen(pipe, "w");
  fwrite(&outcome, sizeof outcome, 1, out);
  fwrite(build->trial.bound_cycles, sizeof(uint64_t), fitter->deadlines->len, out);
  if (object)
    fwrite(g_bytes_get_data(object, NULL), 1, g_bytes_get_size(object), out);
  _exit(fclose(out) ? EXIT_INTERNAL_ERROR : 0);
}

static struct child start(const struct fitter *fitter, struct build *build) {
  int ends[2];
  fflush(NULL);
  pid_t id = pipe(ends) ? -1 : fork();
  if (id < 0)
    internal_error("--fit cannot start a trial build: %s", g_strerror(errno));
  close(ends[id ? 1 : 0]);
  if (!id)
    be_child(fitter, build, ends[1]);
  return (struct child){id, ends[0]};
}

static GBytes *wait_for(struct child child) {
  g_autoptr(GIOChannel) channel = g_io_channel_unix_new(child.pipe);
  g_io_channel_set_encoding(channel, NULL, NULL);
  g_io_channel_set_close_on_unref(channel, TRUE);
  char *data = NULL;
  gsize size_bytes = 0;
  g_io_channel_read_to_end(channel, &data, &size_bytes, NULL);
  int status = 0;
  waitpid(child.id, &status, 0);
  if (status || size_bytes < sizeof(struct outcome))
    internal_error("a trial build of --fit did not finish");
  return g_bytes_new_take(data, size_bytes);
}

static void finish(const struct fitter *fitter, struct build *build, struct child child) {
  g_autoptr(GBytes) bytes = wait_for(child);
  const char *data = g_bytes_get_data(bytes, NULL);
  struct outcome outcome;
  size_t bounds_bytes = fitter->deadlines->len * sizeof(uint64_t);
  size_t head_bytes = sizeof outcome + bounds_bytes, size_bytes = g_bytes_get_size(bytes);
  memcpy(&outcome, data, sizeof outcome);
  memcpy(build->trial.bound_cycles, data + sizeof outcome, bounds_bytes);
  if (size_bytes > head_bytes)
    build->result.object =
        arena_own(fitter->arena, g_bytes_new_from_bytes(bytes, head_bytes, size_bytes - head_bytes),
                  (GDestroyNotify)g_bytes_unref);
  build->result.has_messages = outcome.has_messages;
  build->trial.overflows = outcome.overflows;
  build->trial.program_words = outcome.program_words;
  build->is_compiled = outcome.is_compiled;
  build->is_linked = outcome.is_linked;
  build->is_done = true;
}

void builds_make(const struct fitter *fitter, struct build *const *builds, unsigned count) {
  g_autofree struct child *children = g_new0(struct child, count);
  for (unsigned i = 0; i < count; i++)
    if (!builds[i]->is_done)
      children[i] = start(fitter, builds[i]);
  for (unsigned i = 0; i < count; i++)
    if (children[i].id)
      finish(fitter, builds[i], children[i]);
}
