/* The check of the loop bounds that the program states, on which its worst-case timing rests. */
#include "analysis/analysis.h"

#include "c2xx/loop_bounds.h"

#include <jansson.h>

struct stated_loop {
  uint64_t most;
  GHashTable *counts; /* by the serial of the frame that runs it; NULL for a repeat */
};

struct loop_check {
  struct calls *calls;
  GHashTable *starts, *entries; /* by address: arrays of struct stated_loop */
  bool is_watched[ISA_SPACE_WORDS];
};

static void watch(struct loop_check *check, GHashTable *table, const json_t *address_json,
                  struct stated_loop *loop) {
  uint16_t address = json_integer_value(address_json);
  GPtrArray *loops = g_hash_table_lookup(table, GUINT_TO_POINTER(address));
  if (!loops)
    g_hash_table_insert(table, GUINT_TO_POINTER(address),
                        loops = arena_ptr_array(check->calls->arena));
  g_ptr_array_add(loops, loop);
  check->is_watched[address] = true;
}

static void count_start(struct machine *m, const struct step *step, struct stated_loop *loop,
                        void *frame) {
  size_t count = step->operand + 1U;
  if (loop->counts) {
    count = GPOINTER_TO_SIZE(g_hash_table_lookup(loop->counts, frame)) + 1;
    g_hash_table_insert(loop->counts, frame, GSIZE_TO_POINTER(count));
  }
  if (count > loop->most)
    machine_fault(
        m, "the loop at 0x%04x starts iteration %zu, which is more than its stated bound allows",
        step->pc, count);
}

/* Calls that have ended leave their counts behind; to forget a running one only misses a fault. */
static void forget_old_counts(const struct stated_loop *loop) {
  enum { MAX_COUNTS = 4096 };
  if (loop->counts && g_hash_table_size(loop->counts) > MAX_COUNTS)
    g_hash_table_remove_all(loop->counts);
}

static void observe(void *context, const struct step *step) {
  struct loop_check *check = context;
  if (step->kind != STEP_INSTRUCTION || step->pass || !check->is_watched[step->pc])
    return;
  void *frame = GSIZE_TO_POINTER(task_frame(check->calls->task, 0)->serial);
  const GPtrArray *started = g_hash_table_lookup(check->starts, GUINT_TO_POINTER(step->pc));
  const GPtrArray *entered = g_hash_table_lookup(check->entries, GUINT_TO_POINTER(step->pc));
  for (guint i = 0; started && i < started->len; i++) {
    forget_old_counts(started->pdata[i]);
    count_start(check->calls->machine, step, started->pdata[i], frame);
  }
  /* A call that leads into the loop has just made a frame. */
  if (entered && step->taken && step->instruction->stack_effect > 0)
    frame = GSIZE_TO_POINTER(task_frame(check->calls->task, 1)->serial);
  for (guint i = 0; entered && i < entered->len; i++)
    g_hash_table_remove(((struct stated_loop *)entered->pdata[i])->counts, frame);
}

void loop_bounds_check_new(struct calls *calls) {
  struct machine *m = calls->machine;
  const struct coff_blob *blob =
      coff_get_blob(m->diag, m->program->image, LOOP_BOUNDS_BLOB, LOOP_BOUNDS_VERSION);
  json_auto_t *list = blob ? json_loadb(blob->data, blob->size_bytes, 0, NULL) : NULL;
  if (!json_array_size(list))
    return;
  struct loop_check *check = ARENA_NEW(calls->arena, struct loop_check);
  check->calls = calls;
  check->starts = arena_table(calls->arena, NULL, NULL);
  check->entries = arena_table(calls->arena, NULL, NULL);
  size_t index, entry_index;
  json_t *item, *entry;
  json_array_foreach (list, index, item) {
    const json_t *entries = json_object_get(item, "entries");
    struct stated_loop *loop = ARENA_NEW(calls->arena, struct stated_loop);
    loop->most = json_integer_value(json_object_get(item, "most"));
    loop->counts = entries ? arena_table(calls->arena, NULL, NULL) : NULL;
    watch(check, check->starts, json_object_get(item, "address"), loop);
    json_array_foreach (entries, entry_index, entry)
      watch(check, check->entries, entry, loop);
  }
  machine_observe(m, observe, check);
}
