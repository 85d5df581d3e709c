package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.clues.Clues;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.registry.NamedModule;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;

/** The methods of {@code Class} that depend on how classes are loaded. */
@NativesOf("java/lang/Class")
final class ClassLookupNatives {
  private ClassLookupNatives() {}

  @Native
  static VmClass forName0(GuestThread thread, String name, boolean initialize, Handle loader) {
    if (name.indexOf('/') >= 0) throw thread.raise(ClassLoading.CLASS_NOT_FOUND, name);
    String internal = ClassLoaderNatives.internal(name);
    boolean wellFormed =
        internal.startsWith("[")
            || !(internal.startsWith("/")
                || internal.endsWith("/")
                || internal.contains("//")
                || internal.contains(";")
                || internal.contains("[")
                || internal.isEmpty());
    if (!wellFormed) throw thread.raise(ClassLoading.CLASS_NOT_FOUND, internal);
    Loader asked = thread.isolate().loaders().of(loader);
    VmClass type = ClassLoading.load(thread, asked, internal);
    if (type == null)
      throw Clues.attach(
          thread,
          thread.raise(ClassLoading.CLASS_NOT_FOUND, internal),
          new Clue.MissingClass(internal, asked));
    if (initialize) Initialization.ensure(thread, type);
    return type;
  }

  /**
   * Words the failure of {@code Class.cast} as the JDK does, and notes which classes it is about.
   */
  @Native
  static Handle cannotCastMsg(GuestThread thread, VmClass wanted, Handle object) {
    VmClass actual = object.type();
    Handle message =
        thread.handle(
            Strings.create(
                thread, "Cannot cast " + actual.binaryName() + " to " + wanted.binaryName()));
    Clues.of(thread.isolate()).note(thread, message.ref(), new Clue.FailedCast(actual, wanted));
    return message;
  }

  /**
   * No loader has defined a class of the image, so it gets the domain that its loader would have
   * given it on first use.
   */
  @Native
  static Handle getProtectionDomain(GuestThread thread, Handle mirror) {
    Handle domain = mirror.getObject("protectionDomain");
    if (!domain.isNull()) return domain;
    VmClass type = Mirrors.classOf(thread, mirror.ref());
    NamedModule module = thread.isolate().modules().of(type);
    if (type.loaderId() == Origin.BOOT_LOADER
        || !type.hasFile()
        || !type.isOfImage()
        || module == null) {
      Initialization.ensure(thread, thread.jdkClass("java/lang/Class$Holder"));
      return thread.handle(
          (int) Mirrors.getStatic(thread, "java/lang/Class$Holder", "allPermDomain"));
    }
    Handle location =
        Calls.construct(thread, "java/net/URL", "(Ljava/lang/String;)V", module.location());
    Handle source =
        Calls.construct(
            thread,
            "java/security/CodeSource",
            "(Ljava/net/URL;[Ljava/security/CodeSigner;)V",
            location,
            null);
    domain =
        mirror
            .getObject("classLoader")
            .callObject(
                "getProtectionDomain",
                "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;",
                source);
    mirror.put("protectionDomain", domain);
    return domain;
  }
}
