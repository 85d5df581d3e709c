package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.clues.Lookups;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import org.jspecify.annotations.Nullable;

@NativesOf({"java/lang/ClassLoader", "jdk/internal/misc/Unsafe"})
final class ClassLoaderNatives {
  // The flags of defineClass0.
  private static final int NESTMATE = 1;
  private static final int HIDDEN = 2;
  private static final int STRONG = 4;

  private ClassLoaderNatives() {}

  @Native
  static VmClass defineClass1(
      GuestThread thread,
      Handle loader,
      @Nullable String name,
      Handle bytes,
      int offset,
      int length,
      Handle domain,
      @Nullable String source) {
    return ClassDefinition.define(
        thread, loader, internalOrNull(name), copy(thread, bytes, offset, length), domain, source);
  }

  @Native(
      name = "defineClass0",
      descriptor =
          "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;")
  static VmClass defineThroughUnsafe(
      GuestThread thread,
      @Ref int unsafe,
      @Nullable String name,
      Handle bytes,
      int offset,
      int length,
      Handle loader,
      Handle domain) {
    return defineClass1(thread, loader, name, bytes, offset, length, domain, null);
  }

  @Native
  static VmClass defineClass2(
      GuestThread thread,
      Handle loader,
      @Nullable String name,
      Handle buffer,
      int offset,
      int length,
      Handle domain,
      @Nullable String source) {
    // Through the guest's own code, since not every direct buffer is plain memory.
    Handle bytes = thread.handle(Allocation.array(thread, Kind.BYTE, length));
    buffer.call("get", "(I[B)Ljava/nio/ByteBuffer;", offset, bytes);
    return defineClass1(thread, loader, name, bytes, 0, length, domain, source);
  }

  @Native
  static VmClass defineClass0(
      GuestThread thread,
      Handle loader,
      VmClass lookup,
      @Nullable String name,
      Handle bytes,
      int offset,
      int length,
      Handle domain,
      boolean initialize,
      int flags,
      Handle classData) {
    byte[] content = copy(thread, bytes, offset, length);
    VmClass type;
    if ((flags & HIDDEN) == 0) {
      type =
          ClassDefinition.define(
              thread, loader, internalOrNull(name), content, domain, "__JVM_LookupDefineClass__");
    } else {
      VmClass nestHost = (flags & NESTMATE) == 0 ? null : Resolver.nestHost(thread, lookup);
      ClassFile file = ClassDefinition.parse(thread, content, internalOrNull(name));
      type =
          ClassDefinition.defineHidden(
              thread,
              loader,
              name == null ? file : file.renamed(internal(name)),
              nestHost,
              (flags & STRONG) == 0);
    }
    Handle mirror = thread.handle(Mirrors.of(thread, type));
    mirror.put("protectionDomain", domain);
    mirror.put("classData", classData);
    if ((!type.isHidden() || (flags & NESTMATE) != 0) && !type.isInSameRuntimePackage(lookup))
      throw thread.raise(
          Exceptions.ILLEGAL_ARGUMENT, "Lookup class and defined class are in different packages");
    if (initialize) Initialization.ensure(thread, type);
    else thread.engine().linker().link(thread, type);
    return type;
  }

  private static byte[] copy(GuestThread thread, Handle bytes, int offset, int length) {
    if (length < 0) throw thread.raise("java/lang/ArrayIndexOutOfBoundsException", null);
    if (offset < 0 || offset > bytes.length() - length) {
      throw thread.raise(
          "java/lang/ArrayIndexOutOfBoundsException",
          "Array region "
              + offset
              + ".."
              + ((long) offset + length)
              + " out of bounds for length "
              + bytes.length());
    }
    thread.isolate().collector().metaspace().checkCopy(thread, length);
    return bytes.bytes(offset, length);
  }

  @Native
  static @Nullable VmClass findBootstrapClass(GuestThread thread, @Nullable String name) {
    return name == null || name.startsWith("[")
        ? null
        : ClassLoading.load(
            thread, thread.isolate().loaders().get(Origin.BOOT_LOADER), internal(name));
  }

  @Native
  static @Nullable VmClass findLoadedClass0(
      GuestThread thread, Handle loader, @Nullable String name) {
    if (name == null) return null;
    Loader asked = thread.isolate().loaders().of(loader);
    String internal = internal(name);
    VmClass type = ClassLoading.findInitiated(thread, asked, internal);
    if (type == null) Lookups.of(thread.isolate()).missed(thread, asked, internal);
    return type;
  }

  static String internal(String binaryName) {
    return binaryName.replace('.', '/');
  }

  private static @Nullable String internalOrNull(@Nullable String binaryName) {
    return binaryName == null ? null : internal(binaryName);
  }
}
