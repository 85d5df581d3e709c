import static java.lang.classfile.ClassFile.*;
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Random;

/**
 * Random chains of classes declare one method, with any access, in either of two packages and in
 * class files from before and after Java 7. Each class calls its own on each of its subclasses.
 */
public class OverridingByVersion extends ClassLoader {
  static final int[] ACCESS = {ACC_PUBLIC, ACC_PROTECTED, 0, 0, ACC_PRIVATE};
  static final MethodTypeDesc WHO = MethodTypeDesc.of(CD_int);

  Class<?> define(String name, Class<?> parent, int version, int access, int answer) {
    ClassDesc self = ClassDesc.of(name);
    ClassDesc base = ClassDesc.of(parent.getName());
    byte[] bytes =
        ClassFile.of()
            .build(
                self,
                type ->
                    type.withVersion(version, 0)
                        .withFlags(ACC_PUBLIC | ACC_SUPER)
                        .withSuperclass(base)
                        .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            ACC_PUBLIC,
                            code ->
                                code.aload(0).invokespecial(base, INIT_NAME, MTD_void).return_())
                        .withMethodBody("who", WHO, access, code -> code.bipush(answer).ireturn())
                        .withMethodBody(
                            "ask",
                            MethodTypeDesc.of(CD_int, self),
                            ACC_PUBLIC | ACC_STATIC,
                            code -> code.aload(0).invokevirtual(self, "who", WHO).ireturn()));
    return defineClass(name, bytes, 0, bytes.length);
  }

  public static void main(String[] args) throws Exception {
    Random random = new Random(50);
    for (int chain = 0; chain < Integer.getInteger("chains", 120); chain++) {
      OverridingByVersion loader = new OverridingByVersion();
      Class<?> parent = Object.class;
      StringBuilder line = new StringBuilder();
      // HotSpot crashes on some longer chains.
      for (int depth = 0; depth < 3; depth++) {
        String name = (random.nextBoolean() ? "north.C" : "south.C") + depth;
        int version = 50 + random.nextInt(2);
        int access = ACCESS[random.nextInt(ACCESS.length)];
        parent = loader.define(name, parent, version, access, depth);
        line.append(name + "/" + version + "/" + access + ":");
        Object receiver = parent.getConstructor().newInstance();
        for (Class<?> asker = parent; asker != Object.class; asker = asker.getSuperclass())
          line.append(asker.getMethod("ask", asker).invoke(null, receiver));
        line.append(' ');
      }
      System.out.println(line);
    }
  }
}
