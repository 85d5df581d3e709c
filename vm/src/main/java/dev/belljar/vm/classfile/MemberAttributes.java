package dev.belljar.vm.classfile;

import static dev.belljar.vm.classfile.BigEndian.u2;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attributes of a field, method or record component. Those declared here are a method's. */
public final class MemberAttributes extends Attributes {
  public MemberAttributes(ConstantPool pool, int start) {
    super(pool, start);
  }

  /** Every kind of member has its name and its descriptor just before its attributes. */
  int memberNameIndex() {
    return u2(bytes, start - 4);
  }

  public byte @Nullable [] parameterAnnotations() {
    return copyOf("RuntimeVisibleParameterAnnotations");
  }

  public byte @Nullable [] annotationDefault() {
    return copyOf("AnnotationDefault");
  }

  /** The Class entries of the {@code throws} clause. */
  public List<Integer> exceptionIndices() {
    return indices(find("Exceptions"));
  }

  /** The MethodParameters attribute, or null without one. */
  public @Nullable List<MethodParameter> methodParameters() {
    int body = find("MethodParameters");
    if (body == ABSENT) {
      return null;
    }
    List<MethodParameter> parameters = new ArrayList<>();
    for (int row = body + 1; row < body + length(body); row += 4) {
      parameters.add(new MethodParameter(u2(bytes, row), u2(bytes, row + 2)));
    }
    return parameters;
  }
}
