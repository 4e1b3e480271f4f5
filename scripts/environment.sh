# Sourced by the other scripts: makes the environment of environment.yml once and puts it on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
environment=${WEBKIND_ENVIRONMENT:-$root/.environment}

setup_python=${WEBKIND_PYTHON:-$(type -P python3 || echo python3)}

# usage: ensure_environment FILE FOLDER   Brings the folder up to date whenever the file has changed.
ensure_environment() {
  local text
  text=$(<"$1")
  [[ -f $2/environment.yml && $text == "$(<"$2/environment.yml")" ]] && return
  echo "Setting up the dependencies in $2. This is done once." >&2
  "$setup_python" -E "$root/scripts/make-environment" <(echo "$text") "$2" >&2 </dev/null
}

# usage: ensure_python VERSION   Makes build/pythonVERSION, which has pip and the headers.
ensure_python() {
  ensure_environment <(printf 'channels:\n  - conda-forge\ndependencies:\n  - python=%s\n' "$1") "$root/build/python$1"
}

# Adds the linters, clang and the client of the model hub.
ensure_tools() { ensure_environment "$root/environment.yml" "$environment"; }

# Those tools are a quarter of the download, and building and testing need none of them.
cmp -s "$root/environment.yml" "$environment/environment.yml" ||
  ensure_environment <(grep -vE -- '- (clang|huggingface_hub|mypy|ruff)' "$root/environment.yml") "$environment"
export CONDA_PREFIX=$environment
# The second folder has ar, nm and strip, which a machine without a compiler lacks.
export PATH=$environment/bin:$environment/$(uname -m)-conda-linux-gnu/bin:$PATH

configure() {
  [[ -f $root/build/build.ninja ]] || cmake -S "$root" --preset release --log-level=WARNING
}

# usage: build [TARGET]   Standard output stays free for results.
build() (
  cd "$root"
  exec >&2 </dev/null
  configure
  # Ninja writes straight to the terminal, since any filter would hold its steps back.
  cmake --build --preset release --target "${1:-all}"
)

# usage: unpacked_data FOLDER   Prints where the data sets lie, after unpacking a folder of archives.
unpacked_data() {
  if [[ -f $1/unpack ]]; then
    bash "$1/unpack" "$root/build/data" >&2
    echo "$root/build/data"
  else
    (cd "$1" && pwd)
  fi
}
