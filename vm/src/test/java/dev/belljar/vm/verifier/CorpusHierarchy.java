package dev.belljar.vm.verifier;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.format.ClassFileParser;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Stands in for the runtime: a class, the corpus it belongs to, and the JDK. */
final class CorpusHierarchy implements ClassHierarchy {
  static final String NOT_FOUND = "java/lang/NoClassDefFoundError";

  private final Corpus corpus;
  private final Consumer<String> beforeLoad;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Node current;

  private final class Node implements LoadedClass {
    private final ClassFile file;

    Node(ClassFile file) {
      this.file = file;
    }

    @Override
    public ClassFile classFile() {
      return file;
    }

    @Override
    public LoadedClass superclass() {
      return file.superName() == null ? null : find(file.superName());
    }
  }

  CorpusHierarchy(Corpus corpus, ClassFile current, Consumer<String> beforeLoad) {
    this.corpus = corpus;
    this.beforeLoad = beforeLoad;
    this.current = new Node(current);
    nodes.put(current.name(), this.current);
  }

  /** Makes the format checks and verifies. */
  static ClassFile verify(Corpus corpus, byte[] bytes) {
    ClassFile file = ClassFileParser.parse(bytes, null);
    Verifier.verify(file, new CorpusHierarchy(corpus, file, _ -> {}));
    return file;
  }

  @Override
  public LoadedClass current() {
    return current;
  }

  @Override
  public LoadedClass load(String name) {
    beforeLoad.accept(name);
    return find(name);
  }

  @Override
  public boolean isInCurrentPackage(LoadedClass other) {
    return packageOf(other.name()).equals(packageOf(current.name()));
  }

  private static String packageOf(String name) {
    return name.substring(0, name.lastIndexOf('/') + 1);
  }

  private Node find(String name) {
    return nodes.computeIfAbsent(name, _ -> new Node(parse(name)));
  }

  private ClassFile parse(String name) {
    byte[] bytes = corpus.classes().get(name);
    return bytes != null
        ? ClassFileParser.parseTrusted(bytes)
        : Corpus.fromJdk(name).orElseThrow(() -> new LinkageFailure(NOT_FOUND, name));
  }
}
