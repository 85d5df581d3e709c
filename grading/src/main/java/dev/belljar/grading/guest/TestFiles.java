package dev.belljar.grading.guest;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.StackWalker.StackFrame;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.security.CodeSource;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Puts the tests on the application's class path, but hides their files from the submission. One
 * loader defines libraries, tests and submission, so they see each other as they do under java.
 */
final class TestFiles extends URLStreamHandler {
  private static final StackWalker WALKER =
      StackWalker.getInstance(
          Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_HIDDEN_FRAMES));

  private final Material material;
  private final URL tests;
  private final URL submission;

  /** A test may hand these to the submission, which can then read those files and no others. */
  private final Set<URL> givenOut =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  private TestFiles(Material material, String submissionFolder) throws IOException {
    this.material = material;
    tests = URL.of(URI.create("tests:/"), this);
    submission = new File(submissionFolder).toURI().toURL();
  }

  static void mount(ClassPath path, Material material, List<String> folders)
      throws IOException, ReflectiveOperationException {
    TestFiles files = new TestFiles(material, folders.getFirst());
    URL[] urls = new URL[1 + folders.size()];
    urls[0] = files.tests;
    for (int i = 1; i < urls.length; i++) urls[i] = new File(folders.get(i - 1)).toURI().toURL();
    path.restore(urls);
  }

  /** Loads and links what {@link #mount} and a test's classes need. */
  static void rehearse() throws IOException {
    TestFiles files = new TestFiles(_ -> new byte[0], "/");
    files.openConnection(files.tests).getInputStream().close();
  }

  @Override
  protected URLConnection openConnection(URL url) throws IOException {
    String path = url.getPath().replaceFirst("^/", "").replace("+", "%2B");
    byte[] bytes = material.read(URLDecoder.decode(path, StandardCharsets.UTF_8));
    if (bytes == null || !mayRead(url)) throw new FileNotFoundException(url.toString());
    return new URLConnection(url) {
      @Override
      public void connect() {}

      @Override
      public int getContentLength() {
        return bytes.length;
      }

      @Override
      public InputStream getInputStream() {
        return new ByteArrayInputStream(bytes);
      }
    };
  }

  @SuppressWarnings("URLEqualsHashCode") // The set compares by identity.
  private boolean mayRead(URL url) {
    if (givenOut.contains(url) || WALKER.walk(TestFiles::definesClass)) return true;
    if (!WALKER.walk(this::worksForTestsAlone)) return false;
    givenOut.add(url);
    return true;
  }

  private static boolean definesClass(Stream<StackFrame> frames) {
    return frames
        .dropWhile(frame -> frame.getDeclaringClass() == TestFiles.class)
        .takeWhile(frame -> frame.getDeclaringClass().getClassLoader() == null)
        .anyMatch(frame -> frame.getMethodName().equals("findClassOnClassPathOrNull"));
  }

  private boolean worksForTestsAlone(Stream<StackFrame> frames) {
    boolean forTests = false;
    for (StackFrame frame : frames.toList()) {
      Class<?> type = frame.getDeclaringClass();
      CodeSource source = type.getProtectionDomain().getCodeSource();
      String place = source == null ? "" : String.valueOf(source.getLocation());
      if (place.equals(submission.toString())) return false;
      forTests |= type == TestRun.class || place.equals(tests.toString());
    }
    return forTests;
  }
}
