# What the scenarios set their stages with. None of it is recorded.

commit() { echo "$RANDOM" >>"$1" && git add "$1" && git commit -qm "Change $1"; }

remote() {
  git init -q --bare -b main ../origin.git && git remote add origin ../origin.git &&
    git push -qu origin main && git clone -q ../origin.git ../other
}

upstream_commit() { (cd ../other && commit "$1" && git push -q); }

program() { mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\necho ok\n' >"$1" && chmod +x "$1"; }

gomodule() { go mod init example.test/app && printf 'package main\nfunc main() {}\n' >main.go; }

# shellcheck disable=SC1091 # the file is made on the line itself
venv() { python3 -m venv .venv && source .venv/bin/activate; }

wheel() {
  mkdir -p ../wheels && python3 - "$1" <<'PYTHON'
import sys, zipfile
name = sys.argv[1]
with zipfile.ZipFile(f"../wheels/{name}-1.0-py3-none-any.whl", "w") as z:
    z.writestr(f"{name}.py", "")
    z.writestr(f"{name}-1.0.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    z.writestr(f"{name}-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    z.writestr(f"{name}-1.0.dist-info/RECORD", "")
PYTHON
}

await() { until (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; do sleep 0.05; done; }

serve() {
  python3 -m http.server "$1" --bind 127.0.0.1 &
  await "$1"
}

serve_tls() {
  openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout ../key.pem -out ../cert.pem
  openssl s_server -quiet -www -accept "127.0.0.1:$1" -cert ../cert.pem -key ../key.pem &
  await "$1"
}

hold_lock() {
  python3 -c 'import fcntl, sys, time; f = open(sys.argv[1], "w"); fcntl.lockf(f, fcntl.LOCK_EX); open("../held", "w"); time.sleep(600)' "$1" &
  until [[ -e ../held ]]; do sleep 0.05; done
}

postgres_init() {
  local bin
  for bin in /usr/lib/postgresql/*/bin; do PATH=$PATH:$bin; done
  initdb --no-sync -D ~/db
}

kubeconfig() {
  kubectl config set-cluster local --server "http://127.0.0.1:$1" &&
    kubectl config set-context "${PWD##*/}-eks" --cluster local
}
