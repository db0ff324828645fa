/* Start-up of a command, and paths relative to it, so that an installed tree can be moved. */
#include "c2xx/command.h"

#include "c2xx/diag.h"

#include <signal.h>
#include <unistd.h>

static void exit_on_fault(int signal_number) {
  static const char message[] = "c2xx: internal error: the command stopped on a fault of its own\n";
  (void)signal_number;
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(EXIT_INTERNAL_ERROR);
}

void command_start(const char *name) {
  g_set_prgname(name);
  signal(SIGABRT, exit_on_fault);
#ifndef __SANITIZE_ADDRESS__ /* whose own report says more */
  signal(SIGSEGV, exit_on_fault);
#endif
}

const char *command_version(void) {
  return C2XX_VERSION;
}

static const char *own_folder;

void command_set_folder(const char *folder) {
  own_folder = g_intern_string(folder);
}

char *command_sibling_path(const char *name) {
  if (own_folder)
    return g_canonicalize_filename(name, own_folder);
  g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
  if (!executable)
    internal_error("cannot find the running executable: /proc is not mounted");
  g_autofree char *folder = g_path_get_dirname(executable);
  return g_canonicalize_filename(name, folder);
}

char *command_data_path(const char *name) {
  g_autofree char *relative = g_build_filename("..", "share", "c2xx", name, NULL);
  return command_sibling_path(relative);
}
