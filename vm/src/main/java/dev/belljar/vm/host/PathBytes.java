package dev.belljar.vm.host;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;

/** File names as the guest's system calls give them: bytes, which need not be text. */
public final class PathBytes {
  /** The guest is told the host's encoding of names, so the two agree. */
  public static final Charset ENCODING =
      Charset.forName(System.getProperty("sun.jnu.encoding"), StandardCharsets.UTF_8);

  private PathBytes() {}

  public static Path toPath(String name) {
    return toPath(name.getBytes(ENCODING));
  }

  /** The name ends at its first zero byte, as in C. */
  public static Path toPath(byte[] name) {
    int length = 0;
    boolean ascii = true;
    for (; length < name.length && name[length] != 0; length++) {
      ascii &= name[length] > 0;
    }
    if (ascii) {
      return Path.of(new String(name, 0, length, StandardCharsets.ISO_8859_1));
    }
    // A file URI is the one way to give the host's library bytes that it cannot decode.
    StringBuilder uri = new StringBuilder("file:///");
    for (int i = 0; i < length; i++) {
      if (name[i] != '/') {
        uri.append('%').append(HexFormat.of().toHexDigits(name[i]));
      } else if (uri.charAt(uri.length() - 1) != '/') {
        uri.append('/');
      }
    }
    Path rooted = Path.of(URI.create(uri.toString()));
    return name[0] == '/' ? rooted : rooted.subpath(0, rooted.getNameCount());
  }

  public static byte[] of(Path path) {
    String text = path.toString();
    if (text.indexOf('\uFFFD') < 0) {
      return text.getBytes(ENCODING);
    }
    String escaped = Path.of("/").resolve(path).toUri().getRawPath();
    int end = escaped.length() - (escaped.endsWith("/") ? 1 : 0);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = path.isAbsolute() ? 0 : 1; i < end; ) {
      boolean escape = escaped.charAt(i) == '%';
      bytes.write(escape ? HexFormat.fromHexDigits(escaped, i + 1, i + 3) : escaped.charAt(i));
      i += escape ? 3 : 1;
    }
    return bytes.toByteArray();
  }
}
