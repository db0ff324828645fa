/* C expects AR1 to be current after a call. Assembly that forgets this is named, and the link fails
 * if its caller is seen to count on AR1. Code built with --legacy selects that again. */
#include "hooks.h"

#include "symbols.h"

static bool has_c_name(const char *name) {
  return name[0] == '_' && !g_str_has_prefix(name, "___");
}

/* Within compiled code, a call need not follow the convention. */
static bool needs_ar1(const struct graph *graph, const struct routine *routine,
                      const struct edge *edge) {
  if (edge->calls)
    return !edge->from->calls_through_pointer && edge->from->callees->len &&
           !((struct routine *)edge->from->callees->pdata[0])->entry.section->object->is_compiled;
  return edge->returns && symbol_find_defined(graph->link, code_name(graph, routine->entry));
}

/* Whether a path from the call uses ARP before it sets it. */
static bool counts_on_arp(const struct graph *graph, const struct routine *routine,
                          const struct step_of_code *call) {
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (const struct edge *edge = call->edges; edge; edge = edge->next)
    g_ptr_array_add(pending, edge->to);
  while (pending->len) {
    struct step_of_code *step = g_ptr_array_steal_index(pending, pending->len - 1);
    if (!step || !g_hash_table_add(seen, step))
      continue;
    if (isa_reads(&step->instruction) & ISA_RES_CURRENT_AR)
      return true;
    bool sets_arp = isa_writes(&step->instruction) & ISA_RES_ARP;
    for (const struct edge *edge = step->edges; edge && !sets_arp; edge = edge->next)
      if (needs_ar1(graph, routine, edge))
        return true;
      else if (!edge->calls)
        g_ptr_array_add(pending, edge->to);
  }
  return false;
}

/* Returns false if the caller goes on with the wrong ARP. */
static bool check_call(struct graph *graph, const struct routine *caller, const struct call *call,
                       GHashTable *reported) {
  const struct routine *callee = call->callee->routine;
  const struct object *object = callee->entry.section->object;
  const char *name = code_name(graph, callee->entry);
  if (object->is_compiled || object == graph->link->own_object || object_is_runtime(object) ||
      call->step->calls_through_pointer || !has_c_name(name))
    return true;
  const GArray *outcomes = call->callee->outcomes;
  unsigned arp = STACK_POINTER, wrong = 0;
  for (guint i = 0; i < outcomes->len; i++)
    if (g_array_index(outcomes, struct outcome, i).arp != STACK_POINTER && !wrong++)
      arp = g_array_index(outcomes, struct outcome, i).arp;
  bool is_misled = wrong && counts_on_arp(graph, caller, call->step);
  bool is_certain = wrong == outcomes->len, fails = is_misled && is_certain;
  if (wrong && (g_hash_table_add(reported, (void *)callee) || fails)) {
    (fails ? diag_error
           : diag_warning)(graph->link->diag, IN_FILE(object->name),
                           "%s %s with ARP = %u, but C code calls it and expects ARP = 1", name,
                           is_certain ? "returns" : "can return", arp);
    diag_note(graph->link->diag, NOWHERE, "write MAR *,AR1 before its RET%s",
              is_misled ? ", or compile its callers with --legacy" : "");
  }
  return !is_misled;
}

void stacks_check_arp(struct graph *graph) {
  g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct walk, walk, graph->walks) {
    for (guint i = 0; i < walk->calls->len && !graph->link->diag->errors; i++) {
      const struct call *call = &g_array_index(walk->calls, struct call, i);
      if (call->step->at.section->object->is_compiled &&
          !check_call(graph, walk->routine, call, reported))
        break;
    }
  }
}
