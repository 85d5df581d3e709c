package dev.belljar.vm.classes;

import java.util.HashSet;
import java.util.Set;

/**
 * The {@link Variants} of one shared method, in all isolates. While an isolate redirects calls to
 * its variant, the fork is the method's code and chooses by the caller's isolate. The original
 * method's monitor guards it.
 */
final class Fork extends Code {
  private final VmMethod original;

  /** What the isolates without a variant run. */
  Code shared;

  /** The variants that run the shared code for now, and so must learn when that changes. */
  private final Set<VmMethod> followers = new HashSet<>();

  private final Set<VmMethod> redirected = new HashSet<>();
  private int variants;

  private Fork(VmMethod original) {
    super(original);
    this.original = original;
    shared = original.code;
  }

  /** Makes a variant that follows the shared code. */
  static VmMethod addVariant(VmMethod original) {
    synchronized (original) {
      Fork fork = original.fork;
      if (fork == null) original.fork = fork = new Fork(original);
      VmMethod variant = new VmMethod(original, fork);
      fork.variants++;
      fork.follow(variant);
      return variant;
    }
  }

  void removeVariant(VmMethod variant) {
    synchronized (original) {
      followers.remove(variant);
      redirected.remove(variant);
      if (redirected.isEmpty()) original.code = shared;
      if (--variants == 0) original.fork = null;
    }
  }

  void redirectTo(VmMethod variant) {
    synchronized (original) {
      redirected.add(variant);
      original.code = this;
    }
  }

  /** A replaced variant keeps this code. Only its running frames still use its baseline. */
  void replace(VmMethod variant, VmMethod replacement) {
    synchronized (original) {
      followers.remove(variant);
      variant.code = new Code.Forwarding(replacement);
      redirectTo(variant);
    }
  }

  void follow(VmMethod variant) {
    synchronized (original) {
      if (variant.code instanceof Code.Forwarding) return;
      followers.add(variant);
      variant.code = shared;
    }
  }

  boolean isFollowedBy(VmMethod variant) {
    synchronized (original) {
      return followers.contains(variant);
    }
  }

  /** Gives new code to the original or to one of its variants. */
  void setCode(VmMethod target, Code next) {
    synchronized (original) {
      if (target != original) {
        followers.remove(target);
        if (!(target.code instanceof Code.Forwarding)) target.code = next;
        return;
      }
      shared = next;
      if (redirected.isEmpty()) original.code = next;
      for (VmMethod each : followers) each.code = next;
    }
  }

  private Code codeFor(ThreadContext thread) {
    VmMethod variant = thread.variants.find(original);
    return variant == null ? shared : variant.code;
  }

  @Override
  public long enter(ThreadContext thread, long fp) {
    return codeFor(thread).enter(thread, fp);
  }

  @Override
  public long call0(ThreadContext thread, long fp) {
    return codeFor(thread).call0(thread, fp);
  }

  @Override
  public long call1(ThreadContext thread, long fp, long a) {
    return codeFor(thread).call1(thread, fp, a);
  }

  @Override
  public long call2(ThreadContext thread, long fp, long a, long b) {
    return codeFor(thread).call2(thread, fp, a, b);
  }

  @Override
  public long call3(ThreadContext thread, long fp, long a, long b, long c) {
    return codeFor(thread).call3(thread, fp, a, b, c);
  }

  @Override
  public long call4(ThreadContext thread, long fp, long a, long b, long c, long d) {
    return codeFor(thread).call4(thread, fp, a, b, c, d);
  }
}
