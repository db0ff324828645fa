/* TI's debug directives under -g, our .debug for what they cannot say, and the source as comments.
 */
#include "c2xx/files.h"
#include "write.h"

#include <string.h>

static void write_symbol(struct writer *w, const char *name, const char *value, const char *type) {
  g_string_append_printf(w->out, "\t.sym\t%s,%s,%s\n", name, value, type);
}

/* `type` may be NULL. */
static void write_place(struct writer *w, const char *meaning, const char *name, const char *value,
                        const char *type) {
  g_string_append(w->out, "\t.debug\t");
  write_quoted(w->out, meaning);
  g_string_append_printf(w->out, ",%s,%s%s%s\n", name, value, type ? "," : "", type ? type : "");
}

void write_debug_symbol(struct writer *w, const struct symbol *symbol) {
  if (symbol->debug_offset)
    write_place(
        w, arena_printf(w->module->arena, "part %s %u", symbol->debug_offset, symbol->size_words),
        symbol->debug_name, symbol->name, symbol->debug_type);
  else if (symbol->debug_name)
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

static void write_scope(struct writer *w, const char *name, const char *scope) {
  if (scope && *scope)
    write_place(w, scope, name, "0", NULL);
}

struct place {
  const char *kind, *value; /* NULL if it has none */
};

/* From AR1 at the function's entry. A handler's frame lies above what it has saved. */
static struct place stack_place(const struct function *fn, const struct variable *variable) {
  enum { FRAME_POINTER_OFFSET = 2 };
  if (fn->is_handler || fn->is_reset || (!variable->is_argument && !variable->is_in_frame))
    return (struct place){0};
  int offset = frame_offset(fn, variable) + (fn->has_fixed_frame ? FRAME_POINTER_OFFSET : 0);
  return (struct place){"stack", arena_printf(fn->arena, "%d", offset)};
}

static struct place entry_place(const struct function *fn, const struct debug_variable *variable) {
  const struct variable *parameter = variable->parameter;
  if (!parameter)
    return (struct place){variable->constant ? "constant" : NULL, variable->constant};
  if (parameter == fn->in_accumulator)
    return (struct place){"acc", "0"};
  if (parameter->reg != NO_REGISTER)
    return (struct place){"ar", arena_printf(fn->arena, "%d", parameter->reg)};
  if (!parameter->is_argument)
    return (struct place){0};
  if (!parameter->is_static)
    return stack_place(fn, parameter);
  return (struct place){"memory", arena_printf(fn->arena, "%s+%d", fn->static_frame->name,
                                               (int)fn->argument_words + parameter->position)};
}

static void write_optimized_variable(struct writer *w, const struct function *fn,
                                     const struct debug_variable *variable) {
  struct place entry = entry_place(fn, variable);
  struct place object = variable->object ? stack_place(fn, variable->object)
                        : variable->static_object
                            ? (struct place){"memory", variable->static_object->name}
                            : (struct place){0};
  if (entry.kind)
    write_place(w,
                arena_printf(fn->arena, "entry %s%s", entry.kind, variable->is_kept ? " kept" : ""),
                variable->name, entry.value, variable->type);
  if (object.kind)
    write_place(w, object.kind, variable->name, object.value, variable->type);
  if (!entry.kind && !object.kind)
    write_place(w, "none", variable->name, "0", variable->type);
  write_scope(w, variable->name, variable->scope);
}

void write_debug_variables(struct writer *w, const struct function *fn) {
  if (!has_lines(fn))
    return;
  if (fn->optimizes)
    write_place(w, "optimized", fn->symbol->name, "0", NULL);
  if (fn->optimizes ? fn->returns_result : fn->returns_long_long)
    write_place(w, fn->optimizes ? "result acc" : "result none", fn->symbol->name, "0", NULL);
  for (unsigned i = 0; i < fn->debug_variables->len; i++)
    write_optimized_variable(w, fn, &g_array_index(fn->debug_variables, struct debug_variable, i));
  FOR_EACH (struct variable, variable, fn->variables) {
    if (!variable->debug_name)
      continue;
    write_symbol(w, variable->debug_name, arena_printf(fn->arena, "%d", frame_offset(fn, variable)),
                 variable->debug_type);
    write_scope(w, variable->debug_name, variable->debug_scope);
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

static bool lies_within(const struct inlined_call *inner, const struct inlined_call *outer) {
  while (inner && inner != outer)
    inner = inner->site.inlined;
  return inner != NULL;
}

/* The call, after those around it that the code before was not in. */
static void write_inlined_call(struct writer *w, const struct function *fn,
                               const struct inlined_call *call) {
  if (!call) {
    write_place(w, "inlined 0", fn->symbol->name, "$", NULL);
    return;
  }
  if (call->site.inlined && !lies_within(w->line.inlined, call->site.inlined))
    write_inlined_call(w, fn, call->site.inlined);
  write_place(
      w, arena_printf(fn->arena, "inlined %u %u %s", call->depth, call->site.line, call->site.file),
      arena_printf(fn->arena, "_%s", call->callee), "$", NULL);
}

void write_line(struct writer *w, const struct function *fn, struct source_line line) {
  if (line.line && line.inlined != w->line.inlined && has_lines(fn)) {
    write_inlined_call(w, fn, line.inlined);
    w->line = (struct source_line){0};
  }
  bool is_new = line.line != w->line.line || line.file != w->line.file;
  if (!line.line || (!is_new && (w->line.is_in_body || !line.is_in_body)))
    return;
  w->line = line;
  if (is_new && w->module->options->interleave_source)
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
