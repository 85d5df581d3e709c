package dev.belljar.vm.swap;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.loading.ClassDefinition;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Mirrors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Gives the loaders of a swappable isolate new class files. An object serves one loader. */
public final class HotSwap {
  /** What one swap leaves for the next. */
  private static final class Legacy {
    final Map<Loader, ClassNames> names = new WeakHashMap<>();
  }

  private final GuestThread thread;
  private final Redefinition redefinition;
  private final Handle loaderObject;
  private final Loader loader;

  /**
   * Those that the loader has not loaded and would not find as they are, until they are defined.
   */
  private final Map<String, ClassFile> absent = new HashMap<>();

  private final List<VmClass> added = new ArrayList<>();
  private final Handle domain;

  private HotSwap(GuestThread thread, Redefinition redefinition, Loader loader) {
    this.thread = thread;
    this.redefinition = redefinition;
    this.loader = loader;
    loaderObject = thread.handle(loader.object);
    domain = thread.handle(0);
  }

  public static SwapResult apply(GuestThread thread, List<Batch> batches) {
    try (var _ = thread.scope();
        Redefinition redefinition = new Redefinition(thread)) {
      Map<Loader, Map<String, byte[]>> shares = new LinkedHashMap<>();
      for (Batch batch : batches) batch.distribute(thread.isolate().loaders(), shares);
      // Their handles keep the loaders from being collected.
      Map<HotSwap, Map<String, byte[]>> swaps = new LinkedHashMap<>();
      shares.forEach(
          (loader, files) -> swaps.put(new HotSwap(thread, redefinition, loader), files));
      return apply(thread, redefinition, swaps);
    } catch (Refusal refusal) {
      return new SwapResult.Refused(String.valueOf(refusal.getMessage()));
    }
  }

  private static SwapResult apply(
      GuestThread thread, Redefinition redefinition, Map<HotSwap, Map<String, byte[]>> swaps) {
    Legacy legacy = thread.isolate().attachment(Legacy.class, Legacy::new);
    Map<Loader, ClassNames> names = new HashMap<>(legacy.names);
    List<VmClass> added = new ArrayList<>();
    String context = "";
    try {
      swaps.forEach(
          (swap, classFiles) -> {
            Map<String, ClassFile> files = swap.read(classFiles);
            ClassNames earlier = names.getOrDefault(swap.loader, new ClassNames(Map.of()));
            ClassNames next = earlier.after(files, swap.numberedClasses());
            names.put(swap.loader, next);
            swap.propose(files.values(), next);
            added.addAll(swap.added);
          });
      redefinition.verify();
      try (Migration migration = new Migration(thread, redefinition)) {
        context = "initialising its new statics threw ";
        redefinition.commit(migration);
        legacy.names.putAll(names);
        return new SwapResult.Applied(
            namesOf(redefinition.subjects()), namesOf(added), migration.complete());
      }
    } catch (GuestException e) {
      throw Refusal.ofPending(thread, redefinition.className(), context);
    } catch (LinkageFailure failure) {
      throw new Refusal(redefinition.className(), String.valueOf(failure.getMessage()));
    }
  }

  private static List<String> namesOf(List<VmClass> types) {
    return types.stream().map(VmClass::binaryName).distinct().sorted().toList();
  }

  private Map<String, ClassFile> read(Map<String, byte[]> classFiles) {
    Map<String, ClassFile> files = new LinkedHashMap<>();
    classFiles.forEach(
        (name, bytes) -> {
          redefinition.workOn(name);
          String module = thread.engine().image().files().moduleOf(VmClass.packageOf(name));
          if (module != null && thread.isolate().modules().isAvailable(module))
            throw new Refusal(name, "it is not one of the application's classes");
          files.put(name, Redefinition.parse(thread, name, bytes));
        });
    for (ClassFile file : List.copyOf(files.values())) {
      redefinition.workOn(file.name());
      if (ClassNames.isLeftOver(file, files)) files.remove(file.name());
      else if (loader.recorded(file.name()) == null) lookUp(file);
    }
    return files;
  }

  /**
   * A class that the loader would read in another version is loaded now, to be changed with the
   * rest.
   */
  private void lookUp(ClassFile file) {
    try (var _ = thread.scope()) {
      Handle resource =
          loaderObject.callObject(
              "getResourceAsStream",
              "(Ljava/lang/String;)Ljava/io/InputStream;",
              file.name() + ".class");
      if (resource.isNull()) {
        if (!isFound(file.name())) absent.put(file.name(), file);
        return;
      }
      Handle bytes = resource.callObject("readAllBytes", "()[B");
      resource.call("close", "()V");
      if (bytes.length() != file.bytes().length || !Arrays.equals(bytes.bytes(), file.bytes()))
        load(file.name());
    }
  }

  /** A guest's own loader may define classes that it does not offer as resources. */
  private boolean isFound(String name) {
    try {
      return !loaderObject.type().isOfImage() && ClassLoading.load(thread, loader, name) != null;
    } catch (GuestException notFound) {
      thread.takeException();
      return false;
    }
  }

  private VmClass load(String name) {
    VmClass type = ClassLoading.load(thread, loader, name);
    if (type == null || type.loaderId() != loader.id())
      throw new Refusal(name, "another loader defines it");
    return type;
  }

  private ClassFile currentFileOf(VmClass type) {
    return ClassFileParser.parseTrusted(Agents.of(thread).untransformed(thread, type));
  }

  private Map<String, ClassFile> numberedClasses() {
    Map<String, ClassFile> files = new HashMap<>();
    for (VmClass type : loader.recordedClasses())
      if (type.loaderId() == loader.id() && ClassNames.isNumbered(type.name()))
        files.put(type.name(), currentFileOf(type));
    return files;
  }

  private void propose(Collection<ClassFile> given, ClassNames names) {
    List<ClassFile> loaded = new ArrayList<>();
    List<ClassFile> unloaded = new ArrayList<>();
    Map<String, ClassFile> rewritten = new HashMap<>();
    for (ClassFile each : given) {
      byte[] bytes = names.rewrite(each);
      boolean differs = !Arrays.equals(bytes, each.bytes());
      ClassFile file =
          differs ? Redefinition.parse(thread, names.liveName(each.name()), bytes) : each;
      boolean isLoaded = loader.recorded(file.name()) != null;
      (isLoaded ? loaded : unloaded).add(file);
      if (differs) absent.remove(each.name());
      if (differs && !isLoaded) rewritten.put(file.name(), file);
    }
    absent.putAll(rewritten);
    for (ClassFile file : loaded) revise(file, false);
    for (ClassFile file : loaded) {
      VmClass type = load(file.name());
      if (type.upcoming() == type.current()
          && !Enums.reorderedIn(file.pool(), this::losingConstants).isEmpty()) revise(file, true);
    }
    for (ClassFile file : unloaded) {
      define(file.name());
      if (!Enums.reorderedIn(file.pool(), loader::recorded).isEmpty()) revise(file, true);
    }
  }

  private @Nullable VmClass losingConstants(String name) {
    return loader.recorded(name) instanceof VmClass type && Enums.losesConstants(type)
        ? type
        : null;
  }

  private void revise(ClassFile given, boolean evenIfSame) {
    redefinition.workOn(given.name());
    VmClass type = load(given.name());
    domain.set(thread.handle(Mirrors.of(thread, type)).getInt("protectionDomain"));
    ClassFile before = currentFileOf(type);
    byte[] bytes =
        Arrays.equals(before.bytes(), given.bytes()) && type.current() == type
            ? given.bytes()
            : LambdaNames.keep(type, before, given);
    if (!evenIfSame && Arrays.equals(bytes, before.bytes())) return;

    if (!thread.isolate().owns(type))
      throw Refusal.restart(type, "it is a library's, whose code other isolates share");
    defineSupertypes(given);
    Agents agents = Agents.of(thread);
    byte[] untransformed = agents.transform(thread, type, false, bytes, false);
    ClassFile file =
        Redefinition.parse(
            thread, type.name(), agents.transform(thread, type, false, untransformed, true));
    Difference difference = new Difference(type.current().file(), file);
    difference.checkPossible();
    redefinition.propose(type, file, difference, untransformed);
  }

  private void defineSupertypes(ClassFile file) {
    try (var _ = Calls.nested(thread)) {
      if (file.superName() != null) define(file.superName());
      file.interfaces().forEach(this::define);
    }
  }

  private void define(String name) {
    ClassFile file = absent.remove(name);
    if (file == null) return;
    defineSupertypes(file);
    redefinition.workOn(name);
    added.add(
        ClassDefinition.define(thread, loaderObject, name, file.bytes(), domain, "a hot swap"));
  }
}
