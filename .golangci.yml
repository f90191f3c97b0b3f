version: "2"
run:
  build-tags: [agents, browser]
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, containedctx, copyloopvar, errchkjson, errorlint, gocritic, gosec, intrange, misspell, nilerr, nolintlint, revive, unconvert, unparam, wastedassign]
  settings:
    errcheck:
      exclude-functions:
        - (*github.com/gofrs/flock.Flock).Close
    gosec:
      # Reading the files and running the programs that the user names is what council does.
      # Orderings come from a seed, so that a run can be replayed.
      excludes: [G204, G304, G404, G702, G703]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
