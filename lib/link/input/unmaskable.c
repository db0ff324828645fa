/* Which handlers may be entered while interrupts are masked: by NMI, TRAP or INTR.
 *
 * Their vectors lie behind those of the six levels. Each is followed through the assembly that it
 * leads to. Nothing has an address yet, so the table is known by its name or its first branch. */
#include "input.h"

#include "c2xx/isa.h"
#include "sections.h"

enum { FIRST_UNMASKABLE_WORD = (INTERRUPT_LEVELS + 1) * VECTOR_WORDS, TABLE_WORDS = 0x40 };

struct tracer {
  GHashTable *names;   /* the result */
  GHashTable *visited; /* of addresses in the words of sections */
  GArray *pending;     /* of struct relocation */
};

static void reach(struct tracer *tracer, const struct relocation *relocation) {
  struct relocation target = *relocation;
  if (target.symbol) {
    g_hash_table_add(tracer->names, (char *)target.symbol->name);
    target.section = target.symbol->section;
    target.addend += target.symbol->value;
  }
  if (target.section && target.section->words && !target.section->object->is_compiled)
    g_array_append_val(tracer->pending, target);
}

/* A computed branch may go wherever the file has an address of. */
static void reach_all(struct tracer *tracer, const struct object *object) {
  if (!g_hash_table_add(tracer->visited, (void *)object))
    return;
  FOR_EACH (struct input_section, section, object->sections) {
    for (guint i = 0; i < section->relocations->len; i++)
      reach(tracer, relocation_at(section, i));
  }
}

static void trace(struct tracer *tracer, const struct input_section *section, unsigned at) {
  while (at < section->size_words &&
         g_hash_table_add(tracer->visited, (void *)&section->words[at])) {
    struct isa_instruction instruction;
    unsigned words = isa_decode(section->words[at],
                                section->words[MIN(at + 1, section->size_words - 1)], &instruction);
    const struct relocation *relocation = words == 2 ? relocation_find(section, at + 1) : NULL;
    if (relocation)
      reach(tracer, relocation);
    if (words && (instruction.op == ISA_BACC || instruction.op == ISA_CALA))
      reach_all(tracer, section->object);
    if (words &&
        (instruction.op == ISA_B || instruction.op == ISA_BACC || instruction.op == ISA_RET))
      return;
    at += MAX(words, 1);
  }
}

static bool is_table(const struct link *link, const struct input_section *section) {
  const struct relocation *reset = relocation_find(section, 1);
  return section_is_vectors(section) ||
         (reset && link->entry && reset->symbol == link->entry && !section->object->is_compiled);
}

void unmaskable_find(const struct link *link, GHashTable *names) {
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct relocation));
  struct tracer tracer = {names, visited, pending};
  bool has_table = false;
  FOR_EACH (struct input_section, section, link->sections) {
    if (!is_table(link, section))
      continue;
    /* A table that does not start with the reset vector may start with any. */
    unsigned first = has_table || !relocation_find(section, 1) ? 0 : FIRST_UNMASKABLE_WORD;
    for (unsigned at = first; at < TABLE_WORDS; at += VECTOR_WORDS)
      trace(&tracer, section, at);
    has_table = true;
  }
  FOR_EACH (struct object, object, link->objects) {
    if (!has_table && !object->is_compiled)
      reach_all(&tracer, object);
  }
  for (guint i = 0; i < pending->len; i++) {
    struct relocation target = g_array_index(pending, struct relocation, i);
    trace(&tracer, target.section, (unsigned)target.addend);
  }
}
