package dev.belljar.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A guest's static method. The driver reads it from the class file, and never loads the class. */
record Signature(
    String className,
    boolean isOfInterface,
    String name,
    List<Class<?>> parameters,
    Class<?> result)
    implements Serializable {
  /** The most that a function of Spark's can have. */
  private static final int MAX_PARAMETERS = 22;

  private static final int MAX_CLASS_FILE = 16 << 20;

  /**
   * @param method the binary name of a class, a dot, and the name of a method
   * @throws IllegalArgumentException unless the jar has just one such method that can be used
   */
  static Signature read(Path jar, String method) throws IOException {
    try {
      int dot = method.lastIndexOf('.');
      if (dot < 0) throw new IllegalArgumentException("name a method as in com.acme.Risk.score");
      String className = method.substring(0, dot);
      return find(classIn(jar, className), className, method.substring(dot + 1));
    } catch (IllegalArgumentException | ZipException e) {
      throw new IllegalArgumentException(
          "Cannot use " + method + " of " + jar + ": " + e.getMessage(), e);
    }
  }

  private static ClassModel classIn(Path jar, String className) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      ZipEntry entry = zip.getEntry(className.replace('.', '/') + ".class");
      if (entry == null) throw new IllegalArgumentException("there is no class " + className);
      try (InputStream in = zip.getInputStream(entry)) {
        byte[] bytes = in.readNBytes(MAX_CLASS_FILE);
        if (in.read() >= 0)
          throw new IllegalArgumentException(
              "its class file has more than " + (MAX_CLASS_FILE >> 20) + " MiB");
        return ClassFile.of().parse(bytes);
      }
    }
  }

  private static Signature find(ClassModel owner, String className, String name) {
    if (!owner.flags().has(AccessFlag.PUBLIC))
      throw new IllegalArgumentException("its class is not public");
    List<MethodModel> found =
        owner.methods().stream()
            .filter(each -> each.methodName().equalsString(name))
            .filter(each -> each.flags().has(AccessFlag.PUBLIC))
            .filter(each -> each.flags().has(AccessFlag.STATIC))
            .toList();
    if (found.size() != 1)
      throw new IllegalArgumentException(
          "its class has " + found.size() + " public static methods of that name, and not one");
    MethodTypeDesc type = found.getFirst().methodTypeSymbol();
    if (type.parameterCount() > MAX_PARAMETERS)
      throw new IllegalArgumentException("it has more than " + MAX_PARAMETERS + " parameters");
    return new Signature(
        className,
        owner.flags().has(AccessFlag.INTERFACE),
        name,
        type.parameterList().stream().<Class<?>>map(ColumnType::classOf).toList(),
        ColumnType.classOf(type.returnType()));
  }

  void checkCount(int arguments) {
    if (arguments != parameters.size())
      throw new IllegalArgumentException(this + " cannot take " + arguments + " arguments");
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(Class::getSimpleName)
        .collect(Collectors.joining(", ", className + "." + name + "(", ")"));
  }
}
