package dev.belljar.grading.guest;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.mockito.internal.util.reflection.ModuleMemberAccessor;
import org.mockito.internal.util.reflection.ReflectionMemberAccessor;
import org.mockito.plugins.MemberAccessor;

/** Starts Mockito's agent only for members that plain reflection cannot reach. */
public final class ThriftyMemberAccessor implements MemberAccessor {
  private final MemberAccessor plain = new ReflectionMemberAccessor();
  private @Nullable MemberAccessor opening;

  private synchronized MemberAccessor accessorFor(Member member) {
    Class<?> owner = member.getDeclaringClass();
    if (!owner.getModule().isNamed()
        || Modifier.isPublic(owner.getModifiers() & member.getModifiers())) return plain;
    if (opening == null) opening = new ModuleMemberAccessor();
    return opening;
  }

  @Override
  public Object newInstance(Constructor<?> constructor, Object... arguments)
      throws InstantiationException, InvocationTargetException, IllegalAccessException {
    return accessorFor(constructor).newInstance(constructor, arguments);
  }

  @Override
  public Object newInstance(Constructor<?> constructor, OnConstruction around, Object... arguments)
      throws InstantiationException, InvocationTargetException, IllegalAccessException {
    return accessorFor(constructor).newInstance(constructor, around, arguments);
  }

  @Override
  public Object invoke(Method method, Object target, Object... arguments)
      throws InvocationTargetException, IllegalAccessException {
    return accessorFor(method).invoke(method, target, arguments);
  }

  @Override
  public Object get(Field field, Object target) throws IllegalAccessException {
    return accessorFor(field).get(field, target);
  }

  @Override
  public void set(Field field, Object target, Object value) throws IllegalAccessException {
    accessorFor(field).set(field, target, value);
  }
}
