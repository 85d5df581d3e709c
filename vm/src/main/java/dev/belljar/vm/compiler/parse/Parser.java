package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.runtime.GuestThread;

/** The state that all activations of one compilation share. */
public final class Parser {
  final GuestThread thread;
  final Plan plan;
  final Builder builder;
  final Statics statics;
  final Accesses accesses;
  final TypeChecks types;
  final Intrinsics intrinsics;
  final HandleIntrinsics handles;
  final Invocations invocations;
  final SwapGuards swapGuards;

  private Parser(GuestThread thread, Plan plan) {
    this.thread = thread;
    this.plan = plan;
    this.builder =
        new Builder(
            new Graph(plan.root(), plan.entryPc(), plan.onExit()),
            KnownHeap.forCodeOf(thread, plan.root().method().holder()));
    this.types = new TypeChecks(this);
    this.statics = new Statics(this);
    this.accesses = new Accesses(this);
    this.intrinsics = new Intrinsics(this);
    this.handles = new HandleIntrinsics(this);
    this.invocations = new Invocations(this);
    this.swapGuards = new SwapGuards(this);
  }

  public static Graph parse(GuestThread thread, Plan plan) {
    Parser parser = new Parser(thread, plan);
    new Activation(parser, plan.root(), null, 1).parseAsRoot();
    parser.builder.graph.orderBlocks();
    return parser.builder.graph;
  }

  /** What a descriptor in a class says of a value, if its class happens to be loaded. */
  Traits declared(VmClass holder, String descriptor) {
    if (descriptor.length() == 1 || descriptor.equals("Ljava/lang/Object;")) return Traits.UNKNOWN;
    String name =
        descriptor.charAt(0) == 'L' ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    VmClass type = ClassLoading.findLoaded(thread, holder, name);
    return type != null && thread.engine().mayLink(holder, type)
        ? Traits.declared(type)
        : Traits.UNKNOWN;
  }
}
