package dev.belljar.vm.registry;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.memory.Ref;

/** A guest's object, as far as the registry reads it. Fields are named as the JDK declares them. */
public interface GuestObject {
  @Ref
  int ref();

  boolean isNull();

  VmClass type();

  int getInt(String field);

  GuestObject getObject(String field);

  void put(String field, long value);
}
