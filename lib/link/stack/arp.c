/* C expects AR1 to be current after a call. Assembly that forgets this works only by luck. */
#include "hooks.h"

static bool has_c_name(const char *name) {
  return name[0] == '_' && !g_str_has_prefix(name, "___");
}

static void check_call(struct graph *graph, const struct call *call, GHashTable *reported) {
  const struct routine *callee = call->callee->routine;
  const struct object *object = callee->entry.section->object;
  const char *name = code_name(graph, callee->entry);
  if (object->is_compiled || object == graph->link->own_object || object_is_runtime(object) ||
      call->step->calls_through_pointer || !has_c_name(name))
    return;
  for (guint i = 0; i < call->callee->outcomes->len; i++) {
    unsigned arp = g_array_index(call->callee->outcomes, struct outcome, i).arp;
    if (arp == STACK_POINTER || !g_hash_table_add(reported, (void *)callee))
      continue;
    diag_warning(graph->link->diag, IN_FILE(object->name),
                 "%s %s with ARP = %u, but C code calls it and expects ARP = 1", name,
                 call->callee->outcomes->len > 1 ? "can return" : "returns", arp);
    diag_note(graph->link->diag, NOWHERE, "write MAR *,AR1 before its RET");
  }
}

void stacks_check_arp(struct graph *graph) {
  g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct walk, walk, graph->walks) {
    for (guint i = 0; i < walk->calls->len; i++) {
      const struct call *call = &g_array_index(walk->calls, struct call, i);
      if (call->step->at.section->object->is_compiled)
        check_call(graph, call, reported);
    }
  }
}
