package dev.belljar.vm.host;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The system's users or groups. A guest under grants knows only its own, and by an alias. */
public enum Accounts {
  USERS("/etc/passwd"),
  GROUPS("/etc/group");

  public static final int UNKNOWN = -1;

  private final String database;

  Accounts(String database) {
    this.database = database;
  }

  /** The id that the host process runs under. */
  public int current() {
    for (String owned : List.of("/proc/self", System.getProperty("user.home"))) {
      try {
        FileStatus status = FileStatus.of(Path.of(owned));
        return this == USERS ? status.user() : status.group();
      } catch (IOException _) {
        // Not every system has /proc.
      }
    }
    return UNKNOWN;
  }

  public @Nullable String nameOf(Host host, int id) {
    for (Map.Entry<String, Integer> account : visibleTo(host).entrySet()) {
      if (account.getValue() == id) {
        return account.getKey();
      }
    }
    return null;
  }

  public int idOf(Host host, String name) {
    return visibleTo(host).getOrDefault(name, UNKNOWN);
  }

  /** Each line of the database is {@code name:password:id:...}. */
  private Map<String, Integer> visibleTo(Host host) {
    if (!host.access().grants().all())
      return Map.of(this == USERS ? host.userName() : Host.ANONYMOUS, current());
    Map<String, Integer> ids = new LinkedHashMap<>();
    try {
      for (String line : Files.readAllLines(Path.of(database), StandardCharsets.ISO_8859_1)) {
        String[] fields = line.split(":", -1);
        if (fields.length > 2 && fields[2].matches("[0-9]{1,9}")) {
          ids.put(fields[0], Integer.valueOf(fields[2]));
        }
      }
    } catch (IOException _) {
      // Without names, the guest's library shows numbers.
    }

    return ids;
  }
}
