package dev.belljar.vm.swap;

import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.MethodInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Undoes javac's renumbering of lambda bodies. A stored lambda calls its body by name, so in a new
 * class file each lambda gets the name that it had before, and a new lambda one that has never been
 * used. A stored one without a partner keeps its old code.
 */
final class LambdaNames {
  private LambdaNames() {}

  static byte[] keep(VmClass type, ClassFile before, ClassFile after) {
    List<Pairing.Item> newer = lambdasOf(after);
    Map<String, String> names = Pairing.of(lambdasOf(before), newer);
    Set<String> used = new HashSet<>();
    for (VmMethod method : type.methodsBySlot()) used.add(method.name());
    for (Pairing.Item lambda : newer) {
      if (names.containsKey(lambda.name())) continue;
      String name = lambda.name();
      for (int number = 0; !used.add(name); number++)
        name = CodeText.unnumbered(lambda.name()) + number;
      names.put(lambda.name(), name);
    }
    return after.pool().withTexts(text -> names.getOrDefault(text, text));
  }

  /** Grouped by the method that makes them, their interface and what they capture. */
  private static List<Pairing.Item> lambdasOf(ClassFile file) {
    Map<String, MethodInfo> bodies = new HashMap<>();
    for (MethodInfo method : file.methods())
      if ((method.accessFlags() & Opcodes.ACC_SYNTHETIC) != 0
          && method.name().startsWith("lambda$")) bodies.put(method.name(), method);
    ConstantPool pool = file.pool();
    // A serializable lambda has its name in a string, and javac keeps that name stable.
    for (int index = 1; index < pool.size(); index++)
      if (pool.tag(index) == ConstantPool.STRING) bodies.remove(pool.string(index));
    List<Pairing.Item> lambdas = new ArrayList<>();
    for (MethodInfo creator : file.methods()) {
      if (bodies.isEmpty() || CodeText.of(file, creator).isEmpty()) continue;
      MethodBody code = CodeText.decode(file, creator);
      for (int pc = 0; pc < code.length(); pc++) {
        if (code.opcode(pc) != Opcodes.INVOKEDYNAMIC) continue;
        for (int argument : CodeText.argumentsOf(file, code.poolIndex(pc))) {
          MethodInfo body =
              pool.tag(argument) == ConstantPool.METHOD_HANDLE
                  ? bodies.remove(pool.memberName(pool.referenceIndex(argument)))
                  : null;
          if (body == null) continue;
          String group =
              CodeText.unnumbered(creator.name())
                  + CodeText.ofConstant(file, code.poolIndex(pc))
                  + body.accessFlags()
                  + body.descriptor();
          lambdas.add(
              new Pairing.Item(body.name(), group, CodeText.unnumbered(CodeText.of(file, body))));
        }
      }
    }
    return lambdas;
  }
}
