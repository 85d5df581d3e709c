import java.lang.classfile.*;
import java.lang.classfile.attribute.*;
import java.lang.constant.*;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.InvocationTargetException;
import java.util.*;

/**
 * Classes that no longer fit together, and the error that each rule of JVMS chapter 5 gives. Every
 * case runs twice, because a failure must repeat.
 *
 * <p>A case is a title, the code of {@code Main.run}, and a class on each further line. A class is
 * its header and then its members, after bars. One that starts with "^" is in the parent loader.
 */
public class LinkageErrors {
  static final String DERIVING =
      """
      missing superclass: ldc A
      class A extends Gone

      interfaces are loaded before the superclass: ldc A
      class A extends Gone implements Lost

      circular classes: ldc A
      class A extends B
      class B extends A

      circular interfaces: ldc I
      interface I implements J
      interface J implements I

      its own superclass: ldc A
      class A extends A

      extends an interface: ldc A
      class A extends I
      interface I

      implements a class: ldc A
      class A implements B
      class B

      extends a final class: ldc A
      class A extends B
      final class B

      overrides a final method: ldc A
      class A extends B | public m ()V :
      class B | public final m ()V :

      a final method of another package is not overridden: new A, invokevirtual A m ()V
      class A extends p/B | public m ()V : say A
      public class p/B | final m ()V : say B

      superclass out of reach: ldc A
      class A extends p/B
      abstract class p/B

      superinterface in another loader: ldc A
      class A implements I
      ^interface I

      superclass not exported: ldc A
      class A extends sun/nio/ch/FileLockImpl

      superinterface not exported: ldc A
      class A implements jdk/internal/access/JavaLangAccess

      not permitted: ldc A
      class A extends S
      class S permits B

      sealed interface in another module: ldc A
      public class A implements S
      ^public interface S permits A

      permitted but in another package: ldc p/A
      class p/A extends q/S
      public class q/S permits p/A

      permitted: new A, say made
      class A extends S
      class S permits A

      prohibited package: ldc java/lang/Mine
      public class java/lang/Mine
      """;

  static final String RESOLVING =
      """
      missing class: ldc Gone

      missing element class: ldc [[LGone;

      class out of reach: ldc [Lp/A;
      class p/A

      class not exported: ldc jdk/internal/misc/Unsafe

      missing field: getstatic A f [J
      class A | static f I

      missing method: 0, invokestatic A m (I)Ljava/lang/String;
      class A

      field is not static: getstatic A f I
      class A | f I

      field is static: new A, getfield A f I
      class A | static f I

      method is not static: invokestatic A m ()V
      class A | m ()V :

      method is static: new A, invokevirtual A m ()V
      class A | static m ()V :

      interface method is static: null, invokeinterface I m ()V
      interface I | public static m ()V :

      class became an interface: null, invokevirtual I m ()V
      interface I | public abstract m ()V

      interface became a class: null, invokeinterface A m ()V
      class A | public m ()V :

      static call of the wrong kind: invokestatic I m ()V
      interface I | public static m ()V :

      static interface methods are not inherited: invokestatic A m ()V
      class A implements I
      interface I | public static m ()V :

      constructors are not inherited: 0, construct A (I)V
      class A extends B
      class B | public <init> (I)V : this, invokespecial java/lang/Object <init> ()V

      abstract class: new A
      abstract class A

      private field: getstatic A f I
      class A | private static f I

      package method in another loader: invokestatic A m ()V
      ^public class A | static m ()V :

      protected method: null, invokevirtual p/A m ()V
      public abstract class p/A | protected abstract m ()V

      protected static method through a sibling: invokestatic B go ()V
      class B extends p/A | static go ()V : invokestatic C m ()V
      class C extends p/A
      public class p/A | protected static m ()V : say reached

      final field of another class: 0, putstatic A f I
      class A | static final f I

      final field outside its initialiser: new A, invokevirtual A m ()V
      class A | final f I | m ()V : this, 0, putfield A f I

      final field in an old class: new A, invokevirtual A m ()V
      class A version 52 | final f I | m ()V : this, 0, putfield A f I, say assigned

      an interface's field comes before the superclass's: getstatic A f I
      class A extends B implements I | static <clinit> ()V : say A
      class B | static f I | static <clinit> ()V : say B
      interface I | public static final f I | static <clinit> ()V : say I

      nestmates: invokestatic A go ()V
      class A host B | static go ()V : invokestatic B m ()V
      class B members A | private static m ()V : say reached

      not listed in the nest: invokestatic A go ()V
      class A host B | static go ()V : invokestatic B m ()V
      class B | private static m ()V :

      missing nest host: invokestatic A go ()V
      class A host Gone | static go ()V : getstatic B f I
      class B | private static f I

      nest host in another package: invokestatic A go ()V
      class A host p/B | static go ()V : invokestatic p/B m ()V
      public class p/B members A | private static m ()V :

      unbound native method: 0, invokestatic A m (I)V
      class A | static native m (I)V

      method handle to a missing method: handle A m ()V
      class A

      method handle to a private method: handle A m ()V
      class A | private static m ()V :

      method handle of the wrong kind: handle I m ()V
      interface I | public static m ()V :

      method type out of reach: type (Lp/A;)V
      class p/A

      null constant: constant A, say loaded
      class A | static make BOOTSTRAP : say making, null

      failing constant: constant A
      class A | static make BOOTSTRAP : say making, new java/lang/RuntimeException, athrow

      call site that is null: dynamic A
      class A | static make BOOTSTRAP : say linking, null

      other errors of a bootstrap method are not remembered: dynamic A
      class A | static make BOOTSTRAP : say linking, new java/lang/AssertionError, athrow
      """;

  static final String SELECTING =
      """
      not implemented: new A, invokeinterface I m ()V
      class A
      interface I | public abstract m ()V

      interface method left abstract: new A, invokeinterface I m ()V
      class A implements I
      interface I | public abstract m ()V

      class method left abstract: new A, invokevirtual B m ()V
      class A extends B
      abstract class B | abstract m ()V

      made abstract again: new A, invokevirtual C m ()V
      class A extends B
      abstract class B extends C | abstract m ()V
      class C | m ()V :

      default made abstract again: new A, invokeinterface I m ()V
      class A implements J
      interface J implements I | public abstract m ()V
      interface I | public m ()V :

      left abstract beside a default: new B, invokeinterface I m ()V
      class B extends A
      class A implements I
      interface I | public abstract m ()V | public other ()V :

      implementation is not public: new A, invokeinterface I m ()V
      class A implements I | m ()V :
      interface I | public abstract m ()V

      private and static namesakes are skipped: new A, invokeinterface I m ()V
      class A extends B implements I | private m ()V : say A
      class B | public static m ()V : say B
      interface I | public m ()V : say I

      conflicting defaults through a class: new A, invokevirtual A m ()V
      class A implements I J
      interface I | public m ()V :
      interface J | public m ()V :

      conflicting defaults through an interface: new A, invokeinterface I m ()V
      class A implements I J
      interface I | public m ()V :
      interface J | public m ()V :

      a default beats an unrelated abstract method: new A, invokeinterface I m ()V
      class A implements I J
      interface I | public abstract m ()V
      interface J | public m ()V : say J

      package method is not overridden from outside: new q/B, invokestatic p/A call (Lp/A;)V
      public class p/A | m ()V : say A | public static call (Lp/A;)V : this, invokevirtual p/A m ()V
      public class q/B extends p/A | m ()V : say B

      overridden through a wider method: new q/C, invokestatic p/A call (Lp/A;)V
      public class p/A | m ()V : say A | public static call (Lp/A;)V : this, invokevirtual p/A m ()V
      public class p/B extends p/A | public m ()V : say B
      public class q/C extends p/B | public m ()V : say C

      super call starts at the direct superclass: new A, invokevirtual A go ()V
      class A extends B | go ()V : this, invokespecial C m ()V
      class B extends C | m ()V : say B
      class C | m ()V : say C

      super call of an abstract method: new A, invokevirtual A m ()V
      class A extends B | m ()V : this, invokespecial B m ()V
      abstract class B | abstract m ()V

      super call of a static method: new A, invokevirtual A go ()V
      class A extends B | go ()V : this, invokespecial B m ()V
      class B | static m ()V :

      super call of conflicting defaults: new A, invokevirtual A m ()V
      class A extends B | public m ()V : this, invokespecial B m ()V
      class B implements I J
      interface I | public m ()V :
      interface J | public m ()V :

      a method of Object through an interface: new A, invokeinterface I getClass ()Ljava/lang/Class;
      class A
      interface I

      interfaces do not inherit clone: new A, invokeinterface I clone ()Ljava/lang/Object;
      class A implements I
      interface I
      """;

  static final String CONSTRAINING =
      """
      method: ldc T, invokestatic A load ()V, invokestatic A m ()LT;
      class T
      ^public class T
      ^public class A | public static load ()V : ldc T | public static m ()LT; : null

      field: ldc T, invokestatic A load ()V, getstatic A f [LT;
      class T
      ^public class T
      ^public class A | public static load ()V : ldc T | public static f [LT;

      loading breaks an earlier constraint: invokestatic A m ()LT;, ldc T
      class T
      ^public class T
      ^public class A | public static m ()LT; : ldc T, null

      override: ldc T, invokestatic A load ()V, new B
      class T
      class B extends A | public m (LT;)V :
      ^public class T
      ^public class A | public static load ()V : ldc T | public m (LT;)V :

      implementation: ldc T, invokestatic A load ()V, new B
      class T
      class B implements I | public m (LT;)V :
      ^public class T
      ^public class A | public static load ()V : ldc T
      ^public interface I | public abstract m (LT;)V

      constraints load nothing: invokestatic A m ()LGone;, say called
      ^public class A | public static m ()LGone; : null
      """;

  static final String BOOTSTRAP =
      "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/Object;";
  static final List<String> CLAUSES =
      List.of("extends", "implements", "permits", "host", "members", "version");

  public static void main(String[] args) throws Exception {
    for (String text :
        String.join("\n", DERIVING, RESOLVING, SELECTING, CONSTRAINING).split("\n\n")) {
      List<String> lines = new ArrayList<>(text.replace("BOOTSTRAP", BOOTSTRAP).lines().toList());
      String[] head = lines.removeFirst().split(": ");
      System.out.println(head[0]);
      lines.add("public class Main | public static run ()V : " + head[1]);
      TextLoader parent = new TextLoader("parent", null);
      TextLoader child = new TextLoader("child", parent);
      for (String line : lines) (line.startsWith("^") ? parent : child).add(line.replace("^", ""));
      for (int round = 0; round < 2; round++) run(child);
    }
  }

  static void run(ClassLoader loader) throws Exception {
    try {
      loader.loadClass("Main").getMethod("run").invoke(null);
    } catch (InvocationTargetException e) {
      for (Throwable t = e.getCause(); t != null; t = t.getCause()) {
        System.out.println("  " + t.toString().replaceAll("@(0x)?\\p{XDigit}+", "@"));
      }
    }
  }

  /** Assembles its own classes, and only then asks its parent. */
  static class TextLoader extends ClassLoader {
    final Map<String, String> sources = new HashMap<>();

    TextLoader(String name, ClassLoader parent) {
      super(name, parent);
    }

    void add(String source) {
      sources.put(
          source.replaceAll(".*?(class|interface) (\\S+).*", "$2").replace('/', '.'), source);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> known = findLoadedClass(name);
      if (known != null || !sources.containsKey(name))
        return known != null ? known : super.loadClass(name, resolve);
      byte[] bytes =
          ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
              .build(
                  ClassDesc.of(name),
                  builder -> assemble(builder, sources.get(name).split(" \\| ")));
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  static void assemble(ClassBuilder builder, String[] parts) {
    List<String> words = new ArrayList<>(List.of(parts[0].split(" ")));
    int flags = takeFlags(words);
    boolean isInterface = (flags & ClassFile.ACC_INTERFACE) != 0;
    builder.withFlags(flags | (isInterface ? ClassFile.ACC_ABSTRACT : ClassFile.ACC_SUPER));
    Map<String, List<ClassDesc>> clauses = new HashMap<>();
    String clause = "";
    for (String word : words) {
      if (CLAUSES.contains(word)) clause = word;
      else clauses.computeIfAbsent(clause, _ -> new ArrayList<>()).add(type(word));
    }
    ClassDesc superclass =
        clauses.getOrDefault("extends", List.of(ConstantDescs.CD_Object)).getFirst();
    builder.withSuperclass(superclass);
    clauses.forEach(
        (key, types) -> {
          switch (key) {
            case "implements" -> builder.withInterfaceSymbols(types);
            case "permits" -> builder.with(PermittedSubclassesAttribute.ofSymbols(types));
            case "host" -> builder.with(NestHostAttribute.of(types.getFirst()));
            case "members" -> builder.with(NestMembersAttribute.ofSymbols(types));
            case "version" ->
                builder.withVersion(Integer.parseInt(types.getFirst().displayName()), 0);
            default -> {}
          }
        });
    if (!isInterface) {
      builder.withMethodBody(
          "<init>",
          ConstantDescs.MTD_void,
          ClassFile.ACC_PUBLIC,
          code ->
              code.aload(0).invokespecial(superclass, "<init>", ConstantDescs.MTD_void).return_());
    }
    for (int i = 1; i < parts.length; i++) addMember(builder, parts[i].split(" :", -1));
  }

  static void addMember(ClassBuilder builder, String[] headAndCode) {
    List<String> words = new ArrayList<>(List.of(headAndCode[0].split(" ")));
    int flags = takeFlags(words);
    if (!words.get(1).startsWith("(")) {
      builder.withField(words.get(0), ClassDesc.ofDescriptor(words.get(1)), flags);
      return;
    }
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(words.get(1));
    builder.withMethod(
        words.get(0),
        type,
        flags,
        method -> {
          if (headAndCode.length == 1) return;
          method.withCode(
              code -> {
                for (String instruction : headAndCode[1].split(","))
                  emit(code, instruction.strip().split(" "));
                if (!headAndCode[1].endsWith("athrow"))
                  code.return_(TypeKind.from(type.returnType()));
              });
        });
  }

  static int takeFlags(List<String> words) {
    int flags = 0;
    while (words
        .getFirst()
        .matches("public|protected|private|static|final|abstract|native|interface|class")) {
      String word = words.removeFirst();
      if (!word.equals("class")) flags |= AccessFlag.valueOf(word.toUpperCase(Locale.ROOT)).mask();
    }
    return flags;
  }

  static void emit(CodeBuilder code, String[] words) {
    switch (words[0]) {
      case "" -> {}
      case "0" -> code.iconst_0();
      case "null" -> code.aconst_null();
      case "this" -> code.aload(0);
      case "athrow" -> code.athrow();
      case "say" ->
          code.ldc("  " + words[1])
              .invokestatic(
                  type("java/lang/IO"),
                  "println",
                  MethodTypeDesc.ofDescriptor("(Ljava/lang/Object;)V"));
      case "ldc" -> code.ldc(type(words[1])).pop();
      case "type" -> code.ldc(MethodTypeDesc.ofDescriptor(words[1]));
      case "handle" -> code.ldc(staticHandle(words[1], words[2], words[3]));
      case "constant" ->
          code.ldc(DynamicConstantDesc.of(staticHandle(words[1], "make", BOOTSTRAP)));
      case "dynamic" ->
          code.invokedynamic(
              DynamicCallSiteDesc.of(
                  staticHandle(words[1], "make", BOOTSTRAP), ConstantDescs.MTD_void));
      case "new" ->
          code.new_(type(words[1]))
              .dup()
              .invokespecial(type(words[1]), "<init>", ConstantDescs.MTD_void);
      case "construct" ->
          code.new_(type(words[1]))
              .swap()
              .invokespecial(type(words[1]), "<init>", MethodTypeDesc.ofDescriptor(words[2]));
      default -> {
        Opcode opcode = Opcode.valueOf(words[0].toUpperCase(Locale.ROOT));
        if (opcode.kind() == Opcode.Kind.FIELD_ACCESS)
          code.fieldAccess(opcode, type(words[1]), words[2], ClassDesc.ofDescriptor(words[3]));
        else
          code.invoke(
              opcode,
              type(words[1]),
              words[2],
              MethodTypeDesc.ofDescriptor(words[3]),
              opcode == Opcode.INVOKEINTERFACE);
      }
    }
  }

  static DirectMethodHandleDesc staticHandle(String owner, String name, String descriptor) {
    return MethodHandleDesc.of(DirectMethodHandleDesc.Kind.STATIC, type(owner), name, descriptor);
  }

  static ClassDesc type(String name) {
    return name.startsWith("[") ? ClassDesc.ofDescriptor(name) : ClassDesc.ofInternalName(name);
  }
}
