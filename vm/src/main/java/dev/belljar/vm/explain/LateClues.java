package dev.belljar.vm.explain;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Lookups;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestThread;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Clues to errors that the JDK's own code throws, which are put together only afterwards. */
final class LateClues {
  private LateClues() {}

  /** The clue for a {@code ClassNotFoundException} out of a direct call to {@code loadClass}. */
  static @Nullable Clue ofLoadClass(GuestThread thread, String message) {
    String name = message.replace('.', '/');
    Loader loader = Lookups.of(thread.isolate()).askedFor(name);
    return loader == null ? null : new Clue.MissingClass(name, loader);
  }

  /**
   * The clue for {@code type.asSubclass(Wanted.class)}, whose message names only the type. The call
   * site names the other class. Null if either is in doubt.
   */
  static @Nullable Clue ofAsSubclass(GuestThread thread, List<Position> frames, String message) {
    if (frames.size() < 2
        || frames.getFirst().method().holder() != thread.known().mirror
        || !frames.getFirst().method().name().equals("asSubclass")) return null;
    VmClass wanted = classConstantBefore(thread, frames.get(1));
    if (wanted == null) return null;
    String name = message.substring(message.indexOf(' ') + 1);
    List<VmClass> candidates =
        HeapRoot.mirroredClasses(thread).stream()
            .filter(type -> type.binaryName().equals(name) && !type.isSubtypeOf(wanted))
            .toList();
    return candidates.size() == 1 ? new Clue.FailedCast(candidates.getFirst(), wanted) : null;
  }

  private static @Nullable VmClass classConstantBefore(GuestThread thread, Position call) {
    if (call.pc() < 1 || call.method().info().code() == null) return null;
    MethodBody body = call.method().body();
    if (call.pc() >= body.length()
        || body.blockStarts().get(call.pc())
        || body.opcode(call.pc() - 1) != Opcodes.LDC) return null;
    int index = body.poolIndex(call.pc() - 1);
    return body.pool().tag(index) == ConstantPool.CLASS
        ? ClassLoading.findLoaded(thread, call.method().holder(), body.pool().className(index))
        : null;
  }
}
