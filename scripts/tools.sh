# Finds JDK 25 and Maven. Sourced by the scripts, which have set $root to the repository.

fail() {
  echo "belljar: $*" >&2
  exit 1
}

# Uses only shell built-ins, because the launcher calls it on every run.
is_jdk_25() {
  [ -n "$1" ] && [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS= read -r release_line; do
    case $release_line in
      'JAVA_VERSION="25"'* | 'JAVA_VERSION="25.'*) return 0 ;;
      JAVA_VERSION=*) return 1 ;;
    esac
  done <"$1/release"
  return 1
}

cache=${XDG_CACHE_HOME:-${HOME:-$root/target}/.cache}/belljar
conda_folder=$cache/tools

# An unpacked archive has a jar instead of sources, and may be read-only.
is_archive() { [ -f "$root/belljar.jar" ]; }
if is_archive; then builds=$cache/installed$root; else builds=$root/target/launcher; fi

# install_from_conda_forge FOLDER PACKAGE
install_from_conda_forge() {
  for installer in micromamba mamba conda; do
    command -v "$installer" >/dev/null || continue
    echo "belljar: installing $2 from conda-forge in $1" >&2
    rm -rf "$1" # What an interrupted installation left.
    "$installer" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
      "$2" </dev/null >&2 && return 0
  done
  return 1
}

# Sets $jdk to an installed JDK 25, if there is one.
search_jdk() {
  jdk=${JAVA_HOME:-}
  is_jdk_25 "$jdk" && return 0
  jdk=$(readlink -f "$(command -v javac)" 2>/dev/null) || jdk=
  for jdk in "${jdk%/bin/javac}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/Library/Java/JavaVirtualMachines/*/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "$conda_folder/jdk/lib/jvm"; do
    is_jdk_25 "$jdk" && return 0
  done
  return 1
}

# Sets $jdk, installing a JDK if need be.
find_jdk() {
  search_jdk && return 0
  install_from_conda_forge "$conda_folder/jdk" openjdk=25 && search_jdk && return 0
  fail "JDK 25 not found: install it (for example Temurin 25), or set JAVA_HOME to it"
}

# Sets $maven, installing Maven if need be.
find_maven() {
  maven=$(command -v mvn) && return 0
  maven=$conda_folder/maven/bin/mvn
  [ -x "$maven" ] || install_from_conda_forge "$conda_folder/maven" maven ||
    fail "Maven not found: install Maven 3.8 or later, and put mvn on the PATH"
}
