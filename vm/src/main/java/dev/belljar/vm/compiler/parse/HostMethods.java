package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.classes.SubtypeCache;
import dev.belljar.vm.compiler.intrinsics.ArrayIntrinsics;
import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.support.CallLookup;
import dev.belljar.vm.compiler.support.LeafCalls;
import dev.belljar.vm.compiler.support.RuntimeCalls;
import dev.belljar.vm.runtime.Monitors;

/** The host methods that the graph calls. */
final class HostMethods {
  static final HostMethod NULL_POINTER = HostMethod.of(RuntimeCalls.class, "nullPointer");
  static final HostMethod BAD_ELEMENT = HostMethod.of(RuntimeCalls.class, "badElement");
  static final HostMethod DIVISION_BY_ZERO = HostMethod.of(RuntimeCalls.class, "divisionByZero");
  static final HostMethod CLASS_CAST = HostMethod.of(RuntimeCalls.class, "classCast");
  static final HostMethod ARRAY_STORE = HostMethod.of(RuntimeCalls.class, "arrayStore");
  static final HostMethod NOT_IMPLEMENTED = HostMethod.of(RuntimeCalls.class, "notImplemented");
  static final HostMethod NOT_OWNER = HostMethod.of(RuntimeCalls.class, "notOwner");
  static final HostMethod INSTANCE = HostMethod.of(RuntimeCalls.class, "instance");
  static final HostMethod TRY_MATRIX = HostMethod.of(LeafCalls.class, "tryMatrix");
  static final HostMethod MATRIX = HostMethod.of(RuntimeCalls.class, "matrix");
  static final HostMethod MULTI_ARRAY = HostMethod.of(RuntimeCalls.class, "multiArray");
  static final HostMethod INITIALIZE = HostMethod.of(RuntimeCalls.class, "initialize");
  static final HostMethod MIRROR = HostMethod.of(RuntimeCalls.class, "mirror");
  static final HostMethod OBJECT_CONSTANT = HostMethod.of(RuntimeCalls.class, "objectConstant");
  static final HostMethod CONSTANT = HostMethod.of(RuntimeCalls.class, "constant");
  static final HostMethod LINK_SITE = HostMethod.of(RuntimeCalls.class, "linkSite");
  static final HostMethod MONITOR_ENTER = HostMethod.of(RuntimeCalls.class, "monitorEnter");

  static final HostMethod TRY_ENTER = HostMethod.of(Monitors.class, "tryEnter");
  static final HostMethod TRY_EXIT = HostMethod.of(Monitors.class, "tryExit");

  static final HostMethod IS_SUBTYPE = HostMethod.of(SubtypeCache.class, "isSubtype");
  static final HostMethod FITS_ARRAY = HostMethod.of(SubtypeCache.class, "fitsArray");
  static final HostMethod NARROW_FOR_ARRAY = HostMethod.of(LeafCalls.class, "narrowForArray");
  static final HostMethod REFERS_TO = HostMethod.of(LeafCalls.class, "refersTo");
  static final HostMethod KEEP_ALIVE = HostMethod.of(LeafCalls.class, "keepAlive");
  static final HostMethod LOAD_FENCE = HostMethod.of(LeafCalls.class, "loadFence");
  static final HostMethod STORE_FENCE = HostMethod.of(LeafCalls.class, "storeFence");
  static final HostMethod FULL_FENCE = HostMethod.of(LeafCalls.class, "fullFence");
  static final HostMethod COPY_BYTES = HostMethod.of(ArrayIntrinsics.class, "copyBytes");
  static final HostMethod FLOAT_FROM_BITS = HostMethod.of(Float.class, "intBitsToFloat");
  static final HostMethod DOUBLE_FROM_BITS = HostMethod.of(Double.class, "longBitsToDouble");

  static final HostMethod FIND_VIRTUAL = HostMethod.of(CallLookup.class, "virtual");
  static final HostMethod FIND_EXACT = HostMethod.of(CallLookup.class, "exact");
  static final HostMethod FIND_SELECTED = HostMethod.of(CallLookup.class, "selected");

  private HostMethods() {}
}
