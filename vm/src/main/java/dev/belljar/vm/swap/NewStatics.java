package dev.belljar.vm.swap;

import static org.objectweb.asm.Opcodes.*;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.bytecode.MethodBody;
import dev.belljar.vm.classes.Revisions;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Initialization;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Runs the {@link Statements} of a static initialiser that concern the added statics. So the block
 * that fills a new map runs, and no old static is reset.
 */
public final class NewStatics {
  private NewStatics() {}

  /** Runs in place of the revision's whole initialiser, which is then never needed. */
  public static void initialize(GuestThread thread, Revisions.Proposal proposal) {
    VmClass revision = proposal.revision();
    Initialization.setConstantValues(thread, revision.fields(), revision.pool());
    VmMethod initializer = revision.declaredMethod("<clinit>", "()V");
    if (initializer == null || !initializer.isStatic() || revision.fields().length == 0) return;
    Set<String> added = namesOf(proposal);
    MethodBody body = Enums.withInterimOrdinals(thread, initializer.body(), revision);
    Statements statements = new Statements(revision.file(), initializer.info(), body);
    initializer.setBody(
        statements.keeping(
            statement -> statement.initializes(added),
            pc -> {
              String name = body.opcode(pc) == PUTSTATIC ? statements.ownMember(body, pc) : "";
              if (name.isEmpty() || added.contains(name)) return body.instruction(pc);
              String descriptor = body.pool().memberDescriptor(body.poolIndex(pc));
              return Kind.of(descriptor.charAt(0)).isWide() ? POP2 : POP;
            }));
    Calls.exact(thread, initializer);
  }

  static Set<String> namesOf(Revisions.Proposal proposal) {
    return Arrays.stream(proposal.revision().fields())
        .map(VmField::name)
        .collect(Collectors.toSet());
  }
}
