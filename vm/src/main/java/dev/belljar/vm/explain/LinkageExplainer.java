package dev.belljar.vm.explain;

import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.clues.Clue;
import dev.belljar.vm.host.ClassPathFiles;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.outcome.Thrown;
import dev.belljar.vm.registry.Loaders;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Explains errors of loading, linking, initialisation and casts from their clues. */
final class LinkageExplainer {
  private static final int MAX_PLACES_SHOWN = 100;
  private static final int MAX_SUPERTYPES = 8;

  private final GuestThread thread;
  private final LoaderView loaders;

  LinkageExplainer(GuestThread thread) {
    this.thread = thread;
    this.loaders = new LoaderView(thread);
  }

  /**
   * Null for a clue that only adds to another. Objects may move meanwhile.
   *
   * @param site the program's newest frame when the error was made
   * @param purposes those noted on the error and on the errors that wrap it
   */
  @Nullable Explanation explain(Clue clue, @Nullable Position site, List<String> purposes) {
    return switch (clue) {
      case Clue.MissingClass missing -> missingClass(missing, site, purposes);
      case Clue.FailedCast cast -> failedCast(cast, site);
      case Clue.Disagreement disagreement -> disagreement(disagreement, site);
      case Clue.MissingMember missing -> missingMember(missing, site);
      case Clue.FailedInitializer failed -> failedInitializer(failed);
      case Clue.Purpose _ -> null;
    };
  }

  private Explanation missingClass(
      Clue.MissingClass missing, @Nullable Position site, List<String> purposes) {
    var out =
        new Explanation.Builder(
            "missing-class", "no loader found the class " + missing.name().replace('/', '.'));
    out.addAll("needed by", purposes);
    addSite(out, site);
    Loaders all = thread.isolate().loaders();
    if (!all.isAlive(missing.loader())) return out.build();
    List<Handle> lineage =
        loaders.lineage(all.objectOf(missing.loader().id())).stream().map(thread::handle).toList();
    for (Handle loader : lineage) {
      String name = loaders.name(loader.ref());
      out.add(
          "asked",
          loaders.hasOwnOrder(loader.ref())
              ? name + ", whose own loadClass decides whether and when those above are asked"
              : name);
      List<String> entries = loaders.entries(loader.ref());
      if (loader.isNull() || loader.ref() == all.objectOf(Origin.PLATFORM_LOADER))
        out.add("asked", "  in the JDK's modules");
      for (String entry : entries.subList(0, Math.min(entries.size(), MAX_PLACES_SHOWN)))
        out.add("asked", "  in " + entry + faultOf(entry));
      if (entries.size() > MAX_PLACES_SHOWN)
        out.add("asked", "  and in " + (entries.size() - MAX_PLACES_SHOWN) + " more");
    }
    return out.build();
  }

  private String faultOf(String entry) {
    if (!entry.startsWith("/")) return "";
    try (var _ = thread.blocking()) {
      String fault = ClassPathFiles.faultOf(thread.isolate().host(), entry);
      return fault == null ? "" : ", which " + fault;
    }
  }

  private Explanation failedCast(Clue.FailedCast cast, @Nullable Position site) {
    VmClass twin =
        supertypesOf(cast.from()).stream()
            .filter(type -> type.name().equals(cast.to().name()))
            .findFirst()
            .orElse(null);
    var out =
        new Explanation.Builder(
            "failed-cast",
            twin != null
                ? "two loaders each have a class "
                    + Words.nameOf(twin)
                    + ", and those are different types"
                : "a " + Words.nameOf(cast.from()) + " is not a " + Words.nameOf(cast.to()));
    addSite(out, site);
    out.add("object", loaders.describe(cast.from()));
    if (twin != null && twin != cast.from()) out.add("which is a", loaders.describe(twin));
    out.add("cast to", loaders.describe(cast.to()));
    if (cast.from().loaderId() > Origin.APP_LOADER || cast.to().loaderId() > Origin.APP_LOADER)
      addTree(out, cast.from(), cast.to());
    return out.build();
  }

  private Explanation disagreement(Clue.Disagreement clue, @Nullable Position site) {
    String name =
        clue.name().startsWith("[")
            ? clue.name().substring(clue.name().indexOf('L') + 1, clue.name().length() - 1)
            : clue.name();
    var out =
        new Explanation.Builder(
            "loader-constraint",
            "two loaders must agree on the class "
                + name.replace('/', '.')
                + ", but each has its own");
    addSite(out, site);
    for (VmClass side : List.of(clue.first(), clue.second())) {
      VmClass meant =
          side.name().equals(name) || !loaders.isLoaded(side)
              ? side
              : ClassLoading.findLoaded(thread, side, name);
      if (meant != side) out.add("class", loaders.describe(side));
      if (meant != null) out.add(meant == side ? "class" : "sees", loaders.describe(meant));
    }
    addTree(out, clue.first(), clue.second());
    return out.build();
  }

  private Explanation missingMember(Clue.MissingMember missing, @Nullable Position site) {
    VmClass owner = missing.owner();
    boolean isMethod = missing.descriptor().startsWith("(");
    var out =
        new Explanation.Builder(
            "missing-member",
            "the loaded "
                + owner
                + " has no "
                + (isMethod ? "method " : "field ")
                + declaration(missing.name(), missing.descriptor()));
    addSite(out, site);
    out.add("loaded", loaders.describe(owner));
    for (VmMethod method : owner.methods())
      if (isMethod && method.name().equals(missing.name()))
        out.add("it has", declaration(method.name(), method.descriptor()));
    for (VmField field : owner.fields())
      if (!isMethod && field.name().equals(missing.name()))
        out.add("it has", declaration(field.name(), field.descriptor()));
    if (!loaders.isLoaded(owner)) return out.build();
    Set<String> entries = new LinkedHashSet<>();
    for (VmClass user : site == null ? List.of(owner) : List.of(owner, site.method().holder()))
      for (int loader : loaders.lineage(loaders.loaderOf(user)))
        entries.addAll(loaders.entries(loader));
    supertypesOf(owner).stream()
        .filter(type -> type.hasFile() && !Words.isJdk(type))
        .limit(MAX_SUPERTYPES)
        .forEach(type -> addShadowed(out, type, entries, missing));
    return out.build();
  }

  private void addShadowed(
      Explanation.Builder out, VmClass type, Set<String> entries, Clue.MissingMember missing) {
    String source = loaders.sourceOf(type);
    for (String entry : entries) {
      if (entry.equals(source) || !entry.startsWith("/")) continue;
      try (var _ = thread.blocking()) {
        byte[] bytes = ClassPathFiles.read(thread.isolate().host(), entry, type.name());
        if (bytes == null) continue;
        boolean has =
            ClassFileParser.parse(bytes, type.name())
                .declares(missing.name(), missing.descriptor());
        if (has || type == missing.owner())
          out.add(
              "shadowed",
              type + " in " + entry + (has ? ", which has it" : ", which lacks it too"));
      } catch (LinkageFailure damaged) {
        out.add("shadowed", type + " in " + entry + ", which cannot be read");
      }
    }
  }

  private Explanation failedInitializer(Clue.FailedInitializer failed) {
    Thrown failure = failed.failure();
    var out =
        new Explanation.Builder(
            "failed-initializer",
            "the initialiser of " + failed.type() + " failed, and is never run again");
    out.add("class", loaders.describe(failed.type()));
    out.add(
        "first failure",
        failure.type() + (failure.message() == null ? "" : ": " + failure.message()));
    out.add("in thread", failed.thread());
    out.addAll(
        "at",
        failure
            .frames()
            .subList(0, Math.min(failure.frames().size(), ThreadExplainer.FRAMES_SHOWN)));
    return out.build();
  }

  private void addSite(Explanation.Builder out, @Nullable Position site) {
    if (site == null) return;
    out.add("at", Backtrace.elementOf(site));
    out.add("in", loaders.describe(site.method().holder()));
  }

  private void addTree(Explanation.Builder out, VmClass first, VmClass second) {
    if (loaders.isLoaded(first) && loaders.isLoaded(second))
      out.addAll(
          "loaders",
          loaders.tree(List.of(loaders.loaderOf(first), loaders.loaderOf(second)), _ -> ""));
  }

  private static List<VmClass> supertypesOf(VmClass type) {
    List<VmClass> all = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.superclass()) all.add(each);
    Collections.addAll(all, type.allInterfaces());
    return all;
  }

  private static String declaration(String name, String descriptor) {
    if (!descriptor.startsWith("(")) return Descriptors.javaName(descriptor) + " " + name;
    return Descriptors.javaName(Descriptors.returnType(descriptor))
        + " "
        + name
        + "("
        + Descriptors.javaParameters(descriptor)
        + ")";
  }
}
