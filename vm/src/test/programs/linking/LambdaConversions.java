import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/**
 * Links a lambda for every pair of types, as an argument and as a result, whether or not javac
 * would. Belljar does not verify the classes that it spins, so it must refuse exactly what the JDK
 * refuses.
 */
public class LambdaConversions {
  static final List<ClassDesc> TYPES =
      List.of(
          CD_boolean,
          CD_byte,
          CD_char,
          CD_short,
          CD_int,
          CD_long,
          CD_float,
          CD_double,
          CD_Object,
          CD_Number,
          CD_Integer,
          CD_Character,
          CD_String,
          CD_void);
  static final ClassDesc SITES = ClassDesc.of("Sites");
  static final ClassDesc FUNCTION = ClassDesc.of("LambdaConversions$Function");
  static final DirectMethodHandleDesc METAFACTORY =
      ofCallsiteBootstrap(
          ClassDesc.of("java.lang.invoke.LambdaMetafactory"),
          "metafactory",
          CD_CallSite,
          CD_MethodType,
          CD_MethodHandle,
          CD_MethodType);

  public static void main(String[] args) throws Exception {
    MethodHandles.lookup()
        .defineClass(
            ClassFile.of()
                .build(
                    FUNCTION,
                    builder -> {
                      builder.withFlags(ClassFile.ACC_INTERFACE | ClassFile.ACC_ABSTRACT);
                      for (ClassDesc type : TYPES) {
                        if (!type.equals(erased(type))) continue;
                        builder.withMethod(
                            "give",
                            MethodTypeDesc.of(type),
                            ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT,
                            _ -> {});
                        builder.withMethod(
                            "take",
                            taking(type),
                            ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT,
                            _ -> {});
                      }
                    }));
    Class<?> sites =
        MethodHandles.lookup()
            .defineClass(
                ClassFile.of()
                    .build(
                        SITES,
                        builder -> {
                          for (ClassDesc from : TYPES) {
                            addImplementations(builder, from);
                            for (ClassDesc to : TYPES) addSites(builder, from, to);
                          }
                        }));
    for (String kind : List.of("take", "give")) {
      for (ClassDesc from : TYPES) {
        StringBuilder line = new StringBuilder(kind + " " + from.displayName() + ":");
        for (ClassDesc to : TYPES) {
          try {
            line.append(' ')
                .append(
                    sites
                        .getDeclaredMethod(kind + from.displayName() + to.displayName())
                        .invoke(null));
          } catch (InvocationTargetException e) {
            line.append(' ')
                .append(
                    e.getCause() instanceof BootstrapMethodError
                        ? "-"
                        : e.getCause().getClass().getSimpleName());
          }
        }
        System.out.println(line);
      }
    }
  }

  static void addImplementations(ClassBuilder builder, ClassDesc type) {
    TypeKind kind = TypeKind.from(type);
    builder.withMethodBody(
        "sample",
        MethodTypeDesc.of(type),
        ClassFile.ACC_STATIC,
        code -> sample(code, type).return_(kind));
    builder.withMethodBody(
        "show",
        taking(type),
        ClassFile.ACC_STATIC,
        code -> show(kind == TypeKind.VOID ? code : code.loadLocal(kind, 0), type).areturn());
  }

  static void addSites(ClassBuilder builder, ClassDesc from, ClassDesc to) {
    String pair = from.displayName() + to.displayName();
    builder.withMethodBody(
        "take" + pair,
        MethodTypeDesc.of(CD_Object),
        ClassFile.ACC_STATIC,
        code -> {
          link(code, "take", taking(erased(from)), "show", taking(to), taking(from));
          sample(code, from).invokeinterface(FUNCTION, "take", taking(erased(from))).areturn();
        });
    builder.withMethodBody(
        "give" + pair,
        MethodTypeDesc.of(CD_Object),
        ClassFile.ACC_STATIC,
        code -> {
          link(
              code,
              "give",
              MethodTypeDesc.of(erased(to)),
              "sample",
              MethodTypeDesc.of(from),
              MethodTypeDesc.of(to));
          show(code.invokeinterface(FUNCTION, "give", MethodTypeDesc.of(erased(to))), to).areturn();
        });
  }

  static void link(
      CodeBuilder code,
      String name,
      MethodTypeDesc erased,
      String implementation,
      MethodTypeDesc type,
      MethodTypeDesc instantiated) {
    MethodHandleDesc handle =
        MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, SITES, implementation, type);
    code.invokedynamic(
        DynamicCallSiteDesc.of(
            METAFACTORY, name, MethodTypeDesc.of(FUNCTION), erased, handle, instantiated));
  }

  static CodeBuilder sample(CodeBuilder code, ClassDesc type) {
    return switch (type.displayName()) {
      case "void" -> code;
      case "boolean" -> code.iconst_1();
      case "byte", "short", "int", "char" -> code.bipush(65);
      case "long" -> code.ldc(1L << 40);
      case "float" -> code.ldc(1.5f);
      case "double" -> code.ldc(2.5);
      case "String" -> code.ldc("text");
      case "Character" ->
          code.bipush('B').invokestatic(type, "valueOf", MethodTypeDesc.of(type, CD_char));
      default ->
          code.sipush(300)
              .invokestatic(CD_Integer, "valueOf", MethodTypeDesc.of(CD_Integer, CD_int));
    };
  }

  static CodeBuilder show(CodeBuilder code, ClassDesc type) {
    if (type.equals(CD_void)) return code.ldc("nothing");
    ClassDesc parameter = type.equals(CD_byte) || type.equals(CD_short) ? CD_int : erased(type);
    return code.invokestatic(CD_String, "valueOf", MethodTypeDesc.of(CD_String, parameter));
  }

  static MethodTypeDesc taking(ClassDesc type) {
    return type.equals(CD_void) ? MethodTypeDesc.of(CD_Object) : MethodTypeDesc.of(CD_Object, type);
  }

  static ClassDesc erased(ClassDesc type) {
    return type.isPrimitive() ? type : CD_Object;
  }
}
