/* TI's debug directives under -g, and the source as comments. */
#include "c2xx/files.h"
#include "write.h"

#include <string.h>

static void write_symbol(struct writer *w, const char *name, const char *value, const char *type) {
  g_string_append_printf(w->out, "\t.sym\t%s,%s,%s\n", name, value, type);
}

void write_debug_symbol(struct writer *w, const struct symbol *symbol) {
  if (symbol->debug_name)
    write_symbol(w, symbol->debug_name, symbol->name, symbol->debug_type);
}

static bool has_lines(const struct function *fn) {
  return fn->has_debug_info && fn->line.file;
}

void write_debug_start(struct writer *w, const struct function *fn) {
  w->line = (struct source_line){0};
  if (!has_lines(fn))
    return;
  if (g_strcmp0(w->debug_file, fn->line.file) != 0) {
    g_string_append(w->out, "\t.file\t");
    write_quoted(w->out, w->debug_file = fn->line.file);
    g_string_append_c(w->out, '\n');
  }
  write_debug_symbol(w, fn->symbol);
  g_string_append_printf(w->out, "\t.func\t%u\n", fn->line.line);
}

void write_debug_variables(struct writer *w, const struct function *fn) {
  FOR_EACH (struct variable, variable, fn->variables) {
    if (variable->debug_name && has_lines(fn))
      write_symbol(w, variable->debug_name,
                   arena_printf(fn->arena, "%d", frame_offset(fn, variable)), variable->debug_type);
  }
}

void write_debug_end(struct writer *w, const struct function *fn) {
  unsigned last = fn->line.line;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, has_lines(fn) ? block->first : NULL)
      last = insn->line.file == fn->line.file ? MAX(last, insn->line.line) : last;
  }
  if (has_lines(fn))
    g_string_append_printf(w->out, "\t.endfunc\t%u,0,%u\n", last, fn->local_words + 1);
}

static void write_source(struct writer *w, struct source_line line) {
  char **lines = g_hash_table_lookup(w->sources, line.file);
  if (!lines) {
    /* A file that has gone since it was compiled costs only the comments. */
    g_autofree char *text = g_file_test(line.file, G_FILE_TEST_IS_REGULAR)
                                ? file_read_text(w->module->diag, NOWHERE, line.file)
                                : NULL;
    lines = g_strsplit(text ? text : "", "\n", -1);
    g_hash_table_insert(w->sources, (char *)line.file, lines);
  }
  if (line.line <= g_strv_length(lines))
    g_string_append_printf(w->out, "; %4u | %s\n", line.line, lines[line.line - 1]);
}

void write_line(struct writer *w, const struct function *fn, struct source_line line) {
  if (!line.line || (line.line == w->line.line && line.file == w->line.file))
    return;
  w->line = line;
  if (w->module->options->interleave_source)
    write_source(w, line);
  if (!has_lines(fn))
    return;
  if (line.file == fn->line.file && line.line >= fn->line.line) {
    g_string_append_printf(w->out, "\t.line\t%u\n", line.line - fn->line.line + 1);
  } else {
    g_string_append_printf(w->out, "\t.line\t%u,", line.line);
    write_quoted(w->out, line.file);
    g_string_append_c(w->out, '\n');
  }
}
