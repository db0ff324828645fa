/* The console, files and the time, for a simulated program.
 *
 * A program can reach only regular files below one folder. That is decided on the real path, with
 * symbolic links followed, so neither ".." nor a link leads out. */
#include "host/semihost.h"

#include "c2xx/semihost.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_FILE = SEMIHOST_STDERR + 1, MAX_DESCRIPTORS = 32, MAX_PATH_CHARACTERS = 1024 };

struct open_file {
  FILE *stream; /* NULL if the descriptor is free */
  unsigned flags;
};

struct semihost {
  struct machine *machine;
  char *folder; /* a real path that ends in a slash, or NULL */
  struct open_file files[MAX_DESCRIPTORS];
  uint16_t next_argument; /* its address */
};

static uint16_t read_word(struct semihost *host, uint16_t address, uint16_t bits_used) {
  machine_notify(host->machine,
                 &(struct step){.kind = STEP_HOST_READ, .address = address, .operand = bits_used});
  return bus_peek(host->machine, SPACE_DATA, address);
}

static uint16_t next_argument(struct semihost *host) {
  return read_word(host, host->next_argument--, UINT16_MAX);
}

static struct open_file *file_argument(struct semihost *host) {
  uint16_t descriptor = next_argument(host);
  return descriptor < MAX_DESCRIPTORS && host->files[descriptor].stream ? &host->files[descriptor]
                                                                        : NULL;
}

static int32_t error_from_host(void) {
  return errno == ENOENT || errno == ENOTDIR                    ? SEMIHOST_NOT_FOUND
         : errno == EACCES || errno == EPERM || errno == EEXIST ? SEMIHOST_DENIED
                                                                : SEMIHOST_HOST_FAILED;
}

/* Paths */

/* NULL if the text does not end in time. */
static char *string_argument(struct semihost *host) {
  uint16_t address = next_argument(host);
  g_autofree char *text = g_malloc(MAX_PATH_CHARACTERS);
  for (unsigned i = 0; i < MAX_PATH_CHARACTERS; i++)
    if (!(text[i] = (char)read_word(host, address + i, UINT8_MAX)))
      return g_steal_pointer(&text);
  return NULL;
}

static char *real_folder(const char *path) {
  char *real = realpath(path, NULL);
  char *folder =
      real && g_file_test(real, G_FILE_TEST_IS_DIR) ? g_build_filename(real, "/", NULL) : NULL;
  free(real);
  return folder;
}

static bool leads_to_own_file(const struct semihost *host, const char *path) {
  char *real = realpath(path, NULL);
  bool own =
      real && g_str_has_prefix(real, host->folder) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
  free(real);
  return own;
}

/* Returns 0 and the host's path for the next argument, or an error. */
static int32_t path_argument(struct semihost *host, char **path) {
  g_autofree char *name = string_argument(host);
  if (!name)
    return SEMIHOST_BAD_REQUEST;
  if (!host->folder) {
    machine_warn_once(
        host->machine,
        "the program asks for a file, but has no folder; --files=FOLDER gives it one");
    return SEMIHOST_DENIED;
  }
  *path = g_canonicalize_filename(name, host->folder);
  g_autofree char *parent = g_path_get_dirname(*path);
  g_autofree char *real_parent = real_folder(parent);
  if (!real_parent && g_str_has_prefix(*path, host->folder))
    return SEMIHOST_NOT_FOUND;
  struct stat status;
  if (real_parent && g_str_has_prefix(real_parent, host->folder) &&
      (lstat(*path, &status) != 0 || leads_to_own_file(host, *path)))
    return 0;
  g_autofree char *shown = g_strescape(name, NULL);
  machine_warn(host->machine,
               "\"%s\" is refused: it is not a plain file below the folder of --files", shown);
  return SEMIHOST_DENIED;
}

/* Operations */

static FILE *open_stream(const char *path, unsigned flags) {
  bool reads = flags & SEMIHOST_OPEN_READ, writes = flags & SEMIHOST_OPEN_WRITE;
  int host_flags = (!writes ? O_RDONLY
                    : reads ? O_RDWR
                            : O_WRONLY) |
                   (flags & SEMIHOST_OPEN_CREATE ? O_CREAT : 0) |
                   (flags & SEMIHOST_OPEN_TRUNCATE && writes ? O_TRUNC : 0) |
                   (flags & SEMIHOST_OPEN_APPEND ? O_APPEND : 0) |
                   (flags & SEMIHOST_OPEN_EXCLUSIVE ? O_EXCL : 0);
  int descriptor = open(path, host_flags, DEFFILEMODE);
  return descriptor < 0 ? NULL : fdopen(descriptor, !writes ? "r" : reads ? "r+" : "w");
}

static int32_t open_file(struct semihost *host) {
  g_autofree char *path = NULL;
  int32_t error = path_argument(host, &path);
  if (error)
    return error;
  unsigned flags = next_argument(host);
  for (int descriptor = FIRST_FILE; descriptor < MAX_DESCRIPTORS; descriptor++)
    if (!host->files[descriptor].stream) {
      host->files[descriptor] = (struct open_file){open_stream(path, flags), flags};
      return host->files[descriptor].stream ? descriptor : error_from_host();
    }
  return SEMIHOST_TOO_MANY_FILES;
}

static bool is_console(const struct semihost *host, const struct open_file *file) {
  return file - host->files < FIRST_FILE;
}

static int32_t close_file(struct semihost *host) {
  struct open_file *file = file_argument(host);
  if (!file)
    return SEMIHOST_BAD_DESCRIPTOR;
  FILE *stream = g_steal_pointer(&file->stream);
  return is_console(host, file) || fclose(stream) == 0 ? 0 : error_from_host();
}

static unsigned character_bytes(const struct open_file *file) {
  return file->flags & SEMIHOST_OPEN_WORDS ? 2 : 1;
}

static int32_t read_file(struct semihost *host) {
  struct open_file *file = file_argument(host);
  uint16_t address = next_argument(host), wanted = next_argument(host), count = 0;
  if (!file || !(file->flags & SEMIHOST_OPEN_READ))
    return SEMIHOST_BAD_DESCRIPTOR;
  fflush(is_console(host, file) ? stdout : file->stream); /* show a prompt; drop stale input */
  clearerr(file->stream);
  uint8_t bytes[2] = {0};
  while (count < wanted && fread(bytes, 1, character_bytes(file), file->stream)) {
    bus_poke(host->machine, SPACE_DATA, address + count++, bytes[1] << CHAR_BIT | bytes[0]);
    bytes[1] = 0;
    if (is_console(host, file) && bytes[0] == '\n')
      break;
  }
  if (ferror(file->stream) && errno == EINTR)
    machine_stop(host->machine, STOP_INTERRUPTED);
  return ferror(file->stream) && !count ? error_from_host() : count;
}

static int32_t write_file(struct semihost *host) {
  struct open_file *file = file_argument(host);
  uint16_t address = next_argument(host), count = next_argument(host);
  if (!file || !(file->flags & SEMIHOST_OPEN_WRITE))
    return SEMIHOST_BAD_DESCRIPTOR;
  if (file->stream != stdout)
    fflush(is_console(host, file) ? stdout : file->stream);
  clearerr(file->stream);
  for (unsigned i = 0; i < count; i++) {
    /* A file may get a struct with members that were never set; the console may not. */
    uint16_t word = read_word(host, address + i, is_console(host, file) ? UINT8_MAX : 0);
    fwrite((uint8_t[]){word, word >> CHAR_BIT}, 1, character_bytes(file), file->stream);
  }
  if (file->stream != stdout)
    fflush(file->stream);
  return ferror(file->stream) ? error_from_host() : count;
}

static int32_t seek_file(struct semihost *host) {
  static const int origins[] = {[SEMIHOST_FROM_START] = SEEK_SET,
                                [SEMIHOST_FROM_HERE] = SEEK_CUR,
                                [SEMIHOST_FROM_END] = SEEK_END};
  struct open_file *file = file_argument(host);
  uint32_t high = next_argument(host);
  int32_t offset = (int32_t)(high << ISA_WORD_BITS | next_argument(host));
  uint16_t origin = next_argument(host);
  if (!file || is_console(host, file))
    return SEMIHOST_BAD_DESCRIPTOR;
  if (origin >= G_N_ELEMENTS(origins) ||
      fseeko(file->stream, (off_t)offset * character_bytes(file), origins[origin]) != 0)
    return SEMIHOST_BAD_REQUEST;
  off_t position = ftello(file->stream) / character_bytes(file);
  return position <= INT32_MAX ? (int32_t)position : SEMIHOST_HOST_FAILED;
}

static int32_t remove_file(struct semihost *host) {
  g_autofree char *path = NULL;
  int32_t error = path_argument(host, &path);
  return error ? error : unlink(path) == 0 ? 0 : error_from_host();
}

static int32_t rename_file(struct semihost *host) {
  g_autofree char *from = NULL, *to = NULL;
  int32_t error = path_argument(host, &from);
  error = error ? error : path_argument(host, &to);
  return error ? error : rename(from, to) == 0 ? 0 : error_from_host();
}

static int32_t read_clock(struct semihost *host) {
  return (int32_t)host->machine->cycles;
}

static int32_t read_time(struct semihost *host) {
  (void)host;
  return (int32_t)time(NULL);
}

static void serve(void *context, const struct step *step) {
  static int32_t (*const operations[])(struct semihost *) = {
      [SEMIHOST_OPEN] = open_file,     [SEMIHOST_CLOSE] = close_file,
      [SEMIHOST_READ] = read_file,     [SEMIHOST_WRITE] = write_file,
      [SEMIHOST_SEEK] = seek_file,     [SEMIHOST_REMOVE] = remove_file,
      [SEMIHOST_RENAME] = rename_file, [SEMIHOST_CLOCK] = read_clock,
      [SEMIHOST_TIME] = read_time,
  };
  struct semihost *host = context;
  struct machine *m = host->machine;
  host->next_argument = m->cpu.ar[AR_STACK] - 1;
  uint16_t operation = next_argument(host);
  bool known = operation < G_N_ELEMENTS(operations) && operations[operation];
  if (!known)
    machine_warn(m, "the program makes the unknown host request %u", operation);
  m->cpu.acc = known ? operations[operation](host) : SEMIHOST_BAD_REQUEST;
  machine_notify(m, &(struct step){.kind = STEP_HOST_RESULT, .pc = step->pc});
}

struct semihost *semihost_new(struct machine *machine, const char *folder, FILE *console) {
  char *real = folder ? real_folder(folder) : NULL;
  if (folder && !real) {
    diag_error(machine->diag, NOWHERE, "--files: '%s' is not a folder", folder);
    return NULL;
  }
  struct semihost *host = g_new(struct semihost, 1);
  *host = (struct semihost){
      .machine = machine,
      .folder = real,
      .files = {{stdin, SEMIHOST_OPEN_READ},
                {console, SEMIHOST_OPEN_WRITE},
                {stderr, SEMIHOST_OPEN_WRITE}},
  };
  machine->request_handler = (struct observer){serve, host};
  return host;
}

void semihost_free(struct semihost *host) {
  if (!host)
    return;
  for (unsigned i = FIRST_FILE; i < MAX_DESCRIPTORS; i++)
    if (host->files[i].stream)
      fclose(host->files[i].stream);
  g_free(host->folder);
  g_free(host);
}
