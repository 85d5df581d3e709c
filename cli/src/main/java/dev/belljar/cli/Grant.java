package dev.belljar.cli;

import dev.belljar.Grants;
import dev.belljar.vm.host.HostAccess;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One {@code --allow-} option, as {@code run} and {@code batch} both take them. */
record Grant(Kind kind, String value) {
  private static final String ANY = "*";

  enum Kind {
    ALL,
    READ,
    WRITE,
    NET,
    ENV,
    RUN
  }

  /** Null if the word is no such option. */
  static @Nullable Grant parse(String option) {
    int equals = option.indexOf('=');
    String value = equals < 0 ? "" : option.substring(equals + 1);
    return switch (equals < 0 ? option : option.substring(0, equals + 1)) {
      case "--allow-all" -> new Grant(Kind.ALL, ANY);
      case "--allow-env" -> new Grant(Kind.ENV, ANY);
      case "--allow-run" -> new Grant(Kind.RUN, ANY);
      case "--allow-read", "--allow-read=" -> checked(option, Kind.READ, value, "PATH");
      case "--allow-write", "--allow-write=" -> checked(option, Kind.WRITE, value, "PATH");
      case "--allow-net", "--allow-net=" -> checked(option, Kind.NET, value, "HOST:PORT");
      case "--allow-env=" -> checked(option, Kind.ENV, value, "NAME");
      case "--allow-run=" -> checked(option, Kind.RUN, value, "PROGRAM");
      default -> null;
    };
  }

  private static Grant checked(String option, Kind kind, String value, String form) {
    if (value.isEmpty())
      throw UsageException.invalid(option, "expected " + option.replace("=", "") + "=" + form);
    Grant grant = new Grant(kind, value);
    try {
      grant.applyTo(HostAccess.builder());
    } catch (IllegalArgumentException e) {
      throw UsageException.invalid(option, String.valueOf(e.getMessage()));
    }
    return grant;
  }

  HostAccess.Builder applyTo(HostAccess.Builder access) {
    return switch (kind) {
      case ALL -> access.allowAll();
      case READ -> access.allowRead(Path.of(value));
      case WRITE -> access.allowWrite(Path.of(value));
      case NET -> access.allowNet(value);
      case ENV -> access.allowEnv(value);
      case RUN -> access.allowRun(value);
    };
  }

  Grants addTo(Grants grants) {
    return switch (kind) {
      case ALL -> Grants.all();
      case READ -> grants.allowRead(Path.of(value));
      case WRITE -> grants.allowWrite(Path.of(value));
      case NET -> grants.allowNet(value);
      case ENV -> grants.allowEnv(value);
      case RUN -> grants.allowRun(value);
    };
  }
}
