package dev.belljar.vm.jdk.loading;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.options.VmSwitch;
import dev.belljar.vm.runtime.Allocation;
import dev.belljar.vm.runtime.Calls;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import java.nio.charset.StandardCharsets;

/**
 * The attach API, which reaches only the guest itself. That is how mocking libraries start their
 * agents.
 */
@NativesOf({"sun/tools/attach/AttachProviderImpl", AttachNatives.MACHINE})
final class AttachNatives {
  static final String MACHINE = "sun/tools/attach/VirtualMachineImpl";

  // What HotSpot's library for Java agents answers.
  private static final int BAD_JAR = 100;
  private static final int FAILED_TO_START = 102;

  private AttachNatives() {}

  @Native(descriptor = "(Ljava/lang/String;)Lcom/sun/tools/attach/VirtualMachine;")
  static Handle attachVirtualMachine(GuestThread thread, Handle provider, String id) {
    if (!id.equals("0") && !id.equals(Long.toString(thread.isolate().host().processId())))
      throw thread.raise(
          "com/sun/tools/attach/AttachNotSupportedException",
          "A guest of Belljar can attach only to itself, not to " + id);
    if (thread.isolate().options().isOn(VmSwitch.DISABLE_ATTACH_MECHANISM))
      throw thread.raise(
          "com/sun/tools/attach/AttachNotSupportedException",
          "The VM does not support the attach mechanism");
    // Its own constructor would look for the process's socket.
    VmClass type = thread.jdkClass(MACHINE);
    Initialization.ensure(thread, type);
    Handle machine = thread.handle(Allocation.instance(thread, type));
    VmMethod constructor =
        thread
            .jdkClass("com/sun/tools/attach/VirtualMachine")
            .method("<init>", "(Lcom/sun/tools/attach/spi/AttachProvider;Ljava/lang/String;)V");
    Calls.exact(thread, constructor, machine, provider, id);
    machine.putString("socket_path", "");
    return machine;
  }

  @Native
  static Handle execute(GuestThread thread, Handle machine, String command, Handle arguments) {
    if (machine.getInt("socket_path") == 0)
      throw thread.raise("java/io/IOException", "Detached from target VM");
    Handle answer = Calls.construct(thread, "java/io/ByteArrayOutputStream", "()V");
    if (command.equals("properties")) {
      thread
          .handle(
              (int)
                  Calls.jdkStatic(
                      thread, "java/lang/System", "getProperties", "()Ljava/util/Properties;"))
          .call("store", "(Ljava/io/OutputStream;Ljava/lang/String;)V", answer, null);
    } else if (command.equals("load")) {
      byte[] text =
          load(thread, arguments.objectElement(0).string(), arguments.objectElement(2))
              .getBytes(StandardCharsets.UTF_8);
      answer.call("writeBytes", "([B)V", thread.handle(Allocation.bytes(thread, text)));
    } else {
      throw thread.raise(
          "com/sun/tools/attach/AttachOperationFailedException",
          "Belljar does not support the attach operation " + command);
    }
    return Calls.construct(
        thread, "java/io/ByteArrayInputStream", "([B)V", answer.callObject("toByteArray", "()[B"));
  }

  private static String load(GuestThread thread, String library, Handle options) {
    if (!library.equals("instrument") || options.isNull())
      return "Belljar does not load native code";
    if (!thread.isolate().options().isOn(VmSwitch.ENABLE_DYNAMIC_AGENT_LOADING))
      return "Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.";
    String[] jarAndOptions = options.string().split("=", 2);
    int code = BAD_JAR;
    try {
      AgentJar jar = AgentJar.read(thread, jarAndOptions[0], "Agent-Class");
      code = FAILED_TO_START;
      jar.start("loadClassAndCallAgentmain", jarAndOptions.length > 1 ? jarAndOptions[1] : null);
      code = 0;
    } catch (GuestException e) {
      Handle thrown = thread.handle(thread.takeException());
      if (code == FAILED_TO_START) thrown.call("printStackTrace", "()V");
    }
    return "return code: " + code;
  }
}
