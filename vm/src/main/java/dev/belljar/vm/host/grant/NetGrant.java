package dev.belljar.vm.host.grant;

/**
 * An address that a guest may connect to or listen on.
 *
 * @param host a name, a numeric address, or {@code *} for any
 * @param port a port, 0 for listening on one that the system picks, or {@link #ANY_PORT}
 */
public record NetGrant(String host, int port) {
  public static final int ANY_PORT = -1;
  private static final int MAX_PORT = 65535;

  /** Reads {@code HOST:PORT}, {@code [IPV6]:PORT} or a bare host. Either part may be {@code *}. */
  public static NetGrant parse(String text) {
    int colon = text.lastIndexOf(':');
    boolean hasPort = colon > text.lastIndexOf(']');
    String host = hasPort ? text.substring(0, colon) : text;
    String port = hasPort ? text.substring(colon + 1) : GrantSet.ANY;
    if (host.startsWith("[") && host.endsWith("]")) {
      host = host.substring(1, host.length() - 1);
    } else if (host.contains(":")) {
      throw malformed(text, "an IPv6 address goes in brackets, as in [::1]:8080");
    }
    if (host.isEmpty() || host.contains("/")) {
      throw malformed(text, "expected HOST:PORT, as in localhost:8080");
    }
    if (port.equals(GrantSet.ANY)) {
      return new NetGrant(host, ANY_PORT);
    }
    if (!port.matches("[0-9]{1,5}") || Integer.parseInt(port) > MAX_PORT) {
      throw malformed(text, "the port must be * or a number from 0 to " + MAX_PORT);
    }
    return new NetGrant(host, Integer.parseInt(port));
  }

  private static IllegalArgumentException malformed(String text, String reason) {
    return new IllegalArgumentException("'" + text + "' is not a network address: " + reason);
  }

  public boolean coversPort(int wanted) {
    return port == ANY_PORT || port == wanted;
  }

  public boolean coversName(String name) {
    return host.equals(GrantSet.ANY) || host.equalsIgnoreCase(name);
  }
}
