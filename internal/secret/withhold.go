// Package secret holds the one rule on what never leaves the machine. A file that git does not track is
// withheld if it is hidden or looks secret. In everything else that council sends or exports, keys are masked.
package secret

import (
	"path"
	"strings"

	"council/internal/lazy"
	"council/internal/textfile"
)

// Why an untracked file is withheld.
const (
	IsHidden = "hidden and untracked"
	IsSecret = "likely a secret, and untracked"
	IsExport = "written by council"
)

// Withheld says why an untracked file is not sent unless the user names it. It returns "" for one that may be sent.
// name is relative to the project, with slashes.
func Withheld(name string, content []byte) string {
	switch text := textfile.Lenient(content); {
	case exported().MatchString(text):
		return IsExport
	case Hidden(name) && !isToolConfig(name):
		return IsHidden
	case Named(name) || len(find(name, text)) > 0:
		return IsSecret
	}
	return ""
}

// Hidden reports whether the name of a file, or of a directory on its relative path, starts with a dot.
func Hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") }

// Named reports whether a file has a name that files of secrets usually have.
func Named(name string) bool {
	return secretName().MatchString(name) && !sampleName().MatchString(name) && !workflowName().MatchString(name)
}

// StricterName returns the name under which a renamed file is masked: a file of secrets stays one.
func StricterName(before, after string) string {
	if Named(before) {
		return before
	}
	return after
}

// isToolConfig reports whether every hidden name on a path is one that projects commit.
func isToolConfig(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if Hidden(part) && !toolConfig().MatchString(part) && (part != path.Base(name) || !sampleName().MatchString(part)) {
			return false
		}
	}
	return true
}

// dataFile matches the ending of a file that holds settings or data, and no source code.
const dataFile = `(\.(json|ya?ml|toml|ini|cfg|conf|cnf|txt|csv|xml|properties))?`

var (
	secretName = lazy.Regexp(`(?i)(^|/)(` +
		`\.env([._-][^/]+)?|\.envrc|\.dev\.vars|` +
		`[^/]+\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfvars\.json|tfstate(\.\d+)?|kubeconfig|secrets?|token)|` +
		`id_(rsa|dsa|ecdsa|ed25519)([_-][^/.]+)?|` +
		`[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|s3cfg|my\.cnf|boto|vault-token|dockercfg)|htpasswd|rclone\.conf|` +
		`\.?(credentials|creds|secrets?|passwords?|api[_-]?keys?|vault[_-]?pass(word)?)` + dataFile + `|token(\.txt|\.json)?|` +
		`([^/]+[._-])?(credentials|secrets?|passwords?|access[_-]?keys|api[_-]?keys?)([._-][^/]+)?` +
		`\.(json|ya?ml|toml|ini|txt|csv|properties)|` +
		`\.?secrets/[^/.]+` + dataFile + `|service[_-]?account[^/]*\.json|[^/]*adminsdk[^/]*\.json|` +
		`kubeconfig([._-][^/.]+)?` + dataFile + `|\.kube/config|\.docker/config\.json` +
		`)(\.(bak|backup|old|orig|save)|~)?$`)
	sampleName   = lazy.Regexp(`(?i)(^|[./_-])(example|sample|template|dist)(\.env|\.tfvars)?` + dataFile + `$`)
	workflowName = lazy.Regexp(`(^|/)\.(github|gitea|forgejo)/workflows/[^/]+\.ya?ml$`)
	toolConfig   = lazy.Regexp(`^\.(github|gitlab|gitea|forgejo|circleci|buildkite|woodpecker|tekton|semaphore|ci|husky|githooks|devcontainer|` +
		`changeset|storybook|vitepress|cargo|mvn|well-known|gitattributes|gitmodules|gitkeep|keep|mailmap|editorconfig|htaccess|nvmrc|` +
		`flake8|rspec|tool-versions|[\w-]+-version|[\w-]*ignore|clang-(format|tidy)|` +
		`(gitlab-ci|travis|drone|cirrus|appveyor|woodpecker|readthedocs|codecov|golangci|goreleaser|pre-commit-(config|hooks)|rubocop|` +
		`ruff|rustfmt|clippy|yamllint|markdownlint|hadolint|swiftlint|scalafmt|formatter|mergify|gitleaks|mise|lefthook)(\.[\w.]+)?|` +
		`(eslint|prettier|babel|stylelint|commitlint|lintstaged|mocha|nyc|swc|release|renovate|browserslist|pylint|coverage|bazel|` +
		`shellcheck)rc(\.\w+)?)$`)
	// exported matches how each of council's outputs begins: the page, the report, --json, SARIF and the GitHub review.
	exported = lazy.Regexp(`\A(?:<!doctype html>(?s:.{0,600})<title>Council: |# Council report: |\{\s*"run": "council-|` +
		`\{\s*"\$schema": "[^"]*sarif(?s:.*)"name": "council"|` +
		`\{\s*("commit_id": "\w+",\s*)?"event": "COMMENT",\s*"body": "# Council report: )`)
)
