/* The first stage is kept as an object file, and linked here for wherever it has room. */
#include "loader.h"

#include "c2xx/command.h"

#include <string.h>

enum { SCSR2_MICROPROCESSOR = 1 << 2 };

bool stage_read(struct diagnostics *diag, struct stage *stage) {
  g_autofree char *path = command_data_path("board/first_stage.obj");
  struct coff_object *object = stage->object = coff_read(diag, NOWHERE, path);
  if (!object)
    return false;
  stage->start = coff_find_section(object, "start");
  stage->swapped = coff_find_section(object, "swapped");
  stage->body = coff_find_section(object, ".text");
  stage->variables = coff_find_section(object, ".bss");
  g_assert(stage->start && stage->swapped && stage->body && stage->variables);
  g_assert(stage_first_address(stage) + stage->body->size_words < PACKET_ADDRESS + PACKET_WORDS);
  return true;
}

unsigned stage_first_address(const struct stage *stage) {
  return PACKET_ADDRESS + stage->start->size_words + stage->swapped->size_words;
}

/* The only symbol that the stage leaves undefined is MEMORY_MAP. */
void stage_move(struct stage *stage, unsigned address, unsigned variables_address) {
  stage->start->run_address = PACKET_ADDRESS;
  stage->swapped->run_address = PACKET_ADDRESS + stage->start->size_words;
  stage->body->run_address = address;
  stage->variables->run_address = variables_address;
  unsigned memory_map = stage->maps_external_memory ? SCSR2_MICROPROCESSOR : 0;
  FOR_EACH (struct coff_section, section, stage->object->sections) {
    for (unsigned i = 0; i < section->relocations->len; i++) {
      const struct coff_relocation *use =
          &g_array_index(section->relocations, struct coff_relocation, i);
      coff_relocate(use->type, section->words + use->offset_words,
                    (use->section ? use->section->run_address : memory_map) + use->addend);
    }
  }
}

void stage_make_packet(const struct stage *stage, uint16_t words[PACKET_WORDS]) {
  memset(words, 0, PACKET_WORDS * sizeof *words);
  const struct coff_section *sections[] = {stage->start, stage->swapped, stage->body};
  for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
    for (unsigned k = 0; k < sections[i]->size_words; k++) {
      uint16_t word = sections[i]->words[k];
      *words++ = sections[i] == stage->swapped ? GUINT16_SWAP_LE_BE(word) : word;
    }
}
