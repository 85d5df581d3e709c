package dev.belljar.vm.inspect;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.ExceptionHandler;
import dev.belljar.vm.classfile.LinkageFailure;
import dev.belljar.vm.classfile.MethodInfo;
import dev.belljar.vm.classfile.RawCode;
import dev.belljar.vm.loading.Verification;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.verifier.ClassHierarchy;
import dev.belljar.vm.verifier.Verifier;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One class: its structure, constants, layout, and code with the verifier's frames. */
public final class ClassReport implements ClassHierarchy {
  /** What is shown of a class, in that order. */
  public record Description(
      String className,
      String source,
      String version,
      String modifiers,
      String superclass,
      List<String> interfaces,
      String verification,
      List<String> verificationLoads,
      long instanceSize,
      List<Slot> layout,
      List<Static> statics,
      List<Method> methods,
      List<Constant> constants) {}

  record Slot(long offset, long size, String type, String field) {}

  record Static(String type, String field) {}

  /** The lists are null for a method without code. */
  record Method(
      String method,
      String modifiers,
      @Nullable List<Instruction> code,
      @Nullable List<Handler> handlers) {}

  record Instruction(int offset, int line, String instruction, String locals, String stack) {}

  record Handler(int from, int to, int target, String catches) {}

  record Constant(int index, String tag, String value) {}

  /** The verdict on a class that the verifier accepts. */
  public static final String PASSES = "passes";

  private final StaticLoader loader;
  private final VmClass type;
  private final Set<String> loads = new LinkedHashSet<>();
  private final Map<MethodInfo, Map<Integer, List<String>>> frames = new IdentityHashMap<>();

  private ClassReport(StaticLoader loader, VmClass type) {
    this.loader = loader;
    this.type = type;
  }

  /**
   * @throws LinkageFailure if the class or a supertype cannot be loaded
   */
  public static Description of(StaticLoader loader, String internalName) {
    return new ClassReport(loader, loader.load(internalName)).describe();
  }

  private Description describe() {
    ClassFile file = type.file();
    String verdict = verify();
    return new Description(
        type.binaryName(),
        loader.sourceOf(type),
        file.majorVersion() + "." + file.minorVersion(),
        Modifier.toString(file.accessFlags() & (Modifier.classModifiers() | Modifier.INTERFACE)),
        Objects.toString(type.superclass(), ""),
        type.interfaces().stream().map(VmClass::binaryName).toList(),
        verdict,
        List.copyOf(loads),
        type.instanceSize(),
        layout(),
        Arrays.stream(type.fields())
            .filter(VmField::isStatic)
            .map(field -> new Static(Descriptors.javaName(field.descriptor()), field.name()))
            .toList(),
        file.methods().stream().map(this::method).toList(),
        IntStream.range(1, file.pool().size())
            .filter(index -> !PoolText.tag(file.pool(), index).isEmpty())
            .mapToObj(
                index ->
                    new Constant(
                        index,
                        PoolText.tag(file.pool(), index),
                        PoolText.value(file.pool(), index)))
            .toList());
  }

  private String verify() {
    try {
      Verifier.trace(
          type.file(),
          this,
          (method, bci, locals, stack) ->
              frames
                  .computeIfAbsent(method, _ -> new HashMap<>())
                  .put(bci, List.of(locals, stack)));
      return PASSES;
    } catch (LinkageFailure failure) {
      return failure.errorClass().replace('/', '.')
          + ": "
          + failure.getMessage().strip().replaceAll("\\s+", " ");
    }
  }

  private List<Slot> layout() {
    List<VmField> fields = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.superclass())
      Collections.addAll(fields, each.fields());
    return Stream.concat(
            Stream.of(new Slot(0, Layout.FIRST_FIELD, "", "(header)")),
            fields.stream()
                .filter(field -> !field.isStatic())
                .sorted(Comparator.comparingInt(VmField::offset))
                .map(
                    field ->
                        new Slot(
                            field.offset(),
                            field.kind().size(),
                            Descriptors.javaName(field.descriptor()),
                            field.toString())))
        .toList();
  }

  private Method method(MethodInfo method) {
    String signature = Descriptors.javaSignature(type.name(), method.name(), method.descriptor());
    String modifiers = Modifier.toString(method.accessFlags() & Modifier.methodModifiers());
    CodeAttribute attribute = method.code();
    if (attribute == null) return new Method(signature, modifiers, null, null);
    RawCode code = new RawCode(attribute.code());
    List<Instruction> instructions = new ArrayList<>();
    for (int bci : PoolText.instructions(code)) {
      List<String> frame = frames.getOrDefault(method, Map.of()).getOrDefault(bci, List.of("", ""));
      instructions.add(
          new Instruction(
              bci,
              attribute.lineAt(bci),
              PoolText.instruction(type.pool(), code, bci),
              frame.getFirst(),
              frame.getLast()));
    }
    return new Method(
        signature,
        modifiers,
        instructions,
        attribute.handlers().stream().map(this::handler).toList());
  }

  private Handler handler(ExceptionHandler handler) {
    int caught = handler.catchTypeIndex();
    return new Handler(
        handler.startPc(),
        handler.endPc(),
        handler.handlerPc(),
        caught == 0 ? "any" : PoolText.value(type.pool(), caught));
  }

  @Override
  public LoadedClass current() {
    return new Verification.View(type);
  }

  @Override
  public LoadedClass load(String name) {
    loads.add(name.replace('/', '.'));
    return new Verification.View(loader.load(name));
  }

  @Override
  public boolean isInCurrentPackage(LoadedClass other) {
    return type.isInSameRuntimePackage(((Verification.View) other).type());
  }
}
