#!/bin/sh
# Runs the Maven version pinned in .mvn/wrapper/maven.properties on a JDK 25.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
JAVA_HOME=$("$root/scripts/find-jdk")
export JAVA_HOME

pinned() {
  sed -n "s/^$1=//p" "$root/.mvn/wrapper/maven.properties"
}

version=$(pinned version)
archive=apache-maven-$version-bin.tar.gz
cache=${MAVEN_USER_HOME:-$HOME/.m2}/wrapper
maven=$cache/apache-maven-$version

# An installed Maven knows the user's mirrors and proxies, so it is asked first.
download() {
  if command -v mvn >/dev/null && (cd "$1" && mvn -B -q \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
    "-Dartifact=org.apache.maven:apache-maven:$version:tar.gz:bin" \
    -DoutputDirectory=. >mvn.log 2>&1); then
    return
  fi
  url=${MVNW_DOWNLOAD_BASE:-https://archive.apache.org/dist/maven/maven-3/$version/binaries}/$archive
  curl -fsSL -o "$1/$archive" "$url" || wget -q -O "$1/$archive" "$url"
}

fail() {
  printf 'error: %s\n  fix: %s\n' "$1" "$2" >&2
  exit 1
}

if [ ! -x "$maven/bin/mvn" ]; then
  echo "Fetching Maven $version" >&2
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  download "$work" || fail "Maven $version could not be downloaded" \
    "check the network, or set MVNW_DOWNLOAD_BASE to the URL of a folder that holds $archive"
  sum=$( (sha512sum || shasum -a 512) <"$work/$archive" 2>/dev/null)
  [ "${sum%% *}" = "$(pinned sha512)" ] ||
    fail "$archive does not have the pinned checksum" "try again, or use another mirror"
  tar -xzf "$work/$archive" -C "$work"
  [ -d "$maven" ] || mv "$work/apache-maven-$version" "$maven"
  rm -rf "$work"
fi

exec "$maven/bin/mvn" "$@"
