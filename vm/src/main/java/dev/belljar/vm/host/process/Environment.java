package dev.belljar.vm.host.process;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.posix.CString;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The environment variables that a guest sees. */
public final class Environment {
  private Environment() {}

  /** The outside's variables that are granted, byte for byte, and then those set outright. */
  public static Map<CString, CString> of(
      GrantSet grants, Supplier<Map<CString, CString>> outside, Map<String, String> variables) {
    Map<CString, CString> environment = new LinkedHashMap<>();
    if (grants.all() || !grants.env().isEmpty()) {
      for (Map.Entry<CString, CString> variable : outside.get().entrySet())
        if (grants.showsVariable(variable.getKey().toString()))
          environment.put(variable.getKey(), variable.getValue());
    }
    environment.putAll(encoded(variables));
    return environment;
  }

  public static Map<CString, CString> encoded(Map<String, String> variables) {
    Map<CString, CString> environment = new LinkedHashMap<>();
    for (Map.Entry<String, String> variable : variables.entrySet())
      environment.put(CString.of(variable.getKey()), CString.of(variable.getValue()));
    return environment;
  }

  /** {@code System.getenv} would lose the bytes that are not text in the host's locale. */
  public static Map<CString, CString> ofHost() {
    return OfHost.VARIABLES;
  }

  /** Takes each {@code NAME=value} up to its zero. */
  static Map<CString, CString> parse(String block) {
    Map<CString, CString> variables = new LinkedHashMap<>();
    for (String entry : block.split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals >= 0)
        variables.putIfAbsent(
            new CString(entry.substring(0, equals)), new CString(entry.substring(equals + 1)));
    }
    return variables;
  }

  private static final class OfHost {
    static final Map<CString, CString> VARIABLES = parse(ProcessFiles.read("environ"));
  }
}
