package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.u2;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attributes of a class. Only bootstrap methods and inner classes are kept once decoded. */
public final class ClassAttributes extends Attributes {
  // Threads race to fill these, and all write equal immutable lists.
  private @Nullable List<BootstrapMethod> bootstrapMethods;
  private @Nullable List<InnerClass> innerClasses;

  public ClassAttributes(ConstantPool pool, int start) {
    super(pool, start);
  }

  public @Nullable String sourceFile() {
    return textOf("SourceFile");
  }

  public byte @Nullable [] sourceDebugExtension() {
    return copyOf("SourceDebugExtension");
  }

  public List<InnerClass> innerClasses() {
    List<InnerClass> known = innerClasses;
    if (known == null) innerClasses = known = readInnerClasses();
    return known;
  }

  private List<InnerClass> readInnerClasses() {
    List<InnerClass> entries = new ArrayList<>();
    for (int row : rows(find("InnerClasses"), 8)) {
      String simpleName = u2(bytes, row + 4) == 0 ? null : pool.utf8At(row + 4);
      int flags = AccessFlags.ofInnerClass(u2(bytes, row + 6), pool.majorVersion());
      entries.add(new InnerClass(u2(bytes, row), u2(bytes, row + 2), simpleName, flags));
    }
    return InnerClassChains.areInconsistent(entries, pool) ? List.of() : List.copyOf(entries);
  }

  public @Nullable EnclosingMethod enclosingMethod() {
    int body = find("EnclosingMethod");
    if (body == ABSENT) {
      return null;
    }
    int method = u2(bytes, body + 2);
    return method == 0
        ? new EnclosingMethod(u2(bytes, body), null, null)
        : new EnclosingMethod(
            u2(bytes, body),
            pool.utf8(pool.firstIndex(method)),
            pool.utf8(pool.secondIndex(method)));
  }

  /** The Class entry of the nest host, or 0. */
  public int nestHostIndex() {
    int body = find("NestHost");
    return body == ABSENT ? 0 : u2(bytes, body);
  }

  public List<String> nestMembers() {
    return classNames(find("NestMembers"));
  }

  /** The Class entries behind {@link #nestMembers}. */
  public List<Integer> nestMemberIndices() {
    return indices(find("NestMembers"));
  }

  /** Null unless the class is sealed. */
  public @Nullable List<String> permittedSubclasses() {
    int body = find("PermittedSubclasses");
    return body == ABSENT ? null : classNames(body);
  }

  /** The Class entries behind {@link #permittedSubclasses}. */
  public List<Integer> permittedSubclassIndices() {
    return indices(find("PermittedSubclasses"));
  }

  /** Null without a Record attribute. */
  public @Nullable List<RecordComponentInfo> recordComponents() {
    int body = find("Record");
    if (body == ABSENT) {
      return null;
    }
    List<RecordComponentInfo> components = new ArrayList<>();
    int position = body + 2;
    for (int left = u2(bytes, body); left > 0; left--) {
      MemberAttributes attributes = new MemberAttributes(pool, position + 4);
      components.add(
          new RecordComponentInfo(pool.utf8At(position), pool.utf8At(position + 2), attributes));
      position = attributes.end();
    }
    return components;
  }

  public List<BootstrapMethod> bootstrapMethods() {
    List<BootstrapMethod> methods = bootstrapMethods;
    if (methods == null) {
      methods = decodeBootstrapMethods();
      bootstrapMethods = methods;
    }
    return methods;
  }

  private List<BootstrapMethod> decodeBootstrapMethods() {
    int body = find("BootstrapMethods");
    List<BootstrapMethod> methods = new ArrayList<>();
    int position = body + 2;
    for (int left = body == ABSENT ? 0 : u2(bytes, body); left > 0; left--) {
      List<Integer> arguments = indices(position + 2);
      methods.add(new BootstrapMethod(u2(bytes, position), arguments));
      position += 4 + 2 * arguments.size();
    }
    return List.copyOf(methods);
  }
}
