package dev.belljar.internal.inspect;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * What a jar, a folder or a single class file holds. Damage is noted, and the rest is still read.
 */
final class ClassPathEntry {
  private static final int MAX_FILE = 64 << 20;

  private interface Content {
    InputStream open() throws IOException;
  }

  /** The file is empty if the whole entry is to blame. */
  record Damage(String source, String file, String problem) {}

  final String source;
  final List<ClassFile> classes = new ArrayList<>();
  final List<Damage> damage = new ArrayList<>();

  /** The versions of the Maven artifacts inside, by "group:name". */
  final Map<String, String> artifacts = new TreeMap<>();

  ClassPathEntry(String source) {
    this.source = source;
    try {
      Path path = Path.of(source);
      if (Files.isDirectory(path)) readFolder(path);
      else if (!Files.isRegularFile(path)) noteDamage("", "there is no such file");
      else if (source.endsWith(".class")) read("", () -> Files.newInputStream(path));
      else readJar(path.toFile());
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      noteDamage("", String.valueOf(e.getMessage()));
    }
  }

  private void readFolder(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList())
        offer(folder.relativize(file).toString(), () -> Files.newInputStream(file));
    }
  }

  private void readJar(File file) throws IOException {
    try (JarFile jar = new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version())) {
      for (JarEntry entry : jar.versionedStream().toList())
        offer(entry.getName(), () -> jar.getInputStream(entry));
    }
  }

  private void offer(String name, Content content) {
    boolean isWanted =
        name.startsWith("META-INF/")
            ? name.endsWith("/pom.properties")
            : name.endsWith(".class") && !name.endsWith("module-info.class");
    if (isWanted) read(name, content);
  }

  /** The name is empty for a class file that stands alone. */
  private void read(String name, Content content) {
    try (InputStream in = content.open()) {
      byte[] bytes = in.readNBytes(MAX_FILE);
      if (name.endsWith(".properties")) {
        Properties pom = new Properties();
        pom.load(new ByteArrayInputStream(bytes));
        artifacts.put(
            pom.getProperty("groupId") + ":" + pom.getProperty("artifactId"),
            pom.getProperty("version", "?"));
        return;
      }
      ClassFile file =
          ClassFileParser.parse(
              bytes, name.isEmpty() ? null : name.substring(0, name.lastIndexOf('.')), true);
      if (name.isEmpty() || name.equals(file.name() + ".class")) classes.add(file);
      else noteDamage(name, "it holds " + file.name() + ", which no loader would look for here");
    } catch (IOException | LinkageFailure | IllegalArgumentException e) {
      noteDamage(name, String.valueOf(e.getMessage()));
    }
  }

  private void noteDamage(String file, String problem) {
    damage.add(new Damage(source, file, problem));
  }
}
