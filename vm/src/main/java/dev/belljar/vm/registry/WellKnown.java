package dev.belljar.vm.registry;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;

/**
 * The JDK classes, methods and field offsets that the VM needs too often to look them up by name.
 */
public final class WellKnown {
  public final VmClass object;
  public final VmClass string;
  public final VmClass mirror;
  public final VmClass throwable;
  public final VmClass thread;
  public final VmClass virtualThread;
  public final VmClass memberName;
  public final VmClass objectArray;
  public final VmClass cloneable;
  public final VmClass byteArray;
  public final VmClass booleanArray;
  public final VmMethod threadRun;
  public final VmMethod threadExit;
  public final int stringValue;
  public final int stringCoder;
  public final int threadHolder;
  public final int threadInterrupted;
  public final int threadRunner;
  public final int holderStatus;
  public final int handleForm;
  public final int handleStamp;
  public final int formEntry;
  public final int memberTarget;
  public final int referent;

  /** The id of {@code MethodHandle.invokeBasic}. */
  public final long invokeBasic;

  public WellKnown(ImageClasses image) {
    object = image.require("java/lang/Object");
    string = image.require("java/lang/String");
    mirror = image.require("java/lang/Class");
    throwable = image.require("java/lang/Throwable");
    thread = image.require("java/lang/Thread");
    virtualThread = image.require("java/lang/BaseVirtualThread");
    memberName = image.require("java/lang/invoke/MemberName");
    objectArray = image.arrayOf(Kind.REFERENCE);
    cloneable = image.require("java/lang/Cloneable");
    byteArray = image.arrayOf(Kind.BYTE);
    booleanArray = image.arrayOf(Kind.BOOLEAN);
    threadRun = thread.method("run", "()V");
    threadExit = thread.method("exit", "()V");
    stringValue = string.field("value").offset();
    stringCoder = string.field("coder").offset();
    threadHolder = thread.field("holder").offset();
    threadRunner = thread.field("eetop").offset();
    threadInterrupted = thread.field("interrupted").offset();
    holderStatus = image.require("java/lang/Thread$FieldHolder").field("threadStatus").offset();
    handleForm = image.require("java/lang/invoke/MethodHandle").field("form").offset();
    handleStamp = image.require("java/lang/invoke/MethodHandle").field("stamp").offset();
    formEntry = image.require("java/lang/invoke/LambdaForm").field("vmentry").offset();
    memberTarget = memberName.field("vmtarget").offset();
    referent = image.require("java/lang/ref/Reference").field("referent").offset();
    invokeBasic =
        image
            .require("java/lang/invoke/MethodHandle")
            .method("invokeBasic", "([Ljava/lang/Object;)Ljava/lang/Object;")
            .id();
  }
}
