/* Threads and their frames. A thread is a task, and its id counts from 1. */
#include "dap/dap.h"

#include "c2xx/files.h"

static const GPtrArray *tasks_of(const struct adapter *a) {
  return a->debugger->session->calls->tasks;
}

int stack_running_thread(const struct adapter *adapter) {
  unsigned index = 0;
  g_ptr_array_find((GPtrArray *)tasks_of(adapter), adapter->debugger->session->calls->task, &index);
  return (int)index + 1;
}

bool stack_select_thread(struct adapter *adapter, int thread) {
  const GPtrArray *tasks = tasks_of(adapter);
  const struct task *task =
      thread >= 1 && (unsigned)thread <= tasks->len ? tasks->pdata[thread - 1] : NULL;
  if (task && task->frames->len)
    frames_look_at(adapter->debugger, task);
  else
    adapter_fail(adapter, "there is no thread %d", thread);
  return !adapter->error;
}

bool stack_select_frame(struct adapter *adapter, int frame) {
  if (frame >= THREAD_FRAMES && stack_select_thread(adapter, frame / THREAD_FRAMES) &&
      (unsigned)(frame % THREAD_FRAMES) < adapter->debugger->views->len)
    frames_select(adapter->debugger, frame % THREAD_FRAMES);
  else
    adapter_fail(adapter, "there is no frame %d", frame);
  return !adapter->error;
}

void stack_add_location(const struct adapter *adapter, json_t *object, const char *source_key,
                        struct source_line line) {
  if (!line.file)
    return;
  g_autofree char *found = source_find_file(adapter->debugger, line.file);
  g_autofree char *path = g_canonicalize_filename(found ? found : line.file, NULL);
  json_object_set_new(
      object, source_key,
      json_pack("{so so}", "name", json_text(file_base_name(line.file)), "path", json_text(path)));
  json_object_set_new(object, "line",
                      json_integer((json_int_t)line.line - 1 + adapter->first_line));
}

/* The first task begins at reset, but its user knows it as main. */
json_t *handle_threads(struct adapter *adapter, const json_t *arguments) {
  const GPtrArray *tasks = tasks_of(adapter);
  json_t *threads = json_array();
  (void)arguments;
  for (unsigned i = 0; i < tasks->len; i++) {
    const struct task *task = tasks->pdata[i];
    if (!task->frames->len)
      continue;
    const char *name = i ? task_frame(task, task->frames->len - 1)->function->name : "main";
    json_array_append_new(threads, json_pack("{si so}", "id", i + 1, "name", json_text(name)));
  }
  return json_pack("{so}", "threads", threads);
}

static json_t *frame_entry(struct adapter *a, const struct view *view, int id) {
  const char *remark = view->inlined_depth     ? " [inlined]"
                       : view->was_interrupted ? " [interrupted]"
                                               : "";
  json_t *frame =
      json_pack("{si so si si so}", "id", id, "name",
                json_text(arena_printf(a->stop_arena, "%s%s", view->name, remark)), "line", 0,
                "column", view->line.file ? 1 : 0, "instructionPointerReference",
                memory_reference(SPACE_DATA, view->resumes_at));
  stack_add_location(a, frame, "source", view->line);
  return frame;
}

json_t *handle_stack_trace(struct adapter *adapter, const json_t *arguments) {
  int thread = integer_argument(arguments, "threadId", 0);
  if (!stack_select_thread(adapter, thread))
    return NULL;
  const GArray *views = adapter->debugger->views;
  unsigned first = MAX(integer_argument(arguments, "startFrame", 0), 0);
  unsigned levels = MAX(integer_argument(arguments, "levels", 0), 0);
  unsigned total = MIN(views->len, THREAD_FRAMES);
  json_t *frames = json_array();
  for (unsigned i = first; i < total && (!levels || i - first < levels); i++)
    json_array_append_new(frames, frame_entry(adapter, &g_array_index(views, struct view, i),
                                              thread * THREAD_FRAMES + (int)i));
  return json_pack("{so si}", "stackFrames", frames, "totalFrames", total);
}
