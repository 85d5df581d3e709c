package dev.belljar.vm.launch;

import dev.belljar.vm.jdk.PrebuiltBridges;
import dev.belljar.vm.options.EngineOptions;
import dev.belljar.vm.options.ExecutionMode;
import dev.belljar.vm.runtime.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A step in building the launcher. It writes a jar, to go before Belljar's own on the class path,
 * of classes that could not otherwise get into the host's ahead-of-time cache.
 */
public final class Prebuilder {
  private static final String SUFFIX = ".class";

  /** The offset in a class file (JVMS 4.1). */
  private static final int MAJOR_VERSION = 6;

  private Prebuilder() {}

  /**
   * @param arguments the jar to write, and the file for the property {@code belljar.natives}
   */
  public static void main(String[] arguments) throws IOException, URISyntaxException {
    Map<String, byte[]> classFiles = new TreeMap<>();
    try (Engine engine = Engines.create(EngineOptions.of(ExecutionMode.INTERPRET))) {
      Files.write(Path.of(arguments[1]), PrebuiltBridges.generate(engine.image(), classFiles));
    }
    addOldClasses(classFiles);
    try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[0])))) {
      for (Map.Entry<String, byte[]> classFile : classFiles.entrySet()) {
        jar.putNextEntry(new ZipEntry(classFile.getKey() + SUFFIX));
        jar.write(classFile.getValue());
      }
    }
  }

  /**
   * ASM and picocli are built for Java 5, and the host leaves class files without stack maps out of
   * its cache.
   */
  private static void addOldClasses(Map<String, byte[]> classFiles)
      throws IOException, URISyntaxException {
    Path source = Path.of(Type.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (ZipFile jar = new ZipFile(source.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (!entry.getName().endsWith(SUFFIX)) continue;
        try (InputStream in = jar.getInputStream(entry)) {
          ClassReader original = new ClassReader(in);
          if (original.readUnsignedShort(MAJOR_VERSION) < Opcodes.V1_6)
            classFiles.put(original.getClassName(), withStackMaps(original));
        }
      }
    }
  }

  private static byte[] withStackMaps(ClassReader original) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    original.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public void visit(
              int version,
              int access,
              String name,
              String signature,
              String superName,
              String[] interfaces) {
            super.visit(
                Math.max(version, Opcodes.V1_8), access, name, signature, superName, interfaces);
          }
        },
        0);
    return writer.toByteArray();
  }
}
