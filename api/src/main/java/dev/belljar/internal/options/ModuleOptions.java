package dev.belljar.internal.options;

import dev.belljar.vm.options.IsolateOptions;
import java.lang.module.ModuleFinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The options that configure the module system. The JDK reads them from system properties, in
 * {@code jdk.internal.module.ModuleBootstrap}; those that may repeat are numbered from zero.
 */
final class ModuleOptions {
  private final IsolateOptions.Builder isolate;
  private final Map<String, Integer> occurrences = new HashMap<>();

  ModuleOptions(IsolateOptions.Builder isolate) {
    this.isolate = isolate;
  }

  /** Takes the option, or returns false if it is not about modules. */
  boolean accept(String option) {
    int equals = option.indexOf('=');
    String name = equals < 0 ? option : option.substring(0, equals);
    if (propertyOf(name).isEmpty()) return false;
    if (equals < 0 || equals == option.length() - 1)
      throw OptionException.invalid(option, "expected " + name + "=VALUE");
    String value = option.substring(equals + 1);
    check(name, value);
    add(name, value);
    return true;
  }

  private void add(String name, String value) {
    String property = propertyOf(name);
    if (property.endsWith(".")) {
      int index = occurrences.getOrDefault(property, 0);
      occurrences.put(property, index + 1);
      property += index;
    }
    isolate.property(property, value);
  }

  /** The property's name, ending in a dot if it is numbered; empty for other options. */
  private static String propertyOf(String name) {
    return switch (name) {
      case "--module-path" -> "jdk.module.path";
      case "--upgrade-module-path" -> "jdk.module.upgrade.path";
      case "--limit-modules" -> "jdk.module.limitmods";
      case "--add-modules" -> "jdk.module.addmods.";
      case "--add-opens" -> "jdk.module.addopens.";
      case "--add-exports" -> "jdk.module.addexports.";
      case "--add-reads" -> "jdk.module.addreads.";
      case "--patch-module" -> "jdk.module.patch.";
      case "--enable-native-access" -> "jdk.module.enable.native.access.";
      case "--illegal-native-access" -> "jdk.module.illegal.native.access";
      case "--sun-misc-unsafe-memory-access" -> "sun.misc.unsafe.memory.access";
      default -> "";
    };
  }

  /** The JDK would find these faults too, but only while it boots, and in less plain words. */
  private static void check(String name, String value) {
    int slash = value.indexOf('/');
    int equals = value.indexOf('=');
    boolean hasTarget = equals > 0 && equals < value.length() - 1;
    switch (name) {
      case "--add-opens", "--add-exports" -> {
        if (!hasTarget || slash < 1 || slash > equals - 2) {
          throw OptionException.invalid(name + "=" + value, "expected MODULE/PACKAGE=TARGET");
        }
      }
      case "--add-reads" -> {
        if (!hasTarget) {
          throw OptionException.invalid(name + "=" + value, "expected MODULE=TARGET");
        }
      }
      case "--patch-module" -> {
        if (!hasTarget) {
          throw OptionException.invalid(name + "=" + value, "expected MODULE=PATH");
        }
        if (ModuleFinder.ofSystem().find(value.substring(0, equals)).isPresent()) {
          throw OptionException.invalid(
              name + "=" + value, "the JDK's own modules cannot be patched");
        }
      }
      case "--illegal-native-access" ->
          Quantities.choice(name + "=" + value, value, List.of("allow", "warn", "deny"));
      case "--sun-misc-unsafe-memory-access" ->
          Quantities.choice(name + "=" + value, value, List.of("allow", "warn", "debug", "deny"));
      default -> {}
    }
  }
}
