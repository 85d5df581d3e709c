package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.ThreadContext;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.fuel.Fuel;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.swap.Reflected;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What a {@code Class} tells of its name, supertypes and attributes. */
@NativesOf({"java/lang/Class", "java/io/ObjectStreamClass"})
public final class ClassNatives {
  private ClassNatives() {}

  @Native(leaf = true, pure = true)
  public static boolean isInstance(ThreadContext thread, @Ref int mirror, @Ref int object) {
    return object != 0 && thread.classOf(object).isSubtypeOf(Mirrors.classOf(thread, mirror));
  }

  @Native(leaf = true, pure = true)
  public static boolean isHidden(ThreadContext thread, @Ref int mirror) {
    return Mirrors.classOf(thread, mirror).isHidden();
  }

  @Native
  static boolean isAssignableFrom(VmClass type, VmClass other) {
    return other.isSubtypeOf(type);
  }

  /** Returns the name that the mirror keeps, which it is given first if need be. */
  @Native
  static @Ref int initClassName(GuestThread thread, Handle mirror) {
    int name = mirror.getInt("name");
    if (name != 0) return name;
    String text = Mirrors.classOf(thread, mirror.ref()).binaryName();
    // The suffix of a hidden class is its id, which depends on what else the engine has run.
    Fuel fuel = thread.isolate().fuel();
    if (fuel != null && text.contains("/0x"))
      text =
          text.replaceFirst(
              "/0x\\p{XDigit}+", "/0x" + HexFormat.of().toHexDigits(fuel.nextRandom()));
    name = Strings.intern(thread, text);
    mirror.put("name", name);
    return name;
  }

  @Native
  static @Nullable VmClass getSuperclass(VmClass type) {
    return type.isInterface() ? null : type.superclass();
  }

  @Native
  static Handle getInterfaces0(GuestThread thread, VmClass type) {
    return Mirrors.arrayOf(thread, type.interfaces());
  }

  @Native
  static VmClass getPrimitiveClass(GuestThread thread, String name) {
    for (Kind kind : Kind.values())
      if (kind != Kind.REFERENCE && kind.keyword().equals(name))
        return thread.engine().image().primitive(kind);
    throw thread.raise("java/lang/ClassNotFoundException", name);
  }

  @Native
  static @Nullable String getGenericSignature0(GuestThread thread, VmClass type) {
    return type.hasFile() ? thread.overlays.current(type).file().attributes().signature() : null;
  }

  @Native
  static byte @Nullable [] getRawAnnotations(GuestThread thread, VmClass type) {
    Reflected.note(thread, type, Reflected.Part.ANNOTATIONS);
    return type.hasFile() ? thread.overlays.current(type).file().attributes().annotations() : null;
  }

  @Native
  static byte @Nullable [] getRawTypeAnnotations(GuestThread thread, VmClass type) {
    return type.hasFile()
        ? thread.overlays.current(type).file().attributes().typeAnnotations()
        : null;
  }

  @Native
  static int getClassFileVersion0(GuestThread thread, VmClass type) {
    // A primitive type is as new as the JDK.
    ClassFile file = (type.hasFile() ? type : thread.known().object).file();
    return file.minorVersion() << 16 | file.majorVersion();
  }

  @Native
  static int getClassAccessFlagsRaw0(VmClass type) {
    return type.accessFlags();
  }

  @Native
  static boolean hasStaticInitializer(GuestThread thread, VmClass type) {
    // The JDK asks through JNI, which initialises the class.
    Initialization.ensure(thread, type);
    return type.declaredMethod("<clinit>", "()V") != null;
  }

  /** The JDK's C code looks up a class here for {@code hasStaticInitializer}. */
  @Native
  static void initNative() {}
}
