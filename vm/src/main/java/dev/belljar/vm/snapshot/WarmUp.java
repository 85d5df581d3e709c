package dev.belljar.vm.snapshot;

import dev.belljar.vm.classfile.format.ClassFileParser;
import dev.belljar.vm.guest.DormantClasses;
import dev.belljar.vm.guest.JdkStatics;
import dev.belljar.vm.host.HostAccess;
import dev.belljar.vm.host.file.TemporaryFolder;
import dev.belljar.vm.launch.MainThread;
import dev.belljar.vm.launch.Program;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/**
 * Launches {@link WarmUpProgram} as a real program is launched, partly from a jar and partly from a
 * folder. A second application class loader loads it, so its classes are gone by the freeze.
 */
final class WarmUp implements AutoCloseable {
  private static final String PROGRAM = "dev/belljar/vm/snapshot/WarmUpProgram";
  private static final String CLASS_LOADER = "java/lang/ClassLoader";
  private static final String HELPER = "sun/launcher/LauncherHelper";
  private static final String RECURSIVE_OP = "java/math/BigInteger$RecursiveOp";

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final TemporaryFolder scratch = TemporaryFolder.create("warm-up");
  private final Path folder = scratch.path();
  private final Path jar = folder.resolve("program.jar");

  WarmUp() throws IOException {
    byte[] main = classFile(PROGRAM);
    Path mainFile = folder.resolve(PROGRAM + ".class");
    Files.createDirectories(mainFile.getParent());
    Files.write(mainFile, main);
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, PROGRAM.replace('/', '.'));
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (String member : ClassFileParser.parseTrusted(main).attributes().nestMembers()) {
        out.putNextEntry(new JarEntry(member + ".class"));
        out.write(classFile(member));
      }
    }
  }

  private static byte[] classFile(String name) throws IOException {
    try (InputStream in = WarmUp.class.getResourceAsStream("/" + name + ".class")) {
      if (in == null) throw new IOException("Belljar's own jar lacks " + name);
      return in.readAllBytes();
    }
  }

  HostAccess access() {
    // Every isolate gets the image's bytes, so they must not tell where its maker ran.
    return HostAccess.builder()
        .workingDirectory(folder)
        .allowRead(folder)
        .stdout(output)
        .stderr(output)
        .build();
  }

  String output() {
    return output.toString(StandardCharsets.UTF_8);
  }

  void run(GuestThread thread) {
    Handle real = ClassPath.applicationLoader(thread);
    Handle standIn =
        Calls.construct(
            thread,
            real.type().name(),
            "(Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V",
            real.callObject("getParent", "()Ljava/lang/ClassLoader;"),
            ClassPath.create(thread, folder + File.pathSeparator + jar));
    Mirrors.putStatic(thread, CLASS_LOADER, "scl", standIn.ref());
    // BigDecimal's initialiser squares large numbers. This class would then make the common pool,
    // which programs configure at their start, only to learn how far it could fork.
    JdkStatics.skipInitializer(thread, RECURSIVE_OP);
    MainThread.callMain(
        thread, new Program(Program.Mode.JAR, jar.toString(), List.of(jar.toString())));
    Mirrors.putStatic(thread, CLASS_LOADER, "scl", real.ref());
    ClassPath.close(standIn);
    JdkStatics.uninitialize(thread, RECURSIVE_OP);
    JdkStatics.clear(thread, HELPER, "appClass");
    JdkStatics.clear(thread, HELPER, "ostream");
    forgetImageReader(thread);
    // Reflection reads its properties again when it finds this empty.
    JdkStatics.clear(thread, "jdk/internal/reflect/ReflectionFactory", "config");
    // These two remember whether previews are enabled.
    JdkStatics.uninitialize(thread, "jdk/internal/misc/PreviewFeatures");
    JdkStatics.uninitialize(thread, "java/lang/runtime/SwitchBootstraps");
    // What every program needs in order to end.
    for (String name : List.of("java/lang/Shutdown", "java/lang/ApplicationShutdownHooks"))
      Initialization.ensure(thread, thread.jdkClass(name));
    DormantClasses.putToSleep(thread);
  }

  /**
   * The JDK's image reader holds a copy of the JDK image's index, which is larger than all the rest
   * of the heap.
   */
  private static void forgetImageReader(GuestThread thread) {
    String holder = "jdk/internal/module/SystemModuleFinders$SystemImage";
    JdkStatics.clear(thread, holder, "READER");
    JdkStatics.uninitialize(thread, holder);
    JdkStatics.object(thread, "jdk/internal/jimage/ImageReaderFactory", "readers")
        .call("clear", "()V");
    JdkStatics.object(thread, "jdk/internal/jimage/ImageReader$SharedImageReader", "OPEN_FILES")
        .call("clear", "()V");
    // These two have read the properties that say where the image is and how to map it.
    JdkStatics.uninitialize(thread, "jdk/internal/jimage/ImageReaderFactory");
    JdkStatics.uninitialize(thread, "jdk/internal/jimage/BasicImageReader");
  }

  @Override
  public void close() {
    scratch.close();
  }
}
