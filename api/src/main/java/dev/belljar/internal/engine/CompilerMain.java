package dev.belljar.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.belljar.vm.bytecode.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * A guest program that compiles one source file. It prints each package that it looks for on the
 * class path, and at last the main class. It must use nothing but the JDK, because only its own
 * class files are given to the guest.
 *
 * <p>It reads the source and writes the classes itself, because javac reports a full disk as it
 * does an error in the source.
 */
public final class CompilerMain extends ForwardingJavaFileManager<JavaFileManager> {
  // The prefixes of the lines that it prints.
  static final String PACKAGE = "package ";
  static final String MAIN_CLASS = "main ";

  // Exit statuses, as javac has them.
  static final int ERRORS = 1;
  private static final int SYSTEM_ERROR = 3;

  private final List<Output> outputs = new ArrayList<>();

  private CompilerMain(JavaFileManager files) {
    super(files);
  }

  /** The arguments are the source file, the folder for classes, and the class path. */
  public static void main(String[] args) {
    try {
      System.exit(compile(Path.of(args[0]), args[1], args[2]));
    } catch (IOException e) {
      System.err.println("error: " + e);
      System.exit(SYSTEM_ERROR);
    }
  }

  private static int compile(Path source, String classes, String classPath) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    CompilerMain files = new CompilerMain(compiler.getStandardFileManager(null, null, null));
    // An empty class path would stand for the working directory.
    List<String> options =
        List.of(
            "-cp",
            classPath.isEmpty() ? classes : classPath,
            "-proc:none",
            "-sourcepath",
            classes,
            "-g",
            "-Xlint:-options");
    JavacTask task =
        (JavacTask) compiler.getTask(null, files, null, options, null, List.of(new Source(source)));
    Progress progress = new Progress();
    task.addTaskListener(progress);
    if (!task.call()) return ERRORS;
    if (progress.mainClass == null) {
      System.err.println(source + ": error: no class is declared");
      return ERRORS;
    }
    for (Output output : files.outputs) output.writeInto(Path.of(classes));
    System.out.println(MAIN_CLASS + progress.mainClass);
    return 0;
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    if (location == StandardLocation.CLASS_PATH)
      System.out.println(PACKAGE + packageName.replace('.', '/'));
    return super.list(location, packageName, kinds, recurse);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
    outputs.add(new Output(className.replace('.', '/') + kind.extension));
    return outputs.getLast();
  }

  private static final class Output extends SimpleJavaFileObject {
    private final String file;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Output(String file) {
      super(URI.create("memory:/class"), Kind.CLASS);
      this.file = file;
    }

    @Override
    public OutputStream openOutputStream() {
      return bytes;
    }

    void writeInto(Path folder) throws IOException {
      Files.createDirectories(folder.resolve(file).getParent());
      Files.write(folder.resolve(file), bytes.toByteArray());
    }
  }

  private static final class Source extends SimpleJavaFileObject {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String text;

    Source(Path file) throws IOException {
      super(file.toUri(), Kind.SOURCE);
      byte[] bytes = Files.readAllBytes(file);
      // UTF-8 has no such byte, and both byte order marks of UTF-16 start with one.
      boolean isWide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
      text = new String(bytes, isWide ? UTF_16 : UTF_8);
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && !simpleName.endsWith("-info");
    }
  }

  /** Finds the main class as the compiler goes. */
  private static final class Progress implements TaskListener {
    private @Nullable String mainClass;

    /**
     * By the end of this phase, the methods of a compact source file have been given their class.
     */
    @Override
    public void finished(TaskEvent event) {
      if (event.getKind() != TaskEvent.Kind.ENTER) return;
      CompilationUnitTree unit = event.getCompilationUnit();
      String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
      for (Tree tree : unit.getTypeDecls()) {
        if (!(tree instanceof ClassTree type)) continue;
        boolean declaresMain =
            type.getMembers().stream()
                .anyMatch(member -> member instanceof MethodTree method && isMain(method));
        if (mainClass == null || declaresMain) mainClass = prefix + type.getSimpleName();
        if (declaresMain) return;
      }
    }
  }

  /** JLS 12.1.4, as far as the syntax tells. */
  private static boolean isMain(MethodTree method) {
    List<String> types =
        method.getParameters().stream().map(each -> each.getType().toString()).toList();
    return method.getName().contentEquals("main")
        && !method.getModifiers().getFlags().contains(Modifier.PRIVATE)
        && List.of("", "String[]", "java.lang.String[]").contains(String.join(",", types));
  }
}
