package dev.belljar.vm.host.grant;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * The exceptions to denial.
 *
 * @param all whether the guest may do whatever the host process may
 * @param read files and folders that may be read
 * @param write files and folders that may be read and changed
 * @param net addresses to connect to or listen on
 * @param env names of the host's environment variables that the guest sees
 * @param run programs that may be started
 */
public record GrantSet(
    boolean all,
    List<Path> read,
    List<Path> write,
    List<NetGrant> net,
    Set<String> env,
    Set<String> run) {
  /** In place of a variable, program or host: all of them. */
  public static final String ANY = "*";

  public GrantSet {
    read = List.copyOf(read);
    write = List.copyOf(write);
    net = List.copyOf(net);
    env = Set.copyOf(env);
    run = Set.copyOf(run);
  }

  public boolean showsVariable(String name) {
    return all || env.contains(ANY) || env.contains(name);
  }
}
