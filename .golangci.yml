version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - depguard
  settings:
    # A cell flows one way:
    #   terminal, kernel → session → engine → syntax → check → lower → ir → vm;  check, lower → stdlib → solver.
    depguard:
      rules:
        yaegi:
          files: ["$all", "!**/internal/run/vm/**", "!**/stdlib/symbols/**", "!$test"]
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
        engine:
          files: ["$all", "!**/internal/session/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/engine, desc: front ends go through a session }
        through-engine:
          files: ["**/cmd/repl/**", "**/kernel/**", "**/internal/shell/**", "**/internal/session/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/check, desc: only the engine checks and runs code }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: only the engine checks and runs code }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/ir, desc: only the engine checks and runs code }
            - { pkg: github.com/bezout-lab/bezout/internal/run/vm, desc: only the engine checks and runs code }
            - { pkg: github.com/bezout-lab/bezout/internal/run/jit, desc: only the engine checks and runs code }
        syntax:
          files: ["**/internal/compile/syntax/**", "!$test"]
          list-mode: strict
          allow: ["$gostd"]
        exact:
          files: ["**/internal/exact/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/run, desc: numbers know nothing of cells }
            - { pkg: github.com/bezout-lab/bezout/internal/show, desc: numbers know nothing of screens }
        check:
          files: ["**/internal/compile/check/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: checking comes first }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/ir, desc: checking comes first }
            - { pkg: github.com/bezout-lab/bezout/internal/run/vm, desc: checking comes first }
            - { pkg: github.com/bezout-lab/bezout/internal/run/jit, desc: checking comes first }
        below-lowering:
          files: ["**/internal/compile/ir/**", "**/internal/run/**", "**/stdlib/**", "!$test"]
          deny:
            - { pkg: github.com/bezout-lab/bezout/internal/compile/check, desc: this package lies below the checker }
            - { pkg: github.com/bezout-lab/bezout/internal/compile/lower, desc: this package lies below lowering }
        solver:
          files: ["**/solver/**", "!$test"]
          list-mode: strict
          allow: ["$gostd", github.com/bezout-lab/bezout/internal/linked, github.com/bezout-lab/bezout/solver]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
