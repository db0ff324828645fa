/* Splitting a function's section, so that placement can move a part of it.
 *
 *     _f:  LAR   AR2,#99        .text:_f      _f:  LAR   AR2,#99
 *     L1:  ADD   *+,AR2                            B     L1
 *          BANZ  L1,*-,AR3      .text:_f+0x1  L1:  ADD   *+,AR2
 *          RET                                     BANZ  L1,*-,AR3
 *                                                  B     L2
 *                               .text:_f+0x4  L2:  RET
 *
 * Every branch of this chip holds an absolute address, and so has a relocation. Only where control
 * falls through from one fragment into the next is a branch added, which changes no register. */
#include "split.h"

#include "emitter.h"
#include "layout/layout.h"
#include "sections.h"

static struct input_section *add_section(struct link *link, struct input_section *function,
                                         unsigned offset_words) {
  struct input_section *section = section_add(
      link, function->object, arena_printf(link->arena, "%s+0x%X", function->name, offset_words));
  section->is_kept = true;
  output_take(function->home, section);
  section->home = function->home;
  return section;
}

static void fill(struct link *link, const struct split *split, const struct fragment *fragment) {
  const struct input_section *whole = &split->whole;
  unsigned start = fragment->offset_words;
  fragment->section->relocations = arena_array(link->arena, sizeof(struct relocation));
  struct emitter emitter = emitter_start(fragment->section, KEEP_ARP);
  g_array_append_vals(emitter.words, whole->words + start, fragment->size_words);
  for (guint i = 0; i < whole->relocations->len; i++) {
    struct relocation relocation = *relocation_at(whole, i);
    relocation.offset_words -= start;
    if (relocation.offset_words < fragment->size_words)
      g_array_append_val(fragment->section->relocations, relocation);
  }
  if (fragment->falls_through) {
    emitter_indirect(&emitter, ISA_B, ISA_UPDATE_NONE, KEEP_ARP, 0);
    emitter_reference(&emitter, split_fragment(split, 0)->section, start + fragment->size_words);
  }
  emitter_finish(&emitter, link->arena);
}

void split_section(struct link *link, struct input_section *section, GArray *fragments) {
  struct split *split = ARENA_NEW(link->arena, struct split);
  *split = (struct split){*section, fragments};
  for (guint i = 0; i < fragments->len; i++) {
    struct fragment *fragment = &g_array_index(fragments, struct fragment, i);
    fragment->section = i ? add_section(link, section, fragment->offset_words) : section;
    fragment->section->split = split;
    fragment->section->offset_in_whole = fragment->offset_words;
    fill(link, split, fragment);
  }
}

void split_relocation(struct relocation *relocation) {
  struct position at = split_position((struct position){relocation->section, relocation->addend});
  relocation->section = (struct input_section *)at.section;
  relocation->addend = (int32_t)at.offset_words;
}

void split_undo(struct input_section *section) {
  const struct split *split = section->split;
  for (guint i = 1; i < split->fragments->len; i++)
    section_discard(split_fragment(split, i)->section);
  *section = split->whole;
}

struct position split_position(struct position in_whole) {
  const struct input_section *section = in_whole.section;
  const struct split *split = section && !section->offset_in_whole ? section->split : NULL;
  for (guint i = split ? split->fragments->len : 0; i-- > 0;) {
    const struct fragment *fragment = split_fragment(split, i);
    if (fragment->offset_words <= in_whole.offset_words)
      return (struct position){fragment->section, in_whole.offset_words - fragment->offset_words};
  }
  return in_whole;
}

struct position unsplit_position(struct position at) {
  if (!at.section->split)
    return at;
  return (struct position){split_fragment(at.section->split, 0)->section,
                           at.section->offset_in_whole + at.offset_words};
}
