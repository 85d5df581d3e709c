package dev.belljar.grading.guest;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.mockito.MockedConstruction;
import org.mockito.internal.creation.bytebuddy.ByteBuddyMockMaker;
import org.mockito.internal.creation.bytebuddy.InlineByteBuddyMockMaker;
import org.mockito.invocation.MockHandler;
import org.mockito.mock.MockCreationSettings;
import org.mockito.plugins.InlineMockMaker;
import org.mockito.plugins.MockMaker;

/**
 * Mocks with a subclass where that can override every method, and inline elsewhere. The inline
 * maker needs an agent, which no snapshot can hold and which each test would have to start anew.
 */
@SuppressWarnings("rawtypes") // Mockito's interface has them.
public final class ThriftyMockMaker implements InlineMockMaker {
  private final MockMaker subclassing = new ByteBuddyMockMaker();
  private volatile @Nullable InlineMockMaker inline;

  private synchronized InlineMockMaker inline() {
    if (inline == null) inline = new InlineByteBuddyMockMaker();
    return inline;
  }

  private MockMaker makerFor(Class<?> type) {
    return canBeOverridden(type) ? subclassing : inline();
  }

  private MockMaker makerOf(Object mock) {
    MockMaker started = inline;
    return started != null && started.getHandler(mock) != null ? started : subclassing;
  }

  private static boolean canBeOverridden(Class<?> type) {
    if (type.isSealed() || Modifier.isFinal(type.getModifiers())) return false;
    for (Class<?> each = type; each != null && each != Object.class; each = each.getSuperclass()) {
      // A spy copies fields, and those of the JDK are closed without the agent.
      if (each.getModule().isNamed() && !each.isInterface()) return false;
      for (Method method : each.getDeclaredMethods()) {
        int modifiers = method.getModifiers();
        if (Modifier.isStatic(modifiers) || Modifier.isPrivate(modifiers)) continue;
        boolean isVisible =
            Modifier.isPublic(modifiers)
                || Modifier.isProtected(modifiers)
                || each.getPackageName().equals(type.getPackageName());
        if (Modifier.isFinal(modifiers) || !isVisible) return false;
      }
    }
    return true;
  }

  @Override
  public <T> T createMock(MockCreationSettings<T> settings, MockHandler<T> handler) {
    return makerFor(settings.getTypeToMock()).createMock(settings, handler);
  }

  @Override
  public <T> Optional<T> createSpy(
      MockCreationSettings<T> settings, MockHandler<T> handler, T real) {
    return makerFor(settings.getTypeToMock()).createSpy(settings, handler, real);
  }

  @Override
  public MockHandler getHandler(Object mock) {
    return makerOf(mock).getHandler(mock);
  }

  @Override
  public void resetMock(Object mock, MockHandler handler, MockCreationSettings settings) {
    makerOf(mock).resetMock(mock, handler, settings);
  }

  @Override
  public TypeMockability isTypeMockable(Class<?> type) {
    return makerFor(type).isTypeMockable(type);
  }

  @Override
  public <T> StaticMockControl<T> createStaticMock(
      Class<T> type, MockCreationSettings<T> settings, MockHandler<T> handler) {
    return inline().createStaticMock(type, settings, handler);
  }

  @Override
  public <T> ConstructionMockControl<T> createConstructionMock(
      Class<T> type,
      Function<MockedConstruction.Context, MockCreationSettings<T>> settings,
      Function<MockedConstruction.Context, MockHandler<T>> handlers,
      MockedConstruction.MockInitializer<T> initializer) {
    return inline().createConstructionMock(type, settings, handlers, initializer);
  }

  @Override
  public void clearMock(Object mock) {
    InlineMockMaker started = inline;
    if (started != null) started.clearMock(mock);
  }

  @Override
  public void clearAllMocks() {
    InlineMockMaker started = inline;
    if (started != null) started.clearAllMocks();
  }
}
