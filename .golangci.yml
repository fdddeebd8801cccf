version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
  settings:
    # A cell flows one way:
    #   terminal, kernel → session → check, lower, vm;  lower → vm, rtype, stdlib;  stdlib → solver.
    depguard:
      rules:
        yaegi:
          files: ["$all", "!**/internal/run/vm/**", "!$test"]
          deny:
            - { pkg: github.com/traefik/yaegi, desc: only internal/run/vm runs the interpreter }
        liner:
          files: ["$all", "!**/internal/shell/terminal/**"]
          deny:
            - { pkg: github.com/peterh/liner, desc: only internal/shell/terminal knows of terminals }
        zeromq:
          files: ["$all", "!**/kernel/**", "!$test"]
          deny:
            - { pkg: github.com/go-zeromq, desc: only the kernel knows of sockets }
        plot:
          files: ["$all", "!**/internal/show/chart/**"]
          deny:
            - { pkg: gonum.org/v1/plot, desc: only internal/show/chart draws }
        front-ends:
          files: ["$all", "!**/cmd/**", "!**/kernel/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/shell/terminal, desc: only the command starts a front end }
            - { pkg: github.com/bezout-lab/bezout/kernel, desc: only the command starts a front end }
        session:
          files: ["$all", "!**/cmd/**", "!**/kernel/**", "!**/internal/shell/terminal/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/session, desc: only front ends use a session }
        through-session:
          files: ["**/cmd/repl/**", "**/kernel/**", "**/internal/shell/terminal/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/check, desc: front ends go through a session }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: front ends go through a session }
            - { pkg: github.com/bezout-lab/bezout/internal/run/vm, desc: front ends go through a session }
        check:
          files: ["**/internal/compile/check/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: checking comes first }
            - { pkg: github.com/bezout-lab/bezout/internal/run/vm, desc: checking comes first }
        below-lowering:
          files: ["**/internal/run/vm/**", "**/internal/run/rtype/**", "**/stdlib/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/check, desc: this package lies below the checker }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: this package lies below lowering }
        solver:
          files: ["**/solver/**", "!$test"]
          list-mode: strict
          allow: ["$gostd", github.com/bezout-lab/bezout/solver]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
