package dev.belljar.vm.compiler.parse;

import dev.belljar.vm.compiler.ir.HostMethod;
import dev.belljar.vm.compiler.shortcuts.ArrayShortcuts;
import dev.belljar.vm.compiler.support.Finders;
import dev.belljar.vm.compiler.support.Helpers;
import dev.belljar.vm.compiler.support.VmCalls;
import dev.belljar.vm.runtime.Monitors;

/** The host methods that the graph calls. */
final class Support {
  static final HostMethod NULL_POINTER = HostMethod.of(VmCalls.class, "nullPointer");
  static final HostMethod BAD_ELEMENT = HostMethod.of(VmCalls.class, "badElement");
  static final HostMethod DIVISION_BY_ZERO = HostMethod.of(VmCalls.class, "divisionByZero");
  static final HostMethod CLASS_CAST = HostMethod.of(VmCalls.class, "classCast");
  static final HostMethod ARRAY_STORE = HostMethod.of(VmCalls.class, "arrayStore");
  static final HostMethod NOT_IMPLEMENTED = HostMethod.of(VmCalls.class, "notImplemented");
  static final HostMethod NOT_OWNER = HostMethod.of(VmCalls.class, "notOwner");
  static final HostMethod INSTANCE = HostMethod.of(VmCalls.class, "instance");
  static final HostMethod MATRIX = HostMethod.of(VmCalls.class, "matrix");
  static final HostMethod MULTI_ARRAY = HostMethod.of(VmCalls.class, "multiArray");
  static final HostMethod INITIALIZE = HostMethod.of(VmCalls.class, "initialize");
  static final HostMethod MIRROR = HostMethod.of(VmCalls.class, "mirror");
  static final HostMethod OBJECT_CONSTANT = HostMethod.of(VmCalls.class, "objectConstant");
  static final HostMethod CONSTANT = HostMethod.of(VmCalls.class, "constant");
  static final HostMethod LINK_SITE = HostMethod.of(VmCalls.class, "linkSite");
  static final HostMethod MONITOR_ENTER = HostMethod.of(VmCalls.class, "monitorEnter");

  static final HostMethod TRY_ENTER = HostMethod.of(Monitors.class, "tryEnter");
  static final HostMethod TRY_EXIT = HostMethod.of(Monitors.class, "tryExit");

  static final HostMethod IS_SUBTYPE = HostMethod.of(Helpers.class, "isSubtype");
  static final HostMethod EXTENDS_CLASS = HostMethod.of(Helpers.class, "extendsClass");
  static final HostMethod IMPLEMENTS_INTERFACE =
      HostMethod.of(Helpers.class, "implementsInterface");
  static final HostMethod CAN_STORE = HostMethod.of(Helpers.class, "canStore");
  static final HostMethod IS_OVERRIDDEN = HostMethod.of(Helpers.class, "isOverridden");
  static final HostMethod NARROW_FOR_ARRAY = HostMethod.of(Helpers.class, "narrowForArray");
  static final HostMethod EXISTING_MIRROR = HostMethod.of(Helpers.class, "existingMirror");
  static final HostMethod KEEP_ALIVE = HostMethod.of(Helpers.class, "keepAlive");
  static final HostMethod LOAD_FENCE = HostMethod.of(Helpers.class, "loadFence");
  static final HostMethod STORE_FENCE = HostMethod.of(Helpers.class, "storeFence");
  static final HostMethod FULL_FENCE = HostMethod.of(Helpers.class, "fullFence");
  static final HostMethod COPY_BYTES = HostMethod.of(ArrayShortcuts.class, "copyBytes");
  static final HostMethod FLOAT_FROM_BITS = HostMethod.of(Float.class, "intBitsToFloat");
  static final HostMethod DOUBLE_FROM_BITS = HostMethod.of(Double.class, "longBitsToDouble");

  static final HostMethod FIND_VIRTUAL = HostMethod.of(Finders.class, "virtual");
  static final HostMethod FIND_BASIC = HostMethod.of(Finders.class, "basic");
  static final HostMethod FIND_EXACT = HostMethod.of(Finders.class, "exact");
  static final HostMethod FIND_SELECTED = HostMethod.of(Finders.class, "selected");

  private Support() {}
}
