package dev.belljar.vm.inspect;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.Descriptors;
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

/** One class: its structure, constants, layout, and code with the verifier's frames. */
public final class ClassReport implements ClassHierarchy {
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
  public static Map<String, Object> of(StaticLoader loader, String internalName) {
    return new ClassReport(loader, loader.load(internalName)).describe();
  }

  private Map<String, Object> describe() {
    ClassFile file = type.file();
    String verdict = verify();
    return Rows.of(
        "class", type.binaryName(),
        "source", loader.sourceOf(type),
        "version", file.majorVersion() + "." + file.minorVersion(),
        "modifiers",
            Modifier.toString(
                file.accessFlags() & (Modifier.classModifiers() | Modifier.INTERFACE)),
        "superclass", Objects.toString(type.superclass(), ""),
        "interfaces", type.interfaces().stream().map(VmClass::binaryName).toList(),
        "verification", verdict,
        "verificationLoads", List.copyOf(loads),
        "instanceSize", type.instanceSize(),
        "layout", layout(),
        "statics",
            Arrays.stream(type.fields())
                .filter(VmField::isStatic)
                .map(
                    field ->
                        Rows.of(
                            "type",
                            Descriptors.javaName(field.descriptor()),
                            "field",
                            field.name()))
                .toList(),
        "methods", file.methods().stream().map(this::method).toList(),
        "constants",
            IntStream.range(1, file.pool().size())
                .filter(index -> !PoolText.tag(file.pool(), index).isEmpty())
                .mapToObj(
                    index ->
                        Rows.of(
                            "index",
                            index,
                            "tag",
                            PoolText.tag(file.pool(), index),
                            "value",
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
      return "passes";
    } catch (LinkageFailure failure) {
      return failure.errorClass().replace('/', '.')
          + ": "
          + failure.getMessage().strip().replaceAll("\\s+", " ");
    }
  }

  private List<Map<String, Object>> layout() {
    List<VmField> fields = new ArrayList<>();
    for (VmClass each = type; each != null; each = each.superclass())
      Collections.addAll(fields, each.fields());
    Stream<Map<String, Object>> header =
        Stream.of(
            Rows.of("offset", 0, "size", Layout.FIRST_FIELD, "type", "", "field", "(header)"));
    return Stream.concat(
            header,
            fields.stream()
                .filter(field -> !field.isStatic())
                .sorted(Comparator.comparingInt(VmField::offset))
                .map(
                    field ->
                        Rows.of(
                            "offset",
                            field.offset(),
                            "size",
                            field.kind().size(),
                            "type",
                            Descriptors.javaName(field.descriptor()),
                            "field",
                            field.toString())))
        .toList();
  }

  private Map<String, Object> method(MethodInfo method) {
    Map<String, Object> row =
        Rows.of(
            "method",
            Descriptors.javaSignature(type.name(), method.name(), method.descriptor()),
            "modifiers",
            Modifier.toString(method.accessFlags() & Modifier.methodModifiers()));
    CodeAttribute attribute = method.code();
    if (attribute == null) return row;
    RawCode code = new RawCode(attribute.code());
    List<Map<String, Object>> instructions = new ArrayList<>();
    for (int bci : PoolText.instructions(code)) {
      List<String> frame = frames.getOrDefault(method, Map.of()).getOrDefault(bci, List.of("", ""));
      instructions.add(
          Rows.of(
              "offset",
              bci,
              "line",
              attribute.lineAt(bci),
              "instruction",
              PoolText.instruction(type.pool(), code, bci),
              "locals",
              frame.getFirst(),
              "stack",
              frame.getLast()));
    }
    row.put("code", instructions);
    row.put(
        "handlers",
        attribute.handlers().stream()
            .map(
                handler ->
                    Rows.of(
                        "from",
                        handler.startPc(),
                        "to",
                        handler.endPc(),
                        "target",
                        handler.handlerPc(),
                        "catches",
                        handler.catchTypeIndex() == 0
                            ? "any"
                            : PoolText.value(type.pool(), handler.catchTypeIndex())))
            .toList());
    return row;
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
