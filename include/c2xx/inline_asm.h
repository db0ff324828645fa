/* What the compiler can tell from the text of asm(): lines of assembly, joined by newlines. Text
 * that it does not recognize is taken to do the worst. Comments count for nothing. */
#ifndef C2XX_INLINE_ASM_H
#define C2XX_INLINE_ASM_H

#include <glib.h>
#include <stdbool.h>

struct asm_summary {
  unsigned statements, nops; /* instructions and directives, and the NOPs among them */
  bool only_waits;           /* it is nothing but NOPs, perhaps repeated */
  /* It only masks interrupts, waits or drives XF, so values may stay in registers around it. */
  bool is_inert;
  bool may_enable_interrupts;
  bool may_use_frame;     /* it has an indirect operand or AR0 to AR2 */
  bool reaches_variables; /* it adds AR0 to an offset, as TI's code does to reach a variable */
  bool defines_label;     /* so it must not be duplicated */
  bool leaves_product_shift, leaves_saturation; /* PM or OVM is not 0 at its end */
};

struct asm_summary inline_asm_summarize(const char *text);

/* Adds to sets of strings, which own them, each name among the operands, and each label that is
 * not a macro's or a local one. Either set may be NULL. */
void inline_asm_collect_names(const char *text, GHashTable *operands, GHashTable *labels);
bool inline_asm_mentions(const char *text, const char *name);
/* `new_names` maps strings to strings. The caller frees the result. */
char *inline_asm_rename(const char *text, GHashTable *new_names);

#endif
