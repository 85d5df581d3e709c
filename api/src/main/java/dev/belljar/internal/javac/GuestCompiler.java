package dev.belljar.internal.javac;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.tools.Diagnostic;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * Compiles sources in memory, as a guest. Only the open jars last from one compilation to the next.
 * It must use nothing but the JDK and the classes that {@link CompilerCalls#install} lists.
 */
public final class GuestCompiler extends ForwardingJavaFileManager<JavaFileManager> {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  private static final StandardJavaFileManager FILES =
      JAVAC.getStandardFileManager(null, null, null);
  private static final List<String> OPTIONS =
      List.of("-proc:none", "-g", "-parameters", "-Xlint:-options");

  private final List<ClassFile> given = new ArrayList<>();
  private final List<ClassFile> made = new ArrayList<>();
  private final List<String> packages = new ArrayList<>();

  private GuestCompiler() {
    super(FILES);
  }

  public static void open(List<String> classPath) throws IOException {
    // The host deletes the class files after this call, so all are loaded now.
    var _ = GuestCompiler.class.getNestMembers();
    var _ = Answer.class.getName();
    FILES.setLocationFromPaths(
        StandardLocation.CLASS_PATH, classPath.stream().map(Path::of).toList());
    FILES.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
  }

  /**
   * @param classFiles come after the class path
   */
  public static Answer compile(Map<String, byte[]> sources, Map<String, byte[]> classFiles) {
    GuestCompiler files = new GuestCompiler();
    classFiles.forEach((name, bytes) -> files.given.add(new ClassFile(name, bytes)));
    List<Source> units = new ArrayList<>();
    sources.forEach((name, bytes) -> units.add(new Source(name, bytes, units.size())));
    StringWriter messages = new StringWriter();
    JavacTask task = (JavacTask) JAVAC.getTask(messages, files, null, OPTIONS, null, units);
    Progress progress = new Progress(task, units);
    task.addTaskListener(progress);
    if (!task.call()) return new Answer("", messages.toString(), files.packages, Map.of());
    if (progress.mainClass.isEmpty())
      messages.write(units.getFirst().name + ": error: no class is declared\n");
    Map<String, byte[]> classes = new HashMap<>();
    for (ClassFile file : files.made) classes.put(file.path, file.bytes.toByteArray());
    return new Answer(progress.mainClass, messages.toString(), files.packages, classes);
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    Iterable<JavaFileObject> found = super.list(location, packageName, kinds, recurse);
    if (location != StandardLocation.CLASS_PATH) return found;
    String folder = packageName.replace('.', '/');
    packages.add(folder);
    List<JavaFileObject> all = new ArrayList<>();
    found.forEach(all::add);
    for (ClassFile file : given) if (file.folder.equals(folder)) all.add(file);
    return all;
  }

  @Override
  public String inferBinaryName(Location location, JavaFileObject file) {
    return file instanceof ClassFile own
        ? own.path.substring(0, own.path.lastIndexOf('.')).replace('/', '.')
        : super.inferBinaryName(location, file);
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
    made.add(new ClassFile(className.replace('.', '/') + kind.extension, new byte[0]));
    return made.getLast();
  }

  private static final class ClassFile extends SimpleJavaFileObject {
    private static final URI NOWHERE = URI.create("memory:/class");

    private final String path;
    private final String folder;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    ClassFile(String path, byte[] content) {
      super(NOWHERE, Kind.CLASS);
      this.path = path;
      folder = path.substring(0, Math.max(0, path.lastIndexOf('/')));
      bytes.writeBytes(content);
    }

    @Override
    public String getName() {
      return path;
    }

    @Override
    public InputStream openInputStream() {
      return new ByteArrayInputStream(bytes.toByteArray());
    }

    @Override
    public OutputStream openOutputStream() {
      return bytes;
    }
  }

  private static final class Source extends SimpleJavaFileObject {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final char UNREADABLE = '\uFFFD';

    private final String name;
    private final String text;
    private final boolean isDamaged;

    /** The compiler names the class of a compact source file after the end of the URI. */
    Source(String name, byte[] bytes, int index) {
      super(
          URI.create("memory:/" + index + "/" + URLEncoder.encode(name, UTF_8).replace("%2F", "/")),
          Kind.SOURCE);
      this.name = name;
      // UTF-8 has no such byte, and both byte order marks of UTF-16 start with one.
      boolean isWide = bytes.length > 0 && Byte.toUnsignedInt(bytes[0]) >= 0xFE;
      String all = new String(bytes, isWide ? UTF_16 : UTF_8);
      isDamaged =
          !isWide && all.indexOf(UNREADABLE) >= 0 && !Arrays.equals(all.getBytes(UTF_8), bytes);
      text = all.startsWith(BYTE_ORDER_MARK) ? all.substring(1) : all;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    /** A public class may be in a file of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return kind == Kind.SOURCE && (!simpleName.endsWith("-info") || isNamed(simpleName));
    }

    boolean isNamed(String simpleName) {
      return ("/" + name).endsWith("/" + simpleName + ".java");
    }
  }

  /** Checks literals and finds the main class as the compiler goes. */
  private static final class Progress implements TaskListener {
    private final JavacTask task;
    private final Map<URI, Source> sources = new HashMap<>();
    private String mainClass = "";
    private int bestRank = -1;

    Progress(JavacTask task, List<Source> units) {
      this.task = task;
      for (Source unit : units) sources.put(unit.toUri(), unit);
    }

    @Override
    public void finished(TaskEvent event) {
      CompilationUnitTree unit = event.getCompilationUnit();
      if (event.getKind() == TaskEvent.Kind.PARSE && sourceOf(unit).isDamaged)
        unit.accept(new Literals(Trees.instance(task), unit, sourceOf(unit).text), null);
      // By the end of this phase, the methods of a compact source file have been given their class.
      if (event.getKind() != TaskEvent.Kind.ENTER) return;
      String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
      for (Tree tree : unit.getTypeDecls()) {
        if (!(tree instanceof ClassTree type)) continue;
        int rank = rank(type, sourceOf(unit));
        if (rank > bestRank) mainClass = prefix + type.getSimpleName();
        bestRank = Math.max(rank, bestRank);
      }
    }

    private Source sourceOf(CompilationUnitTree unit) {
      return Objects.requireNonNull(sources.get(unit.getSourceFile().toUri()));
    }

    /** Each trait outweighs all that follow it. */
    private static int rank(ClassTree type, Source source) {
      String name = type.getSimpleName().toString();
      boolean declaresMain =
          type.getMembers().stream()
              .anyMatch(member -> member instanceof MethodTree method && isMain(method));
      return (declaresMain ? 8 : 0)
          + (source.isNamed(name) ? 4 : 0)
          + (type.getModifiers().getFlags().contains(Modifier.PUBLIC) ? 2 : 0)
          + (name.equals("Main") ? 1 : 0);
    }
  }

  /** Refuses the literals that hold bytes which are not text. In a comment those do no harm. */
  private static final class Literals extends TreeScanner<@Nullable Void, @Nullable Void> {
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final String text;

    Literals(Trees trees, CompilationUnitTree unit, String text) {
      this.trees = trees;
      this.unit = unit;
      this.text = text;
    }

    /** The parser joins literals that are added, so a comment may lie within one. */
    @Override
    public @Nullable Void visitLiteral(LiteralTree literal, @Nullable Void unused) {
      int start = (int) trees.getSourcePositions().getStartPosition(unit, literal);
      int end = (int) trees.getSourcePositions().getEndPosition(unit, literal);
      if (String.valueOf(literal.getValue()).indexOf(Source.UNREADABLE) >= 0
          && text.indexOf(Source.UNREADABLE, start, Math.max(start, end)) >= 0)
        trees.printMessage(
            Diagnostic.Kind.ERROR,
            "unmappable character for encoding UTF-8 in this literal: save the file as UTF-8",
            literal,
            unit);
      return null;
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
