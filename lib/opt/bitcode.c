/* Modules as bytes: a digest, then LLVM's bitcode.
 *
 * LLVM's reader trusts its input, and can crash on a damaged object file. It gets only bytes whose
 * digest is right. */
#include "passes.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>

enum { DIGEST_BYTES = 32 }; /* MD5 in hexadecimal */

static char *digest_of(const void *data, size_t size_bytes) {
  return g_compute_checksum_for_data(G_CHECKSUM_MD5, data, size_bytes);
}

GBytes *opt_write_bitcode(LLVMModuleRef module) {
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
  g_autofree char *digest = digest_of(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  GString *bytes = g_string_new(digest);
  g_string_append_len(bytes, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
  LLVMDisposeMemoryBuffer(buffer);
  return g_string_free_to_bytes(bytes);
}

static LLVMModuleRef parse(LLVMContextRef context, const char *data, size_t size_bytes,
                           const char *path) {
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(data, size_bytes, path);
  LLVMModuleRef module = NULL;
  char *message = NULL; /* asked for, because LLVM otherwise exits on an error */
  LLVMParseBitcodeInContext(context, buffer, &module, &message);
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(buffer);
  return module;
}

LLVMModuleRef opt_read_bitcode(LLVMContextRef context, GBytes *bytes, const char *path,
                               struct diagnostics *diag) {
  size_t size_bytes = 0;
  const char *data = g_bytes_get_data(bytes, &size_bytes);
  LLVMModuleRef module = NULL;
  if (size_bytes > DIGEST_BYTES) {
    g_autofree char *digest = digest_of(data + DIGEST_BYTES, size_bytes - DIGEST_BYTES);
    if (memcmp(digest, data, DIGEST_BYTES) == 0)
      module = parse(context, data + DIGEST_BYTES, size_bytes - DIGEST_BYTES, path);
  }
  if (!module)
    diag_error(diag, IN_FILE(path), "the link-time code is damaged; compile the file again");
  return module;
}
