package dev.belljar.vm.inspect;

import dev.belljar.vm.classes.Members;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.RawCode;
import dev.belljar.vm.linker.MemberResolution;
import dev.belljar.vm.runtime.Exceptions;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;

/** Finds the references that will fail to link. Each fault counts once for each jar that has it. */
public final class LinkCheck {
  /** A reference that will fail, and the first place in a jar or folder that has it. */
  public record Fault(String source, String error, String what, String firstAt) {}

  private final StaticLoader loader;
  private final Map<List<String>, Fault> faults = new LinkedHashMap<>();

  private LinkCheck(StaticLoader loader) {
    this.loader = loader;
  }

  public static List<Fault> of(StaticLoader loader, Collection<StaticLoader.Supplied> classes) {
    LinkCheck check = new LinkCheck(loader);
    for (StaticLoader.Supplied each : classes)
      if (!loader.isInJdk(each.file().name())) check.check(each.file(), each.source());
    return List.copyOf(check.faults.values());
  }

  private void check(ClassFile file, String source) {
    String name = file.name().replace('/', '.');
    attempt(source, () -> name, () -> loader.load(file.name()));
    ConstantPool pool = file.pool();
    BitSet checked = new BitSet();
    for (MethodInfo method : file.methods()) {
      CodeAttribute attribute = method.code();
      if (attribute == null) continue;
      IntFunction<String> place =
          bci ->
              new StackTraceElement(
                      name, method.name(), file.attributes().sourceFile(), attribute.lineAt(bci))
                  .toString();
      RawCode code = new RawCode(attribute.code());
      for (int bci : PoolText.instructions(code)) {
        int index = PoolText.operand(pool, code, bci);
        if (index == 0 || checked.get(index)) continue;
        checked.set(index);
        boolean isStatic =
            code.opcode(bci) == Opcodes.GETSTATIC
                || code.opcode(bci) == Opcodes.PUTSTATIC
                || code.opcode(bci) == Opcodes.INVOKESTATIC;
        attempt(source, () -> place.apply(bci), () -> resolve(pool, index, isStatic));
      }
      for (ExceptionHandler handler : attribute.handlers())
        if (handler.catchTypeIndex() != 0)
          attempt(
              source,
              () -> place.apply(handler.handlerPc()),
              () -> resolve(pool, handler.catchTypeIndex(), false));
    }
    // Method references and bootstrap methods.
    IntStream.range(1, pool.size())
        .filter(index -> pool.tag(index) == ConstantPool.METHOD_HANDLE)
        .forEach(
            index -> {
              int kind = pool.referenceKind(index);
              boolean isStatic =
                  kind == Opcodes.H_GETSTATIC
                      || kind == Opcodes.H_PUTSTATIC
                      || kind == Opcodes.H_INVOKESTATIC;
              attempt(
                  source, () -> name, () -> resolve(pool, pool.referenceIndex(index), isStatic));
            });
  }

  private void resolve(ConstantPool pool, int index, boolean isStatic) {
    switch (pool.tag(index)) {
      case ConstantPool.CLASS -> loadElement(pool.className(index));
      case ConstantPool.FIELD_REF, ConstantPool.METHOD_REF, ConstantPool.INTERFACE_METHOD_REF ->
          resolveMember(pool, index, isStatic);
      default -> {}
    }
  }

  private void loadElement(String name) {
    if (!name.startsWith("[")) loader.load(name);
    else if (name.endsWith(";"))
      loader.load(name.substring(name.indexOf('L') + 1, name.length() - 1));
  }

  private void resolveMember(ConstantPool pool, int index, boolean isStatic) {
    String className = pool.className(pool.memberClassIndex(index));
    loadElement(className);
    if (className.startsWith("[")) return;
    VmClass owner = loader.load(className);
    String name = pool.memberName(index);
    String descriptor = pool.memberDescriptor(index);
    if (pool.tag(index) == ConstantPool.FIELD_REF) {
      VmField field = Members.findField(owner, name, descriptor);
      if (field == null) throw fault("java/lang/NoSuchFieldError", pool, index, "is not in", owner);
      if (field.isStatic() != isStatic) throw staticChanged(pool, index, isStatic, owner);
      return;
    }
    if (owner.isInterface() != (pool.tag(index) == ConstantPool.INTERFACE_METHOD_REF))
      throw fault(
          Exceptions.INCOMPATIBLE_CLASS_CHANGE,
          pool,
          index,
          owner.isInterface() ? "belongs to an interface in" : "belongs to a class in",
          owner);
    if (MemberResolution.polymorphicMethod(owner, name) != null) return;
    VmMethod method = Members.findMethod(owner, name, descriptor);
    if (method == null || (method.isConstructor() && method.holder() != owner))
      throw fault("java/lang/NoSuchMethodError", pool, index, "is not in", owner);
    if (method.isStatic() != isStatic) throw staticChanged(pool, index, isStatic, owner);
  }

  private LinkageFailure staticChanged(
      ConstantPool pool, int index, boolean wanted, VmClass owner) {
    return fault(
        Exceptions.INCOMPATIBLE_CLASS_CHANGE,
        pool,
        index,
        wanted ? "is not static in" : "is static in",
        owner);
  }

  private LinkageFailure fault(
      String error, ConstantPool pool, int index, String verb, VmClass owner) {
    return new LinkageFailure(
        error, PoolText.value(pool, index) + " " + verb + " " + loader.sourceOf(owner));
  }

  private void attempt(String source, Supplier<String> place, Runnable link) {
    try {
      link.run();
    } catch (LinkageFailure failure) {
      String error = failure.errorClass().substring(failure.errorClass().lastIndexOf('/') + 1);
      faults.computeIfAbsent(
          List.of(source, error, failure.getMessage()),
          _ -> new Fault(source, error, failure.getMessage(), place.get()));
    }
  }
}
