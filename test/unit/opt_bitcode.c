/* A module survives the trip through bytes, and no damage to them reaches LLVM's reader. */
#include "c2xx/opt.h"

#include <llvm-c/Core.h>

static void test_damage(void) {
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("a.c", context);
  LLVMAddGlobal(module, LLVMInt16TypeInContext(context), "_x");
  g_autoptr(GBytes) bytes = opt_write_bitcode(module);
  struct diagnostics diag = {.stream = tmpfile()};

  LLVMModuleRef copy = opt_read_bitcode(context, bytes, "a.obj", &diag);
  g_assert_nonnull(LLVMGetNamedGlobal(copy, "_x"));

  size_t size_bytes = g_bytes_get_size(bytes);
  for (size_t at = 0; at < size_bytes; at++) {
    char *data = g_memdup2(g_bytes_get_data(bytes, NULL), size_bytes);
    data[at] ^= 1;
    g_autoptr(GBytes) flipped = g_bytes_new_take(data, size_bytes);
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, at);
    g_assert_null(opt_read_bitcode(context, flipped, "a.obj", &diag));
    g_assert_null(opt_read_bitcode(context, cut, "a.obj", &diag));
  }
  g_assert_cmpuint(diag.errors, ==, 2 * size_bytes);
  fclose(diag.stream);
  LLVMContextDispose(context);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/opt/bitcode/damage", test_damage);
  return g_test_run();
}
