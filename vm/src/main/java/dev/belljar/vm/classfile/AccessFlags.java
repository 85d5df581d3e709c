package dev.belljar.vm.classfile;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ANNOTATION;
import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_MODULE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_STRICT;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ACC_VARARGS;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.V17;
import static org.objectweb.asm.Opcodes.V1_5;
import static org.objectweb.asm.Opcodes.V1_6;
import static org.objectweb.asm.Opcodes.V1_7;
import static org.objectweb.asm.Opcodes.V1_8;
import static org.objectweb.asm.Opcodes.V9;

import java.util.Locale;

/** Which access flags count, and which may be combined (JVMS 4.1, 4.5, 4.6), by file version. */
public final class AccessFlags {
  private static final int VISIBILITY = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE;
  private static final int OF_MEMBERS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC;
  private static final int OF_FIELDS = OF_MEMBERS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM;
  private static final int OF_METHODS =
      OF_MEMBERS
          | ACC_SYNCHRONIZED
          | ACC_BRIDGE
          | ACC_VARARGS
          | ACC_NATIVE
          | ACC_ABSTRACT
          | ACC_STRICT;
  private static final int OF_CLASSES =
      ACC_PUBLIC
          | ACC_FINAL
          | ACC_SUPER
          | ACC_INTERFACE
          | ACC_ABSTRACT
          | ACC_SYNTHETIC
          | ACC_ANNOTATION
          | ACC_ENUM;

  private AccessFlags() {}

  public static int ofClass(int written, int version) {
    int flags = written & (version >= V9 ? OF_CLASSES | ACC_MODULE : OF_CLASSES);
    // Early compilers left ACC_ABSTRACT off interfaces.
    return version < V1_6 && any(flags, ACC_INTERFACE) ? flags | ACC_ABSTRACT : flags;
  }

  public static int ofInnerClass(int written, int version) {
    return ofClass(written, version) | (written & (VISIBILITY | ACC_STATIC));
  }

  public static int ofField(int written) {
    return written & OF_FIELDS;
  }

  public static int ofMethod(int written, String name, int version) {
    if (!name.equals("<clinit>")) {
      return written & OF_METHODS;
    }
    return version < V1_7 ? ACC_STATIC : written & (ACC_STATIC | strictFlag(version));
  }

  public static boolean areLegalForClass(int flags, int version) {
    if (all(flags, ACC_ABSTRACT | ACC_FINAL)) {
      return false;
    }
    return any(flags, ACC_INTERFACE)
        ? any(flags, ACC_ABSTRACT) && !any(flags, sinceJava5(ACC_SUPER | ACC_ENUM, version))
        : !any(flags, sinceJava5(ACC_ANNOTATION, version));
  }

  public static boolean areLegalForField(int flags, boolean inInterface, int version) {
    if (!hasOneVisibility(flags) || all(flags, ACC_FINAL | ACC_VOLATILE)) {
      return false;
    }
    return !inInterface
        || (all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL)
            && !any(flags, ACC_TRANSIENT | sinceJava5(ACC_ENUM, version)));
  }

  public static boolean areLegalForInterfaceMethod(int flags, int version) {
    if (version < V1_8) {
      int barredSinceJava5 = ACC_PRIVATE | ACC_PROTECTED | ACC_SYNCHRONIZED | ACC_STRICT;
      return all(flags, ACC_PUBLIC | ACC_ABSTRACT)
          && !any(
              flags, ACC_STATIC | ACC_FINAL | ACC_NATIVE | sinceJava5(barredSinceJava5, version));
    }
    return any(flags, ACC_PUBLIC) != any(flags, ACC_PRIVATE)
        && !any(flags, ACC_NATIVE | ACC_PROTECTED | ACC_FINAL | ACC_SYNCHRONIZED)
        && !(any(flags, ACC_ABSTRACT)
            && any(flags, ACC_PRIVATE | ACC_STATIC | strictFlag(version)));
  }

  public static boolean areLegalForClassMethod(int flags, String name, int version) {
    int barred = 0;
    if (name.equals("<init>")) {
      barred =
          ACC_STATIC
              | ACC_FINAL
              | ACC_SYNCHRONIZED
              | ACC_NATIVE
              | ACC_ABSTRACT
              | sinceJava5(ACC_BRIDGE, version);
    } else if (any(flags, ACC_ABSTRACT)) {
      barred =
          ACC_FINAL
              | ACC_NATIVE
              | ACC_PRIVATE
              | ACC_STATIC
              | sinceJava5(ACC_SYNCHRONIZED | strictFlag(version), version);
    }
    return hasOneVisibility(flags) && !any(flags, barred);
  }

  public static String toHex(int flags) {
    return "0x" + Integer.toHexString(flags).toUpperCase(Locale.ROOT);
  }

  private static boolean hasOneVisibility(int flags) {
    return Integer.bitCount(flags & VISIBILITY) <= 1;
  }

  private static int sinceJava5(int flags, int version) {
    return version >= V1_5 ? flags : 0;
  }

  /** ACC_STRICT lost its meaning in Java 17. */
  private static int strictFlag(int version) {
    return version < V17 ? ACC_STRICT : 0;
  }

  private static boolean any(int flags, int mask) {
    return (flags & mask) != 0;
  }

  private static boolean all(int flags, int mask) {
    return (flags & mask) == mask;
  }
}
