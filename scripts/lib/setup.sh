# shellcheck shell=bash
# Sourced by the other scripts: moves to the checkout, installs what is missing, and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/deadlens
# The python3-* packages serve this interpreter, whichever one comes first in PATH.
export PYTHON=/usr/bin/python3

say() {
    echo "deadlens: $*" >&2
}

in_ci() {
    [[ ${CI:-false} != false ]]
}

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

is_offered() {
    [[ $(LC_ALL=C apt-cache policy "$1") =~ Candidate:\ [0-9] ]]
}

# install_packages PURPOSE...: the purposes are those of packages.txt.
install_packages() {
    local wanted package missing=() offered=()
    wanted=$(for purpose; do sed -n "s/^$purpose //p" scripts/lib/packages.txt; done | xargs)
    if ! command -v apt-get >/dev/null; then
        say "this system has no apt-get; it needs its own equivalents of: $wanted"
        return
    fi
    for package in $wanted; do
        [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    say "installing missing packages: ${missing[*]}"
    apt_get update || say "going on with the package lists already here"
    for package in "${missing[@]}"; do
        if is_offered "$package"; then
            offered+=("$package")
        else
            say "this system offers no package $package"
        fi
    done
    # --no-remove: a MySQL server on this machine must not make way for MariaDB's.
    apt_get install --yes --no-install-recommends --no-remove "${offered[@]}"
}

# install_from_conda FOLDER PACKAGE FILE: FILE shows that an earlier install ran to its end.
install_from_conda() {
    local folder=$cache/$1 package=$2
    [[ -e $folder/$3 && ! -e $folder.unfinished ]] && return
    if ! command -v micromamba >/dev/null; then
        say "skipping the tests that need $package: it comes from conda-forge, by micromamba"
        return
    fi
    say "installing $package from conda-forge into $folder"
    mkdir -p "$cache"
    touch "$folder.unfinished"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$package" >&2
    rm "$folder.unfinished"
}

install_mysql() {
    install_from_conda mysql-5.7.20 mysql=5.7.20 bin/mysqld
    for version in 8.0.33 8.4.2 9.6.0; do
        install_from_conda "mysql-$version" "mysql-server=$version" bin/mysqld
    done
    install_from_conda oracle-client mysql-devel=8.4.2 lib/pkgconfig/mysqlclient.pc
}

# Unpacked, because installing the package would start a Prometheus server.
install_promtool() {
    local folder=$cache/prometheus package=prometheus
    PATH=$PATH:$folder/usr/bin
    if command -v promtool >/dev/null || ! command -v apt-get >/dev/null; then
        return
    fi
    is_offered prometheus || apt_get update
    is_offered promtool && package=promtool
    say "unpacking promtool into $folder"
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package" &&
        dpkg-deb --fsys-tarfile ./*.deb | tar -x ./usr/bin/promtool && rm ./*.deb)
}

# configure FOLDER [MESON OPTION...]: a folder that is set up already keeps its options.
configure() {
    local strict=()
    in_ci && strict=(-Dwerror=true)
    [[ -e $1/build.ninja ]] || meson setup "${strict[@]}" "$@" >&2
}

# build FOLDER [MESON OPTION...]
build() {
    configure "$@"
    meson compile -C "$1" >&2
}
