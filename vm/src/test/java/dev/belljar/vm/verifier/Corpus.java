package dev.belljar.vm.verifier;

import dev.belljar.testing.Repository;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A set of class files by internal name, which sees the JDK's classes behind its own. */
record Corpus(String name, Map<String, byte[]> classes) {
  static final Corpus NOTHING = new Corpus("nothing", Map.of());

  private static final Map<String, ClassFile> JDK = new ConcurrentHashMap<>();

  /** The jars that the build has copied from Maven Central, in order of name. */
  static List<Corpus> sampleJars() throws IOException {
    List<Corpus> jars = new ArrayList<>();
    try (Stream<Path> files = Files.list(Repository.resolve("vm/target/sample-jars"))) {
      for (Path file : files.sorted().toList()) {
        try (FileSystem jar = FileSystems.newFileSystem(file)) {
          jars.add(read(file.getFileName().toString(), jar.getPath("/")));
        }
      }
    }
    return jars;
  }

  static List<Path> jdkModules() throws IOException {
    try (Stream<Path> modules = Files.list(jdkPath("/modules"))) {
      return modules.toList();
    }
  }

  static Corpus read(String name, Path root) throws IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String path = root.relativize(file).toString();
        if (path.endsWith(".class")
            && !path.endsWith("module-info.class")
            && !path.startsWith("META-INF")) {
          classes.put(
              path.substring(0, path.length() - ".class".length()), Files.readAllBytes(file));
        }
      }
    }
    return new Corpus(name, classes);
  }

  static Optional<ClassFile> fromJdk(String name) {
    return Optional.ofNullable(JDK.computeIfAbsent(name, _ -> readFromJdk(name).orElse(null)));
  }

  private static Optional<ClassFile> readFromJdk(String name) {
    String packageName = name.substring(0, Math.max(0, name.lastIndexOf('/'))).replace('/', '.');
    if (!name.matches("(\\w+/)+[\\w$-]+") || !Files.exists(jdkPath("/packages/" + packageName))) {
      return Optional.empty();
    }
    try (Stream<Path> modules = Files.list(jdkPath("/packages/" + packageName))) {
      for (Path module : modules.toList()) {
        Path file = jdkPath("/modules/" + module.getFileName() + "/" + name + ".class");
        if (Files.exists(file)) {
          return Optional.of(ClassFileParser.parseTrusted(Files.readAllBytes(file)));
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path jdkPath(String path) {
    return FileSystems.getFileSystem(URI.create("jrt:/")).getPath(path);
  }

  @Override
  public String toString() {
    return name;
  }
}
