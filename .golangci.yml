version: "2"

run:
  build-tags: [realagents, npmtools, released]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # A failed write to a terminal or a log has nowhere to be reported.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # A folder imports only from those before it:
      # schema, gitboard, worktrees, adapters, hooks, cmd.
      rules:
        schema:
          files: ["${base-path}/schema/**"]
          deny:
            - { pkg: kangentic/gitboard, desc: schema is the lowest layer }
            - { pkg: kangentic/worktrees, desc: schema is the lowest layer }
            - { pkg: kangentic/adapters, desc: schema is the lowest layer }
            - { pkg: kangentic/hooks, desc: schema is the lowest layer }
            - { pkg: kangentic/cmd, desc: schema is the lowest layer }
        gitboard:
          files: ["${base-path}/gitboard/**"]
          deny:
            - { pkg: kangentic/worktrees, desc: gitboard imports only schema }
            - { pkg: kangentic/adapters, desc: gitboard imports only schema }
            - { pkg: kangentic/hooks, desc: gitboard imports only schema }
            - { pkg: kangentic/cmd, desc: gitboard imports only schema }
        worktrees:
          files: ["${base-path}/worktrees/**"]
          deny:
            - { pkg: kangentic/adapters, desc: worktrees imports only schema and gitboard }
            - { pkg: kangentic/hooks, desc: worktrees imports only schema and gitboard }
            - { pkg: kangentic/cmd, desc: worktrees imports only schema and gitboard }
        adapters:
          files: ["${base-path}/adapters/**"]
          deny:
            - { pkg: kangentic/hooks, desc: cmd hands the supervisor its callbacks }
            - { pkg: kangentic/cmd, desc: nothing imports a front end }
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - { pkg: kangentic/cmd, desc: nothing imports a front end }
        pure:
          files:
            - "${base-path}/schema/**"
            - "${base-path}/gitboard/*.go"
            - "${base-path}/hooks/internal/transition/**"
          deny:
            - { pkg: os/exec, desc: pure code starts no process }
            - { pkg: github.com/go-git, desc: pure code does not touch git }
            - { pkg: kangentic/gitboard/repo, desc: pure code does not touch git }
        one-door-to-git:
          files: ["$all", "!${base-path}/gitboard/repo/**"]
          deny:
            - { pkg: github.com/go-git, desc: go through gitboard/repo }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [kangentic]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
