package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.classfile.AttributeTable;
import dev.belljar.vm.classfile.CodeAttribute;
import dev.belljar.vm.classfile.LocalVariable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JDWP's command set Method. */
final class MethodCommands {
  private final PacketReader in;
  private final PacketWriter out;

  MethodCommands(Command command) {
    in = command.in();
    out = command.out();
  }

  void execute(int number) {
    in.type();
    switch (number) {
      case 1 -> lineTable(in.method());
      case 2 -> variableTable(in.method(), false);
      case 3 -> bytecodes(in.method());
      case 4 ->
          out.writeBoolean(in.skipsObsoleteMethod() || new Location(in.method(), 0).isObsolete());
      case 5 -> variableTable(in.method(), true);
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private void lineTable(VmMethod method) {
    ErrorCode.NATIVE_METHOD.unless(!method.isNative());
    CodeAttribute code = method.info().code();
    out.writeLong(code == null ? -1 : 0);
    out.writeLong(code == null ? -1 : code.codeLength() - 1);
    out.list(
        code == null ? List.<CodeAttribute.Line>of() : code.lines(),
        line -> {
          out.writeLong(line.startPc());
          out.writeInt(line.number());
        });
  }

  private void variableTable(VmMethod method, boolean withGeneric) {
    ErrorCode.NATIVE_METHOD.unless(!method.isNative());
    CodeAttribute code = method.info().code();
    // javac gives no table to a method without variables, so it is the class that counts.
    if (code == null
        || Arrays.stream(method.source().ownMethods()).noneMatch(MethodCommands::hasTable))
      throw ErrorCode.ABSENT_INFORMATION.failure();
    List<LocalVariable> generic = code.localVariableTypes();
    out.writeInt(method.signature().slots());
    out.list(
        code.localVariables(),
        variable -> {
          out.writeLong(variable.startPc());
          out.string(variable.name());
          out.string(variable.descriptor());
          if (withGeneric) out.string(signatureOf(variable, generic));
          out.writeInt(variable.length());
          out.writeInt(variable.slot());
        });
  }

  private static boolean hasTable(VmMethod method) {
    CodeAttribute code = method.info().code();
    return code != null && code.find("LocalVariableTable") != AttributeTable.ABSENT;
  }

  private static @Nullable String signatureOf(LocalVariable variable, List<LocalVariable> generic) {
    for (LocalVariable each : generic)
      if (each.slot() == variable.slot() && each.startPc() == variable.startPc())
        return each.descriptor();
    return null;
  }

  private void bytecodes(VmMethod method) {
    CodeAttribute code = method.info().code();
    out.bytes(code == null ? new byte[0] : code.code());
  }
}
