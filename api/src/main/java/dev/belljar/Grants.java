package dev.belljar;

import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.host.grant.GrantSet;
import dev.belljar.vm.host.grant.NetGrant;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * What a guest may reach beyond its class path, the JDK and its private temporary folder.
 * Immutable: each {@code allow} method returns a wider copy.
 *
 * <p>A denial is the ordinary exception of the API that the guest used, and names the grant that
 * would allow it.
 */
public final class Grants {
  private static final Grants NONE = new Grants(List.of());

  private final List<Consumer<HostAccess.Builder>> steps;

  private Grants(List<Consumer<HostAccess.Builder>> steps) {
    this.steps = steps;
  }

  /** {@return the default, which grants nothing} */
  public static Grants none() {
    return NONE;
  }

  /** {@return a grant of all that the host process may do} Such a guest is not confined. */
  public static Grants all() {
    return NONE.and(HostAccess.Builder::allowAll);
  }

  /**
   * Adds reading a file, or a folder and all below it. Links and {@code ..} never lead out of it.
   */
  public Grants allowRead(Path path) {
    Path absolute = path.toAbsolutePath();
    return and(access -> access.allowRead(absolute));
  }

  /** Adds reading and changing a file, or a folder and all below it. */
  public Grants allowWrite(Path path) {
    Path absolute = path.toAbsolutePath();
    return and(access -> access.allowWrite(absolute));
  }

  /**
   * Adds connecting to and listening on an address.
   *
   * @param hostAndPort such as {@code localhost:8080} or {@code [::1]:80}; either part may be
   *     {@code *}
   * @throws IllegalArgumentException if it has another form
   */
  public Grants allowNet(String hostAndPort) {
    NetGrant.parse(hostAndPort);
    return and(access -> access.allowNet(hostAndPort));
  }

  /** Shows the guest one of the host's environment variables, or all for {@code *}. */
  public Grants allowEnv(String name) {
    Objects.requireNonNull(name);
    return and(access -> access.allowEnv(name));
  }

  /** Adds starting a program, or any for {@code *}. No limit or grant binds a child process. */
  public Grants allowRun(String program) {
    Objects.requireNonNull(program);
    return and(access -> access.allowRun(program));
  }

  /** {@return whether a guest could change anything outside its isolate, or talk to anyone} */
  public boolean allowEffects() {
    GrantSet set = toSet();
    return set.all() || !set.write().isEmpty() || !set.net().isEmpty() || !set.run().isEmpty();
  }

  boolean reachesFiles() {
    if (steps.isEmpty()) return false;
    GrantSet set = toSet();
    return set.all() || !set.read().isEmpty() || !set.write().isEmpty() || !set.run().isEmpty();
  }

  private GrantSet toSet() {
    HostAccess.Builder access = HostAccess.builder();
    applyTo(access);
    return access.build().grants();
  }

  private Grants and(Consumer<HostAccess.Builder> step) {
    List<Consumer<HostAccess.Builder>> more = new ArrayList<>(steps);
    more.add(step);
    return new Grants(more);
  }

  void applyTo(HostAccess.Builder access) {
    for (Consumer<HostAccess.Builder> step : steps) step.accept(access);
  }
}
