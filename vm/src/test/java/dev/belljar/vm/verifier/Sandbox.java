package dev.belljar.vm.verifier;

import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A throwaway loader in which HotSpot defines and links a class, but never initialises it. */
final class Sandbox extends ClassLoader {
  private final Corpus corpus;

  /** The names that HotSpot has asked for since the class's supertypes were linked. */
  final List<String> requests = new ArrayList<>();

  Sandbox(Corpus corpus) {
    super(getPlatformClassLoader());
    this.corpus = corpus;
  }

  Class<?> define(byte[] bytes) {
    return defineClass(null, bytes, 0, bytes.length);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    requests.add(name);
    byte[] bytes = corpus.classes().get(name.replace('.', '/'));
    if (bytes == null) {
      return super.loadClass(name, resolve);
    }
    Class<?> known = findLoadedClass(name);
    return known != null ? known : defineClass(name, bytes, 0, bytes.length);
  }

  void linkSupertypes(Class<?> type) {
    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .filter(supertype -> supertype.getClassLoader() == this)
        .forEach(Sandbox::link);
    requests.clear();
  }

  /** Looking up a member links its class, and unlike reflection loads nothing more. */
  static void link(Class<?> type) {
    try {
      MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findStaticGetter(type, "no such field", int.class);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof LinkageError error && !(error instanceof NoSuchFieldError)) {
        throw error;
      }
    }
  }
}
