version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 40
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # the formats define arithmetic exactly
        - encoded-compare # member order and digits are part of what the tests check
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false }
  exclusions:
    rules:
      - linters: [errname] # a fault.Code is an error as a syscall.Errno is
        source: '\bCode (= "|string$)'

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/jarengen/jarengen]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
