/* Classifying the text of asm(). A line is a label from column 1, an instruction and a comment. */
#include "c2xx/inline_asm.h"

#include <glib.h>

/* Text with no label, and no instruction but these. */
#define ONLY(instructions) "\\A(?:(?:\\h+(?:" instructions "))?\\h*(?:;.*)?(?:\\n|\\z))*+\\z"

static bool matches(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

bool inline_asm_is_inert(const char *text) {
  return matches(ONLY("nop|idle|[de]int|[rs]xf|(?:setc|clrc)\\h+(?:intm|xf)"), text);
}

bool inline_asm_may_enable_interrupts(const char *text) {
  return !matches(ONLY("nop|dint|[rs](?:xf|sxm|ovm|tc|c)|setc\\h+\\w+|clrc\\h+(?:xf|sxm|ovm|tc|c)"),
                  text);
}

bool inline_asm_may_use_frame(const char *text) {
  return matches("\\*|\\bar[0-2]\\b", text);
}

bool inline_asm_reaches_variables(const char *text) {
  return matches("\\*0\\+", text);
}

bool inline_asm_defines_label(const char *text) {
  return matches("^[^\\s;*]", text);
}
