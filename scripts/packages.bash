# shellcheck shell=bash
# Installing Debian packages, for scripts/quickstart and scripts/test.

say() {
    printf '\n== %s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null
}

# Adds what is missing. It removes nothing, and pulls in no merely recommended package.
install_packages() {
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! have apt-get; then
        echo "This system has no apt-get. Install its packages for: ${missing[*]}" >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! have sudo; then
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    say "Installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
        apt-get -qq -o DPkg::Lock::Timeout=300)
    # One unreachable source must not stop an install from the others.
    "${apt[@]}" update || true
    "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" >/dev/null
}

# unpack_packages ARCHITECTURE FOLDER PACKAGE... puts the packages' files, without their dependencies,
# under FOLDER. It runs none of their scripts, so it starts and enables no service, and needs no root.
unpack_packages() (
    local architecture=$1 folder=$2 package
    shift 2
    say "Unpacking $* for $architecture in $folder"
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    mkdir -p "$folder" "$scratch/lists/partial"
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch" -o Acquire::Languages=none)
    cd "$scratch" || return
    # Run by root, apt downloads as the user _apt.
    ((EUID != 0)) || chown -R _apt .
    "${apt[@]}" update || true
    "${apt[@]}" download "$@" || return
    for package in *.deb; do
        dpkg-deb --extract "$package" "$folder" || return
    done
)
