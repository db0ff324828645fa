/* What the compiler can tell from the text of asm(): lines of assembly, joined by newlines. Text
 * that it does not recognize is taken to do the worst. */
#ifndef C2XX_INLINE_ASM_H
#define C2XX_INLINE_ASM_H

#include <stdbool.h>

/* It only masks interrupts, waits or drives XF, so values may stay in registers around it. */
bool inline_asm_is_inert(const char *text);
bool inline_asm_may_enable_interrupts(const char *text);
/* It uses an indirect operand or AR0 to AR2, and so may count on TI's frame. */
bool inline_asm_may_use_frame(const char *text);
/* It adds AR0 to an offset, as TI's code does to reach a variable. */
bool inline_asm_reaches_variables(const char *text);
/* Such text must not be duplicated. */
bool inline_asm_defines_label(const char *text);

#endif
