/* The commands c2xx-ar and dspar: KEY ARCHIVE [FILE...].
 *
 * The archive is read whole, changed in memory and written in one step, so a failure leaves it as
 * it was. dspar differs only in the habits of DOS: default extensions, and names in any letter
 * case. */
#include "c2xx/coff.h"
#include "c2xx/command.h"
#include "c2xx/files.h"

#include <stdlib.h>
#include <string.h>

#define KEYS_HELP                                                                                  \
  "KEY is one of these letters, with any modifiers, and may start with '-':\n"                     \
  "  r  Replace the members of these names, or add them; make the archive if need be\n"            \
  "  a  Add the files at the end, even if members have their names\n"                              \
  "  d  Delete the members\n"                                                                      \
  "  t  List the members, or all\n"                                                                \
  "  x  Extract the members, or all, into the current folder\n"                                    \
  "Modifiers:\n"                                                                                   \
  "  v  Say what is done; with t, show sizes\n"                                                    \
  "  s  With t, show the global symbols of each member (the index is always written)\n"            \
  "  c, q, u  Accepted, for the makefiles of other archivers\n"                                    \
  "Options: --help, --version\n\n"

struct archiver {
  struct diagnostics diag;
  struct coff_archive *archive;
  GHashTable *written; /* the members that this command has added or replaced */
  bool is_ti, is_verbose, shows_symbols;
};

static bool has_name(const struct archiver *archiver, const struct coff_member *member,
                     const char *path) {
  g_autofree char *name = g_path_get_basename(path);
  return !(archiver->is_ti ? g_ascii_strcasecmp : strcmp)(member->name, name);
}

/* Files of one name from several folders become several members, which they replace in order. */
static struct coff_member *find_member(const struct archiver *archiver, const char *path) {
  FOR_EACH (struct coff_member, member, archiver->archive->members)
    if (has_name(archiver, member, path) && !g_hash_table_contains(archiver->written, member))
      return member;
  return NULL;
}

static void say(const struct archiver *archiver, const char *verb,
                const struct coff_member *member) {
  if (archiver->is_verbose)
    printf("%s %s\n", verb, member->name);
}

static void add_file(struct archiver *archiver, const char *path, struct coff_member *old) {
  g_autoptr(GBytes) data = file_read(&archiver->diag, NOWHERE, path);
  g_autofree char *name = g_path_get_basename(path);
  if (data && strchr(name, '\n'))
    diag_error(&archiver->diag, IN_FILE(path), "a member's name cannot hold a line break");
  if (archiver->diag.errors)
    return;
  struct coff_member *member = coff_archive_add(archiver->archive, name, data);
  say(archiver, old ? "replaced" : "added", member);
  if (old) {
    *old = *member;
    g_ptr_array_remove(archiver->archive->members, member);
  }
  g_hash_table_add(archiver->written, old ? old : member);
}

/* With a member left over, the command may have replaced the wrong one of its name. */
static void check_replacements(struct archiver *archiver) {
  FOR_EACH (struct coff_member, member, archiver->archive->members) {
    if (g_hash_table_contains(archiver->written, member) && find_member(archiver, member->name)) {
      diag_error(&archiver->diag, IN_FILE(archiver->archive->name),
                 "several members are named '%s'; name all of their files, in their order",
                 member->name);
      return;
    }
  }
}

static void delete_member(struct archiver *archiver, struct coff_member *member) {
  say(archiver, "deleted", member);
  g_ptr_array_remove(archiver->archive->members, member);
}

static void list_symbols(struct archiver *archiver, const struct coff_member *member) {
  g_autoptr(GPtrArray) names = coff_member_definitions(&archiver->diag, archiver->archive, member);
  for (unsigned i = 0; names && i < names->len; i++)
    printf("  %s\n", (const char *)names->pdata[i]);
}

static void list_member(struct archiver *archiver, struct coff_member *member) {
  if (archiver->is_verbose)
    printf("%8zu ", g_bytes_get_size(member->data));
  printf("%s\n", member->name);
  if (archiver->shows_symbols)
    list_symbols(archiver, member);
}

static void extract_member(struct archiver *archiver, struct coff_member *member) {
  if (!*member->name || strpbrk(member->name, "/\\")) {
    diag_error(&archiver->diag, IN_FILE(archiver->archive->name),
               "the member '%s' is not extracted: its name is not that of a plain file",
               member->name);
    return;
  }
  if (find_member(archiver, member->name) != member) {
    diag_error(&archiver->diag, IN_FILE(archiver->archive->name),
               "only the first member named '%s' is extracted; delete it to reach the next",
               member->name);
    return;
  }
  g_autofree char *path = g_build_filename(".", member->name, NULL); /* even if it is "-" */
  if (file_write(&archiver->diag, path, g_bytes_get_data(member->data, NULL),
                 g_bytes_get_size(member->data)))
    say(archiver, "extracted", member);
}

static const struct action {
  char key;
  bool changes_archive;
  void (*on_member)(struct archiver *archiver, struct coff_member *member); /* NULL: adds files */
} actions[] = {{'r', true, NULL},
               {'a', true, NULL},
               {'d', true, delete_member},
               {'t', false, list_member},
               {'x', false, extract_member}};

static const struct action *parse_key(struct archiver *archiver, const char *text) {
  g_autofree char *key = g_ascii_strdown(text + (*text == '-'), -1);
  const struct action *action = NULL;
  unsigned count = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    if (strchr(key, actions[i].key)) {
      action = &actions[i];
      count++;
    }
  }
  archiver->is_verbose = strchr(key, 'v');
  archiver->shows_symbols = strchr(key, 's');
  if (count == 1 && !key[strspn(key, "radtxvscqu")])
    return action;
  diag_error(&archiver->diag, NOWHERE,
             "'%s' is not one of r, a, d, t and x with modifiers; see --help", text);
  return NULL;
}

static void act_on_name(struct archiver *archiver, const struct action *action, const char *name) {
  g_autofree char *path = archiver->is_ti && !find_member(archiver, name)
                              ? file_dos_path(name, ".obj")
                          : archiver->is_ti ? file_dos_path(name, "")
                                            : g_strdup(name);
  struct coff_member *member = find_member(archiver, path);
  if (!action->on_member)
    add_file(archiver, path, action->key == 'r' ? member : NULL);
  else if (member)
    action->on_member(archiver, member);
  else
    diag_error(&archiver->diag, IN_FILE(archiver->archive->name), "there is no member '%s'", path);
}

/* With no names, t and x take every member, and TI's r renews each from its file. */
static void act_on_all(struct archiver *archiver, const struct action *action) {
  const GPtrArray *members = archiver->archive->members;
  FOR_EACH (struct coff_member, member, members) {
    g_autofree char *path =
        archiver->is_ti && action->key == 'r' ? file_find(NULL, member->name) : NULL;
    if (path)
      add_file(archiver, path, member);
    else if (!action->changes_archive)
      action->on_member(archiver, member);
  }
}

static int run(char **argv, bool is_ti) {
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  struct archiver archiver = {.written = written, .is_ti = is_ti};
  if (g_strv_length(argv) < 3)
    diag_error(&archiver.diag, NOWHERE, "expected a key and an archive; see --help");
  const struct action *action = archiver.diag.errors ? NULL : parse_key(&archiver, argv[1]);
  if (!action)
    return EXIT_BAD_INPUT;
  g_autofree char *path = is_ti ? file_dos_path(argv[2], ".lib") : g_strdup(argv[2]);
  bool is_new = !action->on_member && !g_file_test(path, G_FILE_TEST_EXISTS);
  g_autoptr(coff_archive) archive = archiver.archive =
      is_new ? coff_archive_new(path) : coff_archive_read(&archiver.diag, NOWHERE, path);
  if (!archive)
    return EXIT_BAD_INPUT;
  if (!argv[3])
    act_on_all(&archiver, action);
  for (char **name = argv + 3; *name; name++)
    if (action->key != 'r' || !g_strv_contains((const char *const *)name + 1, *name))
      act_on_name(&archiver, action, *name);
  if (action->key == 'r')
    check_replacements(&archiver);
  if (action->changes_archive && !archiver.diag.errors)
    coff_archive_write(&archiver.diag, archive, path);
  return archiver.diag.errors ? EXIT_BAD_INPUT : EXIT_SUCCESS;
}

int coff_archiver_command(char **argv) {
  static const char help[] =
      "Usage: c2xx-ar KEY ARCHIVE [FILE...]\n\n"
      "Keeps libraries of COFF objects, or of macros.\n\n" KEYS_HELP "Examples:\n"
      "  c2xx-ar r filters.lib fir.obj iir.obj\n"
      "  c2xx-ar ts filters.lib\n";
  return command_answers(argv, help) ? EXIT_SUCCESS : run(argv, false);
}

int coff_archiver_ti_command(char **argv) {
  static const char help[] =
      "Usage: dspar KEY ARCHIVE[.lib] [FILE[.obj]...]\n\n"
      "Keeps libraries as TI's archiver does. Names may be in any letter case.\n\n" KEYS_HELP
      "Examples:\n"
      "  dspar -r filters fir iir\n"
      "  dspar -tv filters\n";
  return command_answers(argv, help) ? EXIT_SUCCESS : run(argv, true);
}
