package dev.belljar.vm.jdk.reflect;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MemberAttributes;
import dev.belljar.vm.classfile.MethodParameter;
import dev.belljar.vm.classfile.RecordComponentInfo;
import dev.belljar.vm.linker.Resolver;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.memory.CorruptGuestError;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Strings;
import dev.belljar.vm.swap.Reflected;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code Field}, {@code Method}, {@code Constructor} and {@code RecordComponent} objects. The
 * {@code slot} of a member is its index among those that its class declares.
 */
@NativesOf({"java/lang/Class", "java/lang/reflect/Executable", ReflectedMembers.FIELD})
public final class ReflectedMembers {
  static final String FIELD = "java/lang/reflect/Field";
  private static final String METHOD = "java/lang/reflect/Method";
  private static final String CONSTRUCTOR = "java/lang/reflect/Constructor";
  private static final String COMPONENT = "java/lang/reflect/RecordComponent";
  private static final String PARAMETER = "java/lang/reflect/Parameter";

  private ReflectedMembers() {}

  public static VmField fieldOf(GuestThread thread, Handle field) {
    return memberOf(field, holderOf(thread, field).fieldsBySlot());
  }

  public static VmMethod methodOf(GuestThread thread, Handle executable) {
    return memberOf(executable, holderOf(thread, executable).methodsBySlot());
  }

  private static VmClass holderOf(GuestThread thread, Handle member) {
    return Mirrors.classOf(thread, member.getObject("clazz").nonNull());
  }

  private static <T> T memberOf(Handle member, T[] declared) {
    int slot = member.getInt("slot");
    if (slot < 0 || slot >= declared.length)
      throw new CorruptGuestError("a reflected member has the slot " + slot);
    return declared[slot];
  }

  @Native
  static Handle getDeclaredFields0(GuestThread thread, VmClass type, boolean publicOnly) {
    link(thread, type);
    Reflected.note(thread, type, Reflected.Part.FIELDS);
    List<VmField> fields = new ArrayList<>();
    for (VmField field : type.fields())
      if (field.info() != null
          && !field.name().startsWith(VmClass.INTERNAL_PREFIX)
          && (!publicOnly || Modifier.isPublic(field.accessFlags()))) fields.add(field);
    return Allocation.arrayOf(
        thread, thread.jdkClass(FIELD), fields.size(), i -> reflect(thread, fields.get(i)).ref());
  }

  @Native
  static Handle getDeclaredMethods0(GuestThread thread, VmClass type, boolean publicOnly) {
    Reflected.note(thread, type, Reflected.Part.METHODS);
    return executables(
        thread,
        type,
        METHOD,
        method -> !method.name().startsWith("<") && (!publicOnly || method.isPublic()));
  }

  @Native
  static Handle getDeclaredConstructors0(GuestThread thread, VmClass type, boolean publicOnly) {
    Reflected.note(thread, type, Reflected.Part.CONSTRUCTORS);
    return executables(
        thread,
        type,
        CONSTRUCTOR,
        method -> method.isConstructor() && (!publicOnly || method.isPublic()));
  }

  private static Handle executables(
      GuestThread thread, VmClass type, String reflectedClass, Predicate<VmMethod> wanted) {
    link(thread, type);
    List<VmMethod> methods = new ArrayList<>();
    for (VmMethod method : type.methods())
      if (wanted.test(method) && !method.name().startsWith(VmClass.INTERNAL_PREFIX))
        methods.add(method);
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(reflectedClass),
        methods.size(),
        i -> reflect(thread, methods.get(i)).ref());
  }

  @Native
  static boolean isRecord0(GuestThread thread, VmClass type) {
    return componentsOf(thread, type) != null;
  }

  @Native
  static @Nullable Handle getRecordComponents0(GuestThread thread, VmClass type) {
    Reflected.note(thread, type, Reflected.Part.FIELDS);
    List<RecordComponentInfo> components = componentsOf(thread, type);
    if (components == null) return null;
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(COMPONENT),
        components.size(),
        i -> reflect(thread, type, components.get(i)).ref());
  }

  private static @Nullable List<RecordComponentInfo> componentsOf(
      GuestThread thread, VmClass type) {
    boolean mayBeRecord =
        type.hasFile() && type.isFinal() && "java/lang/Record".equals(type.file().superName());
    return mayBeRecord
        ? thread.overlays.current(type).file().attributes().recordComponents()
        : null;
  }

  @Native
  static byte @Nullable [] getTypeAnnotationBytes0(GuestThread thread, Handle member) {
    if (member.type() != thread.jdkClass(FIELD))
      return thread
          .overlays
          .declarationOf(methodOf(thread, member))
          .info()
          .attributes()
          .typeAnnotations();
    FieldInfo info = thread.overlays.declarationOf(fieldOf(thread, member));
    return info == null ? null : info.attributes().typeAnnotations();
  }

  @Native
  static @Nullable Handle getParameters0(GuestThread thread, Handle executable) {
    VmMethod method = thread.overlays.declarationOf(methodOf(thread, executable));
    List<MethodParameter> parameters = method.info().attributes().methodParameters();
    if (parameters == null) return null;
    ConstantPool pool = method.source().pool();
    return Allocation.arrayOf(
        thread,
        thread.jdkClass(PARAMETER),
        parameters.size(),
        i -> {
          int nameIndex = parameters.get(i).nameIndex();
          if (nameIndex != 0) ConstantPoolNatives.check(thread, pool, nameIndex, ConstantPool.UTF8);
          String name = nameIndex == 0 ? null : pool.utf8(nameIndex);
          return Calls.construct(
                  thread,
                  PARAMETER,
                  "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
                  name,
                  parameters.get(i).accessFlags(),
                  executable,
                  i)
              .ref();
        });
  }

  static Handle reflect(GuestThread thread, VmField field) {
    VmClass holder = field.holder();
    FieldInfo info = Objects.requireNonNull(thread.overlays.declarationOf(field));
    Handle object = member(thread, FIELD, holder, info.attributes());
    object.put("slot", field.slot());
    object.put("modifiers", field.accessFlags());
    object.put("name", Strings.intern(thread, field.name()));
    object.put("type", mirrorOf(thread, holder, field.descriptor()));
    object.put(
        "trustedFinal",
        field.isFinal() && (field.isStatic() || holder.isHidden() || isRecord0(thread, holder)));
    return object;
  }

  static Handle reflect(GuestThread thread, VmMethod declared) {
    VmMethod method = thread.overlays.declarationOf(declared);
    VmClass holder = method.holder();
    MemberAttributes attributes = method.info().attributes();
    Handle object =
        member(thread, method.isConstructor() ? CONSTRUCTOR : METHOD, holder, attributes);
    object.put("slot", method.slot());
    object.put("modifiers", method.accessFlags());
    List<String> parameters = Descriptors.parameters(method.descriptor());
    object.put(
        "parameterTypes",
        Allocation.arrayOf(
            thread,
            thread.known().mirror,
            parameters.size(),
            i -> mirrorOf(thread, holder, parameters.get(i))));
    if (!method.isConstructor()) {
      object.put("name", Strings.intern(thread, method.name()));
      object.put(
          "returnType", mirrorOf(thread, holder, Descriptors.returnType(method.descriptor())));
      putBytes(thread, object, "annotationDefault", attributes.annotationDefault());
    }
    List<VmClass> thrown = new ArrayList<>();
    for (int index : attributes.exceptionIndices())
      thrown.add(Resolver.resolveClass(thread, method.source(), index));
    object.put("exceptionTypes", Mirrors.arrayOf(thread, thrown));
    putBytes(thread, object, "parameterAnnotations", attributes.parameterAnnotations());
    return object;
  }

  private static Handle reflect(GuestThread thread, VmClass holder, RecordComponentInfo component) {
    Handle object = member(thread, COMPONENT, holder, component.attributes());
    object.put("name", Strings.intern(thread, component.name()));
    object.put("type", mirrorOf(thread, holder, component.descriptor()));
    VmMethod accessor = holder.declaredMethod(component.name(), "()" + component.descriptor());
    if (accessor != null) object.put("accessor", reflect(thread, accessor));
    putBytes(thread, object, "typeAnnotations", component.attributes().typeAnnotations());
    return object;
  }

  /** An object with the fields that all four kinds have. As in HotSpot, no constructor runs. */
  private static Handle member(
      GuestThread thread, String reflectedClass, VmClass holder, MemberAttributes attributes) {
    VmClass type = thread.jdkClass(reflectedClass);
    Initialization.ensure(thread, type);
    Handle object = thread.handle(Allocation.instance(thread, type));
    object.put("clazz", Mirrors.of(thread, holder));
    object.putString("signature", attributes.signature());
    putBytes(thread, object, "annotations", attributes.annotations());
    return object;
  }

  private static void putBytes(
      GuestThread thread, Handle object, String field, byte @Nullable [] bytes) {
    if (bytes != null) object.put(field, Allocation.bytes(thread, bytes));
  }

  private static @Ref int mirrorOf(GuestThread thread, VmClass from, String descriptor) {
    return Mirrors.of(thread, ClassLoading.resolveDescriptor(thread, from, descriptor));
  }

  private static void link(GuestThread thread, VmClass type) {
    if (!type.isVerified()) thread.engine().linker().link(thread, type);
  }
}
