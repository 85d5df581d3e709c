package dev.belljar.vm.jdk.lang;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Origin;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.AssertionSwitch.Scope;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Strings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the JDK from {@code -ea}, {@code -da} and {@code -esa}. */
@NativesOf({"java/lang/Class", "java/lang/ClassLoader"})
final class AssertionNatives {
  private AssertionNatives() {}

  /** A switch for the class wins, then the one for its innermost package, then the default. */
  @Native
  static boolean desiredAssertionStatus0(GuestThread thread, VmClass type) {
    IsolateOptions options = thread.isolate().options();
    if (!type.hasFile()) return false;
    AssertionSwitch found = last(options, Scope.CLASS, type.binaryName());
    String name = type.packageName().replace('/', '.');
    if (found == null) found = last(options, Scope.PACKAGE, name);
    while (found == null && name.contains(".")) {
      name = name.substring(0, name.lastIndexOf('.'));
      found = last(options, Scope.PACKAGE, name);
    }
    if (found != null) return found.enabled();
    return type.loaderId() == Origin.BOOT_LOADER
        ? options.systemAssertions()
        : isEnabledByDefault(options);
  }

  @Native
  static Handle retrieveDirectives(GuestThread thread) {
    Handle directives = Calls.construct(thread, "java/lang/AssertionStatusDirectives", "()V");
    list(thread, directives, Scope.CLASS, "classes", "classEnabled");
    list(thread, directives, Scope.PACKAGE, "packages", "packageEnabled");
    directives.put("deflt", isEnabledByDefault(thread.isolate().options()));
    return directives;
  }

  private static void list(
      GuestThread thread, Handle directives, Scope scope, String namesField, String flagsField) {
    List<AssertionSwitch> switches = new ArrayList<>(thread.isolate().options().assertions());
    switches.removeIf(each -> each.scope() != scope);
    directives.put(
        namesField,
        Allocation.arrayOf(
            thread,
            thread.known().string,
            switches.size(),
            i -> Strings.create(thread, switches.get(i).name())));
    Handle flags = thread.handle(Allocation.array(thread, Kind.BOOLEAN, switches.size()));
    for (int i = 0; i < switches.size(); i++)
      flags.setElement(i, switches.get(i).enabled() ? 1 : 0);
    directives.put(flagsField, flags);
  }

  private static boolean isEnabledByDefault(IsolateOptions options) {
    AssertionSwitch found = last(options, Scope.ALL, "");
    return found != null && found.enabled();
  }

  private static @Nullable AssertionSwitch last(IsolateOptions options, Scope scope, String name) {
    AssertionSwitch found = null;
    for (AssertionSwitch each : options.assertions())
      if (each.scope() == scope && each.name().equals(name)) found = each;
    return found;
  }
}
