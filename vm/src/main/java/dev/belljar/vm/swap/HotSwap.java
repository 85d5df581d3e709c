package dev.belljar.vm.swap;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.loading.Agents;
import dev.belljar.vm.loading.BootClassPath;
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

/** Gives the application class loader of a swappable isolate new class files. */
public final class HotSwap {
  /** What one swap leaves for the next. */
  private static final class Legacy {
    ClassNames names = new ClassNames(Map.of());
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

  private HotSwap(GuestThread thread, Redefinition redefinition) {
    this.thread = thread;
    this.redefinition = redefinition;
    loader = thread.isolate().loaders().get(Origin.APP_LOADER);
    loaderObject = thread.handle(thread.isolate().loaders().objectOf(Origin.APP_LOADER));
    domain = thread.handle(0);
  }

  /**
   * @param classFiles by the internal names of their classes
   */
  public static SwapResult apply(GuestThread thread, Map<String, byte[]> classFiles) {
    try (var _ = thread.scope();
        Redefinition redefinition = new Redefinition(thread)) {
      String context = "";
      try {
        HotSwap swap = new HotSwap(thread, redefinition);
        Legacy legacy = thread.isolate().attachment(Legacy.class, Legacy::new);
        Map<String, ClassFile> files = swap.read(classFiles);
        ClassNames names = legacy.names.after(files, swap.numberedClasses());
        swap.propose(files.values(), names);
        redefinition.verify();
        redefinition.makeRoom();
        context = "initialising its new statics threw ";
        redefinition.commit();
        legacy.names = names;
        return new SwapResult.Applied(namesOf(redefinition.subjects()), namesOf(swap.added));
      } catch (GuestException e) {
        throw Refusal.ofPending(thread, redefinition.className(), context);
      } catch (LinkageFailure failure) {
        throw new Refusal(redefinition.className(), String.valueOf(failure.getMessage()));
      }
    } catch (Refusal refusal) {
      return new SwapResult.Refused(String.valueOf(refusal.getMessage()));
    }
  }

  private static List<String> namesOf(List<VmClass> types) {
    return types.stream().map(VmClass::binaryName).sorted().toList();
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
      Handle resource = BootClassPath.findClass(loaderObject.getObject("ucp"), file.name());
      if (resource.isNull()) {
        absent.put(file.name(), file);
        return;
      }
      Handle bytes = resource.callObject("getBytes", "()[B");
      if (bytes.length() != file.bytes().length || !Arrays.equals(bytes.bytes(), file.bytes()))
        load(file.name());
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
    for (ClassFile file : unloaded) {
      define(file.name());
      if (!Enums.reorderedIn(file.pool(), loader::recorded).isEmpty()) revise(file, true);
    }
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

    defineSupertypes(given);
    Agents agents = Agents.of(thread);
    byte[] untransformed = agents.transform(thread, type, false, bytes, false);
    ClassFile file =
        Redefinition.parse(
            thread, type.name(), agents.transform(thread, type, false, untransformed, true));
    Difference difference = new Difference(type.current().file(), file);
    difference.checkPossible();
    LostEdits.check(thread, type, file);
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
