package dev.belljar.vm.host.process;

import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.posix.CString;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The environment variables that a guest sees. */
public final class Environment {
  private Environment() {}

  /**
   * Those that are granted, byte for byte, and then those set outright.
   *
   * @param outside what the grants choose from; null for the host's own
   */
  public static Map<CString, CString> of(
      GrantSet grants, @Nullable Map<String, String> outside, Map<String, String> variables) {
    Map<CString, CString> environment = new LinkedHashMap<>();
    if (grants.all() || !grants.env().isEmpty()) {
      for (Map.Entry<CString, CString> variable :
          (outside == null ? OfHost.VARIABLES : encoded(outside)).entrySet())
        if (grants.showsVariable(variable.getKey().toString()))
          environment.put(variable.getKey(), variable.getValue());
    }
    environment.putAll(encoded(variables));
    return environment;
  }

  private static Map<CString, CString> encoded(Map<String, String> variables) {
    Map<CString, CString> environment = new LinkedHashMap<>();
    for (Map.Entry<String, String> variable : variables.entrySet())
      environment.put(CString.of(variable.getKey()), CString.of(variable.getValue()));
    return environment;
  }

  /** {@code System.getenv} would lose the bytes that are not text in the host's locale. */
  private static final class OfHost {
    static final Map<CString, CString> VARIABLES = read();

    private static Map<CString, CString> read() {
      Map<CString, CString> variables = new LinkedHashMap<>();
      try (InputStream in = new FileInputStream("/proc/self/environ")) {
        for (String entry :
            new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).split("\0")) {
          int equals = entry.indexOf('=');
          if (equals >= 0)
            variables.putIfAbsent(
                new CString(entry.substring(0, equals)), new CString(entry.substring(equals + 1)));
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read the host's environment", e);
      }
      return variables;
    }
  }
}
