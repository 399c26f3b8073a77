version: "2"

run:
  build-tags: [bench, clients, eval]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      mode: restricted # strings hold Portuguese and Spanish

formatters:
  enable: [gofmt]
