package dev.belljar.vm.classfile.format;

import static dev.belljar.vm.classfile.AttributeTable.ABSENT;
import static dev.belljar.vm.classfile.BigEndian.u2;

import dev.belljar.vm.classfile.AccessFlags;
import dev.belljar.vm.classfile.ClassAttributes;
import dev.belljar.vm.classfile.ClassFile;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.ConstantPool;
import dev.belljar.vm.classfile.FieldInfo;
import dev.belljar.vm.classfile.MemberAttributes;
import dev.belljar.vm.classfile.MethodInfo;
import java.lang.reflect.Modifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns bytes into a {@link ClassFile}, which keeps them: the caller must not change them later.
 */
public final class ClassFileParser {
  private static final int MEMBER_HEADER_SIZE = 6;

  private final ConstantPool pool;
  private final byte[] bytes;
  private int position;

  private ClassFileParser(ConstantPool pool) {
    this.pool = pool;
    this.bytes = pool.bytes;
    this.position = pool.end;
  }

  /**
   * Parses a class file after making all format checks (JVMS 4.8).
   *
   * @param expectedName the internal name that the class is being loaded under, for messages
   * @throws LinkageFailure if the file is malformed or of an unsupported version
   */
  public static ClassFile parse(byte[] bytes, @Nullable String expectedName) {
    return parse(bytes, expectedName, false);
  }

  /** As {@link #parse(byte[], String)}, with the choice that {@code --enable-preview} makes. */
  public static ClassFile parse(
      byte[] bytes, @Nullable String expectedName, boolean previewEnabled) {
    return new ClassFileParser(FormatChecker.check(bytes, expectedName, previewEnabled))
        .classFile();
  }

  /** Parses a class file that is known to be well formed, such as one from the JDK image. */
  public static ClassFile parseTrusted(byte[] bytes) {
    return new ClassFileParser(new ConstantPool(bytes)).classFile();
  }

  private ClassFile classFile() {
    int version = pool.majorVersion();
    int flags = AccessFlags.ofClass(nextU2(), version);
    String name = pool.className(nextU2());
    int superIndex = nextU2();
    String superName = superIndex == 0 ? null : pool.className(superIndex);
    String[] interfaces = new String[nextU2()];
    for (int i = 0; i < interfaces.length; i++) {
      interfaces[i] = pool.className(nextU2());
    }
    FieldInfo[] fields = new FieldInfo[nextU2()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = field();
    }
    MethodInfo[] methods = new MethodInfo[nextU2()];
    for (int i = 0; i < methods.length; i++) {
      methods[i] = method(version);
    }
    return new ClassFile(
        bytes,
        u2(bytes, 4),
        version,
        pool,
        flags,
        name,
        superName,
        List.of(interfaces),
        List.of(fields),
        List.of(methods),
        new ClassAttributes(pool, position));
  }

  private FieldInfo field() {
    int start = position;
    MemberAttributes attributes = skipMember();
    int flags = AccessFlags.ofField(u2(bytes, start));
    int constant = Modifier.isStatic(flags) ? attributes.find("ConstantValue") : ABSENT;
    int constantIndex = constant == ABSENT ? 0 : u2(bytes, constant);
    return new FieldInfo(
        flags, pool.utf8At(start + 2), pool.utf8At(start + 4), constantIndex, attributes);
  }

  private MethodInfo method(int version) {
    int start = position;
    MemberAttributes attributes = skipMember();
    String name = pool.utf8At(start + 2);
    int flags = AccessFlags.ofMethod(u2(bytes, start), name, version);
    int codeBody = attributes.find("Code");
    CodeAttribute code = codeBody == ABSENT ? null : new CodeAttribute(pool, codeBody);
    return new MethodInfo(flags, name, pool.utf8At(start + 4), code, attributes);
  }

  private MemberAttributes skipMember() {
    MemberAttributes attributes = new MemberAttributes(pool, position + MEMBER_HEADER_SIZE);
    position = attributes.end();
    return attributes;
  }

  private int nextU2() {
    position += 2;
    return u2(bytes, position - 2);
  }
}
