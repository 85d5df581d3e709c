package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Overlays;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.runtime.GuestThread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A proposed change to the code of a class that other isolates share; see {@link Overlays}. Methods
 * that stay as they were go on running their shared, warm code.
 *
 * @param edited the subject's methods that the revision replaces
 * @param before the file that the class has had in this isolate so far
 */
record Overlay(VmClass revision, List<VmMethod> edited, ClassFile before, byte[] untransformed) {
  /** The file must declare the same members as the class. */
  static Overlay of(GuestThread thread, VmClass type, ClassFile file, byte[] untransformed) {
    VmClass revision = ClassDefinition.defineRevision(thread, type, file, null);
    boolean keepsIndices = keepsIndices(type.file(), file);
    List<VmMethod> edited = new ArrayList<>();
    for (VmMethod method : type.methods()) {
      CodeAttribute before = method.info().code();
      CodeAttribute after = Overlays.counterpart(revision, method).info().code();
      if ((before == null) != (after == null))
        throw new Refusal(type.name(), method.name() + " would become or stop being native");
      if (before != null && !(keepsIndices && isSame(before, after))) edited.add(method);
    }
    return new Overlay(revision, edited, thread.overlays.current(type).file(), untransformed);
  }

  VmClass subject() {
    return revision.subject();
  }

  /** Whether equal bytecode means the same in both files. Bytecode libraries only append. */
  private static boolean keepsIndices(ClassFile before, ClassFile after) {
    List<?> bootstraps = before.attributes().bootstrapMethods();
    List<?> extended = after.attributes().bootstrapMethods();
    return after.pool().startsWith(before.pool())
        && extended.size() >= bootstraps.size()
        && extended.subList(0, bootstraps.size()).equals(bootstraps);
  }

  private static boolean isSame(CodeAttribute before, @Nullable CodeAttribute after) {
    return after != null
        && Arrays.equals(before.code(), after.code())
        && before.handlers().equals(after.handlers())
        && before.lineAt(0) == after.lineAt(0)
        && before.lineAt(before.codeLength()) == after.lineAt(after.codeLength());
  }
}
