# Releases: see "Making a release" in docs/install.md.
version: 2
project_name: shellmem

before:
  hooks:
    - go run -ldflags "-X main.version={{ .Version }}" ./cmd/shellmem manual bin/man

builds:
  - main: ./cmd/shellmem
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      # For install.sh run from an unpacked archive, where checksums.txt cannot vouch for the binary.
      post: sh -c 'mkdir -p bin/{{ .Os }}_{{ .Arch }} && (cd "{{ dir .Path }}" && shasum -a 256 shellmem) > bin/{{ .Os }}_{{ .Arch }}/shellmem.sha256'

archives:
  - formats: [tar.gz]
    files:
      - install.sh
      - LICENSE
      - README*
      - docs/*
      - { src: "bin/{{ .Os }}_{{ .Arch }}/shellmem.sha256", strip_parent: true }
      - { src: bin/man/*.1, dst: man }
      - { src: hooks/zsh/completion.zsh, dst: completions/_shellmem }
      - { src: hooks/bash/completion.bash, dst: completions/shellmem.bash }

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: install.sh

release:
  extra_files:
    - glob: install.sh
