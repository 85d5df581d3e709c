package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Verifies the code of a class (JVMS 4.10), with the outcome that HotSpot has. */
public final class Verifier {
  private final ClassFile classFile;
  private final Budget budget;
  private final Types types;
  private final Classes classes;
  private final ClassHierarchy hierarchy;
  private final @Nullable FrameListener listener;

  private Verifier(
      ClassFile classFile, ClassHierarchy hierarchy, @Nullable FrameListener listener) {
    this.listener = listener;
    this.classFile = classFile;
    this.hierarchy = hierarchy;
    this.budget = new Budget(classFile);
    this.types = new Types(classFile.pool(), hierarchy.current().name(), budget);
    this.classes = new Classes(hierarchy, classFile.pool(), types, budget);
  }

  /**
   * Checks every method. Classes are loaded only where HotSpot would load them.
   *
   * @throws LinkageFailure a VerifyError, or a ClassFormatError for a malformed table inside the
   *     code
   */
  public static void verify(ClassFile classFile, ClassHierarchy hierarchy) {
    trace(classFile, hierarchy, null);
  }

  /** As {@link #verify}, and shows its work. */
  public static void trace(
      ClassFile classFile, ClassHierarchy hierarchy, @Nullable FrameListener listener) {
    Verifier verifier = new Verifier(classFile, hierarchy, listener);
    int version = classFile.majorVersion();
    Rejection rejection = verifier.firstRejection(version >= Opcodes.V1_6);
    // Tools of the Java 6 era changed code without updating its stack maps (JVMS 4.10).
    if (rejection != null && version == Opcodes.V1_6) {
      Rejection second = verifier.firstRejection(false);
      // If that fails too, HotSpot keeps the first explanation.
      rejection = second == null ? null : second.withMessageOf(rejection);
    }
    if (rejection != null) {
      throw rejection.failure();
    }
  }

  private @Nullable Rejection firstRejection(boolean useStackMaps) {
    if (!useStackMaps) {
      classes.mention(types.object);
    }
    List<MethodInfo> methods = MethodOrder.sort(classFile.methods());
    try {
      // HotSpot's old verifier goes through them backwards.
      for (MethodInfo method : useStackMaps ? methods : methods.reversed()) {
        CodeAttribute code = method.code();
        if (code == null) {
          continue;
        }
        check(new MethodContext(classFile, types, classes, budget, method, code), useStackMaps);
      }
      return null;
    } catch (Rejection rejection) {
      return rejection;
    }
  }

  private void check(MethodContext context, boolean useStackMaps) {
    try {
      if (useStackMaps) {
        new TypeChecker(context).check(listener);
      } else {
        new TypeInference(context).check();
      }
    } catch (Rejection | LinkageFailure ours) {
      throw ours;
    } catch (RuntimeException fromLoader) {
      hierarchy.abandoned(context.method, context.bci, context.mnemonic());
      throw fromLoader;
    }
  }
}
