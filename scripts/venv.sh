# Sourced by the other scripts. `ensure_venv [EXTRA]` makes .venv, and installs what is missing from it.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
bin=$root/.venv/bin

find_python() {
    for python in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return; fi
    done
    echo "gridproof needs Python 3.11 or later; set PYTHON to its path" >&2
    exit 2
}

ensure_venv() {
    local stamp=$root/.venv/installed-${1:-run} wanted
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    if [ -x "$bin/gridproof" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then return; fi
    echo "Installing into .venv, which happens once." >&2
    find_python
    if ! "$bin/python" -m pip --version >/dev/null 2>&1 && ! "$python" -m venv "$root/.venv" >/dev/null 2>&1; then
        # Debian's Python comes without ensurepip.
        "$python" -m venv --without-pip "$root/.venv"
        "$python" -m pip --python "$bin/python" install --quiet pip >&2
    fi
    "$bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/constraints.txt" --editable "$root${1:+[$1]}" >&2 </dev/null
    "$bin/python" -m compileall -q "$root"/{gridproof,models,runtime,solvers,verify}
    echo "$wanted" | tee "$root/.venv/installed-run" >"$stamp"
}
