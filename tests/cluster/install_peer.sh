#!/usr/bin/env bash
# Installs a real peer of the cluster into the user's cache folder, once, and prints where it is.
#   install_peer.sh kafka   prints the path of java, and on a second line the broker's class path
#   install_peer.sh s3      prints the path of weed
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=tools/environment.sh
source "$root/tools/environment.sh"

has_java() {
  command -v mvn >/dev/null && [[ $(java --version 2>/dev/null) =~ ^[a-z]+\ ([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= 17))
}

# fetch_broker POM FOLDER
fetch_broker() {
  local store
  echo "Fetching the Kafka broker (once) into $2" >&2
  # Java from conda-forge has its own list of authorities, which lacks any that this system has added.
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    [[ ! -r $store ]] || export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$store ${MAVEN_OPTS:-}"
  done
  mvn --quiet --batch-mode --file "$1" -Dmaven.repo.local="$cache/maven" -DoutputDirectory="$2" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies >&2
}

case ${1:-} in
  kafka)
    if ! has_java; then
      prefix=$(conda_environment java)
      export JAVA_HOME=$prefix/lib/jvm PATH=$prefix/bin:$PATH
    fi
    pom=$root/third_party/kafka/pom.xml
    jars=$cache/kafka-$(sha256sum <"$pom" | cut -c1-12)
    run_once "$jars" .installed fetch_broker "$pom" "$jars"
    command -v java
    echo "$jars/*"
    ;;
  s3)
    prefix=$(conda_environment s3)
    echo "$prefix/bin/weed"
    ;;
  *) exit 2 ;;
esac
