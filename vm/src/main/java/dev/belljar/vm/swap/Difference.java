package dev.belljar.vm.swap;

import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** What sets a new class file apart from the current one, other than code. */
final class Difference {
  private static final int KIND_FLAGS =
      Opcodes.ACC_INTERFACE | Opcodes.ACC_ENUM | Opcodes.ACC_ANNOTATION;

  private final ClassFile before;
  private final ClassFile after;

  /** The names of the members that come, go or change their modifiers. */
  final Set<String> methodNames = new HashSet<>();

  final Set<String> fieldNames = new HashSet<>();

  private record Member(String name, String descriptor) {}

  private final Map<Member, Integer> methodsBefore;
  private final Map<Member, Integer> methodsAfter;

  Difference(ClassFile before, ClassFile after) {
    this.before = before;
    this.after = after;
    methodsBefore = methodsOf(before);
    methodsAfter = methodsOf(after);
    addChanged(methodsBefore, methodsAfter, methodNames);
    addChanged(fieldsOf(before), fieldsOf(after), fieldNames);
  }

  private static Map<Member, Integer> methodsOf(ClassFile file) {
    Map<Member, Integer> flags = new HashMap<>();
    for (MethodInfo each : file.methods())
      flags.put(new Member(each.name(), each.descriptor()), each.accessFlags());
    return flags;
  }

  private static Map<Member, Integer> fieldsOf(ClassFile file) {
    Map<Member, Integer> flags = new HashMap<>();
    for (FieldInfo each : file.fields())
      flags.put(new Member(each.name(), each.descriptor()), each.accessFlags());
    return flags;
  }

  private static void addChanged(
      Map<Member, Integer> one, Map<Member, Integer> other, Set<String> names) {
    Set<Member> all = new HashSet<>(one.keySet());
    all.addAll(other.keySet());
    for (Member each : all)
      if (!Objects.equals(one.get(each), other.get(each))) names.add(each.name());
  }

  boolean changesModifiers() {
    return ((before.accessFlags() ^ after.accessFlags()) & ~Opcodes.ACC_SUPER) != 0;
  }

  boolean changesSuperclass() {
    return !Objects.equals(before.superName(), after.superName());
  }

  boolean changesSupertypes() {
    return changesSuperclass() || !before.interfaces().equals(after.interfaces());
  }

  /** Whether code that inlines none of the class's methods may still be wrong afterwards. */
  boolean isStructural() {
    return !methodNames.isEmpty()
        || !fieldNames.isEmpty()
        || changesModifiers()
        || changesSupertypes()
        || !constantsOf(before).equals(constantsOf(after));
  }

  private static Map<String, Object> constantsOf(ClassFile file) {
    Map<String, Object> values = new HashMap<>();
    for (FieldInfo field : file.fields())
      if (field.constantValueIndex() != 0)
        values.put(field.name(), CodeText.ofConstant(file, field.constantValueIndex()));
    return values;
  }

  /** What no swap can do, because live objects and verified code rely on it. */
  void checkPossible() {
    if (((before.accessFlags() ^ after.accessFlags()) & KIND_FLAGS) != 0)
      throw new Refusal(before.name(), "it would become another kind of type");
    if (!nestHostOf(before).equals(nestHostOf(after)))
      throw new Refusal(before.name(), "it would move into another nest");
  }

  private static String nestHostOf(ClassFile file) {
    int index = file.attributes().nestHostIndex();
    return index == 0 ? "" : file.pool().className(index);
  }

  /** HotSpot's words for the first change that an agent may not make, or null if there is none. */
  @Nullable String forbiddenToAgents() {
    if (changesSupertypes()) return "change superclass or interfaces";
    if (changesModifiers()) return "change the class modifiers";
    if (!nestHostOf(before).equals(nestHostOf(after))
        || !Set.copyOf(before.attributes().nestMembers())
            .equals(Set.copyOf(after.attributes().nestMembers())))
      return "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute";
    if (!fieldNames.isEmpty()) return "change the schema (add/remove fields)";
    if (!methodsBefore.keySet().containsAll(methodsAfter.keySet())) return "add a method";
    if (methodsBefore.size() != methodsAfter.size()) return "delete a method";
    for (var method : methodsBefore.entrySet()) {
      int flags = Objects.requireNonNull(methodsAfter.get(method.getKey()));
      if (((method.getValue() ^ flags) & ~Modifier.NATIVE) != 0) return "change method modifiers";
    }
    return null;
  }
}
