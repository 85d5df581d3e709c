package dev.belljar.internal;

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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * A guest program: compiles one source file, and prints the name of its main class. It must stay a
 * single class that uses nothing but the JDK, because only its own class file is given to the
 * guest.
 */
public final class CompilerMain extends SimpleJavaFileObject implements TaskListener {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final Path source;

  private @Nullable String mainClass;

  private CompilerMain(Path source) {
    super(source.toUri(), Kind.SOURCE);
    this.source = source;
  }

  /** The arguments are the source file, the folder for classes, and the class path. */
  public static void main(String[] args) {
    CompilerMain file = new CompilerMain(Path.of(args[0]));
    // An empty class path would stand for the working directory.
    String classPath = args[2].isEmpty() ? args[1] : args[2];
    List<String> options =
        List.of(
            "-d",
            args[1],
            "-cp",
            classPath,
            "-proc:none",
            "-sourcepath",
            args[1],
            "-g",
            "-Xlint:-options");
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, null, options, null, List.of(file));
    task.addTaskListener(file);
    if (!task.call()) System.exit(1);
    if (file.mainClass == null) {
      System.err.println(file.source + ": error: no class is declared");
      System.exit(1);
    }
    System.out.print(file.mainClass);
  }

  @Override
  public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
    byte[] bytes = Files.readAllBytes(source);
    // UTF-8 has no such byte, and both byte order marks of UTF-16 start with one.
    boolean isWide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
    String text = new String(bytes, isWide ? UTF_16 : UTF_8);
    return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
  }

  @Override
  public boolean isNameCompatible(String simpleName, Kind kind) {
    return kind == Kind.SOURCE && !simpleName.endsWith("-info");
  }

  /** By the end of this phase, the methods of a compact source file have been given their class. */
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

  /** JLS 12.1.4, as far as the syntax tells. */
  private static boolean isMain(MethodTree method) {
    List<String> types =
        method.getParameters().stream().map(each -> each.getType().toString()).toList();
    return method.getName().contentEquals("main")
        && !method.getModifiers().getFlags().contains(Modifier.PRIVATE)
        && List.of("", "String[]", "java.lang.String[]").contains(String.join(",", types));
  }
}
