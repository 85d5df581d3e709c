package dev.belljar.vm.compiler.ir;

import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What compiled code may assume of the memory that it runs in.
 *
 * @param only the isolate's block, if the code will never run in another
 * @param hasReadGuard whether every such block has a {@linkplain Memory#hasReadGuard read guard}
 */
public record Target(@Nullable Memory only, boolean hasReadGuard) {
  /** Whether every reference leads into the block, which then has 32 GiB. */
  public boolean holdsAllReferences() {
    return only != null && only.size() >>> Layout.WORD_SHIFT == 1L << Integer.SIZE;
  }
}
