package tool

import (
	"cmp"
	"fmt"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/ui"
	"shellmem/summarize/lex"
)

var developerTools = []Tool{
	{
		Names: "git g", Tag: "git", Usual: Change,
		Valued: "-C -c -m -F -n -b -B --message --author --since --format",
		Verbs: Verbs{
			Look: `status, diff, log, show, blame, grep, reflog, shortlog, describe, rev-parse, ls-files, ls-remote, check-ignore,
				merge-base, stash list, stash show, worktree list, remote show, remote get-url, submodule status, help, version`,
			Choose:  "config",
			Install: "clone, submodule, submodule update, lfs, lfs install, lfs pull",
			Remove:  "clean",
			Publish: "add, commit, push, tag",
			Change: `pull, fetch, merge, rebase, checkout, switch, restore, reset, revert, cherry-pick, stash, stash pop, stash drop,
				branch, remote, init, worktree, rm, mv, gc`,
		},
		Destroys: "clean, restore, checkout --, checkout ., checkout -f, push -f, branch -D",
		Refine:   refineGit, Read: readGit,
	},
	{
		Names: "gh glab", Tag: "github", Valued: "-R -t -b --repo --title --body --base --json",
		Verbs: Verbs{
			Look:    "pr checks, run watch, auth status, api, browse",
			Login:   "auth login, auth refresh, auth switch, auth setup-git",
			Change:  "pr checkout, repo clone, run rerun, workflow run",
			Publish: "pr create, pr merge, pr review, pr comment, pr close, pr ready, issue create, issue close, issue comment, release create, mr create",
		},
		Read: func(c *Call, output string) string {
			if c.Effect == Publish {
				return lex.LineWith(output, "https://", "Merged", "merged")
			}
			failed, _, _ := strings.Cut(lex.LineWith(output, "\nX "), " (ID ")
			return cmp.Or(lex.LineWith(output, " failing, ", "All checks were successful"), failed)
		},
	},
	{Names: "make gmake just task rake", Tag: "make", Reach: "profile cluster", Valued: "-C -f -j", Refine: refineMake, Read: readTests},
	{
		Names: "go", Tag: "go", Valued: "-o -run -tags -ldflags -C -count -timeout -bench", Read: readTests,
		Verbs: Verbs{
			Look: "env, doc, mod why, mod graph", Run: "run", Edit: "fmt",
			Install: "get, install, generate, mod tidy, mod download, mod vendor, mod init, mod edit, work use, work sync",
		},
		Refine: func(c *Call) {
			if c.Verb == "env" && c.Has("-w", "-u") {
				c.Effect = Choose
			}
		},
	},
	{
		Names: "npm yarn pnpm bun", Tag: "node", Valued: "--prefix -w --workspace --filter", Read: readTests,
		Verbs: Verbs{Install: "i, add, update, rebuild, audit fix, link", Look: "audit", Check: "t", Run: "start, run start, run dev, dev", Choose: "config set"},
		Refine: func(c *Call) {
			if c.Name == "yarn" && len(c.Args) == 0 {
				c.Effect = Install
			}
		},
	},
	{Names: "cargo", Tag: "rust", Valued: "-p --package --features --target --bin", Verbs: Verbs{Check: "clippy, bench, nextest", Run: "run", Edit: "fmt", Install: "add, update, fetch"}, Read: readTests},
	{Names: "pytest py.test unittest tox nox", Tag: "python", Usual: Check, Valued: "-k -m -n -p", Read: readTests},
	{Names: "ruff mypy flake8 pylint pyright", Tag: "python", Usual: Check},
	{Names: "python", Tag: "python", Valued: "-W", Refine: refineInterpreter},
	{Names: "node ruby php java deno", Refine: refineInterpreter},
	{Names: "mvn mvnw gradle gradlew dotnet bazel cmake ninja", Verbs: Verbs{Check: "package, install, clean install, clean package, clean test, clean build, assemble"}, Read: readTests},
	{
		Names: "gcc g++ cc clang rustc javac tsc eslint jest vitest mocha rspec phpunit ctest bats golangci-lint staticcheck " +
			"shellcheck yamllint hadolint tflint tfsec checkov ansible-lint",
		Usual: Check, Valued: "-o", Read: readTests,
	},
	{Names: "pre-commit", Usual: Check, Verbs: Verbs{Install: "install, autoupdate", Remove: "clean, gc"}},
	{Names: "gofmt goimports black prettier isort rustfmt", Usual: Edit},
}

var packageTools = []Tool{
	{Names: "apt apt-get dnf yum apk zypper snap", Tag: "packages", Anywhere: true, Verbs: Verbs{Install: "update, add, dist-upgrade", Look: "policy", Remove: "autoremove"}},
	{Names: "brew port", Tag: "packages", Anywhere: true, Verbs: Verbs{Install: "update, tap, link, bundle", Look: "doctor"}},
	{Names: "dpkg rpm pacman yay", Tag: "packages", Anywhere: true, Usual: Look, Refine: func(c *Call) {
		if c.Has("-i", "-ivh", "-Uvh", "-S", "-Sy", "-Syu", "--install", "--configure", "--import", "--rebuilddb", "--add-architecture") {
			c.Effect = Install
		} else if c.Has("-e", "-r", "-R", "-P", "--remove", "--purge") {
			c.Effect, c.Verb = Remove, "remove"
		}
	}},
	{
		Names: "pip pipx uv poetry pipenv", Tag: "python", Valued: "-i --index-url -t --target",
		Verbs: Verbs{Install: "add, sync, lock, venv", Look: "freeze"},
		Read:  func(_ *Call, output string) string { return lex.LineWith(output, "Successfully installed") },
	},
	{Names: "venv virtualenv ensurepip corepack", Usual: Install},
	{Names: "gem bundle composer ansible-galaxy", Verbs: Verbs{Install: "add, update, require"}},
	{Names: "rustup", Tag: "rust", Anywhere: true, Mends: "version", Verbs: Verbs{Install: "update, target add, component add", Choose: "default, override set"}},
}

func refineGit(c *Call) {
	switch {
	case cmdline.Among(c.Verb, "branch remote tag") && len(c.Targets) == 0 && !c.Has("-u", "--set-upstream-to", "--unset-upstream", "-m", "-M"),
		c.Verb == "config" && len(c.Targets) < 2 && !c.Has("--unset", "--unset-all", "--remove-section"), c.Has("--list"):
		c.Effect = Look
	case c.Verb == "" && len(c.Targets) > 0:
		c.Verb, c.Targets = c.Targets[0], c.Targets[1:]
	}
	if branch, ok := c.Flag("-b", "-B", "-c"); ok && cmdline.Among(c.Verb, "checkout switch") {
		c.Targets = append([]string{branch}, c.Targets...)
	}
	if c.Verb == "commit" {
		c.Targets = nil // a reworded message is the same commit
	}
}

func readGit(c *Call, output string) string {
	switch c.Verb {
	case "status":
		if strings.Contains(output, "working tree clean") {
			return "clean"
		}
		if n := strings.Count(output, "\n\t") + strings.Count(output, "\n        "); n > 0 {
			return ui.Count(n, "file") + " changed"
		}
		return ui.Count(len(lex.Edges(output, 1000, 0)), "file") + " changed"
	case "push":
		if _, refs, ok := strings.Cut(lex.LineWith(output, " -> "), "  "); ok {
			return refs
		}
	}
	if c.Effect == Look && strings.Count(output, "\n") > 1 {
		// The words of a diff or a commit message are not findings.
		return cmp.Or(lex.LineWith(output, " changed, "), ui.Count(strings.Count(output, "\n"), "line"))
	}
	return lex.LineWith(output, "Already up to date", "Everything up-to-date", " changed, ", "Successfully rebased")
}

func refineMake(c *Call) {
	switch {
	case len(c.Targets) == 0 && c.Verb == "", c.Verb == "" && cmdline.Among(c.Target(0), "all ci"), c.Verb == "ci":
		c.Effect = Check
	case c.Verb == "":
		c.Verb, c.Targets = c.Targets[0], c.Targets[1:]
	}
}

func refineInterpreter(c *Call) {
	if len(c.Args) == 0 && !c.PipedIn && len(c.Redirects) == 0 {
		c.Effect = Enter
	}
}

// readTests gives the counts that the common test runners and installers end with.
func readTests(_ *Call, output string) string {
	tail := output[max(len(output)-8192, 0):]
	if line := lex.LineWith(tail, "test result: ", "Tests: ", "Tests run: ", " passed", " failed in ", " passing", " examples, "); line != "" {
		line, _, _ = strings.Cut(strings.Trim(line, "= "), " in ")
		line, _, _ = strings.Cut(line, "; 0 ignored")
		return strings.TrimPrefix(line, "test result: ")
	}
	if ran := lex.Between(tail, "\nRan ", " in "); ran != "" {
		return ran
	}
	if n := strings.Count("\n"+output, "\nok  "); n > 0 {
		return fmt.Sprintf("%s ok", ui.Count(n, "package"))
	}
	added, _, _ := strings.Cut(lex.LineWith(tail, " packages in ", " package in "), ", and")
	return added
}
