package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.compiler.ir.Graph;
import dev.belljar.vm.loading.ClassLoading;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.UpperLayers;

/** The parts that turn bytecode into one graph, shared by all activations of a compilation. */
public final class Parser {
  final GuestThread thread;
  final CompileRequest request;
  final GraphBuilder builder;
  final Statics statics;
  final Accesses accesses;
  final TypeChecks types;
  final GraphIntrinsics intrinsics;
  final HandleIntrinsics handles;
  final Invocations invocations;
  final SwapGuards swapGuards;
  final LinkGuards links;
  final ImplicitExceptions implicitExceptions;

  private Parser(GuestThread thread, CompileRequest request) {
    this.thread = thread;
    this.request = request;
    this.builder =
        new GraphBuilder(
            new Graph(request.root(), request.osrPc(), request.target(), request.onDeopt()),
            KnownHeap.forCodeOf(thread, request.root().method()));
    if (thread.isolate().debugger() instanceof UpperLayers.Debugger agent)
      builder.debug = new DebugGuards(builder, agent);
    this.links = new LinkGuards(this);
    this.types = new TypeChecks(this);
    this.statics = new Statics(this);
    this.accesses = new Accesses(this);
    this.intrinsics = new GraphIntrinsics(this);
    this.handles = new HandleIntrinsics(this);
    this.invocations = new Invocations(this);
    this.swapGuards = new SwapGuards(this);
    this.implicitExceptions = new ImplicitExceptions(this);
  }

  public static Graph parse(GuestThread thread, CompileRequest request) {
    Parser parser = new Parser(thread, request);
    new Activation(parser, request.root(), null, 1).parseAsRoot();
    parser.builder.graph.orderBlocks();
    return parser.builder.graph;
  }

  boolean isMetered() {
    return thread.engine().options().metered();
  }

  /** Whether a debugger needs the method's own bytecode to run, and no intrinsic in its place. */
  boolean stopsIn(VmMethod method) {
    return builder.debug != null && builder.debug.stopsIn(method);
  }

  /** What a descriptor says of a value, if the class that it names happens to be loaded. */
  ReferenceInfo declared(VmClass holder, String descriptor) {
    if (descriptor.length() == 1 || descriptor.equals("Ljava/lang/Object;"))
      return ReferenceInfo.UNKNOWN;
    String name =
        descriptor.charAt(0) == 'L' ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
    VmClass type = ClassLoading.findLoaded(thread, holder, name);
    return type != null && links.mayAssume(holder, type)
        ? ReferenceInfo.declared(type)
        : ReferenceInfo.UNKNOWN;
  }
}
