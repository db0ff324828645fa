/* The profile by function, line and instruction, in Callgrind's format, which KCachegrind and
 * callgrind_annotate read. Handlers and tasks are roots: nothing is charged for calling them. */
#include "analysis/analysis.h"

#include "c2xx/command.h"
#include "c2xx/files.h"

#include <inttypes.h>

/* A name runs to the end of its line. The number in front keeps one like "(1)" from being taken
 * for a reference to an earlier name. */
static void append_name(GString *out, const char *key, GHashTable *numbers, const char *name) {
  name = name ? name : "???";
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
  if (number) {
    g_string_append_printf(out, "%s=(%u)\n", key, number);
    return;
  }
  number = g_hash_table_size(numbers) + 1;
  g_hash_table_insert(numbers, (char *)name, GUINT_TO_POINTER(number));
  g_autofree char *one_line = g_strdelimit(g_strdup(name), "\r\n", ' ');
  g_string_append_printf(out, "%s=(%u) %s\n", key, number, one_line);
}

struct writer {
  GString *out;
  GHashTable *files, *functions; /* the number of each name */
  const char *file;              /* of the last line of costs */
};

static void append_figures(GString *out, struct cost cost) {
  g_string_append_printf(out, " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", cost.cycles,
                         cost.instructions, cost.energy_fj / 1000);
}

/* Returns the line of a place in a function, after changing to its file. */
static unsigned go_to_line(struct writer *writer, const struct extent *function,
                           unsigned offset_words) {
  struct source_line line = extent_line(function, offset_words);
  if (line.file && g_strcmp0(line.file, writer->file) != 0) {
    append_name(writer->out, "fi", writer->files, line.file);
    writer->file = line.file;
  }
  return line.line;
}

static void append_arc(struct writer *writer, const struct arc *arc) {
  unsigned line = go_to_line(writer, arc->caller, extent_offset(arc->caller, arc->from));
  append_name(writer->out, "cfi", writer->files, arc->callee->file);
  append_name(writer->out, "cfn", writer->functions, arc->callee->name);
  g_string_append_printf(writer->out, "calls=%" PRIu64 " 0x%04x %u\n0x%04x %u", arc->calls,
                         arc->callee->address, extent_line(arc->callee, 0).line, arc->from, line);
  append_figures(writer->out, arc->inclusive);
}

static void append_function(struct writer *writer, const struct extent *function,
                            const struct cost *costs) {
  g_string_append_c(writer->out, '\n');
  append_name(writer->out, "fl", writer->files, function->file);
  append_name(writer->out, "fn", writer->functions, function->name);
  writer->file = function->file;
  for (unsigned i = 0; i < (function->section ? function->size_words : ISA_SPACE_WORDS); i++)
    if (costs[i].cycles || costs[i].instructions) {
      unsigned line = go_to_line(writer, function, i);
      g_string_append_printf(writer->out, "0x%04x %u", extent_address(function, i), line);
      append_figures(writer->out, costs[i]);
    }
}

static int compare_arcs(const void *left, const void *right) {
  const struct arc *a = left, *b = right;
  if (a->caller != b->caller)
    return (int)a->caller->index - (int)b->caller->index;
  return a->from != b->from ? a->from - b->from : (int)a->callee->index - (int)b->callee->index;
}

static void append_header(GString *out, const struct costs *costs) {
  g_autofree char *image =
      g_strdelimit(g_strdup(costs->machine->program->image->name), "\r\n", ' ');
  g_string_append_printf(
      out,
      "# callgrind format\nversion: 1\ncreator: c2xx-sim %s\ncmd: %s\n"
      "desc: CPU load: %.2f%%\ndesc: Worst interrupt latency: %" PRIu64 " cycles\n"
      "positions: instr line\n"
      "event: Energy_pJ : Energy in picojoules, from assumed figures\n"
      "events: Cycles Instructions Energy_pJ\nsummary:",
      command_version(), image, 100 * costs_cpu_load(costs), costs_worst_latency_cycles(costs));
  append_figures(out, costs_total(costs));
}

bool callgrind_write(const char *path, const struct costs *costs) {
  const struct program *program = costs->machine->program;
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GList) arcs = g_list_sort(g_hash_table_get_keys(costs->arcs), compare_arcs);
  struct writer writer = {.out = out, .files = files, .functions = functions};
  append_header(out, costs);
  const GList *next = arcs;
  for (unsigned i = 0; i < program->functions->len; i++) {
    if (costs->by_address[i])
      append_function(&writer, program_function(program, i), costs->by_address[i]);
    for (; next && ((const struct arc *)next->data)->caller->index == i; next = next->next)
      append_arc(&writer, next->data);
  }
  return file_write(costs->machine->diag, path, out->str, out->len);
}
